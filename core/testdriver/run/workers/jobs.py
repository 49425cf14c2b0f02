"""Jobs for worker processes, and the parent's side of running them."""

import asyncio
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from testdriver.ending import CLOSING_SECONDS
from testdriver.evidence.record import Record
from testdriver.processes import end_group, end_tree
from testdriver.run.events import Answer, Event, Problem, Replied


class Job(Record):
    kind: Literal["run", "allow", "guide", "offer", "test", "intended", "approve", "reject"] = "run"
    targets: tuple[str, ...] = ()
    everything: bool = False
    scenarios: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()  # files that were saved
    known: dict[str, str] = {}  # scenario -> its revision when it last ran
    numbers: tuple[int, ...] = ()
    step: int = 0
    why: str = ""
    confirmed: bool = False
    batch: str = ""


@cache
def _events() -> TypeAdapter[Event]:
    return TypeAdapter(Annotated[Event, Field(discriminator="kind")])


class Worker:
    def __init__(
        self, root: Path, *, contexts: int = 0, headed: bool = False, trace: bool = False
    ) -> None:
        """It makes that many browser contexts while it waits for its job."""
        flags = [str(contexts), *["--headed"] * headed, *["--trace"] * trace]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "testdriver.run.workers.worker", str(root), *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # the terminal's Ctrl-C is for the app to act on
        )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    async def do(self, job: Job) -> AsyncIterator[Event]:
        """Yields the job's events. A worker that dies yields a `Problem`."""
        process = self._process
        assert process.stdout
        self.tell(job)
        while (line := await asyncio.to_thread(process.stdout.readline)).endswith(b"\n"):
            event = _events().validate_json(line)
            if isinstance(event, Replied) and not event.message:
                return
            yield event
        status = await asyncio.to_thread(process.wait)
        yield Problem(
            message=(
                f"The worker ended unexpectedly, with status {status}. "
                "Run `testdriver run` to see why."
            )
        )

    def tell(self, order: Job | Answer) -> None:
        assert self._process.stdin
        with suppress(OSError):  # it has ended already, and what it said is still to be read
            self._process.stdin.write(order.model_dump_json().encode() + b"\n")
            self._process.stdin.flush()

    def stop(self, patience: float = 0) -> None:
        """Give it `patience` seconds to close what it started, then tell it to end."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(patience)
        if self.alive:
            # It closes the browser itself: one that is killed leaves its profile behind.
            end_tree(self._process.pid, grace=CLOSING_SECONDS + 2, root_first=True)
        end_group(self._process.pid)
        self._process.wait()
