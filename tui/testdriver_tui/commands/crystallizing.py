"""`candidates`, `approve`, `approved`, `reject` and `thaw`."""

import textwrap

import click

from testdriver_tui.commands import options


@click.command()
@click.option("--code", is_flag=True, help="Print each candidate's code too.")
@options.as_json
def candidates(code: bool, as_json: bool) -> None:
    """List the stable paths that are ready to become plain tests.

    A path that has just become stable is first written out and run under pytest, so the app has to
    be reachable.
    """
    from rich.syntax import Syntax
    from rich.text import Text

    from testdriver_tui import looks
    from testdriver_tui.output import err, open_desk, say, say_json

    with open_desk() as desk:
        problems = desk.offer_candidates()
        current = desk.candidates.current()
        needed = desk.project.settings.stable_runs
    problems += [
        f"{c.scenario} is stable, but failed its check: {c.check_output}"
        for c in current
        if not c.passed
    ]
    for problem in problems:
        err.print(looks.paragraph(problem, "yellow"))
    offered = [candidate for candidate in current if candidate.passed]
    for candidate in offered:
        if as_json:
            say_json(candidate.model_dump() | {"runs": candidate.runs.split()})
            continue
        say(
            Text.assemble(
                (f"◇ #{candidate.id} ", "bold cyan"),
                looks.text(f"{candidate.scenario} → {candidate.target}"),
            )
        )
        say(looks.text(f"  {looks.standing(candidate)}", "dim"))
        if code:
            say(Syntax(candidate.code, "python", theme="ansi_dark", background_color="default"))
    if offered and not as_json:
        say(
            f"\nNext: testdriver candidates --code, then testdriver approve {offered[0].id}",
            style="dim",
        )
    elif not as_json:
        say(
            f"There are no candidates. One takes {needed} accepted runs in a row on one path, "
            "with nothing open in the queue."
        )


@click.command()
@options.as_json
def approved(as_json: bool) -> int:
    """Run the approved tests, and say of each: passing, stale or broken. 1 unless all pass."""
    from rich.text import Text

    from testdriver.crystallize.header import crystallized
    from testdriver.errors import TestdriverError
    from testdriver.run.collect.collecting import collect, listed
    from testdriver.run.tasks.approved import approved_tests, run_approved
    from testdriver_tui import looks
    from testdriver_tui.output import open_desk, say, say_json

    with open_desk() as desk:
        project = desk.project
        if not (names := crystallized(project.root)):
            raise TestdriverError("There are no approved tests. See `testdriver candidates`.")
        intents = {f.id: listed(f, project).fingerprint for f in collect(project).scenarios}
        run_approved(project, desk.store, names)
        tests = approved_tests(project, desk.store, intents)
    for test in tests:
        place = project.relative(test.file)
        if as_json:
            say_json(
                {
                    "scenario": test.scenario,
                    "file": place,
                    "standing": test.standing,
                    "why": test.why,
                }
            )
            continue
        say(Text.assemble(looks.test_standing(test.standing), " ", looks.text(place)))
        if test.why:
            say(textwrap.indent(test.why, "  "), style="dim")
    return int(any(test.standing != "passing" for test in tests))


def _answer(message: str, as_json: bool, subject: str) -> None:
    from testdriver_tui.output import say, say_json

    if as_json:
        say_json({"id": int(subject) if subject.isdecimal() else subject, "message": message})
    else:
        say(message)


@click.command()
@click.argument("number", metavar="ID")
@options.force
@options.as_json
def approve(number: str, force: bool, as_json: bool) -> None:
    """Write a candidate into crystallized/."""
    from testdriver_tui.output import open_desk

    with open_desk() as desk:
        _answer(desk.approve(number, force=force), as_json, number)


@click.command()
@click.argument("number", metavar="ID")
@click.option("-m", "why", default="", metavar="WHY", help="The reason, for the lineage.")
@options.as_json
def reject(number: str, why: str, as_json: bool) -> None:
    """Turn a candidate down. Its path is not offered again."""
    from testdriver_tui.output import open_desk

    with open_desk() as desk:
        _answer(desk.reject(number, why), as_json, number)


@click.command()
@click.argument("test")
@options.force
@options.as_json
def thaw(test: str, force: bool, as_json: bool) -> None:
    """Remove a crystallized test, and hand back to its ancestor.

    TEST is the test's file, or its scenario's id.
    """
    from testdriver_tui.output import open_desk

    with open_desk() as desk:
        _answer(desk.thaw(test, force=force), as_json, test)
