"""A request as Chromium reports it at the checkpoint."""

import base64
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl


@dataclass(frozen=True)
class Outgoing:
    """It reads like Playwright's `Request`, since `World.is_read` may be asked about it."""

    method: str
    url: str
    resource_type: str
    is_redirect: bool
    headers: dict[str, str] = field(repr=False)
    post_data_buffer: bytes = field(repr=False)

    @classmethod
    def paused(cls, event: Mapping[str, Any]) -> "Outgoing":
        request = event["request"]
        parts = (part.get("bytes", "") for part in request.get("postDataEntries", ()))
        return cls(
            request["method"],
            request["url"],
            event["resourceType"].lower(),
            "redirectedRequestId" in event,
            {name.lower(): value for name, value in request["headers"].items()},
            b"".join(map(base64.b64decode, parts)),
        )

    @property
    def post_data(self) -> str:
        return self.post_data_buffer.decode()

    @property
    def post_data_json(self) -> Any:
        is_form = "x-www-form-urlencoded" in self.headers.get("content-type", "")
        return dict(parse_qsl(self.post_data)) if is_form else json.loads(self.post_data)

    def is_navigation_request(self) -> bool:
        return self.resource_type == "document"

    def own_headers(self, *without: str) -> dict[str, str]:
        """Cookies are left to the browser, which adds the current ones as it sends."""
        return {k: v for k, v in self.headers.items() if k not in ("cookie", *without)}
