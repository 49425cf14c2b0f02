"""The review rules, branch by branch, on made-up runs."""

import getpass
import itertools
import subprocess

import pytest

from testdriver import TestdriverError
from testdriver.evidence.run import Evidence, Intent, Paths, Run, Signal, Stage
from testdriver.evidence.state import Verdict
from testdriver.evidence.surface import Choice, Path, Plan, Surface
from testdriver.judge.classifier import classify
from testdriver.review import signing
from testdriver.review.baselines import Baselines
from testdriver.review.queue import Queue
from testdriver.review.rulings import NeedsConfirmation, Present, decide, dismiss
from testdriver.review.undoing import latest_rulings, undo
from testdriver.store.database import Store
from testdriver.store.history import History


class Office:
    def __init__(self, root, store):
        self.root, self.store, self.queue = root, store, Queue(store)
        self.baselines = Baselines(root / "s.py", "s", "s.py::s")
        self.numbers = itertools.count(10)
        self.baselines.adopt(self.run())

    def run(self, state=0, intent="one", verdict=None, step=None, inherited=None, **more):
        done = Stage(
            number=1, title="", surface=Surface(outcome="done"), effect="seen", footprint=()
        )
        evidence = Evidence(
            intent=Intent(fingerprint=intent, parts={"steps": intent}),
            stages=(
                Stage(number=0, title=""),
                done.model_copy(update=step),
                Stage(number=2, title="", footprint=()),
            ),
            complete=True,
            initial=state,
            verdicts=(Verdict(name="claim", step=1, verdict="PASS").model_copy(update=verdict),),
            **more,
        )
        expected, number = (inherited or self.baselines).expected(), str(next(self.numbers))
        run = Run(
            id=number,
            scenario="s.py::s",
            file="s.py",
            started=number,
            evidence=evidence,
            judgement=classify(evidence, expected, Paths(), "renamed" if inherited else ""),
            baseline=expected.key if expected else "",
            inherited_from=str(inherited.expected_file) if inherited else "",
        )
        History(self.store).add(run, {})
        self.queue.file(run)
        return run

    def decide(self, number, decision="intended", why="why", intent="one", **options):
        present = Present(intent, self.baselines)
        return decide(
            self.store,
            self.queue.get(number),
            decision,
            why,
            lambda _: present,
            **options,
        )


@pytest.fixture
def office(tmp_path):
    with Store(tmp_path / ".testdriver") as store:
        yield Office(tmp_path, store)


@pytest.mark.parametrize(
    ("flaw", "said"),
    [
        ({"verdict": {"verdict": "FAIL"}}, "claim fails"),
        ({"verdict": {"independent": False}}, "no independent claim"),
        ({"step": {"effect": "absent"}}, "not every step"),
        ({"breaches": ("a leak",)}, "proves nothing"),
        ({"unreproduced": (Signal(kind="state", means="AMBIGUOUS", text="x"),)}, "its replay"),
    ],
)
def test_intended_adopts_only_a_proven_run(office, flaw, said):
    office.run(1, **flaw)
    assert said in office.decide(1).message
    assert office.baselines.expected().initial == 0


def test_stale_evidence_a_blank_reason_and_an_unknown_item_record_nothing(office):
    office.run(1), office.run(2)
    with pytest.raises(TestdriverError, match="a later run"):
        office.decide(1)
    with pytest.raises(TestdriverError, match="was edited"):
        office.decide(2, intent="two")
    with pytest.raises(TestdriverError, match="its reason"):
        office.decide(2, why=" ")
    with pytest.raises(TestdriverError, match="no escalation"):
        office.decide("x")
    assert office.queue.size() == 2
    assert office.decide(2).adopted
    with pytest.raises(TestdriverError, match="baseline changed"):
        office.decide(1)
    assert "earlier baseline is back" in office.decide(2, "defect").message
    assert office.baselines.expected().initial == 0


def test_adopting_new_intent_needs_confirming_and_closes_the_old_intents_items(office):
    office.run(1), office.run(1, "two")
    with pytest.raises(NeedsConfirmation):
        office.decide(2, intent="two")
    office.decide(2, intent="two", confirm_state=True)
    assert [item.status for item in office.queue.of("s.py::s")] == ["closed", "ruled"]


def test_a_known_defect_is_counted_and_not_queued_again(office):
    office.run(1), office.run(1)
    office.decide(1, "defect"), office.decide(1, "defect")
    office.run(1)
    assert [item.times for item in office.queue.findings()] == [3]
    assert office.queue.ruled(9) == office.queue.findings()
    assert len(office.store.rows("SELECT 1 FROM usage WHERE event = 'caught a defect'")) == 2


def test_a_baseline_moves_with_a_rename(office):
    old, office.baselines = office.baselines, Baselines(office.root / "s.py", "t", "s.py::t")
    office.run(inherited=old)
    office.decide(1)
    assert (old.expected(), office.baselines.expected().scenario) == (None, "t")


def take_back(office, number=None):
    return [undo(office.store, ruling) for ruling in latest_rulings(office.store, number)]


def standing(office):
    return office.baselines.expected().initial, [i.status for i in office.queue.of("s.py::s")]


def test_undo_walks_back_through_the_rulings(office):
    office.run(1), office.decide(1), office.run(2), office.decide(2)
    with pytest.raises(TestdriverError, match="undo 2` first"):
        take_back(office, 1)
    take_back(office)
    assert standing(office) == (1, ["ruled", "open"])
    take_back(office)
    assert standing(office) == (0, ["open", "open"])
    for number in None, 1:
        with pytest.raises(TestdriverError, match="no ruling"):
            take_back(office, number)
    assert len(office.store.rows("SELECT * FROM rulings")) == 2


@pytest.mark.parametrize("decision", ["defect", "test-fault"])
def test_ruling_against_an_adoption_takes_back_what_was_built_on_it(office, decision):
    office.run(1), office.decide(1), office.run(1), office.run(2), office.decide(2)
    assert "taken back too: #2" in office.decide(1, decision).message
    assert standing(office) == (0, ["ruled", "open"])
    office.run(1)
    assert len(office.queue.of("s.py::s")) == 2  # it is known
    take_back(office)
    assert standing(office) == (2, ["ruled", "ruled"])


def test_undo_leaves_a_baseline_that_others_have_changed(office):
    office.run(1), office.decide(1)
    office.baselines.adopt(office.run(5))
    with pytest.raises(TestdriverError, match="has changed since"):
        take_back(office)
    assert office.baselines.expected().initial == 5


def test_undo_moves_a_renamed_baseline_back_and_reopens_what_it_closed(office):
    office.run(1)
    old, office.baselines = office.baselines, Baselines(office.root / "s.py", "t", "s.py::t")
    before = old.expected_file.read_bytes()
    office.run(intent="two", inherited=old)
    office.decide(2, intent="two")
    take_back(office)
    assert (old.expected_file.read_bytes(), office.baselines.expected()) == (before, None)
    assert office.queue.size() == 2


def test_a_ruling_that_kept_no_copy_is_undone_from_the_runs(office):
    office.run(1), office.decide(1)
    office.store.execute("DROP TRIGGER ruled_files_no_delete")
    office.store.execute("DELETE FROM ruled_files")  # as in a store of format 1
    take_back(office)
    assert standing(office) == (0, ["open"])


def test_a_ruling_that_was_cut_off_after_its_commit_is_finished(office, monkeypatch):
    office.run(1)
    with monkeypatch.context() as patch:
        patch.setattr(Store, "_finish_soon", lambda _: None)
        office.decide(1)
    assert office.baselines.expected().initial == 0
    Store(office.root / ".testdriver").close()
    assert standing(office) == (1, ["ruled"])


def test_a_ruling_that_cannot_be_stored_leaves_the_baseline(office, monkeypatch):
    office.run(1)
    monkeypatch.setattr(Queue, "close_after", lambda *_: office.store.execute("full"))
    with pytest.raises(TestdriverError):
        office.decide(1)
    assert standing(office) == (0, ["open"])
    assert list(office.baselines.expected_file.parent.iterdir()) == [office.baselines.expected_file]


def test_only_what_no_longer_happens_is_dismissed_and_it_may_come_back(office):
    office.run(1)
    with pytest.raises(TestdriverError, match="needs a ruling"):
        dismiss(office.store, 1)
    office.run(0)
    dismiss(office.store, 1)
    with pytest.raises(TestdriverError, match="not open"):
        dismiss(office.store, 1)
    office.run(1)
    assert standing(office) == (0, ["ruled", "open"])


@pytest.mark.parametrize(
    ("git", "login", "name"),
    [(b"Git\n", "user", "Git"), (b"", "user", "user"), (None, None, "unknown")],
)
def test_who_signs_a_ruling(monkeypatch, tmp_path, git, login, name):
    def answer(value):
        if value is None:
            raise OSError
        return value

    monkeypatch.setattr(
        subprocess, "run", lambda *_, **__: subprocess.CompletedProcess("", 0, answer(git))
    )
    monkeypatch.setattr(getpass, "getuser", lambda: answer(login))
    assert signing.who(tmp_path) == name


@pytest.mark.parametrize(
    ("first", "then", "why"),
    [
        ({"state": 1}, {"app_version": "2"}, "the app's version changed"),
        ({"intent": "two"}, {}, "the scenario was edited, and"),
        ({"intent": "two"}, {"intent": "three"}, "edited again"),
        ({"breaches": ("a leak",)}, {}, "no change of behaviour"),
    ],
)
def test_an_item_that_leaves_by_itself_says_why(office, first, then, why):
    office.run(**first), office.run(**then)
    (item,) = office.queue.closed(9)
    assert why in item.closed_because


def test_a_ruling_that_was_taken_back_stays_on_record(office):
    office.run(1), office.decide(1, "defect"), take_back(office), office.decide(1)
    assert [(r.decision, bool(back)) for r, back in office.queue.all_rulings(1)] == [
        ("defect", True),
        ("intended", False),
    ]
    assert office.queue.get(1).heading.endswith("is 1, not 0")


HELD = {"surface": Surface(outcome="unable", plans=(Plan(path=Path()),)), "effect": "absent"}
SHOWN = {"surface": Surface(outcome="done", choices=(Choice(rung="person"),))}


def test_a_held_plan_is_not_adopted_but_allowed(office):
    office.run(step=HELD)
    assert "`testdriver allow` lets it go" in office.decide(1).message


def test_allowing_closes_a_held_plan_but_never_a_change_of_behaviour(office):
    held, changed = office.run(step=HELD), office.run(verdict={"verdict": "FAIL"})
    for run in held, changed:
        office.queue.close_allowed(run, changed, None)
    assert "its plan was allowed" in office.queue.get(1).closed_because
    assert office.queue.get(2).status == "open"


def test_showing_the_way_closes_only_the_step_that_was_shown(office):
    office.run(step=HELD)
    office.queue.close_shown(office.run(1), 2)
    assert office.queue.get(1).status == "open"
    office.queue.close_shown(office.run(1, step=SHOWN), 2)
    assert "the way was shown" in office.queue.get(1).closed_because
