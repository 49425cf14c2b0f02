"""Rule 9: the fingerprint ignores formatting, and sees every change of meaning."""

import ast
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from testdriver.intent.fingerprint import intent_of
from testdriver.project import Project
from testdriver.run.collect.loading import load

SOURCE = '''\
from testdriver import *
import helpers

LIMIT = 10
UNUSED = 1

class App(World):
    base_url = "http://127.0.0.1:8000"
    ignore = ["record.at"]
    table = "notes"

    def reset(self):
        return 2

    def record(self):
        return self.rows()

    def rows(self):
        return {self.table: 3}

    def version(self):
        return "v1"

def small(number):
    return number < LIMIT

notes = UseCase("Notes", provenance="spec", source="a.md")

@notes.claim
def holds(state, who):
    """It holds."""
    assert small(state.record[who]) and helpers.fine(4)

@notes.invariant
def always(state):
    return state.record != 5

add = Action("Add {text}", effect=lambda record, text: text in record, start="/new", demo=lambda page: "shown")
ann = Actor("ann", login=Login("/login", username="ann", password=Secret("first-secret")))
it = Scenario(notes, world=App(), actors=[ann], steps=[ann.does(add, text="hello").then(holds(who="ann"))])
'''
HELPERS = "FLOOR = 6\ndef fine(number):\n    return number > FLOOR\ndef spare():\n    return 7\n"


def fingerprint(source=SOURCE, helpers=HELPERS):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        (root / "helpers.py").write_text(helpers)
        (root / "scenario.py").write_text(source)
        (found,) = load(root / "scenario.py", Project.at(root))
        return intent_of(found.scenario, root).fingerprint


def after(old, new):
    assert old in SOURCE + HELPERS
    return fingerprint(SOURCE.replace(old, new), HELPERS.replace(old, new))


def test_it_is_the_same_on_every_machine_and_python():
    assert fingerprint() == "7f5268425d505da2"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("LIMIT = 10", "LIMIT = 11"),
        ("FLOOR = 6", "FLOOR = 7"),
        ("number < LIMIT", "number <= LIMIT"),
        ("return 2", "return 9"),
        (": 3}", ": 9}"),
        ('table = "notes"', 'table = "other"'),
        ('["record.at"]', '["record.*"]'),
        ('"spec"', '"human"'),
        ("@notes.claim", "@notes.claim(within=1)"),
        ("@notes.invariant\n", ""),
        ("text in record", "text not in record"),
        ('"hello"', '"hullo"'),
        ('who="ann"', 'who="ben"'),
        ('username="ann"', 'username="root"'),
        ("ann.does", "ann.attempts"),
        ('.then(holds(who="ann"))', ""),
        ('"Add {text}"', '"Post {text}"'),
        ('start="/new"', "idempotent=True"),
    ],
)
def test_it_sees_a_change_of_meaning(old, new):
    assert after(old, new) != fingerprint()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (":8000", ":9000"),
        ("first-secret", "second-secret"),
        ('"/new"', '"/other"'),
        ('"shown"', '"shown otherwise"'),
        ("UNUSED = 1", "UNUSED = 2"),
        ("return 7", "return 8"),
        ('"v1"', '"v2"'),
        ("It holds.", "Better words."),
        ("def small(number):", "def small(number: int) -> bool:"),
    ],
)
def test_it_leaves_out_what_is_not_intent(old, new):
    assert after(old, new) == fingerprint()


@settings(derandomize=True, deadline=None, max_examples=25, database=None)
@given(
    st.booleans(),
    st.lists(st.tuples(st.integers(0, 30), st.sampled_from(["\n", "  # é\n", " \n\n"]))),
)
def test_it_ignores_formatting(reprinted, additions):
    lines = (ast.unparse(ast.parse(SOURCE)) if reprinted else SOURCE).split("\n")
    for number, addition in additions:
        lines[number] += addition
    assert fingerprint("\n".join(lines)) == fingerprint()


@settings(derandomize=True, deadline=None, max_examples=25, database=None)
@given(
    st.sampled_from(["LIMIT = 10", "FLOOR = 6", "return 2", "fine(4", "!= 5"]), st.integers(0, 99)
)
def test_it_sees_any_change_to_a_number_that_is_used(place, suffix):
    assert after(place, f"{place}{suffix}") != fingerprint()
