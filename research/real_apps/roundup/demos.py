"""Plain Playwright, for each goal."""


def set_role(page, who, role):
    page.get_by_role("link", name="User List").click()
    page.get_by_role("link", name=who, exact=True).click()
    page.locator("[name=roles]").fill(role)
    page.get_by_role("button", name="Submit Changes").click()


def retire(page, who):
    page.get_by_role("link", name="User List").click()
    rows = page.locator("table.list tr")
    row = rows.filter(has=page.get_by_role("link", name=who, exact=True))
    row.get_by_role("button", name="retire").click()


def report(page, title, priority):
    page.locator("a[href='issue?@template=item']").click()
    page.locator("[name=title]").fill(title)
    page.locator("select[name=priority]").select_option(label=priority)
    page.get_by_role("button", name="Submit New Entry").click()


def change(page, title, field, label):
    page.get_by_role("link", name=title, exact=True).click()
    page.locator(f"select[name={field}]").select_option(label=label)
    page.get_by_role("button", name="Submit Changes").click()


def assign(page, title, who):
    change(page, title, "assignedto", who)


def set_status(page, title, status):
    change(page, title, "status", status)


def add_keyword(page, keyword):
    page.locator("a[href='keyword?@template=item']").first.click()
    page.locator("[name=name]").fill(keyword)
    page.get_by_role("button", name="Submit New Entry").click()


DEMOS = {
    "Change the role of the user {who} to {role}": set_role,
    "Retire the user {who}": retire,
    "Create an issue {title} with the priority {priority}": report,
    "Assign the issue {title} to {who}": assign,
    "Set the status of the issue {title} to {status}": set_status,
    "Create a keyword {keyword}": add_keyword,
}
