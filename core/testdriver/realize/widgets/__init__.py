"""How each kind of control takes a value.

A widget may need several steps, such as opening a list and picking from it. `offer` gives the
first and `next_step` the others, and the search counts them as one move.
"""

from collections.abc import Sequence

from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Step, Taken
from testdriver.realize.widgets import dates, dropdowns, files, lists, texts, ticks
from testdriver.realize.widgets.fields import Want
from testdriver.realize.words.brief import Slot


def offer(want: Want, control: Control) -> Step | None:
    kinds = (files, dates, lists, ticks, texts, dropdowns)
    return next(filter(None, (kind.offer(want, control) for kind in kinds)), None)


def next_step(last: Taken, owed: Sequence[Slot], takes_away: bool) -> Step | None:
    """`owed` are the arguments that `last` gave, and those that are still to give."""
    return (
        dates.next_step(last, owed)
        or texts.next_step(last, owed)
        or dropdowns.next_step(last, owed)
        or lists.next_step(last, takes_away)
        or ticks.next_step(last)
    )
