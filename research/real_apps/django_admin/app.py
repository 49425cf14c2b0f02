"""Django 5.2's admin, with the apps that Django ships: users, groups, flat pages and redirects."""

import sys
from pathlib import Path

import django
from django.conf import settings
from django.contrib import admin
from django.core.management import call_command
from django.urls import path
from django.views.generic import RedirectView

APPS = "admin auth contenttypes sessions messages staticfiles sites flatpages redirects"
PAGES = {"/about/": "About us", "/about/history/": "About us in the past", "/terms/": "Terms"}


def seed():
    from django.contrib.auth.models import Group, User
    from django.contrib.flatpages.models import FlatPage

    call_command("migrate", verbosity=0)
    groups = {
        name: Group.objects.create(name=name) for name in ("Editors", "Senior editors", "Support")
    }
    for name in "alice", "bob", "bobby", "carol":
        account = name, f"{name}@example.test", f"pw-{name}-123"
        User.objects.create_user(*account, is_staff=True, is_superuser=name == "alice")
    User.objects.get(username="carol").groups.add(groups["Editors"], groups["Support"])
    for url, title in PAGES.items():
        FlatPage.objects.create(url=url, title=title, content=f"{title}.").sites.add(1)


settings.configure(
    SECRET_KEY="for-a-benchmark",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    SITE_ID=1,
    STATIC_URL="/static/",
    INSTALLED_APPS=[f"django.contrib.{name}" for name in APPS.split()],
    DATABASES={
        "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": Path("db.sqlite").resolve()}
    },
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],  # a quick sign-in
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
urlpatterns = [path("", RedirectView.as_view(url="/admin/")), path("admin/", admin.site.urls)]
if sys.argv[1] == "seed":
    seed()
else:
    call_command("runserver", f"127.0.0.1:{sys.argv[1]}", "--noreload", "--insecure")
