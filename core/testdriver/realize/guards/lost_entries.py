"""Rule 3, for a list that is still there: what is wanted must still be found in it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from testdriver.realize.page.trail import Attempt, Purpose, Taken
from testdriver.realize.page.view import View
from testdriver.realize.path.fingerprints import place_of
from testdriver.realize.path.matching import locate
from testdriver.realize.path.memory import Memory, enters, filters
from testdriver.realize.path.recalling import remembered_option
from testdriver.realize.text import render
from testdriver.realize.words.brief import SURE

_MOST_LISTED = 200  # browser/js/page.js lists no more of a page's rows


def lost_entries(
    memory: Memory, trail: Sequence[Taken], attempts: Sequence[Attempt], seen: Sequence[View]
) -> Iterator[str]:
    yield from _lost_options(memory, trail, seen)
    yield from _lost_to_the_filter(memory, trail, attempts)
    if trail and trail[-1].acted and not _pages_to_its_row(trail):
        yield from _lost_to_the_pager(memory, attempts)


def _lost_options(memory: Memory, trail: Sequence[Taken], seen: Sequence[View]) -> Iterator[str]:
    """A list that is still in its place must still offer the value."""
    used = {(place_of(t.before, memory.brief), t.step.control.key) for t in trail if t.step.control}
    for move in (move for move in memory.moves if move.op == "select"):
        assert move.target
        at_home = {
            view.appearance: view for view in seen if place_of(view, memory.brief) == move.place
        }
        found = filter(None, (locate(move.target, view, memory.brief) for view in at_home.values()))
        lists = [m.control for m in found if (m.exact or m.identified) and not m.control.state]
        lists = [
            c for c in lists if c.family == "select" and bool(c.dialog) == move.target.in_dialog
        ]
        offers = (remembered_option(move, control, memory.brief) for control in lists)
        if lists and not (any(offers) or any((move.place, c.key) in used for c in lists)):
            yield f'{lists[0]} no longer offers "{render(move.value, memory.brief.public)}"'


def _lost_to_the_filter(
    memory: Memory, trail: Sequence[Taken], attempts: Sequence[Attempt]
) -> Iterator[str]:
    steps = [taken.step for taken in trail]
    if any(step.purpose is Purpose.TURNS_THE_PAGE and step.recalls is None for step in steps):
        for step in (each.taken.step for each in attempts if each.taken.step.rung == "replay"):
            if filters(memory.moves[step.recalls or 0]) and step not in steps:
                yield f'{step.control} no longer finds "{step.value}"'


def _pages_to_its_row(trail: Sequence[Taken]) -> bool:
    turns = (pair for pair in pairwise(trail) if pair[0].step.purpose is Purpose.TURNS_THE_PAGE)
    return any(then.step.binds and turn.led_to(then) for turn, then in turns)


def _lost_to_the_pager(memory: Memory, attempts: Sequence[Attempt]) -> Iterator[str]:
    """A list that has no next page may leave its row to a filter. One that has may not."""
    turns = [a for a in attempts if a.taken.step.purpose is Purpose.TURNS_THE_PAGE]
    turns = [attempt for attempt in turns if not attempt.failure]
    yield from (f"{turn.control} shows the same rows again" for turn in filter(_is_stuck, turns))
    last = max(filter(memory.turns_the_page, range(len(memory.moves))), default=None)
    if last is None or not turns:
        return
    row = memory.moves[last + 1]
    texts = {text for a in turns for view in (a.taken.before, a.outcome) for text in view.texts}
    for slot in (memory.brief.slots[name] for name in row.binds if name in memory.brief.slots):
        if not enters(row) and all(slot.named_by(text) < SURE for text in texts):
            yield f'{turns[0].control} no longer leads to "{slot.value}"'


def _is_stuck(turn: Attempt) -> bool:
    """A wizard's "Next" leaves its list of steps as it was too, but brings fields."""
    before, after = turn.taken.before, turn.outcome
    if turn.is_spoiled or any(c.family != "press" for c in after.brought_since(before)):
        return False
    return 1 < len(before.rows) < _MOST_LISTED and before.rows == after.rows
