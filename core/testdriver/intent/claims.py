"""Use cases, and the claims and invariants that belong to them."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args, overload

from testdriver.errors import CannotFail, TestdriverError, did_you_mean
from testdriver.intent.callsite import (
    CallSite,
    caller,
    check_arguments,
    named_parameters,
    takes_any,
)
from testdriver.intent.state import State

Provenance = Literal["human", "spec", "agent-from-spec", "from-implementation"]
Check = Callable[..., object]


@dataclass(frozen=True, eq=False)
class Claim:
    """A check on a snapshot. Calling it with arguments gives the check for those arguments."""

    check: Check
    provenance: Provenance | None  # the use case's, once it is in a scenario
    within: float | None = None
    arguments: Mapping[str, Any] = field(default_factory=dict)
    site: CallSite | None = None

    def __call__(self, *values: Any, **named: Any) -> Any:
        if values and isinstance(values[0], State):  # one claim may build on another
            return self.check(*values, **{**self.arguments, **named})
        names = named_parameters(self.check)
        if len(values) > len(names):
            raise TestdriverError(f"The claim {self.name} takes {len(names)} argument(s).")
        arguments = {**self.arguments, **dict(zip(names, values, strict=False)), **named}
        bound = replace(self, arguments=arguments, site=caller())
        bound.require_arguments()
        return bound

    def __bool__(self) -> bool:
        raise CannotFail(f"the claim {self.name} was not given the state: {self.name}(state, …)")

    @property
    def name(self) -> str:
        return getattr(self.check, "__name__", type(self.check).__name__)

    @property
    def label(self) -> str:
        given = ", ".join(f"{name}={value!r}" for name, value in sorted(self.arguments.items()))
        return f"{self.name}({given})" if given else self.name

    @property
    def independent(self) -> bool:
        return self.provenance != "from-implementation"

    def require_arguments(self) -> None:
        check_arguments(
            f"The claim {self.name}",
            self.arguments,
            named_parameters(self.check),
            open_ended=takes_any(self.check),
        )


class UseCase:
    """A group of claims, with where they came from."""

    def __init__(self, name: str, *, provenance: Provenance, source: str = "") -> None:
        self.name = name
        self.provenance = _known(provenance)
        self.source = source
        self.invariants: list[Claim] = []

    @overload
    def claim(self, check: Check, /) -> Claim: ...
    @overload
    def claim(
        self, /, *, within: float | None = None, provenance: Provenance | None = None
    ) -> Callable[[Check], Claim]: ...
    def claim(
        self,
        check: Check | None = None,
        /,
        *,
        within: float | None = None,
        provenance: Provenance | None = None,
    ) -> Claim | Callable[[Check], Claim]:
        """Declare what must be true after a step. `within` is in seconds."""
        if within is not None and not (isinstance(within, int | float) and within > 0):
            raise TestdriverError(f"within= takes seconds above zero, not {within!r}.")

        def declare(check: Check) -> Claim:
            return self._make(check, provenance, within)

        return declare if check is None else declare(check)

    @overload
    def invariant(self, check: Check, /) -> Claim: ...
    @overload
    def invariant(self, /, *, provenance: Provenance | None = None) -> Callable[[Check], Claim]: ...
    def invariant(
        self, check: Check | None = None, /, *, provenance: Provenance | None = None
    ) -> Claim | Callable[[Check], Claim]:
        """Declare what must be true of every snapshot."""

        def declare(check: Check) -> Claim:
            invariant = self._make(check, provenance, None)
            invariant.require_arguments()
            self.invariants.append(invariant)
            return invariant

        return declare if check is None else declare(check)

    def _make(self, check: Check, provenance: Provenance | None, within: float | None) -> Claim:
        if not callable(check) or not inspect.signature(check).parameters:
            raise TestdriverError("A claim is a function of the snapshot: def name(state): ...")
        return Claim(check, _known(provenance or self.provenance), within)


def _known(provenance: Provenance) -> Provenance:
    known = get_args(Provenance)
    if provenance not in known:
        raise TestdriverError(
            f"{provenance!r} is no provenance.{did_you_mean(str(provenance), known)} "
            f"Use one of {', '.join(known)}."
        )
    return provenance
