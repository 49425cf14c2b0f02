"""Plain Playwright, for each goal."""


def open_admin(page, panel):
    page.get_by_role("link", name="Admin", exact=True).click()
    page.get_by_role("link", name=panel, exact=True).click()


def grant(page, who, permission):
    open_admin(page, "Permissions")
    form = page.locator("#addperm")
    form.get_by_label("Subject").fill(who)
    form.get_by_label("Action").select_option(permission)
    form.get_by_role("button", name="Add").click()


def revoke(page, who, permission):
    open_admin(page, "Permissions")
    row = page.locator("#permlist tr").filter(has=page.get_by_role("cell", name=who, exact=True))
    row.get_by_label(permission).check()
    page.get_by_role("button", name="Remove selected items").click()


def join(page, who, group):
    open_admin(page, "Permissions")
    form = page.locator("#addsubj")
    form.get_by_label("Subject").fill(who)
    form.get_by_label("Group").fill(group)
    form.get_by_role("button", name="Add").click()


def report(page, summary, priority):
    page.get_by_role("link", name="New Ticket").click()
    page.get_by_label("Summary").fill(summary)
    page.get_by_label("Priority").select_option(priority)
    page.get_by_role("button", name="Create ticket").click()


def close(page, summary, resolution):
    page.get_by_role("link", name="View Tickets").click()
    page.get_by_role("link", name="Active Tickets").first.click()
    page.get_by_role("link", name=summary, exact=True).click()
    page.get_by_role("link", name="Modify Ticket").click()
    page.get_by_label("resolve", exact=True).check()
    page.locator("#action_resolve_resolve_resolution").select_option(resolution)
    page.get_by_role("button", name="Submit changes").click()


def add_component(page, component, who):
    open_admin(page, "Components")
    page.get_by_label("Name:").fill(component)
    page.get_by_label("Owner:").fill(who)
    page.get_by_role("button", name="Add").click()


DEMOS = {
    "Grant the permission {permission} to {who}": grant,
    "Revoke the permission {permission} from {who}": revoke,
    "Add {who} to the group {group}": join,
    "Create a ticket {summary} with {priority} priority": report,
    "Close the ticket {summary} as {resolution}": close,
    "Add a component {component} owned by {who}": add_component,
}
