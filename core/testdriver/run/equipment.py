"""What runs share and is slow to start: the browser, the verifiers and the launched app."""

import asyncio
import atexit
import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from typing import TYPE_CHECKING

from testdriver.access import shared_tls
from testdriver.addresses import keep_off_proxies
from testdriver.judge.fleet import Fleet
from testdriver.project import Project
from testdriver.realize.browser.chromium import Chromium
from testdriver.run.hosting import Host

if TYPE_CHECKING:
    from testdriver.run.drive.borrowing import SharedPaths


class Equipment:
    def __init__(self, project: Project, *, headed: bool = False, trace: bool = False) -> None:
        traces = project.private_folder / "traces" if trace else None
        keep_off_proxies()
        self.project = project
        self.chromium = Chromium(project.browser, headed=headed, traces=traces)
        self.fleet = Fleet(project.settings.verifier_seconds)
        self.host = Host()
        self.atlases: dict[str, dict[str, frozenset[str]]] = {}  # what each actor's searches saw
        threading.Thread(target=shared_tls).start()  # while the browser starts

    @cached_property
    def shared_paths(self) -> "SharedPaths":
        from testdriver.run.drive.borrowing import (
            SharedPaths,  # a crystallized test loads no search
        )

        return SharedPaths(self.project.root)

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


@cache
def set_imports_aside() -> None:
    """Once, before any test has run: collecting the libraries' objects costs 0.3 s at exit."""
    gc.freeze()


_shared: list[Equipment] = []
_playwrights_loop: asyncio.AbstractEventLoop | None = None


@contextmanager
def shared_equipment(project: Project) -> Iterator[Equipment]:
    """One set for all the tests of a pytest process."""
    with _our_loop():
        if _shared and _shared[0].project != project:
            _shared.pop().close()
        if not _shared:
            _shared.append(Equipment(project))
        yield _shared[0]


@atexit.register
def close_shared() -> None:
    with _our_loop():
        while _shared:
            _shared.pop().close()


@contextmanager
def _our_loop() -> Iterator[None]:
    """Playwright keeps its event loop marked as running, and other tests may have their own."""
    global _playwrights_loop
    theirs = asyncio._get_running_loop()
    asyncio._set_running_loop(_playwrights_loop)
    try:
        yield
    finally:
        _playwrights_loop = asyncio._get_running_loop()
        asyncio._set_running_loop(theirs)
