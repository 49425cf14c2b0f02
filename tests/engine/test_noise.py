"""What two runs teach about a record (rule 13), and what masks hide."""

import json
import random
import secrets
import uuid
from datetime import UTC, datetime, timedelta

import pytest

from testdriver import renumber, unordered
from testdriver.evidence.record import canonical
from testdriver.intent.normalize import numbering_with
from testdriver.observe.comparable import Reading
from testdriver.observe.learning import learn
from testdriver.observe.ledger import Ledger
from testdriver.observe.moments import Window

NOON = datetime(2031, 1, 31, 12, 0, 7, 123456, UTC)
SEEDED = "3f2b8c1e-5d4a-4b6f-9a7e-0c1d2e3f4a5b"


def readings(app, later, **options):
    """`app` yields the record at step 0, and after each step."""
    now = NOON + timedelta(seconds=later)
    window = Window(now.timestamp() - 0.3, now.timestamp() + 0.3)
    return [Reading({"record": record}, window) for record in app(now, **options)]


def state(run, masks, noise):
    ledger = Ledger(masks, noise, 2)
    steps = [ledger.add(reading).get("footprint", ()) for reading in run]
    return canonical([ledger.initial, [[change.model_dump() for change in step] for step in steps]])


def agrees(app, masks=(), arguments=(), days=1.3, **options):
    """Whether a run on a later day matches the baseline that two earlier runs have made."""
    first, second = readings(app, 0), readings(app, 2)
    noise = learn(first, second, masks, (), arguments)
    assert state(first, masks, noise) == state(second, masks, noise), "not reproduced"
    later = readings(app, days * 86_400, **options)
    return state(later, masks, noise) == state(first, masks, noise)


def adding(make):
    def app(now, bug=None):
        yield {"rows": [{"v": SEEDED}]}
        yield {"rows": [{"v": SEEDED}, {"v": (bug or make)(now)}]}

    return app


def week(now, days=7):
    return now + timedelta(days)


@pytest.mark.parametrize(
    ("make", "bug"),
    [
        (lambda now: str(uuid.uuid4()), lambda now: None),
        (lambda now: str(uuid.uuid4()), lambda now: SEEDED),
        (lambda now: f"/files/{uuid.uuid4()}.png", lambda now: f"/tmp/{uuid.uuid4()}.png"),
        (lambda now: secrets.token_hex(16), lambda now: secrets.token_hex(4)),
        (lambda now: secrets.token_urlsafe(24), lambda now: ""),
        (lambda now: f"sk_live_{secrets.token_hex(12)}", lambda now: f"sk_test_{secrets.token_hex(12)}"),
        (lambda now: f"Your link: /r?t={secrets.token_hex(10)}.", lambda now: "Your link: /r?t=None."),
        (lambda now: week(now).isoformat(), lambda now: week(now, 70).isoformat()),
        (lambda now: week(now).isoformat(), lambda now: week(now, 7.05).isoformat()),
        (lambda now: f"{now:%Y-%m-%d %H:%M:%S}", lambda now: f"{now:%Y-%m-%d}"),
        (lambda now: f"{now:%Y-%m-%d %H:%M}", lambda now: f"{week(now, -0.1):%Y-%m-%d %H:%M}"),
        (lambda now: f"{now:%a, %d %b %Y %H:%M:%S} GMT", lambda now: "never"),
        (lambda now: int(week(now).timestamp()), lambda now: int(now.timestamp())),
        (lambda now: now.timestamp() * 1000, lambda now: 0),
        (lambda now: f"{week(now, 14):%Y-%m-%d}", lambda now: f"{week(now, 15):%Y-%m-%d}"),
        (lambda now: f"{now:%Y-%m-%d}", lambda now: f"{NOON:%Y-%m-%d}"),
        (lambda now: f"{week(now, 1):%Y-%m-%d}T09:00:00", lambda now: f"{week(now, 1):%Y-%m-%d}T10:00:00"),
        (lambda now: "2031-12-24", lambda now: "2031-12-23"),
        (lambda now: json.dumps({"at": now.isoformat(), "n": 1}), lambda now: json.dumps({"at": now.isoformat(), "n": 2})),
    ],
)  # fmt: skip
def test_what_is_generated_needs_no_mask_and_is_still_checked(make, bug):
    assert agrees(adding(make))
    assert not agrees(adding(make), bug=bug)


def test_a_month_on_is_a_month_in_any_month():
    def month_on(now):
        return (now.replace(day=28, month=2) if now.day == 31 else now.replace(month=now.month + 1)).isoformat()  # fmt: skip

    assert agrees(adding(month_on), days=35)


def test_a_date_that_is_an_argument_or_was_there_at_the_start_stays_exact():
    def app(now, bug=0):
        yield {"starts": "2031-02-07"}
        yield {"starts": "2031-02-07", "copy": f"2031-02-0{7 + bug % 2}", "due": f"2031-03-0{1 + bug // 2}"}  # fmt: skip

    assert agrees(app, arguments=["2031-03-01"], days=1)
    assert not any(agrees(app, arguments=["2031-03-01"], days=1, bug=bug) for bug in (1, 2))


@pytest.mark.parametrize(
    "values", [(17, 18), ("INV-000123", "INV-000124"), ("approved", "rejected"), (1250.5, 9917.25)]
)
def test_any_other_difference_is_not_learned(values):
    left = iter(values)
    with pytest.raises(AssertionError, match="not reproduced"):
        agrees(adding(lambda now: next(left)))


@pytest.mark.parametrize("bug", ["points elsewhere", "is replaced", "is shared"])
def test_random_keys_keep_what_refers_to_what(bug):
    def app(now, bug=""):
        ids = [str(uuid.uuid4()) for _ in range(6)]

        def table(rows):
            return dict(random.sample(rows, len(rows)))

        people = [(ids[0], {"name": "ann"}), (ids[1], {"name": "bob"})]
        links = [(ids[2], {"who": ids[0]}), (ids[3], {"who": ids[1]})]
        yield {"links": table(links), "people": table(people), "board": {"id": ids[5]}}
        new = {"who": ids[bug == "points elsewhere"], "key": ids[5 if bug == "is shared" else 4]}
        board = {"id": str(uuid.uuid4()) if bug == "is replaced" else ids[5]}
        yield {"links": table([*links, (ids[4], new)]), "people": table(people), "board": board}

    assert all(agrees(app) for _ in range(10))
    assert not agrees(app, bug=bug)


@pytest.mark.parametrize("listing", [list, lambda rows: unordered(random.sample(rows, len(rows)))])
@pytest.mark.parametrize("bug", ["stamps all", "stamps none", "clears", "deletes all"])
def test_a_mask_hides_a_value_and_no_more(listing, bug):
    def app(now, bug=""):
        def row(name, at, gone=None):
            return {"name": name, "at": at, "gone": gone}

        a, b, c = (random.random() for _ in range(3))
        yield {"docs": listing([row("x", a), row("y", b), row("y", c)])}
        changed = {"stamps none": a, "clears": None}.get(bug, random.random())
        other = row("y", random.random() if bug == "stamps all" else b, 1 if bug == "deletes all" else None)  # fmt: skip
        yield {"docs": listing([row("x", changed, random.random()), other, row("y", c)])}

    masks = ["record.docs.*.at", "**.gone"]
    assert all(agrees(app, masks) for _ in range(10))
    assert not agrees(app, masks, bug=bug)


def test_renumbering_remembers_a_run_and_keeps_its_calls_apart():
    memory = {}

    def normalized(users, docs):
        with numbering_with(memory):
            return renumber({"id": users}, "id"), renumber({"id": docs}, "id")

    assert normalized([7, 8], [8, None, ""]) == ({"id": ["#1", "#2"]}, {"id": ["#1", None, ""]})
    assert normalized([9, 8], [8]) == ({"id": ["#3", "#2"]}, {"id": ["#1"]})
