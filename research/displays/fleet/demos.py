"""Each goal as recorded on the original design, with role-and-name locators."""

from playwright.sync_api import Page


def press(page: Page, item: str, button: str) -> None:
    entry = page.get_by_role("listitem").filter(has=page.get_by_role("heading", name=item))
    entry.get_by_role("button", name=button).click()


def book_vehicle(page: Page, vehicle: str, date: str, days: int, purpose: str) -> None:
    press(page, vehicle, "Book")
    page.get_by_role("textbox", name="Start date").fill(date)
    page.get_by_role("spinbutton", name="Days").fill(str(days))
    page.get_by_role("textbox", name="Purpose").fill(purpose)
    page.get_by_role("button", name="Continue").click()
    page.get_by_role("button", name="Confirm booking").click()


def cancel_booking(page: Page, purpose: str) -> None:
    press(page, purpose, "Cancel")
    page.get_by_role("button", name="Yes, cancel it").click()


def log_mileage(page: Page, vehicle: str, odometer: int) -> None:
    press(page, vehicle, "Log mileage")
    page.get_by_role("spinbutton", name="Odometer").fill(str(odometer))
    page.get_by_role("button", name="Save").click()


def report_fault(page: Page, fault: str, vehicle: str, urgency: str) -> None:
    press(page, vehicle, "Report fault")
    page.get_by_role("textbox", name="Fault").fill(fault)
    page.get_by_role("combobox", name="Urgency").select_option(label=urgency)
    page.get_by_role("button", name="Send report").click()


def close_repair(page: Page, fault: str, cost: str) -> None:
    press(page, fault, "Close repair")
    page.get_by_role("spinbutton", name="Cost").fill(cost)
    page.get_by_role("button", name="Save").click()


DEMOS = {
    "Book the vehicle {vehicle} with the start date {date} "
    "for {days} days, purpose {purpose}": book_vehicle,
    "Cancel the booking {purpose}": cancel_booking,
    "Log the mileage of {vehicle} with the odometer at {odometer}": log_mileage,
    "Report the fault {fault} on {vehicle} with the urgency {urgency}": report_fault,
    "Close the repair {fault} with the cost {cost}": close_repair,
}
