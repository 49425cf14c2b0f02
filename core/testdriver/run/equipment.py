"""What runs share and is slow to start: the browser, the verifiers and the launched app."""

import asyncio
import atexit
from collections.abc import Iterator
from contextlib import contextmanager

from testdriver.judge.fleet import Fleet
from testdriver.project import Project
from testdriver.realize.browser import Chromium
from testdriver.run.hosting import Host


class Equipment:
    def __init__(self, project: Project, *, headed: bool = False) -> None:
        self.project = project
        self.chromium = Chromium(project.browser, headed=headed)
        self.fleet = Fleet(project.settings.verifier_seconds)
        self.host = Host()

    def __enter__(self) -> "Equipment":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        try:
            self.fleet.close()
            self.host.close()
        finally:
            self.chromium.close()


_shared: list[Equipment] = []


@contextmanager
def shared_equipment(project: Project) -> Iterator[Equipment]:
    """One set for all the tests of a pytest process."""
    # Playwright leaves its event loop marked as running. Other tests may have one of their own,
    # so each side is shown only its own.
    theirs = asyncio._get_running_loop()
    asyncio._set_running_loop(None)
    try:
        if _shared and _shared[0].project != project:
            _shared.pop().close()
        if not _shared:
            _shared.append(Equipment(project))
        yield _shared[0]
    finally:
        asyncio._set_running_loop(theirs)


@atexit.register
def close_shared() -> None:
    while _shared:
        _shared.pop().close()
