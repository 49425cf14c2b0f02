"""JupyterHub: put bob in a group that may read users, and take him out again."""

import os
import shutil
import sqlite3
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import httpx

from testdriver import Action, Actor, Login, Scenario, Secret, UseCase, World, free_port, serve


class Hub(World):
    base_url = f"http://127.0.0.1:{free_port()}"
    defect = False

    @contextmanager
    def launch(self):
        with tempfile.TemporaryDirectory() as folder, ExitStack() as self.running:
            self.folder = Path(folder)
            self.restart()
            yield

    def restart(self):
        """The hub keeps its records in memory, so a reset is a new hub on a new database."""
        self.running.close()
        for leftover in self.folder.iterdir():
            leftover.unlink()
        config = shutil.copy(
            Path(__file__).with_name("hub_config.py.txt"), self.folder / "config.py"
        )
        ports = [self.base_url.rpartition(":")[2], free_port(), free_port()]
        env = {"PORTS": " ".join(map(str, ports)), "DEFECT": "1" if self.defect else ""}
        command = [os.environ["HUB_COMMAND"], "-f", config]
        hub = f"http://127.0.0.1:{ports[1]}"
        self.running.enter_context(serve(command, url=hub, env=env, cwd=self.folder))
        wait_until_healthy(f"{self.base_url}/hub/health")

    def reset(self):
        self.restart()

    def record(self):
        with closing(sqlite3.connect(self.folder / "db.sqlite")) as db:
            members = db.execute(
                "SELECT groups.name, users.name FROM user_group_map "
                "JOIN groups ON groups.id = group_id JOIN users ON users.id = user_id ORDER BY 2"
            ).fetchall()
            groups = [name for (name,) in db.execute("SELECT name FROM groups")]
            users = dict(db.execute("SELECT name, admin FROM users"))
        return {"users": users, "groups": {g: [u for of, u in members if of == g] for g in groups}}

    def enforcement(self, sessions):
        return {
            name: session.get("/hub/api/users/alice", headers=token(name)).status_code
            for name, session in sessions.items()
        }


def wait_until_healthy(url):
    for _ in range(300):
        try:
            if httpx.get(url, trust_env=False).status_code == 200:
                return
        except httpx.TransportError:
            pass
        time.sleep(0.1)
    raise TimeoutError(f"{url} never answered 200")


def token(name):
    return {"Authorization": f"token example-token-{name}"}


def open_group(page, group):
    page.get_by_role("button", name="Manage Groups").or_(
        page.get_by_text("> Manage Groups")
    ).first.click()
    page.get_by_role("link", name=group, exact=True).click()


def show_adding(page, who, group):
    open_group(page, group)
    page.get_by_placeholder("Add by username").fill(who)
    page.get_by_role("button", name="Add user").click()
    page.get_by_text(who, exact=True).wait_for()
    page.get_by_role("button", name="Apply").click()
    page.wait_for_url("**/groups")


def show_removing(page, who, group):
    open_group(page, group)
    page.get_by_text(who, exact=True).click()
    page.get_by_role("button", name="Apply").click()
    page.wait_for_url("**/groups")


SCRIPTS = [show_adding, show_removing]
alice = Actor("alice", login=Login("/hub/login", username="alice", password=Secret("pw-alice-123")))
bob, carol = (Actor(name, headers=token(name)) for name in ("bob", "carol"))
groups = UseCase("Groups", provenance="agent-from-spec", source="JupyterHub's RBAC manual")


@groups.claim
def is_answered(state, who, status):
    assert state.enforcement[who] == status


def journey(world, demos):
    add = Action(
        "Add {who} to the group {group}",
        effect=lambda record, who, group: who in record["groups"][group],
        start="/hub/admin",
        demo=demos[0],
    )
    remove = Action(
        "Remove {who} from the group {group}",
        effect=lambda record, who, group: who not in record["groups"][group],
        start="/hub/admin",
        demo=demos[1],
    )
    steps = [
        alice.does(add, who="bob", group="readers").then(
            is_answered("bob", 200), is_answered("carol", 404)
        ),
        alice.does(remove, who="bob", group="readers").then(is_answered("bob", 404)),
    ]
    return Scenario(groups, world=world, actors=[alice, bob, carol], steps=steps)


hub = Hub()
from_goals = journey(hub, [None, None])
from_demos = journey(hub, SCRIPTS)
