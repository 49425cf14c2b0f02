"""Has the app ready for a scenario: started where the world can do that, and not in other use."""

import getpass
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
from testdriver.processes import is_listening
from testdriver.realize.site import is_local


class Host:
    """Keeps a launched app up for as long as the scenarios share its world."""

    def __init__(self) -> None:
        self._world: World | None = None
        self._running = ExitStack()

    @contextmanager
    def turn(self, world: World) -> Iterator[None]:
        """Scenarios that share an app take turns, across processes too: each one resets it."""
        self.launch(world)
        address = urlsplit(world.base_url.replace("//localhost", "//127.0.0.1"))
        name = f"testdriver-{digest([_user(), address.hostname, address.port])}.lock"
        with FileLock(Path(tempfile.gettempdir(), name)):
            yield

    def launch(self, world: World) -> None:
        if world is not self._world or not is_listening(world.base_url):
            self.close()
            try:
                self._running.enter_context(world.launch())
            except TestdriverError:
                raise
            except Exception as error:
                name = type(world).__name__
                raise TestdriverError(
                    f"{name}.launch() failed: {describe(error)}. It must return a context manager, "
                    "such as testdriver.serve(...)."
                ) from None
            self._world = world
        check_base_url(world)
        if (is_local(world.base_url) or not getproxies()) and not is_listening(world.base_url):
            raise TestdriverError(
                f"The app is down: nothing answers at {world.base_url}. Start it, correct "
                f"{type(world).__name__}.base_url, or give the world a launch() method."
            )

    def close(self) -> None:
        self._world = None
        self._running.close()


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return ""
