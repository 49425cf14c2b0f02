"""Proposals for what the goal says in its own words: a setting to switch, or a thing to pick."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from testdriver.evidence.surface import Op
from testdriver.realize import lexicon
from testdriver.realize.control import Control
from testdriver.realize.fields import answer_in, is_search, selects_a_row
from testdriver.realize.scene import Proposal, Scene
from testdriver.realize.text import words
from testdriver.realize.traffic import everything, nothing
from testdriver.realize.trail import Binding, Step

_SETTING = "#setting"
_SWITCHING = frozenset(words("set mark tick check turn switch on true yes"))
_OFF = frozenset(words("untick uncheck off false"))


def propose_choice(scene: Scene) -> list[Proposal]:
    return _by_setting(scene) or _by_decision(scene) or _by_state(scene) or _by_pick(scene)


def _by_setting(scene: Scene) -> list[Proposal]:
    """ "Enable email notifications" has no argument, and names one box."""
    subject = _subject(scene)
    if not subject or _SETTING in scene.progress.bound:
        return []
    found = list(_settings(scene, subject, _says_it_all))
    found = found or list(_settings(scene, subject, partial(_says_no_more, scene)))
    if len(found) != 1:
        return []
    ((op, control, value),) = found
    binds = {**scene.row_bindings(control), _SETTING: Binding("input")}
    step = Step(op, control, value, binds, why="the goal names it", arms=True)
    return [Proposal(step, 0.02, nothing if scene.missing(control, binds) else everything)]


def _by_state(scene: Scene) -> list[Proposal]:
    """To deactivate something is to untick its "Active", or to choose "Inactive" for it."""
    if not (scene.aim.outcome or scene.memory.moves) or _SETTING in scene.progress.bound:
        return []
    found = [
        (op, control, value)
        for op, control, value in _states(scene)
        if not scene.missing(control, scene.row_bindings(control))
        and not (scene.is_anothers(control) or scene.memory.strangers(scene.view, control))
    ]
    if len(found) != 1:
        return []
    ((op, control, value),) = found
    rows = {name: replace(b, kind="input") for name, b in scene.row_bindings(control).items()}
    binds = {**rows, _SETTING: Binding("input")}
    step = Step(op, control, value, binds, why="it is the goal's outcome", arms=True)
    return [Proposal(step, 0.03, everything)]


def _states(scene: Scene) -> Iterator[tuple[Op, Control, str]]:
    wanted = scene.aim.outcome | {scene.aim.verb}

    def state_in(text: str) -> frozenset[str]:
        said = scene.aim.without_values(text)
        if scene.aim.is_done_in(said):
            return frozenset({scene.aim.verb})
        more = lexicon.unknown_words(said, "states") - scene.aim.words
        return frozenset() if more else lexicon.means("states", said)

    for control in scene.view.usable:
        if is_search(control):
            continue
        for option in control.options:
            if state_in(option.label) & wanted and not (option.selected or option.disabled):
                yield "select", control, option.label
        state = state_in(control.name) or state_in(control.column)
        if not state & (wanted | lexicon.opposites(wanted)):
            continue
        on = bool(state & wanted)
        if (answer := answer_in(control, on)) and not answer.selected:
            yield "select", control, answer.label
        elif control.family == "tick" and control.checked is not on:
            if on or control.role != "radio":
                yield "check" if on else "uncheck", control, ""


def _by_decision(scene: Scene) -> list[Proposal]:
    """The goal's verb may be one of several to choose from, before a plain "Apply"."""
    radios = [c for c in scene.view.usable if c.role == "radio" and not scene.is_anothers(c)]
    radios += [c for c in scene.view.usable if _is_the_goals_switch(scene, c)]
    named = [c for c in radios if scene.stance(c).names_it and scene.stance(c).plain]
    if len(named) != 1 or named[0].checked or lexicon.value_family(named[0].name):
        return []
    binds = {**scene.row_bindings(named[0]), _SETTING: Binding("input")}
    step = Step("check", named[0], binds=binds, why="it is the goal's decision", arms=True)
    if missing := scene.missing(named[0], binds):
        # It may wake the field that it goes with: "Reassign to", and then to whom.
        values = not any(scene.slots[name].exists for name in missing)
        return [Proposal(step, 0.05)] if values else []
    return [Proposal(step, 0, everything)]


def _is_the_goals_switch(scene: Scene, control: Control) -> bool:
    if control.role != "switch" or scene.aim.verb not in words(control.name)[:1]:
        return False
    return not (scene.is_anothers(control) or scene.missing(control, scene.row_bindings(control)))


def _by_pick(scene: Scene) -> list[Proposal]:
    """In "Switch to {workspace}", pressing the argument itself may be the whole action."""
    if not lexicon.steers(scene.aim.verb, "pick") or len(scene.open_slots) != 1:
        return []
    (slot,) = scene.open_slots
    named = [c for c in scene.view.usable if c.family == "press" and slot.named_by(c.name) == 1]
    named = [c for c in named if c.name == slot.value] or named
    named = [c for c in named if c.role != "text"] or named
    if not named or len({(c.anchor, c.href) for c in named}) > 1:
        return []
    step = Step("click", named[0], binds={slot.name: Binding("input")}, why=f"it is {slot.name}")
    return [Proposal(step, 0.02, everything)]


def _subject(scene: Scene) -> set[str]:
    """The goal's words that are neither its verb nor the name of an argument or a kind of thing."""
    cues = frozenset().union(*(slot.cues for slot in scene.slots.values()))
    verbs = {scene.aim.verb, scene.aim.creation} | _SWITCHING | _OFF
    kinds = {"item", "access", "group"}
    return {
        word
        for word in scene.aim.words - cues - verbs
        if not lexicon.means("topics", word) & kinds and not lexicon.steers(word, "commit")
    }


def _says_it_all(subject: set[str], own: str, around: str) -> bool:
    return bool(set(words(own)) & subject) and subject <= set(words(f"{own} {around}"))


def _says_no_more(scene: Scene, subject: set[str], own: str, _: str) -> bool:
    """ "Allow edit" is the box for "Allow her to edit books", and "Everyone" for "public"."""
    if lexicon.steers(" ".join(subject), "bulk") and lexicon.steers(own, "bulk"):
        return not lexicon.unknown_words(own, "acts", "steering") and not lexicon.steers(
            own, "pick"
        )
    said = set(words(own)) - lexicon.FILLER
    return len(said) > 1 and bool(said & subject) and said <= scene.aim.words


def _settings(
    scene: Scene, subject: set[str], says: Callable[[set[str], str, str], bool]
) -> Iterator[tuple[Op, Control, str]]:
    def is_subject(own: str, around: str) -> bool:
        opposed = lexicon.means("acts", own) & lexicon.opposites(scene.aim.acts)
        reversed_ = bool(opposed) and not scene.aim.takes_away
        return says(subject, own, around) and not reversed_

    for control in scene.view.usable:
        if scene.is_anothers(control) or scene.memory.strangers(scene.view, control):
            continue
        if selects_a_row(control) and words(control.name)[:1] == words("select"):
            continue
        off = scene.aim.takes_away or bool(scene.aim.words & _OFF)
        if (answer := answer_in(control, not off)) and is_subject(control.name, control.section):
            if not answer.selected:
                yield "select", control, answer.label
        elif control.family == "select":
            for option in control.options:
                offered = not (option.selected or option.disabled or is_search(control))
                if offered and is_subject(option.label, control.name):
                    yield "select", control, option.label
        elif control.family == "tick" and is_subject(
            f"{control.name} {control.column}", control.section
        ):
            says_verb = lexicon.means("acts", control.name) & scene.aim.acts
            off = off and not (says_verb and scene.aim.takes_away) and "radio" not in control.role
            if control.checked is off:
                yield "uncheck" if off else "check", control, ""
