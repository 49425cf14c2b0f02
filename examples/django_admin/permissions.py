"""Grant, check, revoke, check: through the real Django admin, with the record read by SQL.

EXAMPLE_DEFECT=sticky or =leak seeds a defect. DJANGO_PYTHON names a Python with another Django.
"""

import os
import re
import sqlite3
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

from testdriver import (
    Action,
    Actor,
    Login,
    Mutant,
    Scenario,
    Secret,
    UseCase,
    World,
    free_port,
    serve,
)

DOCUMENT = "/admin/papers/document/1/change/"
GRANTS = """
    SELECT username, auth_permission.name FROM auth_user_user_permissions
    JOIN auth_user ON auth_user.id = user_id
    JOIN auth_permission ON auth_permission.id = permission_id ORDER BY 2
"""
DEFECTS = {
    "sticky": "CREATE TRIGGER sticky BEFORE DELETE ON auth_user_user_permissions "
    "BEGIN SELECT RAISE(IGNORE); END",
    "leak": "CREATE TABLE leak (unused)",
}


class Admin(World):
    base_url = f"http://127.0.0.1:{free_port()}"
    mutants = [
        Mutant(
            name, apply=lambda world, name=name: world.sql(DEFECTS[name]), caught_by="is_refused"
        )
        for name in DEFECTS
    ]

    @contextmanager
    def launch(self):
        python = os.environ.get("DJANGO_PYTHON", sys.executable)
        manage = Path(__file__).parent / "site" / "manage.py"
        with tempfile.TemporaryDirectory() as folder:
            self.database, self.pristine = (
                Path(folder, "db.sqlite"),
                Path(folder, "pristine.sqlite"),
            )
            with serve(
                [python, manage, folder, self.base_url.rpartition(":")[2]], url=self.base_url
            ):
                copy(self.database, self.pristine)
                yield

    def sql(self, query):
        with closing(sqlite3.connect(self.database)) as connection, connection:
            return connection.execute(query).fetchall()

    def reset(self):
        copy(self.pristine, self.database)
        if defect := os.environ.get("EXAMPLE_DEFECT"):
            self.sql(DEFECTS[defect])

    def record(self):
        users = self.sql("SELECT username, is_active, is_staff, is_superuser FROM auth_user")
        grants = self.sql(GRANTS)
        return {
            name: {"flags": flags, "permissions": [p for who, p in grants if who == name]}
            for name, *flags in users
        }

    def enforcement(self, sessions):
        return {name: session.get(DOCUMENT).status_code for name, session in sessions.items()}

    def whoami(self, session):
        greeting = re.search(r"<strong>(\w+)</strong>", session.get("/admin/").text)
        return greeting and greeting[1]


def copy(source, target):
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)


def staff(name):
    login = Login("/admin/login/?next=/admin/", username=name, password=Secret(f"pw-{name}-123"))
    return Actor(name, login=login)


alice, bob, carol = staff("alice"), staff("bob"), staff("carol")

# No selector and no demo: the way through the admin is discovered from these goals.
grant = Action(
    "Give the user {who} the permission {permission}",
    effect=lambda record, who, permission: permission in record[who]["permissions"],
    start="/admin/",
)
revoke = Action(
    "Remove the permission {permission} from the user {who}",
    effect=lambda record, who, permission: permission not in record[who]["permissions"],
    start="/admin/",
)

permissions = UseCase("Permissions", provenance="agent-from-spec", source="Django's admin manual")


@permissions.claim
def can_read(state, who):
    assert state.enforcement[who] == 200


@permissions.claim
def is_refused(state, who):
    assert state.enforcement[who] == 403


grant_then_revoke = Scenario(
    permissions,
    world=Admin(),
    actors=[alice, bob, carol],
    steps=[
        alice.does(grant, who="bob", permission="Can view document").then(
            can_read(who="bob"), is_refused(who="carol")
        ),
        alice.does(revoke, who="bob", permission="Can view document").then(is_refused(who="bob")),
    ],
)
