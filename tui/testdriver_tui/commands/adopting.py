"""`adopt`."""

import os

import click


@click.command()
@click.argument("tests", nargs=-1, required=True, metavar="TEST...")
@click.option("--world", metavar="FILE::NAME", help="Where the project has several.")
def adopt(tests: tuple[str, ...], world: str | None) -> int:
    """Run pytest-playwright tests once, and write them as scenarios.

    The tests are left as they are. pytest's own options go after `--`.
    """
    from testdriver.adopt.adopting import adopt as adopt_tests
    from testdriver.evidence.redaction import scrub
    from testdriver.project import Project
    from testdriver_tui.output import say

    project = Project.find()
    adoption = adopt_tests(tests, world, project)
    for written in adoption.files:
        if written.file:
            say(f"Wrote {project.relative(written.file)}")
        for each in written.tests:
            if each.name:
                counts = f"{_some(each.steps, 'step')}, {_some(each.claims, 'claim')}"
                say(f"  ✓ {each.name}: {counts}")
                for note in each.test.transcript.notes:
                    say(scrub(f"      {note}"), style="yellow")
            else:
                say(scrub(f"  ✗ {each.test.id} is not adopted: {each.test.problem}."), style="red")
    if adoption.absence:
        say(f"The app was not reset between the tests. {adoption.absence}")
    if any(written.file for written in adoption.files):
        unset = [name for name in adoption.variables if name not in os.environ]
        first = f"set {', '.join(unset)} to what the tests typed, then " if unset else ""
        say(f"Next: {first}`testdriver run` takes the baselines.", style="dim")
    return 0 if all(each.name for written in adoption.files for each in written.tests) else 1


def _some(count: int, word: str) -> str:
    return f"{count} {word}{'s' * (count != 1)}"
