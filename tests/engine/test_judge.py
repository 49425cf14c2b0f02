"""The judge, branch by branch. `python dev.py coverage` holds that none is left out."""

import os
import pickle
import subprocess
import sys
import threading
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from testdriver import Actor, Ref, Secret, UseCase
from testdriver.evidence.calls import Call
from testdriver.evidence.run import (
    Conduct,
    Evidence,
    Expected,
    ExpectedStage,
    Intent,
    Paths,
    RememberedPath,
    Stage,
)
from testdriver.evidence.shown import Line, Showing, Shown
from testdriver.evidence.state import Snapshot, Verdict
from testdriver.evidence.surface import Choice, Move, Surface
from testdriver.evidence.surface import Path as Way
from testdriver.judge import fleet as fleet_module
from testdriver.judge import verifier
from testdriver.judge.classifier import classify
from testdriver.judge.fleet import Fleet
from testdriver.judge.shipping import LeftBehind, pack
from testdriver.judge.verdicts import Question, ask, verdicts_on_checks
from testdriver.observe.footprint import footprint

NOW = Snapshot(record={"names": ["ann"], "text": "x" * 500})
VIEW = pickle.dumps((NOW.as_json(), None))
INTENT = Intent(fingerprint="f", parts={})
claim = UseCase("Judging", provenance="spec").claim
lock = threading.Lock()


def explains(state):
    names, record = state.record["names"], state.record
    assert [n for n in names if n != "ann"] or not names or not (record and len(record["text"])), (
        "why"
    )


def returns_early(state):
    return


def asserts(state):
    assert state.record


def uses_a_connection(state):
    return lock.locked()


@pytest.mark.parametrize(
    ("check", "passed", "fault"),
    [
        (lambda state: True, True, ""),
        (asserts, True, ""),
        (lambda state: False, False, ""),
        (returns_early, False, "no assert ran"),
        (lambda state: [], False, "returned a list"),
        (uses_a_connection, False, "use this lock in a probe"),
        (eval("lambda state: True"), True, ""),
    ],
)
def test_what_a_claim_may_return(check, passed, fault):
    outcome = verifier.judge(pack(check, {}), VIEW)
    assert outcome.passed is passed
    assert fault in outcome.fault if fault else outcome.fault is None


def in_brackets(state):
    assert [state.record["names"] == [], "why"]


def an_f_string(state):
    assert f"{state.record} is empty"


def a_list_of_tests(state):
    assert [name == "bob" for name in state.record["names"]]


def a_generator(state):
    assert (name == "bob" for name in state.record["names"])


def itself(state):
    assert state.record == state.record


def a_length(state):
    assert len(state.record) >= 0


def or_a_constant(state):
    assert state.record["names"] == ["bob"] or "ann"


def uncalled(state):
    assert asserts


@pytest.mark.parametrize(
    "check",
    [
        in_brackets,
        an_f_string,
        a_list_of_tests,
        a_generator,
        itself,
        a_length,
        or_a_constant,
        uncalled,
    ],
)
def test_an_assert_that_cannot_fail_is_a_fault(check):
    outcome = verifier.judge(pack(check, {}), VIEW)
    assert not outcome.passed and outcome.fault.startswith("cannot fail")


def test_what_only_a_browser_can_check_becomes_verdicts():
    snapshot = Snapshot(checks={"expect(x).to_be_visible()": "", "is not offered: Pay": "it is"})
    verdicts = verdicts_on_checks(snapshot, 1, independent=True)
    assert [(v.verdict, v.place) for v in verdicts] == [("PASS", "its demo"), ("FAIL", "its step")]


def test_a_claim_about_seeing_is_placed_where_it_was_made():
    sees = Actor("ann").sees("Plan")
    assert "test_judge.py:" in Question(sees, 1).verdict(None, Path()).place


def test_a_failure_shows_its_statement_and_its_values():
    verdict = Question(claim(explains), 1).verdict(verifier.judge(pack(explains, {}), VIEW), Path())
    values = dict(verdict.values)
    assert verdict.detail.endswith(": why")
    assert (values["names"], values["record['text']"][-2:]) == ("['ann']", "x…")
    assert Question(claim(partial(asserts)), 1).verdict(None, Path()).verdict == "INCONCLUSIVE"


class Unsendable:
    def __reduce__(self):
        return "no such global"


def test_the_fleet_names_each_fault_and_goes_on():
    def spin(state):
        while True:
            pass

    given = claim(lambda state, who, word: (who, word) == ("ann", "hush-hush"))
    checks = [
        claim(spin),
        claim(lambda state: os._exit(7)),
        claim(lambda state, it: True)(Unsendable()),
        given(Ref(lambda record: record["names"][0]), Secret("hush-hush")),
    ]
    with closing(Fleet(2)) as fleet:
        asked = ask(fleet, [Question(check, 1) for check in checks], NOW, NOW)
        faults = [future.result().fault for future in asked.values()]
    assert [(fault or "")[:9] for fault in faults] == ["timed out", "died: its", "could not", ""]
    assert fleet._judge(b"", b"").fault == "was cancelled"


def test_a_job_waits_for_a_process_that_is_still_starting(monkeypatch):
    monkeypatch.setattr(fleet_module, "_PATIENCE", 0.001)
    with closing(Fleet(30)) as fleet:
        futures = [fleet.submit(asserts, {}, VIEW) for _ in range(3)]
        assert [future.result().passed for future in futures] == [True] * 3


def test_what_is_left_behind_still_looks_like_an_object():
    assert not hasattr(LeftBehind("lock"), "__wrapped__")


def test_a_ref_in_a_claim_is_resolved_on_the_record_before_its_step():
    class Here:
        def submit(self, check, arguments, snapshots):
            return check(verifier.state_of(*pickle.loads(snapshots)), **arguments)

    first = claim(lambda state, name: name)(Ref(lambda record: record["names"][0]))
    assert list(ask(Here(), [Question(first, 1)], Snapshot(), NOW).values()) == ["ann"]


def test_a_verifier_ends_with_its_input_or_with_its_parent(monkeypatch):
    job = pickle.dumps((sys.path, "", {}, pack(asserts, {}), VIEW))
    command = [sys.executable, "-c", "from testdriver.judge.verifier import main; main()"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(job)
        process.stdin.flush()
        assert pickle.load(process.stdout) is None
        assert pickle.load(process.stdout).passed
    assert process.returncode == 0
    monkeypatch.setattr(os, "getppid", iter([5, 5, 1]).__next__)
    monkeypatch.setattr(os, "_exit", sys.exit)
    with pytest.raises(SystemExit):
        verifier._die_with_parent()


def showing(*lines, **fields):
    end = Shown(lines=tuple(map(Line.model_validate, lines)), **fields)
    return Showing(end=end, clock="2031-03-14T12:00:00+00:00")


def totals(start):
    return showing(*(f"text: {name}: {n}" for n, name in enumerate("abcdefghij", start)))


def judged(*, attempt=False, answer=200, rung="replay", writes=("POST /a",), known=True, **changes):
    """One step, against a baseline in which it sent POST /a and was answered 200."""

    def way(writes):
        return Way(moves=(Move(op="click", writes=writes),), was_flawless=True)

    was, version = changes.pop("was", None), changes.pop("format", 2)
    surface = Surface(outcome="done", answer=answer, path=way(writes), choices=(Choice(rung=rung),))
    step = Stage(
        number=1,
        title="",
        attempt=attempt,
        surface=surface,
        footprint=(),
        effect="absent" if attempt else "seen",
    )
    stages = (
        Stage(number=0, title=""),
        step.model_copy(update=changes),
        Stage(number=2, title="", footprint=()),
    )
    verdicts = (Verdict(name="claim", step=1, verdict="PASS"),)
    evidence = Evidence(
        format=version, intent=INTENT, stages=stages, complete=True, initial={}, verdicts=verdicts
    )
    expected = Expected(
        scenario="s",
        file="f",
        intent=INTENT,
        initial={},
        stages=(ExpectedStage(title="", footprint=(), shown=was),) * 2,
        conduct={"step 1": Conduct(refusal=200)},
    )
    paths = Paths(paths={"step 1": RememberedPath(title="", path=way(("POST /a",)))})
    return classify(evidence, expected if known else None, paths)


@pytest.mark.parametrize(
    ("given", "classification", "reason"),
    [
        ({}, "UNCHANGED", "nothing differs"),
        ({"known": False}, "BASELINED", "a first run"),
        ({"effect": "absent"}, "BEHAVIOUR_CHANGED", "ran as before"),
        ({"effect": "absent", "rung": "discover"}, "REALIZATION_FAILED", "a new path"),
        (
            {"surface": Surface(outcome="unable", problem="no way"), "footprint": footprint(0, 1)},
            "REALIZATION_FAILED",
            "no way",
        ),
        ({"effect": "unknown"}, "AMBIGUOUS", "not every step was observed"),
        ({"surface": None, "effect": "already"}, "AMBIGUOUS", "true before"),
        ({"attempt": True, "rung": "discover"}, "UNCHANGED", "nothing differs"),
        ({"attempt": True, "answer": None}, "AMBIGUOUS", "nothing was refused"),
        ({"attempt": True, "answer": 429, "known": False}, "AMBIGUOUS", "not a refusal"),
        ({"attempt": True, "looks_only": True, "effect": "seen"}, "AMBIGUOUS", "not be held back"),
        ({"attempt": True, "looks_only": True}, "UNCHANGED", "nothing differs"),
        ({"expects": (Call(method="to_be_visible"),)}, "INTENT_CHANGED", "what its demo expects"),
        ({"was": totals(1), "showing": totals(1)}, "UNCHANGED", "nothing differs"),
        ({"was": totals(1), "showing": totals(2)}, "AMBIGUOUS", 'now shows "a: 2"'),
        (
            {"was": showing("text: Hello"), "showing": showing("text: Welcome")},
            "MECHANICAL_ADAPTATION",
            "in other words",
        ),
        ({"format": 1, "showing": showing(flaws={"garbled": "NaN"})}, "AMBIGUOUS", "NaN"),
        ({"attempt": True, "answer": 404}, "AMBIGUOUS", "answered 404, not 200"),
        ({"attempt": True, "answer": 500, "known": False}, "AMBIGUOUS", "not a refusal"),
        (
            {"attempt": True, "rung": "discover", "writes": ("POST /b",)},
            "AMBIGUOUS",
            "another request",
        ),
    ],
)
def test_the_classifier(given, classification, reason):
    judgement = judged(**given)
    assert (judgement.classification, reason in judgement.reason) == (classification, True)
