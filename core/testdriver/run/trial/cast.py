"""The actors of one trial: a session each, and the proof that they are apart (rule 11)."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

import httpx
from playwright.sync_api import Error

from testdriver.access import Access
from testdriver.addresses import keep_off_proxies
from testdriver.errors import describe
from testdriver.evidence.record import canonical
from testdriver.evidence.redaction import forget_old_tokens, scrub
from testdriver.intent.actor import Actor, revealed
from testdriver.intent.browser_options import checked_options
from testdriver.intent.scenario import Scenario
from testdriver.observe.observer import ProbeFault
from testdriver.realize.browser.chromium import VIEWPORT, Chromium, NoBrowser
from testdriver.realize.browser.overlap import side_by_side
from testdriver.realize.browser.session import Session
from testdriver.realize.browser.site import Site
from testdriver.timelimit import time_limit

_Answer = TypeVar("_Answer")
_SECONDS = 10
_KEPT = ("timezone_id", "locale", "viewport")


class Cast:
    def __init__(
        self, scenario: Scenario, chromium: Chromium, kept: Mapping[str, Any] = {}
    ) -> None:
        """`kept` is the `environment()` of the baseline's run."""
        forget_old_tokens()
        world = scenario.world
        keep_off_proxies(world.base_url, *world.origins)
        ways = [*(a.login for a in scenario.actors), *(step.action for step in scenario.steps)]
        scripted = any(way and way.demo for way in ways)
        self._chromium = chromium
        self._shared = {name: kept[name] for name in _KEPT if kept.get(name)}
        self._shared |= checked_options(world.browser_options, type(world).__name__)
        self._signed_in = [actor.name for actor in scenario.actors if actor.signs_in]

        def session_of(actor: Actor) -> Session:
            options = self._shared | checked_options(actor.browser_options, actor.name)
            access = Access(world.base_url, world.origins, options)
            site = Site(access.base_url, access.origins[1:], world.is_read, scripted)
            headers = httpx.Headers(options.get("extra_http_headers"))
            headers.update({name: revealed(value) for name, value in actor.headers.items()})
            return Session(chromium, site, headers, access)

        self.sessions = {actor.name: session_of(actor) for actor in scenario.actors}

    def environment(self) -> dict[str, Any]:
        """What the actors' browsers had, short of an actor's own options. Empty without one."""
        if not any(session.open_tab for session in self.sessions.values()):
            return {}
        given = {name: self._shared[name] for name in _KEPT if self._shared.get(name)}
        machine: dict[str, str] = {}
        if not given.keys() >= {"timezone_id", "locale"}:
            with suppress(Error, NoBrowser):  # it has crashed, and the run says so
                machine = self._chromium.locality()
        return {**machine, "viewport": dict(VIEWPORT), **given}

    @contextmanager
    def clients(self) -> Iterator[Mapping[str, httpx.Client]]:
        with ExitStack() as stack:
            try:
                clients = {
                    name: stack.enter_context(self.sessions[name].client(cookies))
                    for name, cookies in self._of_each(Session.cookies).items()
                }
            except Error:
                raise ProbeFault("the browser crashed or was closed") from None
            yield clients

    def isolation(self) -> tuple[dict[str, tuple[str, ...]], tuple[str, ...]]:
        """For each actor, whose private markers they hold; and the breaches. It never raises."""
        try:
            with time_limit(2 * _SECONDS):
                markers = self.markers()
                # A demo or a call may clear its cookies. A new marker proves as much.
                if cleared := [name for name, seen in markers.items() if not seen]:
                    for name in cleared:
                        self.sessions[name].mark()
                    markers = self.markers()
        except Exception as error:
            cause = scrub(describe(error))
            return {}, (f"the actors' private markers could not be read: {cause}",)
        return markers, tuple(marker_breaches(markers))

    def markers(self) -> dict[str, tuple[str, ...]]:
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
        if name not in seen:
            yield f"the private marker of {name} was not found, so nothing shows them to be apart"
        for owner in seen:
            if owner != name:
                yield f"{name} can see the private marker of {owner}"
