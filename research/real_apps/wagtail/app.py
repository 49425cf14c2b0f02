"""Wagtail 8, with the apps of its project template."""

import sys
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command
from django.urls import include, path
from django.views.generic import RedirectView

WAGTAIL = (
    "contrib.forms contrib.redirects embeds sites users snippets documents images search admin"
)
DJANGO = "auth contenttypes sessions messages staticfiles"
PEOPLE = {"alice": "Alice Ames", "bob": "Bob Stone", "bobby": "Bobby Tran", "carol": "Carol Diaz"}


def seed():
    from django.contrib.auth.models import Group, User
    from wagtail.models import Collection, Page, Site
    from wagtail.users.models import UserProfile

    call_command("migrate", verbosity=0)
    for name, full in PEOPLE.items():
        first, last = full.split()
        account = name, f"{name}@example.test", f"pw-{name}-123"
        user = User.objects.create_user(
            *account, first_name=first, last_name=last, is_superuser=name == "alice"
        )
        UserProfile.get_for_user(user)
        if name in ("bobby", "carol"):
            user.groups.add(Group.objects.get(name="Editors"))
    home = Site.objects.get().root_page
    home.title = home.draft_title = "Home"
    home.save()
    for title in "Opening hours", "Summer sale", "Summer sale terms":
        home.add_child(instance=Page(title=title))
    Collection.get_first_root_node().add_child(name="Logos")


settings.configure(
    SECRET_KEY="for-a-benchmark",
    ALLOWED_HOSTS=["127.0.0.1", "localhost"],
    ROOT_URLCONF=__name__,
    STATIC_URL="/static/",
    MEDIA_ROOT=Path("media").resolve(),
    WAGTAIL_SITE_NAME="Harbour",
    WAGTAILADMIN_BASE_URL="http://127.0.0.1",
    WAGTAIL_ENABLE_UPDATE_CHECK=False,
    WAGTAIL_GRAVATAR_PROVIDER_URL=None,
    WAGTAILEMBEDS_FINDERS=[],
    EMAIL_BACKEND="django.core.mail.backends.dummy.EmailBackend",
    INSTALLED_APPS=[
        *(f"wagtail.{name}" for name in WAGTAIL.split()),
        *("wagtail", "modelcluster", "taggit", "django_filters"),
        *(f"django.contrib.{name}" for name in DJANGO.split()),
    ],
    DATABASES={
        "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": Path("db.sqlite").resolve()}
    },
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],  # a quick sign-in
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.common.CommonMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {
                "context_processors": [
                    "django.template.context_processors.request",
                    "django.contrib.auth.context_processors.auth",
                    "django.contrib.messages.context_processors.messages",
                ]
            },
        }
    ],
)
django.setup()
urlpatterns = [
    path("", RedirectView.as_view(url="/admin/")),
    path("admin/", include("wagtail.admin.urls")),
    path("documents/", include("wagtail.documents.urls")),
    path("site/", include("wagtail.urls")),
]
if sys.argv[1] == "seed":
    seed()
else:
    call_command("runserver", f"127.0.0.1:{sys.argv[1]}", "--noreload", "--insecure")
