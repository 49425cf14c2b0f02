"""The development loop: a save cancels the stale run and starts a fresh one in a child process."""

import asyncio
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path

from testdriver.crystallize.candidates import Candidates
from testdriver.crystallize.header import FOLDER as APPROVED
from testdriver.evidence.run import Run
from testdriver.run.collect.watching import Saved, Watcher
from testdriver.run.events import Answer, Event, Loaded, Problem, Replied, RunFinished
from testdriver.run.tasks.approved import Approved, approved_tests
from testdriver.run.tasks.desk import Desk
from testdriver.run.workers.jobs import Job, Worker
from testdriver_tui.app.board import Board

_CLOSING_SECONDS = 5
_TESTING = "running approved tests"


class Loop:
    def __init__(
        self, desk: Desk, targets: Sequence[str], on_change: Callable[[Event | None], None]
    ) -> None:
        self.board = Board()
        self.paused = False
        self.headed = False
        self.doing = ""
        self.testing: Collection[str] = ()
        self._desk = desk
        self.targets = tuple(targets)
        self._on_change = on_change
        self.watcher = Watcher(desk.project, targets)
        self._closed = asyncio.Event()
        self._workers: set[Worker] = set()
        self._spare: Worker | None = None
        self._task: asyncio.Task[None] | None = None
        self._job: Job | None = None
        self._contexts = 0  # the most browser contexts that a run has needed
        self._missed = Saved(frozenset(), False)  # while paused
        self._untested: set[str] = set()
        self._mender: Worker | None = None  # no save may cancel a person's work

    async def watch(self) -> None:
        tests = self._desk.project.root / APPROVED
        async for saved in self.watcher.saves(self._closed):
            if self.watcher.project != self._desk.project:
                self._desk.project = self.watcher.project
                self._desk.candidates = Candidates(self._desk.store, self._desk.project)
            if saved.everything:
                self._drop_spare()  # it has read the old settings
            files = {file for file in saved.files if Path(file).parent != tests}
            if self.paused or self._mender:
                self._missed = Saved(
                    self._missed.files | files, self._missed.everything | saved.everything
                )
                if files and not self.doing:
                    self.run()  # it only loads them, so that stale evidence is known
            elif files:
                self.run(everything=saved.everything, changed=files)
            else:
                self.test(test.scenario for test in self.approved() if test.standing == "not run")
            self._on_change(Replied())

    def approved(self) -> list[Approved]:
        intents = {name: listed.fingerprint for name, listed in self.board.listed.items()}
        return approved_tests(self._desk.project, self._desk.store, intents)

    def test(self, scenarios: Iterable[str]) -> None:
        """Run those scenarios' approved tests, once what is under way has ended."""
        self._untested.update(scenarios)
        if self._untested and not self.doing:
            self.doing = _TESTING
            self._task = asyncio.create_task(self._finish())

    def trace(self, scenario: str, show: Callable[[list[Path]], None]) -> None:
        folder = self._desk.project.private_folder / "traces"

        async def run(job: Job) -> None:
            before = set(folder.glob("*.zip"))
            self._announce("tracing")
            await self._follow(job, self._hire(trace=True))
            show(sorted(set(folder.glob("*.zip")) - before))
            self.board.stop()
            await self._finish()

        self.cancel()
        self._task = asyncio.create_task(run(Job(targets=self.targets, scenarios=(scenario,))))

    def mend(self, job: Job) -> None:
        """Allow a plan, or show a way. What it interrupts is run afterwards."""
        owed = self._job or Job()
        waiting = {*owed.scenarios, *self.board.waiting} - set(job.scenarios)

        async def run(worker: Worker) -> None:
            await self._follow(job, worker)
            self._mender = None
            self.board.stop()
            self._announce("")
            if waiting or owed.everything or owed.changed:
                self._task = None
                self.run(waiting, everything=owed.everything, changed=owed.changed)
            else:
                await self._finish()
            self.catch_up()

        self.cancel()
        self._mender = self._take_spare()
        self._announce("running")
        self._task = asyncio.create_task(run(self._mender))

    def answer(self, answer: Answer) -> None:
        if self._mender:
            self._mender.tell(answer)

    def run(
        self,
        scenarios: Collection[str] = (),
        *,
        everything: bool = False,
        changed: Collection[str] = (),
    ) -> None:
        """What a cancelled run still owed is carried over."""
        owed = self._job or Job()
        job = Job(
            targets=self.targets,
            everything=everything or owed.everything,
            scenarios=tuple({*scenarios, *owed.scenarios, *self.board.waiting}),
            changed=tuple({*changed, *owed.changed}),
            known=self.board.revisions,
        )
        self.cancel()
        self._job, self.doing = job, "running"
        self._task = asyncio.create_task(self._run(job))

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()
        self._task = self._job = self._mender = None
        self.doing, self.testing = "", ()
        self.board.stop()
        self._on_change(None)

    def toggle_pause(self) -> None:
        self.paused = not self.paused
        self.catch_up()

    def catch_up(self) -> None:
        """On the saves that came while it was paused, or while a step was being mended."""
        if self._missed.files and not self.paused:
            self.run(everything=self._missed.everything, changed=self._missed.files)
            self._missed = Saved(frozenset(), False)

    def toggle_headed(self) -> None:
        self.headed = not self.headed
        self._drop_spare()

    async def ask(self, job: Job) -> list[Replied | Problem]:
        """A decision that has to load the scenario. It is never cancelled by a save."""
        worker = self._hire()
        try:
            return [event async for event in worker.do(job) if isinstance(event, Replied | Problem)]
        finally:
            self._dismiss(worker, _CLOSING_SECONDS)

    def close(self) -> None:
        self._closed.set()
        if self._task:
            self._task.cancel()
        for worker in list(self._workers):
            worker.stop()

    async def _run(self, job: Job) -> None:
        self._announce("running")
        await self._follow(job, self._take_spare())
        self.board.stop()
        if self._desk.candidates.due():
            self._announce("checking a candidate")
            await self._follow(Job(kind="offer"), self._hire())
        self._job = None
        await self._finish()

    async def _finish(self) -> None:
        while due := self._untested & {
            t.scenario for t in self.approved() if t.standing != "stale"
        }:
            self.testing = due
            self._announce(_TESTING)
            await self._follow(Job(kind="test", scenarios=tuple(due)), self._hire())
            self._untested -= due
        self._untested, self.testing = set(), ()
        self._announce("")
        self._on_change(Replied())
        self._spare = self._spare or self._hire(0 if self.headed else self._contexts)

    async def _follow(self, job: Job, worker: Worker) -> None:
        patience = 0
        try:
            async for event in worker.do(job):
                self.board.apply(event)
                if isinstance(event, Loaded):
                    self.watcher.also_watch(s for each in event.scenarios for s in each.sources)
                elif self.board.waiting:
                    self._job = None  # from here on, the board knows what is owed
                if isinstance(event, RunFinished):
                    self._untested.add(event.run.scenario)
                    self._contexts = max(self._contexts, _browser_users(event.run))
                self._on_change(event)
            patience = _CLOSING_SECONDS
        finally:
            self._dismiss(worker, patience)

    def _announce(self, doing: str) -> None:
        self.doing = doing
        self._on_change(None)

    def _take_spare(self) -> Worker:
        spare, self._spare = self._spare, None
        if spare and spare.alive:
            return spare
        if spare:
            self._dismiss(spare)
        return self._hire()

    def _drop_spare(self) -> None:
        if self._spare:
            self._dismiss(self._spare)
            self._spare = None

    def _hire(self, contexts: int = 0, *, trace: bool = False) -> Worker:
        worker = Worker(self._desk.project.root, contexts=contexts, headed=self.headed, trace=trace)
        self._workers.add(worker)
        return worker

    def _dismiss(self, worker: Worker, patience: float = 0) -> None:
        if not self._closed.is_set():
            stopping = asyncio.get_running_loop().run_in_executor(None, worker.stop, patience)
            stopping.add_done_callback(lambda _: self._workers.discard(worker))


def _browser_users(run: Run) -> int:
    surfaces = [
        *run.evidence.sign_ins.items(),
        *((s.actor, s.surface) for s in run.evidence.stages),
    ]
    return len({actor for actor, surface in surfaces if surface and surface.path.moves})
