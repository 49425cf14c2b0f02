"""Fits a path to other arguments: the row that was a stranger to it is now the one meant."""

import re

from testdriver.evidence.surface import Path, Target
from testdriver.realize.text import fold, placeholders, render, steady
from testdriver.realize.words.brief import Brief

_ENTRY = re.compile(r"\S+ (?P<label>.*?)(?: @ (?P<row>.*))? § .*")  # see strangers.entry_of


def refitted(path: Path, brief: Brief, own: Path | None) -> Path:
    """`own` is the step's old path. Rows that it knew to be someone else's stay so."""
    known = [move.target for move in own.moves if move.target] if own else []
    strangers = {row for target in known for row in _rows_of_its_twins(target, brief).values()}

    def is_meant(row: str) -> bool:
        slots = brief.slots.values()
        if any(row == steady(fold(slot.value)[:40]) for slot in slots):
            return True
        return bool(strangers) and row not in strangers and any(s.named_by(row) for s in slots)

    def refit(target: Target) -> Target:
        if not placeholders(" ".join((target.name, *target.row))):
            return target
        twins = _rows_of_its_twins(target, brief)
        meant = {entry for entry, row in twins.items() if not target.row or is_meant(row)}
        meant.add(f"#{render(target.test_id, brief.values)}")
        unseen = {
            entry.replace(f" @ {row} § ", f" @ {stranger} § ")
            for entry, row in list(twins.items())[:1]
            for stranger in strangers
            if target.row and not is_meant(stranger)
        }
        return target.model_copy(
            update={"others": tuple(sorted({*target.others, *unseen} - meant))}
        )

    moves = (m.model_copy(update={"target": m.target and refit(m.target)}) for m in path.moves)
    return path.model_copy(update={"moves": tuple(moves)})


def _rows_of_its_twins(target: Target, brief: Brief) -> dict[str, str]:
    """Of the other controls, those that bear its name, each with its row."""
    name = steady(fold(render(target.name, brief.values))[:60])
    found = (_ENTRY.fullmatch(entry) for entry in target.others)
    return {each[0]: each["row"] or "" for each in found if each and each["label"] == name}
