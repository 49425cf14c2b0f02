"""Rule 4, for what a page says around a write: about which thing it asks, and how it went."""

import re
from collections import Counter
from collections.abc import Sequence

from testdriver.realize import lexicon
from testdriver.realize.aim import Aim
from testdriver.realize.brief import Brief
from testdriver.realize.confirming import confirms
from testdriver.realize.control import Control
from testdriver.realize.fingerprints import row_slots
from testdriver.realize.memory import Memory
from testdriver.realize.text import fit, fold
from testdriver.realize.trail import Taken
from testdriver.realize.verbs import commands_for
from testdriver.realize.view import View

_IS_A_SENTENCE = re.compile(r"\w \S+ \S+.*[.!]$")


def false_words(memory: Memory, trail: Sequence[Taken]) -> str:
    was_calm = all(move.calm for move in memory.moves if move.writes)
    for at in range(len(trail)):
        question = " ".join(question_answered_by(trail, at, memory.aim))
        doubt = _misnaming("the confirmation", question, trail[: at + 1], memory.brief)
        if was_calm and not doubt:
            doubt = false_news(trail[: at + 1], memory.brief, memory.aim)
        if doubt:
            return doubt
    return ""


def false_news(trail: Sequence[Taken], brief: Brief, aim: Aim) -> str:
    """What is wrong in the words around the last move's write, which the server took."""
    last = trail[-1]
    if not last.writes or any((sent.status or 0) >= 400 for sent in last.writes):
        return ""
    notices = _notices_after(last, brief)
    for notice in notices:
        said = aim.without_values(notice)
        if lexicon.steers(said, "failure") or _is_the_opposite(_deeds_in(said), aim):
            return f'{last.step.control} was answered with "{notice}"'
    asked = question_answered_by(trail, len(trail) - 1, aim)
    question = next((text.partition("?")[0] for text in asked if "?" in text), "")
    if _is_the_opposite([aim.without_values(question)], aim):
        return f'the confirmation asks "{question}?", which is the opposite'
    titles = (_misnaming("the dialog", _title_opened_by(t), [t], brief) for t in trail)
    return next(filter(None, titles), _misnaming("the notice", " ".join(notices), trail, brief))


def _deeds_in(notice: str) -> list[str]:
    """As commands, each in the ways that it may be spelled: "check out" for "was checked out"."""
    if re.search(r"(?i)\b(not|no longer|previous\w*|instead|be)\b", notice):
        return []
    found = re.findall(r"(?i)\b(\w{2,}ed)\b( (?:in|out|on|off|up|down)\b(?! \w))?", notice)
    return [f"{verb}{rest}" for done, rest in found for verb in commands_for(done.lower())]


def _is_the_opposite(commands: list[str], aim: Aim) -> bool:
    if any(aim.is_said_by(each) and not aim.is_opposed_by(each) for each in commands):
        return False
    acts = frozenset().union(*(lexicon.means("acts", each) for each in commands))
    return bool(acts & lexicon.opposites(aim.acts)) or any(map(aim.is_opposed_by, commands))


def _notices_after(taken: Taken, brief: Brief) -> list[str]:
    """Whatever its markup, a new sentence about an argument is one, unless it is in a list."""
    after = taken.after
    notices = [notice for notice in after.notices if notice not in taken.before.notices]
    known = {*taken.before.texts, *after.headings, *(piece for row in after.rows for piece in row)}
    known |= {text for c in after.controls if c.role != "text" for text in (c.name, c.text)}
    new = (text for text in after.texts if text not in known and _IS_A_SENTENCE.search(text))
    notices += [text for text in new if any(fit(text, value) for value in brief.public.values())]
    return notices + [message for kind, message in taken.dialogs if kind == "alert"]


def _title_opened_by(taken: Taken) -> str:
    opened = (c for c in taken.after.fresh_since(taken.before) if c.dialog and c.family != "press")
    return next((field.section for field in opened), "")


def question_answered_by(trail: Sequence[Taken], at: int, aim: Aim) -> list[str]:
    taken = trail[at]
    if native := [message for kind, message in taken.dialogs if kind == "confirm"]:
        return native[:1]
    control = taken.step.control
    if not (taken.writes and control and confirms(control, taken.before, trail[:at], aim)):
        return []
    asker = next(t for t in reversed(trail[:at]) if t.step.op not in ("fill", "check"))
    return list(Counter(asker.after.texts) - Counter(asker.before.texts))


def _misnaming(what: str, said: str, trail: Sequence[Taken], brief: Brief) -> str:
    """It need name nothing. If it names another row's thing and not ours, one of them is wrong."""
    for taken in trail if said else ():
        control = taken.step.control
        for name in row_slots(control, brief) if control else ():
            assert control
            value = brief.public[name]
            others = _in_other_rows(control, value, taken.before)
            named = [o for o in others if fit(said, o) and o not in brief.public.values()]
            rest = re.sub("|".join(re.escape(fold(o)) for o in named) or "$^", " ", fold(said))
            if named and not fit(rest, value):
                return f'{what} for "{value}" speaks of "{named[0]}"'
    return ""


def _in_other_rows(control: Control, value: str, view: View) -> list[str]:
    """What the other rows have in the place where this one has the value."""
    own = control.rows[0] if control.rows else []
    places = [at for at, piece in enumerate(own) if fold(piece) == fold(value)][:1]
    beside = [each.rows[0] for each in view.controls if each.rows and each.kind == control.kind]
    alike = (row for row in (*beside, *view.rows) if abs(len(row) - len(own)) <= 2)
    pieces = {row[at] for row in alike for at in places if at < len(row)} - set(own)
    others = (piece for piece in pieces if len(piece) > 2 and not fit(value, piece))
    return sorted(others, key=len, reverse=True)
