"""How far a write is trusted, given the way that led to it."""

from itertools import takewhile

from testdriver.realize.control import Control
from testdriver.realize.scene import Scene
from testdriver.realize.traffic import Permit, everything, nothing
from testdriver.realize.trail import Step, Taken


def at_most(scene: Scene, permit: Permit, control: Control) -> Permit:
    """A confirmation is no surer than the click that it confirms."""
    asker = scene.last and scene.last.step
    is_free = permit in (everything, scene.memory.old_write.is_not_belied_by)
    if not (is_free and scene.memory.moves and asker and asker.control):
        return permit
    if asker.rung in ("replay", "model") or scene.progress.inputs or not scene.confirms(control):
        return permit
    own = scene.stance(control)
    vouched = scene.stance(asker.control).plain or (own.names_it and own.plain)
    return permit if vouched else scene.memory.old_write.is_like


def checked(scene: Scene, permit: Permit, step: Step) -> Permit:
    """After a guess, only the very request that was sent before may go."""
    if permit is nothing or not scene.memory.moves:
        return permit
    since_the_write = list(takewhile(lambda taken: not taken.writes, reversed(scene.trail)))
    guessed = step.guessed or any(taken.step.guessed for taken in since_the_write)
    things = [n for n, slot in scene.brief.slots.items() if not slot.may_gain_a_surname]
    is_new = step.rung != "replay" or any(t.step.rung != "replay" for t in scene.trail)
    guessed = guessed or (is_new and any(scene.is_doubtful(n, step.binds) for n in things))
    old = scene.memory.old_write
    clicks = [s.control for s in (*(t.step for t in scene.trail), step) if s.op == "click"]
    if is_new and any(control and scene.stance(control).says_more for control in clicks):
        permit = old.is_all_that
    elif guessed:
        permit = old.is_repeated_by
    elif is_new and _lost_the_verb(scene, step):
        permit = old.is_like
    if is_new and any(scene.fit_so_far(name, step.binds) < 1 for name in things):
        permit = old.about_the_same_things(permit)
    if step.recalls is None and step.works_a_field:  # some other list may save itself
        permit = old.with_what_was_typed(_typed_in(since_the_write), permit)
    steps = (*(taken.step for taken in since_the_write), step)
    in_rows = (s.control for s in steps if s.control and s.op == "click" and s.binds)
    rows = (piece for c in in_rows for row in (c.rows or [c.line]) for piece in row)
    permit = old.about_no_neighbour(rows, permit)
    permit = old.making_a_new_one(old.in_the_same_fields(permit)) if is_new else permit
    return old.leaving_out(scene.strayed_into, permit) if old.is_known else permit


def _typed_in(unsent: list[Taken]) -> set[str]:
    typed = (taken.step for taken in unsent if taken.step.op == "fill" and not taken.held)
    return {name for step in typed for name, b in step.binds.items() if b.kind == "input"}


def _lost_the_verb(scene: Scene, step: Step) -> bool:
    """The old path said "Reject" and this one does not, so its form may be another's."""
    names = (move.target.name for move in scene.memory.moves if move.target)
    if not (scene.aim.takes_away and any(map(scene.aim.is_said_by, names))):
        return False
    earlier = any(taken.step.arms or taken.step.rung == "model" for taken in scene.trail)
    is_plain = step.op == "click" and step.control and not scene.stance(step.control).names_it
    return bool(is_plain) and not earlier and step.rung != "model"
