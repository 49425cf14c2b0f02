"""What a person does in order to see, which is no part of a path.

That is waiting, scrolling, resting the pointer on something, and putting a banner away.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from testdriver.evidence.surface import Selector
from testdriver.realize.browser.tab import GLANCE, LOOK, STARE, Tab
from testdriver.realize.browser.traffic import nothing
from testdriver.realize.errors import Unreachable
from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Attempt, Step
from testdriver.realize.page.view import View
from testdriver.realize.path.fingerprints import row_slots
from testdriver.realize.text import literal
from testdriver.realize.words import lexicon
from testdriver.realize.words.brief import Brief

_MOST_SCROLLS = _MOST_DISMISSALS = 20
_MOST_TOOLTIPS = 6
_ARRIVAL_SECONDS = 0.6


class Eyes:
    def __init__(self, tab: Tab, brief: Brief) -> None:
        self._tab, self._brief = tab, brief
        self.view = View("")
        self.seen: list[View] = []
        self.dismissed: list[str] = []
        self.banners: list[Selector] = []
        self.awaited: Attempt | None = None  # the page may still be answering it
        texts = (slot for slot in brief.slots.values() if slot.kind == "text")
        # Plain text with these words or names is read as a control; see js/page.js.
        self.words = [
            word for slot in texts for word in (slot.value, *slot.spellings) if word.strip()
        ]
        self.old_names: list[str] = []

    def look(self, horizon: int = GLANCE) -> View:
        self.view = self._tab.look(horizon, self.words, self.old_names)
        self.seen.append(self.view)
        if self.awaited:
            self.awaited.outcome = self.view
        return self.view

    def read_every_row(self) -> None:
        self._tab.skims = False
        if self.view.skimmed:
            self.look()

    def arrive(self, before: View, horizon: int) -> View:
        """A single-page app may change its address well before it draws the new page."""
        after, deadline = self.look(horizon), time.monotonic() + _ARRIVAL_SECONDS
        while horizon > GLANCE and after.place != before.place and not after.texts_since(before):
            if time.monotonic() > deadline:
                break
            self._tab.pause(0.05)
            after = self.look(horizon)
        return after

    def ready(self, wanted: Control) -> Control:
        """The control as it is now, in view and free to be used."""
        tried: set[str] = set()
        while True:
            control = self.view.again(wanted)
            found: dict[str, Any] = self._tab.reach(control) if control else {"state": "gone"}
            state, layer = found["state"], found.get("layer")
            if control and not state:
                if not self._tab.await_handlers(control, found.get("sleep", "")):
                    return control
                self.look(LOOK)
                continue
            remedies: dict[str, Callable[[], object]] = {"wait": partial(self.look, LOOK)}
            if control and state in ("hidden", "invisible"):
                remedies = {"hover": partial(self._hover_around, control)}
            elif state == "covered":
                remedies = {f"dismiss {layer}": partial(self._uncover, layer), **remedies}
            elif control is None:
                remedies["scroll"] = partial(self.scroll_until, lambda: self.view.again(wanted))
            remedies["wait longer"] = partial(self.look, STARE)
            name = next((name for name in remedies if name not in tried), None)
            if name is None or len(tried) > 8:
                how = f' by "{found["cover"]}"' if found.get("cover") else ""
                how = " to a person" if state == "invisible" else how
                raise Unreachable(f"{wanted} is {state}{how}", state)
            tried.add(name)
            remedies[name]()

    def scroll_until(self, found: Callable[[], object]) -> bool:
        for _ in range(_MOST_SCROLLS):
            if not self._tab.scroll_on():
                break
            self.look(LOOK)
            if found():
                return True
        return False

    def read_tooltips(self) -> bool:
        """Rest the pointer on each icon that says nothing, in the arguments' rows or in none."""
        tips = self._tab.tooltips
        mute = {
            c: len(row_slots(c, self._brief)) for c in self.view.usable if _is_mute(c) or c.tipped
        }
        most = max(mute.values(), default=0)
        icons = [c for c, count in mute.items() if count == most and (most or not c.anchor)]
        icons = [c for c in icons[:_MOST_TOOLTIPS] if not c.tipped and c.key not in tips]
        for icon in icons:
            before, tips[icon.key] = self.view, ""
            if self._tab.hover(icon):
                shown = self.look(LOOK)
                self._tab.page.mouse.move(0, 0)  # or its tooltip could be taken for the next one's
                said = shown.texts_since(before)
                opened = any(c.role != "text" and not c.tipped for c in shown.fresh_since(before))
                tips[icon.key] = "" if opened or len(said) > 60 else said
                self.look(LOOK)
        return any(tips[icon.key] for icon in icons)

    def dismiss(self, layer: int | None = None) -> bool:
        """Put away a banner, a tour or a notice. Without a `layer`, the dialog on top."""
        traffic = self._tab.traffic
        for control in self._ways_out(layer):
            if not self._tab.reach(control)["state"] and len(self.dismissed) < _MOST_DISMISSALS:
                # Its own request, such as a stored consent, is no part of the action.
                was, traffic.permit, self.awaited = (traffic.permit, traffic.spoiled), nothing, None
                self._tab.act(Step("click", control), control)
                self.dismissed.append(str(control))
                if control.role in ("button", "link") and control.aria:
                    self.banners.append(
                        Selector(by="role", role=control.role, text=literal(control.aria))
                    )
                self.look(LOOK)
                traffic.permit, traffic.spoiled = was
                return True
        return False

    def _ways_out(self, layer: int | None) -> list[Control]:
        """The politest first."""
        view = self.view
        inside = [c for c in view.usable if (layer in c.lineage if layer else c.dialog)]
        if not (inside or layer) and view.is_shut:
            inside = view.usable  # as a tour's bubble, beside its mask
        is_optional = any(lexicon.steers(c.name, "skip") for c in inside if c.family == "press")
        if any(c.editable for c in inside) and not (layer or is_optional):
            return []
        if polite := [control for control in inside if _dismisses(control)]:
            return sorted(polite, key=lambda c: not lexicon.steers(c.name or c.hint, "cancel"))
        # The one button of a notice, whatever it says, unless that is something to do.
        buttons = [
            c for c in inside if c.role == "button" and (c.dialog or (layer and view.is_shut))
        ]
        is_untried = len(buttons) == 1 and str(buttons[0]) not in self.dismissed
        return buttons if is_untried and lexicon.means("acts", buttons[0].name) <= {"start"} else []

    def _hover_around(self, control: Control) -> None:
        self._tab.hover(control, "hostOf")
        self.look(LOOK)

    def _uncover(self, layer: int | None) -> None:
        if not self.dismiss(layer) and layer:
            self.dismiss()  # the layer was only the popup's backdrop


def _is_mute(control: Control) -> bool:
    speaks = control.name or any(lexicon.means(t, control.hint) for t in ("acts", "steering"))
    return control.role == "button" and not (speaks or control.popup or control.in_navigation)


def _dismisses(control: Control) -> bool:
    said = control.name or control.hint
    acts = lexicon.means("acts", said) - {"approve", "reject", "grant"}
    if lexicon.steers(said, "skip"):
        acts -= {"message", "edit"}  # "Remind me later", "Update later"
    polite = lexicon.steers(said, "dismiss") or lexicon.is_close_mark(said)
    return control.family == "press" and polite and not acts
