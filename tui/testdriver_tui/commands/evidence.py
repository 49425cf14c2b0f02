"""`verify`, `matrix`, `export`, `import` and `prune`."""

import re
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

import click

from testdriver_tui.commands import options

if TYPE_CHECKING:
    from testdriver.run.tasks.matrix import Matrix

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_BYTES = {"b": 1, "kb": 10**3, "mb": 10**6, "gb": 10**9}


@click.command()
@click.argument("run", required=False)
@options.as_json
def verify(run: str | None, as_json: bool) -> int:
    """Judge stored runs again from their snapshots alone. 0 when every verdict is reproduced.

    With no RUN: each scenario's latest run, and every other run of its present intent.
    """
    from testdriver.run.tasks.rejudging import verify_runs
    from testdriver_tui import looks
    from testdriver_tui.output import open_desk, say, say_json

    with open_desk() as desk:
        checked, skipped = verify_runs(desk.project, desk.history, run)
    for stored, differing in checked:
        notes = [
            f"step {each.stored.step} {each.stored.name}: was {each.stored.verdict}, "
            f"is now {each.now.verdict if each.now else 'not in the scenario'}"
            for each in differing
        ]
        if as_json:
            say_json(
                {
                    "run": stored.id,
                    "scenario": stored.scenario,
                    "reproduced": not notes,
                    "differences": notes,
                }
            )
        elif notes:
            say(
                looks.text(f"✗ run {stored.id} of {stored.scenario}", "red"),
                *(looks.text(f"    {n}") for n in notes),
            )
    total = sum(len(stored.evidence.verdicts) for stored, _ in checked)
    missed = sum(len(differing) for _, differing in checked)
    if not as_json:
        left = f" {looks.count(skipped, 'run')} of an earlier intent left out." if skipped else ""
        say(
            f"{total - missed} of {total} verdicts reproduced, "
            f"in {looks.count(len(checked), 'run')}.{left}"
        )
    return int(missed > 0)


@click.command()
@options.paths
@options.keywords
@options.as_json
def matrix(paths: tuple[str, ...], keywords: str, as_json: bool) -> int:
    """Run each world's mutants against the claims. 1 when one is missed."""
    from testdriver.project import Project
    from testdriver.run.collect.collecting import collect
    from testdriver.run.equipment import Equipment
    from testdriver.run.runner import Runner
    from testdriver.run.tasks.matrix import build_matrix
    from testdriver_tui import looks
    from testdriver_tui.output import err, say_json

    project = Project.find()
    collection = collect(project, paths, keywords)
    if collection.errors:
        raise collection.errors[0]
    with Equipment(project) as equipment, err.status("", spinner="line") as status:
        result = build_matrix(
            Runner(equipment), collection.scenarios, lambda doing: status.update(looks.text(doing))
        )
    if as_json:
        say_json(result.as_json())
    else:
        _print_matrix(result)
    return int(any(row.missed for row in result.rows))


def _print_matrix(result: "Matrix") -> None:
    from rich.text import Text

    from testdriver_tui import looks
    from testdriver_tui.output import say

    width = max(len(row.mutant) for row in result.rows) + 2
    for number, claim in enumerate(result.claims, 1):
        say(looks.text(f"{number:>3} {claim}", "" if claim in result.covered else "yellow"))
    say("", " " * width + "".join(f"{number:>3}" for number in range(1, len(result.claims) + 1)))
    for row in result.rows:
        cells = [
            ("  ●", "green") if claim == row.target and claim in row.claims
            else ("  ✗", "red") if claim == row.target
            else ("  ○", "") if claim in row.claims
            else ("  ·", "dim")
            for claim in result.claims
        ]  # fmt: skip
        say(Text.assemble(looks.text(row.mutant.ljust(width)), *cells))
    say("● caught by its own claim   ○ by another   ✗ missed by its own", "", style="dim")
    say(
        f"target detection  {sum(not row.missed for row in result.targeted)}/{len(result.targeted)}"
    )
    say(f"claims per mutant {result.mean_catchers:.1f}")
    say(f"coverage          {len(result.covered)}/{len(result.claims)}")
    if result.footprint_only:
        say(f"Only the footprint caught: {', '.join(result.footprint_only)}", style="yellow")
    if result.uncaught:
        say(f"Nothing caught: {', '.join(result.uncaught)}", style="red")


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, readable=False, path_type=Path))
@click.argument("runs", nargs=-1, metavar="[RUN]...")
def export(file: Path, runs: tuple[str, ...]) -> None:
    """Write the whole history, or those runs, to a zip file. Rulings go with them."""
    from testdriver.review.bundles import bundle_at, export_bundle
    from testdriver_tui.looks import count, text
    from testdriver_tui.output import err, open_desk, out

    output = bundle_at(file)
    with open_desk() as desk:
        done = export_bundle(desk.store, output, runs)
    for run in done.damaged:
        err.print(f"The evidence of run {run} is damaged, so only its summary was exported.")
    rulings = f" and {count(done.rulings, 'ruling')}" if done.rulings else ""
    (err if output.standard_stream else out).print(
        text(f"Exported {count(done.runs, 'run')}{rulings} to {file}.")
    )


@click.command("import")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
def import_(files: tuple[Path, ...]) -> None:
    """Add exports to this store. Each may be zipped once more, or in a folder, as CI serves it."""
    from testdriver.review.bundles import import_bundles
    from testdriver_tui.looks import count
    from testdriver_tui.output import open_desk, say

    with open_desk() as desk:
        done = import_bundles(desk.store, files)
        waiting = desk.queue.size()
    say(
        f"Imported {count(done.new, 'run')}; {done.known} already here. "
        + (f"{count(done.restored, 'pruned run')} got the evidence back. " if done.restored else "")
        + (f"Added {count(done.rulings, 'ruling')}. " if done.rulings else "")
        + f"The queue has {count(waiting, 'open item')}."
    )


def _amount(value: str | None, units: dict[str, int], example: str) -> float | None:
    if value is None:
        return None
    found = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) ?([a-z]+)", value.strip().lower())
    if not found or found[2] not in units:
        raise click.BadParameter(
            f"{value!r} needs one of the units {', '.join(units)}, as in {example}"
        )
    return float(found[1]) * units[found[2]]


@click.command()
@click.argument("runs", nargs=-1, metavar="[RUN]...")
@click.option("--older-than", metavar="AGE", help="Such as 30d or 12h.")
@click.option("--max-size", metavar="SIZE", help="Such as 500MB. The oldest go first.")
def prune(runs: tuple[str, ...], older_than: str | None, max_size: str | None) -> int:
    """Drop old runs' evidence, keeping their summaries and all that is still pointed to."""
    from testdriver.store import retention
    from testdriver_tui.looks import count
    from testdriver_tui.output import open_desk, say

    age, size = _amount(older_than, _SECONDS, "30d"), _amount(max_size, _BYTES, "500MB")
    if not runs and age is None and size is None:
        raise click.UsageError("Say what to prune: --older-than, --max-size or some runs.")
    before = (
        None if age is None else (datetime.now(UTC) - timedelta(seconds=min(age, 3e10))).isoformat()
    )
    with open_desk() as desk:
        result = retention.prune(desk.store, before=before, max_bytes=size, runs=runs)
    say(f"Reduced {count(len(result.reduced), 'run')}, freeing {result.freed / 1e6:.1f} MB.")
    for why, number in Counter(result.kept.values()).items():
        say(f"Kept {count(number, 'run')}: {why}.")
    return int(bool(runs and result.kept))
