"""Runs scenarios and files what came of them: the store, the queue and the baselines."""

import sys
from collections.abc import Iterable
from contextlib import redirect_stdout
from dataclasses import replace

from testdriver.crystallize.stability import needs_recipes
from testdriver.errors import TestdriverError
from testdriver.evidence.redaction import scrub
from testdriver.evidence.run import Classification, Run
from testdriver.review.queue import Queue
from testdriver.run.events import Emit, Event, Problem, RunFinished, RunStarted
from testdriver.run.loading import Found
from testdriver.run.runner import Options, Runner, baselines_of
from testdriver.store.database import Store
from testdriver.store.history import History


def run_all(
    runner: Runner, store: Store, scenarios: Iterable[Found], options: Options, emit: Emit
) -> int:
    """Returns the exit status: 0 all accepted, 1 something escalated, 2 something could not run."""
    status = 0
    for found in scenarios:
        try:
            status = max(status, int(not run_one(runner, store, found, options, emit).accepted))
        except TestdriverError as error:
            emit(Problem(message=scrub(str(error)), scenario=found.id))
            status = 2
    return status


def run_one(runner: Runner, store: Store, found: Found, options: Options, emit: Emit) -> Run:
    history = History(store)

    def tell(event: Event) -> None:
        if isinstance(event, RunStarted):
            history.start(event.run, event.scenario)
        emit(event)

    capture = needs_recipes(store, found.id, runner.project.settings.stable_runs)
    with redirect_stdout(sys.stderr):  # a print() in a probe must not break the JSON output
        outcome = runner.run(found, replace(options, capture=capture), tell)
    run = outcome.run
    with store.writing():
        history.add(run, outcome.blobs)
        escalation = Queue(store).file(run)
        if not options.frozen:
            _remember(run, found, history)
    emit(RunFinished(run=run, escalation=escalation))
    return run


def _remember(run: Run, found: Found, history: History) -> None:
    classification = run.judgement.classification
    if classification is Classification.BASELINED:
        baselines_of(found).adopt(run)
        history.mark(run.scenario, "baseline", run.id)
    elif classification is Classification.MECHANICAL_ADAPTATION:
        baselines_of(found).remember_paths(run)
        history.mark(run.scenario, "adaptation", run.id, run.judgement.reason)
