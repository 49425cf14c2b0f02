"""A Flask app's own log of the writes that it got, each with the change of state that it made.

`POST {channel}/writes` hands over the log so far and begins a new one. Until it is first asked
for, none is kept. The channel's own requests are left out, but a reset leaves a mark.
"""

import json
import threading
from collections.abc import Callable, Iterator
from typing import Any

from flask import Flask, Response, g, request

Leaves = dict[str, str]
Change = dict[str, str | None]  # a place, and its new value as JSON; `None` where it is gone
_READS = ("GET", "HEAD", "OPTIONS")


def leaves(value: Any, place: str = "") -> Iterator[tuple[str, str]]:
    """Rows go by their ids where they have them, so that a removal moves no other row."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from leaves(inner, f"{place}/{key}")
    elif isinstance(value, list | tuple):
        for index, inner in enumerate(value):
            key = inner.get("id", index) if isinstance(inner, dict) else index
            yield from leaves(inner, f"{place}/{key}")
    else:
        yield place, json.dumps(value, default=str)


def change_between(before: Leaves, after: Leaves) -> Change:
    return {
        place: after.get(place) for place in before | after if before.get(place) != after.get(place)
    }


class WriteLog:
    def __init__(self, app: Flask, channel: str, state: Callable[[], Any]) -> None:
        self._channel, self._state = channel, state
        self._entries: list[dict[str, Any]] = []
        self._text: str | None = None
        self._writing = 0
        self._lock = threading.Lock()
        # First, since an app's own hook may answer a request by itself.
        app.before_request_funcs.setdefault(None, []).insert(0, self._arrived)
        app.after_request(self._answered)
        app.add_url_rule(f"{channel}/writes", "writes", self._hand_over, methods=["POST"])

    def _hand_over(self) -> list[dict[str, Any]]:
        with self._lock:
            entries, self._entries = self._entries, []
            self._take_change()
        return entries

    def _arrived(self) -> None:
        g.is_write = request.method not in _READS
        g.body = request.get_data()
        with self._lock:
            self._writing += g.is_write

    def _answered(self, response: Response) -> Response:
        with self._lock:
            self._writing -= g.is_write
            # A read that ends while a write is under way must not be blamed for its change.
            if self._text is None or (self._writing and not g.is_write):
                return response
            change = self._take_change()
            if request.path == f"{self._channel}/reset":
                self._entries.append({"reset": True})
            elif (change or g.is_write) and not request.path.startswith(f"{self._channel}/"):
                self._entries.append(_entry(response.status_code, change))
        return response

    def _take_change(self) -> Change:
        before, self._text = self._text, json.dumps(self._state(), default=str)
        if before is None or before == self._text:
            return {}
        return change_between(*(dict(leaves(json.loads(text))) for text in (before, self._text)))


def _entry(status: int, change: Change) -> dict[str, Any]:
    return {
        "method": request.method,
        "path": request.full_path.removesuffix("?"),
        "fields": request.get_json(silent=True) or request.form.to_dict(flat=False),
        "status": status,
        "change": change,
        # With these it can be sent again.
        "headers": {n: v for n, v in request.headers.items() if n not in ("Host", "Connection")},
        "body": g.body.decode("latin-1"),
    }
