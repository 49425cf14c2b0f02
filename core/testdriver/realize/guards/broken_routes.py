"""Rule 3, for a control that should have worked: the path must not have gone round it.

A dead button seldom does nothing at all. It shows a spinner, a notice or an empty dialog, or leads
to the wrong page, and a search would go on to find another way to the same form.
"""

from collections.abc import Iterator, Sequence

from testdriver.realize.guards.dead_ends import met_an_error
from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Attempt, Purpose, Step, Taken
from testdriver.realize.page.view import View
from testdriver.realize.path.fingerprints import place_of
from testdriver.realize.path.memory import Memory, enters
from testdriver.realize.path.strangers import gained_a_neighbour, strangers_to
from testdriver.realize.text import words
from testdriver.realize.words import lexicon

_ENOUGH_TO_READ = 40  # characters


def broken_routes(
    memory: Memory, trail: Sequence[Taken], attempts: Sequence[Attempt]
) -> Iterator[str]:
    due = [each for each in attempts if not each.is_spoiled and _should_work(memory, each)]
    sound = {_which(each) for each in due if _was_seen_to_work(each, trail)}
    made = [*trail, *(each.taken for each in attempts if not each.failure)]
    # An earlier try may have been hasty. One that could not be made says nothing of one that was.
    latest = {(_which(each), bool(each.failure)): each for each in due}
    for attempt in (each for each in latest.values() if _which(each) not in sound):
        if not attempt.failure:
            if fault := _fault_of(memory, attempt, trail):
                yield f"{attempt.control} {fault}"
        elif not any(_repeats(taken, attempt) for taken in made):
            yield attempt.failure


def _repeats(taken: Taken, attempt: Attempt) -> bool:
    used, is_there = taken.step.control, taken.before.place == attempt.taken.before.place
    return used is not None and is_there and used.is_again(attempt.control)


def _which(attempt: Attempt) -> object:
    return attempt.control.key, attempt.taken.before.place


def _should_work(memory: Memory, attempt: Attempt) -> bool:
    step, control, before = attempt.taken.step, attempt.control, attempt.taken.before
    if step.recalls is None or step.recalls >= len(memory.moves):
        is_ours = bool(step.binds) or control.in_menu
        if step.purpose is Purpose.FINISHES and not step.guessed:
            is_its_button = memory.stance(control, memory.writer_name).plain or control.submits
            return is_its_button and not before.is_unfinished(control)
        return (
            step.op == "click"
            and is_ours
            and _says_the_goal(memory, control)
            and not step.works_a_field
        )
    move = memory.moves[step.recalls]
    if step.guessed and not _is_its_heir(memory, step, attempt):
        return False
    if attempt.failure:
        return not (step.purpose is Purpose.TURNS_THE_PAGE and control.state == "disabled")
    if step.rung != "replay" and (control.editable or control.role == "option"):
        return False  # it is only worded like the old opener, and has nothing to open
    if step.op != "click" or enters(move) or move.inert or control.current or control.expanded:
        return False
    following = next((each.place for each in memory.moves[step.recalls + 1 :]), "")
    if control.navigates and move.place != following == place_of(before, memory.brief):
        return View(control.href).place != before.place  # we are where it should lead
    if control.submits and before.is_unfinished(control):
        return False
    return (
        bool(move.opens or move.writes or _says_the_goal(memory, control))
        and control.role != "text"
    )


def _is_its_heir(memory: Memory, step: Step, attempt: Attempt) -> bool:
    """A reworded command in the old one's place. A form's button may wait for something new."""
    move, heir, view = memory.moves[step.recalls or 0], attempt.control, attempt.taken.before
    if not (step.by_place and move.target and step.op == "click") or enters(move):
        return False
    was, now = (lexicon.means("acts", name) for name in (move.target.name, heir.name))
    says_nothing = not (now or lexicon.means("steering", heir.name))
    has_new_neighbours = move.target.row and gained_a_neighbour(move.target, heir, view)
    is_placed = move.place == place_of(view, memory.brief) or step.purpose is Purpose.FINISHES
    return is_placed and bool(was & now or (says_nothing and not has_new_neighbours))


def _says_the_goal(memory: Memory, control: Control) -> bool:
    """As a command: the tab "Requests" only lists them."""
    stance = memory.stance(control, memory.writer_name)
    is_a_plural = control.label.endswith("s") and not lexicon.means("acts", control.name)
    is_a_command = control.role in ("button", "link", "menuitem") and not control.in_navigation
    return (
        is_a_command and control.has_words and stance.names_it and stance.plain and not is_a_plural
    )


def _was_seen_to_work(attempt: Attempt, trail: Sequence[Taken]) -> bool:
    """It has led to the old form, or to the write that was sent."""
    if attempt.failure:
        return False
    written = {sent.kind for taken in trail if taken.acted for sent in taken.sent}
    brought = {
        c.key for c in attempt.outcome.brought_since(attempt.taken.before) if not c.navigates
    }
    went_on = [t.step for t in attempt.later if t.step.control and t.step.control.key in brought]
    asked = (
        sent for t in (attempt.taken, *attempt.later * bool(went_on)) for sent in t.held or t.writes
    )
    return any(sent.kind in written for sent in asked) or any(
        s.rung == "replay" and s.gives for s in went_on
    )


def _fault_of(memory: Memory, attempt: Attempt, trail: Sequence[Taken]) -> str:
    taken = attempt.taken
    uses = [at for at, each in enumerate(trail) if _repeats(each, attempt)]
    used, following = (
        (trail[uses[-1]], trail[min(uses[-1] + 1, len(trail) - 1)]) if uses else (None, None)
    )
    if (used and used.acted) or taken.writes:
        return ""
    if taken.held and not taken.moved:
        if used or not _sends_something_else(memory, attempt, trail):
            return ""
        return f"now sends {taken.held[0].route({})}, and another route is no excuse"
    if met_an_error(memory, attempt):
        return "leads to an error page"
    if (
        used
        and following
        and (
            used.led_to(following)
            or _has_filled(used.before, following.before)
            or (used is not following and following.step.purpose is Purpose.ACKNOWLEDGES)
        )
    ):
        return ""
    if taken.fizzled or not _led_somewhere(memory, attempt):
        return "is dead: pressing it brought nothing to go on with"
    stayed_with_it = following is not None and following.step.op != "click"
    is_lost = _is_the_only_way(memory, attempt) and not stayed_with_it
    return "no longer leads to what is wanted, and another route is no excuse" * is_lost


def _sends_something_else(memory: Memory, attempt: Attempt, trail: Sequence[Taken]) -> bool:
    """It stands for the old button, and the trail has sent the old request from elsewhere."""
    taken, old, values = attempt.taken, memory.moves[-1], memory.brief.public
    if not (trail and trail[-1].acted) or any(s.route(values) in old.writes for s in taken.held):
        return False
    if taken.step.recalls == len(memory.moves) - 1 and not taken.step.guessed:
        if taken.step.rung == "replay" or old.place == place_of(taken.before, memory.brief):
            return True
    if not any(sent.is_write for sent in taken.held):
        return False  # a link that was held may only have led to a question
    is_elsewhere = trail[-1].before.place != taken.before.place
    is_as_before = old.writes[-1:] == tuple(sent.route(values) for sent in trail[-1].writes[-1:])
    return is_elsewhere and is_as_before and _says_the_goal(memory, attempt.control)


def _led_somewhere(memory: Memory, attempt: Attempt) -> bool:
    before, after = attempt.taken.before, attempt.outcome
    brought = [
        c for c in after.brought_since(before) if _is_of_use(c) and c.key != attempt.control.key
    ]
    if any(c.type == "password" for c in brought) and before.place != after.place:
        return not any(lexicon.steers(c.name, "sign-in") for c in brought if c.submits)
    rows = [
        {c.anchor for c in view.controls if c.shown and not (c.in_menu or c.passing)}
        for view in (before, after)
    ]
    if brought or _has_filled(before, after) or (before.place == after.place and rows[0] - rows[1]):
        return True
    said = after.texts_since(before)
    is_a_command = (
        lexicon.means("acts", memory.said_by(attempt.control)) and not attempt.control.in_navigation
    )
    if (
        is_a_command
        or attempt.taken.step.purpose is Purpose.FINISHES
        or lexicon.steers(said, "failure", "dead-end")
    ):
        return False
    return len(said) >= _ENOUGH_TO_READ or after.headings[:-1] not in ([], before.headings[:-1])


def _is_of_use(control: Control) -> bool:
    said = control.name or control.hint
    only_shuts = lexicon.steers(said, "cancel") or lexicon.is_close_mark(said)
    only_shuts = only_shuts or (len(words(said)) < 3 and lexicon.steers(said, "dismiss"))
    return control.role != "text" and not (
        control.passing or (only_shuts and control.family == "press")
    )


def _has_filled(before: View, after: View) -> bool:
    """As the arrow between two lists does, which never opened anything."""
    pairs = ((field, after.again(field)) for field in before.usable if field.family != "press")
    filled = (
        now and (now.value, now.checked, now.options) != (was.value, was.checked, was.options)
        for was, now in pairs
    )
    return before.place == after.place and any(filled)


def _is_the_only_way(memory: Memory, attempt: Attempt) -> bool:
    """A field may have left the form behind "Edit". Nothing else is to be found behind "Assign"."""
    step, control = attempt.taken.step, attempt.control
    if step.recalls is None or not (target := memory.moves[step.recalls].target):
        return False
    is_at_home = memory.moves[step.recalls].place == place_of(attempt.taken.before, memory.brief)
    if step.wants:  # its list is the old one, by its name or by the other values that it offers
        option = memory.moves[step.recalls + 1].target
        known = option and strangers_to(option, attempt.outcome)
        offered = (c for c in attempt.outcome.usable if c.role == "option")
        return is_at_home and (
            step.rung == "replay" or any(known and known.by_name(c) for c in offered)
        )
    if control.in_banner and target.shape != control.shape:
        return False  # the site's own "Add new" never led there
    is_its_heir = (
        target.shape == control.shape
        and not control.in_navigation
        and memory.stance(control).names_it
    )
    only_edits = lexicon.means("acts", memory.said_by(control)) == {"edit"}
    says_so = _says_the_goal(memory, control) or (is_its_heir and not control.label.endswith("s"))
    return says_so and (is_at_home or bool(step.binds)) and not only_edits
