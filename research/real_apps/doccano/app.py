"""doccano 1.8, with its production settings, on waitress."""

import os
import sys
from pathlib import Path

import backend
import django
import waitress
from django.conf import settings
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application

MEMBERS = {
    "Product reviews": {"alice": "project_admin", "bobby": "annotator", "carol": "annotator"},
    "Product reviews 2023": {"alice": "project_admin", "carol": "annotator"},
    "Support emails": {"alice": "project_admin", "dave": "annotation_approver"},
}


def seed():
    from django.contrib.auth.models import User
    from examples.models import Example
    from label_types.models import CategoryType
    from projects.models import Member, TextClassificationProject
    from roles.models import Role

    call_command("migrate", verbosity=0)
    call_command("create_roles")
    people = {
        name: User.objects.create_user(name, f"{name}@example.test", f"pw-{name}-123")
        for name in ("alice", "bob", "bobby", "carol", "dave")
    }
    User.objects.filter(username="alice").update(is_staff=True, is_superuser=True)
    for name, members in MEMBERS.items():
        project = TextClassificationProject.objects.create(
            name=name,
            description="Sort texts by their tone.",
            project_type="DocumentClassification",
            created_by=people["alice"],
        )
        for who, role in members.items():
            Member.objects.create(
                project=project, user=people[who], role=Role.objects.get(name=role)
            )
        for label in "Positive", "Negative":
            CategoryType.objects.create(project=project, text=label)
        for text in "It broke after a week.", "Works as promised.":
            Example.objects.create(project=project, text=text)


def without_the_brochure(site):
    """The front page advertises doccano and knows of no session, so people begin at /projects."""

    def answer(environ, start_response):
        if environ["PATH_INFO"] != "/":
            return site(environ, start_response)
        start_response("302 Found", [("Location", "/projects")])
        return []

    return answer


sys.path.append(str(Path(backend.__file__).parent))
os.environ.update(
    STANDALONE="True",
    DEBUG="False",
    DJANGO_SETTINGS_MODULE="config.settings.production",
    DATABASE_URL=f"sqlite:///{Path('db.sqlite').resolve()}",
    MEDIA_ROOT=str(Path("media").resolve()),
)
settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # a quick sign-in
django.setup()
if sys.argv[1] == "seed":
    seed()
else:
    waitress.serve(
        without_the_brochure(get_wsgi_application()), host="127.0.0.1", port=int(sys.argv[1])
    )
