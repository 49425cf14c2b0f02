"""Each goal as recorded on the original design, with role-and-name locators."""

from playwright.sync_api import Locator, Page


def row(page: Page, name: str) -> Locator:
    return page.get_by_role("row").filter(has=page.get_by_role("link", name=name, exact=True))


def choose(page: Page, label: str, option: str) -> None:
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def create_discount(page: Page, code: str, percent: int, collection: str, limit: int) -> None:
    page.get_by_role("link", name="Discounts").click()
    page.get_by_role("button", name="Create discount").click()
    page.get_by_role("textbox", name="Code").fill(code)
    page.get_by_role("spinbutton", name="Percentage").fill(str(percent))
    choose(page, "Applies to", collection)
    page.get_by_role("spinbutton", name="Usage limit").fill(str(limit))
    page.get_by_role("button", name="Create", exact=True).click()


def change_price(page: Page, title: str, price: str) -> None:
    page.get_by_role("link", name="Products").click()
    row(page, title).get_by_role("button", name="Edit", exact=True).click()
    page.get_by_role("spinbutton", name="Price", exact=True).fill(price)
    page.get_by_role("button", name="Save").click()


def delete_discount(page: Page, code: str) -> None:
    row(page, code).get_by_role("button", name="Delete").click()
    page.get_by_role("tooltip").get_by_role("button", name="Delete").click()


def fulfill_order(page: Page, order: str, carrier: str, tracking: str) -> None:
    page.get_by_role("link", name=order).click()
    page.get_by_role("button", name="Fulfill order").click()
    choose(page, "Carrier", carrier)
    page.get_by_role("textbox", name="Tracking number").fill(tracking)
    page.get_by_role("button", name="Fulfill", exact=True).click()


def cancel_order(page: Page, order: str, reason: str) -> None:
    page.get_by_role("link", name="Orders").click()
    page.get_by_role("link", name=order).click()
    page.get_by_role("button", name="Cancel order").click()
    choose(page, "Reason", reason)
    page.get_by_role("button", name="Confirm cancellation").click()


def archive_product(page: Page, title: str) -> None:
    row(page, title).get_by_role("button", name="Archive").click()


DEMOS = {
    "Create the discount code {code} with percentage {percent}, "
    "which applies to {collection}, with a usage limit of {limit}": create_discount,
    "Change the price of the product {title} to {price}": change_price,
    "Delete the discount code {code}": delete_discount,
    "Fulfill the order {order} with carrier {carrier} "
    "and tracking number {tracking}": fulfill_order,
    "Cancel the order {order} with the reason {reason}": cancel_order,
    "Archive the product {title}": archive_product,
}
