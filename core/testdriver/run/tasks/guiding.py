"""A person, or a script, shows the way to one step by answering one `Outline` after another.

All that comes of it is a plan. The run that is judged is a fresh one, and its guards see that plan
as they see any other, so whoever answers can touch no claim, baseline or ruling.
"""

import sys
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout, suppress
from typing import Any

from playwright.sync_api import Error

from testdriver.errors import TestdriverError, describe
from testdriver.evidence.concealing import concealed, revealed
from testdriver.evidence.redaction import conceal
from testdriver.evidence.run import step_name
from testdriver.evidence.surface import Path, Plan, in_words
from testdriver.intent.fingerprint import intent_of
from testdriver.observe.observer import ProbeFault
from testdriver.observe.pages import page_of
from testdriver.realize.browser.tab import LOOK
from testdriver.realize.errors import Stuck
from testdriver.realize.page.trail import Step
from testdriver.realize.page.view import View
from testdriver.realize.path.remembering import path_of
from testdriver.realize.pointing import Pointer
from testdriver.realize.walk import Arrived, Walk
from testdriver.run.collect.collecting import collect, find_again
from testdriver.run.collect.loading import Found, enter_folder
from testdriver.run.drive.passes import Options, Pass
from testdriver.run.drive.rehearsing import plans_of
from testdriver.run.equipment import Equipment
from testdriver.run.events import Answer, Emit, Offer, Outline, RunStarted
from testdriver.run.runner import paths_for
from testdriver.run.tasks.desk import Desk
from testdriver.run.trial.secret_names import keep_passwords_secret
from testdriver.run.trial.trial import Trial
from testdriver.timelimit import time_limit

Ask = Callable[[Outline], Answer]
_RECENT_RUNS = 10
_FROM_A_LIST = ("select", "upload")
_KEYS = ("Escape", "Enter", "Delete", "ControlOrMeta+k")
_FOUND = "an earlier run found it"


def one_scenario(desk: Desk, name: str) -> Found:
    """By the id that it has run under, or as file.py::name."""
    for latest in desk.history.recent(name, 1):
        return find_again(desk.project, name, latest.file)
    collection = collect(desk.project, [name])
    if collection.errors:
        raise collection.errors[0]
    found, *others = collection.scenarios
    if others:
        raise TestdriverError(f"{name} holds several scenarios. Name one, such as {found.id}.")
    return found


def require_a_browser_step(found: Found, number: int) -> None:
    steps = enumerate(found.scenario.steps, 1)
    known = [n for n, step in steps if not step.action.call and step.kind != "opens"]
    if number not in known:
        raise TestdriverError(
            f"Step {number} is not one of the browser steps of {found.id}: {known}."
        )


def guided(
    desk: Desk, equipment: Equipment, found: Found, number: int, ask: Ask, emit: Emit
) -> dict[str, Plan]:
    """The plans for the run that is to be judged: the one shown, and those that lead up to it."""
    require_a_browser_step(found, number)
    project, scenario = desk.project, found.scenario
    step = scenario.steps[number - 1]
    enter_folder(found.file, project)
    with redirect_stdout(sys.stderr), equipment.host.turn(scenario.world):
        intent, standard = intent_of(scenario, project.root), found.baselines.standard(frozen=False)
        paths = paths_for(found, standard.paths, project)
        keep_passwords_secret(scenario, paths)
        known = {name: each.path for name, each in paths.paths.items()}
        if step.action.demo and step_name(number) not in known:
            raise TestdriverError(
                f"Step {number} has a demo that has yet to run, and it would be used in place of "
                "any way that you show. Mend the demo, or take it out."
            )
        plans = _earlier_plans(desk, found, intent.fingerprint)
        given = equipment, found, intent, Options(), standard.expected, known
        way = Pass(*given, RunStarted(run="", scenario=found.id), plans, emit=emit)
        with way.up_to(number) as (trial, director, arguments):
            session = trial.cast.sessions[(step.unlike or step.actor).name]
            walk = Walk(
                session.tab, director.brief(step, arguments, session), dry=bool(step.unlike)
            )
            pointer = Pointer(walk, revealed(known.get(step_name(number), Path())).moves)
            try:
                _Conversation(trial, number, arguments, pointer, desk).hold(ask)
            except (ProbeFault, Stuck, TimeoutError, Error) as fault:
                cause = describe(fault) if isinstance(fault, Error) else fault
                raise TestdriverError(f"Nothing is remembered: {conceal(str(cause))}") from None
            path = path_of(walk.trail, walk.brief)
    shown = Plan(path=path, why="a person showed it", is_whole=True, rung="person")
    return {**plans, **plans_of(trial.stages, _FOUND), step_name(number): shown}


def _earlier_plans(desk: Desk, found: Found, fingerprint: str) -> dict[str, Plan]:
    """A step that was mended is not remembered for as long as a later one is stuck."""
    plans: dict[str, Plan] = {}
    for summary in desk.history.recent(found.id, _RECENT_RUNS):
        if summary.classification.accepted or summary.fingerprint != fingerprint:
            break
        if desk.history.has_evidence(summary.id):
            plans = plans_of(desk.history.get(summary.id).evidence.stages, _FOUND) | plans
    return plans


class _Conversation:
    def __init__(
        self, trial: Trial, number: int, arguments: Mapping[str, Any], pointer: Pointer, desk: Desk
    ) -> None:
        self._trial, self._number, self._arguments = trial, number, arguments
        self._pointer, self._walk = pointer, pointer.walk
        self._step, self._settings = trial.scenario.steps[number - 1], desk.project.settings
        self._offers: list[Step] = []
        self._held_at_first = trial.effect_holds()  # as an idempotent action's may

    def hold(self, ask: Ask) -> None:
        """Returns once the step is done."""
        with time_limit(self._settings.action_seconds):
            try:
                self._pointer.begin()
            except Stuck:
                if not self._walk.view.usable:  # else this is where it stopped
                    raise
        notes = [
            f"the start page's {route} was held; if that only reads, say so in World.is_read"
            for route in self._walk.held_at_the_start[:1]
        ]
        while True:
            answer = ask(self._outline("; ".join(notes)))
            fixed, dialogs = self._walk.fixed, len(self._walk.tab.dialogs)
            try:
                with time_limit(self._settings.action_seconds):
                    self._obey(answer)
                notes = [f'it asks "{said}"' for _, said in self._walk.tab.dialogs[dialogs:][:1]]
            except Arrived:  # one who is only to be offered the action stops at its write
                return
            except (Stuck, Error) as stuck:
                self._walk.tab.require_browser()
                notes = str(stuck).splitlines()[:1]
            sent = [each for taken in self._walk.trail[fixed:] for each in taken.writes]
            if self._is_done(wrote=self._walk.fixed > fixed):
                return
            if sent:
                answers = ", ".join(f"{s.method} {s.path} → {s.status or '…'}" for s in sent)
                notes = [f"sent {answers}, and the effect has not come yet"]

    def _obey(self, answer: Answer) -> None:
        pointer = self._pointer
        if answer.do == "quit":
            raise TestdriverError("The way was not shown to its end, so nothing is remembered.")
        if answer.do == "back":
            pointer.back()
        elif (answer.do == "send") != bool(pointer.held):
            raise Stuck("a write waits: send it, or go back" if pointer.held else "no write waits")
        elif answer.do == "send":
            pointer.send()
        elif answer.do == "look":
            self._walk.tab.scroll_on()
            self._walk.eyes.look(LOOK)
            self._walk.eyes.read_tooltips()
        else:
            pointer.pick(self._offer(answer), answer.value)

    def _offer(self, answer: Answer) -> Step:
        if not 1 <= answer.id <= len(self._offers):
            raise Stuck(f"there is no control {answer.id}")
        step = self._offers[answer.id - 1]
        if _takes_a_value(step) != bool(answer.value):
            raise Stuck(f"{_in_words(step)} {'takes no' if answer.value else 'needs a'} value")
        if step.op in _FROM_A_LIST and answer.value and answer.value not in self._values(step):
            raise Stuck(f"{step.control} takes one of: {', '.join(self._values(step))}")
        return step

    def _is_done(self, *, wrote: bool) -> bool:
        trial, step = self._trial, self._step
        if step.attempt or step.unlike or self._pointer.held or not self._walk.trail:
            return wrote
        if not wrote:  # a link may act, though nothing in it says so
            return not self._held_at_first and trial.effect_holds()
        before, seconds = trial.stages[-1].samples[-1], self._settings.effect_seconds
        given = step.action, self._arguments, before, seconds, self._walk.tab.pause
        with suppress(ProbeFault):  # what it reads may come with a later write
            return trial.observer.await_effect(*given) == "seen"
        return False

    def _outline(self, note: str) -> Outline:
        walk, held = self._walk, self._pointer.held
        with time_limit(self._settings.action_seconds):
            self._offers = self._pointer.offers()
            page = page_of(walk.tab.read_shown()).whole()
        offers = (
            Offer(
                id=number,
                move=conceal(_in_words(step)),
                where=conceal(_where(step)),
                values=tuple(map(conceal, self._values(step))) if _takes_a_value(step) else None,
                takes_text=_takes_a_value(step) and step.op not in _FROM_A_LIST,
            )
            for number, step in enumerate(self._offers, 1)
        )
        return Outline(
            step=conceal(f"{self._number} {self._step.title}"),
            arguments={name: conceal(slot.value) for name, slot in walk.brief.slots.items()},
            moves=tuple(conceal(str(taken.step)) for taken in walk.trail),
            page=concealed(page),
            offers=() if held else tuple(offers),
            writes=tuple(map(concealed, held)),
            note=conceal(note),
        )

    def _values(self, step: Step) -> list[str]:
        if step.control is None:
            return list(_KEYS)
        if step.op == "select":
            return [o.label for o in step.control.options if o.label and not o.disabled]
        slots, given = self._walk.brief.slots, self._walk.here.progress.bound
        names = [n for n, slot in slots.items() if (slot.kind == "file") == (step.op == "upload")]
        own = ["@password"] * (step.control.type == "password" and bool(self._walk.brief.password))
        return [f"{{{name}}}" for name in (*own, *sorted(names, key=given.__contains__))]


def _takes_a_value(step: Step) -> bool:
    return step.op in ("fill", "drag", "press", *_FROM_A_LIST) and not step.value


def _in_words(step: Step) -> str:
    """With "…" for the value that it has yet to get."""
    if not _takes_a_value(step):
        return str(step)
    return in_words(step.op, "…", step.control).replace('"…"', "…")


def _where(step: Step) -> str:
    """What tells a control from another of its name."""
    if (control := step.control) is None:
        return ""
    held = control.value if control.editable and control.type != "password" else ""
    parts = (
        (control.dialog or control.section) not in ("", control.name)
        and f"in {control.dialog or control.section}",
        control.column and f"under {control.column}",
        control.navigates and f"to {View(control.href).place}",
        held and f'holds "{held[:40]}"',
        not control.shown and "out of sight",
    )
    return ", ".join(part for part in parts if part)
