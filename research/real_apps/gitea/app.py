"""Gitea 1.25, from conda-forge."""

import os
import shutil
import subprocess

import httpx

from research.apps import gitea_program
from research.real_apps.world import alone_in
from testdriver import free_port, serve

SETTINGS = {
    "server": {
        "HTTP_ADDR": "127.0.0.1",
        "DOMAIN": "127.0.0.1",
        "DISABLE_SSH": True,
        "OFFLINE_MODE": True,
    },
    "database": {"DB_TYPE": "sqlite3", "SQLITE_TIMEOUT": 10000},
    "security": {"INSTALL_LOCK": True, "PASSWORD_HASH_ALGO": "pbkdf2_v1"},
    "picture": {"DISABLE_GRAVATAR": True, "ENABLE_FEDERATED_AVATAR": False},
    "cron.update_checker": {"ENABLED": False},
    "actions": {"ENABLED": False},
    "mirror": {"ENABLED": False},
    "repository": {"DISABLE_MIGRATIONS": True},
    "openid": {"ENABLE_OPENID_SIGNIN": False},
    # A reset reaches the database alone, and the proxy streams nothing.
    "cache": {"ITEM_TTL": -1},
    "indexer": {"ISSUE_INDEXER_TYPE": "db"},
    "ui.notification": {"EVENT_SOURCE_UPDATE_TIME": -1},
}
PEOPLE = "alice", "bob", "bobby", "carol"
TEAM = {"permission": "write", "units": ["repo.code", "repo.issues"]}
CONTENT = [
    ("POST", "user/repos", {"name": "handbook", "private": True, "auto_init": True}),
    ("POST", "user/repos", {"name": "handbook-old", "private": True, "auto_init": True}),
    ("PUT", "repos/alice/handbook/collaborators/carol", {"permission": "write"}),
    ("PUT", "repos/alice/handbook/collaborators/bobby", {"permission": "read"}),
    ("POST", "repos/alice/handbook/issues", {"title": "Broken links"}),
    ("POST", "repos/alice/handbook/issues", {"title": "Broken links in the index"}),
    ("POST", "orgs", {"username": "harbour"}),
    ("POST", "orgs/harbour/teams", {"name": "Writers", **TEAM}),
    ("POST", "orgs/harbour/teams", {"name": "Reviewers", **TEAM}),
]


def configure(folder, port, public_url):
    """Returns the command. Gitea refuses to run as root."""
    own = {
        "server": {"HTTP_PORT": port, "ROOT_URL": public_url},
        "database": {"PATH": folder / "db.sqlite"},
    }
    lines = [
        f"[{name}]\n" + "".join(f"{k} = {v}\n" for k, v in (section | own.get(name, {})).items())
        for name, section in SETTINGS.items()
    ]
    (folder / "app.ini").write_text("".join(lines))
    hand_over(folder)
    program = gitea_program()
    command = [*alone_in(folder, program.parent), program, "-w", folder, "-c", folder / "app.ini"]
    as_nobody = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]
    return [*as_nobody, *command] if os.geteuid() == 0 else command


def hand_over(folder):
    for path in (folder, *folder.rglob("*")) if os.geteuid() == 0 else ():
        shutil.chown(path, "nobody")


def add_people(gitea, folder):
    quietly = {"check": True, "capture_output": True, "cwd": folder}
    subprocess.run([*gitea, "migrate"], **quietly)
    for name in PEOPLE:
        account = f"--username {name} --password pw-{name}-123 --email {name}@example.test".split()
        create = ["admin", "user", "create", *account, "--must-change-password=false"]
        subprocess.run([*gitea, *create], **quietly)


def seed(folder):
    url = f"http://127.0.0.1:{(port := free_port())}"
    gitea = configure(folder, port, url)
    add_people(gitea, folder)
    owner = {"auth": ("alice", "pw-alice-123"), "trust_env": False, "timeout": 60}
    with serve([*gitea, "web"], url=url, cwd=folder), httpx.Client(**owner) as api:
        for method, path, body in CONTENT:
            api.request(method, f"{url}/api/v1/{path}", json=body).raise_for_status()
