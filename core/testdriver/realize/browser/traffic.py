"""Every request of one actor's browser passes through here: to be noted, held back or kept home.

None is ever sent anew from Python. The browser sends each one itself, with at most the actor's
headers added, at the checkpoint.
"""

import json
import math
import re
import secrets
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from importlib.resources import files
from typing import Literal
from urllib.parse import unquote, urlsplit

from playwright.sync_api import BrowserContext, Error, Request, Response, Route, WebError

from testdriver.addresses import origin_of
from testdriver.evidence.redaction import keep_token, scrub
from testdriver.evidence.surface import Exchange
from testdriver.realize.browser import long_polls
from testdriver.realize.browser.outgoing import Outgoing
from testdriver.realize.browser.overlap import listen
from testdriver.realize.browser.site import SAFE_METHODS, Site
from testdriver.realize.page.request import (
    Payload,
    Sent,
    is_chatter,
    is_graphql_query,
    only_keeps_in_touch,
    payload_of,
)
from testdriver.realize.text import route

TAG = "x-testdriver-actor"  # says whose a request is, and is taken off at the checkpoint

_AWAITED = ("document", "xhr", "fetch", "script", "stylesheet")
_BEACONS = ("ping", "cspreport", "cspviolationreport")
_SLOWEST = 30  # seconds for which a write or a page is waited for
_MOST_READS = 60  # in the evidence of one action
_BASIC_AUTH = (
    "the site answered 401 and asks for basic auth: give its name and password in base_url, "
    "or as http_credentials in browser_options"
)
_CERTIFICATE = (
    "the site's certificate is not trusted: install its authority, "
    "or set ignore_https_errors in browser_options"
)
_WORKER = "the page registers a service worker, and those are blocked"
_ANSWERED = 101  # a message has no status, so it is given its socket's
_long_polls = long_polls.LongPolls()  # for all actors and scenarios


Permit = Callable[[Sent], bool]  # asked about reads too, since some links write


def everything(_: Sent) -> bool:
    return True


def nothing(sent: Sent) -> bool:
    return not sent.is_write


def carrier(sent: Sequence[Sent]) -> Sent | None:
    """The request that carried an action: its last write, unless that only reports on another."""
    writes = [each for each in sent if each.is_write and not each.held]
    meant = [each for each in writes if not is_chatter(each.path)]
    return next(reversed(meant or writes or sent), None)


class Traffic:
    def __init__(self, context: BrowserContext, site: Site, headers: dict[str, str]) -> None:
        self.permit: Permit = everything
        self.sent: list[Sent] = []
        self.beacons: list[Sent] = []  # apart, since a dead button may still send one
        self.errors: list[str] = []
        self.refused_origins: dict[str, float] = {}  # each with when it last was
        self.authorization = ""
        self.basic_auth: dict[str, str] = {}  # by origin, where the browser does not answer itself
        self.tag = secrets.token_hex(8)
        self.events = 0  # grows whenever a request starts or ends
        self.spoiled = False  # something was held back, so the page's errors are our doing
        self.leaving = False  # we are opening another page, which cuts this one's requests off
        self.stayed = False  # a navigation was held back, and the page still waits for it
        self.has_a_worker = False
        self.late_scripts: set[Request] = set()  # no longer waited for, and still on their way
        self._unanswered: dict[Sent, tuple[str, float]] = {}  # messages: to where, until when
        self._one_way: set[str] = set()  # sockets that have left a message unanswered
        self._context = context
        self._site = site
        self._headers: dict[str, str] = {}
        self._open: dict[Request, float] = {}
        self._noted: dict[Request, Sent] = {}
        self._expected: dict[Request, float] = {}  # on their way to the checkpoint, until when
        self._authorizations: dict[str, set[str]] = {}  # what the page itself sent, by origin
        self._frames_guarded = False
        self._challenged = -1.0  # when a page last asked for basic auth
        self._distrusted = -1.0  # when a page's certificate was last refused
        self._typed_abroad: dict[str, float] = {}
        self._take_headers(headers)
        context.route("**/*", self._decide)
        context.expose_function("__testdriverSocket", self._over_a_socket)
        context.on("request", self._redirected)
        context.on("response", self._answered)
        context.on("requestfinished", self._ended)
        context.on("requestfailed", self._ended)
        context.on("weberror", self._crashed)

    @property
    def busy(self) -> bool:
        now = time.monotonic()
        for request in [request for request, until in self._open.items() if until < now]:
            del self._open[request]
            _long_polls.overdue(request)
            if request.resource_type == "script" and self._site.allows(request.url):
                self.late_scripts.add(request)
        self._one_way |= {to for s, (to, at) in self._unanswered.items() if s.is_write and at < now}
        return bool(self._open) or any(until > now for _, until in self._unanswered.values())

    @property
    def has_headers(self) -> bool:
        return bool(self._headers or self.basic_auth)

    def add_headers(self, headers: Mapping[str, str]) -> None:
        self._take_headers(headers)
        self.authorization = headers.get("authorization", self.authorization)

    def forget_open_requests(self) -> None:
        self._open.clear()
        self._unanswered.clear()
        self.late_scripts.clear()

    def close(self) -> None:
        """Nothing is recorded from here on, so what a page sends as it closes is held."""
        self.permit = nothing

    def answer_to(self, sent: Sequence[Sent]) -> int | None:
        """The status of the request that carried an action. A slow one is waited for."""
        last = carrier(sent)
        while last and last.is_write and last.status in (None, 307, 308) and self._awaits(last):
            listen(self._context.pages[-1], 0.02)
        return last.status if last else None

    def exchanges_since(self, began: float) -> tuple[Exchange, ...]:
        """For the evidence: every request that could change something, and the last reads."""
        sent = sorted((s for s in self.sent + self.beacons if s.at >= began), key=lambda s: s.at)
        early = set([s for s in sent if not s.is_write][:-_MOST_READS])
        return tuple(each.as_evidence() for each in sent if each not in early)

    def asked_for_basic_auth(self, since: float) -> bool:
        return self._challenged >= since

    def explained(self, problem: str, began: float) -> str:
        """An action's problem, with what stood in its way. Typing abroad is a problem in itself."""
        if typed := [origin for origin, at in self._typed_abroad.items() if at >= began]:
            return f"nothing is typed into a frame of {typed[0]}, which is not in World.origins"
        if not problem:
            return ""
        if self.asked_for_basic_auth(began):
            return f"{_BASIC_AUTH}; {problem}"
        if self._distrusted >= began:
            return f"{_CERTIFICATE}; {problem}"
        problem += f"; {_WORKER}" * self.has_a_worker
        refused = (origin for origin, at in self.refused_origins.items() if at >= began)
        unnamed = ", ".join(origin for origin in refused if origin not in problem)
        return f"{unnamed} is not in World.origins; {problem}" if unnamed else problem

    def expects(self, outgoing: Outgoing) -> bool:
        return self._announced(outgoing) is not None

    def passage_of(self, outgoing: Outgoing) -> Literal["free", "through", "closed"]:
        """For a request at the checkpoint. It may pass "through" a place where it may not stay."""
        request = self._announced(outgoing)
        if request:
            del self._expected[request]
        unsafe = outgoing.method not in SAFE_METHODS
        if self._site.allows(outgoing.url):
            unseen = unsafe and not (request or outgoing.is_redirect)
            is_held = unseen and not self._note(outgoing, not self._only_reads(outgoing))
            return "closed" if is_held else "free"
        if unsafe:
            self.turn_back(outgoing)
            return "closed"
        if outgoing.is_navigation_request() and _is_top_level(request or outgoing):
            return "through"
        if outgoing.is_navigation_request():
            self._guard_frames()
        return "free"

    def turn_back(self, outgoing: Outgoing) -> None:
        self.refused_origins[origin_of(outgoing.url)] = time.monotonic()
        self.stayed |= outgoing.is_navigation_request()

    def headers_for(self, outgoing: Outgoing) -> dict[str, str]:
        """Playwright repeats a tagged request's headers after a redirect, where a browser would
        drop some. The actor's own are added to each hop anew, and only at home."""
        own = outgoing.own_headers(TAG)
        request = self._announced(outgoing)
        if request and _first(request).method != request.method:
            own = {name: value for name, value in own.items() if not name.startswith("content-")}
        if own.get("authorization") not in self._authorizations.get(origin_of(outgoing.url), ()):
            own.pop("authorization", None)
        if not self._site.allows(outgoing.url):
            return own
        login = self.basic_auth.get(origin_of(outgoing.url))
        return {**({"authorization": login} if login else {}), **self._headers, **own}

    def _take_headers(self, headers: Mapping[str, str]) -> None:
        """A browser would put its own cookies in the place of a Cookie header."""
        self._headers.update(headers)
        pairs = [pair.strip().partition("=") for pair in self._headers.pop("cookie", "").split(";")]
        for origin in self._site.allowed if pairs[0][0] else ():
            self._context.add_cookies(
                [{"name": name, "value": value, "url": origin} for name, _, value in pairs if name]
            )

    def _decide(self, intercepted: Route) -> None:
        request = intercepted.request
        with suppress(Error):  # the page may have gone meanwhile
            if not self._may_leave(request):
                # An empty answer leaves the page where it is; an abort would show an error page.
                if request.is_navigation_request():
                    intercepted.fulfill(status=204)
                    self.stayed = True
                else:
                    intercepted.abort()
                return
            self._expected[request] = math.inf
            if self.has_headers and self._site.allows(request.url):
                intercepted.continue_(headers={**request.headers, TAG: self.tag})
            else:
                intercepted.continue_()

    def _redirected(self, request: Request) -> None:
        if request.redirected_from:
            self._expected[request] = math.inf
            self._await(request)

    def _announced(self, outgoing: Outgoing) -> Request | None:
        wanted, now = (outgoing.method, outgoing.url), time.monotonic()
        waiting = (each for each, until in self._expected.items() if until > now)
        return next((each for each in waiting if (each.method, each.url) == wanted), None)

    def _may_leave(self, request: Request) -> bool:
        unsafe = request.method not in SAFE_METHODS
        if not self._site.allows(request.url):
            # A page may load its parts from anywhere. It may not write there, or move there.
            if unsafe or (request.is_navigation_request() and _is_top_level(request)):
                self.refused_origins[origin_of(request.url)] = time.monotonic()
                return False
        elif request.resource_type in ("document", "xhr", "fetch") or unsafe:
            if not self._note(request, unsafe and not self._only_reads(request)):
                return False
        self._await(request)
        return True

    def _over_a_socket(self, url: str, text: str, kind: str) -> bool:
        """Whether a message may go, or whether it was an answer. See js/channels.js."""
        url, is_routine = url.replace("ws", "http", 1), only_keeps_in_touch(text)
        if kind == "answer":
            for sent in [
                s for s, (to, _) in self._unanswered.items() if to == url and not is_routine
            ]:
                sent.status, self.events = _ANSWERED, self.events + 1
                del self._unanswered[sent]
                self._one_way.discard(url)
            return not is_routine
        message = Outgoing("WS", url, "websocket", False, {}, text.encode(errors="replace"))
        said = _words_of(payload_of(url, message.post_data_buffer))
        held = (_words_of(s.payload) for s in self.sent if s.held and s.method == "WS")
        # An app may keep what went unanswered, and send it again when it next opens.
        if is_routine or (kind == "unprompted" and not (said and said in held)):
            self.beacons.append(sent := Sent("WS", scrub(urlsplit(url).path), False, False))
        elif not self._site.allows(url):
            self.turn_back(message)
            return False
        elif self._note(message, not self._only_reads(message)):
            sent = self.sent[-1]
        else:
            return False
        if not is_routine and self._site.allows(url):
            is_awaited = kind == "prompted" and url not in self._one_way
            patience = long_polls.SECONDS if is_awaited else 0.3
            self._unanswered[sent] = url, time.monotonic() + patience
            self.events += 1
        return True

    def _guard_frames(self) -> None:
        """Only once a page has a foreign frame, since most have none."""

        def note(origin: str) -> None:
            self._typed_abroad[origin] = time.monotonic()

        if not self._frames_guarded:
            self._frames_guarded = True
            script = (files(__package__) / "js" / "abroad.js").read_text(encoding="utf-8")
            self._context.add_init_script(f"({script})({json.dumps(self._site.allowed)})")
            self._context.expose_function("__testdriverTypedAbroad", note)

    def _await(self, request: Request) -> None:
        if request.resource_type in _AWAITED and not _long_polls.include(request):
            counts = request.method not in SAFE_METHODS or request.is_navigation_request()
            self._open[request] = time.monotonic() + (_SLOWEST if counts else long_polls.SECONDS)
            self.events += 1

    def _awaits(self, sent: Sent) -> bool:
        is_open = any(self._noted.get(_first(request)) is sent for request in self._open)
        return (is_open or sent in self._unanswered) and self.busy and bool(self._context.pages)

    def _note(self, request: Request | Outgoing, changes: bool) -> bool:
        if authorization := request.headers.get("authorization"):
            self.authorization = authorization
            self._authorizations.setdefault(origin_of(request.url), set()).add(authorization)
            keep_token(authorization.rpartition(" ")[2])
        path = scrub(unquote(urlsplit(request.url).path))
        body = request.post_data_buffer if changes else None
        sent = Sent(request.method, path, changes, request.is_navigation_request())
        sent.payload = payload_of(
            request.url, body, request.headers.get("content-type", "").lower()
        )
        sent.is_beacon = request.resource_type in _BEACONS
        if isinstance(request, Request):
            self._noted[request] = sent
        sent.held = not self.permit(sent)
        self.spoiled |= sent.held and not sent.is_beacon
        (self.beacons if sent.is_beacon else self.sent).append(sent)
        return not sent.held

    def _only_reads(self, request: Request | Outgoing) -> bool:
        try:
            return is_graphql_query(request.post_data or "") or bool(self._site.is_read(request))
        except Exception:  # when in doubt, it writes
            return False

    def _answered(self, response: Response) -> None:
        request = response.request
        sent = self._noted.get(_first(request))
        if sent and not sent.held and self._site.allows(response.url):
            # Only a 307 or a 308 takes a write along. After the others, the app has answered it.
            if not sent.is_write or sent.status in (None, 307, 308):
                sent.status = response.status
        asks = response.status == 401 and response.headers.get("www-authenticate", "").lower()
        if asks and asks.startswith("basic") and request.is_navigation_request():
            self._challenged = time.monotonic()
        if response.status >= 500 and self._site.allows(response.url):
            path = route(scrub(urlsplit(response.url).path))
            self.errors.append(f"server error: {request.method} {path} answered {response.status}")
        if request.resource_type in ("xhr", "fetch") and "event-stream" in response.headers.get(
            "content-type", ""
        ):
            self._open.pop(request, None)

    def _ended(self, request: Request) -> None:
        self.events += self._open.pop(request, None) is not None
        self.late_scripts.discard(request)
        if self._expected.pop(request, None) and request.method not in SAFE_METHODS:
            self._expected[request] = time.monotonic() + 1  # it may outlive the page that has gone
        failure = request.failure if request.is_navigation_request() else None
        if failure == "net::ERR_INVALID_AUTH_CREDENTIALS":  # a 401 that nobody could answer
            self._challenged = time.monotonic()
        elif failure and failure.startswith("net::ERR_CERT_"):
            self._distrusted = time.monotonic()
        _long_polls.ended(request)

    def _crashed(self, crash: WebError) -> None:
        message = scrub(crash.error.message).partition("\n")[0][:160]
        cut_off = self.refused_origins or self.leaving
        ours = self.spoiled or (cut_off and re.search("fetch|network", message, re.I))
        if not ours:
            self.errors.append("uncaught page error: " + re.sub(r"\d+", "#", message))


def _words_of(payload: Payload) -> set[str]:
    return {value for _, value in payload if not any(map(str.isdigit, value))}


def _first(request: Request) -> Request:
    while request.redirected_from:
        request = request.redirected_from
    return request


def _is_top_level(request: Request | Outgoing) -> bool:
    try:
        return isinstance(request, Outgoing) or request.frame.parent_frame is None
    except Error:  # a new tab, which has no frame yet
        return True
