"""Gitea: grant READ on a private repository, then revoke it. From goals and a start page alone."""

import sqlite3
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import httpx

from research.real_apps.gitea.app import add_people, configure
from testdriver import Action, Actor, Login, Scenario, Secret, UseCase, World, free_port, serve

LEVELS = {1: "read", 2: "write", 3: "admin"}


class Forge(World):
    base_url = f"http://127.0.0.1:{free_port()}"
    defect = False

    @contextmanager
    def launch(self):
        with tempfile.TemporaryDirectory() as folder:
            self.database = Path(folder, "db.sqlite")
            gitea = configure(Path(folder), self.base_url.rpartition(":")[2], self.base_url)
            add_people(gitea, folder)
            with serve([*gitea, "web"], url=self.base_url, cwd=folder):
                repository = {"name": "secret", "private": True, "auto_init": True}
                owner = {"auth": ("alice", "pw-alice-123"), "trust_env": False, "timeout": 60}
                httpx.post(
                    f"{self.base_url}/api/v1/user/repos", json=repository, **owner
                ).raise_for_status()
                yield

    def sql(self, script):
        with closing(sqlite3.connect(self.database, timeout=10)) as db, db:
            return db.execute(script).fetchall()

    def reset(self):
        self.sql("DROP TRIGGER IF EXISTS sticky")
        self.sql("DELETE FROM collaboration")
        self.sql("DELETE FROM access")
        if self.defect:  # the grant table looks right, and the access stays
            self.sql(
                "CREATE TRIGGER sticky BEFORE DELETE ON access BEGIN SELECT RAISE(IGNORE); END"
            )

    def record(self):
        rows = self.sql("SELECT name, mode FROM collaboration JOIN user ON user.id = user_id")
        repositories = self.sql("SELECT name, owner_name, is_private, is_archived FROM repository")
        return {"grants": {name: LEVELS[mode] for name, mode in rows}, "repositories": repositories}

    def enforcement(self, sessions):
        return {
            name: s.get("/alice/secret/raw/branch/main/README.md").status_code
            for name, s in sessions.items()
        }


def person(name):
    return Actor(name, login=Login("/user/login", username=name, password=Secret(f"pw-{name}-123")))


alice, bob, carol = person("alice"), person("bob"), person("carol")
grant = Action(
    "Add {who} as a collaborator with {level} access",
    effect=lambda record, who, level: record["grants"].get(who) == level,
    start="/alice/secret",
)
revoke = Action(
    "Remove the collaborator {who}",
    effect=lambda record, who: who not in record["grants"],
    start="/alice/secret",
)
collaboration = UseCase("Collaborators", provenance="agent-from-spec", source="Gitea's manual")


@collaboration.claim
def is_answered(state, who, status):
    assert state.enforcement[who] == status


from_goals = Scenario(
    collaboration,
    world=Forge(),
    actors=[alice, bob, carol],
    steps=[
        alice.does(grant, who="bob", level="read").then(
            is_answered("bob", 200), is_answered("carol", 404)
        ),
        alice.does(revoke, who="bob").then(is_answered("bob", 404)),
    ],
)
