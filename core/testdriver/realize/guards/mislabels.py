"""Rule 4, for values: a repaired path must not be right only in markup that nobody reads."""

from collections.abc import Iterator, Sequence

from testdriver.evidence.surface import Move
from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Taken
from testdriver.realize.path.memory import Memory
from testdriver.realize.path.strangers import names_beside
from testdriver.realize.text import fold, render, steady, words
from testdriver.realize.words import lexicon
from testdriver.realize.words.brief import SURE, Slot


def mislabels(memory: Memory, trail: Sequence[Taken]) -> Iterator[str]:
    slots = memory.slots
    for taken in trail:
        control = taken.step.control
        if not control or taken.step.rung == "replay":
            continue
        for name, binding in taken.step.binds.items():
            move = next(iter(memory.fields_of(slots[name])), None) if name in slots else None
            if not (move and binding.kind == "input"):
                continue
            why = _wrong_choice(memory, move, slots[name], taken)
            if why := why or _wrong_field(memory, move, slots[name], taken):
                yield f"{control} takes what {move.target} took, {why}"


def _wrong_choice(memory: Memory, move: Move, slot: Slot, taken: Taken) -> str:
    control = taken.step.control
    assert control and move.target
    if taken.step.op == "fill" or slot.kind != "text":
        return ""
    old = fold(render(move.value if move.op == "select" else move.target.name, memory.brief.values))

    def says_it(label: str) -> bool:
        return fold(label) == old or slot.meant_by(label) >= SURE

    chosen = taken.step.value if taken.step.op == "select" else control.title
    around = (chosen, control.column, *control.own_texts[1:2])
    if says_it(chosen) or any(map(slot.meant_by, around)):
        return ""
    offered = [option.label for option in control.options]
    offered += [c.title for c in taken.before.usable if _are_alternatives(c, control)]
    if rightful := next(filter(says_it, offered), ""):
        return f'though it is "{rightful}" that says so'
    return "and it used to be another choice" if _was_beside(move, chosen) else ""


def _are_alternatives(one: Control, other: Control) -> bool:
    is_a_choice = one.family == "tick" or one.role == "option"
    is_alike = (one.role, one.shape, one.field) == (other.role, other.shape, other.field)
    return is_a_choice and is_alike


def _was_beside(move: Move, label: str) -> bool:
    assert move.target
    if move.op == "select":
        return f"option {fold(label)}" in move.target.others
    return move.target.role in ("radio", "option") and fold(label) in names_beside(move.target)


def _wrong_field(memory: Memory, move: Move, slot: Slot, taken: Taken) -> str:
    """ "From" and "To" may have changed places while both lists became radios."""
    control = taken.step.control
    assert control and move.target
    is_radio = move.target.role == "radio"
    if not (is_radio or move.op in ("fill", "select")) or control.family == "press":
        return ""
    old = steady(fold(move.target.section if is_radio else move.target.name))
    others = [each for each in memory.brief.slots.values() if each is not slot]

    def is_ours(caption: str) -> bool:
        return bool(caption) and (caption == old or _is_named(slot, caption))

    caption = _caption(control)
    is_anothers = caption in names_beside(move.target) or any(_is_named(s, caption) for s in others)
    if is_ours(caption) or not is_anothers:
        return ""
    fields = (c for c in taken.before.usable if c.family != "press" and c.form == control.form)
    rightful = next(filter(is_ours, map(_caption, fields)), "")
    return f'though it is "{rightful}" that asks for it' if rightful else ""


def _caption(field: Control) -> str:
    return steady(fold(field.section if field.role == "radio" else field.name))


def _is_named(slot: Slot, caption: str) -> bool:
    return set(words(slot.name)) - lexicon.FILLER == set(words(caption)) - lexicon.FILLER != set()
