"""Evidence laid out for the detail panes."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from rich.console import RenderableType
from rich.syntax import Syntax
from rich.table import Table
from rich.text import Text

from testdriver.evidence.run import Run, Stage
from testdriver.evidence.state import Verdict
from testdriver.evidence.surface import Surface
from testdriver.review.explain import brief, footprint_lines, path_lines, verdict_lines
from testdriver.review.misses import miss_lines, problem_of, stuck_stage
from testdriver.run.tasks.desk import Desk
from testdriver_tui import looks
from testdriver_tui.page_text import page_changes, page_lines

_MOST_COLUMNS = 8
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_MOST_REQUESTS = 30
_EFFECTS = {
    "seen": "the app stored the action's result",
    "absent": "the app did not store the action's result",
    "already": "the action's result was there before it began",
}


def heading(title: str, note: str = "") -> Text:
    return Text.assemble((title, "bold"), looks.text(f"  {note}", "dim"))


def code(source: str, lexer: str = "python", *, dark: bool = True) -> Syntax:
    theme = "ansi_dark" if dark else "ansi_light"
    return Syntax(
        looks.paragraph(source).plain,
        lexer,
        theme=theme,
        background_color="default",
        word_wrap=True,
    )


def run_summary(desk: Desk, run: Run, advice: str = "") -> Iterator[RenderableType]:
    """What changed, and is it a bug?"""
    yield Text.assemble(looks.badge(run.judgement.classification), "  ", looks.text(run.scenario))
    yield looks.text(looks.facts(run), "dim")
    if advice:
        yield Text(advice, "bold yellow")
    yield Text()
    account = looks.lines(desk.account(run))
    yield from account or [looks.text(run.judgement.reason.capitalize() + ".")]
    failed = {v.function: v for v in run.evidence.verdicts if v.verdict == "FAIL"}
    for name, verdict in failed.items():
        source = run.evidence.intent.texts.get(
            f"{'invariant' if verdict.invariant else 'claim'} {name}", ""
        )
        yield Text()
        yield heading(name, verdict.place)
        yield looks.paragraph(textwrap.indent(source, "  "), "cyan")


def steps_that_differ(run: Run) -> list[Stage]:
    return [
        stage
        for stage in run.evidence.stages
        if stage.surface and looks.signals_of(stage, run.judgement.signals)
    ]


def changed_pages(desk: Desk, run: Run) -> Iterator[RenderableType]:
    """Before and after, for each step whose page reads differently."""
    earlier = desk.pages_before(run) if run.judgement.signals else {}
    for stage in run.evidence.stages:
        if stage.showing and stage.number in earlier:
            if changes := page_changes(earlier[stage.number], stage.showing):
                title = f"The page after step {stage.number}"
                yield from (Text(), heading(title, "- before  + now"), *changes)


def stage_detail(
    desk: Desk, run: Run | None, stages: Sequence[Stage], number: int, verdicts: Sequence[Verdict]
) -> Iterator[RenderableType]:
    """`run` is missing while it is under way."""
    stage = stages[number]
    signals = run.judgement.signals if run else None
    yield looks.stage_summary(stage, verdicts, signals)
    for signal in looks.signals_of(stage, signals or ()):
        stuck_at = stage.surface if signal.kind == "realization" else None
        said = problem_of(stuck_at) if stuck_at else signal.text
        yield Text.assemble("  ", looks.symbol(signal.means), " ", looks.text(said))
    if surface := stage.surface:
        yield from _how_it_was_done(surface)
    if run and (stuck := stuck_stage(run)) and stuck.number == number:
        yield from (Text(), heading("Why it was not done"))
        yield from looks.lines(miss_lines(stuck, run.evidence.rehearsals, whole=True), 1)
    if stage.footprint is not None:
        refused = stage.attempt and stage.effect == "absent"
        effect = "it was refused, as it should be" if refused else _EFFECTS.get(stage.effect, "")
        yield from (Text(), heading("What it changed", effect))
        yield from looks.lines(footprint_lines(stage.footprint), 1) or [Text("  nothing", "dim")]
    yield from _checks(stage, stages[number - 1] if number else None, verdicts)
    if page := page_lines(stage):
        yield from (Text(), heading("The page", "as the step left it"), *page)
    if run and stage.showing and signals and (before := desk.pages_before(run).get(number)):
        if changes := page_changes(before, stage.showing):
            yield from (Text(), heading("How the page changed", "- before  + now"), *changes)
    if surface and surface.requests:
        yield from (Text(), heading("Requests"), *_requests(surface))
    if stage.console:
        yield from (Text(), heading("The browser's console"), *quoted("\n".join(stage.console)))
    if run and (output := desk.history.app_output(run.id).get(number)):
        yield from (Text(), heading("What the app printed"), *quoted(output))


def quoted(text: str, style: str = "") -> list[Text]:
    return [
        looks.text(f"  {line}", style) for line in _COLOUR.sub("", text).expandtabs(4).splitlines()
    ]


def _how_it_was_done(surface: Surface) -> Iterator[Text]:
    cost = surface.cost
    facts = [looks.how(surface), f"{cost.seconds:.2f} s"]
    facts += [looks.count(cost.retries, "restart")] if cost.retries else []
    facts += [f"{cost.tokens} tokens"] if cost.tokens else []
    yield from (Text(), heading("How it was done", " · ".join(facts)))
    yield from looks.lines(path_lines(surface), 1)
    yield from (looks.text(f"  {note}", "dim") for note in surface.dialogs)
    yield from (looks.text(f"  dismissed {note}", "dim") for note in surface.dismissed)
    for note in filter(None, (problem_of(surface), *surface.errors)):
        yield looks.text(f"  {note}", "red")


def _requests(surface: Surface) -> Iterator[Text]:
    """Of many, the plain reads are left out."""
    few = len(surface.requests) <= _MOST_REQUESTS
    shown = [r for r in surface.requests if few or r.method != "GET" or (r.status or 0) >= 400]
    for request in shown:
        answer = "held back" if request.held else request.status or "no answer"
        style = "red" if (request.status or 0) >= 500 else "dim" if request.method == "GET" else ""
        yield looks.text(f"  {request.method} {request.path} → {answer}", style)
    if left := len(surface.requests) - len(shown):
        yield Text(f"  and {looks.count(left, 'read')}", "dim")


def _checks(
    stage: Stage, before: Stage | None, verdicts: Sequence[Verdict]
) -> Iterator[RenderableType]:
    if stage.faults or any(verdict.step == stage.number for verdict in verdicts):
        yield from (Text(), heading("What was checked"))
    yield from (looks.text(f"  {fault}", "yellow") for fault in stage.faults)
    for verdict in (each for each in verdicts if each.step == stage.number):
        yield Text.assemble("  ", looks.verdict(verdict))
        yield from looks.lines(list(verdict_lines(verdict, 1))[1:])
        for line in verdict.printed.splitlines():
            yield Text.assemble(("    printed: ", "dim"), looks.text(line))
    if stage.samples and stage.samples[-1].enforcement:
        earlier = before if before and before.samples else stage
        yield from (Text(), heading("What the app lets each actor do"))
        yield permissions(earlier.samples[-1].enforcement, stage.samples[-1].enforcement)


def permissions(before: Any, after: Any) -> Table:
    """Actors against what the enforcement probe tried, with what changed in this step."""
    old, new = _grid(before), _grid(after)
    columns = list(
        dict.fromkeys(name for cells in (*new.values(), *old.values()) for name in cells)
    )
    columns.sort(key=lambda name: all(old.get(a, {}).get(name) == new[a].get(name) for a in new))
    table = Table(box=None, padding=(0, 0, 0, 2), header_style="dim")
    for title in ("", *columns[:_MOST_COLUMNS]):
        table.add_column(looks.text(title), overflow="fold")
    for actor in list({**old, **new})[:40]:
        pairs = (
            (old.get(actor, {}).get(c, ""), new.get(actor, {}).get(c, ""))
            for c in columns[:_MOST_COLUMNS]
        )
        cells = (
            looks.text(now) if was == now else looks.text(f"{was} → {now}", "bold yellow")
            for was, now in pairs
        )
        table.add_row(looks.text(actor), *cells)
    return table


def _grid(enforcement: Any) -> dict[str, dict[str, str]]:
    rows = enforcement if isinstance(enforcement, dict) else {"": enforcement}
    return {
        actor: {
            name: brief(v, 30)
            for name, v in (found if isinstance(found, dict) else {"": found}).items()
        }
        for actor, found in rows.items()
    }
