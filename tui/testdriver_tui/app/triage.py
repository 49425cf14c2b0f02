"""Rulings from the terminal app: what may be offered, and recording it in the order given."""

import asyncio
import secrets
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from testdriver.errors import TestdriverError
from testdriver.review.baselines import Baselines
from testdriver.review.misses import held_stage
from testdriver.review.queue import Decision, Escalation
from testdriver.review.rulings import Present, changes_both, obstacle_to_adopting, staleness
from testdriver.run.events import Problem, Replied
from testdriver.run.workers.jobs import Job

if TYPE_CHECKING:
    from testdriver_tui.app.main import TestdriverApp


class Triage:
    def __init__(self, app: "TestdriverApp") -> None:
        self.pending: set[int] = set()  # ruled on by key, and not yet in the store
        self._app = app
        self._turn = asyncio.Lock()

    def staleness(self, item: Escalation) -> str:
        """Why `intended` would be refused, or nothing."""
        desk, loop = self._app.desk, self._app.loop
        try:
            run = desk.history.get(item.run)
            if held_stage(run):
                return "its plan was held"
            listed = loop.board.listed.get(item.scenario)
            if listed is None and run.file in loop.board.problems:
                return "its file does not load"
            if listed is None and loop.board.loaded and not loop.targets:
                if not (desk.project.root / run.file).exists() or loop.board.has_file(run.file):
                    return "its scenario is no longer there"
            fingerprint = listed.fingerprint if listed else item.fingerprint
            present = Present(fingerprint, Baselines.of_run(run, desk.project.root))
            return staleness(desk.store, run, present)
        except TestdriverError as error:
            return str(error).rstrip(".")

    def needs_confirming(self, item: Escalation) -> bool:
        run = self._app.desk.history.get(item.run)
        return changes_both(run) and not obstacle_to_adopting(run)

    def rule(
        self, items: Sequence[Escalation], decision: Decision, why: str, *, confirmed: bool = False
    ) -> None:
        numbers, batch = tuple(item.id for item in items), secrets.token_hex(4)
        if decision == "intended":  # it loads the scenario, which only a worker may do
            job = Job(kind=decision, numbers=numbers, why=why, confirmed=confirmed, batch=batch)
            self._begin(numbers, job)
        else:
            rule = partial(self._app.desk.decide, decision=decision, why=why, batch=batch)
            self._begin(numbers, partial(_each, numbers, lambda number: rule(number).message))

    def dismiss(self, items: Sequence[Escalation]) -> None:
        numbers, batch = tuple(item.id for item in items), secrets.token_hex(4)
        dismiss = partial(self._app.desk.dismiss, batch=batch)
        self._begin(numbers, partial(_each, numbers, lambda number: dismiss(number).message))

    def undo(self, number: int | None) -> None:
        def replies() -> Iterator[Replied | Problem]:
            try:
                for ruling, message in self._app.desk.undo(number):
                    yield Replied(message=f"#{ruling.escalation}: {message}")
            except TestdriverError as error:
                yield Problem(message=str(error))

        self._begin((), replies)

    async def finished(self) -> None:
        while self.pending:
            await asyncio.sleep(0.02)

    def _begin(
        self, numbers: Sequence[int], work: Job | Callable[[], Iterator[Replied | Problem]]
    ) -> None:
        async def record() -> None:
            try:
                async with self._turn:
                    app = self._app
                    app.relay(await app.loop.ask(work) if isinstance(work, Job) else list(work()))
            finally:
                self.pending.difference_update(numbers)
            self._app.reload()

        self.pending.update(numbers)
        self._app.run_worker(record())


def _each(numbers: Sequence[int], act: Callable[[int], str]) -> Iterator[Replied | Problem]:
    for number in numbers:
        try:
            yield Replied(message=act(number))
        except TestdriverError as error:
            yield Problem(message=str(error))
