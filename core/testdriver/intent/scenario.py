"""A scenario: who does what, in which world, and what must then be true."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from types import FrameType

from testdriver.errors import TestdriverError
from testdriver.intent.action import Step
from testdriver.intent.actor import Actor
from testdriver.intent.claims import UseCase
from testdriver.intent.world import World, check_world


class Scenario:
    """Its id is `path/to/file.py::variable`, unless `id` is given."""

    def __init__(
        self,
        use_case: UseCase,
        *,
        world: World,
        actors: Sequence[Actor],
        steps: Sequence[Step],
        id: str | None = None,
    ) -> None:
        if not isinstance(use_case, UseCase):
            raise TestdriverError("A scenario begins with its UseCase: Scenario(use_case, ...).")
        check_world(world)
        self.use_case = use_case
        self.world = world
        self.actors = tuple(actors)
        self.steps = tuple(steps)
        self.id = id
        self.file, self.line = _top_level_statement()
        self._check_cast()
        self.steps = tuple(map(self._with_provenance, self.steps))

    def _with_provenance(self, step: Step) -> Step:
        ours = self.use_case.provenance
        claims = (c if c.provenance else replace(c, provenance=ours) for c in step.claims)
        return replace(step, claims=tuple(claims))

    def _check_cast(self) -> None:
        if not all(isinstance(actor, Actor) for actor in self.actors):
            raise TestdriverError("actors= takes a list of Actor(...).")
        names = [actor.name for actor in self.actors]
        if twice := [name for name in names if names.count(name) > 1]:
            raise TestdriverError(f"Two actors are named {twice[0]!r}. Give each its own name.")
        if not self.steps:
            raise TestdriverError("A scenario needs a step: steps=[actor.does(action).then(...)].")
        for number, step in enumerate(self.steps, 1):
            if not isinstance(step, Step):
                raise TestdriverError(f"Step {number} must be actor.does(...) or .attempts(...).")
            if step.actor.name not in names:
                raise TestdriverError(
                    f"Step {number} is done by {step.actor.name}: add them to actors=."
                )
            others = [claim.arguments["who"] for claim in step.claims if not claim.provenance]
            for name in (*others, *([step.unlike.name] if step.unlike else [])):
                if name not in names:
                    raise TestdriverError(f"Step {number} speaks of {name}: add them to actors=.")


def _top_level_statement() -> tuple[str, int]:
    """A scenario belongs to the file that asked for it, not to a factory or an importer."""
    first = sys._getframe(2)
    frame: FrameType | None = first
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    found = frame or first
    return found.f_code.co_filename, found.f_lineno
