"""What can be wrong with a page though its data is right. Only a flaw that is new escalates."""

import re
from collections.abc import Iterator

from testdriver.evidence.shown import Flaw
from testdriver.observe.pages import Page
from testdriver.realize.guards.legibility import garbled_in
from testdriver.realize.text import fit
from testdriver.realize.words import lexicon
from testdriver.realize.words.aim import Aim
from testdriver.realize.words.brief import Brief
from testdriver.realize.words.verbs import commands_for

_ONLY_WAITS = re.compile(r"(?i)(loading|please wait|saving|working)\W*")
_IS_A_SENTENCE = re.compile(r"\w \S+ \S+.*[.!]$")
_SHORT = 10  # words


def flaws_of(page: Page, brief: Brief, *, is_question: bool) -> dict[Flaw, str]:
    found: dict[Flaw, str] = {}
    for flaw, text in _flaws(page, brief, Aim(brief), is_question):
        found.setdefault(flaw, text.translate({0xFDD0: None, 0xFDD1: None}))
    return found


def is_waiting(page: Page) -> bool:
    return page.waits or any(_ONLY_WAITS.fullmatch(line.text) for line in page.lines)


def _flaws(page: Page, brief: Brief, aim: Aim, is_question: bool) -> Iterator[tuple[Flaw, str]]:
    given = list(brief.public.values())
    for line in page.lines:
        yield from (("garbled", t) for t in (*line.cells, *line.labels) if garbled_in(t, given))
    if is_question:
        asked = (line.text.partition("?")[0] for line in page.lines if "?" in line.text)
        question = next(asked, "")
        if page.is_dialog and _is_the_opposite([aim.without_values(question)], aim):
            yield "opposite", f"{question}?"
        return
    notices = [line.text for line in page.lines if line.kind == "notice"]
    prose = [line.text for line in page.lines if line.kind in ("text", "heading")]
    notices += [t for t in prose if _IS_A_SENTENCE.search(t) and any(fit(t, v) for v in given)]
    yield from (("failure", text) for text in page.errors)
    for text in (*notices, *(text for text in prose if len(text.split()) <= _SHORT)):
        if lexicon.steers(aim.without_values(text), "failure", "dead-end"):
            yield "failure", text
    for text in notices:
        if _is_the_opposite(_deeds_in(aim.without_values(text)), aim):
            yield "opposite", text
    if is_waiting(page) or not page.lines:
        yield "waiting", "a spinner" if page.lines else "nothing"
    if page.still_asks and not any(line.kind == "notice" for line in page.lines):
        yield "unanswered", "the question that was just answered"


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
