"""`init`."""

from pathlib import Path

import click

_FIRST_SCENARIO = Path(__file__).parents[1] / "first_scenario.py.txt"


@click.command()
def init() -> None:
    """Write a first scenario, which runs as it is."""
    from testdriver.files import write_atomically
    from testdriver.project import Project
    from testdriver_tui.output import say

    project = Project.find()
    folders = [path for path in project.settings.paths if not path.endswith(".py")]
    file = project.root / (folders[0] if folders else "scenarios") / "first.py"
    if file.exists():
        say(f"{project.relative(file)} is already there, and was left as it is.")
        return
    write_atomically(file, _FIRST_SCENARIO.read_text(encoding="utf-8"))
    say(f"Wrote {project.relative(file)}.")
    say(
        "Next: `testdriver run` runs it against the bundled lab. Then point it at your own app.",
        style="dim",
    )
