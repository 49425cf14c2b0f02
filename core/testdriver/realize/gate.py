"""The one place that decides whether a write may leave the browser (rule 5).

| the write is | ordinary world             | disposable world |
|--------------|----------------------------|------------------|
| known        | sent                       | sent             |
| same         | sent                       | sent             |
| plain        | sent                       | sent             |
| related      | held, and put to a person  | rehearsed        |
| all else     | held                       | held             |

`rule` is that table. Each function below it lists reasons why a write stands no higher, so all
that can be added here is a narrowing. No weight of the search is read.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from testdriver.realize.page.control import Control
from testdriver.realize.page.request import is_chatter
from testdriver.realize.page.trail import Step, Taken
from testdriver.realize.path.matching import is_reversed
from testdriver.realize.path.writes import Write
from testdriver.realize.text import Naming, fold, words
from testdriver.realize.widgets.fields import affinity, is_search, selects_a_row
from testdriver.realize.words import lexicon
from testdriver.realize.words.brief import Slot


class Standing(IntEnum):
    UNRELATED = 0
    PARTIAL = 1  # it may be one of several writes. It is held, but a person can let it go
    RELATED = 2
    PLAIN = 3
    SAME = 4
    KNOWN = 5


@dataclass(frozen=True)
class Ruling:
    standing: Standing
    why: str = ""

    @property
    def sends(self) -> bool:
        return self.standing >= Standing.PLAIN


def rule(write: Write, *, cleared: bool, at_home: bool) -> Ruling:
    """`cleared`: every move since the last write was shown, replayed exactly, or allowed."""
    if why := write.belies_the_old_one(only_by_a_neighbour=cleared):
        return Ruling(Standing.UNRELATED, why)
    has_turned = write.step.rung == "replay" and write.has_left_its_address
    if (has_turned or not cleared) and write.takes_away_unasked:  # even under the old label
        return Ruling(Standing.UNRELATED, "its address takes something away, and the goal does not")
    if cleared:
        return Ruling(Standing.KNOWN)
    if why := next(_faults(write), "" if at_home else "its page is outside base_url"):
        return Ruling(Standing.UNRELATED, why)
    is_the_same = not write.missing and write.is_the_same
    if not is_the_same and (why := next(_strangenesses(write), "")):
        return Ruling(Standing.UNRELATED, why)
    if not is_the_same and (left_out := write.missing or write.left_behind):
        standing = Standing.PARTIAL if _may_be_a_part(write) else Standing.UNRELATED
        return Ruling(standing, f"it goes without {', '.join(slot.name for slot in left_out)}")
    if why := next(_side_effects(write), "" if is_the_same else next(_doubts(write), "")):
        return Ruling(Standing.RELATED, why)
    return Ruling(Standing.SAME if is_the_same else Standing.PLAIN)


def _faults(write: Write) -> Iterator[str]:
    """What not even the old request makes up for."""
    here, memory = write.here, write.here.memory
    if write.stance.against:
        yield write.stance.objection
    for at, taken in enumerate(write.moves, 1):
        step, control = taken.step, taken.step.control
        later = (binding for each in write.moves[at:] for binding in each.step.binds.values())
        if taken.is_anothers and not any(binding.kind == "row" for binding in later):
            yield f"{control} is in another's row"
        is_decisive = step is write.step or (step.op == "fill" and step.gives)
        if not (control and is_decisive) or step.recalls is not None:
            continue
        if memory.was_another(taken.before, control):
            yield f"{control} was there before, as something else"
        old = memory.old.target
        if old and old.role == control.role and control.family == "tick":
            if is_reversed(old, control) and memory.old.op == step.op:
                yield f"{control} says the opposite"
    for slot, field in write.strewn:
        yield f"{slot.value} is also left in {field}"
    for slot, binding in write.told.items():
        if binding.kind == "page" and memory.is_a_look_alike(slot, here.view.headings):
            yield f"its page is about another than {slot.value}"


def _strangenesses(write: Write) -> Iterator[str]:
    """Why a request that is new has nothing to do with the goal."""
    here, step, stance = write.here, write.step, write.stance
    if stance.objection and not stance.names_it:
        yield stance.objection
    is_about_one = "*" in write.sent.route({})
    if here.aim.creation and is_about_one and any(_overwrites(t.step) for t in write.moves):
        yield "it writes over another thing, where the goal makes a new one"
    for slot in write.unsure_things:
        if write.told[slot].naming is Naming.NEAR and not slot.may_gain_a_surname:
            yield f"what it is about only resembles {slot.value}"
    guesses = (t.step for t in write.moves if t.step.guessed and t.step.recalls is not None)
    for slot in (here.slots[name] for each in guesses for name in each.gives if name in here.slots):
        if here.memory.fields_of(slot) and not write.has_a_word_for(slot):
            yield f"{slot.name} was put where it may not belong, and is not in it"
    for taken, slot in write.entries:
        if _is_misplaced(taken, slot, write):
            yield f"{taken.step.control} is no place for {slot.name}"
    if step.op == "fill" and step.control and here.view.has_submit(step.control):
        yield "it is only a draft"
    chose = any(t.step.gives and not _selects_a_row(t.step) for t in write.moves)
    is_armed = (here.progress.armed or step.arms) and here.aim.acts != {"edit"}
    is_mute = stance.commits or stance.advances or not write.told
    if is_mute and not (chose or is_armed or step.recalls is not None or here.progress.inputs[1:]):
        yield "nothing on the way to it says the goal"


def _may_be_a_part(write: Write) -> bool:
    """A wizard's step, or a form that leaves a level for later or has its thing from `start`."""
    here = write.here
    if write.stance.advances or not write.missing:
        return bool(write.told)
    has_a_start = here.brief.start.strip("/") and not any(taken.moved for taken in here.trail)
    has_a_choice = write.control and any(
        c.role in ("select", "radio", "combobox") and c not in here.entered
        for c in here.view.beside(write.control)
    )
    is_left = all(
        (s.family and not has_a_choice) or (has_a_start and s.exists) for s in write.missing
    )
    return is_left and not here.memory.moves and _says_the_verb(write)


def _side_effects(write: Write) -> Iterator[str]:
    """A plan has to run whole, so what its earlier moves would set or send goes with it."""
    known = {route for move in write.here.memory.moves for route in (*move.writes, *move.reads)}
    for taken in write.here.unsent:
        if taken.step.picks_unasked and not taken.moved:
            yield f"{taken.step.control} was chosen, though nothing asks for it"
        field = taken.step.control if taken.step.op == "fill" else None
        is_a_draft = field and taken.after.has_submit(field)
        for sent in () if taken.moved or is_a_draft else taken.held:
            if not (is_chatter(sent.path) or sent.route(write.here.brief.public) in known):
                yield f"{taken.step.control} would also send {sent.route({})}"


def _doubts(write: Write) -> Iterator[str]:
    """Why it is not plain."""
    here, told = write.here, write.told
    if not _says_the_verb(write):
        yield "neither the control nor its form says the goal's own verb"
    if here.strayed_into:
        yield "it is sent from the page of something that the goal does not name"
    for step in (taken.step for taken in write.moves if taken.step.guessed):
        yield f"{step.control} was only guessed"
    heads_its_row = any(b.naming is Naming.EXACT and b.kind == "row" for b in told.values())
    for slot in (slot for slot in told if not write.carries(slot)):
        if told[slot].naming < (Naming.IN_ITS_ROW if heads_its_row else Naming.EXACT):
            yield f"the page does not name {slot.value} to the letter"
        if here.memory.fields_of(slot) and told[slot].kind != "input":
            yield f"{slot.name} is no longer entered"
        if write.has_lost(slot):
            yield f"the old request no longer carries {slot.name}"
    for taken, slot in write.entries:
        overwrites = _overwrites(taken.step) and "edit" not in here.aim.acts
        if overwrites or _would_name_another(taken, slot, write) or not _is_its_field(taken, slot):
            yield f"{taken.step.control} may be for something else"


def _says_the_verb(write: Write) -> bool:
    """The control, or else its form: by its heading, its choice, or the press that opened it."""
    here = write.here

    def said(step: Step) -> str:
        return (
            step.value
            if step.op == "select" or not step.control
            else here.memory.said_by(step.control)
        )

    titles = [said(write.step)]
    if write.control and write.stance.plain:
        arming = (t.step for t in here.unsent if t.step.arms and t.after.place == here.view.place)
        titles += map(said, arming) if here.progress.armed else []
        titles += [here.aim.without_values(write.control.section)] if here.entered else []
    return any(map(here.aim.is_its_own_verb, titles))


def _selects_a_row(step: Step) -> bool:
    return step.control is not None and selects_a_row(step.control) and not step.control.column


def _is_a_list(control: Control) -> bool:
    return control.role in ("select", "combobox") and not control.state


def _overwrites(step: Step) -> bool:
    held = step.control.value if step.control and step.op == "fill" else ""
    return any(map(str.isalpha, held)) and fold(held) != fold(step.value)


def _is_typed_anew(taken: Taken, slot: Slot, write: Write) -> bool:
    field = taken.step.control
    is_plain = field and taken.step.op == "fill" and field.role != "combobox"
    return bool(is_plain) and not write.here.memory.fields_of(slot)


def _would_name_another(taken: Taken, slot: Slot, write: Write) -> bool:
    """The goal speaks of a thing that is there already."""
    is_there = slot.exists and "person" not in slot.topics
    is_sought = lexicon.steers(write.here.aim.verb, "search")
    return is_there and not is_sought and _is_typed_anew(taken, slot, write)


def _is_asked_for(field: Control, slot: Slot, write: Write) -> bool:
    """In the goal's own words, as "Coupon" is in "Apply the coupon {code}". "Name" is not."""
    if write.here.memory.moves or "title" in lexicon.means("topics", field.name):
        return False
    has_its_subject = any(s.is_new or told.kind != "input" for s, told in write.told.items())
    return (write.stance.names_it or has_its_subject) and bool(slot.cues & set(words(field.name)))


def _is_misplaced(taken: Taken, slot: Slot, write: Write) -> bool:
    """Typed there, it would rename a thing, or name a new one after the one that is meant."""
    field, here = taken.step.control, write.here
    if not (field and _is_typed_anew(taken, slot, write)):
        return False
    points = _would_name_another(taken, slot, write) and not _is_asked_for(field, slot, write)
    was_woken = any(earlier.step.op == "check" and earlier.step.arms for earlier in write.moves)
    is_meant = (slot.describes or slot.is_new or "edit" in here.aim.acts) and not here.aim.creation
    is_meant = is_meant and not slot.exists and (affinity(slot, field) > 0 or slot.is_new)
    is_for_finding = is_search(field) and "body" in slot.topics
    return points or is_for_finding or (_overwrites(taken.step) and not (is_meant or was_woken))


def _is_its_field(taken: Taken, slot: Slot) -> bool:
    """No other field of its form has as good a claim to the argument."""
    step, field = taken.step, taken.step.control
    if field is None or step.op not in ("fill", "select"):
        return True
    others = [
        c
        for c in taken.before.beside(field)
        if c.key != field.key and (c.form or c.anchor == field.anchor)
    ]
    if step.op == "select":
        rivals = [c for c in others if any(option.label == step.value for option in c.options)]
    elif lexicon.means("topics", field.name) and not affinity(slot, field):
        return False
    else:
        empty = (c for c in others if c.editable and not c.value and c.type != "password")
        rivals = [*empty, *(c for c in others if _is_a_list(c) and affinity(slot, c))]
    return all(affinity(slot, field) > affinity(slot, rival) for rival in rivals)
