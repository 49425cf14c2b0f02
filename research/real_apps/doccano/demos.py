"""Plain Playwright, for each goal."""


def open_section(page, project, section):
    page.get_by_role("link", name=project, exact=True).click()
    page.get_by_role("navigation").get_by_text(section, exact=True).click()


def row_of(page, text):
    return page.get_by_role("row").filter(has=page.get_by_role("cell", name=text, exact=True))


def choose_role(page, role):
    page.get_by_role("dialog").get_by_role("button", name="Role").click()
    page.get_by_role("option", name=role, exact=True).click()
    page.get_by_role("button", name="Save").click()


def add_member(page, project, who, role):
    open_section(page, project, "Members")
    page.get_by_role("button", name="Add").click()
    page.get_by_label("User Search APIs").fill(who)
    page.get_by_role("option", name=who, exact=True).click()
    choose_role(page, role)


def change_role(page, project, who, role):
    open_section(page, project, "Members")
    row_of(page, who).get_by_role("button").click()
    choose_role(page, role)


def delete_row(page, text):
    row_of(page, text).locator(".v-simple-checkbox").click()
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Yes").click()


def remove_member(page, project, who):
    open_section(page, project, "Members")
    delete_row(page, who)


def add_label(page, project, label):
    open_section(page, project, "Labels")
    page.get_by_role("button", name="Actions").click()
    page.get_by_text("Create Label").click()
    page.get_by_label("Label name").fill(label)
    page.get_by_role("button", name="Save", exact=True).click()


def delete_project(page, project):
    delete_row(page, project)


DEMOS = {
    "Add {who} to the project {project} as {role}": add_member,
    "Change the role of {who} in the project {project} to {role}": change_role,
    "Remove the member {who} from the project {project}": remove_member,
    "Create a label {label} in the project {project}": add_label,
    "Delete the project {project}": delete_project,
}
