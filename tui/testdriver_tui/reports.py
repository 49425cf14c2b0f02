"""What is said of a finished run: as JSON, as JUnit XML, as Markdown, and what to do next."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self
from xml.etree import ElementTree

from rich.text import Text

from testdriver.errors import TestdriverError, describe
from testdriver.evidence.redaction import scrub
from testdriver.evidence.run import Classification, Run
from testdriver.evidence.surface import Surface
from testdriver.outputs import Output
from testdriver.review.explain import explain, fenced, markdown_text
from testdriver.review.lines import as_text, filled, printable
from testdriver.review.misses import guide_command, held_stage, stuck_stage
from testdriver.run.events import (
    Event,
    Problem,
    RunFinished,
)
from testdriver.run.tasks.desk import Desk
from testdriver_tui import looks
from testdriver_tui.output import complain, err

if TYPE_CHECKING:
    from testdriver.run.workers.sharing import Turns


def run_as_json(desk: Desk, run: Run, escalation: int | None = None) -> dict[str, Any]:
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
        "stuck": _stuck_as_json(desk, run),
    }


def _stuck_as_json(desk: Desk, run: Run) -> dict[str, Any] | None:
    def writes(surface: Surface) -> list[dict[str, Any]]:
        return [each.model_dump() for each in surface.requests if each.held or each.method != "GET"]

    if not ((stage := stuck_stage(run)) and (surface := stage.surface)):
        return None
    plan, picture = surface.held, desk.held_picture(run)
    held = plan and {
        "moves": [filled(str(move), stage.arguments) for move in plan.path.moves],
        **plan.model_dump(include={"request", "fields", "why"}),
        "screenshot": picture and desk.project.relative(picture),
    }
    return {
        "step": stage.number,
        "held": held,
        "searched": surface.searched and surface.searched.model_dump(),
        "writes": writes(surface),
        "rehearsals": [
            {"moves": list(map(str, each.path.moves)), "writes": writes(each)}
            for each in run.evidence.rehearsals
        ],
    }


def next_commands(
    desk: Desk, number: int, run: Run, stale: str = "", *, show: bool = False
) -> list[Text]:
    rulings = desk.queue.rulings(number)
    if rulings:
        last = rulings[-1]
        return [
            looks.text(
                f"  known: #{number} was ruled {last.decision} by {last.by}: {last.why}", "dim"
            )
        ]
    against = f'testdriver decide {number} defect|test-fault -m "why"'
    look = [(f"testdriver show {number}", "")] * show
    if guide := guide_command(run):
        allow = [(f"testdriver allow {number}", "if that plan is right")] * bool(held_stage(run))
        commands = [*allow, (guide, "to show the way yourself"), *look, (against, "")]
    elif stale:
        again = f"  it cannot be adopted, since {stale}. Run it again, or: "
        return [Text.assemble((again, "dim"), against)]
    else:
        commands = [*look, (f'testdriver decide {number} defect|intended|test-fault -m "why"', "")]
    return [
        Text.assemble(
            ("        " if at else "  next: ", "dim"),
            looks.text(command),
            (f"  # {why}" if why else "", "dim"),
        )
        for at, (command, why) in enumerate(commands)
    ]


def screenshot_lines(desk: Desk, run: Run) -> list[Text]:
    file = desk.held_picture(run)
    return (
        [looks.text(f"  the held plan's page: {desk.project.relative(file)}", "dim")]
        if file
        else []
    )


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


def _add(parent: ElementTree.Element, tag: str, **attributes: str) -> ElementTree.Element:
    return ElementTree.SubElement(
        parent, tag, {k: _for_xml(printable(v)) for k, v in attributes.items()}
    )


def _for_xml(text: str) -> str:
    return text.replace("\ufffe", "").replace("\uffff", "")
