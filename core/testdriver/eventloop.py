"""Playwright's sync API leaves its event loop marked as running, also between its calls."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def no_running_loop() -> Iterator[None]:
    """For users' code: `asyncio.run()` and Django's ORM refuse to work where a loop is running."""
    marked = asyncio._get_running_loop()
    asyncio._set_running_loop(None)
    try:
        yield
    finally:
        if marked:  # otherwise the block may have started Playwright, whose mark must stay
            asyncio._set_running_loop(marked)
