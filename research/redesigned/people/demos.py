"""Each goal, done on the original design with role-and-name locators."""

from playwright.sync_api import Page


def request(page: Page, kind: str, first: str, last: str, note: str) -> None:
    page.get_by_role("button", name="New request").click()
    page.get_by_role("combobox", name="Type").select_option(label=kind)
    page.get_by_role("textbox", name="First day").fill(first)
    page.get_by_role("textbox", name="Last day").fill(last)
    page.get_by_role("textbox", name="Note").fill(note)
    page.get_by_role("button", name="Submit request").click()


def approve(page: Page, note: str, who: str) -> None:
    page.get_by_role("navigation").get_by_role("link", name="Approvals").click()
    row = page.get_by_role("row", name=who).filter(has_text=note)
    row.get_by_role("button", name="Approve").click()


def withdraw(page: Page, note: str) -> None:
    page.get_by_role("row", name=note).get_by_role("button", name="Withdraw").click()
    page.get_by_role("alertdialog").get_by_role("button", name="Withdraw").click()


def change_job(page: Page, who: str, title: str, department: str) -> None:
    page.get_by_role("link", name=who, exact=True).click()
    page.get_by_role("button", name="Edit").click()
    page.get_by_role("textbox", name="Job title").fill(title)
    page.get_by_role("combobox", name="Department").select_option(label=department)
    page.get_by_role("button", name="Save").click()


def assign(page: Page, tag: str, who: str) -> None:
    page.get_by_role("navigation").get_by_role("link", name="Equipment").click()
    page.get_by_role("row", name=tag).get_by_role("button", name="Assign").click()
    page.get_by_role("combobox", name="Employee").select_option(label=who)
    page.get_by_role("dialog").get_by_role("button", name="Assign").click()


def delete(page: Page, tag: str) -> None:
    page.get_by_role("row", name=tag).get_by_role("button", name="Delete").click()
    page.get_by_role("alertdialog").get_by_role("button", name="Delete").click()


DEMOS = {
    "Request time off of type {kind} from {first} to {last} with the note {note}": request,
    "Approve the time off request {note} from {who}": approve,
    "Withdraw the time off request {note}": withdraw,
    "Change the job title of {who} to {title} and the department to {department}": change_job,
    "Assign the equipment {tag} to {who}": assign,
    "Delete the equipment {tag}": delete,
}
