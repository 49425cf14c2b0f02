"""Which option of a native list stands for an argument."""

from collections.abc import Sequence

from testdriver.evidence.surface import Move
from testdriver.realize.brief import SURE, Brief, Slot
from testdriver.realize.control import Control, Option
from testdriver.realize.text import fold, render
from testdriver.realize.walk import Doubt


def best_option(slot: Slot, options: Sequence[Option]) -> tuple[Option, float] | None:
    """By its label. Its value counts only where the label says nothing against it."""

    def fit(option: Option) -> float:
        valued = fold(option.value) == fold(slot.value) and not slot.contradicts(option.label)
        said = slot.meant_by(option.label)
        return max(said, SURE) + 0.04 if valued and (said or slot.family) else said or 0.6 * valued

    ranked = sorted(((fit(option), i) for i, option in enumerate(options)), reverse=True)
    if not ranked or not ranked[0][0] or (len(ranked) > 1 and ranked[0][0] - ranked[1][0] < 0.005):
        return None
    return options[ranked[0][1]], min(ranked[0][0], 1)


def remembered_option(move: Move, control: Control, brief: Brief) -> Option | None:
    assert move.target
    label, value = render(move.value, brief.values), render(move.option, brief.values)
    by_value = next((o for o in control.options if fold(o.value) == fold(value)), None)
    by_label = next((o for o in control.options if fold(o.label) == fold(label)), None)
    if by_label and by_value and by_label is not by_value and not any(map(str.isdigit, value)):
        raise Doubt(f'the option "{label}" of {control} now stands for another value')
    if by_label:
        return by_label
    slots = [brief.slots[name] for name in move.binds if name in brief.slots]
    slots = [s for s in slots if s.meant_by(label) or fold(s.value) == fold(value)]
    slot = slots[0] if slots else Slot("", label)
    others = [o for o in control.options if f"option {fold(o.label)}" not in move.target.others]
    if found := best_option(slot, others):
        return found[0]
    if by_value and (slot.contradicts(by_value.label) or by_value not in others):
        raise Doubt(f'the option "{label}" of {control} now reads "{by_value.label}"')
    return by_value if by_value and not any(map(str.isdigit, value)) else None
