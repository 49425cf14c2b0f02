"""Properties of the pure core, on generated evidence."""

from hypothesis import given, settings
from hypothesis import strategies as st

from testdriver.evidence.record import canonical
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
from testdriver.evidence.state import Snapshot, Verdict
from testdriver.evidence.surface import RUNGS, Choice, Move, Path, Surface
from testdriver.judge.classifier import classify
from testdriver.observe.comparable import Comparables, Reading
from testdriver.observe.footprint import footprint
from testdriver.observe.hidden import as_json
from testdriver.observe.moments import Window
from testdriver.observe.plain import plain

seeded = settings(derandomize=True, deadline=None, max_examples=250, database=None)
scalars = st.sampled_from([None, True, False, 0, 1, 1.5, "", "1", "é"])
keys = st.sampled_from(["a", "b", "at", "a.b", "0"])
values = st.recursive(
    scalars, lambda v: st.lists(v, max_size=3) | st.dictionaries(keys, v, max_size=3), max_leaves=6
)


def mostly(usual, *others):
    return st.sampled_from([usual] * 9 * len(others) + list(others))


CHANGE = footprint({"a": 0}, {"a": 1})
footprints = mostly(CHANGE, (), footprint({"a": 0}, {"a": True}), None)
moves = st.builds(
    Move,
    op=st.just("click"),
    safeguard=mostly(None, "confirmation"),
    writes=mostly((), ("POST /x",)),
    page=mostly("a", "b"),
)
paths = st.builds(Path, moves=st.tuples(moves))
surfaces = st.builds(
    Surface,
    outcome=mostly("done", "unable", "doubted"),
    path=paths,
    choices=st.tuples(st.builds(Choice, rung=st.sampled_from(RUNGS))),
    answer=mostly(200, 403, 500),
    errors=mostly((), ("server error",)),
)
steps = st.builds(
    Stage,
    number=st.just(1),
    title=st.just(""),
    attempt=st.booleans(),
    surface=surfaces,
    effect=st.sampled_from(["seen", "absent", "seen", "absent", "already", "unknown"]),
    footprint=footprints,
    faults=mostly((), ("a probe failed",)),
    samples=st.tuples(st.builds(Snapshot, record=values)),
)
verdicts = st.builds(
    Verdict,
    name=st.just("claim"),
    step=st.just(1),
    verdict=mostly("PASS", "FAIL", "INCONCLUSIVE"),
    fault=mostly(None, "raised"),
    independent=mostly(True, False),
)
intents = mostly("one", "two").map(lambda text: Intent(fingerprint=text, parts={text: text}))
closings = st.builds(Stage, number=st.just(2), title=st.just(""), footprint=mostly((), CHANGE))
evidence = st.builds(
    Evidence,
    intent=intents,
    sign_ins=st.dictionaries(st.just("ann"), surfaces),
    stages=st.tuples(st.just(Stage(number=0, title="")), steps, closings),
    complete=mostly(True, False),
    initial=mostly({"a": 0}, {"a": False}, None),
    verdicts=st.lists(verdicts, min_size=1, max_size=2).map(tuple),
    breaches=mostly((), ("a leak",)),
)
EXPECTED = (ExpectedStage(title="", footprint=CHANGE), ExpectedStage(title="", footprint=()))
baselines = st.none() | st.builds(
    Expected,
    scenario=st.just("s"),
    file=st.just("f"),
    intent=intents,
    initial=st.just({"a": 0}),
    stages=mostly(EXPECTED, EXPECTED * 2),
    conduct=st.dictionaries(st.just("step 1"), st.builds(Conduct, refusal=mostly(200, 403))),
)
memories = st.builds(
    Paths,
    paths=st.dictionaries(
        st.just("step 1"), st.builds(RememberedPath, title=st.just(""), path=paths)
    ),
)


@settings(seeded, max_examples=1500)
@given(evidence, baselines, memories, mostly("", "no baseline"))
def test_the_classifier_is_total_and_accepts_nothing_unproven(seen, expected, remembered, problem):
    judgement = classify(seen, expected, remembered, problem)
    assert judgement.reason
    if not judgement.classification.accepted:
        return
    assert seen.complete and not seen.breaches and not problem
    assert all(v.verdict == "PASS" and not v.fault for v in seen.verdicts)
    assert seen.stages[1].went_as_meant and not seen.stages[1].faults
    if expected:
        assert seen.intent == expected.intent
        assert canonical(seen.initial) == canonical(expected.initial)
        observed, wanted = (
            [[c.model_dump() for c in s.footprint] for s in side]
            for side in (seen.stages[1:], expected.stages)
        )
        assert canonical(observed) == canonical(wanted)


@seeded
@given(values, values, st.lists(st.sampled_from(["a", "*.at", "**.at", "b.*"]), max_size=2))
def test_a_mask_hides_values_and_never_that_a_step_changed_one(one, other, masks):
    read = Comparables(masks).of
    before, after = (read(Reading(plain(value, "a test"), Window(0, 0))) for value in (one, other))
    assert (footprint(before, after) == ()) == (canonical(one) == canonical(other))
    assert canonical(as_json(before)).count("null") == canonical(one).count("null")
    assert footprint(before, before) == ()


@seeded
@given(st.integers(0, 2000))
def test_one_row_inserted_into_a_long_list_is_a_footprint_of_one_row(position):
    rows = [{"id": number} for number in range(2000)]
    (change,) = footprint(rows, [*rows[:position], {"id": "new"}, *rows[position:]])
    assert (change.kind, change.path) == ("added", (position,))


@seeded
@given(evidence)
def test_evidence_survives_a_round_trip(seen):
    again = Evidence.model_validate_json(seen.model_dump_json())
    assert canonical(again.model_dump(mode="json")) == canonical(seen.model_dump(mode="json"))
    assert again == seen
