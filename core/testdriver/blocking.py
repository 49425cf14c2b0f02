"""Brings a thread back from SQLite, inside which Python handles no signal."""

import gc
import signal
import sys
import threading
import time
from contextlib import suppress
from typing import Any

_LONGEST = 60  # seconds; what still blocks then is not SQLite


def allow_nudges() -> None:
    """On the main thread. A signal cuts a sleep short only if it has a handler."""
    if sys.platform != "win32" and signal.getsignal(signal.SIGURG) == signal.SIG_DFL:
        signal.signal(signal.SIGURG, lambda *_: None)


def unblock(thread: int, back: threading.Event) -> None:
    """Call it on another thread. It returns once `back` is set."""
    began, interrupted = time.monotonic(), 0.0
    while not back.wait(0.00005) and (now := time.monotonic()) < began + _LONGEST:
        if now > interrupted + 1:
            interrupted = now
            interrupt_queries()
        if sys.platform != "win32":
            # SQLite's wait for a lock cannot be interrupted, but it counts its sleeps and does not
            # read the clock. Cutting each one short uses its timeout up.
            signal.pthread_kill(thread, signal.SIGURG)


def interrupt_queries() -> None:
    if sqlite := sys.modules.get("sqlite3"):
        for connection in instances_of(sqlite.Connection):
            with suppress(sqlite.Error):  # closed
                connection.interrupt()


def instances_of(kind: type) -> list[Any]:
    gc.unfreeze()  # or those made before the freeze are not listed
    return [each for each in gc.get_objects() if issubclass(type(each), kind)]
