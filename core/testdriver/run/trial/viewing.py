"""Looks at the actors' pages for a trial: when a step ends, and wherever a claim asks."""

import re
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from playwright.sync_api import Error

from testdriver.evidence.redaction import conceal
from testdriver.evidence.shown import Line, Look, Showing, Shown
from testdriver.intent import seeing
from testdriver.intent.actor import Actor, revealed
from testdriver.intent.claims import Claim
from testdriver.intent.scenario import Scenario
from testdriver.intent.world import page_masks
from testdriver.judge.display import notation
from testdriver.judge.display.comparison import Comparison
from testdriver.observe.flaws import flaws_of, is_waiting
from testdriver.observe.pages import Page, confirmations, downloads, page_of
from testdriver.realize.browser.session import Session
from testdriver.realize.browser.tab import LOOK, STARE, Tab
from testdriver.realize.errors import Stuck
from testdriver.realize.page.view import View
from testdriver.realize.words.brief import Brief

_REFRESH_SECONDS = 3  # the server may push a change, or be polled for it
_PUSH_SECONDS = 1.2
_LOADING = 1600
_PAUSE = 0.15
_HAS_A_CLOCK = re.compile(
    rf"(?i){notation.DATE}|{notation.TIME}|\b(yesterday|today|tomorrow|\d+ ?(days?|d))\b"
)
_SIGNS_IN = re.compile(r"(?i)(sign|log) ?(in|on)|anmelden|se connecter|connexion|iniciar sesión")


class Viewer:
    def __init__(self, scenario: Scenario, sessions: Mapping[str, Session], seconds: float) -> None:
        self._actors = {actor.name: actor for actor in scenario.actors}
        self._masks = scenario.world.ignore
        self._sessions = sessions
        self._seconds = seconds
        self._notices: list[Line] = []
        self._ended: dict[str, Page] = {}  # of the step in hand

    def begin(self, actor: str | None) -> None:
        """With the actor whose browser is about to be used."""
        self._notices, self._ended = [], {}
        if actor:
            tab = self._sessions[actor].tab
            tab.sightings.forget()
            tab.mask(page_masks(self._masks)[1])

    def glance(self, actor: str) -> None:
        """While an effect is waited for, a notice may come and go."""
        if tab := self._sessions[actor].open_tab:
            self._read(tab)

    def showing(
        self,
        actor: str,
        brief: Brief,
        masked: Collection[str],
        compare: Callable[[Showing], Comparison] | None,
    ) -> Showing:
        """With nothing to `compare` it with, a page is given the time that it may ever need.

        Otherwise only one that differs is, and it must then come to rest as the baseline's did.
        """
        tab = self._sessions[actor].tab

        def look(horizon: int) -> Showing:
            tab.settle(horizon)
            page = self._ended[actor] = self._read(tab)
            asked = (self._judged(each, brief, masked, True) for each in confirmations(tab))
            seen = Showing(confirmations=tuple(asked), end=self._judged(page, brief, masked, False))
            is_dated = any(_HAS_A_CLOCK.search(each.text) for each in seen.pages) or page.downloads
            return seen.model_copy(update={"clock": page.clock if is_dated else ""})

        seen = look(LOOK)
        deadline = time.monotonic() + self._seconds + _REFRESH_SECONDS
        while tab.sightings.promised > len(seen.end.downloads) and time.monotonic() < deadline:
            tab.pause(_PAUSE)
            seen = look(LOOK)
        if compare is None:
            if self._ended[actor].listens:
                tab.pause(_PUSH_SECONDS)
            return look(_LOADING)
        found = compare(seen)
        deadline = time.monotonic() + _REFRESH_SECONDS
        if found.changes or found.wording:
            found = compare(seen := look(_LOADING))
        while found.changes and time.monotonic() < deadline:
            tab.pause(_PAUSE)
            found = compare(seen := look(_LOADING))
        return seen

    def whole(self, actor: str) -> Shown | None:
        return self._ended[actor].whole() if actor in self._ended else None

    def picture(self, actor: str) -> bytes:
        """With its secrets painted over."""
        tab = self._sessions[actor].tab
        with suppress(Stuck):
            page = page_of(tab.read_shown())
            texts = (
                t.strip("[]") for line in page.whole().lines for t in (*line.cells, *line.labels)
            )
            return tab.screenshot([text for text in dict.fromkeys(texts) if conceal(text) != text])
        return b""

    def looks(self, claims: Sequence[tuple[Claim, Mapping[str, Any]]]) -> dict[str, Look]:
        """For `sees` and `does_not_see`, each with its arguments. One reading serves a page."""
        wanted: dict[tuple[str, str], list[str | None]] = {}
        for claim, given in claims:
            text = str(revealed(given["text"])) if claim.check is seeing.sees else None
            wanted.setdefault((given["who"], str(revealed(given.get("on", "")))), []).append(text)
        return {
            seeing.look_name(*place): self._look(*place, texts) for place, texts in wanted.items()
        }

    def doubt_about(self, who: str) -> str:
        """Why an absence from the page at which their step ended proves nothing, if so."""
        return _doubt(self._actors[who], self._ended[who], settled=True)

    def _look(self, who: str, on: str, texts: list[str | None]) -> Look:
        session = self._sessions[who]
        try:
            if not on:
                if not (session.open_tab and session.open_tab.page.url.startswith("http")):
                    return Look(
                        actor=who,
                        problem=f"{who} is on no page. Give on=, or a step {who}.opens(…)",
                    )
                return self._await(who, texts, self._ended.get(who))
            tab, address = session.tab, session.site.url(on)
            if not session.site.allows(address):
                return Look(
                    actor=who, problem=f"on={on!r} is on another origin; add it to World.origins"
                )
            mark = len(tab.traffic.sent)
            with tab.aside(address):
                look = self._await(who, texts, None)
                held = next((sent for sent in tab.traffic.sent[mark:] if sent.held), None)
        except (Error, Stuck) as error:
            return Look(
                actor=who, problem=f"the page could not be read: {str(error).splitlines()[0]}"
            )
        if held and not look.doubt:
            doubt = (
                f"{held.method} {held.path} was held back, so the page may lack its data. "
                "If it only reads, say so in World.is_read"
            )
            return look.model_copy(update={"doubt": doubt})
        return look

    def _await(self, who: str, texts: list[str | None], ended: Page | None) -> Look:
        """A text is waited for as an effect is. An absence is believed only once all is at rest."""
        tab, deadline = self._sessions[who].tab, time.monotonic() + self._seconds
        notices = [line for line in ended.lines if line.kind == "notice"] if ended else []
        while True:
            settled = tab.settle(STARE if None in texts else LOOK)
            page = page_of((tab.sightings.left if ended else None) or tab.read_shown())
            page.lines += [line for line in notices if line not in page.lines]
            shown = page.whole()
            has_all = all(text is None or seeing.find(text, shown.text) for text in texts)
            is_loading = None in texts and (is_waiting(page) or not page.lines)
            if (has_all and not is_loading) or time.monotonic() > deadline:
                return Look(
                    actor=who, shown=shown, doubt=_doubt(self._actors[who], page, settled=settled)
                )
            tab.pause(_PAUSE)

    def _read(self, tab: Tab) -> Page:
        page = page_of(tab.sightings.left or tab.read_shown())
        alerts = (Line(kind="notice", cells=(" ".join(a.split()),)) for a in tab.sightings.alerts)
        for line in (*page.lines, *alerts):
            passes = is_waiting(Page(lines=[line]))
            if line.kind == "notice" and line not in self._notices and not passes:
                self._notices.append(line)
        page.lines += [line for line in self._notices if line not in page.lines]
        return replace(page, downloads=downloads(tab))

    def _judged(self, page: Page, brief: Brief, masked: Collection[str], asks: bool) -> Shown:
        shown = page.masked(self._masks, masked)
        flaws = flaws_of(replace(page, lines=list(shown.lines)), brief, is_question=asks)
        return shown.model_copy(update={"flaws": flaws})


def _doubt(actor: Actor, page: Page, *, settled: bool) -> str:
    if (page.status or 0) >= 500 or page.status in (408, 429):
        return f"{page.path} answered {page.status}"
    if (not page.lines and (page.status or 0) < 400) or is_waiting(page) or not settled:
        return f"{page.path} is blank, or has not settled"
    at_the_door = (
        actor.login and actor.login.path and View(actor.login.path).path == page.path != "/"
    )
    is_asked = any(map(_SIGNS_IN.fullmatch, page.controls)) or (
        at_the_door and page.asks_for_a_password
    )
    if actor.signs_in and (page.status == 401 or is_asked):
        return f"{actor.name} is no longer signed in: {page.path} asks them to"
    return ""
