"""A stock Django admin with one model: python manage.py FOLDER PORT. It runs on 2.2 to 5.2."""

import sys
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command

folder, port = Path(sys.argv[1]), sys.argv[2]
CONTRIB = ("admin", "auth", "contenttypes", "sessions", "messages", "staticfiles")
CONTEXT = (
    "django.template.context_processors.request",
    "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages",
)

settings.configure(
    DEBUG=True,
    SECRET_KEY="an example",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF="papers.urls",
    STATIC_URL="/static/",
    USE_TZ=True,
    DEFAULT_AUTO_FIELD="django.db.models.AutoField",
    INSTALLED_APPS=[*(f"django.contrib.{name}" for name in CONTRIB), "papers"],
    DATABASES={
        "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": str(folder / "db.sqlite")}
    },
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],  # quick, for tests only
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {"context_processors": CONTEXT},
        }
    ],
)
django.setup()


def seed():
    from django.contrib.auth.models import User
    from papers.models import Document

    for name in ("alice", "bob", "carol"):
        User.objects.create_user(
            name, password=f"pw-{name}-123", is_staff=True, is_superuser=name == "alice"
        )
    Document.objects.create(title="Secret plan")


call_command("migrate", "auth", verbosity=0)
call_command("migrate", run_syncdb=True, verbosity=0)
seed()
call_command("runserver", f"127.0.0.1:{port}", use_reloader=False)
