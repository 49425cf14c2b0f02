"""SIGTERM, SIGHUP and Ctrl-C end a command wherever it is, and nothing is made of its last run.

The signal becomes an exception, so that teardown runs and what we started is closed. Users' code
may swallow that, so the engine also asks before it files a run, and a watchdog has the last word.
"""

import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from testdriver.blocking import allow_nudges, unblock
from testdriver.processes import end_tree
from testdriver.timelimit import raise_in

CLOSING_SECONDS = 8  # under the ten that Docker and GitHub wait before they kill
_SIGNALS = [
    getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGINT") if hasattr(signal, name)
]
_received: list[int] = []
_exit = os._exit
_guarded = 0  # the process whose exit status is a verdict


class Ended(KeyboardInterrupt):
    """Of Ctrl-C's kind, which libraries know to let through."""


def status_if_ended() -> int:
    """The exit status that a shell gives for the signal, or 0 when none came."""
    return 128 + _received[0] if _received else 0


def raise_if_ended() -> None:
    if _received:
        raise Ended


def end_on_signals() -> None:
    """For a process that is ours, on its main thread."""
    import greenlet

    home, handled = greenlet.getcurrent(), threading.Event()
    wanted = [number for number in _SIGNALS if signal.getsignal(number) != signal.SIG_IGN]  # nohup

    def handle(number: int, _: object) -> None:
        _received.append(number)
        handled.set()
        if len(_received) == 1 or number == signal.SIGINT:  # a repeat must not cut teardown short
            raise_in(home, Ended)

    for number in wanted:
        signal.signal(number, handle)
    allow_nudges()
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.fileno(), warn_on_full_buffer=False)
    threading.Thread(target=_watch, args=(reader, writer, wanted, handled), daemon=True).start()


def refuse_sudden_exits() -> None:
    """`os._exit(0)` in users' code would end a command with success, and nothing judged."""
    global _guarded
    _guarded = os.getpid()
    os._exit = _exit_as_a_fault


def _exit_as_a_fault(status: int) -> NoReturn:
    if os.getpid() != _guarded:  # a fork ends this way, and rightly
        _exit(status)
    caller = sys._getframe(1)
    with suppress(Exception):
        sys.stdout.flush()
        sys.stderr.write(
            f"error: {caller.f_code.co_filename}:{caller.f_lineno} ended the process with "
            f"os._exit({status}), so the run was not judged. Make it return.\n"
        )
        sys.stderr.flush()
    _exit(2)


def end_when(wait: Callable[[], object]) -> None:
    """End as by SIGTERM once `wait` returns. That is how a worker follows its parent."""

    def follow() -> None:
        wait()
        if sys.platform == "win32":
            signal.raise_signal(signal.SIGTERM)
        else:
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)

    threading.Thread(target=follow, daemon=True).start()


def _watch(
    reader: socket.socket, _kept_open: socket.socket, wanted: list[int], handled: threading.Event
) -> None:
    while (number := reader.recv(1)[0]) not in wanted:
        pass
    if not handled.wait(0.2):
        main = threading.main_thread().ident
        threading.Thread(target=unblock, args=(main, handled), daemon=True).start()
    time.sleep(CLOSING_SECONDS)
    end_tree(os.getpid(), grace=1, spare_root=True)
    _exit(128 + number)
