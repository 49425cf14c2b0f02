"""What the commands print, and the desk that they work at."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from rich.console import Console, RenderableType

from testdriver.evidence.redaction import scrub
from testdriver_tui.looks import paragraph

if TYPE_CHECKING:
    from testdriver.run.tasks.desk import Desk

SCHEMA = 1
# Bound now: while users' code runs, `sys.stdout` is turned to standard error.
out = Console(file=sys.stdout, highlight=False, markup=False, emoji=False, soft_wrap=True)
err = Console(stderr=True, highlight=False, markup=False, emoji=False, soft_wrap=True)


def say(*parts: RenderableType, style: str = "") -> None:
    for part in parts or ("",):
        out.print(paragraph(part, style) if isinstance(part, str) else part)


def complain(message: str) -> None:
    err.print(paragraph(f"error: {scrub(message)}", "red"))


def say_json(fields: dict[str, Any]) -> None:
    print(json.dumps({"schema": SCHEMA, **fields}), file=out.file, flush=True)


@contextmanager
def open_desk() -> Iterator["Desk"]:
    from testdriver.project import Project
    from testdriver.run.tasks.desk import Desk
    from testdriver.store.database import Store

    project = Project.find()
    with Store(project.private_folder) as store:
        yield Desk(project, store)
