"""A sample of the benchmark: whole runs on apps whose defects hid behind a correct state."""

import pytest

from research.harness import ROOT


@pytest.mark.parametrize(
    ("app", "redesign", "defects"),
    [
        ("clinic", "review_step", ["booking_disabled", "check_in_mislabelled"]),
        # Two ways lead to one form: both work in the redesign, and one is dead in a defect.
        ("cloud", "compact_v2", ["create_token_dead", "revoke_invisible"]),
        ("people", "copy_refresh", ["confirms_other_row", "false_failure"]),
    ],
)
def test_only_the_redesign_is_accepted(project, app, redesign, defects):
    project.env["PYTHONPATH"] = str(ROOT)
    only = ["--world", "disposable", "--only", "goals", redesign, *defects]
    done = project.python("-m", "research.redesigns", app, *only)
    assert f"| {app} | 2/2 | 0 | 1/1 | 0 | 0 | 0 | 0 | 0/2 | 0/2 |" in done.out, done.text
