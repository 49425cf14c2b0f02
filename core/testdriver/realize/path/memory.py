"""The goal, with what the remembered path adds to it: the moves that are owed, and their write."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from testdriver.evidence.surface import Move, Target
from testdriver.realize.page.control import Control
from testdriver.realize.page.request import is_chatter
from testdriver.realize.page.trail import PRESSING
from testdriver.realize.page.view import View
from testdriver.realize.path.fingerprints import usual_naming
from testdriver.realize.path.strangers import names_beside, rows_beside, strangers_to
from testdriver.realize.text import Naming, fold, placeholders, render, steady, words
from testdriver.realize.words import lexicon
from testdriver.realize.words.aim import WAY_BACK, Aim, Stance
from testdriver.realize.words.brief import Brief, Slot

_ENTERING = ("fill", "select", "check", "uncheck", "upload")
_CHOICES = ("option", "menuitemradio", "menuitemcheckbox", "radio", "checkbox", "switch")
_CROSSES = frozenset(words("close times x xmark"))
_aim_of = lru_cache(maxsize=4)(Aim)


def enters(move: Move) -> bool:
    """Whether the move gives the app a value, as against going somewhere."""
    return move.op in _ENTERING or (move.target is not None and move.target.role in _CHOICES)


def filters(move: Move) -> bool:
    if move.target is None or move.op != "fill":
        return False
    said = f"{move.target.name} {move.target.placeholder}"
    return move.target.role == "searchbox" or lexicon.steers(said, "search")


def acts(move: Move) -> bool:
    return not all(map(is_chatter, move.writes))


@dataclass(frozen=True, eq=False)
class Memory:
    """`first` is the move that is owed next. With no moves, this is a first discovery."""

    brief: Brief
    moves: Sequence[Move] = ()
    first: int = 0

    @cached_property
    def aim(self) -> Aim:
        return _aim_of(self.brief)

    @cached_property
    def writer(self) -> int:
        later = range(self.first, len(self.moves))
        return next((i for i in later if acts(self.moves[i])), len(self.moves) - 1)

    @cached_property
    def pending(self) -> range:
        """From the last write to the next."""
        begins = max((i + 1 for i in range(self.first) if acts(self.moves[i])), default=0)
        return range(begins, self.writer + 1)

    @cached_property
    def targets(self) -> list[Target]:
        """Those that are still owed."""
        return [move.target for move in self.moves[self.first : self.writer + 1] if move.target]

    @cached_property
    def old(self) -> Move:
        """The move that wrote."""
        return self.moves[self.writer] if self.moves else Move(op="click")

    @cached_property
    def writer_name(self) -> str:
        """With the click before it, where the writer only confirms that one."""
        moves = [self.old, *(self.moves[: self.writer][-1:] if self.old.only_guards else ())]
        return " ".join(m.target.name for m in moves if m.target and m.op in PRESSING)

    @cached_property
    def slots(self) -> dict[str, Slot]:
        """The arguments, and the values that the path entered though no argument gave them."""
        found = dict(self.brief.slots)
        for index, move in enumerate(self.moves[: self.writer + 1]):
            if move.target and self.is_literal(move):
                label = render(move.target.name, {})
                cues = frozenset(words(f"{label} {move.target.field}")) - lexicon.FILLER
                slot = Slot(f"#{index}", render(move.value, {}) or label, cues=cues)
                if move.op in ("check", "uncheck") and move.target.role != "radio":
                    on = str(move.op == "check")
                    slot = replace(slot, value=on, kind="flag", spellings=(label,))
                found[slot.name] = slot
        return found

    @cached_property
    def needed(self) -> set[str]:
        """What must have reached the app before anything is written."""
        if not self.moves:
            return set(self.brief.slots)
        # A switch that was the action itself may have become a button.
        is_the_act = self.old.writes and self.aim.is_said_by(self.writer_name)
        literals = {
            f"#{index}" for index in self.pending if not (is_the_act and index == self.writer)
        }
        bound = {name for index in self.pending for name in self.moves[index].binds}
        return (literals | bound) & self.slots.keys()

    @staticmethod
    def is_literal(move: Move) -> bool:
        return enters(move) and not (move.binds or move.safeguard or filters(move))

    def turns_the_page(self, index: int) -> bool:
        """As against the "Next" of a wizard."""
        name = target.name if (target := self.moves[index].target) else ""
        is_onward = name.isdecimal() or lexicon.steers(name, "onward")
        in_a_form = any(enters(move) and not filters(move) for move in self.moves[:index])
        return is_onward and index < self.writer and not (in_a_form or self.moves[index].binds)

    def fields_of(self, slot: Slot) -> list[Move]:
        """The moves that entered it, as against those that stood in its row."""
        return [
            move
            for index, move in enumerate(self.moves)
            if slot.name in (*move.binds, f"#{index}") and enters(move) and not filters(move)
            if move.target and f"{{{slot.name}}}" not in move.target.row
        ]

    def is_a_value(self, slot: Slot) -> bool:
        """Whether it is given to some other thing, and so does not say which row is meant."""
        if slot.describes or not self.moves:
            return slot.describes or slot.receives
        uses = [move for move in self.moves if slot.name in move.binds and not filters(move)]
        return bool(uses) and uses == self.fields_of(slot)

    def usual_naming(self, slot: Slot) -> Naming:
        targets = (move.target for move in self.moves if move.target)
        naming = (t for t in targets if slot.name in placeholders(" ".join((t.name, *t.row))))
        return min((usual_naming(target, slot) for target in naming), default=Naming.IN_ITS_ROW)

    def is_a_look_alike(self, slot: Slot, texts: Iterable[str]) -> bool:
        """Whether it bears a longer name that another thing had, beside the one that is meant."""
        near = [text for text in texts if slot.named_by(text)]
        known = self._look_alikes.get(slot.name, ())
        is_exact = any(slot.named_by(text) == 1 for text in near)
        return not is_exact and any(steady(fold(text)[:40]) in known for text in near)

    @cached_property
    def _look_alikes(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for target in filter(None, (move.target for move in self.moves)):
            beside, rows = {name[:40] for name in names_beside(target)}, rows_beside(target)
            for name, slot in self.brief.slots.items():
                own_row = f"{{{name}}}" in target.row and steady(fold(slot.value)[:40]) in rows
                if target.name == f"{{{name}}}" or own_row:
                    found.setdefault(name, set()).update(rows, filter(slot.says_more, beside))
        return found

    def was_another(self, view: View, control: Control) -> bool:
        """Whether it was known as something else, beside a control that is now owed."""
        names = (fold(render(target.name, self.brief.values)) for target in self.targets)
        namesakes = [
            t for t, name in zip(self.targets, names, strict=True) if name == control.label
        ]
        if namesakes:
            return all(strangers_to(target, view).by_place(control) for target in namesakes)
        moves = self.moves[self.first : self.writer + 1]
        targets = (m.target for m in moves if m.target and (enters(m) or m is self.old))
        return any(strangers_to(target, view).includes(control) for target in targets)

    def said_by(self, control: Control) -> str:
        """Its words without the arguments. An icon speaks through its class names."""
        marks = f"{control.hint} {control.test_id} {control.id}" * (control.role != "combobox")
        speaks = control.has_words or lexicon.is_mark(control.name)
        said = self.aim.without_values(control.name) if speaks else marks
        is_drawn = not control.text and _CROSSES.intersection(words(said))
        if is_drawn or lexicon.is_close_mark(control.name):
            in_its_row = any(control.row_fit(value) > 0.8 for value in self.brief.public.values())
            return "remove" if in_its_row and (control.rows or not control.dialog) else said
        return said

    def stance(self, control: Control, remembered: str = "", confirming: bool = False) -> Stance:
        said = self.said_by(control)
        # The link "Cancel" at the foot of a form gives up, whatever the goal's verb.
        leaves = control.navigates and control.form and len(words(said)) == 1
        if leaves and lexicon.steers(said, "cancel") and fold(remembered) != control.label:
            return WAY_BACK
        stance = self.aim.stance(said, remembered, confirming)
        if ">tr>" in control.shape and lexicon.steers(said, "review"):  # a row's, and no wizard's
            stance = replace(stance, advances=False)
        return stance if control.has_words else replace(stance, spare=0)
