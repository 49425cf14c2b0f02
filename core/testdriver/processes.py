"""Starting the app under test, and ending processes with all their children."""

import mmap
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO
from urllib.parse import urlsplit

from testdriver.errors import TestdriverError

_LEAVING_SECONDS = 2.5  # the app of a run that was just ended may still hold its port
_MOST_OUTPUT = 1 << 20
_logs: dict[IO[bytes], int] = {}  # of each served app, with how much of it has been read
_free_ports: set[int] = set()


def free_port() -> int:
    """A loopback port that nothing is listening on."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        _free_ports.add(port := int(probe.getsockname()[1]))
    return port


def is_on_free_port(url: str) -> bool:
    """Whether the address came from `free_port`, so that another process has another."""
    return urlsplit(url).port in _free_ports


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
    _require_free(url)
    environment = {"PYTHONUNBUFFERED": "1", **os.environ, **(env or {})}
    program, *arguments = [command] if isinstance(command, str | Path) else command
    program = _found(str(program), environment.get("PATH"), cwd)
    # Both have a session of their own: the guardian to outlive a signal to our group, and the app
    # so that its group holds all that it starts.
    guardian = subprocess.Popen(
        [sys.executable, "-P", "-m", "testdriver.guardian"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        bufsize=0,
        start_new_session=True,
    )
    with guardian, tempfile.TemporaryFile() as log:
        assert guardian.stdin
        process = subprocess.Popen(
            [program, *arguments],
            env=environment,
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        _logs[log] = 0
        try:
            guardian.stdin.write(b"%d\n" % process.pid)
            deadline = time.monotonic() + timeout
            while not is_listening(url):
                if process.poll() is not None or time.monotonic() > deadline:
                    output = _unread(log)[-2000:].strip()
                    raise TestdriverError(f"The app did not come up at {url}. It said:\n{output}")
                time.sleep(0.02)
            yield
        finally:
            del _logs[log]
            end_tree(process.pid)
            end_group(process.pid)
            process.wait()
            guardian.kill()


def _found(program: str, path: str | None, cwd: str | Path | None) -> str:
    """As a shell would find it. Left to itself, Windows does not take `npm` for `npm.cmd`."""
    folder, name = os.path.split(program)
    places = [folder] if folder else (path or os.defpath).split(os.pathsep)
    within = os.pathsep.join(str(Path(cwd or "", place).absolute()) for place in places)
    if found := shutil.which(name, path=within):
        return found
    raise TestdriverError(
        f"serve() found no program {program!r} that can be run. Install it, or correct the "
        'command, which is a list such as ["npm", "start"].'
    )


def take_app_output() -> str:
    """What the served apps have printed since this was last asked, or the end of it."""
    return "".join(map(_unread, list(_logs)))


def _unread(log: IO[bytes]) -> str:
    start, end = _logs[log], os.fstat(log.fileno()).st_size
    _logs[log] = end
    if end <= start:
        return ""
    # Mapped, since a seek would move the place at which the app is writing.
    with mmap.mmap(log.fileno(), end, access=mmap.ACCESS_READ) as whole:
        return whole[max(start, end - _MOST_OUTPUT) : end].decode(errors="replace")


def _require_free(url: str) -> None:
    deadline = time.monotonic() + _LEAVING_SECONDS
    while is_listening(url):
        if time.monotonic() > deadline:
            raise TestdriverError(
                f"Something already listens at {url}. Stop it, or use free_port()."
            )
        time.sleep(0.05)


def end_group(leader: int) -> None:
    """End what a dead session leader of ours left behind."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)


def end_tree(
    pid: int, grace: float = 3, *, spare_root: bool = False, root_first: bool = False
) -> None:
    """End a process that we started and its descendants: politely, then by force.

    With `root_first` only the root is asked, and has `grace` seconds to end the others itself.
    """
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

    for member in [root] if root_first else family:
        with suppress(psutil.Error):
            member.terminate()
    # psutil.wait_procs would wait for dead orphans until they are reaped, which in a container may
    # be never, and would take the exit status that the caller's Popen is to report.
    deadline = time.monotonic() + grace
    while any(map(is_alive, family)) and time.monotonic() < deadline:
        time.sleep(0.005)
    for member in filter(is_alive, family):
        with suppress(psutil.Error):
            member.kill()
