"""Evidence laid out for the detail panes."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from rich.console import RenderableType
from rich.syntax import Syntax
from rich.table import Table
from rich.text import Text

from testdriver.evidence.run import Run, Stage
from testdriver.evidence.state import Verdict
from testdriver.review.explain import brief, footprint_lines, path_lines, verdict_lines
from testdriver.run.desk import Desk
from testdriver_tui import looks

_MOST_COLUMNS = 8
_EFFECTS = {
    "seen": "the effect was seen",
    "absent": "the effect stayed away",
    "already": "the effect was true before the action",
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


def run_summary(desk: Desk, run: Run) -> Iterator[RenderableType]:
    """What changed, and is it a bug?"""
    yield Text.assemble(looks.badge(run.judgement.classification), "  ", looks.text(run.scenario))
    yield looks.text(looks.facts(run), "dim")
    yield Text()
    account = looks.lines(desk.account(run))
    yield from account or [looks.text(run.judgement.reason.capitalize() + ".")]
    failed = {v.name.partition("(")[0]: v for v in run.evidence.verdicts if v.verdict == "FAIL"}
    for name, verdict in failed.items():
        source = run.evidence.intent.texts.get(
            f"{'invariant' if verdict.invariant else 'claim'} {name}", ""
        )
        yield Text()
        yield heading(name, verdict.place)
        yield looks.paragraph(textwrap.indent(source, "  "), "cyan")


def stage_detail(
    stage: Stage, before: Stage | None, verdicts: Sequence[Verdict]
) -> Iterator[RenderableType]:
    yield looks.stage_summary(stage, verdicts)
    if surface := stage.surface:
        cost = surface.cost
        retries = looks.count(cost.retries, "restart")
        yield from (
            Text(),
            heading(
                "S1 surface",
                f"{surface.rung} · {cost.seconds:.2f} s · {retries} · {cost.tokens} tokens",
            ),
        )
        yield from looks.lines(path_lines(surface), 1)
        for request in surface.requests:
            if request.method != "GET" or surface.rung == "call":
                answer = "held back" if request.held else request.status
                yield looks.text(f"  {request.method} {request.path} → {answer}", "dim")
        yield from (looks.text(f"  {note}", "dim") for note in surface.dialogs)
        yield from (looks.text(f"  dismissed {note}", "dim") for note in surface.dismissed)
        yield from (
            looks.text(f"  {note}", "red") for note in (surface.problem, *surface.errors) if note
        )
        if surface.screenshot:
            yield Text("  s shows the screenshot", "dim")
    if stage.footprint is not None:
        yield from (Text(), heading("S2 effect", _EFFECTS.get(stage.effect, "")))
        yield from looks.lines(footprint_lines(stage.footprint), 1) or [
            Text("  nothing changed", "dim")
        ]
    yield from (Text(), heading("S3 state"))
    yield from (looks.text(f"  {fault}", "yellow") for fault in stage.faults)
    for verdict in (each for each in verdicts if each.step == stage.number):
        yield Text.assemble("  ", looks.verdict(verdict))
        yield from looks.lines(list(verdict_lines(verdict, 1))[1:])
    if stage.samples and stage.samples[-1].enforcement:
        earlier = before if before and before.samples else stage
        yield Text()
        yield permissions(earlier.samples[-1].enforcement, stage.samples[-1].enforcement)


def permissions(before: Any, after: Any) -> Table:
    """Actors against what the enforcement probe tried, with what changed in this step."""
    old, new = _grid(before), _grid(after)
    columns = list(
        dict.fromkeys(name for cells in (*new.values(), *old.values()) for name in cells)
    )
    columns.sort(key=lambda name: all(old.get(a, {}).get(name) == new[a].get(name) for a in new))
    table = Table(box=None, padding=(0, 0, 0, 2), header_style="dim")
    for title in ("may", *columns[:_MOST_COLUMNS]):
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
