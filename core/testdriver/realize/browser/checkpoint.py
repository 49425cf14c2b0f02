"""The last stop before the network, for what Playwright's routes never see.

A route is asked about a request once. It is not asked about the redirects that follow, a shared
worker's requests, or what a page sends as it is left. Chromium pauses all of those for whoever
listens on the whole browser, and sends them on itself, so bodies and streams stay untouched.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from playwright.sync_api import Browser, Error

from testdriver.realize.browser.outgoing import Outgoing
from testdriver.realize.browser.traffic import TAG, Traffic

_MAY_CARRY_DATA = [{"resourceType": kind} for kind in ("Document", "XHR", "Fetch", "Ping", "Other")]
_ALL = [{"urlPattern": "*"}]
_REDIRECTS = (301, 302, 303, 307, 308)
_FILES = re.compile(r"text/csv|application/(octet-stream|pdf|zip|gzip|vnd\.)")


class Checkpoint:
    def __init__(self, browser: Browser) -> None:
        self._devtools = browser.new_browser_cdp_session()
        self._traffics: list[Traffic] = []  # the one that was last heard from comes first
        self._frames: dict[str, Traffic] = {}
        self._outings: dict[str, Traffic] = {}  # navigations abroad, whose answer will decide
        self._patterns: list[dict[str, str]] = []
        self._devtools.on("Fetch.requestPaused", self._paused)
        self._listen()

    def watch(self, traffic: Traffic) -> None:
        """Call it again when the traffic has gained headers."""
        if traffic not in self._traffics:
            self._traffics.append(traffic)
        self._listen()

    def forget(self, traffic: Traffic) -> None:
        self._traffics = [other for other in self._traffics if other is not traffic]
        self._frames = {id: other for id, other in self._frames.items() if other is not traffic}

    def _listen(self) -> None:
        """Images and scripts are stopped only while someone's headers must be put on them."""
        patterns = _ALL if any(each.has_headers for each in self._traffics) else _MAY_CARRY_DATA
        if patterns is not self._patterns:
            self._patterns = patterns
            self._devtools.send("Fetch.enable", {"patterns": patterns})

    def _paused(self, event: Mapping[str, Any]) -> None:
        request, ticket = Outgoing.paused(event), event["requestId"]
        with suppress(Error):  # the page may have gone meanwhile
            if ticket in self._outings:
                self._landing(self._outings.pop(ticket), request, event)
                return
            traffic = self._sender(request, event["frameId"])
            changes: dict[str, Any] = {}
            if TAG in request.headers:
                headers = traffic.headers_for(request) if traffic else request.own_headers(TAG)
                changes["headers"] = [{"name": k, "value": v} for k, v in headers.items()]
            passage = traffic.passage_of(request) if traffic else "free"
            if traffic and passage == "through":
                self._outings[ticket], changes["interceptResponse"] = traffic, True
            if passage == "closed":
                self._stop(request, ticket)
            else:
                self._devtools.send("Fetch.continueRequest", {"requestId": ticket, **changes})

    def _landing(self, traffic: Traffic, request: Outgoing, event: Mapping[str, Any]) -> None:
        """A redirect may pass through a foreign origin or fetch a file there. It may not stay."""
        headers = {h["name"].lower(): h["value"].lower() for h in event.get("responseHeaders", ())}
        goes_on = event.get("responseStatusCode") in _REDIRECTS and "location" in headers
        is_a_file = headers.get("content-disposition", "").startswith("attachment")
        if goes_on or is_a_file or _FILES.match(headers.get("content-type", "")):
            self._devtools.send("Fetch.continueRequest", {"requestId": event["requestId"]})
        else:
            traffic.turn_back(request)
            self._stop(request, event["requestId"])

    def _stop(self, request: Outgoing, ticket: str) -> None:
        """An empty answer leaves the page where it is; a failure would show an error page."""
        if request.is_navigation_request():
            self._devtools.send("Fetch.fulfillRequest", {"requestId": ticket, "responseCode": 204})
        else:
            self._devtools.send("Fetch.failRequest", {"requestId": ticket, "errorReason": "Failed"})

    def _sender(self, request: Outgoing, frame: str) -> Traffic | None:
        """Chromium does not say whose it is. Headers go by the tag alone, which cannot mislead."""
        if tag := request.headers.get(TAG):
            sender = next((each for each in self._traffics if each.tag == tag), None)
        else:
            known = [self._frames[frame]] if frame in self._frames else []
            likely = [*known, *self._traffics]
            sender = next((each for each in likely if each.expects(request)), None)
            if sender is None:
                return next(iter(likely), None)
        if sender:
            self._frames[frame] = sender
            self._traffics.sort(key=lambda each: each is not sender)
        return sender
