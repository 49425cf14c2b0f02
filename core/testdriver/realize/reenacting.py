"""A remembered move as a step on the page at hand, if its control is there and is the same."""

from dataclasses import replace

from testdriver.evidence.surface import Move
from testdriver.realize import lexicon
from testdriver.realize.control import Control
from testdriver.realize.dates import (
    as_asked_by,
    is_date,
    is_spelled_by,
    may_open_a_calendar,
    parts_asked_for,
    says_its_pattern,
)
from testdriver.realize.fingerprints import IN_ROW, hint_of, is_loose, place_of, row_slots
from testdriver.realize.memory import Memory, enters, filters
from testdriver.realize.options import remembered_option
from testdriver.realize.targets import Match, locate
from testdriver.realize.text import fold, placeholders, render
from testdriver.realize.trail import Binding, Step
from testdriver.realize.view import View
from testdriver.realize.walk import Doubt


def recall(memory: Memory, index: int, view: View) -> tuple[Step, Match] | None:
    """The remembered move as a step on this page, if its control is here."""
    move = memory.moves[index]
    match = move.target and locate(move.target, view, memory.brief)
    if not match or _sends_what_it_opened(memory, index, match.control, view):
        return None
    if not match.exact and _is_a_later_one(memory, index, match.control):
        return None
    if _has_become_a_typeahead(move, match.control):
        return None
    if match.control.role == "option" and _opens_a_list(memory, index):
        return None  # a dropdown may go by the value that it shows
    parts = parts_asked_for(view, render(move.value, memory.brief.values))
    if any(field is match.control for field, _ in parts):
        return None  # "Day" takes only a part of what "Date" took
    is_elsewhere = move.place not in ("", place_of(view, memory.brief))
    was_a_list = move.target is not None and move.target.role == "combobox"
    is_a_command = match.control.role == "button" and not match.control.popup
    if is_elsewhere and not match.exact and was_a_list and is_a_command:
        return None  # "Reserve a vehicle" leads to the list "Vehicle"
    if is_elsewhere and not match.exact and _objection(memory, move, match.control):
        return None  # another page's field may well have the same name in its markup
    return as_step(memory, index, match)


def _opens_a_list(memory: Memory, index: int) -> bool:
    following = next((move.target for move in memory.moves[index + 1 :]), None)
    move = memory.moves[index]
    return not enters(move) and following is not None and following.role == "option"


def _is_a_later_one(memory: Memory, index: int, control: Control) -> bool:
    """Where the tab "Permits" has gone, "Grant permit" is the next move and not this one."""
    was = memory.moves[index].target
    later = (m.target for m in memory.moves[index + 1 : memory.writer] if m.opens)
    is_named = any(t and t.name and fold(t.name) == fold(control.name) for t in later)
    return is_named and was is not None and was.role != control.role


def recall_among(memory: Memory, index: int, menu: View) -> tuple[Step, Match] | None:
    """In a menu that was opened from its row, and may be drawn anywhere on the page."""
    target = memory.moves[index].target
    match = target and locate(target.model_copy(update={"row": ()}), menu, memory.brief)
    return as_step(memory, index, match) if match else None


def _sends_what_it_opened(memory: Memory, index: int, control: Control, view: View) -> bool:
    """A form that now stands open has no opener, and its own button may be worded like one."""
    move = memory.moves[index]
    opened = index < memory.writer and enters(memory.moves[index + 1]) and not enters(move)
    if not (opened and move.target and control.submits) or move.target.submits:
        return False
    return any(c.form == control.form and c.family != "press" for c in view.usable)


def as_step(memory: Memory, index: int, match: Match) -> tuple[Step, Match] | None:
    move = memory.moves[index]
    assert move.target
    if match.doubt:
        raise Doubt(match.doubt)
    if not match.exact and (objection := _objection(memory, move, match.control)):
        if match.identified:
            raise Doubt(f"{move.target} now reads {match.control.name!r}, and {objection}")
        return None
    slots = (memory.brief.slots[name] for name in move.binds if name in memory.brief.slots)
    if any(memory.lookalikes.includes(slot, match.control.own_texts) for slot in slots):
        return None
    if not match.exact and memory.lookalikes.may_lead_to_another(match.control, move.binds):
        return None
    value = render(move.value, memory.brief.values) if move.op != "press" else move.value
    picks = None
    if move.op == "select":
        option = remembered_option(move, match.control, memory.brief)
        if option is None:
            return None
        match, value = (
            replace(match, exact=match.exact and fold(option.label) == fold(value)),
            option.label,
        )
    elif move.op == "fill":
        dates = [v for name in move.binds if is_date(v := memory.brief.values.get(name, ""))]
        if match.control.type == "datetime-local" and is_date(value):
            return None  # it wants a time too
        by_calendar = bool(dates) and (move.picked or may_open_a_calendar(match.control))
        if not (match.control.editable or match.control.state or by_calendar):
            return None
        if not match.exact and _holds_another(memory, match.control, move):
            return None
        is_respelled = not placeholders(move.value) and says_its_pattern(match.control)
        value = dates[0] if dates and (is_respelled or by_calendar) else value
        picks = move.picked if _is_built_as_before(move, match) else None
        value = value if picks else as_asked_by(match.control, value)
    step = Step(
        op=move.op,
        control=match.control,
        value=value,
        binds=_binds(memory, index, match.control),
        rung="replay" if match.exact else "relocate",
        why="" if match.exact else f"was {move.target}; similarity {match.score:.2f}",
        runner_up=match.runner_up,
        recalls=index,
        arms=move.op == "uncheck" or (move.op == "click" and _arms(memory, move, match.control)),
        replaces=move.replaces,
        answer=render(move.answer, memory.brief.values),
        guessed=(not move.target.loose and is_loose(match.control, move.binds, memory.brief))
        or _has_left_its_owner(memory, index, match.control),
        picks=picks,
    )
    return step, match


def _is_built_as_before(move: Move, match: Match) -> bool:
    field, was = match.control, move.target
    is_same = was and (was.shape, was.hint) == (field.shape, hint_of(field))
    return bool(match.exact and is_same) and field.type != "date"


def _has_left_its_owner(memory: Memory, index: int, link: Control) -> bool:
    """A sidebar's "Paint" may be another project's than the one that was opened before it."""
    move = memory.moves[index]
    has_moved = bool(move.target and move.binds and move.target.shape != link.shape)
    has_an_owner = any(set(other.binds) - set(move.binds) for other in memory.moves[:index])
    return has_moved and has_an_owner and link.navigates and link.in_banner


def _holds_another(memory: Memory, field: Control, move: Move) -> bool:
    """What was typed for one argument is not typed over for the next."""
    typed = (m for m in memory.moves if m.op == "fill" and not filters(m) and m is not move)
    others = {render(m.value, memory.brief.values) for m in typed if m.place == move.place}
    dates = (value for name, value in memory.brief.public.items() if name not in move.binds)
    has_a_date = any(is_spelled_by(field.value, date) for date in dates)
    is_mine = any(is_spelled_by(field.value, memory.brief.values.get(n, "")) for n in move.binds)
    others -= {"", render(move.value, memory.brief.values)}
    return field.value in others or (has_a_date and not is_mine)


def _arms(memory: Memory, move: Move, control: Control) -> bool:
    picked = bool(move.target and placeholders(move.target.name)) and not control.href
    return picked or memory.aim.stance(control).names_it


def _binds(memory: Memory, index: int, control: Control) -> dict[str, Binding]:
    move = memory.moves[index]
    if memory.is_literal(move):
        return {f"#{index}": Binding("input")}
    later = {name for other in memory.moves[index + 1 :] for name in other.binds}
    by_row = set(row_slots(control, memory.brief)) - set(placeholders(move.value))
    assert move.target
    told = {name for name in move.binds if f"{{{name}}}" in move.target.row}
    by_row |= {
        n
        for n in told
        if n in memory.brief.public
        and memory.brief.slots[n].describes
        and control.row_fit(memory.brief.public[n]) > IN_ROW
    }
    return {
        name: Binding("row" if name in by_row and not enters(move) else "input")
        for name in move.binds
        if not (filters(move) and name in later)
        if name in by_row or _gives(memory, index, name, control)
    }


def _gives(memory: Memory, index: int, name: str, control: Control) -> bool:
    """A plain "Delete" says nothing of which thing's page it now stands on."""
    move, slot = memory.moves[index], memory.brief.slots.get(name)
    assert move.target
    given = placeholders(f"{move.value} {move.option} {move.answer} {move.target.name}")
    if slot is None or slot.family or slot.kind != "text" or name in given:
        return True
    earlier = any(name in other.binds for other in memory.moves[:index])
    only_stood_by = earlier or f"{{{name}}}" in move.target.row or not enters(move)
    return not only_stood_by or bool(slot.named_by(control.name) or slot.named_by(control.section))


def _objection(memory: Memory, move: Move, control: Control) -> str:
    assert move.target
    for name in move.binds:
        slot = memory.brief.slots.get(name)
        if slot and move.op != "select" and slot.contradicts(control.name):
            return f"it does not say {slot.value}"
    if control.family != "press" or control.role == "combobox":
        wrong = memory.aim.objects_to(control.name, move.target.name)
        return "it asks for something else" if wrong else ""
    if enters(move):
        return ""
    remembered = move.target.name or move.target.hint
    stance = memory.aim.stance(control, remembered, confirming=move.only_guards)
    was = lexicon.means("acts", remembered)
    reversed_ = lexicon.means("acts", control.name) & lexicon.opposites(was)
    decisive = move.writes or move is memory.moves[-1] or was & memory.aim.acts
    if stance.dangerous or decisive:
        return stance.objection
    return "it means the opposite" if reversed_ else ""


def _has_become_a_typeahead(move: Move, control: Control) -> bool:
    """Then it may open only for keys, and is not dead for that."""
    was_typed_in = move.target is None or move.target.shape.endswith(">input")
    is_one = control.role == "combobox" and control.editable and not control.state
    return move.op == "click" and is_one and not was_typed_in
