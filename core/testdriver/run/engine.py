"""Runs scenarios and files what came of them: the store, the queue and the baselines."""

import os
import sys
from collections.abc import Iterable
from contextlib import redirect_stdout
from dataclasses import replace

from testdriver.crystallize.stability import needs_recipes
from testdriver.ending import raise_if_ended
from testdriver.errors import TestdriverError, describe
from testdriver.evidence.redaction import scrub
from testdriver.evidence.run import Classification, Judgement, Run
from testdriver.processes import take_app_output
from testdriver.review.baselines import Standard, text_of, text_or_none
from testdriver.review.keeping import Keeper
from testdriver.review.queue import Queue
from testdriver.run.collect.loading import Found
from testdriver.run.events import (
    Emit,
    Event,
    Problem,
    RunFinished,
    RunStarted,
    Searching,
    StageFinished,
)
from testdriver.run.runner import Options, Runner
from testdriver.run.standards import standard_for
from testdriver.store.database import Store
from testdriver.store.history import History

_MOST_APP_OUTPUT = 8000  # characters a step; a traceback ends with what matters


def in_ci() -> bool:
    """Then runs are frozen, unless they are told otherwise."""
    return os.environ.get("CI", "").strip().lower() not in ("", "0", "false", "no", "off")


def run_all(
    runner: Runner, store: Store, scenarios: Iterable[Found], options: Options, emit: Emit
) -> int:
    """Returns the exit status: 0 all accepted, 1 something escalated, 2 something could not run."""
    status = 0
    for found in scenarios:
        try:
            status = max(status, int(not run_one(runner, store, found, options, emit).accepted))
        except TestdriverError as error:
            raise_if_ended()
            emit(Problem(message=scrub(str(error)), scenario=found.id))
            status = 2
    return status


def run_one(runner: Runner, store: Store, found: Found, options: Options, emit: Emit) -> Run:
    history, project = History(store), runner.project
    printed: dict[int, str] = {}

    def tell(event: Event) -> None:
        raise_if_ended()
        if isinstance(event, RunStarted):
            history.start(event.run, event.scenario)
            take_app_output()  # of the runs before
        elif isinstance(event, StageFinished):
            printed[event.stage.number] = take_app_output()
        elif isinstance(event, Searching):
            event = event.model_copy(update={"scenario": found.id})
        emit(event)

    raise_if_ended()
    standard = options.standard or standard_for(found, project, store, frozen=options.frozen)
    capture = needs_recipes(store, found.id, project.settings.stable_runs)
    try:
        with redirect_stdout(sys.stderr):  # a print() in a probe must not break the JSON output
            outcome = runner.run(found, replace(options, capture=capture, standard=standard), tell)
    except SystemExit as error:
        raise TestdriverError(
            f"The scenario's own code tried to end the process: {describe(error)}. Make it return."
        ) from None
    raise_if_ended()  # the signal may have reached the app too, and that is no fault of the app's
    run = _as_filed(outcome.run)
    with store.writing():
        history.add(run, outcome.blobs)
        history.add_app_output(
            run.id, {n: scrub(text)[-_MOST_APP_OUTPUT:] for n, text in printed.items() if text}
        )
        escalation = Queue(store).file(run)
        if options.allow:
            Queue(store).close_allowed(options.allow, run, escalation)
        elif options.plans:
            Queue(store).close_shown(run, escalation)
        if held := text_or_none(found.baselines.expected_file):
            Keeper(store).note(found.baselines.expected_file, held)
        if not options.frozen:
            _remember(run, found, standard, store)
    emit(RunFinished(run=run, escalation=escalation))
    return run


def _as_filed(run: Run) -> Run:
    if not (run.accepted and run.inherited_from):
        return run
    reason = f"a first run under this name, and it agrees with the deleted {run.inherited_from}"
    judgement = Judgement(classification=Classification.BASELINED, reason=reason)
    return run.model_copy(update={"judgement": judgement})


def _remember(run: Run, found: Found, standard: Standard, store: Store) -> None:
    classification, baselines = run.judgement.classification, found.baselines
    history, keeper = History(store), Keeper(store)
    if classification is Classification.BASELINED and not baselines.expected_file.exists():
        texts = baselines.adoption(run)
        if standard.expected:
            names = {"scenario": found.name, "file": found.file.name}
            moved = standard.expected.model_copy(update=names | {"has_id": found.name == found.id})
            texts[baselines.expected_file] = text_of(moved)
            keeper.note(store.root / run.inherited_from, None)
        keeper.rewrite({**texts})
        history.mark(run.scenario, "baseline", run.id)
    elif run.accepted and standard.expected and standard.expected.format < run.evidence.format:
        keeper.rewrite({**baselines.adoption(run, standard.expected.rulings)})
        history.mark(run.scenario, "baseline", run.id, "the baseline has gained its pages")
    elif classification is Classification.MECHANICAL_ADAPTATION:
        keeper.rewrite({**baselines.new_paths(run)})
        history.mark(run.scenario, "adaptation", run.id, run.judgement.reason)
