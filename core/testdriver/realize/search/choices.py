"""What a goal asks for in its own words: a box to tick, a state to set, or a command in a list."""

from collections.abc import Iterator

from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import CHOICE, Binding, Step
from testdriver.realize.path.situation import Situation
from testdriver.realize.text import fold, words
from testdriver.realize.widgets.fields import is_search
from testdriver.realize.widgets.lists import answer_in
from testdriver.realize.words import lexicon

_SWITCHING = frozenset(words("set mark tick check turn switch on true yes"))
_OFF = frozenset(words("untick uncheck off false"))


def choices(here: Situation) -> Iterator[tuple[Step, float]]:
    """Each with how well its words fit."""
    binds = {CHOICE: Binding("input")}
    for control in here.view.usable if CHOICE not in here.progress.bound else ():
        if control.family not in ("tick", "select") or is_search(control):
            continue
        on, fit = max(
            (_asks(here, text, control) for text in (control.name, control.column)),
            key=lambda pair: pair[1],
        )
        if (answer := answer_in(control, on)) and fit and not answer.selected:
            yield Step("select", control, answer.label, binds, arms=True), fit
        elif (
            control.family == "tick"
            and fit
            and control.checked is not on
            and (on or "radio" not in control.role)
        ):
            yield Step("check" if on else "uncheck", control, "", binds, arms=True), fit
        for option in (o for o in control.options if not (o.selected or o.disabled or answer)):
            is_none = fold(option.label) == "none" and "access" in lexicon.means(
                "topics", control.name
            )
            on, fit = _asks(here, "no access" if is_none else option.label, control)
            if on and fit and not any(slot.meant_by(option.label) for slot in here.slots.values()):
                yield Step("select", control, option.label, binds, arms=True), fit


def _asks(here: Situation, label: str, control: Control) -> tuple[bool, float]:
    """Whether the goal wants it on, and how surely it speaks of it at all."""
    aim, said = here.aim, here.aim.without_values(label)
    stance, spoken = aim.stance(said, here.memory.writer_name), set(words(said)) - lexicon.FILLER
    is_a_command = not (aim.acts and aim.acts <= {"edit", "create", "grant"})
    if stance.names_it and not stance.objection and is_a_command and not lexicon.value_family(said):
        return True, 1 - 0.3 * min(stance.spare, 3)
    if aim.is_done_in(said) or any(
        fold(t.name) == fold(label) != ""
        for t in here.memory.targets
        if t.role in ("button", "link")
    ):
        return True, 1
    state = (
        lexicon.means("states", said)
        if not lexicon.unknown_words(said, "states") - aim.words
        else set()
    )
    if state & (aim.outcome | lexicon.opposites(aim.outcome)):
        return bool(state & aim.outcome), 1
    subject = _subject(here)
    if lexicon.steers(" ".join(subject), "bulk") and lexicon.steers(said, "bulk"):
        return True, 0.8 * (not lexicon.steers(said, "pick"))  # "Everyone", for "public"
    if not spoken & subject or (stance.against and not aim.takes_away):
        return True, 0
    covered = len(subject & (spoken | set(words(f"{control.section} {control.name}")))) / len(
        subject
    )
    fit = (
        max(covered, 0.9 * (len(spoken) > 1 and spoken <= aim.words))
        * len(spoken & aim.cues)
        / len(spoken)
    )
    return not (aim.takes_away or aim.words & _OFF), fit**0.5


def _subject(here: Situation) -> frozenset[str]:
    """The goal's words that are neither its verb nor the name of an argument or a kind of thing."""
    cues = frozenset().union(*(slot.cues for slot in here.slots.values()))
    left = here.aim.words - cues - {here.aim.verb, here.aim.creation} - _SWITCHING - _OFF
    kinds = {"item", "access", "group"}
    return frozenset(
        w for w in left if not (lexicon.means("topics", w) & kinds or lexicon.steers(w, "commit"))
    )
