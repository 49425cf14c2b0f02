"""A remembered move as a step on the page at hand: by its control, or by what took its place."""

from dataclasses import replace

from testdriver.evidence.surface import Move, Target
from testdriver.realize.errors import Doubt
from testdriver.realize.page.control import Control, Option
from testdriver.realize.page.trail import PRESSING, Binding, Purpose, Step
from testdriver.realize.page.view import View
from testdriver.realize.path.fingerprints import IN_ROW, hint_of, href_of, naming_of, place_of
from testdriver.realize.path.matching import Match, could_be, is_reversed, locate
from testdriver.realize.path.memory import Memory, enters, filters
from testdriver.realize.path.similarity import similarity
from testdriver.realize.path.strangers import strangers_to
from testdriver.realize.text import (
    Naming,
    fold,
    is_date,
    placeholders,
    render,
    without_placeholders,
)
from testdriver.realize.widgets import dates
from testdriver.realize.widgets.lists import best_option
from testdriver.realize.words import lexicon
from testdriver.realize.words.brief import Brief, Slot

_MOST_GUESSES = 3


def recall(memory: Memory, index: int, view: View, *, in_its_row: bool = True) -> Step | None:
    """Its rung is "replay" where the control bears the remembered name, in the right row."""
    move = memory.moves[index]
    if move.target is None:
        value = move.value if move.op == "press" else render(move.value, memory.brief.values)
        return Step(move.op, None, value, rung="replay", recalls=index)
    target = move.target if in_its_row else move.target.model_copy(update={"row": ()})
    match = locate(target, view, memory.brief)
    if not match or _is_for_another_move(memory, index, match, view):
        return None
    return _as_step(memory, index, match)


def stand_ins(memory: Memory, index: int, view: View) -> list[Step]:
    """New controls of its kind, whatever they say: the one in its place, and for a field others."""
    move, brief = memory.moves[index], memory.brief
    target = move.target
    if not target or fold(render(target.name, brief.values)) in view.labels:
        return []
    is_chosen = enters(move) and move.op in PRESSING
    if is_chosen and target.name[1:-1] in placeholders(target.name):
        target = target.model_copy(update={"name": without_placeholders(target.name).strip()})
    known = strangers_to(target, view)
    alike = [
        c
        for c in view.controls
        if _may_stand_in(c, move, view) and could_be(c, target, view, brief)
    ]
    alike = [c for c in alike if c.shown] or alike
    alike = [c for c in alike if not dates.takes_a_part(c, view, render(move.value, brief.values))]
    new = [c for c in alike if not (known.includes(c) or known.by_name(c))]
    if is_chosen and not target.row and (move.op == "click" or move.binds) and new != alike:
        return []  # a value is translated along with the others, or it is gone
    if target.href and any(href_of(c, brief) == target.href for c in view.controls):
        new = [c for c in new if href_of(c, brief) == target.href]  # it has only moved
    there = [c for c in new if c.shape == target.shape and bool(c.dialog) == target.in_dialog]
    there = (
        there if len(there) == 1 else [c for c in there if view.position_of(c) == target.position]
    )
    heir = there[0] if len(there) == 1 else None
    new.sort(key=lambda control: (control is not heir, -similarity(control, target, brief)))
    guesses = [c for c in new if (c is heir or enters(move)) and not is_reversed(target, c)]
    guesses = guesses[:1] if is_chosen and heir else guesses
    steps = (_as_step(memory, index, Match(c, 0, exact=False)) for c in guesses[:_MOST_GUESSES])
    why = f"it may be what {target} has become"
    return [replace(s, guessed=True, by_place=s.control is heir, why=why) for s in steps if s]


def remembered_option(move: Move, control: Control, brief: Brief) -> Option | None:
    assert move.target
    label, value = render(move.value, brief.values), render(move.option, brief.values)
    by_value = next((o for o in control.options if fold(o.value) == fold(value)), None)
    by_label = next((o for o in control.options if fold(o.label) == fold(label)), None)
    is_an_id = any(map(str.isdigit, value))
    if by_label and by_value and by_label is not by_value and not is_an_id:
        raise Doubt(f'the option "{label}" of {control} now stands for another value')
    slots = (brief.slots[name] for name in move.binds if name in brief.slots)
    slot = next(
        (s for s in slots if s.meant_by(label) or fold(s.value) == fold(value)), Slot("", label)
    )
    others = [o for o in control.options if f"option {fold(o.label)}" not in move.target.others]
    if found := by_label or best_option(slot, others):
        return found
    if by_value and (slot.contradicts(by_value.label) or by_value not in others):
        raise Doubt(f'the option "{label}" of {control} now reads "{by_value.label}"')
    return None if is_an_id else by_value


def _may_stand_in(control: Control, move: Move, view: View) -> bool:
    assert move.target
    is_a_menu = lexicon.steers(control.name, "menu") and lexicon.means("acts", move.target.name)
    if (
        control.role not in (move.target.role, "clickable")
        or control.state == "covered"
        or is_a_menu
    ):
        return False
    in_its_place = (
        control.shape == move.target.shape and bool(control.dialog) == move.target.in_dialog
    )
    return in_its_place or (enters(move) and control.shown and control.role == move.target.role)


def _is_for_another_move(memory: Memory, index: int, match: Match, view: View) -> bool:
    move, control, target = memory.moves[index], match.control, memory.moves[index].target
    assert target
    later = memory.moves[index + 1 : memory.writer + 1]
    opened = next((each for each in later[:1] if not enters(move)), None)
    has_fields = any(c.family != "press" and not c.state for c in view.beside(control))
    takes_keys = control.role == "combobox" and control.editable and not control.state
    whatever_its_name = (
        # A form that now stands open has no opener, and its own button may be worded like one.
        opened and enters(opened) and control.submits and not target.submits and has_fields,
        # A dropdown may go by the value that it shows.
        opened and opened.target and opened.target.role == control.role == "option",
        # It may open only for keys now, and is not dead for that.
        move.op == "click" and takes_keys and not target.shape.endswith(">input"),
        dates.takes_a_part(control, view, render(move.value, memory.brief.values)),
    )
    if match.exact or any(whatever_its_name):
        return any(whatever_its_name)
    is_elsewhere = move.place not in ("", place_of(view, memory.brief))
    later_names = [fold(each.target.name) for each in later if each.target and each.opens]
    is_no_list = target.role == "combobox" and control.role == "button" and not control.popup
    return bool(
        (control.role == "searchbox" and not (filters(move) or control.dialog))
        or (control.label in later_names and target.role != control.role)
        or (is_elsewhere and (is_no_list or _objection(memory, move, control)))
    )


def _as_step(memory: Memory, index: int, match: Match) -> Step | None:
    move, control, brief = memory.moves[index], match.control, memory.brief
    assert move.target
    if match.doubt:
        raise Doubt(match.doubt)
    if not match.exact and (objection := _objection(memory, move, control)):
        if match.identified:
            raise Doubt(f"{move.target} now reads {control.name!r}, and {objection}")
        return None
    slots = [brief.slots[name] for name in move.binds if name in brief.slots]
    if any(memory.is_a_look_alike(slot, control.own_texts) for slot in slots):
        return None
    entry = _value_for(move, match, brief)
    if entry is None:
        return None
    value, picks = entry
    is_reworded = move.op == "select" and fold(value) != fold(render(move.value, brief.values))
    exact, binds = match.exact and not is_reworded, _binds(memory, index, control, value)
    named = (slot for slot in slots if slot.name in binds and not slot.family)
    is_less_sure = any(binds[slot.name].naming < memory.usual_naming(slot) for slot in named)
    purpose, wants = _purpose(memory, index)
    picked = bool(placeholders(move.target.name)) and not control.href
    has_strayed = _has_left_its_owner(memory, index, control)
    return Step(
        move.op,
        control,
        value,
        binds,
        purpose,
        wants,
        rung="replay" if exact else "relocate",
        why="" if exact else f"was {move.target}; similarity {match.score:.2f}",
        runner_up=match.runner_up,
        recalls=index,
        guessed=(is_less_sure and move.op != "select") or has_strayed,
        arms=move.op == "uncheck" or (move.op in PRESSING and memory.stance(control).names_it)
        or (move.op == "click" and picked),
        answer=render(move.answer, brief.values),
        replaces=move.replaces,
        picks=picks,
    )  # fmt: skip


def _purpose(memory: Memory, index: int) -> tuple[Purpose, str]:
    move, following = memory.moves[index], memory.moves[index + 1 : index + 2]
    options = [each for each in following if each.target and each.target.role == "option"]
    if options and not enters(move):
        return Purpose.WORKS_A_WIDGET, next(iter(options[0].binds), f"#{index + 1}")
    purposes = {
        Purpose.FINISHES: index == memory.writer,
        Purpose.FINDS_A_ROW: filters(move),
        Purpose.ACKNOWLEDGES: move.only_guards and enters(move),
        Purpose.TURNS_THE_PAGE: memory.turns_the_page(index),
    }
    return next((purpose for purpose, holds in purposes.items() if holds), Purpose.OTHER), ""


def _value_for(move: Move, match: Match, brief: Brief) -> tuple[str, bool | None] | None:
    """With whether a date is to be picked in a calendar."""
    field, value = (
        match.control,
        move.value if move.op == "press" else render(move.value, brief.values),
    )
    if move.op == "select":
        option = remembered_option(move, field, brief)
        return option and (option.label, None)
    if move.op != "fill":
        return value, None
    given = [date for name in move.binds if is_date(date := brief.values.get(name, ""))]
    by_calendar = bool(given) and (move.picked or dates.may_open_a_calendar(field))
    wants_a_time = field.type == "datetime-local" and is_date(value)
    if wants_a_time or not (field.editable or field.state or by_calendar):
        return None
    is_respelled = not placeholders(move.value) and field.date_pattern
    value = given[0] if given and (is_respelled or by_calendar) else value
    assert move.target
    is_as_before = (move.target.shape, move.target.hint) == (field.shape, hint_of(field))
    picks = move.picked if match.exact and is_as_before and field.type != "date" else None
    return value if picks else dates.as_asked_by(field, value), picks


def _binds(memory: Memory, index: int, control: Control, value: str) -> dict[str, Binding]:
    """A plain "Delete" says nothing of which thing's page it now stands on."""
    move, binds = memory.moves[index], {}
    assert move.target
    if memory.is_literal(move):
        return {f"#{index}": Binding("input")}
    typed = placeholders(f"{move.value} {move.option} {move.answer}")
    later = {name for other in memory.moves[index + 1 :] for name in other.binds}
    for name in set(move.binds) & memory.brief.slots.keys() - (later if filters(move) else set()):
        slot, by_row = memory.brief.slots[name], f"{{{name}}}" in move.target.row
        is_shown = slot.named_by(control.name) or control.row_fit(slot.value) > IN_ROW
        if name in typed or slot.family or slot.kind != "text":
            naming = slot.naming(value) if move.op == "select" and not slot.family else None
            binds[name] = Binding("input", Naming.EXACT if naming is None else naming)
        elif is_shown or slot.named_by(control.section):
            is_input = enters(move) or not (by_row or control.row_fit(slot.value) > IN_ROW)
            naming = max(naming_of(control, slot), slot.naming(control.section) or Naming.NEAR)
            binds[name] = Binding("input" if is_input else "row", naming)
        elif enters(move) and not by_row:  # the app has a word of its own for it
            was_named = name in placeholders(move.target.name)
            binds[name] = Binding("input", Naming.NEAR if was_named else Naming.EXACT)
    return binds


def _has_left_its_owner(memory: Memory, index: int, link: Control) -> bool:
    """A sidebar's "Paint" may be another project's than the one that was opened before it."""
    move = memory.moves[index]
    has_moved = bool(move.target and move.binds and move.target.shape != link.shape)
    has_an_owner = any(set(other.binds) - set(move.binds) for other in memory.moves[:index])
    return has_moved and has_an_owner and link.navigates and link.in_banner


def _objection(memory: Memory, move: Move, control: Control) -> str:
    target: Target | None = move.target
    assert target
    for slot in (memory.brief.slots[name] for name in move.binds if name in memory.brief.slots):
        if move.op != "select" and slot.contradicts(control.name):
            return f"it does not say {slot.value}"
    if control.family != "press" or control.role == "combobox":
        return "it asks for something else" * memory.aim.objects_to(control.name, target.name)
    if enters(move):
        return ""
    remembered = target.name or target.hint
    stance = memory.stance(control, remembered, move.only_guards)
    was = lexicon.means("acts", remembered)
    is_decisive = move.writes or move is memory.moves[-1] or was & memory.aim.acts
    if stance.dangerous or (is_decisive and (stance.against or not stance.names_it)):
        return stance.objection
    is_reversed = lexicon.means("acts", control.name) & lexicon.opposites(was)
    return "it means the opposite" if is_reversed else ""
