"""Plain Playwright, for each goal."""


def open_user(page, who):
    page.get_by_role("link", name="Users", exact=True).click()
    page.get_by_role("link", name=who, exact=True).click()


def save(page):
    page.get_by_role("button", name="Save", exact=True).click()


def grant(page, who, permission):
    open_user(page, who)
    listing = page.locator("#id_user_permissions_from")
    listing.select_option(label=listing.get_by_text(permission).inner_text())
    page.get_by_role("button", name="Choose selected user permissions").click()
    save(page)


def join(page, who, group):
    open_user(page, who)
    page.locator("#id_groups_from").select_option(label=group)
    page.get_by_role("button", name="Choose selected groups").click()
    save(page)


def leave(page, who, group):
    open_user(page, who)
    page.locator("#id_groups_to").select_option(label=group)
    page.get_by_role("button", name="Remove selected groups").click()
    save(page)


def deactivate(page, who):
    open_user(page, who)
    page.get_by_label("Active", exact=True).uncheck()
    save(page)


def add_group(page, group):
    page.get_by_role("link", name="Groups", exact=True).click()
    page.get_by_role("link", name="Add group").click()
    page.get_by_label("Name:").fill(group)
    save(page)


def delete_page(page, title):
    page.get_by_role("link", name="Flat pages", exact=True).click()
    row = page.get_by_role("row").filter(has=page.get_by_role("cell", name=title, exact=True))
    row.get_by_role("link").click()
    page.get_by_role("link", name="Delete").or_(page.get_by_role("button", name="Delete")).click()
    page.get_by_role("button", name="Yes, I’m sure").click()


DEMOS = {
    "Give the user {who} the permission {permission}": grant,
    "Add the user {who} to the group {group}": join,
    "Remove the user {who} from the group {group}": leave,
    "Deactivate the user {who}": deactivate,
    "Create a group {group}": add_group,
    "Delete the flat page {title}": delete_page,
}
