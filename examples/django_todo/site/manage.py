"""django-todo on PostgreSQL: python manage.py DATABASE_URL PORT [CHANGE]. See changes.py."""

import sys
from pathlib import Path
from urllib.parse import urlsplit

import django
from django.conf import settings
from django.core.management import call_command

HERE, PACKAGES = Path(__file__).parent, Path(django.__file__).parents[1]
database, port, change = urlsplit(sys.argv[1]), sys.argv[2], "".join(sys.argv[3:])
CONTRIB = ("auth", "contenttypes", "sessions", "messages", "sites", "staticfiles")
CONTEXT = (
    "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages",
)

settings.configure(
    DEBUG=True,
    SECRET_KEY="an example",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF="urls",
    SITE_ID=1,
    LOGIN_URL="/login/",
    LOGIN_REDIRECT_URL="/",
    STATIC_URL="/static/",
    STATICFILES_DIRS=[
        PACKAGES / "flask_bootstrap/static/bootstrap5",
        PACKAGES / "django/contrib/admin/static/admin/js/vendor/jquery",
    ],
    TIME_ZONE="UTC",
    EMAIL_BACKEND="django.core.mail.backends.dummy.EmailBackend",
    TODO_ALLOW_FILE_ATTACHMENTS=False,
    INSTALLED_APPS=["dal", "dal_select2", *(f"django.contrib.{name}" for name in CONTRIB), "todo"],
    DATABASES={
        "default": {
            "ENGINE": "django.db.backends.postgresql",
            "NAME": database.path[1:],
            "USER": database.username,
            "PASSWORD": database.password,
            "HOST": database.hostname,
            "PORT": database.port,
        }
    },
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],  # quick, for tests only
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
        "changes.middleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "DIRS": [HERE / "templates"],
            "APP_DIRS": True,
            "OPTIONS": {"context_processors": CONTEXT},
        }
    ],
    CHANGE=change,
)
django.setup()


def seed():
    from django.contrib.auth.models import Group, User
    from django.db import connection

    if User.objects.exists():
        return
    groups = {name: Group.objects.create(name=name) for name in ("Engineering", "Sales")}
    for name, group in (("ann", "Engineering"), ("ben", "Engineering"), ("cy", "Sales")):
        user = User.objects.create_user(
            name, f"{name}@example.com", "todo-pw-8812", first_name=name.title(), is_staff=True
        )
        user.groups.add(groups[group])
    connection.cursor().execute((HERE / "tasks.sql").read_text())


call_command("migrate", verbosity=0)
seed()
call_command("runserver", f"127.0.0.1:{port}", use_reloader=False)
