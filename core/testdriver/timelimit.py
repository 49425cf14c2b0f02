"""A time limit for users' code that has to run on the calling thread.

Probes may hold connections that belong to the thread that made them, and demos use Playwright,
which is bound to one. So the code is interrupted where it is, not moved to a thread of its own.
"""

import ctypes
import signal
import sys
import threading
import time
from contextlib import AbstractContextManager, suppress
from types import FrameType, TracebackType
from typing import Any

from testdriver.blocking import allow_nudges, instances_of, interrupt_queries, unblock

_DEAF = 0.3  # seconds after which code that has not heard the alarm is taken to be blocked
_AGAIN = 1.0  # seconds until code that swallowed the interruption is interrupted again


class Overtime(BaseException):
    """Not an `Exception`, so that a retry loop in the user's code does not swallow it."""


def time_limit(seconds: float) -> AbstractContextManager[None]:
    """Raise `TimeoutError` when the block takes longer than `seconds`."""
    on_main = threading.current_thread() is threading.main_thread()
    return (_BySignal if on_main and sys.platform != "win32" else _ByThread)(seconds)


def raise_in(home: Any, error: type[BaseException]) -> None:
    """For a signal's handler: raise in the greenlet `home`, whichever one is running."""
    if not home or sys.modules["greenlet"].getcurrent() is home:
        raise error
    # Playwright's event loop is running. It has to survive, so its caller is interrupted
    # in its place, and the loop is woken when it is next given a turn.
    home.throw(error)
    sys.modules["asyncio"].get_running_loop().call_soon_threadsafe(lambda: None)


class _Limit(AbstractContextManager[None]):
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._late = self._leaving = False
        self._back = threading.Event()
        greenlets = sys.modules.get("greenlet")
        self._home: Any = greenlets and greenlets.getcurrent()

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self._leaving = True
        self._back.set()
        self._disarm()
        # An interrupted query fails with SQLite's own error.
        if isinstance(error, Overtime) or (self._late and isinstance(error, Exception)):
            late = TimeoutError(f"still running after {self._seconds:g} s")
            raise late.with_traceback(traceback) from None

    def _disarm(self) -> None:
        pass


class _BySignal(_Limit):
    def __enter__(self) -> None:
        allow_nudges()
        threading.Thread(target=self._rescue, args=(threading.get_ident(),), daemon=True).start()
        self._began = time.monotonic()
        self._outer_handler = signal.signal(signal.SIGALRM, self._interrupt)
        self._outer_timer = signal.setitimer(signal.ITIMER_REAL, self._seconds, _AGAIN)

    def _interrupt(self, _: int, frame: FrameType | None) -> None:
        self._late = True
        # Code that was blocked hears the alarm only as it leaves, where raising would skip _disarm.
        if not self._leaving and not (frame and frame.f_code is _Limit.__exit__.__code__):
            self._back.set()
            raise_in(self._home, Overtime)

    def _rescue(self, thread: int) -> None:
        if not self._back.wait(self._seconds + _DEAF):
            unblock(thread, self._back)

    def _disarm(self) -> None:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, self._outer_handler)
        delay, interval = self._outer_timer
        if delay:
            left = max(delay - (time.monotonic() - self._began), 0.001)
            signal.setitimer(signal.ITIMER_REAL, left, interval)


class _ByThread(_Limit):
    """Takes effect between bytecodes, so a blocking system call must return first."""

    def __enter__(self) -> None:
        self._thread = threading.get_ident()
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        if self._back.wait(self._seconds):
            return
        self._late = True
        interrupt_queries()
        wait = _DEAF
        while not self._back.wait(wait):
            self._interrupt()
            wait = _AGAIN

    def _interrupt(self) -> None:
        if self._home is None or self._home.gr_frame is None:  # it is running
            stop = ctypes.pythonapi.PyThreadState_SetAsyncExc
            stop(ctypes.c_ulong(self._thread), ctypes.py_object(Overtime))
        elif asyncio := sys.modules.get("asyncio"):
            # It waits for Playwright's event loop, which an exception can kill.
            for loop in instances_of(asyncio.AbstractEventLoop):
                with suppress(RuntimeError):  # closed
                    loop.call_soon_threadsafe(self._from_the_loop)

    def _from_the_loop(self) -> None:
        if threading.get_ident() == self._thread and not self._leaving and self._home.gr_frame:
            raise_in(self._home, Overtime)
