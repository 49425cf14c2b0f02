"""`queue`, `show`, `decide` and `lineage`."""

import secrets
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

import click

from testdriver.errors import TestdriverError
from testdriver_tui.commands import options

if TYPE_CHECKING:
    from testdriver.review.queue import Decision, Escalation
    from testdriver.review.rulings import Result


@click.command()
@click.option("--findings", is_flag=True, help="List what was ruled a defect instead.")
@options.as_json
def queue(findings: bool, as_json: bool) -> None:
    """List the open escalations, grouped by cause."""
    from rich.text import Text

    from testdriver_tui import looks
    from testdriver_tui.output import open_desk, say, say_json

    with open_desk() as desk:
        items = desk.queue.findings() if findings else desk.queue.open()
    if as_json:
        for item in items:
            say_json(item.model_dump(mode="json"))
        return
    for _, same in groupby(items, key=lambda item: item.cause):
        group = list(same)
        say(Text.assemble(looks.badge(group[0].classification), " ", looks.text(group[0].heading)))
        for item in group:
            note = (
                "  seen "
                f"{looks.count(item.times, 'time')}{'' if item.reproduced else ', not reproduced'}"
            )
            say(Text.assemble((f"  #{item.id} ", "bold"), looks.text(item.scenario), (note, "dim")))
    if items:
        say(
            f"\nNext: testdriver show {items[0].id}{' --markdown' if findings else ''}", style="dim"
        )
    else:
        say("There are no findings." if findings else "The queue is empty.")


@click.command()
@click.argument("name", metavar="ID")
@click.option("--markdown", is_flag=True, help="As a bug report, with the steps to reproduce it.")
@click.option("--step", type=int, metavar="N", help="All about one step, with its page as text.")
@options.as_json
def show(name: str, markdown: bool, step: int | None, as_json: bool) -> None:
    """Show an escalation, or a run, with its evidence."""
    from rich.text import Text

    from testdriver.review.explain import bug_report, path_lines
    from testdriver.review.misses import stuck_stage
    from testdriver_tui import looks
    from testdriver_tui.evidence_text import changed_pages, stage_detail
    from testdriver_tui.output import open_desk, say, say_json
    from testdriver_tui.reports import next_commands, run_as_json, screenshot_lines

    with open_desk() as desk:
        is_number = name.removeprefix("#").isdecimal() and not desk.history.has(name)
        item = desk.queue.get(name) if is_number else None
        run = desk.history.get(item.run if item else name)
        item = item or next((i for i in desk.queue.open(run.scenario) if i.run == run.id), None)
        rulings = desk.queue.rulings(item.id) if item else []
        if as_json:
            whole = {
                "rulings": [r.model_dump() for r in rulings],
                "evidence": run.evidence.model_dump(mode="json"),
            }
            say_json(
                {
                    "id": item.id if item and is_number else run.id,
                    **run_as_json(desk, run, item.id if item else None),
                    **whole,
                }
            )
        elif step is not None:
            stages = run.evidence.stages
            if not 0 <= step < len(stages):
                raise TestdriverError(f"Run {run.id} has steps 0 to {len(stages) - 1}.")
            say(*stage_detail(desk, run, stages, step, run.evidence.verdicts))
            if stages[step] is stuck_stage(run):
                say("", *screenshot_lines(desk, run))
                if item and item.status == "open":
                    say(*next_commands(desk, item.id, run))
        elif markdown:
            say(desk.finding(item) if item else bug_report(run, run.judgement.reason, "nobody yet"))
        else:
            say(
                Text.assemble(
                    looks.badge(run.judgement.classification), " ", looks.text(run.scenario)
                )
            )
            say(looks.text(looks.facts(run), "dim"), "")
            for stage in run.evidence.stages:
                say(looks.stage_summary(stage, run.evidence.verdicts, run.judgement.signals))
                for line in looks.lines(path_lines(stage.surface), 2) if stage.surface else ():
                    say(line)
            account = looks.lines(desk.account(run, whole=True))
            say("", *account, *screenshot_lines(desk, run), *changed_pages(desk, run))
            for ruling in rulings[:-1]:
                say(f"  superseded: {ruling.decision} by {ruling.by}: {ruling.why}", style="dim")
            if item and item.status == "closed":
                say(f"  left the queue: {item.closed_because or 'no reason was kept'}", style="dim")
            elif item:
                say(*next_commands(desk, item.id, run, desk.staleness(item)))


@click.command()
@click.argument("number", metavar="ID")
@click.argument("decision", type=click.Choice(["defect", "intended", "test-fault"]))
@click.option(
    "-m", "why", required=True, metavar="WHY", help="The reason. It is kept with the ruling."
)
@click.option("--group", is_flag=True, help="Also every open escalation with the same cause.")
@click.option(
    "--confirm-state", is_flag=True, help="Adopt a changed state together with changed intent."
)
@options.as_json
def decide(
    number: str, decision: "Decision", why: str, group: bool, confirm_state: bool, as_json: bool
) -> int:
    """Record a person's ruling on an escalation.

    `intended` adopts the reviewed run as the baseline, if every step was realized and every verdict
    passed. `defect` and `test-fault` adopt nothing; in place of an `intended`, they bring the
    earlier baseline back.
    """
    from testdriver_tui.output import open_desk

    with open_desk() as desk:
        named, batch = desk.queue.get(number), secrets.token_hex(4)
        rule = partial(
            desk.decide, decision=decision, why=why, confirm_state=confirm_state, batch=batch
        )
        return _rule_on(desk.group_of(named) if group else [named], decision, rule, as_json)


@click.command()
@click.argument("numbers", nargs=-1, metavar="[ID]...")
@options.as_json
def dismiss(numbers: tuple[str, ...], as_json: bool) -> int:
    """Clear escalations that no longer happen. With no ID: all that a later pass did not show."""
    from testdriver_tui.output import open_desk

    with open_desk() as desk:
        gone = [item for item in desk.queue.open() if not item.reproduced]
        items = [desk.queue.get(number) for number in numbers] or gone
        if not items:
            raise TestdriverError(
                "No open escalation has stopped happening. Nothing was dismissed."
            )
        rule = partial(desk.dismiss, batch=secrets.token_hex(4))
        return _rule_on(items, "dismissed", rule, as_json)


def _rule_on(
    items: list["Escalation"], decision: str, rule: Callable[[int], "Result"], as_json: bool
) -> int:
    """One that is refused does not hold the others up."""
    from testdriver_tui.output import complain, say, say_json

    status = 0
    for item in items:
        try:
            result = rule(item.id)
        except TestdriverError as error:
            complain(f"#{item.id}: {error}" if len(items) > 1 else str(error))
            status = 2
            continue
        if as_json:
            names = {"id": item.id, "scenario": item.scenario, "decision": decision}
            say_json(names | asdict(result))
        else:
            say(f"#{item.id}: {result.message}")
    return status


@click.command()
@click.argument("number", metavar="[ID]", required=False)
@options.as_json
def undo(number: str | None, as_json: bool) -> None:
    """Take back an escalation's last ruling, and the baseline with it.

    With no ID: the last ruling that was given, or all of a group that was ruled on together.
    """
    from testdriver_tui.output import open_desk, say, say_json

    with open_desk() as desk:
        for ruling, message in desk.undo(number):
            item = desk.queue.get(ruling.escalation)
            if as_json:
                names = {"id": item.id, "scenario": item.scenario, "undone": ruling.decision}
                say_json(names | {"status": item.status, "message": message})
            else:
                say(f"#{item.id}: {message}")


@click.command()
@click.argument("baselines", nargs=-1, required=True, metavar="BASELINE...")
@click.option("-m", "why", default="", metavar="WHY", help="The reason, for the lineage.")
def retire(baselines: tuple[str, ...], why: str) -> None:
    """Remove the baseline of a scenario that you removed on purpose.

    BASELINE is its .expected.json file, or the id that the scenario had.
    """
    from testdriver_tui.output import open_desk, say

    with open_desk() as desk:
        for name in baselines:
            say(desk.retire(name, why))


@click.command()
@click.argument("scenario", default="")
@options.as_json
def lineage(scenario: str, as_json: bool) -> None:
    """Show what came of each scenario: baselines, adaptations, rulings and tests."""
    from rich.tree import Tree

    from testdriver.review.lineage import Node
    from testdriver_tui import looks
    from testdriver_tui.output import open_desk, say, say_json

    def grow(branch: Tree, nodes: list[Node]) -> Tree:
        for node in nodes:
            grow(branch.add(looks.lineage_node(node)), node.children)
        return branch

    with open_desk() as desk:
        trees = {name: nodes for name, nodes in desk.lineages().items() if scenario in name}
        if scenario and not trees:
            raise TestdriverError(
                f"No scenario with a history matches {scenario!r}. Leave it out to see all."
            )
        for name, nodes in trees.items():
            recent = desk.history.recent(name, 5)
            if as_json:
                say_json(
                    {
                        "scenario": name,
                        "nodes": [asdict(n) for n in nodes],
                        "runs": [r.id for r in recent],
                    }
                )
                continue
            tree = grow(Tree(looks.text(name, "bold")), nodes)
            if recent:
                tree.add(looks.text(f"latest runs: {', '.join(run.id for run in recent)}", "dim"))
            say(tree)
    if not trees and not as_json:
        say("Nothing has run yet. Begin with `testdriver run`.")
