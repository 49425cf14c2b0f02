"""Things whose names hold an argument, and which the remembered path knows to be others."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from testdriver.evidence.surface import Move
from testdriver.realize.brief import Brief, Slot
from testdriver.realize.control import Control
from testdriver.realize.strangers import names_beside, rows_beside, steady
from testdriver.realize.text import fold
from testdriver.realize.view import View


@dataclass(frozen=True)
class Lookalikes:
    moves: Sequence[Move]
    brief: Brief
    ids: set[str]  # of the things that the old request was about

    def met_exactly(self, name: str) -> bool:
        """Whether a link bore the argument and no more. People may gain a surname."""
        targets = (move.target for move in self.moves)
        is_person = name in self.brief.slots and "person" in self.brief.slots[name].topics
        return not is_person and any(
            t and t.role == "link" and t.name == f"{{{name}}}" for t in targets
        )

    def includes(self, slot: Slot, texts: Iterable[str]) -> bool:
        """Whether it bears a longer name that another thing had, beside the one that is meant."""
        near = [text for text in texts if slot.named_by(text)]
        known = self._known.get(slot.name, ())
        return all(slot.named_by(text) < 1 for text in near) and any(
            steady(fold(text)[:40]) in known for text in near
        )

    def may_lead_to_another(self, link: Control, names: Iterable[str]) -> bool:
        """A link that says more than the thing's name, and has an id that its request had not."""
        slots = (self.brief.slots[name] for name in names if self.met_exactly(name))
        ids = set(re.findall(r"\d+", View(link.href).place))
        is_other = bool(ids and self.ids) and ids.isdisjoint(self.ids)
        return is_other and any(slot.says_more(link.name) for slot in slots)

    @cached_property
    def _known(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for target in filter(None, (move.target for move in self.moves)):
            beside = {name[:40] for name in names_beside(target)}
            rows = rows_beside(target)
            for name, slot in self.brief.slots.items():
                own_row = f"{{{name}}}" in target.row and steady(fold(slot.value)[:40]) in rows
                if target.name == f"{{{name}}}" or own_row:
                    others = {text for text in beside if slot.says_more(text)} | rows
                    found.setdefault(name, set()).update(others)
        return found
