"""The browser's own list, alone or as one of two with arrows between them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from testdriver.realize.page.control import Control, Option
from testdriver.realize.page.trail import Purpose, Step, Taken
from testdriver.realize.text import fold, overlap, words
from testdriver.realize.widgets.fields import Want, giving
from testdriver.realize.words import lexicon
from testdriver.realize.words.brief import SURE, Slot

_ANSWERS = dict.fromkeys(("yes", "true", "on", "ja", "oui", "si"), True)
_ANSWERS |= dict.fromkeys(("no", "false", "off", "nein", "non"), False)


def offer(want: Want, control: Control) -> Step | None:
    slot, options = want.slot, [option for option in control.options if not option.disabled]
    if slot.kind == "flag":
        alike = (option for option in options if stands_for_a_box(slot, option.label))
        option = answer_in(control, slot.value == "True") or next(alike, None)
        return option and giving(slot, "select", control, option.label)
    if not (option := best_option(slot, options)):
        return None
    by_value = fold(option.value) == fold(slot.value)
    return giving(slot, "select", control, option.label, "" if by_value else option.label)


def next_step(last: Taken, takes_away: bool) -> Step | None:
    """What is marked in one of two lists is given only by the arrow that carries it across."""
    view, chosen = last.after, last.step.op == "select" and last.step.gives and last.step.control
    source = chosen and view.again(chosen)
    if not (source and any(option.selected for option in source.options)):
        return None
    shown = [c for c in view.controls if c.state != "hidden" and c.role != "text"]
    pair = [c for c in shown if (c.role, c.shape) == ("select", source.shape)]
    at = pair.index(source) - takes_away if source in pair else -1
    if not 0 <= at < len(pair) - 1:
        return None
    between = shown[shown.index(pair[at]) + 1 : shown.index(pair[at + 1])]
    arrows = [c for c in between if c.family == "press" and not (c.submits or c.navigates)]
    single = [c for c in arrows if not (c.state or _carries_all(c))]
    right = [c for c in single if _points_back(c) == takes_away]
    if not (1 < len(arrows) <= 4 and right):
        return None
    step = Step("click", right[0], purpose=Purpose.WORKS_A_WIDGET, arms=True)
    return replace(step, why="it carries the choice across")


def best_option(slot: Slot, options: Sequence[Option]) -> Option | None:
    """By its label. Its value counts only where the label says nothing against it."""

    def fit(option: Option) -> float:
        valued = fold(option.value) == fold(slot.value) and not slot.contradicts(option.label)
        said = slot.meant_by(option.label)
        valued = valued and bool(said or not slot.value.isdigit())  # an id is no amount
        return max(said, SURE) + 0.04 if valued and (said or slot.family) else said or 0.6 * valued

    best, second, *_ = [*sorted(map(fit, options), reverse=True), 0, 0]
    return max(options, key=fit) if best - second >= 0.005 else None


def answer_in(control: Control, wanted: bool) -> Option | None:
    """A list of yes and no stands for a box to tick."""
    answers = {_ANSWERS.get(fold(o.label)): o for o in control.options if not o.disabled}
    return answers[wanted] if {True, False} <= answers.keys() else None


def stands_for_a_box(flag: Slot, label: str) -> bool:
    """What was a box to tick may now be one of two tabs, toggles or entries in a list."""
    was = set(words(" ".join(flag.spellings))) - lexicon.FILLER
    return flag.value == "True" and overlap(was, set(words(label)) - lexicon.FILLER) > 0.5


def _carries_all(arrow: Control) -> bool:
    return lexicon.steers(arrow.name, "bulk") or bool(re.search("[«»≪≫]|>>|<<", arrow.text))


def _points_back(arrow: Control) -> bool:
    removes = "revoke" in lexicon.means("acts", f"{arrow.name} {arrow.hint}")
    return removes or bool(re.search("[<←‹]", arrow.text)) or "left" in words(arrow.hint)
