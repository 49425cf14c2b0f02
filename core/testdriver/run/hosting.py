"""Has the app ready for a scenario: started where the world can do that, and not in other use."""

import getpass
import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import getproxies

from filelock import FileLock

from testdriver.errors import TestdriverError, describe
from testdriver.evidence.record import digest
from testdriver.intent.world import World, check_base_url
from testdriver.processes import is_listening, is_on_free_port
from testdriver.realize.site import is_local


class Host:
    """Keeps a launched app up for as long as the scenarios share its world."""

    def __init__(self) -> None:
        self._world: World | None = None
        self._running = ExitStack()
        self._on_fixed_port = False

    @contextmanager
    def turn(self, world: World) -> Iterator[None]:
        """Scenarios that share an app take turns, across processes too: each one resets it."""
        # An app on a fixed port can be launched by one process at a time, so the turn comes first.
        known = getattr(world, "base_url", None)
        with ExitStack() as stack:
            first = _lock_of(known) if isinstance(known, str) else None
            if first:
                stack.enter_context(FileLock(first))
            self.launch(world)
            if (lock := _lock_of(world.base_url)) and lock != first:
                stack.enter_context(FileLock(lock))
            if self._on_fixed_port and os.environ.get("PYTEST_XDIST_WORKER"):
                stack.callback(self.close)  # the next to need the port may be another worker
            yield

    def launch(self, world: World) -> None:
        if world is not self._world or not is_listening(world.base_url):
            self.close()
            self._on_fixed_port = has_fixed_port(world)
            before = getattr(world, "base_url", None)
            try:
                self._running.enter_context(world.launch())
            except TestdriverError:
                raise
            except (Exception, SystemExit) as error:
                name = type(world).__name__
                raise TestdriverError(
                    f"{name}.launch() failed: {describe(error)}. It must return a context manager, "
                    "such as testdriver.serve(...)."
                ) from None
            self._world = world
            self._on_fixed_port &= before == getattr(world, "base_url", None)
        check_base_url(world)
        if (is_local(world.base_url) or not getproxies()) and not is_listening(world.base_url):
            raise TestdriverError(
                f"The app is down: nothing answers at {world.base_url}. Start it, correct "
                f"{type(world).__name__}.base_url, or give the world a launch() method."
            )

    def close(self) -> None:
        self._world = None
        try:
            self._running.close()
        except (Exception, SystemExit) as error:
            raise TestdriverError(f"The end of launch() failed: {describe(error)}.") from None


def has_fixed_port(world: World) -> bool:
    """Before it is launched: whether another process would find the app at the same address."""
    url = getattr(world, "base_url", None)
    return isinstance(url, str) and _lock_of(url) is not None and not is_on_free_port(url)


def _lock_of(url: str) -> Path | None:
    try:
        address = urlsplit(url)
        host = "this machine" if is_local(url) else address.hostname
        port = address.port or (443 if address.scheme == "https" else 80)
    except ValueError:
        return None
    return Path(tempfile.gettempdir(), f"testdriver-{digest([_user(), host, port])}.lock")


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return ""
