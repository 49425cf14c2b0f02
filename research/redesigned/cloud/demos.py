"""Each goal in the original design, with role-and-name locators."""

from playwright.sync_api import Locator, Page


def open_project(page: Page, project: str, tab: str) -> None:
    page.get_by_role("link", name=project, exact=True).click()
    page.get_by_role("tab", name=tab).click()


def row(page: Page, name: str) -> Locator:
    return page.get_by_role("row").filter(has=page.get_by_role("cell", name=name, exact=True))


def choose(within: Locator, label: str, option: str) -> None:
    within.get_by_role("button", name=label, exact=True).click()
    within.get_by_role("option", name=option, exact=True).click()


def add_variable(page: Page, key: str, value: str, environment: str, project: str) -> None:
    open_project(page, project, "Environment variables")
    page.get_by_role("button", name="Add variable").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("textbox", name="Key").fill(key)
    dialog.get_by_role("textbox", name="Value").fill(value)
    choose(dialog, "Environment", environment)
    dialog.get_by_role("button", name="Save").click()


def remove_domain(page: Page, domain: str, project: str) -> None:
    open_project(page, project, "Domains")
    row(page, domain).get_by_role("button", name="Remove").click()
    page.get_by_role("dialog").get_by_role("button", name="Remove").click()


def pause_project(page: Page, project: str) -> None:
    open_project(page, project, "Settings")
    page.get_by_role("switch", name="Pause project").click()


def change_role(page: Page, member: str, role: str) -> None:
    choose(row(page, member), "Role", role)


def create_token(page: Page, name: str, scope: str, expiry: str) -> None:
    page.get_by_role("link", name="API tokens").click()
    page.get_by_role("button", name="Create token").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("textbox", name="Name").fill(name)
    choose(dialog, "Scope", scope)
    choose(dialog, "Expires in", expiry)
    dialog.get_by_role("button", name="Create", exact=True).click()


def revoke_token(page: Page, name: str) -> None:
    row(page, name).get_by_role("button", name="Revoke").click()
    page.get_by_role("dialog").get_by_role("button", name="Revoke").click()


DEMOS = {
    "Add the variable {key} with value {value} for {environment} to the project {project}": (
        add_variable
    ),
    "Remove the domain {domain} from the project {project}": remove_domain,
    "Pause the project {project}": pause_project,
    "Change the role of {member} to {role}": change_role,
    "Create an API token named {name} with scope {scope} that expires in {expiry}": create_token,
    "Revoke the API token {name}": revoke_token,
}
