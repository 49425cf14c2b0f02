"""The way to each goal in the original design."""

from playwright.sync_api import Locator, Page


def follow(page: Page, *links: str) -> None:
    for name in links:
        page.get_by_role("link", name=name, exact=True).click()


def row(page: Page, cell: str) -> Locator:
    return page.get_by_role("row").filter(has=page.get_by_role("cell", name=cell, exact=True))


def create(page: Page, course: str, title: str, kind: str, due: str, points: int) -> None:
    follow(page, course, "New assignment")
    page.get_by_role("textbox", name="Title").fill(title)
    page.get_by_role("combobox", name="Type").select_option(label=kind)
    page.get_by_label("Due date").fill(due)
    page.get_by_role("spinbutton", name="Points").fill(str(points))
    page.get_by_role("button", name="Create assignment").click()


def submit(page: Page, course: str, title: str, answer: str) -> None:
    follow(page, course, title)
    page.get_by_role("textbox", name="Your answer").fill(answer)
    page.get_by_role("button", name="Submit answer").click()


def grade(page: Page, course: str, title: str, student: str, score: int, feedback: str) -> None:
    follow(page, course, title)
    row(page, student).get_by_role("link", name="Grade").click()
    page.get_by_role("spinbutton", name="Score").fill(str(score))
    page.get_by_role("textbox", name="Feedback").fill(feedback)
    page.get_by_role("button", name="Save grade").click()


def enrol(page: Page, course: str, section: str) -> None:
    row(page, course).get_by_role("link", name="Enrol").click()
    page.get_by_role("combobox", name="Section").select_option(label=section)
    page.get_by_role("button", name="Confirm enrolment").click()


def pin(page: Page, course: str, title: str) -> None:
    follow(page, course)
    row(page, title).get_by_role("button", name="Pin", exact=True).click()


def drop(page: Page, course: str) -> None:
    row(page, course).get_by_role("button", name="Drop").click()


DEMOS = {
    "Create the assignment {title} in {course} with type {kind}, due date {due} "
    "and {points} points": create,
    "Submit the answer {answer} to the assignment {title} in {course}": submit,
    "Grade the submission of {student} to {title} in {course} with score {score} "
    "and feedback {feedback}": grade,
    "Enrol in {course} in the section {section}": enrol,
    "Pin the announcement {title} in {course}": pin,
    "Drop the course {course}": drop,
}
