"""Options that several commands share."""

import click

as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
paths = click.argument("paths", nargs=-1, metavar="[PATH]...")
keywords = click.option(
    "-k",
    "keywords",
    default="",
    metavar="EXPR",
    help="Only scenarios whose id matches, as in pytest.",
)
force = click.option("--force", is_flag=True, help="Even if the test was edited by hand.")
