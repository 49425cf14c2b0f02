"""A time limit for users' code that has to run on the calling thread.

Probes may hold connections that belong to the thread that made them, and demos use Playwright,
which is bound to one. So the code is interrupted where it is, not moved to a thread of its own.
"""

import ctypes
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_AGAIN = 1.0  # seconds until code that swallowed the interruption is interrupted again


class Overtime(BaseException):
    """Not an `Exception`, so that a retry loop in the user's code does not swallow it."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise `TimeoutError` when the block takes longer than `seconds`."""
    on_main = threading.current_thread() is threading.main_thread()
    interrupt = _by_signal if on_main and sys.platform != "win32" else _by_thread
    try:
        with interrupt(seconds):
            yield
    except Overtime as stopped:
        late = TimeoutError(f"still running after {seconds:g} s")
        raise late.with_traceback(stopped.__traceback__) from None


@contextmanager
def _by_signal(seconds: float) -> Iterator[None]:
    greenlets = sys.modules.get("greenlet")
    home = greenlets and greenlets.getcurrent()

    def interrupt(*_: object) -> None:
        if not greenlets or not home or greenlets.getcurrent() is home:
            raise Overtime
        # Playwright's event loop is running. It has to survive, so its caller is interrupted
        # in its place, and the loop is woken when it is next given a turn.
        home.throw(Overtime)
        sys.modules["asyncio"].get_running_loop().call_soon_threadsafe(lambda: None)

    began = time.monotonic()
    outer_handler = signal.signal(signal.SIGALRM, interrupt)
    outer_delay, outer_interval = signal.setitimer(signal.ITIMER_REAL, seconds, _AGAIN)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, outer_handler)
        if outer_delay:
            left = max(outer_delay - (time.monotonic() - began), 0.001)
            signal.setitimer(signal.ITIMER_REAL, left, outer_interval)


@contextmanager
def _by_thread(seconds: float) -> Iterator[None]:
    """Takes effect between bytecodes, so a blocking system call must return first."""
    thread = ctypes.c_ulong(threading.get_ident())
    done = threading.Event()

    def watch() -> None:
        wait = seconds
        while not done.wait(wait):
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Overtime))
            wait = _AGAIN

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()
