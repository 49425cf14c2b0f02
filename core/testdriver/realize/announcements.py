"""Rule 4, for what a page says around a write: about which thing it asks, and how it went."""

import re
from collections import Counter
from collections.abc import Sequence

from testdriver.realize import lexicon
from testdriver.realize.aim import Aim
from testdriver.realize.confirming import confirms
from testdriver.realize.control import Control
from testdriver.realize.fingerprints import row_slots
from testdriver.realize.memory import Memory
from testdriver.realize.text import fit, fold
from testdriver.realize.trail import Taken
from testdriver.realize.view import View
from testdriver.realize.walk import Doubt


def refuse_false_words(memory: Memory, trail: Sequence[Taken]) -> None:
    if not memory.moves:
        return
    for at in range(len(trail)):
        if question := _question_answered_by(trail, at, memory.aim):
            _require_our_name(question, trail[: at + 1], memory)
    was_calm = all(move.calm for move in memory.moves if move.writes)
    for taken in trail if was_calm else ():
        if complaint := complaint_after(taken, memory.aim):
            raise Doubt(f'{taken.step.control} was answered with "{complaint}"')


def complaint_after(taken: Taken, aim: Aim) -> str:
    """A notice of failure that follows a write which the server took."""
    if not taken.writes or any((sent.status or 0) >= 400 for sent in taken.writes):
        return ""
    notices = [n for n in taken.after.notices if n not in taken.before.notices]
    notices += [message for kind, message in taken.dialogs if kind == "alert"]
    return next((n for n in notices if lexicon.steers(aim.without_values(n), "failure")), "")


def _question_answered_by(trail: Sequence[Taken], at: int, aim: Aim) -> str:
    taken = trail[at]
    if native := [message for kind, message in taken.dialogs if kind == "confirm"]:
        return native[0]
    control = taken.step.control
    if not (taken.writes and control and confirms(control, taken.before, trail[:at], aim)):
        return ""
    asker = next(t for t in reversed(trail[:at]) if t.step.op not in ("fill", "check"))
    return " ".join(Counter(asker.after.texts) - Counter(asker.before.texts))


def _require_our_name(question: str, trail: Sequence[Taken], memory: Memory) -> None:
    """It need name nothing. If it names another row's thing and not ours, one of them is wrong."""
    for taken in trail:
        control = taken.step.control
        for name in row_slots(control, memory.brief) if control else ():
            assert control
            value = memory.brief.public[name]
            others = _in_other_rows(control, value, taken.before)
            named = [other for other in others if fit(question, other)]
            rest = re.sub("|".join(re.escape(fold(o)) for o in named) or "$^", " ", fold(question))
            if named and not fit(rest, value):
                raise Doubt(f'the confirmation for "{value}" asks about "{named[0]}"')


def _in_other_rows(control: Control, value: str, view: View) -> list[str]:
    """What the other rows have in the place where this one has the value."""
    own = control.rows[0] if control.rows else []
    places = [at for at, piece in enumerate(own) if fold(piece) == fold(value)][:1]
    beside = [each.rows[0] for each in view.controls if each.rows and each.kind == control.kind]
    alike = (row for row in (*beside, *view.rows) if abs(len(row) - len(own)) <= 2)
    pieces = {row[at] for row in alike for at in places if at < len(row)} - set(own)
    others = (piece for piece in pieces if len(piece) > 2 and not fit(value, piece))
    return sorted(others, key=len, reverse=True)
