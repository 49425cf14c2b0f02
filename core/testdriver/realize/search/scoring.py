"""Features, and the cost that they add up to. The weights are in weights.toml."""

import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from importlib.resources import files
from math import prod

from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Step
from testdriver.realize.path.fingerprints import place_of
from testdriver.realize.path.similarity import is_identified
from testdriver.realize.path.situation import Situation
from testdriver.realize.text import Naming

_WEIGHTS = tomllib.loads((files(__package__) / "weights.toml").read_text(encoding="utf-8"))
FOR: dict[str, float] = _WEIGHTS["for"]
AGAINST: dict[str, float] = _WEIGHTS["against"]
LIMITS: dict[str, float] = _WEIGHTS["search"]


@dataclass(frozen=True, eq=False)
class Candidate:
    step: Step
    features: Mapping[str, float]  # each from 0 to 1

    @property
    def against(self) -> list[str]:
        return [name.replace("_", " ") for name in self.features if name in AGAINST]

    @property
    def penalty(self) -> float:
        return sum(AGAINST.get(name, 0) * value for name, value in self.features.items())

    def with_(self, **features: float) -> "Candidate":
        return scored(self.step, {**self.features, **features})


def scored(step: Step, features: Mapping[str, float]) -> Candidate:
    held = {name: float(value) for name, value in features.items() if value > 0}
    chances = {name: FOR[name] * value for name, value in held.items() if name not in AGAINST}
    cost = prod(1 - chance for chance in chances.values())
    cost += sum(AGAINST[name] * value for name, value in held.items() if name in AGAINST)
    why = step.why or f"it {max(chances, key=chances.__getitem__, default='is_there')}".replace(
        "_", " "
    )
    return Candidate(replace(step, cost=cost, why=why), held)


def measured(features: Iterable[Callable[..., float]], *about: object) -> dict[str, float]:
    return {feature.__name__: feature(*about) for feature in features}


def of_any_move(step: Step, control: Control, here: Situation) -> dict[str, float]:
    is_new, is_its_row = step.recalls is None, bool(control.anchor and step.binds)
    namings = (b.naming for name, b in step.binds.items() if name not in here.progress.bound)
    unseen = {"invisible": 0.05, "hidden": 0.3} if is_its_row else {"invisible": 0.5, "hidden": 1}
    move = here.memory.moves[step.recalls] if step.recalls is not None else None
    is_away = move and step.rung != "replay" and move.place != place_of(here.view, here.brief)
    is_a_fields = control.form or here.entered or (here.last and here.last.step.wants)
    is_an_old_field = step.works_a_field and any(
        is_identified(control, target, here.brief) for target in here.memory.targets
    )
    trust = 0.7 if is_away else 1  # on another page, a likeness is more often chance
    return {
        "is_there": 1,
        "is_remembered": step.rung == "replay" and not step.guessed,
        "is_like_a_remembered_one": trust * (not is_new and not step.guessed),
        "stands_where_a_remembered_one_stood": trust * step.by_place,
        "may_be_a_remembered_field": trust * (not is_new and step.guessed and not step.by_place),
        "picks_what_nobody_asked_for": step.picks_unasked and bool(is_a_fields),
        "has_just_appeared": control in here.fresh and control.role != "text",
        "is_in_anothers_row": (is_new or step.guessed) and here.is_anothers(control),
        "was_something_else": is_new
        and here.memory.was_another(here.view, control)
        and not is_an_old_field,
        "is_out_of_sight": unseen.get(control.state, 0),
        "is_disabled": control.state == "disabled",
        "only_nearly_names_it": {Naming.NEAR: 1, Naming.APART: 0.4}.get(
            min(namings, default=Naming.EXACT), 0
        )
        * (not step.by_place),
    }
