"""Hears what a test asks of Playwright, and what each move then did to the app.

Playwright has no hook for this, so its classes are wrapped. What a move did is known only when the
next one begins: by then its requests are answered, and the record shows whether it wrote.
"""

import ast
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial, wraps
from pathlib import Path
from typing import Any
from unittest.mock import patch
from urllib.parse import urljoin

from playwright.sync_api import Error, Locator, Page, Request, Response
from playwright.sync_api import _generated as api

from testdriver.adopt import playwright_calls as known
from testdriver.adopt.assertions import as_expectation, of_a_wait
from testdriver.adopt.tracer import Tracer
from testdriver.adopt.transcript import Browsing, Call, Chain, Control, Event, Transcript
from testdriver.adopt.witness import Witness
from testdriver.project import Project

_CHAIN = "_testdriver_chain"
_HEARD = (
    "Page Locator FrameLocator Frame ElementHandle Keyboard Mouse Touchscreen Clock FileChooser "
    "BrowserContext APIRequestContext LocatorAssertions PageAssertions APIResponseAssertions"
)
_QUIET_SECONDS, _PATIENCE_SECONDS = 0.15, 3
_CONTROL = """(e) => {
  const text = (node) => (node?.innerText || "").trim();
  const control = e.closest("label")?.control || e.closest("a, button, [role=button]") || e;
  const is_button = control.matches("button, [type=submit], [type=button], [role=button]");
  const is_field = !is_button && control.matches("input, select, textarea, [contenteditable]");
  const label = control.labels?.[0]?.cloneNode(true);
  label?.querySelectorAll("select, textarea").forEach((inner) => inner.remove());
  const own = is_field ? control.placeholder || control.name || control.id
    : text(control) || control.value || control.title;
  return {
    label: String(control.ariaLabel || label?.textContent.trim() || own || ""),
    type: is_field ? String(control.type || "") : "",
    is_button,
    in_dialog: !!e.closest("dialog, [role=dialog], [role=alertdialog], [role=menu]"),
  };
}"""
_Hear = Callable[[Any, Call, Callable[[], Any]], Any]


class Listener:
    def __init__(self, project: Project, witness: Witness) -> None:
        self.tracer = Tracer(project, self._asserted, self._went_past)
        self.is_in_a_fixture = False
        self._witness = witness
        self._transcript: Transcript | None = None
        self._is_inside = False
        self._browsings: dict[Any, Browsing] = {}
        self._states: list[tuple[Any, Browsing]] = []
        self._pages: dict[Browsing, Page] = {}
        self._last: tuple[Event, Page] | None = None
        self._waiting: set[Request] = set()
        self._stirred = 0.0

    @contextmanager
    def installed(self) -> Iterator[None]:
        with ExitStack() as stack:

            def wrap(kind: type, name: str, hear: _Hear, *, always: bool = False) -> None:
                member = next(vars(each)[name] for each in kind.__mro__ if name in vars(each))
                stack.enter_context(patch.object(kind, name, self._wrapped(member, hear, always)))

            for kind in (getattr(api, name) for name in _HEARD.split() if hasattr(api, name)):
                for name, member in list(vars(kind).items()):
                    if kind in (Page, Locator, api.FrameLocator) and name in {
                        *known.FINDING,
                        "all",
                    }:
                        wrap(kind, name, self._found, always=True)
                    elif (callable(member) and name[0] != "_") or (kind, name) == (Page, "url"):
                        wrap(kind, name, self._heard)
            wrap(api.Browser, "new_context", self._opened, always=True)
            wrap(api.Browser, "new_page", self._opened, always=True)
            wrap(api.BrowserType, "launch_persistent_context", self._opened, always=True)
            wrap(api.Dialog, "accept", self._answered, always=True)
            wrap(api.Dialog, "dismiss", self._answered, always=True)
            yield

    @contextmanager
    def into(self, transcript: Transcript | None) -> Iterator[None]:
        """`None` keeps to the one that is being written."""
        self.catch_up()
        outer, self._transcript = self._transcript, transcript or self._transcript
        try:
            yield
        finally:
            self.catch_up()
            self._transcript = outer

    def catch_up(self, blame: str = "") -> None:
        """Find out what the last move did. Any other change of the record is noted."""
        last, self._last = self._last, None
        with self._unheard():
            if last:
                self._settle(*last)
            changed = self._witness.changes() if self._transcript else []
        if last:
            event = last[0]
            is_known = self._witness.sees_writes_of(event.url)
            may_write = event.sent or event.call.name in ("click", "dblclick", "press", "tap")
            event.wrote = may_write and bool(
                changed if is_known else event.sent and not event.is_an_error
            )
            event.record = self._witness.record
        if changed and self._transcript and not (last and last[0].wrote):
            self._transcript.note(
                "" if blame else self.tracer.place(),
                f"{blame or 'something before this line'} changed {', '.join(changed)} past the "
                "browser. If the scenario needs that data, put it in the world's seed or reset.",
            )

    def _settle(self, event: Event, page: Page) -> None:
        began = time.monotonic()
        self._stirred = began if event.kind == "move" and not event.control.type else 0
        with suppress(Error):
            while time.monotonic() < began + _PATIENCE_SECONDS:
                self._last = event, page
                page.wait_for_timeout(10)
                if not self._waiting and time.monotonic() > self._stirred + _QUIET_SECONDS:
                    break
            event.asks_password_after = page.locator("[type=password]").first.is_visible()
        self._last, event.url_after = None, page.url
        self._waiting.clear()

    @contextmanager
    def _unheard(self) -> Iterator[None]:
        was, self._is_inside = self._is_inside, True
        try:
            with self.tracer.following(on=False):
                yield
        finally:
            self._is_inside = was

    def _wrapped(self, member: Any, hear: _Hear, always: bool) -> Any:
        function = getattr(member, "fget", member)

        @wraps(function)
        def wrapper(subject: Any, /, *values: Any, **named: Any) -> Any:
            __tracebackhide__ = True
            do = partial(function, subject, *values, **named)
            if not always and (
                self._is_inside or not self._transcript or not self.tracer.is_caller()
            ):
                return do()
            kept = {name: _as_kept(value) for name, value in named.items()}
            given = tuple(map(_as_kept, values)) if function is member else None
            if always:
                return hear(subject, Call(function.__name__, given, kept), do)
            with self._unheard():
                return hear(subject, Call(function.__name__, given, kept), do)

        return wrapper if function is member else property(wrapper)

    def _found(self, subject: Any, call: Call, do: Callable[[], Any]) -> Any:
        found, chain = do(), _chain_of(subject)
        for at, each in enumerate(found if call.name == "all" else [found]):
            link = Call("nth", (at,)) if call.name == "all" else call
            setattr(each._impl_obj, _CHAIN, chain and chain.then(link))
        return found

    def _opened(self, _: Any, call: Call, do: Callable[[], Any]) -> Any:
        made = do()
        context = made.context if isinstance(made, Page) else made
        state = call.named.get("storage_state")
        state = Path(state).resolve() if isinstance(state, str | Path) else state
        heir_of = next((of for saved, of in reversed(self._states) if saved == state), None)
        self._browsings[context] = Browsing(call.named, heir_of)
        context.on("request", self._requested)
        context.on("response", self._responded)
        context.on("requestfailed", lambda request: self._waiting.discard(request))
        context.on("requestfinished", lambda request: self._waiting.discard(request))
        context.on("dialog", _dismiss_if_unheeded)
        return made

    def _requested(self, request: Request) -> None:
        if request.resource_type in ("document", "xhr", "fetch"):
            self._waiting.add(request)
            self._stirred = time.monotonic()
        if self._last and self._witness.may_write(request):
            self._last[0].sent = True

    def _responded(self, response: Response) -> None:
        if self._last and self._witness.may_write(response.request):
            event, is_a_form = self._last[0], response.request.is_navigation_request()
            event.is_an_error = response.status >= 400
            event.is_turned_down = event.is_an_error or (is_a_form and response.status == 200)

    def _answered(self, dialog: api.Dialog, call: Call, do: Callable[[], Any]) -> Any:
        if self._last and dialog.type in ("confirm", "prompt"):
            self._last[0].dialogs.append(call)
        return do()

    def _heard(self, subject: Any, call: Call, do: Callable[[], Any]) -> Any:
        __tracebackhide__ = True
        name, chain, page = call.name, _chain_of(subject), _page_of(subject)
        if isinstance(subject, Page) and name in {*known.MOVES, *known.READS, "wait_for_selector"}:
            named = {key: v for key, v in call.named.items() if key not in ("selector", "strict")}
            selector, *rest = [
                *filter(None, [call.named.get("selector")]),
                *(call.values or ()),
            ] or [""]
            if selector:
                subject = page.locator(selector)
                subject = subject.first if subject.count() > 1 else subject
                chain, call = _chain_of(subject), Call(name, tuple(rest), named)
        if isinstance(subject, api.Keyboard) and name in ("press", "type"):
            pages = (each for context in self._browsings for each in context.pages)
            page = next(each for each in pages if each.keyboard is subject)
            chain = Chain((Call("keyboard"),))
        if name == "close":
            self.catch_up()
        if name == "storage_state":
            return self._saved(subject, call, do)
        if chain and page.context in self._browsings:
            if name in known.VISITS | known.MOVES:
                return self._act(page, subject, chain, call, do)
            if name in known.READS:
                self.tracer.reads.append((page, chain, call, result := do()))
                return result
            check = of_a_wait(call) if name in known.ASSERTING_WAITS else None
            if check or "to_" in name[:7]:
                result = do()
                self._expected(page, chain, check or call, self.tracer.place())
                return result
        if name not in known.NEEDLESS | known.FINDING | known.READS:
            self._note(f"{type(subject).__name__}.{name}() is not carried over.")
        return do()

    def _saved(self, context: Any, call: Call, do: Callable[[], Any]) -> Any:
        self.catch_up()
        state, path = do(), call.named.get("path")
        for saved in (state, *([Path(path).resolve()] if path else [])):
            self._states.append((saved, self._browsings[context]))
        return state

    def _act(
        self, page: Page, subject: Any, chain: Chain, call: Call, do: Callable[[], Any]
    ) -> Any:
        __tracebackhide__ = True
        self.catch_up()
        is_visit = call.name in known.VISITS
        event = self._add("visit" if is_visit else "move", page, chain, call, self.tracer.place())
        if isinstance(subject, Locator):
            with suppress(Error):  # the move itself will say what is wrong
                event.control = Control(**subject.evaluate(_CONTROL, timeout=5000))
            event.url = page.url
        if call.name == "select_option" and event.control.type == "select-one":
            self._last = event, page
            options = "(e) => Object.fromEntries([...e.options].map((o) => [o.value, o.label]))"
            labels, chosen = subject.evaluate(options), do()
            if chosen and list(labels.values()).count(labels.get(chosen[0])) == 1:
                event.call = Call(call.name, (), {"label": labels[chosen[0]]})
            return chosen
        self._last = event, page
        try:
            result = do()
        except Error:  # the test may go on without it
            assert self._transcript
            self._transcript.events.remove(event)
            raise
        if is_visit:
            asked = (*(call.values or ()), call.named.get("url"))[0]
            base = event.browsing.options.get("base_url") or ""
            event.url = urljoin(base, asked) if asked else page.url
        return result

    def _expected(self, page: Page, chain: Chain, call: Call, place: str) -> None:
        event = self._add("expect", page, chain, call, place)
        with suppress(Error):
            event.text = page.evaluate("document.body.innerText")

    def _add(self, kind: Any, page: Page, chain: Chain, call: Call, place: str) -> Event:
        assert self._transcript
        browsing, events = self._browsings[page.context], self._transcript.events
        if self._pages.get(browsing, page) is not page and kind != "visit":  # another tab
            events.append(Event("visit", browsing, Chain(), Call("goto"), place, page.url))
        self._pages[browsing] = page
        events.append(Event(kind, browsing, chain, call, place, page.url))
        return events[-1]

    def _asserted(self, place: str, statement: ast.Assert, names: dict[str, Any]) -> None:
        reads, self.tracer.reads = self.tracer.reads, []
        if len(reads) == 1 and self._transcript:
            page, chain, read, result = reads[0]
            if said := as_expectation(statement, chain, read, result, names):
                with self._unheard():
                    self._expected(page, *said, place)
                return
        self._note(f"`{ast.unparse(statement)}` is not carried over. Write it as a claim.", place)

    def _went_past(self, place: str, library: str) -> None:
        if not self.is_in_a_fixture:  # there it shows by what it changes
            self._note(f"the call of {library}, past the browser, is not carried over.", place)

    def _note(self, text: str, place: str = "") -> None:
        if self._transcript:
            self._transcript.note(place or self.tracer.place(), text)


def _inner(subject: Any) -> Any:
    inner = subject._impl_obj
    return getattr(inner, "_actual_page", None) or getattr(inner, "_actual_locator", None) or inner


def _chain_of(subject: Any) -> Chain | None:
    is_page = isinstance(subject, Page | api.PageAssertions)
    return Chain() if is_page else getattr(_inner(subject), _CHAIN, None)


def _page_of(subject: Any) -> Any:
    inner = _inner(subject)
    frame = getattr(inner, "_frame", None)
    return api.mapping.from_impl(frame.page if frame else inner) if _chain_of(subject) else None  # type: ignore[attr-defined]


def _as_kept(value: Any) -> Any:
    return _chain_of(value) if isinstance(value, Locator) else value


def _dismiss_if_unheeded(dialog: api.Dialog) -> None:
    """As Playwright does where nobody listens."""
    page = dialog.page
    if page and not page._impl_obj.listeners("dialog"):
        if len(page.context._impl_obj.listeners("dialog")) == 1:
            dialog.dismiss()
