"""Each goal as recorded on the original design, with role-and-name locators."""

from playwright.sync_api import Page


def lend_book(page: Page, title: str, member: str, due: str) -> None:
    page.get_by_role("link", name="Lend a book").click()
    page.get_by_role("combobox", name="Book").select_option(label=title)
    page.get_by_role("combobox", name="Member").select_option(label=member)
    page.get_by_role("textbox", name="Due date").fill(due)
    page.get_by_role("button", name="Lend").click()


def return_book(page: Page, title: str) -> None:
    page.get_by_role("row", name=title).get_by_role("link", name="Return").click()
    page.get_by_role("button", name="Confirm return").click()


def renew_loan(page: Page, title: str) -> None:
    page.get_by_role("row", name=title).get_by_role("button", name="Renew").click()


def take_payment(page: Page, member: str, amount: str, method: str) -> None:
    page.get_by_role("row", name=member).get_by_role("link", name="Open").click()
    page.get_by_role("spinbutton", name="Amount").fill(amount)
    page.get_by_role("combobox", name="Method").select_option(label=method)
    page.get_by_role("button", name="Take payment").click()
    page.get_by_role("button", name="Confirm payment").click()


def edit_book(page: Page, title: str, shelf: str, copies: int) -> None:
    page.get_by_role("row", name=title).get_by_role("link", name="Edit").click()
    page.get_by_role("textbox", name="Shelf").fill(shelf)
    page.get_by_role("spinbutton", name="Copies").fill(str(copies))
    page.get_by_role("button", name="Save").click()


DEMOS = {
    "Lend the book {title} to the member {member} with the due date {due}": lend_book,
    "Return the book {title}": return_book,
    "Renew the loan of {title}": renew_loan,
    "Take a payment from the member {member} "
    "with the amount {amount} and the method {method}": take_payment,
    "Edit the book {title} to have the shelf {shelf} and {copies} copies": edit_book,
}
