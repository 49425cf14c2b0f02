"""The pages behind the login."""

import time
from datetime import date
from math import ceil

from data import KINDS, SECTIONS, TEACHERS, Row, store
from design import design
from flask import Blueprint, abort, flash, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

PAGE_SIZE = 5
site = Blueprint("site", __name__)


@site.before_request
def prepare() -> ResponseReturnValue | None:
    if "name" not in session:
        return redirect("/login")
    if design.on("moved_urls") and request.blueprint == "site":
        return redirect("/learn" + request.full_path.rstrip("?"), 307)
    if "X-Frame" in request.headers:
        time.sleep(0.7)
    g.name, g.teaches = session["name"], session["name"] in TEACHERS
    joined = [find("courses", row["course"]) for row in store.where("enrolments", student=g.name)]
    g.courses = store.where("courses", teacher=g.name) + joined
    return None


def find(table: str, key: int) -> Row:
    return (store.where(table, id=key) or abort(404))[0]


def my_course(key: int, *, teaching: bool | None = None) -> Row:
    """The course, if the user belongs to it, and in the role asked for."""
    course = find("courses", key)
    if course not in g.courses or teaching not in (None, g.teaches):
        abort(403)
    return course


def posted(name: str, choices: list[str] | None = None) -> str:
    value = request.form[design.field_name(name)].strip()
    return value if choices is None or value in choices else abort(400)


def posted_number(name: str, most: int) -> int:
    text = posted(name)
    return int(text) if text.isdecimal() and int(text) <= most else abort(400)


def posted_due_date() -> str:
    parts = ("year", "month", "day") if design.on("form_widgets") else ("due",)
    try:
        return date.fromisoformat("-".join(map(posted, parts))).isoformat()
    except ValueError:
        abort(400, "That date does not exist.")


def done(url: str, message: str = "Your changes were saved.") -> ResponseReturnValue:
    flash(message)
    return redirect(url, 303)


def course_url(key: int, tab: str) -> str:
    return url_for(".course", key=key, tab=tab if design.on("course_tabs") else None)


@site.get("/")
def home() -> ResponseReturnValue:
    return render_template("home.html")


@site.get("/catalogue")
def catalogue() -> ResponseReturnValue:
    query = request.args.get("q", "").lower()
    courses = [c for c in store.where("courses") if query in f"{c['code']} {c['title']}".lower()]
    page, pages = max(1, request.args.get("page", 1, type=int)), ceil(len(courses) / PAGE_SIZE)
    if design.on("paged_catalogue"):
        courses = courses[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    return render_template("catalogue.html", courses=courses, page=page, pages=pages)


@site.get("/grades")
def grades() -> ResponseReturnValue:
    return render_template("grades.html")


@site.get("/courses/<int:key>")
def course(key: int) -> ResponseReturnValue:
    return render_template("course.html", course=my_course(key))


@site.route("/courses/<int:key>/enrol", methods=["GET", "POST"])
def enrol(key: int) -> ResponseReturnValue:
    course = find("courses", key)
    if g.teaches or course in g.courses:
        abort(403)
    if request.method == "GET":
        return render_template("enrol.html", course=course)
    section = posted("section", SECTIONS)
    if design.on("enrol_review") and "reviewed" not in request.form:
        return render_template("enrol.html", course=course, section=section)
    if design.on("section_ignored"):
        section = SECTIONS[0]
    store.add("enrolments", course=key, student=g.name, section=section)
    if design.on("enrol_500"):
        abort(500)
    return done(url_for(".home"), "You are enrolled.")


@site.post("/courses/<int:key>/drop")
def drop(key: int) -> ResponseReturnValue:
    my_course(key, teaching=False)
    store.remove("enrolments", course=key, student=g.name)
    if design.on("drop_wipes_work"):
        store.remove("submissions", student=g.name)
    return done(url_for(".home"), "You have left the course.")


@site.route("/courses/<int:key>/assignments/new", methods=["GET", "POST"])
def new_assignment(key: int) -> ResponseReturnValue:
    course = my_course(key, teaching=True)
    if request.method == "GET":
        return render_template("new_assignment.html", course=course)
    store.add(
        "assignments",
        course=key,
        title=posted("title") or abort(400),
        kind=posted("kind", KINDS),
        due="" if design.on("due_date_lost") else posted_due_date(),
        points=posted_number("points", 1000),
    )
    return done(course_url(key, "Assignments"))


@site.get("/assignments/<int:key>")
def assignment(key: int) -> ResponseReturnValue:
    task = find("assignments", key)
    return render_template("assignment.html", task=task, course=my_course(task["course"]))


@site.post("/assignments/<int:key>/delete")
def delete_assignment(key: int) -> ResponseReturnValue:
    course = my_course(find("assignments", key)["course"], teaching=True)
    store.remove("submissions", assignment=key)
    store.remove("assignments", id=key)
    return done(course_url(course["id"], "Assignments"))


@site.post("/assignments/<int:key>/submissions")
def submit(key: int) -> ResponseReturnValue:
    my_course(find("assignments", key)["course"], teaching=False)
    if store.where("submissions", assignment=key, student=g.name):
        abort(409)
    answer = posted("answer") or abort(400, "The answer is empty.")
    store.add("submissions", assignment=key, student=g.name, answer=answer, score=None, feedback="")
    return done(url_for(".assignment", key=key))


@site.route("/submissions/<int:key>/grade", methods=["GET", "POST"])
def grade(key: int) -> ResponseReturnValue:
    work = find("submissions", key)
    task = find("assignments", work["assignment"])
    course = my_course(task["course"], teaching=True)
    if request.method == "GET":
        return render_template("grade.html", work=work, task=task, course=course)
    if not design.on("grade_not_saved"):
        work.update(score=posted_number("score", task["points"]), feedback=posted("feedback"))
    return done(url_for(".assignment", key=task["id"]))


@site.post("/courses/<int:key>/announcements")
def announce(key: int) -> ResponseReturnValue:
    my_course(key, teaching=True)
    title = posted("headline") or abort(400)
    store.add("announcements", course=key, title=title, body=posted("body"), pinned=False)
    return done(course_url(key, "Announcements"))


@site.post("/announcements/<int:key>/<any(pin, delete):change>")
def change_announcement(key: int, change: str) -> ResponseReturnValue:
    post = find("announcements", key)
    my_course(post["course"], teaching=True)
    if change == "pin":
        post["pinned"] = not post["pinned"]
    else:
        store.remove("announcements", id=key)
    return done(course_url(post["course"], "Announcements"))
