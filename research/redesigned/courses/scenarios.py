"""Coursework from setting to grading, and a student's change of courses."""

from typing import Any

from switchable import Switchable

from testdriver import Action, Actor, Login, Scenario, Secret, UseCase

world = Switchable()
maria = Actor("maria", Login("/login", username="maria", password=Secret("autumn-term")))
liam = Actor("liam", Login("/login", username="liam", password=Secret("autumn-term")))


def where(record: Any, table: str, **values: Any) -> list[Any]:
    return [row for row in record[table] if all(row[key] == values[key] for key in values)]


def in_course(record: Any, table: str, course: str, **values: Any) -> list[Any]:
    return where(record, table, course=where(record, "courses", title=course)[0]["id"], **values)


def work_for(record: Any, course: str, title: str, **values: Any) -> list[Any]:
    return [
        work
        for task in in_course(record, "assignments", course, title=title)
        for work in where(record, "submissions", assignment=task["id"], **values)
    ]


def created(record: Any, course: str, title: str, kind: str, due: str, points: int) -> bool:
    values = {"title": title, "kind": kind, "due": due, "points": points}
    return len(in_course(record, "assignments", course, **values)) == 1


def submitted(record: Any, course: str, title: str, answer: str) -> bool:
    return len(work_for(record, course, title, student="Liam Chen", answer=answer)) == 1


def graded(record: Any, course: str, title: str, student: str, score: int, feedback: str) -> bool:
    return bool(work_for(record, course, title, student=student, score=score, feedback=feedback))


def enrolled(record: Any, course: str, section: str) -> bool:
    return len(in_course(record, "enrolments", course, student="Liam Chen", section=section)) == 1


def pinned(record: Any, course: str, title: str) -> bool:
    return bool(in_course(record, "announcements", course, title=title, pinned=True))


def dropped(record: Any, course: str) -> bool:
    return not in_course(record, "enrolments", course, student="Liam Chen")


create = Action(
    "Create the assignment {title} in {course} with type {kind}, due date {due} "
    "and {points} points",
    created,
)
submit = Action("Submit the answer {answer} to the assignment {title} in {course}", submitted)
grade = Action(
    "Grade the submission of {student} to {title} in {course} with score {score} "
    "and feedback {feedback}",
    graded,
)
enrol = Action("Enrol in {course} in the section {section}", enrolled, start="/catalogue")
pin = Action("Pin the announcement {title} in {course}", pinned)
drop = Action("Drop the course {course}", dropped)

coursework = UseCase("Set, hand in and grade coursework", provenance="agent-from-spec")
enrolment = UseCase("Change courses at the start of term", provenance="agent-from-spec")


@coursework.claim
def new_work_is_ungraded(state: Any, course: str, title: str) -> bool:
    return [work["score"] for work in work_for(state.record, course, title)] == [None]


@enrolment.claim
def has_courses(state: Any, student: str, count: int) -> bool:
    return len(where(state.record, "enrolments", student=student)) == count


ESSAY = {"course": "Cell Biology", "title": "Membrane transport"}

set_and_grade = Scenario(
    coursework,
    world=world,
    actors=[maria, liam],
    steps=[
        maria.does(create, **ESSAY, kind="Essay", due="2031-11-14", points=25),
        liam.does(submit, **ESSAY, answer="Pumps spend ATP to move ions uphill").then(
            new_work_is_ungraded(**ESSAY)
        ),
        maria.does(
            grade,
            course="Cell Biology",
            title="Osmosis worksheet",
            student="Liam Chen",
            score=8,
            feedback="Clear, but name the membrane",
        ),
    ],
)

change_courses = Scenario(
    enrolment,
    world=world,
    actors=[liam, maria],
    steps=[
        liam.does(enrol, course="Marine Biology", section="Thursday evening").then(
            has_courses(student="Liam Chen", count=7)
        ),
        maria.does(pin, course="Marine Biology", title="Field trip kit list"),
        liam.does(drop, course="Organic Chemistry I").then(
            has_courses(student="Liam Chen", count=6)
        ),
    ],
)
