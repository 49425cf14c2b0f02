"""The `testdriver` command."""

import gc
import io
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from testdriver.ending import end_on_signals, refuse_sudden_exits, status_if_ended
from testdriver.errors import TestdriverError, describe, did_you_mean
from testdriver_tui.commands import (
    adopting,
    crystallizing,
    doctor,
    evidence,
    mending,
    reviewing,
    running,
    setting_up,
    watching,
)


class _Commands(click.Group):
    """Anything that is not a command is a path for the terminal app."""

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] in self.commands or args[0].startswith("-"):
            return super().resolve_command(ctx, args)
        if not Path(args[0].partition("::")[0]).exists():
            ctx.fail(
                f"{args[0]!r} is no command and no path.{did_you_mean(args[0], self.commands)}"
            )
        return "watch", watching.watch, args

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
    subcommand_metavar="[PATH | COMMAND ...]",
)
@click.version_option(package_name="testdriver")
@click.pass_context
def cli(ctx: click.Context) -> None:
    """End-to-end tests that absorb changes of surface and escalate changes of behaviour.

    With no command, opens the terminal app: it watches the scenarios, reruns them on save, and has
    views for ruling, lineage and approval.

    Exit status: 0 all accepted, 1 something escalated, 2 could not run.
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(watching.watch)


for command in (
    watching.demo,
    setting_up.init,
    adopting.adopt,
    doctor.doctor,
    running.run,
    mending.allow,
    mending.guide,
    running.record,
    reviewing.queue,
    reviewing.show,
    reviewing.decide,
    reviewing.dismiss,
    reviewing.undo,
    reviewing.retire,
    reviewing.lineage,
    crystallizing.candidates,
    crystallizing.approve,
    crystallizing.approved,
    crystallizing.reject,
    crystallizing.thaw,
    evidence.verify,
    evidence.matrix,
    evidence.export,
    evidence.import_,
    evidence.prune,
    setting_up.restore,
):
    cli.add_command(command)


def main() -> None:
    gc.set_threshold(50_000)  # the default spends a tenth of a short command on collecting
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a legacy code page has no ✓
    end_on_signals()
    refuse_sudden_exits()
    try:
        status = _status()
    except BaseException:
        if not status_if_ended():  # else it is only what the signal broke on its way
            raise
    if status_if_ended():
        with suppress(OSError):  # after SIGHUP there may be no terminal
            click.echo("Interrupted.", err=True)
    sys.exit(status_if_ended() or status)


def _status() -> int:
    try:
        return cli.main(prog_name="testdriver", standalone_mode=False) or 0
    except click.ClickException as error:
        error.show()
        return 2
    except click.Abort:
        return 130
    except SystemExit as error:
        if isinstance(error.__context__, BrokenPipeError) or "_TESTDRIVER_COMPLETE" in os.environ:
            raise  # click's own
        message = f"The project's code tried to end the process: {describe(error)}. Make it return."
    except TestdriverError as error:
        message = str(error)
    from testdriver_tui.output import complain

    complain(message)
    return 2
