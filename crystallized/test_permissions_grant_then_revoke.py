# ancestor: "examples/django_admin/permissions.py::grant_then_revoke"
# intent: c9e6472d6b4b432a
# path: bd2a6c03c8e707bd
# runs: b7d6aaf91a 6a92b01af9 d93f34f705
# checksum: 36ecc428f2f3bb87
"""A crystallized test. It never searches: when its path is gone, it fails."""

from pathlib import Path

from testdriver.frozen import Journey, import_scenario

# The claims, invariants, effects and probes are the ancestor's own, imported here.
ROOT = Path(__file__).resolve().parents[1]
scenario = import_scenario(ROOT, "examples/django_admin/permissions.py", "grant_then_revoke")
can_read = scenario.claim("can_read")
is_refused = scenario.claim("is_refused")


def sign_in(step):
    page = step.page
    page.goto(step.url("/admin/login/?next=/admin/"))
    page.get_by_label("Username:", exact=True).fill(step.username)
    page.get_by_label("Password:", exact=True).fill(step.password)
    yield  # the forms are filled side by side, and sent in turn
    page.get_by_role("button", name="Log in", exact=True).click()


def test_permissions_grant_then_revoke():
    # After every step: its footprint, what it showed
    with Journey(scenario, intent="c9e6472d6b4b432a") as journey:
        journey.sign_in_all(["alice", "bob", "carol"], sign_in)

        # alice does: Give the user bob the permission Can view document
        with journey.step(1) as step:
            page = step.page
            page.goto(step.url("/admin/"))
            page.get_by_role("link", name="Users", exact=True).click()
            page.get_by_role("link", name="bob", exact=True).click()
            page.locator("#id_user_permissions_from").select_option(
                label="Papers | document | Can view document"
            )
            page.get_by_role("button", name="Choose selected user permissions", exact=True).click()
            page.get_by_role("button", name="Save", exact=True).click()
        journey.then(can_read(who="bob"))
        journey.then(is_refused(who="carol"))

        # alice does: Remove the permission Can view document from the user bob
        with journey.step(2) as step:
            page = step.page
            page.goto(step.url("/admin/"))
            page.get_by_role("link", name="bob", exact=True).click()
            page.locator("#id_user_permissions_to").select_option(
                label="Papers | document | Can view document"
            )
            page.get_by_role("button", name="Remove selected user permissions", exact=True).click()
            page.get_by_role("button", name="Save", exact=True).click()
        journey.then(is_refused(who="bob"))

        # Settle, look once more, and hold the whole run against the baseline.
        journey.finish()
