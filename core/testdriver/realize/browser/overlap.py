"""Overlaps browser work. Playwright's sync API is one thread, but it waits in greenlets.

That takes two private parts of Playwright. They are used only on the releases where they are known
to work, so a newer one is slower and never wrong.
"""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from importlib.metadata import version
from typing import Any

from greenlet import greenlet
from playwright.sync_api import Browser, Page

from testdriver.timelimit import time_limit

_NEWEST_KNOWN = (1, 66)


def side_by_side(browser: Browser, jobs: Sequence[Callable[[], object]], seconds: float) -> None:
    """For head starts only: a job that fails is dropped, and its work is done again later."""
    dispatcher = _private(browser, "_dispatcher_fiber")
    if dispatcher is None or len(jobs) < 2:
        return
    loop, home, waiting = asyncio.get_running_loop(), greenlet.getcurrent(), list(jobs)

    def work(job: Callable[[], object]) -> None:
        with suppress(Exception):
            job()
        if job in waiting:
            waiting.remove(job)
            loop.call_soon(home.switch)

    for job in jobs:
        loop.call_soon(greenlet(partial(work, job), parent=dispatcher).switch)
    with suppress(TimeoutError), time_limit(seconds):
        while waiting and not dispatcher.dead:
            dispatcher.switch()
    waiting.clear()


def in_background(browser: Browser, job: Callable[[], object]) -> None:
    """It goes on whenever other work waits for the browser. If it fails, it is dropped."""

    def work() -> None:
        with suppress(Exception):
            job()

    if dispatcher := _private(browser, "_dispatcher_fiber"):
        asyncio.get_running_loop().call_soon(greenlet(work, parent=dispatcher).switch)


def listen(page: Page, seconds: float) -> None:
    """Let the browser's events in. Playwright's own timeout costs a round trip to its driver."""
    if run := _private(page, "_sync"):
        run(asyncio.sleep(seconds))
    else:
        page.wait_for_timeout(seconds * 1000)


def _private(holder: object, name: str) -> Any:
    return getattr(holder, name, None) if _release() <= _NEWEST_KNOWN else None


@cache
def _release() -> tuple[int, ...]:
    return tuple(map(int, version("playwright").split(".")[:2]))
