# ancestor: "scenarios/notes.py::writing"
# intent: 98b396faa48c306b
# path: 9484a839734e393b
# runs: 0140998eac a4a3820dd7 7b1792a176
# checksum: 3b9abed2324cccec
"""A crystallized test. It never searches: when its path is gone, it fails."""

from pathlib import Path

from testdriver.frozen import Journey, import_scenario

# The claims, invariants, effects and probes are the ancestor's own, imported here.
ROOT = Path(__file__).resolve().parents[1]
scenario = import_scenario(ROOT, "scenarios/notes.py", "writing")
has_one_note = scenario.claim("has_one_note")


def test_notes_writing():
    # After every step: its footprint, what it showed
    with Journey(scenario, intent="98b396faa48c306b") as journey:
        # ann does: Add a note with the text héllo
        with journey.step(1) as step:
            page = step.page
            page.goto(step.url("/"))
            page.get_by_label("Text", exact=True).fill("héllo")
            page.get_by_role("button", name="Add note", exact=True).click()
        journey.then(has_one_note())

        # Settle, look once more, and hold the whole run against the baseline.
        journey.finish()
