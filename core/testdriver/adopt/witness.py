"""The world, while tests are adopted: it resets the app, and tells which moves wrote."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import Any

from playwright.sync_api import Request

from testdriver.addresses import origin_of
from testdriver.errors import TestdriverError, describe
from testdriver.eventloop import no_running_loop
from testdriver.intent.world import World
from testdriver.observe.plain import plain
from testdriver.processes import is_listening
from testdriver.realize.browser.site import SAFE_METHODS
from testdriver.realize.page.request import is_graphql_query
from testdriver.run.hosting import Host


class Witness:
    def __init__(self, world: World) -> None:
        self.world = world
        self.record: Any = None
        self.absence = ""  # why the world could not take part

    @contextmanager
    def present(self) -> Iterator[None]:
        """Where the app is down, the tests' own fixtures may be what starts it."""
        with ExitStack() as stack:
            host = stack.enter_context(closing(Host()))
            try:
                host.launch(self.world)
            except TestdriverError as error:
                self.absence = str(error)
                with suppress(TestdriverError):  # so may its database be
                    stack.enter_context(self.world._in_use())
            else:
                stack.enter_context(host.turn(self.world))
                stack.callback(self.world.teardown)
            yield

    def reset(self) -> None:
        if not self.absence:
            try:
                with no_running_loop():
                    self.world.reset()
            except Exception as error:
                raise TestdriverError(f"The world's reset() failed: {describe(error)}") from None
        self.record = self._read()

    def changes(self) -> list[str]:
        """The parts of the record that differ from when it was last asked, but for sessions."""
        before, self.record = self.record, self._read()
        if before == self.record or None in (before, self.record):
            return []
        if not (isinstance(before, dict) and isinstance(self.record, dict)):
            return ["the record"]
        aside = set(self.world._set_aside(before, self.record))
        names = [name for name in before | self.record if f"record.{name}" not in aside]
        return [name for name in names if before.get(name) != self.record.get(name)]

    def sees_writes_of(self, url: str) -> bool:
        """Tests may run an app of their own, beside the world's."""
        ours = (getattr(self.world, "base_url", ""), *self.world.origins)
        return self.record is not None and _place(url) in map(_place, ours)

    def may_write(self, request: Request) -> bool:
        if request.method in SAFE_METHODS or request.resource_type == "ping":
            return False
        return not (is_graphql_query(request.post_data or "") or self.world.is_read(request))

    def _read(self) -> Any:
        if self.absence and not is_listening(getattr(self.world, "base_url", "")):
            return None
        try:
            with no_running_loop():
                return plain(self.world.record(), "record()")
        except Exception:  # a fixture may be making the database anew
            return None


def _place(url: str) -> str:
    return origin_of(url).replace("//localhost", "//127.0.0.1")
