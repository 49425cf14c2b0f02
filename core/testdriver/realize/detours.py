"""Rule 3, for a control that reacts but is broken: the path must not have gone round it.

A dead button seldom does nothing at all. It shows a spinner, a notice or an empty dialog, or leads
to the wrong page, and a search would go on to find another way to the same form.
"""

from collections.abc import Sequence

from testdriver.evidence.surface import Target
from testdriver.realize import lexicon
from testdriver.realize.control import Control
from testdriver.realize.fingerprints import place_of
from testdriver.realize.memory import Memory, enters, filters
from testdriver.realize.options import remembered_option
from testdriver.realize.similarity import is_identified
from testdriver.realize.strangers import strangers_to
from testdriver.realize.targets import locate
from testdriver.realize.text import render, words
from testdriver.realize.trail import Attempt, Reason, Taken
from testdriver.realize.view import View
from testdriver.realize.walk import Unreachable

_ENOUGH_TO_READ = 40  # characters


def refuse_detours(memory: Memory, attempts: Sequence[Attempt], trail: Sequence[Taken]) -> None:
    if not memory.moves or [t.step.recalls for t in trail] == list(range(len(memory.moves))):
        return
    owed = [attempt for attempt in attempts if _should_open_something(memory, attempt.taken)]
    latest = {each.control.key: each for each in owed}  # an earlier one may have been hasty
    sound = {each.control.key for each in owed if _was_seen_to_work(each, trail)}
    for attempt in (each for key, each in latest.items() if key not in sound):
        if fault := _fault_of(memory, attempt, _next_after(attempt.control, trail)):
            raise Unreachable(f"{attempt.control} {fault}")
    _refuse_a_lost_option(memory, attempts, trail)
    _refuse_a_failed_search(memory, attempts, trail)


def goes_on_with(taken: Taken, following: Taken) -> bool:
    """Whether the following move uses something that this one brought."""
    control = following.step.control
    brought = {each.key for each in _brought(taken.before, following.before)}
    return control is not None and control.key in brought


def _should_open_something(memory: Memory, taken: Taken) -> bool:
    step, control = taken.step, taken.step.control
    assert control
    if step.op != "click" or taken.writes or taken.held:
        return False
    if control.current or control.expanded or control.submits:
        return False
    if step.recalls is None:
        is_ours = bool(step.binds) or control.in_menu
        return is_ours and _says_the_goal(memory, control) and not step.works_a_field
    move = memory.moves[step.recalls]
    next_place = next((each.place for each in memory.moves[step.recalls + 1 :]), "")
    if control.navigates and move.place != next_place == place_of(taken.before, memory.brief):
        return View(control.href).place != taken.before.place  # we are where it should lead
    is_an_opener = move.opens or (not move.writes and _says_the_goal(memory, control))
    return is_an_opener and control.role != "text" and not (enters(move) or step.guessed)


def _says_the_goal(memory: Memory, control: Control) -> bool:
    """As a command: the tab "Requests" only lists them."""
    if control.in_navigation or control.role not in ("button", "link", "menuitem"):
        return False
    stance = memory.aim.stance(control, memory.writer_name)
    has_a_verb = memory.aim.has_words(control) and not _is_a_plural(control)
    return stance.names_it and stance.plain and has_a_verb


def _is_a_plural(control: Control) -> bool:
    return control.label.endswith("s") and not lexicon.means("acts", control.name)


def _was_seen_to_work(attempt: Attempt, trail: Sequence[Taken]) -> bool:
    """A route that was only looked into has led to the old form, or to the write that was sent."""
    written = {sent.route({}) for taken in trail for sent in taken.writes}
    brought = _brought(attempt.taken.before, attempt.outcome)
    keys = {control.key for control in brought if not control.navigates}
    steps = [taken.step for taken in attempt.later]
    steps = [step for step in steps if step.control and step.control.key in keys]
    is_held = any(sent.route({}) in written for taken in attempt.later for sent in taken.held)
    return any(is_held or (step.rung == "replay" and step.works_a_field) for step in steps)


def _next_after(control: Control, trail: Sequence[Taken]) -> tuple[Taken, Taken] | None:
    """Its last use on the trail, and the move after that."""
    pairs = zip(trail, [*trail[1:], *trail[-1:]], strict=True)
    found = [pair for pair in pairs if (used := pair[0].step.control) and used.key == control.key]
    return found[-1] if found else None


def _fault_of(memory: Memory, attempt: Attempt, way_on: tuple[Taken, Taken] | None) -> str:
    before, after = attempt.taken.before, attempt.outcome
    if way_on and way_on[0].writes:
        return ""
    titles = [title for title in after.headings if title not in before.headings]
    if any(lexicon.steers(memory.aim.without_values(title), "dead-end") for title in titles):
        return "leads to an error page"
    if way_on and (goes_on_with(*way_on) or _worked_the_form(memory, *way_on)):
        return ""
    if not _led_somewhere(memory, attempt):
        return "is dead: pressing it brought nothing to go on with"
    stayed_with_it = way_on is not None and way_on[1].step.op != "click"
    if _is_the_only_way(memory, attempt) and not stayed_with_it:
        return "no longer leads to what is wanted, and another route is no excuse"
    return ""


def _worked_the_form(memory: Memory, taken: Taken, following: Taken) -> bool:
    """As the arrow of a dual list does, which never opened anything. The old path then goes on."""
    index = taken.step.recalls
    if index is None or memory.moves[index].opens or following.step.recalls != index + 1:
        return False
    return _has_filled(taken.before, following.before)


def _led_somewhere(memory: Memory, attempt: Attempt) -> bool:
    before, after = attempt.taken.before, attempt.outcome
    brought = [c for c in _brought(before, after) if _is_of_use(c) and c.key != attempt.control.key]
    if any(c.type == "password" for c in brought) and before.place != after.place:
        return not any(lexicon.steers(c.name, "sign-in") for c in brought if c.submits)
    if brought or _has_filled(before, after) or _has_filtered(before, after):
        return True
    said = after.texts_since(before)
    is_a_command = bool(lexicon.means("acts", memory.aim.said_by(attempt.control)))
    is_a_command = is_a_command and not attempt.control.in_navigation
    if is_a_command or lexicon.steers(said, "failure", "dead-end"):
        return False
    return len(said) >= _ENOUGH_TO_READ or after.headings[:-1] not in ([], before.headings[:-1])


def _brought(before: View, after: View) -> list[Control]:
    """On another page too, where what every page has is nothing new."""
    known = {c.key for c in before.controls if c.state in ("", "covered")}
    framing = {c.label for c in before.controls if c.shown and (c.in_navigation or c.in_banner)}
    fresh = (c for c in after.controls if c.shown and c.key not in known)
    return [c for c in fresh if not ((c.in_navigation or c.in_banner) and c.label in framing)]


def _is_of_use(control: Control) -> bool:
    said = control.name or control.hint
    only_shuts = lexicon.steers(said, "cancel") or lexicon.is_close_mark(said)
    only_shuts = only_shuts or (len(words(said)) < 3 and lexicon.steers(said, "dismiss"))
    only_shuts = only_shuts and control.family == "press"
    return control.role != "text" and not (control.passing or only_shuts)


def _has_filled(before: View, after: View) -> bool:
    pairs = ((field, after.again(field)) for field in before.usable if field.family != "press")
    filled = (now and (now.value, now.checked) != (was.value, was.checked) for was, now in pairs)
    return before.place == after.place and any(filled)


def _has_filtered(before: View, after: View) -> bool:
    anchors = [
        {c.anchor for c in view.controls if c.shown and not c.in_menu and not c.passing}
        for view in (before, after)
    ]
    return before.place == after.place and bool(anchors[0] - anchors[1])


def _is_the_only_way(memory: Memory, attempt: Attempt) -> bool:
    """A field may have left the form behind "Edit". Nothing else is to be found behind "Assign"."""
    step = attempt.taken.step
    if step.recalls is None or not (target := memory.moves[step.recalls].target):
        return False
    is_at_home = memory.moves[step.recalls].place == place_of(attempt.taken.before, memory.brief)
    following = next((move.target for move in memory.moves[step.recalls + 1 :]), None)
    if following and following.role == "option":
        return is_at_home and _is_the_old_list(memory, attempt, target, following)
    if attempt.control.in_banner and target.shape != attempt.control.shape:
        return False  # the site's own "Add new" never led there
    is_its_heir = target.shape == attempt.control.shape and not attempt.control.in_navigation
    is_its_heir = is_its_heir and memory.aim.stance(attempt.control).names_it
    is_its_heir = is_its_heir and not _is_a_plural(attempt.control)
    if not (is_its_heir or _says_the_goal(memory, attempt.control)):
        return False
    only_edits = lexicon.means("acts", memory.aim.said_by(attempt.control)) == {"edit"}
    return (is_at_home or bool(step.binds)) and not only_edits


def _is_the_old_list(memory: Memory, attempt: Attempt, opener: Target, option: Target) -> bool:
    """By its name or its markup, or by its place and the other values that it offers."""
    control, taken = attempt.control, attempt.taken
    if taken.step.rung == "replay" or is_identified(control, opener, memory.brief):
        return True
    is_there = (control.shape, taken.before.position_of(control)) == (opener.shape, opener.position)
    known = strangers_to(option, attempt.outcome)
    return is_there and any(c.role == "option" and known.by_name(c) for c in attempt.outcome.usable)


def _refuse_a_lost_option(
    memory: Memory, attempts: Sequence[Attempt], trail: Sequence[Taken]
) -> None:
    """A list that is still in its place must still offer the value."""
    used = {(place_of(t.before, memory.brief), t.step.control.key) for t in trail if t.step.control}
    views = dict.fromkeys(view for each in attempts for view in (each.taken.before, each.outcome))
    for move in memory.moves:
        if move.op != "select" or not move.target:
            continue
        at_home = (view for view in views if place_of(view, memory.brief) == move.place)
        found = filter(None, (locate(move.target, view, memory.brief) for view in at_home))
        lists = [m.control for m in found if (m.exact or m.identified) and not m.control.state]
        lists = [
            c for c in lists if c.family == "select" and bool(c.dialog) == move.target.in_dialog
        ]
        offers = (remembered_option(move, c, memory.brief) for c in lists)
        if lists and not (any(offers) or any((move.place, c.key) in used for c in lists)):
            value = render(move.value, memory.brief.public)
            raise Unreachable(f'{lists[0]} no longer offers "{value}"')


def _refuse_a_failed_search(
    memory: Memory, attempts: Sequence[Attempt], trail: Sequence[Taken]
) -> None:
    """Turning pages to a row is no excuse for the search box that used to find it."""
    new = (taken.step for taken in trail if taken.step.recalls is None)
    if not any(step.why is Reason.SHOWS_MORE_ROWS for step in new):
        return
    for attempt in attempts:
        step = attempt.taken.step
        if step.rung == "replay" and filters(memory.moves[step.recalls or 0]):
            raise Unreachable(f'{attempt.control} no longer finds "{step.value}"')
