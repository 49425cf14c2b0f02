"""Recorded locators for the original design, by goal."""

from playwright.sync_api import Locator, Page


def row_of(page: Page, name: str) -> Locator:
    return page.get_by_role("row").filter(has=page.get_by_role("link", name=name, exact=True))


def book(page: Page, patient: str, vet: str, day: str, time: str, reason: str) -> None:
    page.get_by_text("Book appointment").click()
    page.get_by_role("combobox", name="Patient").select_option(label=patient)
    page.get_by_role("combobox", name="Vet").select_option(label=vet)
    page.get_by_label("Day").fill(day)
    # These two fields have no accessible name.
    page.locator("[name=time]").select_option(label=time)
    page.locator("[name=reason]").fill(reason)
    page.get_by_role("button", name="Book", exact=True).click()


def check_in(page: Page, patient: str) -> None:
    row_of(page, patient).get_by_text("Check in").click()


def cancel(page: Page, patient: str) -> None:
    row_of(page, patient).get_by_title("Cancel appointment").click()


def move(page: Page, name: str, branch: str) -> None:
    page.get_by_role("link", name="Staff").click()
    row_of(page, name).get_by_title("Edit").click()
    page.get_by_role("combobox", name="Branch").select_option(label=branch)
    page.get_by_role("button", name="Save").click()


def remove(page: Page, name: str) -> None:
    row_of(page, name).get_by_title("Remove").click()


DEMOS = {
    "Book an appointment for {patient} with {vet} on {day} at {time} for the reason {reason}": book,
    "Check in {patient}": check_in,
    "Cancel the appointment of {patient}": cancel,
    "Move the staff member {name} to the branch {branch}": move,
    "Remove {name} from the staff": remove,
}
