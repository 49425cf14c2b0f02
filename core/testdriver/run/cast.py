"""The actors of one trial: a session each, and the proof that they are apart (rule 11)."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, TypeVar

import httpx
from playwright.sync_api import Error

from testdriver.evidence.record import canonical
from testdriver.evidence.redaction import forget_old_tokens
from testdriver.intent.actor import revealed
from testdriver.intent.scenario import Scenario
from testdriver.observe.observer import ProbeFault
from testdriver.realize.browser import Chromium
from testdriver.realize.overlap import side_by_side
from testdriver.realize.session import Session
from testdriver.realize.site import Site

_Answer = TypeVar("_Answer")
_SECONDS = 10


class Cast:
    def __init__(self, scenario: Scenario, chromium: Chromium) -> None:
        forget_old_tokens()
        world = scenario.world
        ways = [*(a.login for a in scenario.actors), *(step.action for step in scenario.steps)]
        scripted = any(way and way.demo for way in ways)
        site = Site(world.base_url, tuple(world.origins), world.is_read, scripted)
        self._signed_in = [actor.name for actor in scenario.actors if actor.signs_in]
        self.sessions = {
            actor.name: Session(chromium, site, {k: revealed(v) for k, v in actor.headers.items()})
            for actor in scenario.actors
        }

    @contextmanager
    def clients(self) -> Iterator[dict[str, httpx.Client]]:
        with ExitStack() as stack:
            try:
                clients = {
                    name: stack.enter_context(self.sessions[name].client(cookies))
                    for name, cookies in self._of_each(Session.cookies).items()
                }
            except Error:
                raise ProbeFault("the browser crashed or was closed") from None
            yield clients

    def markers(self) -> dict[str, tuple[str, ...]]:
        """For each actor, whose private markers their cookies hold. It should be only their own."""
        owners = {session.marker: name for name, session in self.sessions.items()}
        return {
            name: tuple(sorted(owners[c["name"]] for c in cookies if c["name"] in owners))
            for name, cookies in self._of_each(Session.cookies).items()
        }

    def identity_breaches(self, identities: Mapping[str, Any]) -> Iterator[str]:
        for name in self._signed_in if identities else ():
            if identities[name] in (None, "", {}, []) or identities[name] is False:
                yield f"whoami() gives {name} no identity, so their session may be dead"
            elif twins := [
                o
                for o, i in identities.items()
                if o != name and canonical(i) == canonical(identities[name])
            ]:
                yield f"whoami() cannot tell {' from '.join(sorted([name, twins[0]]))}"

    def settle(self) -> None:
        self._of_each(lambda session: session.open_tab and session.open_tab.settle())

    def close(self) -> None:
        self._of_each(Session.close)

    def _of_each(self, ask: Callable[[Session], _Answer]) -> dict[str, _Answer]:
        """Browsers are asked all at once. One that fails is asked again, and then raises."""
        answers: dict[str, _Answer] = {}

        def note(name: str) -> None:
            answers[name] = ask(self.sessions[name])

        tabs = {name: s.open_tab for name, s in self.sessions.items() if s.open_tab}
        if browser := next((tab.context.browser for tab in tabs.values()), None):
            side_by_side(browser, [partial(note, name) for name in tabs], _SECONDS)
        return {n: answers[n] if n in answers else ask(s) for n, s in self.sessions.items()}


def marker_breaches(markers: Mapping[str, tuple[str, ...]]) -> Iterator[str]:
    for name, seen in markers.items():
        for owner in seen:
            if owner != name:
                yield f"{name} can see the private marker of {owner}"
