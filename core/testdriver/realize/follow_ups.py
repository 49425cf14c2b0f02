"""The small move that some fields need after their value: a key, or a button beside them."""

import re
from collections.abc import Iterator
from itertools import takewhile

from testdriver.realize import lexicon
from testdriver.realize.dates import is_date, shows_a_calendar
from testdriver.realize.scene import Proposal, Scene
from testdriver.realize.text import words
from testdriver.realize.trail import Step


def as_chip(scene: Scene) -> Iterator[Proposal]:
    """Some fields take a value only on Enter, and keep their form's button off until then."""
    last = scene.last
    field = last and last.step.op == "fill" and last.step.binds and last.step.control
    if shutting := shutting_a_calendar(scene):
        yield shutting
        return
    if not field or not (field := scene.view.again(field)) or field.tag != "input" or scene.fresh:
        return
    sending = [b for b in scene.buttons_of(field) if scene.stance(b).plain]
    told = {"press", "enter"} <= set(words(f"{field.name} {field.placeholder}"))
    if told or (sending and all(button.state == "disabled" for button in sending)):
        yield Proposal(
            Step("press", field, "Enter", why="the value may need Enter to be taken"), -0.1
        )


def shutting_a_calendar(scene: Scene) -> Proposal | None:
    """One that opened while a date was typed."""
    last = scene.last
    field = last and last.step.op == "fill" and not last.picked and last.step.control
    if not (last and field and field.type != "date" and shows_a_calendar(scene.view)):
        return None
    if not any(is_date(scene.brief.public.get(name, "")) for name in last.step.binds):
        return None
    return Proposal(Step("press", field, "Tab", why="that shuts its calendar"), -0.1)


def shutting_a_hint(scene: Scene) -> Proposal | None:
    """Help that shows while a field has the focus. In a list, Tab might choose an entry."""
    last = scene.last
    if not (last and last.step.op == "fill" and scene.view.texts_since(last.before)):
        return None
    was_there = {control.key for control in last.before.controls if control.shown}
    if any(control.key not in was_there for control in scene.fresh):
        return None
    return Proposal(Step("press", last.step.control, "Tab", why="that shuts its hint"), -0.1)


def after_a_tick(scene: Scene) -> Iterator[Proposal]:
    """Between two lists, a tick wakes the one arrow that carries it across."""
    last = scene.last
    if not (last and last.step.op == "check" and last.step.binds):
        return
    asleep = {c.number for c in last.before.controls if c.state == "disabled"}
    woken = [c for c in scene.view.usable if c.number in asleep and not scene.aim.has_words(c)]
    if len(woken) == 1 and not (
        woken[0].submits or "delete" in lexicon.means("acts", woken[0].hint)
    ):
        yield Proposal(Step("click", woken[0], why="the tick made it usable"), -0.1)


def between_two_lists(scene: Scene) -> Iterator[Proposal]:
    """What is marked in the first of two lists is given only by the button that stands between."""
    last = scene.last
    source = last and last.step.op == "select" and last.step.binds and last.step.control
    if not (source and (source := scene.view.again(source))):
        return
    if not any(option.selected for option in source.options):
        return  # it went across by itself
    shown = [c for c in scene.view.controls if c.state != "hidden" and c.role != "text"]
    later = shown[shown.index(source) + 1 :] if source in shown else []
    between = list(takewhile(lambda c: c.role == "button" and not c.submits, later))
    other = next(iter(later[len(between) :]), None)
    if not (len(between) > 1 and other and (other.role, other.shape) == ("select", source.shape)):
        return
    harmless = [c for c in between if not (c.state or scene.stance(c).objection)]
    onward = [c for c in harmless if not re.search("[<←‹«»≫]|>>", c.text)]
    if onward and not scene.aim.takes_away:
        yield Proposal(Step("click", onward[0], why="it carries the choice across"), -0.1)


def after_choosing_an_action(scene: Scene) -> Iterator[Proposal]:
    """A row's list of actions has a "Go" beside it, which may lead to a form."""
    last = scene.last
    field = last and last.step.op == "select" and last.step.arms and last.step.control
    if field and (field := scene.view.again(field)) and scene.missing(field, {}):
        going = [c for c in scene.buttons_of(field) if not c.anchor_differs(field)]
        if len(going) == 1 and not scene.stance(going[0]).objection:
            binds = scene.row_bindings(field)
            yield Proposal(Step("click", going[0], binds=binds, why="it goes there", arms=True), 0)
