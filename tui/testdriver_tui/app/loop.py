"""The development loop: a save cancels the stale run and starts a fresh one in a child process."""

import asyncio
from collections.abc import Callable, Collection, Sequence

from testdriver.evidence.run import Run
from testdriver.run.desk import Desk
from testdriver.run.events import Event, Loaded, Problem, Replied, RunFinished
from testdriver.run.jobs import Job, Worker
from testdriver.run.watching import Watcher
from testdriver_tui.app.board import Board

_CLOSING_SECONDS = 5


class Loop:
    def __init__(
        self, desk: Desk, targets: Sequence[str], on_change: Callable[[Event | None], None]
    ) -> None:
        self.board = Board()
        self.paused = False
        self.headed = False
        self.doing = ""
        self._desk = desk
        self._targets = tuple(targets)
        self._on_change = on_change
        self._watcher = Watcher(desk.project, targets)
        self._closed = asyncio.Event()
        self._workers: set[Worker] = set()
        self._spare: Worker | None = None
        self._task: asyncio.Task[None] | None = None
        self._job: Job | None = None
        self._contexts = 0  # the most browser contexts that a run has needed
        self._missed: set[str] = set()  # saved while paused

    async def watch(self) -> None:
        async for saved in self._watcher.saves(self._closed):
            if saved.everything:
                self._drop_spare()  # it has read the old settings
            if self.paused:
                self._missed |= saved.files
            else:
                self.run(everything=saved.everything, changed=saved.files)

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
            targets=self._targets,
            everything=everything or owed.everything,
            scenarios=tuple({*scenarios, *owed.scenarios, *self.board.waiting}),
            changed=tuple({*changed, *owed.changed}),
            known=self.board.revisions,
        )
        self.cancel()
        self._job = job
        self._task = asyncio.create_task(self._run(job))

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()
        self._task = self._job = None
        self.doing = ""
        self.board.stop()
        self._on_change(None)

    def toggle_pause(self) -> None:
        self.paused = not self.paused
        if self._missed and not self.paused:
            self.run(changed=self._missed)
            self._missed = set()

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
        self._announce("")
        self._spare = self._spare or self._hire(0 if self.headed else self._contexts)

    async def _follow(self, job: Job, worker: Worker) -> None:
        patience = 0
        try:
            async for event in worker.do(job):
                self.board.apply(event)
                if isinstance(event, Loaded):
                    self._watcher.sources = {
                        *self._watcher.sources,
                        *(s for e in event.scenarios for s in e.sources),
                    }
                elif self.board.waiting:
                    self._job = None  # from here on, the board knows what is owed
                if isinstance(event, RunFinished):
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

    def _hire(self, contexts: int = 0) -> Worker:
        worker = Worker(self._desk.project.root, contexts=contexts, headed=self.headed)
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
