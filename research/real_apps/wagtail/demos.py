"""Plain Playwright, for each goal."""


def open_setting(page, name):
    page.get_by_role("button", name="Settings").click()
    page.get_by_role("link", name=name, exact=True).click()


def give_role(page, who, role):
    open_setting(page, "Users")
    page.get_by_role("link", name=who, exact=True).click()
    page.get_by_role("tab", name="Roles").click()
    page.get_by_label(role).check()
    page.get_by_role("button", name="Save").click()


def deactivate(page, who):
    open_setting(page, "Users")
    page.get_by_role("link", name=who, exact=True).click()
    page.get_by_label("Active").uncheck()
    page.get_by_role("button", name="Save").click()


def unpublish(page, title):
    page.get_by_role("button", name="Pages").click()
    page.get_by_role("link", name="Home", exact=True).click()
    page.get_by_role("button", name=f"More options for '{title}'").click()
    page.get_by_role("link", name="Unpublish").click()
    page.get_by_role("button", name="Yes, unpublish it").click()


def add_redirect(page, old, new):
    open_setting(page, "Redirects")
    page.get_by_role("link", name="Add redirect").click()
    page.get_by_label("Redirect from").fill(old)
    page.get_by_label("Redirect to any URL").fill(new)
    page.get_by_role("button", name="Create").click()


def add_collection(page, name, parent):
    open_setting(page, "Collections")
    page.get_by_role("link", name="Add a collection").click()
    page.get_by_label("Name").fill(name)
    page.get_by_label("Parent").select_option(label=parent)
    page.get_by_role("button", name="Create").click()


def delete_collection(page, name):
    open_setting(page, "Collections")
    page.get_by_role("link", name=name, exact=True).click()
    page.get_by_role("button", name="Actions", exact=True).click()
    page.get_by_role("link", name="Delete").click()
    page.get_by_role("button", name="Yes, delete").click()


DEMOS = {
    "Give the user {who} the role {role}": give_role,
    "Deactivate the user {who}": deactivate,
    "Unpublish the page {title}": unpublish,
    "Add a redirect from {old} to {new}": add_redirect,
    "Create a collection {name} under {parent}": add_collection,
    "Delete the collection {name}": delete_collection,
}
