"""Each goal on the original design, with role-and-name locators."""

from playwright.sync_api import Locator, Page


def row(page: Page, title: str) -> Locator:
    return page.get_by_role("row").filter(has=page.get_by_role("link", name=title, exact=True))


def submit(page: Page, title: str, category: str, amount: str, day: str) -> None:
    page.get_by_role("link", name="New claim").click()
    page.get_by_role("textbox", name="Title").fill(title)
    page.get_by_role("combobox", name="Category").select_option(category)
    page.get_by_role("spinbutton", name="Amount").fill(amount)
    page.get_by_role("textbox", name="Date spent").fill(day)
    page.get_by_role("button", name="Submit claim").click()


def approve(page: Page, title: str) -> None:
    page.get_by_role("link", name="Approvals").click()
    row(page, title).get_by_role("button", name="Approve").click()


def pay(page: Page, title: str, reference: str) -> None:
    page.get_by_role("link", name="Payments").click()
    row(page, title).get_by_role("textbox", name="Payment reference").fill(reference)
    row(page, title).get_by_role("button", name="Mark as paid").click()


def reject(page: Page, title: str, reason: str) -> None:
    page.get_by_role("link", name="Approvals").click()
    row(page, title).get_by_role("link", name="Reject").click()
    page.get_by_role("textbox", name="Reason").fill(reason)
    page.get_by_role("button", name="Reject claim").click()


def change_amount(page: Page, title: str, amount: str) -> None:
    row(page, title).get_by_role("link", name="Edit").click()
    page.get_by_role("spinbutton", name="Amount").fill(amount)
    page.get_by_role("button", name="Save changes").click()


def delete(page: Page, title: str) -> None:
    row(page, title).get_by_role("button", name="Delete").click()


DEMOS = {
    "Submit a new claim {title} in the category {category} for the amount {amount}, "
    "spent on {day}": submit,
    "Approve the claim {title}": approve,
    "Mark the claim {title} as paid with the payment reference {reference}": pay,
    "Reject the claim {title} with the reason {reason}": reject,
    "Change the amount of the claim {title} to {amount}": change_amount,
    "Delete the claim {title}": delete,
}
