"""Goes to an app as a scenario's actors would, without signing in or writing. For `doctor`."""

import time
from collections.abc import Iterable, Iterator

import httpx
from playwright.sync_api import Error

from testdriver.errors import TestdriverError, describe
from testdriver.evidence.redaction import scrub
from testdriver.intent.actor import Actor
from testdriver.intent.scenario import Scenario
from testdriver.realize.browser.chromium import Chromium
from testdriver.realize.browser.session import Session
from testdriver.realize.browser.traffic import nothing
from testdriver.realize.errors import Stuck
from testdriver.run.trial.cast import Cast
from testdriver.timelimit import time_limit

_SECONDS = 60


def visit(scenarios: Iterable[Scenario], chromium: Chromium) -> bool:
    """Raises where a run would fail at its first request. Returns whether a browser was used."""
    seen: set[tuple[str | None, str]] = set()
    for scenario in scenarios:
        for actor in scenario.actors:
            page = next(_first_pages(actor, scenario), None)
            way = page, repr([actor.browser_options, sorted(actor.headers)])
            if way in seen:
                continue
            seen.add(way)
            cast = Cast(scenario, chromium)
            try:
                session = cast.sessions[actor.name]
                problem = _open(session, page, actor) if page else _ask(session)
            finally:
                cast.close()
            if problem:
                raise TestdriverError(
                    scrub(f"{actor.name} cannot reach {session.site.url(page or '/')}: {problem}")
                )
    return any(page for page, _ in seen)


def _first_pages(actor: Actor, scenario: Scenario) -> Iterator[str]:
    if actor.login and not actor.login.call:
        yield actor.login.path or "/"
    for step in scenario.steps:
        if step.actor is actor and not step.action.call:
            yield "/"  # its own start may not be there before a reset, or for a stranger


def _open(session: Session, path: str, actor: Actor) -> str:
    tab, began = session.tab, time.monotonic()
    tab.traffic.permit = nothing
    try:
        with time_limit(_SECONDS):
            status = tab.open(session.site.url(path)) or 200
            tab.settle()
    except (Error, Stuck, TimeoutError) as error:
        return tab.traffic.explained(str(error).splitlines()[0], began)
    has_a_form = bool(actor.login and actor.login.path and not actor.login.call)
    if status >= 500 or (status >= 400 and has_a_form) or tab.traffic.asked_for_basic_auth(began):
        return tab.traffic.explained(f"the page answered {status}", began)
    return ""


def _ask(session: Session) -> str:
    try:
        with session.client() as client:
            client.head("/")
    except httpx.HTTPError as error:
        return describe(error)
    return ""
