"""Rule 5: in a disposable world a doubtful plan is tried, from a reset.

A rehearsal learns only whether the effect came. It sees no claim and no footprint, or it would
search its way round a defect. The run that is judged is a fresh one.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from testdriver.evidence.run import Stage, step_name
from testdriver.evidence.surface import Plan, Surface
from testdriver.run.drive.passes import Pass

_MOST_PLANS = 4  # for one step
_REHEARSED = "it worked in a rehearsal"


def plans_of(stages: Iterable[Stage], why: str, *, allows: bool = False) -> dict[str, Plan]:
    """The new paths that worked, and with `allows` the plan that was held."""
    plans = {}
    for stage, surface in ((stage, stage.surface) for stage in stages if stage.surface):
        if allows and surface.held:
            update = {"why": "a person allowed it", "rung": "person"}
            plans[step_name(stage.number)] = surface.held.model_copy(update=update)
        elif stage.went_as_meant and surface.rung not in ("call", "demo", "replay"):
            plan = Plan(path=surface.path, why=why, is_whole=True, rung=surface.rung)
            plans[step_name(stage.number)] = plan
    return plans


@dataclass
class Rehearsals:
    way: Pass
    tried: list[Surface] = field(default_factory=list)
    _waiting: dict[str, list[Plan]] = field(default_factory=dict)  # found, and not yet tried
    _failed: dict[str, list[Plan]] = field(default_factory=dict)
    _searched_again: set[str] = field(default_factory=set)

    def after(self, stages: Iterable[Stage]) -> Pass:
        """The way for the judged run. `stages` are of a run that ended at a held plan, or none."""
        going = self._learn(list(stages)) if stages else True
        while going:
            going = self._learn(list(self.way.rehearsed().stages))
        return self.way

    def _learn(self, stages: list[Stage]) -> bool:
        """Returns whether there is another plan to try."""
        way = self.way
        new = (
            s
            for s in stages
            if not (plan := way.plans.get(step_name(s.number))) or not plan.is_whole
        )
        self.tried += [
            s.surface for s in new if s.surface and s.surface.rung not in ("call", "demo", "replay")
        ]
        plans = {**way.plans, **plans_of(stages, _REHEARSED)}
        self.way = replace(way, plans=plans)
        stage = next((s for s in stages if s.surface and not s.went_as_meant), None)
        if not (stage and (surface := stage.surface) and way.may_rehearse(stage.number)):
            return False
        name = step_name(stage.number)
        failed, waiting = self._failed.setdefault(name, []), self._waiting.setdefault(name, [])
        was_a_guess = surface.rehearsed or (
            name in plans and plans[name].why == _REHEARSED and not plans[name].is_whole
        )
        if surface.outcome == "done":
            failed.append(Plan(path=surface.path, why="a rehearsal found it", is_whole=True))
            # No shopping: if a sure write or the old form brings no effect, the app is at fault.
            if not was_a_guess or surface.is_the_old_way:
                failed[:] = failed[-1:]
                return self._end(name, surface)
        ruled_out = way.ruled_out.get(name, frozenset()) | {
            surface.rehearsed,
            *(p.path.key for p in failed),
        }
        ruled_out |= {plans[name].path.key} if was_a_guess and name in plans else set()
        waiting[:] = [
            p for p in (*waiting, *surface.plans) if p.is_related and p.path.key not in ruled_out
        ]
        searches_again = not waiting and was_a_guess and name not in self._searched_again
        if len(ruled_out - {""}) >= _MOST_PLANS or not (waiting or searches_again):
            return self._end(name, surface)
        plans.pop(name, None)
        if waiting:
            plans[name] = waiting.pop(0).model_copy(update={"why": _REHEARSED})
        self._searched_again |= {name} if searches_again else set()
        self.way = replace(way, plans=plans, ruled_out={**way.ruled_out, name: ruled_out})
        return True

    def _end(self, name: str, surface: Surface) -> bool:
        """The judged run shows the likeliest plan failing, or the search that found none."""
        way = self.way
        if failed := self._failed[name]:
            self.way = replace(way, plans={**way.plans, name: failed[0]})
        else:
            self.tried[:] = [each for each in self.tried if each is not surface]
            self.way = replace(way, misses={name: surface})
        return False
