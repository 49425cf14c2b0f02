"""Five verifiers on one run, three of them bad: the fleet, the barrier, blobs and retention."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from testdriver.intent.fingerprint import intent_of
from testdriver.project import Project
from testdriver.run.collect.loading import load
from testdriver.run.drive.acting import Director
from testdriver.run.drive.passes import Options, prepare
from testdriver.run.engine import run_one
from testdriver.run.equipment import Equipment
from testdriver.run.events import Judged, StageFinished, ignore
from testdriver.run.runner import Runner
from testdriver.run.tasks.desk import Desk
from testdriver.run.trial.trial import Trial
from testdriver.store.database import Store
from testdriver.store.retention import prune
from tests.kit.notes import FILE, NOTES, RECORD
from tests.kit.project import wait_for

# A small read, a large read, a death, a hang and an exception; then five unrelated to those.
FLEETS = {
    "first": (
        "assert state.record['status'] == 200",
        "assert len(state.record['log'].read(70_000)) == 70_000",
        "os.kill(os.getpid(), 9)",
        "while True: pass",
        "raise ValueError('no')",
    ),
    "second": (
        "return state.before.record['writes'] == []",
        "return state.record['log'].read(70_000, start=5).startswith(b'line')",
        "import ctypes; ctypes.string_at(0)",
        "import re; re.match('(a+)+$', 'a' * 99 + 'b')",  # it holds the interpreter's lock
        "raise SystemExit(0)",
    ),
}
SHAPE = [
    ("PASS", "", 0),
    ("PASS", "", 70_000),
    ("FAIL", "died", 0),
    ("FAIL", "timed", 0),
    ("FAIL", "raised", 0),
]
PARK = """
import hashlib, json, pathlib, time
GATE = pathlib.Path(__file__).parent / "gate"

def park(state, name):
    def view():
        return hashlib.sha256(json.dumps([state.record, state.before.record]).encode()).hexdigest()
    (GATE / f"{name}.before").write_text(view())
    while not (GATE / "open").exists():
        time.sleep(0.01)
    (GATE / f"{name}.after").write_text(view())
"""
SCENARIO = """
five = Scenario(notes, world=App(), actors=[ann], steps=[
    ann.does(write, text="one").then(v0, v1, v2, v3, v4),
    ann.does(write, text="two"),
])
"""


@pytest.fixture(params=FLEETS)
def fleet(request, notes, monkeypatch):
    monkeypatch.setenv("APP_URL", notes.env["APP_URL"])
    record = RECORD.rstrip() + ' | {"status": 200, "log": Blob("line\\n" * 200_000)}\n'
    claims = (
        f"\n@notes.claim\ndef v{n}(state):\n    park(state, {n})\n    {body}\n"
        for n, body in enumerate(FLEETS[request.param])
    )
    file = notes.write(FILE, NOTES.replace(RECORD, record) + PARK + "".join(claims) + SCENARIO)
    (file.parent / "gate").mkdir()
    notes.configure(verifier_seconds=6)
    project = Project.at(notes.root)
    with Equipment(project) as equipment, Store(project.private_folder) as store:
        found = {each.name: each for each in load(file, project)}
        yield Desk(project, store), equipment, found, file.parent / "gate"


def shape(verdicts):
    return [
        (v.verdict, (v.fault or "").replace(":", " ").partition(" ")[0], v.fetched)
        for v in verdicts
    ]


def test_bad_verifiers_fail_closed_block_nobody_and_their_run_is_kept(fleet):
    desk, equipment, found, gate = fleet
    events = []

    def emit(event):
        events.append(type(event))
        if isinstance(event, StageFinished) and event.stage.number == 3:
            (gate / "open").touch()  # no verifier can end before the actors have

    def run(name, emit=ignore):
        return run_one(Runner(equipment), desk.store, found[name], Options(), emit)

    bad = run("five", emit)
    assert shape(bad.evidence.verdicts) == SHAPE
    assert (bad.judgement.classification, bad.evidence.complete) == ("AMBIGUOUS", True)
    assert [kind for kind in events if kind in (StageFinished, Judged)] == [StageFinished] * 4 + [
        Judged
    ] * 5

    baseline, being_verified, ended = (run("writing") for _ in range(3))
    assert ended.accepted
    assert len(desk.store.rows("SELECT 1 FROM blobs")) == 1

    with desk.history.holding(being_verified.id):
        pruned = prune(desk.store, max_bytes=0)
    assert pruned.reduced == [ended.id]
    assert pruned.kept == {
        bad.id: "its review is pending",
        being_verified.id: "it is being verified",
        baseline.id: "a baseline or the lineage points to it",
    }

    desk.decide(1, "intended", "an explanation")
    desk.finding(desk.queue.get(1))
    assert desk.history.get(bad.id) == bad
    assert prune(desk.store, max_bytes=0).kept[bad.id] == "a ruling points to it"


def test_parked_verifiers_keep_their_view_through_a_reset_a_cancel_and_a_reload(fleet, pages):
    desk, equipment, found, gate = fleet
    project, five = desk.project, found["five"]
    scenario, director = five.scenario, Director(five.scenario, project)
    intent = intent_of(scenario, project.root)
    trial = Trial(scenario, project, equipment.chromium, equipment.fleet, ignore, intent)
    prepare(trial, director)
    trial.end(director.act(scenario.steps[0], trial.begin(1), trial.cast.sessions["ann"], None))
    wait_for(lambda: len(list(gate.glob("*.before"))) == 5)

    def cancel():
        trial.stopped = True
        trial.release()

    def reload():
        edited = five.file.with_name("edited.py")
        five.file.write_text(five.file.read_text().replace("    park(", "    0 / 0; park("))
        edited.write_text(five.file.read_text())
        assert intent_of(load(edited, project)[-1].scenario, project.root) != intent

    together = threading.Barrier(3)
    with ThreadPoolExecutor(3) as threads:
        list(
            threads.map(
                lambda act: (together.wait(), act()), (scenario.world.reset, cancel, reload)
            )
        )
    assert not pages.writes
    (gate / "open").touch()

    assert shape(trial.close().verdicts) == SHAPE
    views = [file.read_text() for file in gate.glob("?.*")]
    assert (len(views), len(set(views))) == (10, 1)
