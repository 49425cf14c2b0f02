"""Rules 3 and 4. Each guard reads what a walk did, and may object. None steers the search."""

from collections.abc import Iterator, Sequence

from testdriver.realize.errors import Doubt, Stuck, Unreachable
from testdriver.realize.guards.barred_controls import barred_controls
from testdriver.realize.guards.broken_routes import broken_routes
from testdriver.realize.guards.impostors import impostors, threatening_forms
from testdriver.realize.guards.lost_entries import lost_entries
from testdriver.realize.guards.mislabels import mislabels
from testdriver.realize.guards.wrong_turns import wrong_turns
from testdriver.realize.page.trail import Attempt, Taken
from testdriver.realize.page.view import View
from testdriver.realize.path.memory import Memory


def objections(
    memory: Memory, trail: Sequence[Taken], attempts: Sequence[Attempt], seen: Sequence[View]
) -> Iterator[Stuck]:
    """A first discovery has no path to be held to, and an exact replay has kept to it."""
    so_far = Memory(memory.brief, memory.moves[: memory.writer + 1])
    made = [taken.step.recalls for taken in trail if taken.step.rung == "replay"]
    if so_far.moves and not (len(trail) == len(made) and made == list(range(len(so_far.moves)))):
        yield from map(Unreachable, broken_routes(so_far, trail, attempts))
        yield from map(Unreachable, lost_entries(so_far, trail, attempts, seen))
        yield from map(Unreachable, wrong_turns(so_far, trail, attempts))
        yield from map(Unreachable, barred_controls(so_far, trail, attempts, seen))
        yield from map(Doubt, impostors(so_far, trail))
        yield from map(Doubt, threatening_forms(so_far, attempts))
        yield from map(Doubt, mislabels(so_far, trail))
