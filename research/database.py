"""What untouched rows cost a `DatabaseWorld`, beside a hand-written `record()` that selects all.

    python -m research.database [--rows 0 100000 1000000] [--kinds sqlite postgresql mariadb]

The app is SQL sent by `call=`, so the times are those of the world and the engine alone.
"""

import argparse
import json
import socket
import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from testdriver import DatabaseWorld
from testdriver.intent.state import freeze
from tests.database.conftest import Db
from tests.kit import databases
from tests.kit.project import Project

ROUNDS = 5
SCENARIO = """
from testdriver import *
from tests.database.conftest import Db

db = Db({kind!r}, {url!r})
insert = "INSERT INTO notes (text) VALUES ('%s')"
add = Action("Add {{text}}", call=lambda session, text: db(insert % text))
notes = UseCase("Notes", provenance="spec")
is_whole = notes.claim(lambda state: len(state.record["orders"]) == {rows})
ann = Actor("ann")
steps = [ann.does(add, text=text).then(is_whole) for text in "abc"]
adding = Scenario(notes, world=DatabaseWorld({app!r}, db.url), actors=[ann], steps=steps)
"""


def timed(function):
    began = time.perf_counter()
    function()
    return time.perf_counter() - began


def measure(db, rows, app):
    db("CREATE TABLE notes (id ID, text varchar(9))")
    db("CREATE TABLE orders (id int PRIMARY KEY, owner int, state varchar(9), note varchar(60))")
    if rows:
        db.fill("orders", "n, n % 97, 'paid', 'an order with a note, number ' || n", rows)
    world = DatabaseWorld(app, db.url)

    def after(write):
        times = []
        for number in range(ROUNDS):
            db(write.format(n=number + 1))
            times.append(timed(world.record))
        return statistics.median(times)

    with ExitStack() as stack:
        first = timed(lambda: stack.enter_context(world._in_use()))
        elsewhere = after("INSERT INTO notes (text) VALUES ('{n}')")
        inside = after("UPDATE orders SET state = 'sent' WHERE id = {n}")
        assert not rows or freeze(world.record())["orders"]["3"]["state"] == "sent"
        reset = timed(world.reset)
    by_hand = timed(lambda: json.dumps(db("SELECT * FROM orders")))
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder))
        project.env["PYTHONPATH"] = str(Path(__file__).parents[1])
        project.write(
            "scenarios/a.py", SCENARIO.format(kind=db.kind, url=db.url, rows=rows, app=app)
        )
        assert project.classify() == "BASELINED"
        whole = timed(lambda: project("run"))
        size = sum(map(len, project.baselines().values()))
    cells = [f"{1000 * each:.0f} ms" for each in (elsewhere, inside, by_hand)]
    cells += [f"{each:.2f} s" for each in (reset, first, whole)]
    print(f"| {db.kind} | {rows:,} | {size / 1000:.1f} kB | {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[0, 100_000, 1_000_000])
    parser.add_argument("--kinds", nargs="+", default=["sqlite", "postgresql"])
    options = parser.parse_args()
    print(
        "| database | rows | baseline | `record()`, a write elsewhere | a write in that table "
        "| selecting all | reset | first copy | `testdriver run` |\n" + "|---" * 9 + "|"
    )
    for kind in options.kinds:
        with ExitStack() as stack:
            listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            app = f"http://127.0.0.1:{listener.getsockname()[1]}"
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            server = kind != "sqlite" and stack.enter_context(getattr(databases, kind)())
            for rows in options.rows:
                url = server.new_database() if server else f"sqlite:///{folder}/{rows}.db"
                measure(Db(kind, url), rows, app)


if __name__ == "__main__":
    main()
