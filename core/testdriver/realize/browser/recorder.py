"""Records a `demo=`, or a person, as a trail of moves that can be replayed and can adapt."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary

from playwright.sync_api import Dialog, Error, Page

from testdriver.evidence.calls import Call
from testdriver.evidence.redaction import keep_typed
from testdriver.realize.browser.expectations import hearing
from testdriver.realize.browser.sightings import Heard
from testdriver.realize.browser.tab import LATE, LOOK, Tab, placed
from testdriver.realize.browser.traffic import everything, nothing
from testdriver.realize.errors import Stuck
from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Binding, Step, Taken
from testdriver.realize.page.view import View
from testdriver.realize.text import fold, is_spelled_by
from testdriver.realize.words.brief import SURE, Brief

# For a moment, a masked field shows what was put in and the rest of its pattern.
_REST_OF_A_MASK = re.compile(r"(?i)^(\d+[./-]\d+[./-]\d+)([./-][yajmdtg]{2,4})+$")
_listening: WeakKeyDictionary[Tab, list["Recorder"]] = WeakKeyDictionary()


@dataclass
class _Event:
    step: Step
    view: View
    requests: int  # how many had been sent before it
    dialogs: int


class Recorder:
    def __init__(self, tab: Tab, brief: Brief, *, dry: bool = False) -> None:
        """In a `dry` run every write is held, and the trail ends at the first."""
        self._dry = dry
        self._heard: list[Heard] = []
        self._read_at = 0  # how many requests had been sent when the page was last read
        self._tab = tab
        self._brief = brief
        self._events: list[_Event] = []
        self._own_dialogs: list[Callable[..., object]] = []
        self.password = ""
        self.refused = ""  # what the demo did that no replay could

    @contextmanager
    def recording(self) -> Iterator[Page]:
        """Yields the page, on the action's start."""
        tab = self._tab
        if tab not in _listening:
            listeners = _listening[tab] = []

            def relay(source: dict[str, Any], text: str) -> None:
                for recorder in listeners:
                    recorder._hear(source, text)

            tab.context.expose_binding("__testdriverRecord", relay)
        tab.traffic.permit = nothing if self._dry else everything
        tab.on_dialog = self._answer
        tab.open(tab.site.url(self._brief.start_path))
        tab.settle(LOOK)
        _listening[tab].append(self)
        try:
            self._read_at = len(tab.traffic.sent)
            with (
                self._watching(tab.page) as page,
                hearing(self._brief.values, self._heard, self._before),
            ):
                yield page
            if tab.context.pages:
                tab.settle(LOOK)
                if self._may_yet_save():
                    tab.settle(LATE, seconds=LATE / 1000)
        finally:
            _listening[tab].remove(self)
            if any(sent.is_write for sent in tab.traffic.sent[self._read_at :]):
                tab.sightings.left = []  # there was a later write, and the demo has stayed there

    def trail(self) -> list[Taken]:
        """Up to the last write: what a demo does after that is tidying up."""
        tab, events = self._tab, self._events
        last = _Event(Step("visit", None), tab.read(), len(tab.traffic.sent), len(tab.dialogs))
        trail = [
            Taken(
                event.step,
                event.view,
                following.view,
                tab.traffic.sent[event.requests : following.requests],
                tab.dialogs[event.dialogs : following.dialogs],
            )
            for event, following in zip(events, [*events[1:], last], strict=False)
        ]
        for at, taken in enumerate(trail):
            waits = tuple(
                h.call for h in self._heard if h.after == at and h.call.is_a_claim and not h.failure
            )
            trail[at] = replace(taken, step=replace(taken.step, waits=waits))
        if self._dry and (held := next((t for t in trail if t.held), None)):
            trail[trail.index(held) :] = [replace(held, sent=[replace(held.held[0], held=False)])]
        return trail[: self._writer + 1]

    def tail(self) -> list[Heard]:
        """What the demo did after its last write, as far as its last claim."""
        later = [each for each in self._heard if each.after > self._writer]
        while later and not (later[-1].call.is_a_claim or later[-1].failure):
            later.pop()
        return later

    @property
    def has_written(self) -> bool:
        """Or would have, in a dry run."""
        since = self._events[0].requests if self._events else len(self._tab.traffic.sent)
        return any(sent.is_write for sent in self._tab.traffic.sent[since:])

    @property
    def _writer(self) -> int:
        """The move that sent the last write, or else the last move."""
        sent = self._tab.traffic.sent
        writes = [
            at for at, each in enumerate(sent) if each.is_write and (self._dry or not each.held)
        ]
        before = [
            at for at, event in enumerate(self._events) if writes and event.requests <= writes[-1]
        ]
        return before[-1] if before else len(self._events) - 1

    def _may_yet_save(self) -> bool:
        """An app may save after a pause, or keep a write back for as long as it offers "Undo"."""
        last = self._events[-1] if self._events else None
        if not last or any(sent.is_write for sent in self._tab.traffic.sent[last.requests :]):
            return False
        return last.step.op == "fill" or not (self.has_written or self._tab.sightings.promised)

    def _before(self, call: Call) -> int:
        """A step ends with the page that its last write left, wherever the demo goes from there."""
        tab = self._tab
        if self._dry and self.has_written:
            raise Stuck("its write was held")
        if (
            self._heard
            and not self._heard[-1].call.is_a_claim
            and self._heard[-1].call.method != "fill"
        ):
            tab.settle(seconds=2)  # or a request might be put down to the move after its own
        if not call.is_a_claim and any(sent.is_write for sent in tab.traffic.sent[self._read_at :]):
            tab.settle(LOOK)
            tab.sightings.left, self._read_at = tab.read_shown(), len(tab.traffic.sent)
        if call.method == "hover":
            tab.page.evaluate("() => window.__testdriver?.expectHover()")
        return len(self._events)

    @contextmanager
    def _watching(self, page: Page) -> Iterator[Page]:
        """Two things leave no event in the page: going to an address, and handling a dialog."""
        goto, on, once = page.goto, page.on, page.once

        def visit(url: str, **options: Any) -> Any:
            address = url if urlsplit(url).scheme else self._tab.site.join(page.url, url)
            relative = address.removeprefix(self._tab.site.base_url.rstrip("/")) or "/"
            self._add(Step("visit", None, relative, rung="demo"), View(page.url, at_rest=False))
            return goto(address, **options)

        def noting(register: Any) -> Callable[[str, Any], None]:
            def listen(event: str, handler: Any) -> None:
                if event == "dialog":
                    self._own_dialogs.append(handler)
                register(event, handler)

            return listen

        vars(page).update(goto=visit, on=noting(on), once=noting(once))
        try:
            yield page
        finally:
            for name in ("goto", "on", "once"):
                del vars(page)[name]
            for handler in self._own_dialogs:
                with suppress(KeyError, Error):
                    page.remove_listener("dialog", handler)

    def _answer(self, dialog: Dialog) -> None:
        accept = dialog.accept
        if not self._own_dialogs:
            accept(dialog.default_value)
            return

        def accept_and_note(prompt_text: str | None = None) -> None:
            if prompt_text and self._events:
                self._events[-1].step = replace(self._events[-1].step, answer=prompt_text)
            accept(prompt_text)

        def dismiss_and_note() -> None:
            if dialog.type != "alert" and not self.refused:
                self.refused = f'turns down the question "{dialog.message}"'
            dismiss()

        dismiss = dialog.dismiss
        vars(dialog).update(accept=accept_and_note, dismiss=dismiss_and_note)

    def _hear(self, source: dict[str, Any], text: str) -> None:
        message = json.loads(text)
        frame, op, value = source["frame"], message["op"], message["value"]
        found = [c for c in message["page"]["controls"] if c["number"] == message["number"]]
        if op == "refuse":
            self.refused = self.refused or value
            return
        if not message["number"]:  # a key, with no control in focus
            view = View.of(message["url"], [placed(message["page"], frame)], {})
            self._add(Step(op, None, value, rung="demo"), replace(view, at_rest=False))
        if not found:
            return
        if op == "fill" and found[0]["type"] == "password":
            self.password = value
        page = message["page"]
        page["at_rest"] &= not self._tab.traffic.busy and len(source["page"].frames) == 1
        view = View.of(message["url"], [placed(page, frame)], {})
        if found[0]["state"] == "invisible" and not view.at_rest:
            view = self._faded_in(view)
        control = next(c for c in view.controls if c.number == message["number"])
        replaces = False
        if op == "select":  # each option that is now chosen is reported, from the first on
            earlier = control.options[: int(value)]
            replaces = control.multiple and not any(option.selected for option in earlier)
            value = control.options[int(value)].label
        elif op == "fill":
            value = self._unmasked(_REST_OF_A_MASK.sub(r"\1", value))
        elif op == "drag":  # every place under the pointer is reported, the largest first
            value = next((v for v in value if v in self._brief.public.values()), value[0])
        binds = self._binds(op, control, value)
        self._add(Step(op, control, value, binds, rung="demo", replaces=replaces), view)

    def _unmasked(self, shown: str) -> str:
        """The argument, where a mask has only put its own marks among the digits."""
        digits, given = re.sub(r"[\W_]", "", shown), self._brief.public.values()
        return digits if digits.isdigit() and digits in given and shown not in given else shown

    def _faded_in(self, view: View) -> View:
        """A script uses a dialog while it is still transparent, which a replay will wait out."""
        before = self._events[-1].view.controls if self._events else []
        unseen = {control.key for control in before if control.state == "invisible"}
        fading = {c for c in view.controls if c.state == "invisible" and c.key not in unseen}
        controls = [replace(c, state="") if c in fading else c for c in view.controls]
        return replace(view, controls=controls)

    def _add(self, step: Step, view: View) -> None:
        traffic = self._tab.traffic
        event = _Event(step, view, len(traffic.sent), len(self._tab.dialogs))
        last = self._events[-1] if self._events else None
        if last and last.step.op == "hover" and step.control and last.view.again(step.control):
            self._events.pop()  # it brought nothing, and a replay uncovers what is only hidden
            for heard in self._heard:
                heard.after = min(heard.after, len(self._events))
            return self._add(step, view)
        before = last and last.step.control
        same = (
            before
            and step.control
            and (before.number, before.frame) == (step.control.number, step.control.frame)
        )
        if last and before and same and last.view.url == view.url:
            is_a_new_line = before.tag != "input" and last.step.value.endswith("Enter")
            if is_a_new_line and (last.step.op, step.op) == ("press", "fill"):
                if not any(sent.is_write for sent in traffic.sent[last.requests :]):
                    self._events.pop()
                    return self._add(step, view)
            merges = (last.step.op, step.op) in (("fill", "fill"), ("click", "dblclick"))
            if merges or (last.step.op == "click" and step.op == "fill" and not before.popup):
                last.step = replace(step, control=before)
                return None
        return self._events.append(event)

    def _binds(self, op: str, control: Control, value: str) -> dict[str, Binding]:
        """Arguments that the app spells in its own way; the others are found by their text."""
        slots = self._brief.slots.values()
        if op == "select":
            option = next(o for o in control.options if o.label == value)
            meant = [s for s in slots if s.meant_by(value) or fold(s.value) == fold(option.value)]
        elif op in ("check", "uncheck") or (
            op == "click" and not control.href and not control.popup
        ):
            chosen = op != "click" or control.role not in ("button", "combobox") or control.in_menu
            meant = [
                slot
                for slot in slots
                if (chosen and slot.meant_by(control.name) >= SURE)
                or (op != "click" and fold(slot.value) == fold(control.value))
                or (
                    op != "click"
                    and slot.kind == "flag"
                    and slot.cues & set(fold(control.name).split())
                )
            ]
        else:
            meant = [slot for slot in slots if op == "fill" and is_spelled_by(value, slot.value)]
            meant = [] if value in self._brief.values.values() else meant[:1]
        return {slot.name: Binding("input") for slot in meant}

    def keep_password_secret(self) -> None:
        """Each that was typed in the end, and not the letters on the way to it."""
        for step in (event.step for event in self._events):
            if step.op == "fill" and step.control and step.control.type == "password":
                keep_typed(step.value)
