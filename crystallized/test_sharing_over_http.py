# ancestor: "scenarios/sharing.py::over_http"
# intent: def83cfeb107668a
# path: cb10a66dad9563bf
# runs: a8d5bef047 6ec25911cc cadcd78bc9
# checksum: 2769aa588d0a72f8
"""A crystallized test. It never searches: when its path is gone, it fails."""

from pathlib import Path

from testdriver.frozen import Journey, import_scenario

# The claims, invariants, effects and probes are the ancestor's own, imported here.
ROOT = Path(__file__).resolve().parents[1]
scenario = import_scenario(ROOT, "scenarios/sharing.py", "over_http")


def test_sharing_over_http():
    # After every step: its footprint, enforcement_matches_record,
    #   other_tenants_see_nothing
    with Journey(scenario, intent="def83cfeb107668a") as journey:
        journey.sign_in_as_written("alice")

        journey.sign_in_as_written("bob")

        journey.sign_in_as_written("carol")

        journey.sign_in_as_written("mallory")

        # alice does: Share Plan with bob with read permission
        # Then: can_read, cannot_write, cannot_read, is_audited
        journey.call(1)  # over HTTP, on the actor's httpx session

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
