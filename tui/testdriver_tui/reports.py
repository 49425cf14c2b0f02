"""The listeners of `testdriver run`: a terminal, JSON lines, JUnit XML and Markdown."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self
from xml.etree import ElementTree

from rich.status import Status
from rich.text import Text

from testdriver.errors import TestdriverError, describe
from testdriver.evidence.redaction import scrub
from testdriver.evidence.run import Classification, Run
from testdriver.outputs import Output
from testdriver.review.explain import (
    as_text,
    explain,
    fenced,
    markdown_text,
    path_changes,
    printable,
)
from testdriver.run.events import (
    Event,
    Problem,
    RunFinished,
    RunStarted,
    StageFinished,
    StageStarted,
)
from testdriver.run.tasks.desk import Desk
from testdriver_tui import looks
from testdriver_tui.output import complain, err, out, say, say_json

if TYPE_CHECKING:
    from testdriver.run.workers.sharing import Turns


def run_as_json(run: Run, escalation: int | None = None) -> dict[str, Any]:
    return {
        "scenario": run.scenario,
        "run": run.id,
        "classification": run.judgement.classification.value,
        "accepted": run.accepted,
        "reason": run.judgement.reason,
        "verdicts": [
            v.model_dump(include={"name", "step", "verdict", "fault"})
            for v in run.evidence.verdicts
        ],
        "cost": run.cost.model_dump(),
        "signals": [s.model_dump(include={"kind", "step", "text"}) for s in run.judgement.signals],
        "steps": [
            {
                "step": stage.number,
                "title": stage.title,
                "rung": stage.surface.rung,
                "effect": stage.effect,
            }
            for stage in run.evidence.stages
            if stage.surface
        ],
        "escalation": escalation,
    }


def next_commands(desk: Desk, number: int, stale: str = "") -> list[Text]:
    rulings = desk.queue.rulings(number)
    if rulings:
        last = rulings[-1]
        return [
            looks.text(
                f"  known: #{number} was ruled {last.decision} by {last.by}: {last.why}", "dim"
            )
        ]
    if stale:
        again = f"  it cannot be adopted, since {stale}. Run it again, or: "
        return [
            Text.assemble((again, "dim"), f'testdriver decide {number} defect|test-fault -m "why"')
        ]
    return [
        Text.assemble(("  next: ", "dim"), f"testdriver show {number}"),
        Text.assemble(
            ("        ", "dim"), f'testdriver decide {number} defect|intended|test-fault -m "why"'
        ),
    ]


class Recorder:
    """Keeps the results, for the reports that are written at the end."""

    def __init__(self) -> None:
        self.runs: list[Run] = []
        self.problems: list[Problem] = []

    def __call__(self, event: Event) -> None:
        if isinstance(event, RunFinished):
            self.runs.append(event.run)
        elif isinstance(event, Problem):
            self.problems.append(event)
            complain(f"{event.scenario}: {event.message}" if event.scenario else event.message)

    @contextmanager
    def reporting(self, junit: Path | None, summary: Path | None) -> Iterator[Self]:
        """They are written however the block ends: an earlier run's green one must not stay."""
        if (
            junit
            and summary
            and junit.resolve() == summary.resolve()
            and not junit.is_char_device()
        ):
            raise TestdriverError(f"--junit and --summary both name {junit}. Give each its own.")
        as_xml = junit and Output(junit, "a JUnit report", _is_junit)
        as_markdown = summary and Output(summary, "a summary of testdriver's", _is_summary)
        try:
            yield self
        except BaseException as error:
            message = str(error) if isinstance(error, TestdriverError) else describe(error)
            stopped = isinstance(error, KeyboardInterrupt)
            self.problems.append(Problem(message="Interrupted." if stopped else scrub(message)))
            raise
        finally:
            if as_xml:
                as_xml.write(self.junit())
            if as_markdown:
                as_markdown.write(self.markdown().encode())

    def tally(self) -> str:
        counts = Counter(run.judgement.classification for run in self.runs)
        parts = [f"{counts[each]} {each.value}" for each in Classification if counts[each]]
        return ", ".join(parts + ([f"{len(self.problems)} could not run"] if self.problems else []))

    def junit(self) -> bytes:
        suite = ElementTree.Element(
            "testsuite",
            name="testdriver",
            tests=str(len(self.runs) + len(self.problems)),
            failures=str(sum(not run.accepted for run in self.runs)),
            errors=str(len(self.problems)),
            time=f"{sum(run.cost.seconds for run in self.runs):.3f}",
        )
        for run in self.runs:
            name, classification = (
                run.scenario.rpartition("::")[2],
                run.judgement.classification.value,
            )
            case = _add(
                suite,
                "testcase",
                classname=run.file,
                name=name,
                file=run.file,
                time=f"{run.cost.seconds:.3f}",
            )
            _add(_add(case, "properties"), "property", name="classification", value=classification)
            if not run.accepted:
                failure = _add(case, "failure", type=classification, message=run.judgement.reason)
                failure.text = _for_xml(as_text(explain(run)))
        for problem in self.problems:
            case = _add(
                suite,
                "testcase",
                classname=problem.file,
                name=problem.scenario or problem.file or "testdriver",
            )
            _add(case, "error", message=problem.message)
        suites = ElementTree.Element("testsuites")
        suites.append(suite)
        return bytes(ElementTree.tostring(suites, encoding="utf-8", xml_declaration=True))

    def markdown(self) -> str:
        parts = [f"## testdriver: {markdown_text(self.tally())}", ""]
        parts += ["| scenario | class | why |", "|---|---|---|"]
        for run in self.runs:
            cells = (
                run.scenario,
                looks.badge(run.judgement.classification).plain,
                run.judgement.reason,
            )
            parts.append(f"| {' | '.join(map(markdown_text, cells))} |")
        for run in self.runs:
            if details := as_text(explain(run)):
                parts += ["", f"### {markdown_text(run.scenario)}", "", fenced(details)]
        for problem in self.problems:
            parts += ["", "### Could not run", "", fenced(looks.paragraph(problem.message).plain)]
        return "\n".join(parts) + "\n"


def _is_junit(file: Path) -> bool:
    with file.open("rb") as stream:
        return bool(re.match(rb"\W*(\?xml[^>]*>\s*<)?testsuites?\b", stream.read(1024)))


def _is_summary(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(64).startswith(b"## testdriver: ")


def announce_turns(turns: "Turns") -> None:
    count, shared = len(turns.scenarios), ", ".join(turns.shared)
    message = (
        f"{count} scenarios take turns, since they share {shared}. They can run at once when their "
        "world launches its app on a free_port(), with its data in a temporary folder."
    )
    err.print(looks.text(scrub(message), "dim"))


def json_lines(event: Event) -> None:
    if isinstance(event, RunFinished):
        say_json(run_as_json(event.run, event.escalation))


class Progress:
    """On a terminal the step under way is shown in place; in a log each step is a line."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._status: Status | None = None
        self._scenario = ""

    def __call__(self, event: Event) -> None:
        if isinstance(event, RunStarted):
            self._scenario = event.scenario
            if out.is_terminal:
                self._status = out.status(looks.text(event.scenario), spinner="line")
                self._status.start()
            else:
                say(looks.text(f"running {event.scenario}"))
        elif isinstance(event, StageStarted) and self._status:
            self._status.update(
                Text.assemble(
                    looks.text(self._scenario), looks.text(f"  {event.number} {event.title}", "dim")
                )
            )
        elif isinstance(event, StageFinished) and not self._status and event.stage.surface:
            stage = event.stage
            say(
                looks.text(
                    f"  {stage.number} {stage.title}  ({looks.RUNGS[event.stage.surface.rung]})"
                )
            )
        elif isinstance(event, RunFinished | Problem):
            self.close()
            if isinstance(event, RunFinished):
                self._report(event.run, event.escalation)

    def close(self) -> None:
        if self._status:
            self._status.stop()
            self._status = None

    def _report(self, run: Run, escalation: int | None) -> None:
        took = (f"  {run.cost.seconds:.1f} s", "dim")
        say(
            Text.assemble(
                looks.badge(run.judgement.classification), " ", looks.text(run.scenario), took
            )
        )
        say_all = looks.lines(
            path_changes(run) if escalation is None else self._desk.account(run), 1
        )
        if escalation is not None:
            say_all += [*next_commands(self._desk, escalation), Text()]
        for item in self._desk.queue.of(run.scenario):
            if item.closed >= run.started:
                left = f"  #{item.id} left the queue: {item.closed_because}"
                say_all.insert(0, looks.text(left, "dim"))
        for line in say_all:
            say(line)


def _add(parent: ElementTree.Element, tag: str, **attributes: str) -> ElementTree.Element:
    return ElementTree.SubElement(
        parent, tag, {k: _for_xml(printable(v)) for k, v in attributes.items()}
    )


def _for_xml(text: str) -> str:
    return text.replace("\ufffe", "").replace("\uffff", "")
