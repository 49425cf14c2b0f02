"""A page as text."""

from rich.text import Text

from testdriver.evidence.run import Stage


def page_lines(stage: Stage) -> list[Text]:
    return []
