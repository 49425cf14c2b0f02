"""How each goal is reached in the original design."""

from playwright.sync_api import Locator, Page


def row(page: Page, name: str) -> Locator:
    return page.get_by_role("row").filter(has=page.get_by_role("link", name=name, exact=True))


def add_session(page: Page, title: str, speaker: str, room: str, minutes: int) -> None:
    page.get_by_role("link", name="Sessions", exact=True).click()
    page.get_by_role("link", name="New session").click()
    page.get_by_role("textbox", name="Title").fill(title)
    page.get_by_role("combobox", name="Speaker").select_option(label=speaker)
    page.get_by_role("combobox", name="Room").select_option(label=room)
    page.get_by_role("spinbutton", name="Length in minutes").fill(str(minutes))
    page.get_by_role("button", name="Create session").click()


def move_session(page: Page, title: str, room: str) -> None:
    row(page, title).get_by_role("link", name="Edit").click()
    page.get_by_role("combobox", name="Room").select_option(label=room)
    page.get_by_role("button", name="Save changes").click()


def publish_session(page: Page, title: str) -> None:
    page.get_by_role("link", name=title, exact=True).click()
    page.get_by_role("button", name="Publish", exact=True).click()


def register(page: Page, name: str, email: str, ticket: str) -> None:
    page.get_by_role("link", name="Attendees", exact=True).click()
    page.get_by_role("link", name="Register attendee").click()
    page.get_by_role("textbox", name="Full name").fill(name)
    page.get_by_role("textbox", name="Email").fill(email)
    page.get_by_role("combobox", name="Ticket type").select_option(label=ticket)
    page.get_by_role("button", name="Register", exact=True).click()


def check_in(page: Page, name: str) -> None:
    row(page, name).get_by_role("button", name="Check in", exact=True).click()


def cancel(page: Page, name: str) -> None:
    row(page, name).get_by_role("button", name="Cancel registration").click()


DEMOS = {
    "Create the session {title} by {speaker} in {room}, {minutes} minutes long": add_session,
    "Change the room of the session {title} to {room}": move_session,
    "Publish the session {title}": publish_session,
    "Register the attendee {name} with the email {email} and the ticket type {ticket}": register,
    "Check in the attendee {name}": check_in,
    "Cancel the registration of {name}": cancel,
}
