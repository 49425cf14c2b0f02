"""The terminal app: on a project, or on the lab."""

import sys

import click

from testdriver.errors import TestdriverError
from testdriver_tui.commands import options


def _require_terminal(instead: str) -> None:
    if not all(stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
        raise TestdriverError(f"The terminal app needs a terminal. Here, use {instead}.")


@click.command()
@options.paths
def watch(paths: tuple[str, ...] = ()) -> int:
    """Watch scenarios, rerun them on save, and review what comes of them."""
    _require_terminal("`testdriver run`, then `testdriver queue`")
    from testdriver_tui.app.main import TestdriverApp
    from testdriver_tui.output import open_desk

    with open_desk() as desk:
        return TestdriverApp(desk, paths).run_to_the_end()


@click.command()
def demo() -> int:
    """Try the terminal app on the bundled lab, in a scratch folder."""
    _require_terminal("`testdriver init` in an empty folder, then `testdriver run`")
    from testdriver_tui.app.main import TestdriverApp
    from testdriver_tui.demo import open_demo

    with open_demo() as (desk, lab):
        return TestdriverApp(desk, (), lab).run_to_the_end()
