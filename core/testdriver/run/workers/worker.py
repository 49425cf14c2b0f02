"""A child process that does one job and ends, so that no edit is ever served stale.

It gets everything ready that does not depend on the user's files, and then waits: a spare one
makes a rerun start at once. A job is a line of JSON on standard input; events are lines on
standard output. Further lines of input answer the outlines of a "guide" job.
"""

import gc
import os
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import Empty, Queue
from typing import Any

import httpx

from testdriver.access import shared_tls
from testdriver.ending import end_on_signals, end_when, status_if_ended
from testdriver.errors import TestdriverError
from testdriver.evidence.redaction import scrub
from testdriver.evidence.run import Run
from testdriver.pipes import take_pipes
from testdriver.project import Project
from testdriver.realize.words import lexicon
from testdriver.run.collect.collecting import collect, listed
from testdriver.run.collect.loading import Found
from testdriver.run.engine import run_all, run_one
from testdriver.run.equipment import Equipment
from testdriver.run.events import (
    Answer,
    Emit,
    Event,
    Listed,
    Loaded,
    Outline,
    Planned,
    Problem,
    Provisional,
    Replied,
)
from testdriver.run.runner import Options, Runner
from testdriver.run.tasks.allowing import to_allow, what_came_of
from testdriver.run.tasks.approved import run_approved
from testdriver.run.tasks.desk import Desk
from testdriver.run.tasks.guiding import Ask, guided, one_scenario
from testdriver.run.tasks.rejudging import rejudge
from testdriver.run.workers.jobs import Job
from testdriver.store.database import Store


def main() -> None:
    gc.set_threshold(50_000)
    end_on_signals()
    orders, events = take_pipes()

    def emit(event: Event) -> None:
        events.write(event.model_dump_json().encode() + b"\n")
        events.flush()

    answers: Queue[bytes] = Queue()

    def ask(outline: Outline) -> Answer:
        emit(outline)
        while True:
            with suppress(Empty):  # on Windows, no signal would end a wait without a limit
                return Answer.model_validate_json(answers.get(timeout=0.5))

    try:
        project = Project.at(Path(sys.argv[1]))
        with (
            Store(project.private_folder) as store,
            Equipment(
                project, headed="--headed" in sys.argv, trace="--trace" in sys.argv
            ) as equipment,
        ):
            with suppress(TestdriverError):  # the run that needs a browser will say so
                equipment.chromium.warm_up(int(sys.argv[2]))
            _warm_up()
            if line := orders.readline():
                end_when(partial(_listen, os.dup(orders.fileno()), answers))
                job, desk = Job.model_validate_json(line), Desk(project, store)
                if job.kind in ("allow", "guide"):
                    _mend(job, desk, equipment, ask, emit)
                else:
                    _do(job, desk, equipment, emit)
                emit(Replied())
    except TestdriverError as error:
        emit(Problem(message=scrub(str(error))))
        emit(Replied())
    except KeyboardInterrupt:
        sys.exit(status_if_ended())


def _listen(pipe: int, lines: Queue[bytes]) -> None:
    """Until the pipe closes. A buffer's lock would keep the process from ending."""
    for line in os.fdopen(pipe, "rb", buffering=0):
        lines.put(line)


def _mend(job: Job, desk: Desk, equipment: Equipment, ask: Ask, emit: Emit) -> None:
    try:
        if job.kind == "allow":
            found, held = to_allow(desk, job.numbers[0])
            options = Options(allow=held, every_screenshot=True)
        else:
            found = one_scenario(desk, job.scenarios[0])
            plans = guided(desk, equipment, found, job.step, ask, emit)
            options = Options(plans=plans, every_screenshot=True)
        run = run_one(Runner(equipment), desk.store, found, options, emit)
        emit(Replied(message=what_came_of(job.step, run)))
    except TestdriverError as error:
        emit(Replied(message=scrub(str(error)), refuses=True))


def _warm_up() -> None:
    """First uses that are slow, and that no edit can make stale."""
    Run.model_rebuild()
    httpx.Client(verify=shared_tls()).close()
    lexicon.means("acts", "")


def _do(job: Job, desk: Desk, equipment: Equipment, emit: Emit) -> None:
    if job.kind == "run":
        _run(job, desk, equipment, emit)
    elif job.kind == "offer":
        for problem in desk.offer_candidates():
            emit(Problem(message=problem))
    elif job.kind == "test":
        run_approved(desk.project, desk.store, job.scenarios)
    for number in job.numbers:
        try:
            emit(Replied(message=_decide(job, number, desk)))
        except TestdriverError as error:  # it does not hold the others up
            emit(Problem(message=scrub(str(error))))


def _decide(job: Job, number: int, desk: Desk) -> str:
    if job.kind == "approve":
        return desk.approve(number, force=job.confirmed)
    if job.kind == "reject":
        return desk.reject(number, job.why)
    options: dict[str, Any] = {"confirm_state": job.confirmed, "batch": job.batch}
    return desk.decide(number, "intended", job.why, **options).message


def _run(job: Job, desk: Desk, equipment: Equipment, emit: Emit) -> None:
    project = desk.project
    collection = collect(project, job.targets)
    entries = {found.id: listed(found, project) for found in collection.scenarios}
    emit(Loaded(scenarios=tuple(entries.values())))
    for problem in (*collection.problems, *collection.strays):
        emit(problem)
    due = _due(job, entries)
    chosen = [found for found in collection.scenarios if found.id in due]
    emit(Planned(scenarios=tuple(found.id for found in chosen)))
    for found in chosen if job.changed else ():
        _preview(found, desk, equipment, emit)
    run_all(Runner(equipment), desk.store, chosen, Options(every_screenshot=True), emit)


def _due(job: Job, entries: dict[str, Listed]) -> set[str]:
    """Of the scenarios made of a saved file, those that it changed; if none, all of them."""
    if job.everything:
        return set(entries)
    touched = {
        name for name, entry in entries.items() if not set(entry.sources).isdisjoint(job.changed)
    }
    revised = {name for name, entry in entries.items() if job.known.get(name) != entry.revision}
    return {*job.scenarios, *(revised or touched)} if job.changed else set(job.scenarios)


def _preview(found: Found, desk: Desk, equipment: Equipment, emit: Emit) -> None:
    """When only claims were edited, the last run's snapshots can answer before the app does."""
    for latest in desk.history.recent(found.id, 1):
        with suppress(TestdriverError):  # pruned
            run = desk.history.get(latest.id)
            if found.only_claims_differ_from(run.evidence.intent, desk.project):
                verdicts = rejudge(run, found.scenario, desk.history, equipment.fleet, desk.project)
                emit(Provisional(scenario=found.id, verdicts=tuple(verdicts)))


if __name__ == "__main__":
    main()
