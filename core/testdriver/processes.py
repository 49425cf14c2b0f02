"""Starting the app under test, and ending processes with all their children."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from testdriver.errors import TestdriverError


def free_port() -> int:
    """A loopback port that nothing is listening on."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def is_listening(url: str) -> bool:
    parts = urlsplit(url)
    port = parts.port or (443 if parts.scheme == "https" else 80)
    try:
        socket.create_connection((parts.hostname or "", port), timeout=3).close()
    except OSError:
        return False
    return True


@contextmanager
def serve(
    command: Sequence[str | Path],
    *,
    url: str,
    env: Mapping[str, str] | None = None,
    cwd: str | Path | None = None,
    timeout: float = 60,
) -> Iterator[None]:
    """Run `command` for the length of the block, which begins once `url` takes connections."""
    if is_listening(url):
        raise TestdriverError(f"Something already listens at {url}. Stop it, or use free_port().")
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            command,
            env={**os.environ, **(env or {})},
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
        try:
            deadline = time.monotonic() + timeout
            while not is_listening(url):
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    output = log.read()[-2000:].decode(errors="replace").strip()
                    raise TestdriverError(f"The app did not come up at {url}. It said:\n{output}")
                time.sleep(0.02)
            yield
        finally:
            end_tree(process.pid)
            process.wait()


def end_group(leader: int) -> None:
    """End what a dead session leader of ours left behind."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)


def end_tree(pid: int, grace: float = 3, *, spare_root: bool = False) -> None:
    """End a process that we started and its descendants: politely, then by force."""
    import psutil  # only needed at the end, and slow enough to show in `--help`

    try:
        root = psutil.Process(pid)
        family = [*([] if spare_root else [root]), *root.children(recursive=True)]
    except psutil.Error:
        return

    def is_alive(member: psutil.Process) -> bool:
        try:
            return member.is_running() and member.status() != psutil.STATUS_ZOMBIE
        except psutil.Error:
            return False

    for member in family:
        with suppress(psutil.Error):
            member.terminate()
    deadline = time.monotonic() + grace
    while any(map(is_alive, family)) and time.monotonic() < deadline:
        time.sleep(0.005)
    for member in filter(is_alive, family):
        with suppress(psutil.Error):
            member.kill()
