"""Calls the world's probes, each under a time limit, and turns their failures into faults."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from testdriver.errors import TestdriverError, describe
from testdriver.eventloop import no_running_loop
from testdriver.evidence.credentials import credentials_in
from testdriver.evidence.noise import Noise
from testdriver.evidence.record import canonical
from testdriver.evidence.redaction import keep_credentials, scrub
from testdriver.evidence.state import Footprint, Snapshot
from testdriver.intent.action import Action, Ref
from testdriver.intent.actor import revealed
from testdriver.intent.callsite import wanted
from testdriver.intent.normalize import Numbers, numbering_with
from testdriver.intent.state import freeze
from testdriver.intent.truth import require_able_to_fail
from testdriver.intent.world import World, overrides
from testdriver.observe.comparable import Comparables, Reading
from testdriver.observe.footprint import footprint
from testdriver.observe.hidden import as_json
from testdriver.observe.learning import restless_in
from testdriver.observe.moments import Window
from testdriver.observe.plain import plain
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
    normalized: Any
    of_format_one: Any  # renumbered afresh
    fault: str | None = None


class Observer:
    def __init__(
        self, world: World, seconds: float, noise: Sequence[Noise] = (), *, learns: bool = False
    ) -> None:
        """One that `learns` adds to `left_out` what is written though nobody acts."""
        self.left_out = [rule for rule in noise if rule.kind in ("left out", "restless")]
        self._world = world
        self._seconds = seconds
        self._learns = learns and overrides(world, "_set_aside")
        self._numbers: dict[int, Numbers] = {}
        self._at_reset: Any = None
        self._masked: set[str] = set()

    def guarded(self, what: str, function: Callable[..., T], /, *values: Any, **named: Any) -> T:
        try:
            with no_running_loop(), time_limit(self._seconds):
                return function(*values, **named)
        except TestdriverError:
            raise
        except (Exception, SystemExit) as error:
            raise ProbeFault(scrub(f"{what} failed: {describe(error)}")) from error

    def reset(self) -> None:
        self.guarded("reset()", self._world.reset)
        self._at_reset = self.record() if self._learns else None

    def record(self) -> Any:
        return plain(self.guarded("record()", self._world.record), self._name("record"))

    def observe(self, sessions: "Mapping[str, httpx.Client]") -> Observation:
        world = self._world
        record = self.record()
        if self._at_reset is not None:
            self._set_aside(self._at_reset, record)
            self._at_reset = None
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
        keep_credentials(credentials_in(raw.as_json()))
        afresh = self._normalized(raw, {})
        fault = self._disturbance(raw, afresh) if enforcement or identities else None
        return Observation(raw, self._normalized(raw, self._numbers), afresh, fault)

    def resolve(self, arguments: Mapping[str, Any], record: Any) -> dict[str, Any]:
        return {
            name: self.guarded(f"the Ref for {name}", value.resolve, freeze(record))
            if isinstance(value, Ref)
            else value
            for name, value in arguments.items()
        }

    def holds(
        self, action: Action, arguments: Mapping[str, Any], before: Snapshot, record: Any
    ) -> bool:
        """Whether the effect is in `record`. With no effect of its own, any change is one."""
        effect = action.effect
        if effect is None:
            if record is before.record:
                return False
            return action.idempotent or bool(self._changes_since(before, record))
        given = {name: revealed(v) for name, v in wanted(effect, arguments).items()}
        return self.guarded(
            "the effect", lambda: bool(require_able_to_fail(effect(freeze(record), **given), "it"))
        )

    def holds_yet(
        self, action: Action, arguments: Mapping[str, Any], before: Snapshot, record: Any
    ) -> bool:
        try:
            return self.holds(action, arguments, before, record)
        except ProbeFault as fault:
            if isinstance(fault.__cause__, LookupError):  # what the action makes is not there yet
                return False
            raise

    def await_effect(
        self,
        action: Action,
        arguments: Mapping[str, Any],
        before: Snapshot,
        seconds: float,
        pause: Callable[[float], None],
    ) -> Literal["seen", "absent"]:
        deadline = time.monotonic() + seconds
        interval = 0.02
        while time.monotonic() < deadline:
            if self.holds_yet(action, arguments, before, self.record()):
                return "seen"
            pause(interval)
            interval = min(interval * 2, 0.25)
        return "seen" if self.holds(action, arguments, before, self.record()) else "absent"

    def masked_values(self, record: Callable[[], Any]) -> set[str]:
        """All that the masks have hidden in this run, up to the present `record`."""
        if masks := [mask for mask in self._world.ignore if not mask.startswith("shown")]:
            comparables = Comparables(masks)
            comparables.of(Reading({"record": record()}, Window(0, 0)))
            self._masked |= comparables.masked
        return self._masked

    def watch_idly(self, last: Snapshot, seconds: float) -> None:
        """A masked value that changes while nobody acts says nothing by changing in a step."""
        time.sleep(seconds)
        self.left_out += restless_in(self._changes_since(last, self.record()))

    def _changes_since(self, before: Snapshot, record: Any) -> Footprint:
        numbers: dict[int, Numbers] = {}
        comparables = Comparables(self._world.ignore, self.left_out)
        old, new = (
            comparables.of(Reading(self._normalized(each, numbers), Window(0, 0)))
            for each in (before, before.model_copy(update={"record": record}))
        )
        return footprint(old, new)

    def _disturbance(self, raw: Snapshot, normalized: Any) -> str | None:
        """Rule 7: a record that the other probes changed is a probe fault."""
        record = self.record()
        if canonical(record) == canonical(raw.record):
            return None
        self._set_aside(raw.record, record)
        again = self._normalized(raw.model_copy(update={"record": record}), {})
        comparables = Comparables(self._world.ignore, self.left_out)
        old, new = (as_json(comparables.of(Reading(v, Window(0, 0)))) for v in (normalized, again))
        if not (changes := footprint(old, new)):
            return None
        return scrub(
            f"{changes[0].place} changed while enforcement() and whoami() ran. "
            "They must undo their own writes, or record() must leave those out"
        )

    def _set_aside(self, before: Any, after: Any) -> None:
        places = self._world._set_aside(before, after) if self._learns else ()
        rules = [*self.left_out, *(Noise(place=place, kind="left out") for place in places)]
        self.left_out = list(dict.fromkeys(rules))

    def _normalized(self, raw: Snapshot, numbers: dict[int, Numbers]) -> Any:
        value: Any = raw.as_json()
        if overrides(self._world, "normalize"):
            copy = _Copy(plain(value, "a probe"))
            with numbering_with(numbers):
                result = self.guarded("normalize()", self._world.normalize, copy)
            value = plain(copy if result is None else result, self._name("normalize"))
        return value

    def _name(self, method: str) -> str:
        return f"{type(self._world).__name__}.{method}()"
