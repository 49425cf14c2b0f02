"""The one place that decides whether a write may leave the browser (rule 5).

| the write is | ordinary world          | disposable world |
|--------------|-------------------------|------------------|
| known        | sent                    | sent             |
| same         | sent                    | sent             |
| plain        | sent                    | sent             |
| related      | held, and shown to you  | rehearsed        |
| all else     | held                    | held             |

Words can only narrow what goes. No weight of the search is read here.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from testdriver.realize.page.control import Control
from testdriver.realize.page.request import MOST_KEPT, Sent, carried, is_chatter, public
from testdriver.realize.page.trail import Binding, Purpose, Step, Taken
from testdriver.realize.path.fingerprints import href_of
from testdriver.realize.path.memory import Memory
from testdriver.realize.path.situation import Situation
from testdriver.realize.text import Naming, fold, is_an_id, words
from testdriver.realize.widgets.fields import affinity
from testdriver.realize.words import lexicon
from testdriver.realize.words.brief import Slot


class Standing(IntEnum):
    UNRELATED = 0
    PARTIAL = 1  # it leaves arguments for a later write. Only a person can let it go
    RELATED = 2
    PLAIN = 3
    SAME = 4
    KNOWN = 5


@dataclass(frozen=True)
class Ruling:
    standing: Standing
    why: str = ""  # it stands no higher

    @property
    def sends(self) -> bool:
        return self.standing >= Standing.PLAIN


def counts_as_a_write(sent: Sent, step: Step, memory: Memory) -> bool:
    """Some apps act on a GET. Such a link says so in its words or in its address."""
    if sent.is_write:
        return True
    parts = [*sent.path.strip("/").split("/"), *(text for pair in sent.payload for text in pair)]
    says_which = any(is_an_id(part) or part in memory.brief.public.values() for part in parts)
    verbs = (part for part in parts if len(words(part)) < 3 and words(part) != words("leave"))
    link = step.control if sent.is_page and step.op == "click" else None
    if any(map(lexicon.is_done_by_links, verbs)) and (says_which or (link and link.column)):
        return True
    is_a_section = (
        link and link.frames_the_page and "sign-out" not in lexicon.means("acts", link.name)
    )
    return bool(link and not is_a_section and lexicon.is_done_by_links(memory.said_by(link)))


def rule(sent: Sent, step: Step, here: Situation, *, cleared: bool, at_home: bool) -> Ruling:
    """`cleared`: every move since the last write was a demo's, an exact replay's or allowed."""
    write = _Write(sent, step, here)
    if why := write.belies_the_old_one():
        if write.names_a_neighbour() or not cleared:
            return Ruling(Standing.UNRELATED, why)
    if cleared:
        return Ruling(Standing.KNOWN)
    if why := next(write.faults(), "" if at_home else "its page is outside base_url"):
        return Ruling(Standing.UNRELATED, why)
    if missing := ", ".join(sorted(write.missing())):
        is_a_part = write.told and (step.purpose is Purpose.GOES_ON or write.says_the_verb())
        return Ruling(Standing(bool(is_a_part)), f"it goes without {missing}")
    same = write.is_the_same()
    if not same and (why := next(write.strangenesses(), "")):
        return Ruling(Standing.UNRELATED, why)
    if why := next(write.side_effects(), "") or ("" if same else next(write.doubts(), "")):
        return Ruling(Standing.RELATED, why)
    return Ruling(Standing.SAME if same else Standing.PLAIN)


class _Write:
    def __init__(self, sent: Sent, step: Step, here: Situation) -> None:
        self.sent, self.step, self.here, self.memory = sent, step, here, here.memory
        self.control, self.values = step.control, here.brief.public
        self.steps = [*(taken.step for taken in here.unsent), step]
        self.stance = here.stance(step.control) if step.control and step.op == "click" else None
        self.pairs = public(sent.payload, self.values)
        told = dict(here.progress.bound)
        for name, binding in step.binds.items():
            told[name] = max(binding, told.get(name, binding), key=lambda each: each.naming)
        self.told = {here.slots[name]: b for name, b in told.items() if name in here.slots}

    def faults(self) -> Iterator[str]:
        """What no request makes up for."""
        control, here = self.control, self.here
        if self.stance and self.stance.against:
            yield self.stance.objection
        if control and self.step.recalls is None and here.is_anothers(control):
            yield "it is in another's row"
        for at, taken in enumerate(here.unsent, 1):
            rebound = any(b.kind == "row" for step in self.steps[at:] for b in step.binds.values())
            if taken.is_anothers and not rebound:
                yield f"{taken.step.control} is in another's row"
        entries = [(t.step, t.before) for t in here.unsent if t.step.op == "fill" and t.step.gives]
        for step, view in (*entries, (self.step, here.view)):
            if (
                step.control
                and step.recalls is None
                and self.memory.was_another(view, step.control)
            ):
                yield f"{step.control} was there before, as something else"

    def missing(self) -> set[str]:
        """A link carries nothing that is typed, so it need only be in the right row."""
        slots = (self.here.slots[name] for name in self.here.missing(self.control, self.step.binds))
        return {slot.name for slot in slots if self.sent.is_write or not _is_typed_later(slot)}

    def is_the_same(self) -> bool:
        """The remembered request, about the same things, whatever their ids look like."""
        old, stance = self.memory.old, self.stance
        if (
            stance
            and stance.objection
            and not (stance.names_it or self.step.purpose is Purpose.FINISHES)
        ):
            return False
        if not self.sent.is_write:
            link = self.control and href_of(self.control, self.memory.brief)
            is_known = any(link and target.href == link for target in self.memory.targets)
            return (is_known or self.step.rung == "replay") and not any(self._unsure_things())
        if self.sent.route(self.values).rstrip("/") not in (
            each.rstrip("/") for each in old.writes
        ):
            return False
        # A plain button sends its own label, which may have been reworded.
        was = _unlabelled(set(old.carries), old.target.name if old.target else "")
        now = carried(self.sent.payload, self.values)
        now = _unlabelled(now, self.control.name if self.control else "")
        is_vouched = not (
            self.here.strayed_into or (stance and not stance.plain) or self.step.guessed
        )
        is_acknowledged = any(step.purpose is Purpose.ACKNOWLEDGES for step in self.steps)
        may_gain = is_vouched or is_acknowledged or len(old.carries) == MOST_KEPT
        if not (was <= now if may_gain else was == now):
            return False
        guessed = (
            name for step in self.steps if step.guessed and step.op == "fill" for name in step.gives
        )
        if not all(
            any(f"{{{name}}}" in pair for pair in was)
            or name[0] == "#"
            or not self._is_a_word(name)
            for name in guessed
        ):
            return False
        # Where nothing in it can vary, the request itself says which things are meant.
        says_all = self.sent.is_steady and len(now) >= len(set(self.pairs)) and was == now != set()
        return says_all or not any(self._unsure_things())

    def strangenesses(self) -> Iterator[str]:
        """Why a request that is new has nothing to do with the goal."""
        here, stance = self.here, self.stance
        if stance and stance.objection and not stance.names_it:
            yield stance.objection
        for slot in self._unsure_things():
            if self.told[slot].naming is Naming.NEAR and not slot.may_gain_a_surname:
                yield f"what it is about only resembles {slot.value}"
        for step in self.steps:
            slots = (here.slots[name] for name in step.gives if name in here.slots)
            if _overwrites(step) and any(
                slot.exists or not _is_typed_later(slot) and not slot.is_new for slot in slots
            ):
                if step.recalls is None and here.aim.acts - {"edit", "create"}:
                    yield f"it types over what {step.control} held"
        is_armed = here.progress.armed or self.step.arms or self.step.recalls is not None
        chose = any(
            b.kind == "input" and not _only_selects(b, self.step) for b in self.told.values()
        )
        is_mute = stance is not None and (stance.commits or stance.advances)
        if not (is_armed or chose) and (is_mute or not self.told):
            yield "nothing on the way to it says the goal"

    def side_effects(self) -> Iterator[str]:
        """A plan has to run whole, so what its earlier moves would send goes with it."""
        known = {route for move in self.memory.moves for route in move.writes}
        for taken in (taken for taken in self.here.unsent if not taken.moved):
            for sent in (sent for sent in taken.held if not is_chatter(sent.path)):
                if sent.route(self.values) not in known and not _is_a_draft(taken):
                    yield f"{taken.step.control} would also send {sent.route({})}"

    def doubts(self) -> Iterator[str]:
        """Why it is not plain."""
        here = self.here
        if not self.says_the_verb():
            yield "neither the control nor its form says the goal's own verb"
        if here.strayed_into:
            yield "it is sent from the page of something that the goal does not name"
        for step in (step for step in self.steps if step.guessed):
            yield f"{step.control} was only guessed"
        heads_its_row = any(
            b.naming is Naming.EXACT and b.kind == "row" for b in self.told.values()
        )
        for slot, binding in self.told.items():
            is_sure = binding.naming >= (Naming.IN_ITS_ROW if heads_its_row else Naming.EXACT)
            if not (is_sure or self._carries(slot)):
                yield f"the page does not name {slot.value} to the letter"
            if self.memory.fields_of(slot) and binding.kind != "input" and not self._carries(slot):
                yield f"{slot.name} is no longer entered"
        for taken in (*here.unsent, Taken(self.step, here.view, here.view)):
            step, slots = taken.step, [here.slots[n] for n in taken.step.gives if n in here.slots]
            if step.recalls is None and not all(_is_its_field(slot, taken) for slot in slots[-1:]):
                yield f"{step.control} may be for something else"
            if step.recalls is None and _overwrites(step) and "edit" not in here.aim.acts:
                yield f"{step.control} held something already"

    def says_the_verb(self) -> bool:
        """The control, or else its form: by its heading, its choice, or the press that opened it."""
        here, said = self.here, self.memory.said_by
        if self.control and here.aim.is_its_own_verb(
            self.step.value if self.step.op == "select" else said(self.control)
        ):
            return True
        if not (self.control and self.stance and self.stance.plain):
            return False
        near = [t.step for t in here.unsent if t.step.arms and t.after.place == here.view.place]
        titles = [s.value if s.op == "select" else said(s.control) for s in near if s.control]
        titles = titles * here.progress.armed + [
            here.aim.without_values(self.control.section)
        ] * bool(here.entered)
        return any(map(here.aim.is_its_own_verb, titles))

    def belies_the_old_one(self) -> str:
        """An argument's old field now carries another level, argument or name from its row."""
        for key, slot, now in self._old_fields():
            others = {
                other.value for other in self.here.slots.values() if not other.value.isdigit()
            }
            if (
                any(slot.contradicts(value) or value in others for value in now)
                or self.names_a_neighbour()
            ):
                return f"it sends {key}={now[0]} for {slot.value}"
        return ""

    def names_a_neighbour(self) -> bool:
        """Ann's row is not Bob's for saying that he invited her."""
        used = (
            step.control
            for step in self.steps
            if step.control and step.op == "click" and step.binds
        )
        pieces = {fold(piece) for c in used for row in (*c.rows, c.line) for piece in row}
        names = {piece for piece in pieces if any(map(str.isalpha, piece))}
        return any(names.intersection(map(fold, now)) for _, _, now in self._old_fields())

    def _old_fields(self) -> Iterator[tuple[str, Slot, list[str]]]:
        for key, _, value in (pair.partition("=") for pair in self.memory.old.carries):
            slot = self.here.brief.slots.get(value[1:-1])
            now = [each for name, each in self.sent.payload if name == key]
            if slot and now and not any(map(slot.meant_by, now)):
                yield key, slot, now

    def _unsure_things(self) -> Iterator[Slot]:
        for slot, binding in self.told.items():
            if binding.naming < self.memory.usual_naming(slot) and not self._carries(slot):
                yield slot

    def _carries(self, slot: Slot) -> bool:
        sent = (*(value for _, value in self.sent.payload), *self.sent.path.split("/"))
        return not slot.value.isdigit() and slot.value in sent

    def _is_a_word(self, name: str) -> bool:
        """As against a date, which a request may spell in its own way."""
        return any(map(str.isalpha, self.values.get(name, "")))


def _unlabelled(pairs: set[str], label: str) -> set[str]:
    is_a_label = lexicon.steers(label, "commit") or lexicon.means("acts", label) <= {
        "create",
        "edit",
        "grant",
    }
    return {
        pair.removesuffix(label) if is_a_label and pair.endswith(f"={label}") and label else pair
        for pair in pairs
    }


def _is_typed_later(slot: Slot) -> bool:
    is_a_password = slot.kind == "secret" or lexicon.steers(slot.name, "password")
    return slot.describes or "body" in slot.topics or slot.value.isdigit() or is_a_password


def _overwrites(step: Step) -> bool:
    held = step.control.value if step.control and step.op == "fill" and step.gives else ""
    return any(map(str.isalpha, held)) and fold(held) != fold(step.value)


def _only_selects(binding: Binding, step: Step) -> bool:
    box: Control | None = binding.control or step.control
    return box is not None and box.role == "checkbox" and bool(box.anchor) and not box.column


def _is_a_draft(taken: Taken) -> bool:
    field = taken.step.control
    return taken.step.op == "fill" and field is not None and taken.after.has_submit(field)


def _is_its_field(slot: Slot, taken: Taken) -> bool:
    """No other field of its form has as good a claim to the argument."""
    field = taken.step.control
    if (
        field is None
        or taken.step.op not in ("fill", "select")
        or taken.step.purpose is Purpose.WORKS_A_WIDGET
    ):
        return True
    others = [
        c
        for c in taken.before.beside(field)
        if c.key != field.key and c.anchor == field.anchor or c.form and c.key != field.key
    ]
    if (
        taken.step.op == "fill"
        and not affinity(slot, field)
        and lexicon.means("topics", field.name)
    ):
        return False
    if taken.step.op == "select":
        rivals = [
            c for c in others if any(option.label == taken.step.value for option in c.options)
        ]
    else:
        rivals = [c for c in others if c.editable and not c.value and c.type != "password"]
    return all(affinity(slot, field) > affinity(slot, rival) for rival in rivals)
