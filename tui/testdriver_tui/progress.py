"""What a command says while its runs go on: to a terminal, to a log, or as JSON."""

import time

from rich.status import Status
from rich.text import Text

from testdriver.evidence.run import Run
from testdriver.review.explain import path_changes
from testdriver.run.events import (
    Event,
    Problem,
    RunFinished,
    RunStarted,
    Searching,
    StageFinished,
    StageStarted,
)
from testdriver.run.tasks.desk import Desk
from testdriver_tui import looks
from testdriver_tui.output import err, out, say, say_json
from testdriver_tui.reports import next_commands, run_as_json, screenshot_lines

_QUIET_SECONDS = 3  # between two lines about one search, in a log


class Progress:
    """On a terminal the step under way is shown in place; in a log each step is a line."""

    def __init__(self, desk: Desk, *, as_json: bool = False) -> None:
        self._desk, self._as_json = desk, as_json
        self._status: Status | None = None
        self._started: RunStarted | None = None
        self._searches: dict[tuple[str, str], float] = {}  # when each was last spoken of

    def __call__(self, event: Event) -> None:
        if isinstance(event, Searching):
            self._searching(event)
        elif self._as_json:
            if isinstance(event, RunFinished):
                say_json(run_as_json(self._desk, event.run, event.escalation))
        elif isinstance(event, RunStarted):
            self._begin(event)
        elif isinstance(event, StageStarted) and self._started:
            self._show(self._started.scenario, f"{event.number} {event.title}")
        elif isinstance(event, StageFinished) and not self._status and event.stage.surface:
            how = looks.how(event.stage.surface)
            say(looks.text(f"  {event.stage.number} {event.stage.title}  ({how})"))
        elif isinstance(event, RunFinished | Problem):
            self.close()
            if isinstance(event, RunFinished):
                self._report(event.run, event.escalation)

    def close(self) -> None:
        if self._status:
            self._status.stop()
            self._status = None

    def _begin(self, event: RunStarted) -> None:
        self.close()
        is_again, self._started = event == self._started, event
        if out.is_terminal:
            self._status = out.status(looks.text(event.scenario), spinner="line")
            self._status.start()
        else:
            say(looks.text(f"running {event.scenario}" + " again, after rehearsing" * is_again))

    def _show(self, scenario: str, doing: str) -> None:
        if self._status:
            line = Text.assemble(looks.text(scenario), looks.text(f"  {doing}", "dim"))
            line.truncate(out.width - 3, overflow="ellipsis")
            self._status.update(line)

    def _searching(self, event: Searching) -> None:
        key, now = (event.scenario, event.step), time.monotonic()
        if self._status:
            self._show(looks.short_name(event.scenario), f"searching: {event.move}")
        elif now - self._searches.setdefault(key, now) >= _QUIET_SECONDS:
            self._searches[key] = now
            line = f"  searching in {event.scenario} ({event.step}): {event.move}"
            (err if self._as_json else out).print(looks.text(line, "dim"))

    def _report(self, run: Run, escalation: int | None) -> None:
        desk, badge = self._desk, looks.badge(run.judgement.classification)
        took = (f"  {run.cost.seconds:.1f} s", "dim")
        say(Text.assemble(badge, " ", looks.text(run.scenario), took))
        lines = [
            looks.text(f"  #{item.id} left the queue: {item.closed_because}", "dim")
            for item in desk.queue.of(run.scenario)
            if item.closed >= run.started
        ]
        lines += looks.lines(path_changes(run) if escalation is None else desk.account(run), 1)
        if escalation is not None:
            lines += [
                *screenshot_lines(desk, run),
                *next_commands(desk, escalation, run, show=True),
            ]
            lines.append(Text())
        for line in lines:
            say(line)
