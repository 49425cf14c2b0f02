"""How each goal is done in the original design, as an engineer would record it."""

from playwright.sync_api import Locator, Page


def choose(page: Page, within: Locator, label: str, option: str) -> None:
    within.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def create_task(page: Page, title: str, project: str, priority: str) -> None:
    page.get_by_role("button", name="New task").click()
    dialog = page.get_by_role("dialog", name="New task")
    dialog.get_by_role("textbox", name="Title").fill(title)
    choose(page, dialog, "Project", project)
    choose(page, dialog, "Priority", priority)
    dialog.get_by_role("button", name="Create task").click()


def assign_task(page: Page, title: str, who: str) -> None:
    choose(page, page.get_by_role("row", name=title), "Assignee", who)


def finish_task(page: Page, title: str) -> None:
    page.get_by_role("row", name=title).get_by_role("button", name="Mark done").click()


def invite(page: Page, email: str, role: str) -> None:
    page.get_by_role("link", name="Members").click()
    page.get_by_role("button", name="Invite member").click()
    dialog = page.get_by_role("dialog", name="Invite member")
    dialog.get_by_role("textbox", name="Email address").fill(email)
    choose(page, dialog, "Role", role)
    dialog.get_by_role("button", name="Send invite").click()


def change_role(page: Page, who: str, role: str) -> None:
    page.get_by_role("link", name="Members").click()
    choose(page, page.get_by_role("row", name=who), "Role", role)


def remove_member(page: Page, who: str) -> None:
    page.get_by_role("link", name="Members").click()
    page.get_by_role("row", name=who).get_by_role("button", name="Remove").click()
    page.get_by_role("alertdialog").get_by_role("button", name="Remove member").click()


DEMOS = {
    "Create a task {title} in the project {project} with {priority} priority": create_task,
    "Assign the task {title} to {who}": assign_task,
    "Mark the task {title} as done": finish_task,
    "Invite {email} to the workspace with the role {role}": invite,
    "Change the role of the member {who} to {role}": change_role,
    "Remove the member {who} from the workspace": remove_member,
}
