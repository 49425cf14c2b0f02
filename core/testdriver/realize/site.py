"""Where an actor may go."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urljoin, urlsplit

SAFE_METHODS = frozenset({"GET", "HEAD", "OPTIONS"})


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    usual = {"http": 80, "https": 443}.get(parts.scheme)
    port = f":{parts.port}" if parts.port not in (None, usual) else ""
    return f"{parts.scheme}://{parts.hostname}{port}"


def is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    return host in ("localhost", "127.0.0.1", "::1") or host.endswith(".localhost")


@dataclass(frozen=True)
class Site:
    base_url: str
    origins: tuple[str, ...]
    is_read: Callable[[Any], bool]
    scripted: bool = False  # users' own Playwright code runs on it

    def allows(self, url: str) -> bool:
        return origin_of(url) in map(origin_of, (self.base_url, *self.origins))

    def url(self, path: str) -> str:
        """As httpx joins them: a path is below `base_url`, also when that has a path itself."""
        if urlsplit(path).scheme in ("http", "https"):
            return path
        return f"{self.base_url.rstrip('/')}/{path.lstrip('/')}"

    @staticmethod
    def join(url: str, location: str) -> str:
        return urljoin(url, location)
