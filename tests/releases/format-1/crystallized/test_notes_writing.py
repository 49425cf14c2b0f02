# ancestor: "scenarios/notes.py::writing"
# intent: 98b396faa48c306b
# path: 9484a839734e393b
# runs: 7af3dce855 3eb7e8d7c0 8f38de47d2
# checksum: a1e5b51597c5ab68
"""A crystallized test. It never searches: when its path is gone, it fails."""

from pathlib import Path

from testdriver.frozen import Journey, import_scenario

# The claims, invariants, effects and probes are the ancestor's own, imported here.
ROOT = Path(__file__).resolve().parents[1]
scenario = import_scenario(ROOT, "scenarios/notes.py", "writing")


def test_notes_writing():
    # After every step: its footprint
    with Journey(scenario, intent="98b396faa48c306b") as journey:
        # ann does: Add a note with the text héllo
        # Then: has_one_note
        with journey.step(1) as step:
            page = step.page
            page.goto(step.url("/"))
            page.get_by_label("Text", exact=True).fill("héllo")
            page.get_by_role("button", name="Add note", exact=True).click()

        # Settle, look once more, and hold the whole run against the baseline.
        journey.finish()
