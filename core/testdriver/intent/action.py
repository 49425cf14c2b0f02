"""Actions, and the steps that actors make of them."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

from testdriver.errors import TestdriverError
from testdriver.evidence.credentials import is_named_a_password
from testdriver.evidence.redaction import keep_typed
from testdriver.intent.callsite import CallSite, check_arguments, named_parameters, takes_any
from testdriver.intent.claims import Claim

if TYPE_CHECKING:
    from testdriver.intent.actor import Actor

_PLACEHOLDER = re.compile(r"(?<!\{)\{(\w+)\}")


@dataclass(frozen=True)
class Ref:
    """An argument that is read from the record when its step starts."""

    resolve: Callable[[Any], Any]

    def __repr__(self) -> str:
        return "Ref(…)"


@dataclass(frozen=True, eq=False)
class Action:
    """Something a user can do, and how the record shows that it was done."""

    goal: str
    effect: Callable[..., object] | None = None  # without one, the record must change
    _: KW_ONLY
    start: str = "/"
    demo: Callable[..., object] | None = None
    call: Callable[..., object] | None = None
    idempotent: bool = False
    vocabulary: Mapping[str, str | Sequence[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not isinstance(self.goal, str) or not self.goal.strip():
            raise TestdriverError('An action begins with its goal: Action("Share {doc}", ...).')
        if self.demo and self.call:
            raise TestdriverError(f"{self.goal!r} has both demo= and call=. Keep one of them.")
        for name in ("effect", "demo", "call"):
            function = getattr(self, name)
            if not callable(function) and function is not None:
                raise TestdriverError(f"{name}= of {self.goal!r} must be a function.")
        if not (self.effect or self.demo or self.call):
            raise TestdriverError(
                f"{self.goal!r} needs an effect=, to tell that the way that was found is the "
                "right one, or a demo= that shows the way."
            )

    def require(self, arguments: Mapping[str, Any]) -> None:
        functions = [function for function in (self.effect, self.demo, self.call) if function]
        known = dict.fromkeys(_PLACEHOLDER.findall(f"{self.goal} {self.start}"), True)
        for function in functions:
            for name, required in named_parameters(function).items():
                known[name] = known.get(name, False) or required
        open_ended = any(map(takes_any, functions))
        check_arguments(f"The action {self.goal!r}", arguments, known, open_ended=open_ended)


@dataclass(frozen=True, eq=False)
class Step:
    actor: "Actor"
    action: Action
    arguments: Mapping[str, Any]
    kind: Literal["does", "attempts", "opens", "is not offered"]
    site: CallSite
    claims: tuple[Claim, ...] = ()
    unlike: "Actor | None" = None  # who is offered it

    def __post_init__(self) -> None:
        if not isinstance(self.action, Action):
            raise TestdriverError(f"A step takes an Action, not {type(self.action).__name__}.")
        self.action.require(self.arguments)
        for name, value in self.arguments.items():
            if isinstance(value, str) and is_named_a_password(name):
                keep_typed(value)  # before the step's title is first shown

    @property
    def attempt(self) -> bool:
        return self.kind == "attempts"

    @property
    def looks_only(self) -> bool:
        return self.kind in ("opens", "is not offered")

    def then(self, *claims: Claim) -> "Step":
        """Add what must be true once this step is done."""
        if not claims:
            raise TestdriverError(".then() takes one or more claims.")
        for claim in claims:
            if not isinstance(claim, Claim):
                name = getattr(claim, "__name__", repr(claim))
                raise TestdriverError(f"{name} is not a claim. Declare it with @use_case.claim.")
            claim.require_arguments()
        return replace(self, claims=self.claims + claims)

    @property
    def title(self) -> str:
        goal = _PLACEHOLDER.sub(lambda found: str(self.arguments[found[1]]), self.action.goal)
        return f"{self.actor.name} {self.kind}: {goal}"
