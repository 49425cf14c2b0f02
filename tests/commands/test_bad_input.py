"""Bad input: exit status 2, the cause and the place, and nothing lost."""

import codecs

import pytest

from testdriver import free_port
from tests.kit.notes import CALL, FILE, RECORD

EXPECTED = "scenarios/__baselines__/notes.writing.expected.json"


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("def texts(record):", "def texts(record)", ["notes.py:20", "SyntaxError"]),
        ("import httpx", "import httpz", ["notes.py:3", "httpz", "Install it"]),
        ('text="héllo"', 'txet="héllo"', ["notes.py:42", "Did you mean 'text'"]),
        ('"spec"', '"specs"', ["notes.py:29", "Did you mean 'spec'"]),
        ("APP_URL", "UNSET_URL", ["notes.py:7", "'UNSET_URL' is not set"]),
        ("world=App()", "world=App", ["write App()"]),
        ("writing = ", "", ["notes.py:38", "it has no variable"]),
        (RECORD, "        return {'at': {1, 2}}\n", ["App.record() returned a set at at"]),
    ],
)
def test_a_mistake_in_a_scenario(notes, old, new, said):
    notes.edit(FILE, old, new)
    error = notes("run", status=2).err
    assert all(part in error for part in said), error
    assert not notes.baselines()


def test_one_broken_file_does_not_stop_the_others(notes):
    notes.write("scenarios/broken.py", "import testdriver\n1 +\n")
    assert notes("run", "--json", status=2).objects[0]["accepted"]


def test_the_app_is_down(notes):
    notes.env["APP_URL"] = f"http://127.0.0.1:{free_port()}"
    assert "The app is down" in notes("run", status=2).err
    assert "The app is down" in notes("doctor", status=2).out


def test_there_is_no_browser(notes):
    notes.edit(FILE, CALL, "")
    notes.env |= {"PATH": "", "PLAYWRIGHT_BROWSERS_PATH": "none", "TESTDRIVER_NO_INSTALL": "1"}
    assert "playwright install chromium" in notes("run", status=2).err
    notes.configure(browser="no/such/browser")
    assert "no browser at 'no/such/browser'" in notes("run", status=2).err


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (
            lambda text: f"<<<<<<< HEAD\n{text}=======\n{text}>>>>>>> theirs\n",
            ":1: the baseline has merge",
        ),
        (lambda text: text[:40], "cannot be read"),
        (lambda text: text.replace('"format": 2', '"format": 99'), "newer testdriver"),
    ],
)
def test_a_damaged_baseline_is_left_as_it_is(notes, damage, said):
    notes.run()
    notes.write(EXPECTED, damage(notes.read(EXPECTED)))
    before = notes.baselines()
    assert said in notes("run", status=2).err
    assert notes.baselines() == before


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["rnu"], "Did you mean 'run'"),
        (["run", "nowhere"], "nowhere does not exist"),
        (["run", f"{FILE}::writng"], "Did you mean 'writing'"),
        (["run", "-k", "a and"], "cannot be read"),
        (["run", "--shard", "3/2"], "2/3"),
        (["decide", "9", "defect", "-m", "x"], "no escalation 9"),
        (["approve", "9"], "no candidate 9"),
        (["prune", "--older-than", "3"], "30d"),
        ([], "testdriver run"),
    ],
)
def test_a_mistake_on_the_command_line(notes, arguments, said):
    assert said in notes(*arguments, status=2).err


def test_a_misspelt_setting(notes):
    notes.configure(efect_seconds=1)
    assert "Did you mean 'effect_seconds'" in notes("run", status=2).err


def test_files_as_windows_saves_them_change_nothing(notes):
    notes.run()
    for name in (FILE, EXPECTED, "pyproject.toml"):
        saved = codecs.BOM_UTF8 + notes.read(name).replace("\n", "\r\n").encode()
        (notes.root / name).write_bytes(saved)
    assert notes.classify() == "UNCHANGED"


def test_a_scenario_in_another_encoding_is_not_passed_over(notes):
    (notes.root / "scenarios/wide.py").write_text(notes.read(FILE), encoding="utf-16")
    said = notes("run", status=2).err
    assert "wide.py:1" in said
    assert "Save it as UTF-8" in said


def test_text_from_the_app_cannot_drive_the_terminal(notes, pages):
    notes.run()
    pages.extra["\x1b]0;owned\x07"] = "[/b][bold]\x1b[2J"
    printed = notes("run", status=1).text + notes("show", 1).text + notes("queue").text
    assert "\x1b" not in printed
    assert "[/b][bold]" in printed
