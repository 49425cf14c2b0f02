"""What one actor's browser meets by the way: questions, files and the console.

It is kept for the observer. Nothing here steers a move.
"""

import json
from dataclasses import dataclass
from typing import Any

from playwright.sync_api import BrowserContext, ConsoleMessage, Download, Page, Response

from testdriver.evidence.calls import Call
from testdriver.realize.browser.traffic import Traffic

_PRESSED = "__testdriver "  # see js/shown.js
_MOST_MESSAGES = 50


@dataclass(frozen=True)
class Press:
    requests: int  # how many had been sent before it
    page: dict[str, Any] | None = None  # where it may have answered a question
    question: str = ""  # of a native dialog


@dataclass
class Heard:
    """A Playwright call of a demo."""

    call: Call
    after: int  # how many moves had been recorded when it began
    failure: str = ""


class Sightings:
    def __init__(self, context: BrowserContext, traffic: Traffic) -> None:
        self.presses: list[Press] = []
        self.alerts: list[str] = []
        self.downloads: list[Download] = []
        self.promised = 0  # downloads that have been set off
        self.console: list[str] = []
        self.left: list[dict[str, Any]] = []  # the page after a demo's last write, if it went on
        self.tail: list[Heard] | None = None  # what it did and expected from there
        self._traffic = traffic
        context.on("console", self._heard)
        context.on("response", self._answered)
        context.on("page", self._opened)
        for page in context.pages:
            self._opened(page)

    def forget(self) -> None:
        self.presses, self.alerts, self.downloads, self.console = [], [], [], []
        self.left, self.tail, self.promised = [], None, 0

    def asked(self, kind: str, message: str) -> None:
        if kind == "alert":
            self.alerts.append(message)
        elif kind in ("confirm", "prompt"):
            self.presses.append(Press(len(self._traffic.sent), question=message))

    def _opened(self, page: Page) -> None:
        page.on("download", lambda download: self.downloads.append(download))

    def _answered(self, response: Response) -> None:
        is_a_file = response.headers.get("content-disposition", "").startswith("attachment")
        if is_a_file and response.request.is_navigation_request():
            self.promised = max(self.promised, len(self.downloads), 1)

    def _heard(self, message: ConsoleMessage) -> None:
        text = message.text
        if text == f"{_PRESSED}saves":
            self.promised += 1
        elif text == f"{_PRESSED}worker":
            self._traffic.has_a_worker = True
        elif text.startswith(_PRESSED):
            self.presses.append(Press(len(self._traffic.sent), json.loads(text[len(_PRESSED) :])))
        elif len(self.console) < _MOST_MESSAGES:
            self.console.append(f"{message.type}: {text}")
