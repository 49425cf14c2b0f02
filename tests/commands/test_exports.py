"""Export then import restores everything, and no output destroys what was there."""

import os
import shutil
import sys
import zipfile

import pytest

from tests.kit.notes import FILE

TABLES = ("runs", "escalations", "rulings", "retractions", "ruled_files", "milestones", "usage")


def test_a_new_store_gets_everything_back_and_can_undo(notes, pages):
    notes.run()
    first, pruned = notes.baselines(), notes.run()["run"]
    pages.extra["public"] = True
    notes.run()
    notes("decide", 1, "defect", "-m", "no")
    notes("undo")
    notes("decide", 1, "intended", "-m", "yes")
    notes("export", "early.zip", pruned)
    notes("prune", pruned)
    notes("export", "all.zip")
    before = [notes.sql(f"SELECT * FROM {table}") for table in TABLES]
    shutil.rmtree(notes.root / ".testdriver")
    with zipfile.ZipFile(notes.root / "artifact.zip", "w") as artifact:
        artifact.write(notes.root / "all.zip", "evidence/all.zip")

    notes("import", "artifact.zip")
    assert "1 pruned run got" in notes("import", "all.zip", "early.zip").out

    assert [notes.sql(f"SELECT * FROM {table}") for table in TABLES] == before
    notes("show", pruned)
    notes("undo", 1)
    assert notes.baselines() == first


def test_a_ruling_made_elsewhere_meets_its_item_under_another_number(notes, pages):
    notes.run()
    pages.extra["public"] = True
    notes.run()
    notes("decide", 1, "defect", "-m", "theirs")
    notes("export", "theirs.zip")
    shutil.rmtree(notes.root / ".testdriver")
    for pages.extra["public"] in "partly", True:
        notes.run()

    notes("import", "theirs.zip", "theirs.zip")

    assert notes.sql("SELECT id, status, times FROM escalations") == [
        (1, "open", 1),
        (2, "ruled", 2),
    ]
    assert notes.sql("SELECT escalation, why FROM rulings") == [(2, "theirs")]


@pytest.mark.parametrize("command", ["run --junit", "run --summary", "export"])
def test_a_file_of_another_kind_is_left_alone(notes, pages, command):
    source = notes.read(FILE)
    assert "is untouched" in notes(*command.split(), FILE, status=2).err
    assert (notes.read(FILE), pages.writes) == (source, [])


@pytest.mark.skipif(sys.platform == "win32", reason="it needs links and devices")
def test_outputs_go_through_links_and_to_devices(notes):
    (notes.root / "link.xml").symlink_to("real.xml")
    assert "## testdriver" in notes("run", "--junit", "link.xml", "--summary", "/dev/stdout").out
    assert 'errors="0"' in notes.read("real.xml")

    os.link(notes.root / "real.xml", notes.root / "hard.xml")
    notes.env["GITHUB_STEP_SUMMARY"] = str(notes.write("step.md", "Earlier.\n"))
    notes("run", "-k", "nothing", "--junit", "link.xml", "--summary", "step.md", status=2)

    assert (notes.root / "link.xml").is_symlink()
    assert 'errors="1"' in notes.read("hard.xml")  # and not the green one of the run before
    assert notes.read("step.md").startswith("Earlier.\n## testdriver")
