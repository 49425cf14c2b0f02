"""The same journeys in plain Playwright, for the original design, written before the defects."""

from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Locator, Page, expect

expect.set_options(timeout=1500)


@contextmanager
def signed_in(browser: Browser, base_url: str, name: str) -> Iterator[Page]:
    with browser.new_context(base_url=base_url) as context:
        context.set_default_timeout(1500)
        context.set_default_navigation_timeout(10_000)
        page = context.new_page()
        page.goto("/login")
        page.get_by_label("Username").fill(name)
        page.get_by_label("Password").fill("mind-the-kerb")
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_url("/")
        yield page


def item(page: Page, text: str) -> Locator:
    return page.get_by_role("listitem").filter(has_text=text)


def toast(page: Page, text: str) -> Locator:
    return page.get_by_role("status").filter(has_text=text)


def plan_trips(browser: Browser, base_url: str) -> None:
    with signed_in(browser, base_url, "ines") as ines, signed_in(browser, base_url, "tom") as tom:
        item(ines, "Blue Transit").get_by_role("button", name="Book").click()
        ines.get_by_label("Start date").fill("2027-03-02")
        ines.get_by_label("Days").fill("3")
        ines.get_by_label("Purpose").fill("Trade fair in Rotterdam, hall 4")
        ines.get_by_role("button", name="Continue").click()
        expect(ines.get_by_role("dialog")).to_contain_text("€145.50")
        ines.get_by_role("button", name="Confirm booking").click()
        expect(toast(ines, "Booked Blue Transit")).to_be_visible()
        booking = item(ines, "Trade fair in Rotterdam, hall 4")
        expect(booking).to_contain_text("Blue Transit")
        expect(booking).to_contain_text("2 Mar 2027")
        expect(booking).to_contain_text("€145.50")

        tom.goto("/bookings")
        item(tom, "Team offsite").get_by_role("button", name="Cancel").click()
        tom.get_by_role("button", name="Yes, cancel it").click()
        expect(toast(tom, "Cancelled the booking of White Sprinter")).to_be_visible()
        expect(item(tom, "Team offsite")).to_have_count(0)


def look_after_vehicles(browser: Browser, base_url: str) -> None:
    with signed_in(browser, base_url, "ines") as ines, signed_in(browser, base_url, "tom") as tom:
        item(tom, "Grey Caddy").get_by_role("button", name="Log mileage").click()
        tom.get_by_label("Odometer").fill("29175")
        tom.get_by_role("button", name="Save").click()
        expect(toast(tom, "Grey Caddy is now at 29,175 km")).to_be_visible()
        expect(item(tom, "Grey Caddy")).to_contain_text("29,175 km")

        item(tom, "Red Zoe").get_by_role("button", name="Report fault").click()
        tom.get_by_role("textbox", name="Fault").fill("Wiper blade split")
        tom.get_by_label("Urgency").select_option("Medium")
        tom.get_by_role("button", name="Send report").click()
        expect(toast(tom, "Reported a fault on Red Zoe")).to_be_visible()
        repair = item(tom, "Wiper blade split")
        expect(repair).to_contain_text("Red Zoe")
        expect(repair).to_contain_text("Medium")
        expect(repair).to_contain_text("Open")

        ines.goto("/repairs")
        repair = item(ines, "Worn brake pads")
        repair.get_by_role("button", name="Close repair").click()
        ines.get_by_label("Cost").fill("212.40")
        ines.get_by_role("button", name="Save").click()
        expect(toast(ines, "Closed the repair")).to_be_visible()
        expect(repair).to_contain_text("Done")
        expect(repair).to_contain_text("€212.40")


TESTS = {"plan_trips": plan_trips, "look_after_vehicles": look_after_vehicles}
