"""A write that a move is about to send: what it carries, and how it compares with the old one."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from testdriver.evidence.surface import Target
from testdriver.realize.page.control import Control
from testdriver.realize.page.request import MOST_KEPT, Sent, carried, public
from testdriver.realize.page.trail import Purpose, Step, Taken
from testdriver.realize.path.fingerprints import href_of
from testdriver.realize.path.memory import Memory
from testdriver.realize.path.situation import Situation
from testdriver.realize.text import fold, is_an_id, is_date, words
from testdriver.realize.widgets.fields import affinity
from testdriver.realize.words import lexicon
from testdriver.realize.words.aim import Stance
from testdriver.realize.words.brief import SURE, Slot


def counts_as_a_write(sent: Sent, step: Step, memory: Memory) -> bool:
    """Some apps act on a GET. Such a link says so in its words or in its address."""
    values, control = memory.brief.public.values(), step.control if step.op == "click" else None
    parts = [*sent.path.strip("/").split("/"), *(text for pair in sent.payload for text in pair)]
    verbs = (
        p for p in parts if p not in values and 0 < len(words(p)) < 3 and words(p) != words("leave")
    )
    said = memory.said_by(control) if control else ""
    is_a_section = (
        control and control.frames_the_page and "sign-out" not in lexicon.means("acts", said)
    )
    by_its_words = lexicon.is_done_by_links(said) and not is_a_section
    says_which = any(is_an_id(part) or part in values for part in parts) or (
        control and control.column
    )
    by_its_address = any(map(lexicon.is_done_by_links, verbs)) and (says_which or by_its_words)
    return bool(sent.is_write or by_its_address or (by_its_words and sent.is_page))


class Write:
    def __init__(self, sent: Sent, step: Step, here: Situation) -> None:
        self.sent, self.step, self.here, self.control = sent, step, here, step.control
        self._old, self._values = here.memory.old, here.brief.public
        is_anothers = bool(step.control and step.recalls is None and here.is_anothers(step.control))
        self.moves = [*here.unsent, Taken(step, here.view, here.view, is_anothers=is_anothers)]
        self.stance = here.stance(step.control) if step.control and step.op == "click" else Stance()
        told = dict(here.progress.bound)
        for name, binding in step.binds.items():
            told[name] = max(binding, told.get(name, binding), key=lambda each: each.naming)
        self.told = {here.slots[name]: b for name, b in told.items() if name in here.slots}

    @cached_property
    def entries(self) -> list[tuple[Taken, Slot]]:
        """The arguments that went into fields which are not the remembered ones."""
        new = (t for t in self.moves if t.step.recalls is None and t.step.purpose is Purpose.OTHER)
        slots = self.here.slots
        return [
            (taken, slots[name]) for taken in new for name in taken.step.gives[-1:] if name in slots
        ]

    @cached_property
    def missing(self) -> list[Slot]:
        """A link carries nothing that is typed, so it need only be in the right row."""
        names = sorted(self.here.missing(self.control, self.step.binds))
        slots = (self.here.slots[name] for name in names)
        return [slot for slot in slots if self.sent.is_write or not _is_asked_for_later(slot)]

    @cached_property
    def left_behind(self) -> list[Slot]:
        """The texts that were typed, and are not in it. A date may be spelled in any way."""
        last = {name: taken.step for taken in self.moves for name in taken.step.gives}
        typed = (
            s
            for s in self.told
            if (step := last.get(s.name)) and step.op == "fill" and step.value == s.value
        )
        said = set(words(" ".join((self.sent.path, *(value for _, value in self.sent.payload)))))
        return [
            s
            for s in typed
            if any(map(str.isalpha, s.value)) and not said.issuperset(words(s.value))
        ]

    @cached_property
    def strewn(self) -> list[tuple[Slot, Control]]:
        """Each argument that was typed into a field not named for it, and has another place too."""
        sent = Counter(value for _, value in self.sent.payload)
        was = Counter(slot for _, slot in self._old_fields())
        return [
            (slot, field)
            for taken, slot in self.entries
            if taken.step.op == "fill"
            and (field := taken.step.control)
            and field.role != "combobox"
            if sent[slot.value] > was[slot] > 0 and affinity(slot, field) < SURE
        ]

    @cached_property
    def unsure_things(self) -> list[Slot]:
        """Those that the page names less well than it used to, and the request not at all."""
        usual = self.here.memory.usual_naming
        return [s for s, b in self.told.items() if b.naming < usual(s) and not self.carries(s)]

    @property
    def has_left_its_address(self) -> bool:
        return bool(self._old.writes) and not self._has_its_address

    @property
    def takes_away_unasked(self) -> bool:
        if self.here.aim.takes_away or self._has_its_address or not self.sent.is_write:
            return False
        ending = self.sent.path.rstrip("/").rpartition("/")[2]
        acts = lexicon.means("acts", ending) if ending not in self._values.values() else frozenset()
        acts |= {"cancel"} & set(words(ending))  # on a button, the word may only back out
        return not acts & self.here.aim.acts and lexicon.is_destructive(acts - {"transfer", "pay"})

    def carries(self, slot: Slot) -> bool:
        sent = (*(value for _, value in self.sent.payload), *self.sent.path.split("/"))
        return not slot.value.isdigit() and slot.value in sent

    def has_a_word_for(self, slot: Slot) -> bool:
        """A date or a number may be spelled in any way."""
        said = set(words(" ".join(value for _, value in self.sent.payload)))
        is_meant = any(slot.meant_by(value) for _, value in self.sent.payload)
        is_wordless = not any(map(str.isalpha, slot.value))
        return is_wordless or is_meant or self.carries(slot) or said >= set(words(slot.value))

    def has_lost(self, slot: Slot) -> bool:
        """Whether the old address is sent neither the argument nor an id in its old field."""
        keys = [key for key, each in self._old_fields() if each is slot]
        now = (value for key, value in self.sent.payload if key in keys)
        is_joined = ":" in slot.value and any(
            slot.value in v for _, v in self.sent.payload
        )  # a time
        is_kept = (
            is_date(slot.value) or is_joined or any(v.isdigit() or slot.meant_by(v) for v in now)
        )
        return bool(keys) and self._has_its_address and not is_kept

    @cached_property
    def is_the_same(self) -> bool:
        """The remembered request, about the same things, whatever their ids look like."""
        memory, stance = self.here.memory, self.stance
        if stance.objection and not (stance.names_it or self.step.purpose is Purpose.FINISHES):
            return False
        if not self.sent.is_write:
            link = self.control and href_of(self.control, memory.brief)
            is_known = self.step.rung == "replay" or any(
                link and t.href == link for t in memory.targets
            )
            reads = {route for index in memory.pending for route in memory.moves[index].reads}
            return (is_known or self.sent.route(self._values) in reads) and not self.unsure_things
        # A plain button sends its own label, which may have been reworded.
        was = _unlabelled(set(self._old.carries), self._old.target)
        now = _unlabelled(carried(self.sent.payload, self._values), self.control)
        steps = [taken.step for taken in self.moves]
        is_vouched = (stance.plain or self.step.op != "click") and not self.step.guessed
        may_gain = (is_vouched and not self.here.strayed_into) or len(
            self._old.carries
        ) == MOST_KEPT
        may_gain = may_gain or any(step.purpose is Purpose.ACKNOWLEDGES for step in steps)
        guessed = (
            s for s in steps if s.guessed and s.op == "fill" and any(map(str.isalpha, s.value))
        )
        is_checked = all(
            self.carries(self.here.slots[name]) for step in guessed for name in step.gives
        )
        # Where nothing in it can vary, its ids and values say for themselves what is meant.
        says_all = self.sent.is_steady and len(now) >= len(
            set(public(self.sent.payload, self._values))
        )
        has_an_id = any(pair.startswith("/=") or (words(pair)[-2:-1] == ("id",)) for pair in was)
        is_settled = all(
            says_all and was == now != set() and (has_an_id or self.told[slot].kind == "input")
            for slot in self.unsure_things
        )
        return (
            self._has_its_address
            and (was <= now if may_gain else was == now)
            and is_checked
            and is_settled
        )

    def belies_the_old_one(self, *, only_by_a_neighbour: bool) -> str:
        """An argument's old field now carries another level, argument, or name from its row.

        Ann's row is not Bob's for saying that he invited her.
        """
        used = (
            t.step.control
            for t in self.moves
            if t.step.control and t.step.op == "click" and t.step.binds
        )
        neighbours = {fold(piece) for c in used for row in (*c.rows, c.line) for piece in row}
        others = {slot.value for slot in self.here.slots.values()}
        for key, slot in self._old_fields():
            now = [value for name, value in self.sent.payload if name == key]
            for value in () if any(map(slot.meant_by, now)) else now:
                is_anothers = not only_by_a_neighbour and (
                    slot.contradicts(value) or value in others
                )
                if any(map(str.isalpha, value)) and (is_anothers or fold(value) in neighbours):
                    return f"it sends {key}={value} for {slot.value}"
        for slot, part in () if only_by_a_neighbour else self._in_its_address():
            if any(map(str.isalpha, part)) and not slot.meant_by(part):
                return f"its address has {part} for {slot.value}"
        return ""

    def _in_its_address(self) -> Iterator[tuple[Slot, str]]:
        """What now stands where the old address had an argument, if that is all that differs."""
        now, slots = self.sent.route(self._values).split("/"), self.here.brief.slots
        for old in (route.split("/") for route in self._old.writes):
            changed = [(was, part) for was, part in zip(old, now, strict=False) if was != part]
            if len(old) == len(now) and len(changed) == 1:
                was, part = changed[0]
                if was.startswith("{") and was[1:-1] in slots:
                    yield slots[was[1:-1]], part

    @property
    def _has_its_address(self) -> bool:
        return self.sent.route(self._values).rstrip("/") in (
            each.rstrip("/") for each in self._old.writes
        )

    def _old_fields(self) -> Iterator[tuple[str, Slot]]:
        for key, _, value in (pair.partition("=") for pair in self._old.carries):
            if slot := self.here.brief.slots.get(value[1:-1]):
                yield key, slot


def _unlabelled(pairs: set[str], button: Control | Target | None) -> set[str]:
    label = button.name if button and button.role == "button" and "{" not in button.name else ""
    only_saves = lexicon.means("acts", label) <= {"create", "edit", "grant"}
    return {p.removesuffix(label) if only_saves and p.endswith(f"={label}") else p for p in pairs}


def _is_asked_for_later(slot: Slot) -> bool:
    is_a_password = slot.kind == "secret" or lexicon.steers(slot.name, "password")
    return slot.describes or "body" in slot.topics or slot.value.isdigit() or is_a_password
