"""One actor's browser context: opening a page, waiting until it rests, and reading it."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from playwright.sync_api import BrowserContext, Dialog, Error, Frame, Page

from testdriver.errors import TestdriverError
from testdriver.evidence.redaction import keep_typed, scrub
from testdriver.realize.browser.hands import act, element_of, frame_of, give_date, number_of
from testdriver.realize.browser.overlap import listen
from testdriver.realize.browser.sightings import Sightings
from testdriver.realize.browser.site import Site
from testdriver.realize.browser.traffic import Traffic, nothing
from testdriver.realize.errors import Stuck, Unreachable
from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Step
from testdriver.realize.page.view import Tooltips, View
from testdriver.realize.text import is_date, route

# How far ahead, in milliseconds, a pending timer still counts as the page being busy.
GLANCE, LOOK, STARE = 100, 600, 2500
LATE = 8000  # an app may keep a write back for so long, as it does for "Undo"
BrowserError = Error
_PATIENCE = 8
_BRIEFLY = 0.5
_TICK = 0.003
_READ = "w => window.__testdriver?.read(w)"
_REST_AND_READ = "async ([h, w]) => (await window.__testdriver?.rest(h, 0)) && __testdriver.read(w)"
_SHARE_STORAGE = """((kept) => {
  const isFresh = kept?.[0] === location.origin && !sessionStorage.length;
  if (isFresh) Object.assign(sessionStorage, kept[1]);
})(KEPT)"""


class Tab:
    def __init__(self, context: BrowserContext, site: Site, headers: dict[str, str]) -> None:
        self.site = site
        self.context = context
        self.traffic = Traffic(self.context, site, headers)
        self.sightings = Sightings(context, self.traffic)
        self.dialogs: list[tuple[str, str]] = []
        self.on_dialog: Callable[[Dialog], None] = lambda dialog: dialog.accept()
        self.tooltips: Tooltips = {}
        self.skims = False  # of a long list, only the rows with the words are read
        self._guarded = False
        self._masks = ""
        self._restless: set[str] = set()
        self._sleepless: set[str] = set()  # pages that were waited for to wake, and did not
        self.context.on("dialog", self._answer)

    @property
    def page(self) -> Page:
        """The newest tab: one that a click opens is followed, and left when it closes."""
        pages = self.context.pages
        return pages[-1] if pages else self.context.new_page()

    def open(self, url: str) -> int | None:
        for extra in self.context.pages[1:]:
            extra.close()
        page = self.page
        if "#" in url and page.url.partition("#")[0] == url.partition("#")[0]:
            page.goto("about:blank")  # or the page would keep its state
        self.traffic.forget_open_requests()
        self.traffic.spoiled, self.traffic.leaving = False, page.url.startswith("http")
        try:
            response = page.goto(url, wait_until="commit", timeout=30_000)
        finally:
            self.traffic.leaving = False
        page.wait_for_load_state("domcontentloaded", timeout=30_000)
        return response.status if response else None

    def leave(self) -> None:
        """Or the page might try again what was held back."""
        with suppress(Error):
            self.page.goto("about:blank")

    def look(self, horizon: int, words: Sequence[str], names: Sequence[str] = ()) -> View:
        """The page once it rests. As a rule that takes one round trip."""
        for _ in range(2):  # the first is often disturbed by the request that a click has sent
            self._await_answers(_BRIEFLY)
            page, events = self.page, self.traffic.events
            if len(page.frames) > 1 or self.traffic.busy:
                break
            with suppress(Error):  # it navigated while we looked
                if self.traffic.stayed:
                    self.traffic.stayed = False
                    page.evaluate("() => window.__testdriver?.stay()")
                text = page.evaluate(_REST_AND_READ, [horizon, self._wanted(words, names)])
                undisturbed = events == self.traffic.events and page is self.page
                if text and undisturbed and len(page.frames) == 1:
                    return self._view({page.main_frame: text})
        self.settle(horizon)
        return self.read(words, names)

    def settle(self, horizon: int = GLANCE, seconds: float = _PATIENCE) -> bool:
        """Wait until no request is open and a frame has passed with no change."""
        began = changing_since = time.monotonic()
        while time.monotonic() - began < seconds:
            page, events = self.page, self.traffic.events
            if self.traffic.busy:
                self.pause(_TICK)
                changing_since = time.monotonic()
                continue
            try:
                script = "([h, p]) => window.__testdriver?.rest(h, p) ?? true"
                quiet = all(frame.evaluate(script, [horizon, 150]) for frame in self._frames())
            except Error:
                self.require_browser()
                continue  # it navigated while we looked
            undisturbed = events == self.traffic.events and page is self.page
            if quiet and undisturbed:
                return True
            allowance = 0.2 if page.url in self._restless else 1.5 + horizon / 1000
            if time.monotonic() - changing_since > allowance:
                self._restless.add(page.url)  # a ticker or an animation: it will never be still
                return True
        return False

    def pause(self, seconds: float) -> None:
        """Unlike `time.sleep`, this lets the browser's requests through."""
        with suppress(Error):
            listen(self.page, seconds)
        self.require_browser()

    def read(self, words: Sequence[str] = (), names: Sequence[str] = ()) -> View:
        for _ in range(20):
            try:
                wanted = self._wanted(words, names)
                return self._view({f: f.evaluate(_READ, wanted) for f in self._frames()})
            except Error:
                self.require_browser()
                self.settle()
        raise Stuck(f"the page at {View(self.page.url).path} never held still to be read")

    def read_shown(self) -> list[dict[str, Any]]:
        """What each frame shows; see js/shown.js."""
        for _ in range(20):
            try:
                texts = [f.evaluate("() => window.__testdriver?.shown()") for f in self._frames()]
            except Error:  # it navigated while we looked
                self.require_browser()
                self.settle()
            else:
                return [json.loads(text) for text in texts if text]
        raise Stuck(f"the page at {View(self.page.url).path} never held still to be read")

    def mask(self, selectors: Sequence[str]) -> None:
        """`read_shown` marks the text of the elements that match."""
        script = f"window.__testdriverMasks = {json.dumps(list(selectors))}"
        if selectors and script != self._masks:
            try:
                self.page.evaluate(f"({script}).forEach((each) => document.querySelector(each))")
            except Error as error:
                problem = error.message.splitlines()[0].rpartition(": ")[2]
                raise TestdriverError(
                    f"A mask under `ignore` is no CSS selector: {problem}"
                ) from None
            self.context.add_init_script(script)
            self._masks = script

    @contextmanager
    def aside(self, url: str) -> Iterator[None]:
        """For the block, another tab is on `url` with its writes held. The first stays as it is."""
        traffic, kept = self.traffic, "null"
        was = traffic.permit, traffic.spoiled
        with suppress(Error):  # a page that has no storage
            kept = self.page.evaluate("JSON.stringify([location.origin, {...sessionStorage}])")
        page, traffic.permit = self.context.new_page(), nothing
        try:
            page.add_init_script(_SHARE_STORAGE.replace("KEPT", kept))
            page.goto(url, wait_until="domcontentloaded", timeout=30_000)
            yield
        finally:
            with suppress(Error):
                page.goto("about:blank")  # what it sends as it is left is held too
                page.close()
            traffic.forget_open_requests()
            traffic.permit, traffic.spoiled = was

    def act(self, step: Step, control: Control) -> bool:
        """Returns whether a date was picked in a calendar."""
        value = step.value
        if step.op == "select":
            labels = [option.label for option in control.options]
            if value not in labels or control.options[labels.index(value)].disabled:
                raise Unreachable(f'the option "{value}" of {control} cannot be chosen', "disabled")
            value = str(labels.index(value))
        if step.op == "fill" and control.type == "password":
            keep_typed(value)
        try:
            if step.op == "fill" and is_date(value):
                return give_date(control, value, picks=step.picks)
            act(step.op, control, value, replaces=step.replaces)
        except Error as error:
            state = "gone" if "not attached" in error.message else "failed"
            problem = f"could not {step.op} {control}: {error.message.splitlines()[0]}"
            raise Unreachable(problem, state) from None
        return False

    def accept_dialogs(self, answer: Callable[[str, str], str]) -> None:
        """`answer` is given a prompt's question and its default."""
        self.on_dialog = lambda dialog: dialog.accept(
            answer(dialog.message, dialog.default_value) if dialog.type == "prompt" else None
        )

    def reach(self, control: Control) -> dict[str, Any]:
        try:
            found: dict[str, Any] = frame_of(control).evaluate(
                "n => __testdriver.reach(n)", control.number
            )
        except Error:
            self.require_browser()
            return {"state": "gone"}
        return found

    def await_handlers(self, control: Control, sleep: str) -> bool:
        """Whether it had to wait: what is done to a page before it wakes is lost."""
        url, began, has_waited = self.page.url, time.monotonic(), False
        while url not in self._sleepless and time.monotonic() - began < _PATIENCE:
            if not (sleep == "waking" or (sleep and self.traffic.late_scripts)):
                break
            self.pause(0.05)
            sleep, has_waited = self.reach(control).get("sleep", ""), True
        if has_waited and sleep:
            self._sleepless.add(url)
        return has_waited

    def preferences(self) -> object:
        """See js/storage.js."""
        with suppress(Error):
            return self.page.evaluate("() => window.__testdriver?.preferences()")
        return None

    def restore_preferences(self, preferences: object) -> None:
        with suppress(Error):
            self.page.evaluate("p => window.__testdriver?.restorePreferences(p)", preferences)

    def scroll_on(self) -> bool:
        with suppress(Error):
            return bool(self.page.evaluate("() => window.__testdriver?.scrollOn()"))
        return False

    def hover(self, control: Control, finder: str = "element") -> bool:
        script = f"n => __testdriver.restingPointOn(__testdriver.{finder}(n))"
        with suppress(Error):
            point = frame_of(control).evaluate(script, control.number)
            if point and not frame_of(control).parent_frame:
                self.page.mouse.move(*point)
                return True
            if point is not None and (host := element_of(control, finder)):
                host.hover(timeout=500)
                return True
        return False

    def refuse_what_nobody_could_do(self, seconds: float) -> None:
        """For plain Playwright code, which would press what a person cannot see."""
        if not self._guarded:
            self._guarded = True
            self.on_dialog = lambda dialog: dialog.dismiss()
            self.context.set_default_timeout(seconds * 1000)
            self.context.set_default_navigation_timeout(30_000)
            self.context.add_init_script("window.__testdriverGuards = true")

    def screenshot(self, blotted: Sequence[str] = ()) -> bytes:
        """With `blotted`, those texts and every field are painted over."""
        with suppress(Error):
            page = self.page
            frames = self._frames() if blotted else []
            mask = [frame.get_by_text(text) for frame in frames for text in blotted]
            mask += [frame.locator("input, textarea, select") for frame in frames]
            return page.screenshot(
                type="jpeg", quality=60, caret="initial", timeout=3000, mask=mask
            )
        return b""

    def _wanted(self, words: Sequence[str], names: Sequence[str]) -> list[object]:
        return [list(words), list(names), None, self.skims and bool(words)]

    def _await_answers(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while self.traffic.busy and time.monotonic() < deadline:
            self.pause(_TICK)

    def _frames(self) -> list[Frame]:
        main = self.page.main_frame
        inner = (f for f in self.page.frames if f is not main and not f.is_detached())
        return [main, *(f for f in inner if f.url.startswith("about:") or self.site.allows(f.url))]

    def _view(self, texts: dict[Frame, str | None]) -> View:
        url, frames = self.page.url, []
        for frame, data in ((frame, json.loads(text)) for frame, text in texts.items() if text):
            if data["crowded"]:
                path = View(url).path
                raise Stuck(f"{path} has over 10,000 controls; start= on a page with fewer")
            if frame.parent_frame and data["controls"]:
                state = frame.frame_element().evaluate("frame => __testdriver.stateOfFrame(frame)")
                for control in data["controls"]:
                    control["state"] = control["state"] or state
            frames.append(placed(data, frame))
        return View.of(url, frames, self.tooltips)

    def _answer(self, dialog: Dialog) -> None:
        self.sightings.asked(dialog.type, dialog.message)
        self.dialogs.append((dialog.type, scrub(dialog.message)))
        with suppress(Error):
            self.on_dialog(dialog)

    def require_browser(self) -> None:
        browser = self.context.browser
        if browser is None or not browser.is_connected():
            raise Stuck("the browser crashed or was closed")


def placed(data: dict[str, Any], frame: Frame) -> dict[str, Any]:
    return data | {"frame": number_of(frame), "frame_path": frame_path(frame)}


def frame_path(frame: Frame) -> str:
    if frame.parent_frame is None:
        return ""
    return f"{frame_path(frame.parent_frame)}>{route(View(frame.url).path)}"
