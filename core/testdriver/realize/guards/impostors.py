"""Rule 4, for a repaired path: it must not work only because two labels have changed places."""

from collections.abc import Iterator, Sequence

from testdriver.evidence.surface import Target
from testdriver.realize.errors import Doubt
from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Attempt, Taken
from testdriver.realize.page.view import View
from testdriver.realize.path.fingerprints import href_of, row_slots
from testdriver.realize.path.matching import could_be, locate
from testdriver.realize.path.memory import Memory, enters
from testdriver.realize.path.strangers import names_beside, strangers_to
from testdriver.realize.text import fit, fold
from testdriver.realize.words import lexicon


def impostors(memory: Memory, trail: Sequence[Taken]) -> Iterator[str]:
    replayed = {taken.step.recalls for taken in trail if taken.step.rung == "replay"}
    passed_over = [
        move.target
        for index, move in enumerate(memory.moves)
        if index not in replayed and move.target and move.op == "click"
    ]
    names = {fold(move.target.name) for move in memory.moves if move.target}
    for at, taken in enumerate(trail):
        control = taken.step.control
        if not control or taken.step.op != "click" or taken.step.rung == "replay":
            continue
        if fold(control.name) in names or _is_a_level(memory, control):
            continue
        if _only_leads_on(memory, control) or _is_followed_by_the_verb(memory, trail[at + 1 :]):
            continue
        for target in passed_over:
            if why := _suspicion(memory, control, target, taken.before, trail):
                yield f"{control} does what {target} did, {why}"
            if _hides_a_loss(memory, target, trail, at):
                yield f"{control} does what {target} did, and says something else"


def threatening_forms(memory: Memory, attempts: Sequence[Attempt]) -> Iterator[str]:
    """The remembered form is there, and all that would send it says "Delete"."""
    for attempt in () if memory.aim.takes_away else attempts:
        step, field = attempt.taken.step, attempt.control
        if step.recalls is None or step.guessed or not (step.gives and field.form):
            continue
        buttons = (c for c in attempt.taken.before.beside(field) if c.role == "button" and c.shown)
        stances = {c: memory.stance(c, memory.writer_name) for c in buttons if not c.popup}
        ways_on = [c for c, stance in stances.items() if not stance.backs_out]
        if ways_on and all(c.submits and stances[c].dangerous for c in ways_on):
            yield f"{memory.old.target} now reads {ways_on[0].name!r}, which says something else"


def refuse_turncoats(memory: Memory, view: View) -> None:
    """Before a repair: a control that now says the opposite has not gone, so there is no detour."""
    move, aim = memory.moves[memory.first], memory.aim
    target = move.target
    if not (target and move.op == "click") or enters(move):
        return
    if not (move.writes or aim.is_said_by(target.name)):
        return
    here = [c for c in view.usable if could_be(c, target, view, memory.brief)]
    if any(memory.stance(c, target.name).plain and memory.stance(c).names_it for c in here):
        return
    known = strangers_to(target, view)
    had_one = any(_is_opposite(name, target) for name in names_beside(target))
    for control in (c for c in here if not (known.by_name(c) or c.current)):
        is_there = bool(target.row) or control.shape == target.shape
        is_opposite = is_there and not had_one and _is_opposite(control.name, target)
        is_same_link = bool(target.href) and target.href == href_of(control, memory.brief)
        if is_opposite or (is_same_link and memory.stance(control, target.name).dangerous):
            raise Doubt(f"{target} now reads {control.name!r}, which says something else")


def refuse_a_lost_question(memory: Memory, taken: Taken) -> None:
    """The command used to need a second press, even if that was not seen as a confirmation."""
    command, answer = memory.moves[memory.first], memory.moves[memory.writer]
    if memory.writer != memory.first + 1 or answer.safeguard or enters(command) or enters(answer):
        return
    if not (command.target and answer.target and memory.aim.is_said_by(command.target.name)):
        return
    if answer.target.in_dialog > command.target.in_dialog or memory.aim.is_said_by(
        answer.target.name
    ):
        raise Doubt(f"{taken.step.control} now acts at once, where it waited for {answer.target}")


def _is_opposite(name: str, target: Target) -> bool:
    was, now = lexicon.means("acts", target.name), lexicon.means("acts", name)
    if was & now or lexicon.steers(name, "cancel", "menu"):
        return False
    return bool(now & lexicon.opposites(was)) or lexicon.is_contrary(name, target.name)


def _hides_a_loss(memory: Memory, target: Target, trail: Sequence[Taken], at: int) -> bool:
    """ "Confirm booking" or "Edit", where all that it does is to cancel the booking."""
    aim, control = memory.aim, trail[at].step.control
    assert control
    if not (aim.takes_away and aim.is_said_by(target.name) and control.has_words):
        return False
    said, stance = memory.said_by(control), memory.stance(control, target.name)
    was_told = any(taken.progress.armed or taken.step.op != "click" for taken in trail[:at])
    is_understood = not stance.spare and (stance.commits or _is_general(said))
    later = [taken.step.recalls for taken in trail[at + 1 :]]
    only_confirmed = all(index is not None and memory.moves[index].only_guards for index in later)
    return is_understood and only_confirmed and not (stance.names_it or was_told)


def _suspicion(
    memory: Memory, used: Control, target: Target, view: View, trail: Sequence[Taken]
) -> str:
    aim = memory.aim
    said, stance = memory.said_by(used), memory.stance(used)
    is_part_of_a_row = used.role in ("clickable", "text") and used.role != target.role
    if is_part_of_a_row and not lexicon.means("acts", said):
        return ""
    is_a_page = used.navigates and not row_slots(used, memory.brief)
    was_the_verb = aim.is_said_by(target.name)
    if strangers_to(target, view).by_name(used):
        there = locate(target, view, memory.brief)
        if there and there.exact and not there.control.state and (was_the_verb or not is_a_page):
            return "and that one is still there"
        if not (is_a_page or _is_general(said) or (stance.names_it and stance.plain)):
            return "and it used to be something else"
    if was_the_verb and not (stance.names_it or stance.commits or stance.advances):
        beside = (c for c in view.usable if c.family == "press" and _stand_together(c, used))
        beside = (c for c in beside if c.role != "text")
        pressed = {taken.step.control.key for taken in trail if taken.step.control}
        stances = ((c, memory.stance(c)) for c in beside if c.key not in pressed)
        if rightful := next((c for c, s in stances if s.names_it and s.plain), None):
            return f"though it is {rightful} that says so"
    return ""


def _is_general(said: str) -> bool:
    """Anything may have moved behind "View" or "Edit". Not so behind "No-show"."""
    opening = " ".join(said.replace("-", " ").split()[:1])
    return lexicon.steers(opening, "menu", "settings") or lexicon.means("acts", said) == {"edit"}


def _is_a_level(memory: Memory, control: Control) -> bool:
    return any(slot.family and slot.meant_by(control.name) for slot in memory.brief.slots.values())


def _stand_together(one: Control, other: Control) -> bool:
    near = one.closeness(other) >= max(len(one.lineage), len(other.lineage)) - 2
    return near and one.rows[:1] == other.rows[:1] and one.dialog == other.dialog


def _only_leads_on(memory: Memory, control: Control) -> bool:
    """A tab, a menu, a list, or the thing itself: what they hold may have moved."""
    names_a_thing = any(fit(control.name, value) for value in memory.brief.public.values())
    names_a_thing = names_a_thing and not lexicon.means("acts", memory.said_by(control))
    holds_more = control.role in ("tab", "combobox", "option") or control.popup
    return holds_more or control.in_navigation or names_a_thing


def _is_followed_by_the_verb(memory: Memory, later: Sequence[Taken]) -> bool:
    """Then it only led to the control that stands for the remembered one."""
    clicks = [taken for taken in later if taken.step.op == "click" and taken.step.control]
    return any(
        taken.step.recalls is None and not taken.writes and taken.step.arms for taken in clicks
    ) or any(
        memory.aim.is_said_by(taken.step.control.name) and not taken.step.control.dialog
        for taken in clicks
        if taken.step.control and not taken.step.control.submits
    )
