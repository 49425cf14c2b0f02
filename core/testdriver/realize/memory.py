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
    as_asked_by,
    is_date,
    is_spelled_by,
    may_open_a_calendar,
    parts_asked_for,
    says_its_pattern,
)
from testdriver.realize.fingerprints import hint_of, href_of, is_loose, place_of, row_slots
from testdriver.realize.hands import PRESSING
from testdriver.realize.lookalikes import Lookalikes
from testdriver.realize.options import remembered_option
from testdriver.realize.permits import OldWrite
from testdriver.realize.strangers import names_beside, strangers_to
from testdriver.realize.targets import Match, locate
from testdriver.realize.text import fold, placeholders, render, without_placeholders, words
from testdriver.realize.trail import Binding, Step, Taken
from testdriver.realize.view import View
from testdriver.realize.walk import Doubt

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


def _has_become_a_typeahead(move: Move, control: Control) -> bool:
    """Then it may open only for keys, and is not dead for that."""
    was_typed_in = move.target is None or move.target.shape.endswith(">input")
    is_one = control.role == "combobox" and control.editable and not control.state
    return move.op == "click" and is_one and not was_typed_in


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

    def recall(self, index: int, view: View) -> tuple[Step, Match] | None:
        """The remembered move as a step on this page, if its control is here."""
        move = self.moves[index]
        match = move.target and locate(move.target, view, self.brief)
        if not match or self._sends_what_it_opened(index, match.control, view):
            return None
        if not match.exact and self._is_a_later_one(index, match.control):
            return None
        if _has_become_a_typeahead(move, match.control):
            return None
        parts = parts_asked_for(view, render(move.value, self.brief.values))
        if any(field is match.control for field, _ in parts):
            return None  # "Day" takes only a part of what "Date" took
        is_elsewhere = move.place not in ("", place_of(view, self.brief))
        was_a_list = move.target is not None and move.target.role == "combobox"
        is_a_command = match.control.role == "button" and not match.control.popup
        if is_elsewhere and not match.exact and was_a_list and is_a_command:
            return None  # "Reserve a vehicle" leads to the list "Vehicle"
        if is_elsewhere and not match.exact and self._objection(move, match.control):
            return None  # another page's field may well have the same name in its markup
        return self.as_step(index, match)

    def _is_a_later_one(self, index: int, control: Control) -> bool:
        """Where the tab "Permits" has gone, "Grant permit" is the next move and not this one."""
        was = self.moves[index].target
        later = (m.target for m in self.moves[index + 1 : self.writer] if m.opens)
        is_named = any(t and t.name and fold(t.name) == fold(control.name) for t in later)
        return is_named and was is not None and was.role != control.role

    def recall_among(self, index: int, menu: View) -> tuple[Step, Match] | None:
        """In a menu that was opened from its row, and may be drawn anywhere on the page."""
        target = self.moves[index].target
        match = target and locate(target.model_copy(update={"row": ()}), menu, self.brief)
        return self.as_step(index, match) if match else None

    def _sends_what_it_opened(self, index: int, control: Control, view: View) -> bool:
        """A form that now stands open has no opener, and its own button may be worded like one."""
        move = self.moves[index]
        opened = index < self.writer and enters(self.moves[index + 1]) and not enters(move)
        if not (opened and move.target and control.submits) or move.target.submits:
            return False
        return any(c.form == control.form and c.family != "press" for c in view.usable)

    def as_step(self, index: int, match: Match) -> tuple[Step, Match] | None:
        move = self.moves[index]
        assert move.target
        if match.doubt:
            raise Doubt(match.doubt)
        if not match.exact and (objection := self._objection(move, match.control)):
            if match.identified:
                raise Doubt(f"{move.target} now reads {match.control.name!r}, and {objection}")
            return None
        slots = (self.brief.slots[name] for name in move.binds if name in self.brief.slots)
        if any(self.lookalikes.includes(slot, match.control.own_texts) for slot in slots):
            return None
        if not match.exact and self.lookalikes.may_lead_to_another(match.control, move.binds):
            return None
        value = render(move.value, self.brief.values) if move.op != "press" else move.value
        picks = None
        if move.op == "select":
            option = remembered_option(move, match.control, self.brief)
            if option is None:
                return None
            match, value = (
                replace(match, exact=match.exact and fold(option.label) == fold(value)),
                option.label,
            )
        elif move.op == "fill":
            dates = [v for name in move.binds if is_date(v := self.brief.values.get(name, ""))]
            by_calendar = bool(dates) and (move.picked or may_open_a_calendar(match.control))
            if not (match.control.editable or match.control.state or by_calendar):
                return None
            if not match.exact and self._holds_another(match.control, move):
                return None
            is_respelled = not placeholders(move.value) and says_its_pattern(match.control)
            value = dates[0] if dates and (is_respelled or by_calendar) else value
            picks = move.picked if self._is_built_as_before(move, match) else None
            value = value if picks else as_asked_by(match.control, value)
        step = Step(
            op=move.op,
            control=match.control,
            value=value,
            binds=self._binds(index, match.control),
            rung="replay" if match.exact else "relocate",
            why="" if match.exact else f"was {move.target}; similarity {match.score:.2f}",
            runner_up=match.runner_up,
            recalls=index,
            arms=move.op == "uncheck" or (move.op == "click" and self._arms(move, match.control)),
            answer=render(move.answer, self.brief.values),
            guessed=(not move.target.loose and is_loose(match.control, move.binds, self.brief))
            or self._has_left_its_owner(index, match.control),
            picks=picks,
        )
        return step, match

    @staticmethod
    def _is_built_as_before(move: Move, match: Match) -> bool:
        field, was = match.control, move.target
        is_same = was and (was.shape, was.hint) == (field.shape, hint_of(field))
        return bool(match.exact and is_same) and field.type != "date"

    def _has_left_its_owner(self, index: int, link: Control) -> bool:
        """A sidebar's "Paint" may be another project's than the one that was opened before it."""
        move = self.moves[index]
        has_moved = bool(move.target and move.binds and move.target.shape != link.shape)
        has_an_owner = any(set(other.binds) - set(move.binds) for other in self.moves[:index])
        return has_moved and has_an_owner and link.navigates and link.in_banner

    def _holds_another(self, field: Control, move: Move) -> bool:
        """What was typed for one argument is not typed over for the next."""
        typed = (m for m in self.moves if m.op == "fill" and not filters(m) and m is not move)
        others = {render(m.value, self.brief.values) for m in typed if m.place == move.place}
        dates = (value for name, value in self.brief.public.items() if name not in move.binds)
        has_a_date = any(is_spelled_by(field.value, date) for date in dates)
        is_mine = any(is_spelled_by(field.value, self.brief.values.get(n, "")) for n in move.binds)
        others -= {"", render(move.value, self.brief.values)}
        return field.value in others or (has_a_date and not is_mine)

    def _arms(self, move: Move, control: Control) -> bool:
        picked = bool(move.target and placeholders(move.target.name)) and not control.href
        return picked or self.aim.stance(control).names_it

    def _binds(self, index: int, control: Control) -> dict[str, Binding]:
        move = self.moves[index]
        if self.is_literal(move):
            return {f"#{index}": Binding("input")}
        later = {name for other in self.moves[index + 1 :] for name in other.binds}
        by_row = set(row_slots(control, self.brief)) - set(placeholders(move.value))
        return {
            name: Binding("row" if name in by_row and not enters(move) else "input")
            for name in move.binds
            if not (filters(move) and name in later)
            if name in by_row or self._gives(index, name, control)
        }

    def _gives(self, index: int, name: str, control: Control) -> bool:
        """A plain "Delete" says nothing of which thing's page it now stands on."""
        move, slot = self.moves[index], self.brief.slots.get(name)
        assert move.target
        given = placeholders(f"{move.value} {move.option} {move.answer} {move.target.name}")
        if slot is None or slot.family or slot.kind != "text" or name in given:
            return True
        earlier = any(name in other.binds for other in self.moves[:index])
        only_stood_by = earlier or f"{{{name}}}" in move.target.row or not enters(move)
        return not only_stood_by or bool(
            slot.named_by(control.name) or slot.named_by(control.section)
        )

    def _objection(self, move: Move, control: Control) -> str:
        assert move.target
        for name in move.binds:
            slot = self.brief.slots.get(name)
            if slot and move.op != "select" and slot.contradicts(control.name):
                return f"it does not say {slot.value}"
        if control.family != "press" or control.role == "combobox":
            wrong = self.aim.objects_to(control.name, move.target.name)
            return "it asks for something else" if wrong else ""
        if enters(move):
            return ""
        remembered = move.target.name or move.target.hint
        stance = self.aim.stance(control, remembered, confirming=move.only_guards)
        was = lexicon.means("acts", remembered)
        reversed_ = lexicon.means("acts", control.name) & lexicon.opposites(was)
        decisive = move.writes or move is self.moves[-1] or was & self.aim.acts
        if stance.dangerous or decisive:
            return stance.objection
        return "it means the opposite" if reversed_ else ""
