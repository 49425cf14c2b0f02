"""A scenario cannot stop being run, or start afresh, unnoticed."""

import shutil

import pytest

from tests.kit.notes import FILE, NOTES

BASELINE = "scenarios/__baselines__/notes.writing.expected.json"
OTHER = (
    NOTES.replace("héllo", "other").replace("Add a note", "Jot a note").replace("writing", "jot")
)


def test_a_baseline_with_no_scenario_fails_until_it_is_retired(notes):
    notes.write("scenarios/other.py", OTHER)
    notes("run")
    assert "is still there" in notes("retire", BASELINE, status=2).err
    (notes.root / FILE).unlink()

    assert f"testdriver retire {BASELINE}" in notes("run", "--junit", "j.xml", status=2).err
    assert 'errors="1"' in notes.read("j.xml")
    assert "1 failed, 1 passed" in notes.pytest().out
    notes("run", "scenarios/other.py")

    notes("retire", f"{FILE}::writing", "-m", "notes are gone")
    notes("run")
    assert "notes are gone" in notes("lineage").out


@pytest.mark.parametrize("folder", ["scenarios/.old", "elsewhere"])
def test_a_scenario_moved_out_of_reach_with_its_baseline(notes, folder):
    notes.run()
    (notes.root / "scenarios").rename(notes.root / "moved")
    notes.write("scenarios/other.py", OTHER)
    (notes.root / "moved").rename(notes.root / folder)
    assert "is no longer run" in notes("run", status=2).err


def test_run_and_pytest_find_the_same_scenarios(notes):
    shared, _, scenario = NOTES.partition("writing = ")
    (notes.root / FILE).unlink()
    notes.write("shared.py", shared)
    for name in "build/a.py", "team/b.py", "test_c.py":
        notes.write(f"scenarios/{name}", f"from shared import *\nit = {scenario}")
    plain = "\ndef test_plain(): assert [1] == [2]\n"
    notes.write("scenarios/d_test.py", NOTES + plain)

    assert len(notes("run", "--json").objects) == 4
    done = notes.pytest()

    assert "1 failed, 4 passed" in done.out
    assert "At index 0 diff" in done.out  # its own tests keep pytest's asserts
    assert notes.sql("SELECT DISTINCT classification FROM runs WHERE seq > 4") == [("UNCHANGED",)]


def test_a_scenario_whose_variable_is_reused(notes):
    notes.write(FILE, NOTES + "writing = " + NOTES.partition("writing = ")[2])
    assert "reuses its name" in notes("run", status=2).err
    assert "1 failed, 1 passed" in notes.pytest().out


def test_a_move_with_an_edit_is_still_compared(notes, pages):
    notes.run()
    notes.write("scenarios/deep/moved.py", NOTES.replace("== 1", "< 2").replace("writing", "w"))
    notes.write(FILE, "import testdriver  # writing has moved\n")
    pages.extra["public"] = True

    assert "record.public" in notes("run", status=1).out
    assert "--confirm-state" in notes("decide", 1, "intended", "-m", "moved", status=2).err


def test_a_lost_baseline_is_compared_from_the_stores_copy(notes, pages):
    notes.run()
    kept = notes.baselines()
    shutil.rmtree(notes.root / "scenarios/__baselines__")
    assert "is gone" in notes.run()["reason"]
    pages.extra["public"] = True
    assert notes.classify() == "BEHAVIOUR_CHANGED"
    assert not notes.baselines()

    notes("decide", 2, "intended", "-m", "a slip")
    notes("undo")
    assert notes.baselines() == kept


def test_a_rename_whose_baseline_was_deleted_must_agree_with_it(notes, pages):
    notes.run()
    notes.edit(FILE, "writing =", "jotting =")
    (notes.root / BASELINE).unlink()
    pages.extra["public"] = True
    assert notes.classify() == "BEHAVIOUR_CHANGED"
    pages.extra.clear()
    assert [notes.classify(), notes.classify()] == ["BASELINED", "UNCHANGED"]


def test_ci_means_frozen_and_a_ruled_defect_is_no_first_run(notes):
    notes.env["CI"] = "true"
    assert notes.classify() == "AMBIGUOUS"
    notes("decide", 1, "defect", "-m", "the note is public")
    assert "ruled a defect" in notes.run("--no-frozen")["reason"]
    notes("undo")
    assert notes.classify("--no-frozen") == "BASELINED"


LAUNCH = """    @__import__("contextlib").contextmanager
    def launch(self):
        {}

    def reset"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("import os", "raise SystemExit(0)"),
        ("    def reset", LAUNCH.format("raise SystemExit(0); yield")),
        ("    def reset", LAUNCH.format("yield; raise SystemExit(0)")),
        ('session.post("/notes", data={"text": text})', "__import__('sys').exit(0)"),
    ],
)
def test_users_code_cannot_end_a_run_with_success(notes, old, new):
    notes.edit(FILE, old, new)
    done = notes("run", status=None)
    assert done.status
    assert "SystemExit" in done.text


def test_os_exit_is_no_success_and_a_fork_may_still_use_it(notes):
    forks = "if hasattr(os, 'fork'): assert os.waitpid(os.fork() or os._exit(0), 0)[1] == 0"
    notes.edit(FILE, "import os\n", f"import os\n{forks}\n")
    notes.edit(FILE, 'client.post("/_reset")', "os._exit(0)")
    assert "notes.py:15 ended the process with os._exit(0)" in notes("run", status=2).err


def test_an_empty_shard_is_no_success(notes):
    assert "fewer shards" in notes("run", "--shard", "2/2", status=2).err
