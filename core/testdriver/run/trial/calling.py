"""Steps and sign-ins that are given as HTTP code."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from testdriver.evidence.surface import Surface
from testdriver.intent.action import Step
from testdriver.intent.actor import Login, revealed
from testdriver.intent.callsite import wanted
from testdriver.project import Project
from testdriver.realize.browser.calls import call
from testdriver.realize.browser.session import Session


def call_login(login: Login, session: Session, project: Project) -> Surface:
    assert login.call
    return call(session, login.call, project.settings.action_seconds, strict=True)


def call_action(
    step: Step, arguments: Mapping[str, Any], session: Session, project: Project
) -> Surface:
    function = step.action.call
    assert function
    given = {name: revealed(value) for name, value in wanted(function, arguments).items()}
    seconds = project.settings.action_seconds
    surface = call(session, partial(function, **given), seconds, attempt=step.attempt)
    if step.attempt and surface.outcome == "done" and surface.answer is None:
        problem = "no request was sent through the actor's session, so nothing was refused"
        return surface.model_copy(update={"outcome": "unable", "problem": problem})
    return surface
