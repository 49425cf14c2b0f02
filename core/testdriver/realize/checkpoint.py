"""The last stop before the network, for what Playwright's routes never see.

A route is asked about a request once. It is not asked about the redirects that follow, a shared
worker's requests, or what a page sends as it is left. Chromium pauses all of those for whoever
listens on the whole browser, and sends them on itself, so bodies and streams stay untouched.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from playwright.sync_api import Browser, Error

from testdriver.realize.outgoing import Outgoing
from testdriver.realize.traffic import TAG, Traffic

_MAY_CARRY_DATA = [{"resourceType": kind} for kind in ("Document", "XHR", "Fetch", "Ping", "Other")]
_ALL = [{"urlPattern": "*"}]


class Checkpoint:
    def __init__(self, browser: Browser) -> None:
        self._devtools = browser.new_browser_cdp_session()
        self._traffics: list[Traffic] = []  # the one that was last heard from comes first
        self._frames: dict[str, Traffic] = {}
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
        request, ticket = Outgoing.paused(event), {"requestId": event["requestId"]}
        traffic = self._sender(request, event["frameId"])
        changes = {}
        if TAG in request.headers:
            headers = traffic.headers_for(request) if traffic else request.own_headers(TAG)
            changes["headers"] = [{"name": k, "value": v} for k, v in headers.items()]
        with suppress(Error):  # the page may have gone meanwhile
            if traffic is None or traffic.clears(request):
                self._devtools.send("Fetch.continueRequest", ticket | changes)
            elif request.is_navigation_request():
                # An empty answer leaves the page where it is; a failure would show an error page.
                self._devtools.send("Fetch.fulfillRequest", ticket | {"responseCode": 204})
            else:
                self._devtools.send("Fetch.failRequest", ticket | {"errorReason": "Failed"})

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
