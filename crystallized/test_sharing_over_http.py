# ancestor: "scenarios/sharing.py::over_http"
# intent: def83cfeb107668a
# path: cb10a66dad9563bf
# runs: c7c2b4bf94 4f9885a9b8 52d9c6bf1f
# checksum: 11255223fba75d5a
"""A crystallized test. It never searches: when its path is gone, it fails."""

from pathlib import Path

from testdriver.frozen import Journey, import_scenario

# The claims, invariants, effects and probes are the ancestor's own, imported here.
ROOT = Path(__file__).resolve().parents[1]
scenario = import_scenario(ROOT, "scenarios/sharing.py", "over_http")
share = scenario.call(1)
can_read = scenario.claim("can_read")
cannot_write = scenario.claim("cannot_write")
cannot_read = scenario.claim("cannot_read")
is_audited = scenario.claim("is_audited")
change_the_text = scenario.call(2)
refusal_is_audited = scenario.claim("refusal_is_audited")
revoke = scenario.call(4)


def test_sharing_over_http():
    # After every step: its footprint, what it showed, enforcement_matches_record,
    #   other_tenants_see_nothing
    with Journey(scenario, intent="def83cfeb107668a") as journey:
        journey.sign_in_as_written("alice")

        journey.sign_in_as_written("bob")

        journey.sign_in_as_written("carol")

        journey.sign_in_as_written("mallory")

        # alice does: Share Plan with bob with read permission
        #   PUT /api/docs/3/grants/bob -> 200
        journey.call(1, share, who="bob", level="read")
        journey.then(can_read(who="bob"))
        journey.then(cannot_write(who="bob"))
        journey.then(cannot_read(who="carol"))
        journey.then(is_audited(actor="alice", action="share"))

        # bob attempts: Change the text of Plan to Mine now
        #   PUT /api/docs/3 -> 403
        status = journey.call(2, change_the_text, text="Mine now")
        assert status == 403
        journey.then(refusal_is_audited(actor="bob", action="write"))

        # bob attempts: Share Plan with carol with read permission
        #   PUT /api/docs/3/grants/carol -> 403
        status = journey.call(3, share, who="carol", level="read")
        assert status == 403
        journey.then(cannot_read(who="carol"))

        # alice does: Revoke bob's access to Plan
        #   DELETE /api/docs/3/grants/bob -> 200
        journey.call(4, revoke, who="bob")
        journey.then(cannot_read(who="bob"))
        journey.then(is_audited(actor="alice", action="revoke"))

        # Settle, look once more, and hold the whole run against the baseline.
        journey.finish()
