# ancestor: "scenarios/sharing.py::across_both"
# intent: 48bae7152ea9a505
# path: 83b499efbb1cc7f4
# runs: 9037101792 b8615b5b1b fd62a08147
# checksum: a38897055463433b
"""A crystallized test. It never searches: when its path is gone, it fails."""

from pathlib import Path

from testdriver.frozen import Journey, import_scenario

# The claims, invariants, effects and probes are the ancestor's own, imported here.
ROOT = Path(__file__).resolve().parents[1]
scenario = import_scenario(ROOT, "scenarios/sharing.py", "across_both")
can_read = scenario.claim("can_read")
cannot_write = scenario.claim("cannot_write")
cannot_read = scenario.claim("cannot_read")
is_audited = scenario.claim("is_audited")
change_the_text = scenario.call(2)
refusal_is_audited = scenario.claim("refusal_is_audited")
share = scenario.call(3)
revoke = scenario.call(4)


def sign_in(step):
    page = step.page
    page.goto(step.url("/login"))
    page.get_by_label("Username", exact=True).fill(step.username)
    page.get_by_label("Password", exact=True).fill(step.password)
    yield  # the forms are filled side by side, and sent in turn
    page.get_by_role("button", name="Sign in", exact=True).click()


def test_sharing_across_both():
    # After every step: its footprint, what it showed, enforcement_matches_record,
    #   other_tenants_see_nothing
    with Journey(scenario, intent="48bae7152ea9a505") as journey:
        journey.sign_in_all(["alice", "bob"], sign_in)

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
