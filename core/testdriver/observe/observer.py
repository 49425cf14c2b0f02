"""Calls the world's probes, each under a time limit, and turns their failures into faults."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from testdriver.errors import TestdriverError, describe
from testdriver.evidence.redaction import scrub
from testdriver.evidence.state import Snapshot
from testdriver.intent.action import Action, Ref
from testdriver.intent.actor import revealed
from testdriver.intent.callsite import wanted
from testdriver.intent.state import freeze
from testdriver.intent.world import World, overrides
from testdriver.observe.comparable import masked, plain
from testdriver.observe.footprint import footprint
from testdriver.timelimit import time_limit

if TYPE_CHECKING:
    import httpx

T = TypeVar("T")


class ProbeFault(Exception):
    """The user's observing code failed, so nothing is proven."""


class _Copy(dict[str, Any]):
    """What `normalize` is given. It reads like a `State` too: `snapshot.record`."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


@dataclass(frozen=True)
class Observation:
    raw: Snapshot
    comparable: Any
    fault: str | None = None


class Observer:
    def __init__(self, world: World, seconds: float) -> None:
        self._world = world
        self._seconds = seconds

    def guarded(self, what: str, function: Callable[..., T], /, *values: Any, **named: Any) -> T:
        try:
            with time_limit(self._seconds):
                return function(*values, **named)
        except TestdriverError:
            raise
        except (Exception, SystemExit) as error:
            raise ProbeFault(scrub(f"{what} failed: {describe(error)}")) from error

    def record(self) -> Any:
        return plain(self.guarded("record()", self._world.record), self._name("record"))

    def observe(self, sessions: "Mapping[str, httpx.Client]") -> Observation:
        world = self._world
        record = self.record()
        enforcement: Any = {}
        identities: dict[str, Any] = {}
        if overrides(world, "enforcement"):
            found = self.guarded("enforcement()", world.enforcement, sessions)
            enforcement = plain(found, self._name("enforcement"))
        if overrides(world, "whoami"):
            for actor, session in sessions.items():
                found = self.guarded(f"whoami() for {actor}", world.whoami, session)
                identities[actor] = plain(found, self._name("whoami"))
        raw = Snapshot(record=record, enforcement=enforcement, identities=identities)
        comparable = self._comparable(raw)
        fault = self._disturbance(raw, comparable) if enforcement or identities else None
        return Observation(raw, comparable, fault)

    def resolve(self, arguments: Mapping[str, Any], record: Any) -> dict[str, Any]:
        return {
            name: self.guarded(f"the Ref for {name}", value.resolve, freeze(record))
            if isinstance(value, Ref)
            else value
            for name, value in arguments.items()
        }

    def holds(self, action: Action, arguments: Mapping[str, Any], record: Any) -> bool:
        given = {name: revealed(v) for name, v in wanted(action.effect, arguments).items()}
        return self.guarded("the effect", lambda: bool(action.effect(freeze(record), **given)))

    def held_before(self, action: Action, arguments: Mapping[str, Any], record: Any) -> bool:
        try:
            return self.holds(action, arguments, record)
        except ProbeFault as fault:
            if isinstance(fault.__cause__, LookupError):  # what the action makes is not there yet
                return False
            raise

    def await_effect(
        self,
        action: Action,
        arguments: Mapping[str, Any],
        seconds: float,
        pause: Callable[[float], None],
    ) -> Literal["seen", "absent"]:
        deadline = time.monotonic() + seconds
        interval = 0.02
        while time.monotonic() < deadline:
            if self.held_before(action, arguments, self.record()):
                return "seen"
            pause(interval)
            interval = min(interval * 2, 0.25)
        return "seen" if self.holds(action, arguments, self.record()) else "absent"

    def _disturbance(self, raw: Snapshot, comparable: Any) -> str | None:
        """Rule 7: a record that the other probes changed is a probe fault."""
        again = raw.model_copy(update={"record": self.record()})
        changes = footprint(comparable, self._comparable(again))
        if not changes:
            return None
        return scrub(
            f"{changes[0].place} changed while enforcement() and whoami() ran. "
            "They must undo their own writes, or record() must leave those out"
        )

    def _comparable(self, raw: Snapshot) -> Any:
        value: Any = raw.as_json()
        if overrides(self._world, "normalize"):
            copy = _Copy(plain(value, "a probe"))
            result = self.guarded("normalize()", self._world.normalize, copy)
            value = plain(copy if result is None else result, self._name("normalize"))
        return masked(value, self._world.ignore)

    def _name(self, method: str) -> str:
        return f"{type(self._world).__name__}.{method}()"
