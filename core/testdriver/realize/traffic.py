"""Every request of one actor's browser passes through here: to be noted, held back or kept home."""

import json
import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import parse_qs, unquote, urlsplit

from playwright.sync_api import BrowserContext, Error, Request, Response, Route, WebError

from testdriver.evidence.redaction import keep_token, scrub
from testdriver.evidence.surface import Exchange
from testdriver.realize.payloads import OPERATION, Payload, payload_of
from testdriver.realize.site import SAFE_METHODS, Site, origin_of
from testdriver.realize.text import route

_AWAITED = ("document", "xhr", "fetch", "script", "stylesheet")
_LONG_POLL = 4  # seconds after which a read is taken for one that is meant to stay open
_TELEMETRY = re.compile(r"\b(analytics|telemetry|metrics|beacon|heartbeat|ping|csp-report|rum)\b")
_endless: set[str] = set()  # long polls and workers' scripts, which are waited for only once


@dataclass
class Sent:
    method: str
    path: str
    is_write: bool
    is_page: bool
    held: bool = False
    status: int | None = None
    payload: Payload = field(default=(), repr=False)

    @property
    def ending(self) -> str:
        """The last part of its address, or the name of its GraphQL mutation."""
        return dict(self.payload).get(OPERATION) or self.path.rstrip("/").rpartition("/")[2]

    def route(self, values: Mapping[str, str]) -> str:
        return f"{self.method} {route(self.path, values)}"

    def as_evidence(self) -> Exchange:
        return Exchange(method=self.method, path=self.path, status=self.status, held=self.held)


Permit = Callable[[Sent], bool]


def everything(_: Sent) -> bool:
    return True


def nothing(_: Sent) -> bool:
    return False


class Traffic:
    def __init__(self, context: BrowserContext, site: Site, headers: dict[str, str]) -> None:
        self.permit: Permit = everything
        self.sent: list[Sent] = []
        self.errors: list[str] = []
        self.refused_origins: list[str] = []
        self.authorization = ""
        self.events = 0  # grows whenever a request starts or ends
        self.spoiled = False  # something was held back, so the page's errors are our doing
        self.leaving = False  # we are opening another page, which cuts this one's requests off
        self.stayed = False  # a navigation was held back, and the page still waits for it
        self._site = site
        self._headers = headers
        self._open: dict[Request, float] = {}
        self._noted: dict[Request, Sent] = {}
        context.route("**/*", self._decide)
        context.on("response", self._answered)
        context.on("requestfinished", self._ended)
        context.on("requestfailed", self._ended)
        context.on("weberror", self._crashed)

    @property
    def busy(self) -> bool:
        now = time.monotonic()
        for request in [request for request, until in self._open.items() if until < now]:
            del self._open[request]
            if request.method == "GET" and not request.is_navigation_request():
                _endless.add(_without_query(request))
        return bool(self._open)

    def add_headers(self, headers: Mapping[str, str]) -> None:
        self._headers.update(headers)
        self.authorization = headers.get("authorization", self.authorization)

    def forget_open_requests(self) -> None:
        self._open.clear()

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
            elif self._headers and self._site.allows(request.url):
                self._send_with_headers(intercepted)
            else:
                intercepted.continue_()

    def _send_with_headers(self, intercepted: Route) -> None:
        """Headers that are added to a request follow its redirects, so those are taken singly."""
        headers = {**self._headers, **intercepted.request.headers}
        if intercepted.request.resource_type == "eventsource":
            intercepted.continue_(headers=headers)
            return
        answer = intercepted.fetch(headers=headers, max_redirects=0)
        for _ in range(10):
            target = self._site.join(answer.url, answer.headers.get("location", ""))
            if answer.status not in (301, 302, 303) or not self._site.allows(target):
                break
            if intercepted.request.is_navigation_request():
                onward = (
                    f"<script>location.replace({json.dumps(target).replace('<', '%3C')})</script>"
                )
                intercepted.fulfill(status=200, content_type="text/html", body=onward)
                return
            answer = intercepted.fetch(url=target, method="GET", headers=headers, max_redirects=0)
        intercepted.fulfill(response=answer)

    def _may_leave(self, request: Request) -> bool:
        unsafe = request.method not in SAFE_METHODS
        if not self._site.allows(request.url):
            leaving = request.is_navigation_request() and _is_top_level(request)
            if unsafe or leaving:
                self.refused_origins.append(origin_of(request.url))
                return False
        elif request.resource_type in ("document", "xhr", "fetch") or unsafe:
            if not self._note(request, unsafe and not self._only_reads(request)):
                return False
        if request.resource_type in _AWAITED and _without_query(request) not in _endless:
            patience = 30 if unsafe or request.is_navigation_request() else _LONG_POLL
            self._open[request] = time.monotonic() + patience
            self.events += 1
        return True

    def _note(self, request: Request, changes: bool) -> bool:
        path = scrub(unquote(urlsplit(request.url).path))
        if authorization := request.headers.get("authorization"):
            self.authorization = authorization
            keep_token(authorization.rpartition(" ")[2])
        chatter = request.resource_type == "ping" or bool(_TELEMETRY.search(path))
        if changes and chatter:
            return self.permit is everything
        sent = Sent(request.method, path, changes, request.is_navigation_request())
        sent.payload = payload_of(request.url, request.post_data_buffer) if changes else ()
        sent.held = changes and not self.permit(sent)
        self.spoiled = self.spoiled or sent.held
        self.sent.append(sent)
        self._noted[request] = sent
        return not sent.held

    def _only_reads(self, request: Request) -> bool:
        try:
            return _is_graphql_query(request) or bool(self._site.is_read(request))
        except Exception:  # when in doubt, it writes
            return False

    def _answered(self, response: Response) -> None:
        request = response.request
        origin = request
        while origin.redirected_from:
            origin = origin.redirected_from
        sent = self._noted.get(origin)
        if sent and not sent.held and (sent.status is None or not sent.is_write):
            sent.status = response.status
        if response.status >= 500 and self._site.allows(response.url):
            path = route(scrub(urlsplit(response.url).path))
            self.errors.append(f"server error: {request.method} {path} answered {response.status}")
        if request.resource_type in ("xhr", "fetch") and "event-stream" in response.headers.get(
            "content-type", ""
        ):
            self._open.pop(request, None)
        if request.redirected_from and request.resource_type in _AWAITED:
            self._open[request] = time.monotonic() + _LONG_POLL

    def _ended(self, request: Request) -> None:
        self.events += self._open.pop(request, None) is not None
        if request.resource_type == "script" and not request.failure:
            _endless.discard(_without_query(request))  # it was only slow

    def _crashed(self, crash: WebError) -> None:
        message = scrub(crash.error.message).partition("\n")[0][:160]
        cut_off = self.refused_origins or self.leaving
        ours = self.spoiled or (cut_off and re.search("fetch|network", message, re.I))
        if not ours:
            self.errors.append("uncaught page error: " + re.sub(r"\d+", "#", message))


def _without_query(request: Request) -> str:
    return request.url.partition("?")[0]


def _is_top_level(request: Request) -> bool:
    try:
        return request.frame.parent_frame is None
    except Error:  # a new tab, which has no frame yet
        return True


def _is_graphql_query(request: Request) -> bool:
    body = request.post_data or ""
    try:
        parsed = json.loads(body)
    except ValueError:
        parsed = {"query": parse_qs(body).get("query", [body])[0]}
    operations = parsed if isinstance(parsed, list) else [parsed]
    queries = [op.get("query") if isinstance(op, dict) else None for op in operations]
    return bool(queries) and all(
        isinstance(query, str)
        and re.match(r"\s*(#.*\s+)*(query\b[^{]*\{|fragment\b|\{\s*[A-Za-z_])", query)
        and not re.search(r"(^|\})\s*(#.*\s+)*mutation\b", query)
        for query in queries
    )
