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

from testdriver.addresses import is_local
from testdriver.errors import TestdriverError, describe
from testdriver.eventloop import no_running_loop
from testdriver.evidence.record import digest
from testdriver.intent.world import World, check_base_url
from testdriver.processes import is_listening, is_on_free_port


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
        with ExitStack() as stack:
            if first := address_of(world):
                stack.enter_context(_lock_of(first))
            self.launch(world)
            if (address := address_of(world)) != first:
                stack.enter_context(_lock_of(address))
            if os.environ.get("PYTEST_XDIST_WORKER"):
                stack.callback(self.give_way)
            stack.enter_context(world._in_use())
            yield

    def give_way(self) -> None:
        """Close an app on a fixed port, since the next to need that may be another process."""
        if self._on_fixed_port:
            self.close()

    def launch(self, world: World) -> None:
        if world is not self._world or not is_listening(world.base_url):
            self.close()
            before = address_of(world)
            try:
                with no_running_loop():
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
            unmoved = bool(before) and before == address_of(world)
            self._on_fixed_port = unmoved and not is_on_free_port(world.base_url)
        check_base_url(world)
        if (is_local(world.base_url) or not getproxies()) and not is_listening(world.base_url):
            raise TestdriverError(
                f"The app is down: nothing answers at {world.base_url}. Start it, correct "
                f"{type(world).__name__}.base_url, or give the world a launch() method."
            )

    def close(self) -> None:
        self._world = None
        try:
            with no_running_loop():
                self._running.close()
        except (Exception, SystemExit) as error:
            raise TestdriverError(f"The end of launch() failed: {describe(error)}.") from None


def address_of(world: World) -> str:
    """As host:port, the same however this machine is named. Empty until the world has one."""
    try:
        parts = urlsplit(url := world.base_url)
        host = "localhost" if is_local(url) else parts.hostname
        return f"{host}:{parts.port or (443 if parts.scheme == 'https' else 80)}"
    except (AttributeError, TypeError, ValueError):
        return ""


def _lock_of(address: str) -> FileLock:
    return FileLock(Path(tempfile.gettempdir(), f"testdriver-{digest([_user(), address])}.lock"))


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return ""
