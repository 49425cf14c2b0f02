# ancestor: "scenarios/sharing.py::in_the_browser"
# intent: 64aeb29e0c1ab6b7
# path: d82cf29fa4235d62
# runs: 6a111a4ff9 88af623a5d c7947ca0b5
# checksum: 56d520f4f754d576
"""A crystallized test. It never searches: when its path is gone, it fails."""

from pathlib import Path

from testdriver.frozen import Journey, import_scenario

# The claims, invariants, effects and probes are the ancestor's own, imported here.
ROOT = Path(__file__).resolve().parents[1]
scenario = import_scenario(ROOT, "scenarios/sharing.py", "in_the_browser")
can_read = scenario.claim("can_read")
cannot_write = scenario.claim("cannot_write")
cannot_read = scenario.claim("cannot_read")
is_audited = scenario.claim("is_audited")


def test_sharing_in_the_browser():
    # After every step: its footprint, what it showed, enforcement_matches_record,
    #   other_tenants_see_nothing
    with Journey(scenario, intent="64aeb29e0c1ab6b7") as journey:
        with journey.sign_in("alice") as step:
            page = step.page
            page.goto(step.url("/login"))
            page.get_by_label("Username", exact=True).fill("alice")
            page.get_by_label("Password", exact=True).fill(step.password)
            page.get_by_role("button", name="Sign in", exact=True).click()

        journey.sign_in_as_written("bob")

        journey.sign_in_as_written("carol")

        journey.sign_in_as_written("mallory")

        # alice does: Share Plan with bob with read permission
        with journey.step(1) as step:
            page = step.page
            page.goto(step.url("/"))
            page.get_by_role("link", name="Plan", exact=True).click()
            page.get_by_label("Person", exact=True).fill("bob")
            page.get_by_label("Permission", exact=True).select_option(label="Read")
            page.get_by_role("button", name="Share", exact=True).click()
        journey.then(can_read(who="bob"))
        journey.then(cannot_write(who="bob"))
        journey.then(cannot_read(who="carol"))
        journey.then(is_audited(actor="alice", action="share"))

        # alice does: Revoke bob's access to Plan
        with journey.step(2) as step:
            page = step.page
            page.goto(step.url("/"))
            page.get_by_role("link", name="Plan", exact=True).click()
            with step.confirmation():
                page.get_by_role("row").filter(has=page.get_by_text("bob", exact=True)).get_by_role(
                    "button", name="Revoke", exact=True
                ).click()
        journey.then(cannot_read(who="bob"))
        journey.then(is_audited(actor="alice", action="revoke"))

        # Settle, look once more, and hold the whole run against the baseline.
        journey.finish()
