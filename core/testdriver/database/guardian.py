"""A process that puts the database back when the one that was using it is killed.

It waits for its input to end. It is nobody's child and has a session of its own, so that killing a
run with its whole tree or group spares it. Until it is needed it imports nothing.
"""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sqlalchemy import URL, make_url

_WAIT = """import sys
orders = sys.stdin.readline()
if orders and not sys.stdin.read():
    from testdriver.database.guardian import take_over
    take_over(orders)"""
_START = """import subprocess as s, sys
apart = {"creationflags": 0x208} if sys.platform == "win32" else {"start_new_session": True}
print(s.Popen(sys.argv[1:], stdin=0, stdout=s.DEVNULL, stderr=s.DEVNULL, **apart).pid)"""
_LAST_REQUEST_SECONDS = 0.3  # the app may still be answering one


@contextmanager
def guarded(url: URL) -> Iterator[int]:
    """Yields the guardian's process id. The URL goes by a pipe, where no process list shows it."""
    waiter = [sys.executable, "-P", "-c", _WAIT]
    command = [sys.executable, "-I", "-S", "-c", _START, *waiter]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as starter:
        assert starter.stdin and starter.stdout
        starter.stdin.write(json.dumps(url.render_as_string(hide_password=False)).encode() + b"\n")
        starter.stdin.flush()
        yield int(starter.stdout.readline())
        with suppress(OSError):  # after an error it is not called off, and has a try of its own
            starter.stdin.write(b"done")
            starter.stdin.flush()


def take_over(orders: str) -> None:
    from testdriver.database.address import connect
    from testdriver.database.loan import restore_for_the_dead

    time.sleep(_LAST_REQUEST_SECONDS)
    restore_for_the_dead(connect(make_url(json.loads(orders))))
