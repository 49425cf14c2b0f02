"""`run -j`: scenarios in several processes, reported in order, as if they had run in one.

Each worker loads the scenario files itself, so `free_port()` and temporary folders give it an app
and a database of its own.
"""

import multiprocessing
import os
import sys
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any

from testdriver.ending import end_on_signals, end_when, raise_if_ended, status_if_ended
from testdriver.errors import TestdriverError
from testdriver.evidence.redaction import scrub
from testdriver.project import Project
from testdriver.run.collect.collecting import find_again
from testdriver.run.collect.loading import Found
from testdriver.run.engine import run_all
from testdriver.run.equipment import Equipment
from testdriver.run.events import Emit, Event, Problem, RunFinished, Searching
from testdriver.run.runner import Options, Runner
from testdriver.run.workers.sharing import Turns, Uses, survey, turns
from testdriver.store.database import Store

WORKER_VARIABLE = "TESTDRIVER_WORKER"
_SURVEY = None  # an order; any other is a scenario's id


@dataclass(frozen=True)
class Assignment:
    root: Path
    files: dict[str, str]  # by scenario
    options: Options
    headed: bool = False
    trace: bool = False


def run_in_parallel(
    assignment: Assignment, jobs: int, emit: Emit, announce: Callable[[Turns], None]
) -> int:
    """Returns the exit status, as `run_all` does."""
    names = list(assignment.files)
    report = _InOrder(names, emit)
    workers = [_Worker(assignment, number + 1) for number in range(min(jobs, len(names)))]
    try:
        plan = deque(turns(names, workers[0].survey(), workers[1].survey()))
        for group in plan:
            if len(group.scenarios) > 1:
                announce(group)
        while True:
            for worker in workers:
                if not worker.owed and plan:
                    worker.owed.extend(plan.popleft().scenarios)
                    worker.begin()
            busy = {worker.pipe: worker for worker in workers if worker.owed}
            if not busy:
                break
            for pipe in wait(list(busy)):
                report.add(*busy[pipe].hear())  # type: ignore[index]
        for worker in workers:
            worker.dismiss()
        for worker in workers:
            for problem in worker.last_words():
                emit(problem)
                report.status = 2
    finally:
        for worker in workers:
            worker.process.terminate()
        for worker in workers:
            worker.process.join()
    return report.status


class _InOrder:
    """The first unfinished scenario is heard as it goes, and the others when their turn comes."""

    def __init__(self, names: Sequence[str], emit: Emit) -> None:
        self.status = 0
        self._held: dict[str, deque[Event]] = {name: deque() for name in names}
        self._emit = emit

    def add(self, scenario: str, event: Event) -> None:
        if isinstance(event, Searching):  # it is news only now
            self._emit(event)
            return
        self._held[scenario].append(event)
        while self._held and (events := self._held[first := next(iter(self._held))]):
            self._emit(told := events.popleft())
            if isinstance(told, Problem | RunFinished):
                outcome = 2 if isinstance(told, Problem) else int(not told.run.accepted)
                self.status = max(self.status, outcome)
                del self._held[first]


class _Worker:
    def __init__(self, assignment: Assignment, number: int) -> None:
        self.owed: deque[str] = deque()
        self._assignment, self._number = assignment, number
        self._start()

    def survey(self) -> Uses:
        try:
            self.pipe.send(_SURVEY)
            answer: Uses | Problem = self.pipe.recv()
        except (EOFError, OSError):
            answer = self._death()
        if isinstance(answer, Problem):
            raise TestdriverError(answer.message)
        return answer

    def begin(self) -> None:
        with suppress(OSError):  # it has died, which `hear` finds
            self.pipe.send(self.owed[0])

    def hear(self) -> tuple[str, Event]:
        scenario = self.owed[0]
        try:
            event: Event = self.pipe.recv()
        except (EOFError, OSError):
            event = self._death()
            self._start()
        if isinstance(event, Problem):
            event = event.model_copy(update={"scenario": scenario})
        if isinstance(event, Problem | RunFinished):
            self.owed.popleft()
            if self.owed:
                self.begin()
        return scenario, event

    def dismiss(self) -> None:
        with suppress(OSError):
            self.pipe.send("")

    def last_words(self) -> list[Problem]:
        """Closing its app may fail."""
        try:
            return [self.pipe.recv()]
        except (EOFError, OSError):
            return []
        finally:
            self.process.join()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_work, args=(self._assignment, self._number, theirs))
        self.process.start()
        theirs.close()

    def _death(self) -> Problem:
        self.process.join()
        raise_if_ended()
        status = self.process.exitcode
        return Problem(message=f"Its worker ended with status {status}. Run it without -j.")


def _work(assignment: Assignment, number: int, pipe: "Connection[Any, Any]") -> None:
    os.environ[WORKER_VARIABLE] = str(number)
    os.dup2(2, 1)  # standard output may be carrying JSON
    parent = multiprocessing.parent_process()
    assert parent
    try:
        end_on_signals()
        end_when(parent.join)
        project = Project.at(assignment.root)
        with (
            Store(project.private_folder) as store,
            Equipment(project, headed=assignment.headed, trace=assignment.trace) as equipment,
        ):
            while (order := pipe.recv()) != "":
                try:
                    _obey(order, assignment, equipment, store, pipe.send)
                except TestdriverError as error:
                    pipe.send(Problem(message=scrub(str(error))))
    except TestdriverError as error:
        pipe.send(Problem(message=scrub(str(error))))
    except (KeyboardInterrupt, EOFError, BrokenPipeError):
        sys.exit(status_if_ended() or 1)


def _obey(
    order: str | None,
    assignment: Assignment,
    equipment: Equipment,
    store: Store,
    answer: Callable[[object], None],
) -> None:
    def find(name: str) -> Found:
        return find_again(equipment.project, name, assignment.files[name])

    if order is _SURVEY:
        answer(survey([find(name) for name in assignment.files], equipment))
    else:
        assert order
        run_all(Runner(equipment), store, [find(order)], assignment.options, answer)
