"""Tells a read that is meant to stay open from one that was slow once."""

import math
import time

from playwright.sync_api import Request

SECONDS = 4  # for which a read is waited for
_AT_ONCE = 1  # seconds within which a long poll asks again


class LongPolls:
    """And workers' scripts, which never report their end. Each is waited for only once."""

    def __init__(self) -> None:
        self._addresses: set[str] = set()
        self._overdue: dict[str, Request] = {}
        self._answered: dict[str, float] = {}  # when, for those that came late

    def include(self, request: Request) -> bool:
        """Ask once for each request, as it begins."""
        if not _may_poll(request):
            self._answered.clear()  # what is asked next is asked because of this
            return False
        address = _without_query(request)
        if time.monotonic() - self._answered.pop(address, -math.inf) < _AT_ONCE:
            self._addresses.add(address)
        return address in self._addresses

    def overdue(self, request: Request) -> None:
        if _may_poll(request):
            self._addresses.add(_without_query(request))
            self._overdue[_without_query(request)] = request

    def ended(self, request: Request) -> None:
        address, is_a_script = _without_query(request), request.resource_type == "script"
        if request.failure or not (is_a_script or self._overdue.get(address) is request):
            return
        self._overdue.pop(address, None)
        self._addresses.discard(address)
        # By the browser's own clock, since we may not have been listening when it ended.
        if not is_a_script and request.timing["responseEnd"] >= SECONDS * 1000:
            self._answered[address] = time.monotonic()


def _may_poll(request: Request) -> bool:
    return request.method == "GET" and not request.is_navigation_request()


def _without_query(request: Request) -> str:
    return request.url.partition("?")[0]
