"""Playwright's driver, a Node process. It takes as long to start as our own imports do."""

import asyncio
import atexit
import os
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from playwright.sync_api import Playwright, sync_playwright

_CACHE = "NODE_COMPILE_CACHE"  # Node's own bytecode; it does without where it cannot write
_early: list[tuple[Playwright, asyncio.AbstractEventLoop | None]] = []


def start_driver() -> Playwright:
    if _early and threading.current_thread() is threading.main_thread():
        driver, loop = _early.pop()
        asyncio._set_running_loop(loop)
        return driver
    is_ours = _CACHE not in os.environ
    os.environ.setdefault(_CACHE, str(Path(__file__).with_name("__pycache__") / "node"))
    try:
        return sync_playwright().start()
    finally:
        if is_ours:  # the app under test may be Node's too
            del os.environ[_CACHE]


def start_while_importing(modules: Sequence[str]) -> None:
    """For the next `start_driver`. What fails here is left to fail where it is needed."""
    if _early or asyncio._get_running_loop():
        return
    importing = threading.Thread(target=_import, args=(modules,), daemon=True)
    importing.start()
    with suppress(Exception):
        _early.append((start_driver(), asyncio._get_running_loop()))
    asyncio._set_running_loop(None)
    importing.join()


def _import(modules: Iterable[str]) -> None:
    with suppress(Exception):
        for name in modules:
            import_module(name)


@atexit.register
def _stop_unused() -> None:
    if _early:
        start_driver().stop()
