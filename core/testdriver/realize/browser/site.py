"""Where an actor may go."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urljoin, urlsplit

from testdriver.addresses import origin_of

SAFE_METHODS = frozenset({"GET", "HEAD", "OPTIONS"})


@dataclass(frozen=True)
class Site:
    base_url: str
    origins: tuple[str, ...]
    is_read: Callable[[Any], bool]
    scripted: bool = False  # users' own Playwright code runs on it

    @cached_property
    def allowed(self) -> tuple[str, ...]:
        return tuple(map(origin_of, (self.base_url, *self.origins)))

    def allows(self, url: str) -> bool:
        return origin_of(url) in self.allowed

    def is_home(self, url: str) -> bool:
        """Another app may live beside the path that `base_url` ends in."""
        base = urlsplit(self.base_url).path.rstrip("/")
        is_below = f"{urlsplit(url).path}/".startswith(f"{base}/")
        return self.allows(url) and (is_below or origin_of(url) != self.allowed[0])

    def url(self, path: str) -> str:
        """As httpx joins them: a path is below `base_url`, also when that has a path itself."""
        if urlsplit(path).scheme in ("http", "https"):
            return path
        return f"{self.base_url.rstrip('/')}/{path.lstrip('/')}"

    @staticmethod
    def join(url: str, location: str) -> str:
        return urljoin(url, location)
