# ancestor: "scenarios/sharing.py::across_both"
# intent: 48bae7152ea9a505
# path: 83b499efbb1cc7f4
# runs: 5fa9dc270f 485f1ed5de 2f5c1b6e26
# checksum: 94c3121c7768818a
"""A crystallized test. It never searches: when its path is gone, it fails."""

from pathlib import Path

from testdriver.frozen import Journey, import_scenario

# The claims, invariants, effects and probes are the ancestor's own, imported here.
ROOT = Path(__file__).resolve().parents[1]
scenario = import_scenario(ROOT, "scenarios/sharing.py", "across_both")


def test_sharing_across_both():
    # After every step: its footprint, enforcement_matches_record,
    #   other_tenants_see_nothing
    with Journey(scenario, intent="48bae7152ea9a505") as journey:
        with journey.sign_in("alice") as step:
            page = step.page
            page.goto(step.url("/login"))
            page.get_by_label("Username", exact=True).fill("alice")
            page.get_by_label("Password", exact=True).fill(step.password)
            page.get_by_role("button", name="Sign in", exact=True).click()

        with journey.sign_in("bob") as step:
            page = step.page
            page.goto(step.url("/login"))
            page.get_by_label("Username", exact=True).fill("bob")
            page.get_by_label("Password", exact=True).fill(step.password)
            page.get_by_role("button", name="Sign in", exact=True).click()

        journey.sign_in_as_written("carol")

        journey.sign_in_as_written("mallory")

        # alice does: Share Plan with bob with read permission
        # Then: can_read, cannot_write, cannot_read, is_audited
        with journey.step(1) as step:
            page = step.page
            page.goto(step.url("/"))
            page.get_by_role("link", name="Plan", exact=True).click()
            page.get_by_label("Person", exact=True).fill("bob")
            page.get_by_label("Permission", exact=True).select_option(label="Read")
            page.get_by_role("button", name="Share", exact=True).click()

        # bob attempts: Change the text of Plan to Mine now
        # Then: refusal_is_audited
        journey.call(2)  # over HTTP, on the actor's httpx session

        # bob attempts: Share Plan with carol with read permission
        # Then: cannot_read
        journey.call(3)  # over HTTP, on the actor's httpx session

        # alice does: Revoke bob's access to Plan
        # Then: cannot_read, is_audited
        journey.call(4)  # over HTTP, on the actor's httpx session

        # Settle, look once more, and hold the whole run against the baseline.
        journey.finish()
