"""What the remembered path says about a page: which controls are old friends, and which are not."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from testdriver.evidence.surface import Move, Target
from testdriver.realize import lexicon
from testdriver.realize.aim import Aim
from testdriver.realize.brief import Brief, Slot
from testdriver.realize.control import Control
from testdriver.realize.dates import (
    is_date,
)
from testdriver.realize.fingerprints import href_of, place_of
from testdriver.realize.hands import PRESSING
from testdriver.realize.lookalikes import Lookalikes
from testdriver.realize.permits import OldWrite
from testdriver.realize.strangers import names_beside, strangers_to
from testdriver.realize.text import fold, placeholders, render, without_placeholders, words
from testdriver.realize.trail import Taken
from testdriver.realize.view import View

_ENTERING = ("fill", "select", "check", "uncheck", "upload")
_WRITING = frozenset({"create", "grant", "comment", "message", "request", "copy", "pay", "join"})
_CHOICES = ("option", "menuitemradio", "menuitemcheckbox", "radio", "checkbox", "switch")


def enters(move: Move) -> bool:
    """Whether the move gives the app a value, as against going somewhere."""
    return move.op in _ENTERING or (move.target is not None and move.target.role in _CHOICES)


def filters(move: Move) -> bool:
    target = move.target
    if target is None or move.op != "fill":
        return False
    said = f"{target.name} {target.placeholder}"
    return target.role == "searchbox" or lexicon.steers(said, "search")


@dataclass(frozen=True)
class Memory:
    """The remembered moves from `first`, which could not be made, to the next write."""

    moves: Sequence[Move]
    first: int
    brief: Brief
    aim: Aim

    @property
    def writer(self) -> int:
        later = range(self.first, len(self.moves))
        return next((i for i in later if self.moves[i].writes), len(self.moves) - 1)

    @property
    def pending(self) -> range:
        return range(self.first, self.writer + 1)

    @cached_property
    def old_write(self) -> OldWrite:
        return OldWrite(
            self.moves[self.writer] if self.moves else Move(op="click"), self.brief, self.aim
        )

    @cached_property
    def lookalikes(self) -> Lookalikes:
        return Lookalikes(self.moves, self.brief, self.old_write.ids)

    @property
    def writer_name(self) -> str:
        """With the click before it, where the writer only confirms that one."""
        moves = [self.moves[self.writer]] if self.moves else []
        if moves and moves[0].only_guards and self.writer:
            moves.append(self.moves[self.writer - 1])
        return " ".join(m.target.name for m in moves if m.target and m.op in PRESSING)

    @property
    def pressed(self) -> set[str]:
        """The names of the remembered controls that said what is to be done."""
        targets = (m.target for m in self.moves[self.first : self.writer + 1] if m.op == "click")
        return {fold(t.name) for t in targets if t and t.row and not placeholders(t.name)}

    def needed(self) -> set[str]:
        """What must have reached the app before anything is written."""
        if not self.moves:
            return set(self.brief.slots)
        earlier = self.moves[: self.writer + 1]
        # A switch that was the action itself may have become a button.
        is_the_act = self.moves[self.writer].writes and self.aim.is_said_by(self.writer_name)
        literals = self.literals().keys() - ({f"#{self.writer}"} if is_the_act else set())
        return {name for move in earlier for name in move.binds} | literals

    def literals(self) -> dict[str, Slot]:
        """Values that the path entered though no argument gave them."""
        found = {}
        for index, move in enumerate(self.moves[: self.writer + 1]):
            target = move.target
            if target and self.is_literal(move):
                ticked = move.op in ("check", "uncheck") and target.role != "radio"
                value = str(move.op == "check") if ticked else render(move.value or target.name, {})
                cues = frozenset(words(f"{target.name} {target.field}")) - lexicon.FILLER
                slot = Slot(f"#{index}", value, cues=cues)
                label = (render(target.name, {}),)
                found[slot.name] = replace(slot, kind="flag", spellings=label) if ticked else slot
        return found

    @staticmethod
    def is_literal(move: Move) -> bool:
        return enters(move) and not (move.binds or move.safeguard or filters(move))

    def only_picks(self, slot: Slot) -> bool:
        """Whether the argument says which thing is meant, and is no value to give to one."""
        if not self.moves:
            changes_state = bool(self.aim.outcome) and not self.aim.acts & _WRITING
            gives_another = any(other.is_new for other in self.brief.slots.values())
            is_a_count = slot.value.isdigit() and slot.name != next(iter(self.brief.slots))
            is_a_value = slot.describes or "body" in slot.topics or is_a_count
            return not slot.is_new and (
                slot.exists or gives_another or (changes_state and not is_a_value)
            )
        uses = [move for move in self.moves if slot.name in move.binds]
        typed = any(slot.name in placeholders(m.value) and not filters(m) for m in uses)
        typed = typed or (is_date(slot.value) and any(move.op == "fill" for move in uses))
        return bool(uses) and not typed and not self.chose(slot)

    def chose(self, slot: Slot) -> bool:
        """Whether it was taken from a list, and never typed."""
        uses = [move for move in self.moves if slot.name in move.binds and enters(move)]
        return bool(uses) and all(move.op != "fill" or filters(move) for move in uses)

    def fields_of(self, slot: Slot) -> list[Target]:
        uses = (move for move in self.moves if slot.name in move.binds and enters(move))
        return [move.target for move in uses if move.target]

    def topics_of(self, slot: Slot) -> frozenset[str]:
        """What the fields that took it were said to be for."""
        labels = (without_placeholders(field.name) for field in self.fields_of(slot))
        return lexicon.means("topics", " ".join(labels))

    def gave(self, slot: Slot) -> bool:
        """Whether it was a value for some other thing, and never said which row is meant."""
        if not self.moves:
            return slot.receives
        uses = [move for move in self.moves if slot.name in move.binds]
        return (
            bool(uses)
            and all(
                move.target and f"{{{slot.name}}}" not in move.target.row and enters(move)
                for move in uses
                if not filters(move)
            )
            and not all(map(filters, uses))
        )

    def stands_in(self, view: View, control: Control, *, exactly: bool = False) -> bool:
        """Whether it is new here, in the very place of a remembered control that has gone."""
        here = ("", place_of(view, self.brief))
        elsewhere = {self.moves[self.first].place} - set(here) if self.moves else set()
        for move in (self.moves[index] for index in self.pending):
            if move.place not in here and not elsewhere and move is not self.moves[self.first]:
                continue  # that one stood on a later page
            if (target := move.target) and (target.role, target.shape) == (
                control.role,
                control.shape,
            ):
                name = fold(render(target.name, self.brief.values))
                gone = name not in view.labels and not placeholders(target.name)
                if exactly and move.place and target.position != view.position_of(control):
                    continue
                if gone and not strangers_to(target, view).includes(control):
                    return True
        return False

    def leads_as_before(self, control: Control) -> bool:
        """Whether it has the address of a remembered link that stood in an argument's row."""
        targets = (self.moves[index].target for index in self.pending)
        address = href_of(control, self.brief)
        return any(t and t.row and t.href and t.href == address for t in targets)

    @cached_property
    def address_words(self) -> set[str]:
        """The kinds of thing in the addresses of the moves that are owed, as "task" in /tasks/7."""
        moves = [self.moves[index] for index in self.pending]
        addresses = [each for move in moves for each in (move.place, *move.writes)]
        return set(words(" ".join(re.findall(r"(\w+)/[*{]", " ".join(addresses)))))

    def leads_to_its_page(self, link: Control, view: View) -> bool:
        """Whether it leads to where a remembered move that is still owed was made."""
        places = {self.moves[index].place for index in self.pending} - {place_of(view, self.brief)}
        is_ours = link.navigates and not view.ids_added_by(link)
        return is_ours and place_of(View(link.href), self.brief) in places

    def skips_the_verb(self, trail: Sequence[Taken]) -> bool:
        """Whether the goal was named by a click before the writer, and that click is still owed."""
        done = {taken.step.recalls for taken in trail}
        naming = [
            index
            for index in self.pending
            if (target := self.moves[index].target) and self.moves[index].op == "click"
            if lexicon.means("acts", target.name) & self.aim.acts
        ]
        return bool(naming) and self.writer not in naming and done.isdisjoint(naming)

    def knows_label(self, label: str) -> bool | None:
        """Whether it is that of a field which is owed, or of another. `None` for a new one."""
        moves = (self.moves[index] for index in self.pending)
        fields = [move.target for move in moves if move.target and enters(move)]
        if any(fold(field.name) == fold(label) for field in fields):
            return True
        return False if any(fold(label) in names_beside(field) for field in fields) else None

    def strangers(self, view: View, control: Control) -> bool:
        """Whether it was known as something else, beside a control that is now missing."""
        targets = [target for index in self.pending if (target := self.moves[index].target)]
        friends = [
            t for t in targets if fold(render(t.name, self.brief.values)) == fold(control.name)
        ]
        if friends and control.name:
            return all(strangers_to(target, view).by_place(control) for target in friends)
        return any(
            strangers_to(target, view).includes(control)
            for move in (self.moves[index] for index in self.pending)
            if (target := move.target) and (move.writes or enters(move) or move is self.moves[-1])
        )
