"""Cuts a transcript into actors and steps.

A step ends with a write, or where the test looks at the page. Each step begins by opening its
start, so the moves that it needs from an earlier one, such as opening a dialog, are made again.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from testdriver.adopt.playwright_calls import TYPING
from testdriver.adopt.signing_in import SignIn, is_a_one_time_code, sign_in_of
from testdriver.adopt.transcript import Browsing, Event, Test, typed_text
from testdriver.evidence.record import canonical
from testdriver.intent.seeing import find

_SIGNS_OUT = re.compile(r"(?i)\b(log|sign)[ _-]?(out|off)\b")
_THERE = ("to_be_visible", "not_to_be_hidden")
_GONE = ("not_to_be_visible", "to_be_hidden")


@dataclass(eq=False)
class Person:
    browsing: Browsing
    sign_in: SignIn | None = None
    known_as: str = ""


@dataclass(frozen=True)
class Sight:
    """An `expect()` that `sees` or `does_not_see` says as well."""

    person: Person
    text: str
    is_there: bool


@dataclass
class Step:
    kind: Literal["does", "attempts", "looks"]
    person: Person
    start: str
    moves: list[Event]  # with the waits among them
    record: Any  # before it
    expectations: list[Event] = field(default_factory=list)
    sights: list[Sight] = field(default_factory=list)


@dataclass
class _Tab:
    person: Person
    start: str = ""
    moves: list[Event] = field(default_factory=list)  # since the start
    step: Step | None = None  # the one that left the page as it is
    openers: list[Event] = field(default_factory=list)  # of the last write's dialog
    is_owed: bool = False  # it has clicked, and no step has that yet


def plan(test: Test) -> list[Step]:
    return _Planner(test).steps


class _Planner:
    def __init__(self, test: Test) -> None:
        self.steps: list[Step] = []
        self._test, self._note = test, test.transcript.note
        self._record = test.initial
        self._tabs: dict[Browsing, _Tab] = {}
        events = test.transcript.events
        for at, event in enumerate(events):
            later = [each for each in events[at + 1 :] if each.browsing is event.browsing]
            tab = self._tab(event.browsing)
            if event.kind == "visit":
                self._visit(tab, event, later)
            elif event.kind == "move":
                self._move(tab, event, later)
            else:
                self._expect(tab, event, later)
            if event.kind != "expect" and event.record is not None:
                self._record = event.record
            # What another actor then does is to show on a page that is open already.
            following = events[at + 1] if at + 1 < len(events) else event
            if following.browsing is not event.browsing and later and later[0].kind == "expect":
                tab.step = tab.step or self._look(tab)
        for tab in self._tabs.values():
            self._leave(tab)

    def _tab(self, browsing: Browsing) -> _Tab:
        if browsing not in self._tabs:
            elder = self._tabs.get(browsing.heir_of) if browsing.heir_of else None
            self._tabs[browsing] = _Tab(Person(browsing, elder.person.sign_in if elder else None))
            if browsing.options.get("storage_state") and not (elder and elder.person.sign_in):
                self._note("", "a context's storage_state is not carried over. Give it a Login.")
        return self._tabs[browsing]

    def _visit(self, tab: _Tab, event: Event, later: list[Event]) -> None:
        self._leave(tab)
        tab.start, tab.moves, tab.step, tab.openers = event.url, [], None, []
        if _SIGNS_OUT.search(event.url) and tab.person.sign_in:
            self._sign_out(tab, event)
        elif not later:
            self._look(tab)

    def _move(self, tab: _Tab, event: Event, later: list[Event]) -> None:
        if not event.wrote and any(answer.name == "dismiss" for answer in event.dialogs):
            self._note(event.place, "this move is left out: its dialog would be answered with yes.")
            return
        if not tab.moves and tab.step:
            tab.start = event.url
            tab.moves = list(tab.openers) if event.control.in_dialog else []
        tab.start, tab.step, tab.is_owed = tab.start or event.url, None, True
        tab.moves.append(event)
        if _SIGNS_OUT.search(event.control.label) and tab.person.sign_in:
            self._sign_out(tab, event)
        elif sign_in := sign_in_of(tab.start, tab.moves):
            if self._cannot_come_first(tab.person, sign_in):
                tab.person.known_as = sign_in.username
                tab.step = self._look(tab)
                return
            is_new = tab.person.sign_in or any(step.person is tab.person for step in self.steps)
            tab.person = Person(event.browsing) if is_new else tab.person
            tab.person.sign_in = sign_in
            tab.start, tab.moves, tab.is_owed = event.url_after, [], False
        elif event.sent and is_a_one_time_code(tab.moves) and self._has_only_signed_in(tab.person):
            self._note(event.place, "the one-time code is not carried over. Give the Login totp=.")
            tab.start, tab.moves, tab.is_owed = event.url_after, [], False
        elif event.wrote:
            self._write(tab, "does")
        elif event.sent and _was_pressed(event) and (not later or later[0].kind != "move"):
            self._write(tab, "attempts" if event.is_turned_down else "looks")

    def _has_only_signed_in(self, person: Person) -> bool:
        return bool(person.sign_in) and all(step.person is not person for step in self.steps)

    def _write(self, tab: _Tab, kind: Literal["does", "attempts", "looks"]) -> None:
        events, last = self._test.transcript.events, tab.moves[-1]
        typed = [events.index(move) for move in tab.moves if move.call.name in TYPING]
        between = events[typed[0] : events.index(last)] if typed else []
        if any(each.wrote and each.browsing is not last.browsing for each in between):
            self._note(
                last.place,
                "another actor wrote while this form was open. The step opens it anew, after that.",
            )
        tab.step = Step(kind, tab.person, tab.start, tab.moves, self._record)
        self.steps.append(tab.step)
        tab.openers = [m for m in tab.moves[:-1] if m.url == last.url_after and _opens(m)]
        tab.start, tab.moves, tab.is_owed = last.url_after, [], False

    def _expect(self, tab: _Tab, event: Event, later: list[Event]) -> None:
        if not tab.step and _only_waits(event, later):
            if not any(move.control.type == "password" for move in _up_to_a_write(later)):
                tab.moves.append(event)
            self._note(event.place, "this expect() is a wait on the way to a write, not a claim.")
            return
        sight = _as_sight(tab.person, event)
        is_latest = bool(self.steps) and tab.step is self.steps[-1]
        if tab.step and sight:
            self.steps[-1].sights.append(sight)
            return
        if tab.step and not is_latest:
            self._note(event.place, "this expect() is checked on a page that is opened anew.")
        step = tab.step if tab.step and is_latest else self._look(tab)
        tab.step = step
        step.sights.append(sight) if sight else step.expectations.append(event)

    def _look(self, tab: _Tab) -> Step:
        step = Step("looks", tab.person, tab.start, list(tab.moves), self._record)
        self.steps.append(step)
        moved = [at for at, m in enumerate(tab.moves) if m.url_after not in ("", m.url)]
        if moved:
            tab.start, tab.moves = tab.moves[moved[-1]].url_after, tab.moves[moved[-1] + 1 :]
        tab.is_owed = False
        return step

    def _leave(self, tab: _Tab) -> None:
        if tab.is_owed:
            self._look(tab)

    def _sign_out(self, tab: _Tab, event: Event) -> None:
        self._note(event.place, "signing out is not carried over: another actor goes on from here.")
        tab.person, tab.start = Person(event.browsing), event.url_after
        tab.moves, tab.is_owed = [], False

    def _cannot_come_first(self, person: Person, sign_in: SignIn) -> bool:
        """A `Login` is made before step 1. The account may be new, or a guest's cart be kept."""
        writes = [step for step in self.steps if step.kind == "does"]
        typed = {typed_text(move) for step in writes for move in step.moves} - {""}
        initial = self._test.initial
        is_new = initial is not None and sign_in.username not in canonical(initial)
        has_written = not person.sign_in and any(step.person is person for step in writes)
        return has_written or sign_in.password in typed or (is_new and sign_in.username in typed)


def _was_pressed(event: Event) -> bool:
    return event.call.name in ("click", "dblclick", "tap", "press")


def _opens(event: Event) -> bool:
    return event.kind == "move" and _was_pressed(event) and not event.control.in_dialog


def _up_to_a_write(later: list[Event]) -> Iterator[Event]:
    for event in later:
        yield event
        if event.kind == "visit" or event.sent or event.wrote:
            return


def _only_waits(event: Event, later: list[Event]) -> bool:
    """For the control that is used next, or for what holds it."""
    moves = [each for each in _up_to_a_write(later) if each.kind == "move"]
    if not (moves and moves[-1].sent and event.call.name in (*_THERE, "to_be_enabled")):
        return False
    calls = event.chain.calls
    is_a_dialog = bool(calls) and calls[-1].values == ("dialog",) and not calls[-1].named
    return is_a_dialog or any(move.chain.calls[: len(calls)] == calls for move in moves)


def _as_sight(person: Person, event: Event) -> Sight | None:
    """Only where nothing is lost: the text is looked for anywhere, and not exactly."""
    calls, check = [call for call in event.chain.calls if call.name != "first"], event.call
    if len(calls) != 1 or any(calls[0].named.values()) or not calls[0].values:
        return None
    if check.named.keys() - {"timeout", "use_inner_text"}:
        return None
    how, (text, *_) = calls[0].name, calls[0].values
    if how == "locator" and text == "body" and check.name.endswith("to_contain_text"):
        text, is_there = (check.values or [None])[0], check.name == "to_contain_text"
    else:
        if how == "locator" and (found := re.fullmatch(r"text=([^\"'/][^>]*)", str(text))):
            how, text = "get_by_text", found[1]
        is_gone = check.name in _GONE or (check.name, check.values) == ("to_have_count", (0,))
        if how != "get_by_text" or not (is_gone or check.name in _THERE):
            return None
        is_there = not is_gone
    if isinstance(text, str) and text.strip() and find(text, event.text) == is_there:
        return Sight(person, text, is_there)
    return None
