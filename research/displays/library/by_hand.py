"""The same journeys in plain Playwright, for the original design, written before the defects."""

from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Page, expect

expect.set_options(timeout=1500)


@contextmanager
def signed_in(browser: Browser, base_url: str, name: str) -> Iterator[Page]:
    with browser.new_context(base_url=base_url) as context:
        context.set_default_timeout(1500)
        context.set_default_navigation_timeout(10_000)
        page = context.new_page()
        page.goto("/login")
        page.get_by_label("Username").fill(name)
        page.get_by_label("Password").fill("quiet-please")
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_url("/")
        yield page


def lend_and_return(browser: Browser, base_url: str) -> None:
    with signed_in(browser, base_url, "ana") as ana, signed_in(browser, base_url, "ben") as ben:
        ana.get_by_role("link", name="Lend a book").click()
        ana.get_by_label("Book").select_option(label="Salt & Stone")
        ana.get_by_label("Member").select_option(label="Zoë Lindqvist")
        ana.get_by_label("Due date").fill("2027-03-04")
        ana.get_by_role("button", name="Lend").click()
        expect(ana.get_by_role("status")).to_contain_text("Lent Salt & Stone to Zoë Lindqvist")
        row = ana.get_by_role("row", name="Salt & Stone")
        expect(row).to_contain_text("Zoë Lindqvist")
        expect(row).to_contain_text("04 Mar 2027")
        expect(row).to_contain_text("On loan")

        ben.get_by_role("row", name="Winter Bees").get_by_role("link", name="Return").click()
        ben.get_by_role("button", name="Confirm return").click()
        expect(ben.get_by_role("status")).to_have_text("Returned Winter Bees.")
        expect(ben.get_by_role("table", name="Loans")).not_to_contain_text("Winter Bees")
        expect(ben.get_by_role("row", name="Late fee: Winter Bees")).to_contain_text("$2.10")

        row = ana.get_by_role("row", name="The Glass Orchard")
        row.get_by_role("button", name="Renew").click()
        expect(ana.get_by_role("status")).to_contain_text("Renewed The Glass Orchard")
        expect(row).to_contain_text("24 Feb 2027")


def back_office(browser: Browser, base_url: str) -> None:
    with signed_in(browser, base_url, "ana") as ana, signed_in(browser, base_url, "ben") as ben:
        ben.goto("/members")
        ben.get_by_role("row", name="Farah Haddad").get_by_role("link", name="Open").click()
        ben.get_by_label("Amount").fill("7.75")
        ben.get_by_label("Method").select_option(label="Card")
        ben.get_by_role("button", name="Take payment").click()
        ben.get_by_role("button", name="Confirm payment").click()
        expect(ben.get_by_role("status")).to_have_text("Received $7.75 from Farah Haddad.")
        expect(ben.get_by_role("row", name="Payment (Card)")).to_contain_text("7.75")
        expect(ben.get_by_text("Balance: $8.75")).to_be_visible()

        ana.goto("/books")
        row = ana.get_by_role("row", name="Night Ferry")
        row.get_by_role("link", name="Edit").click()
        ana.get_by_label("Shelf").fill("F-40")
        ana.get_by_label("Copies").fill("5")
        ana.get_by_role("button", name="Save").click()
        expect(ana.get_by_role("status")).to_have_text("Saved Night Ferry.")
        expect(row).to_contain_text("F-40")
        expect(row.get_by_role("cell").nth(3)).to_have_text("5")


TESTS = {"lend_and_return": lend_and_return, "back_office": back_office}
