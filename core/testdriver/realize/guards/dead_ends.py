"""Whether a move has led to a page that only reports an error."""

from testdriver.realize.page.trail import Attempt
from testdriver.realize.path.memory import Memory
from testdriver.realize.words import lexicon


def met_an_error(memory: Memory, attempt: Attempt, text: str = "") -> bool:
    """By its status, a new title, or `text`."""
    before = attempt.taken.before
    titles = [title for title in attempt.outcome.headings if title not in before.headings]
    said = map(memory.aim.without_values, (*titles, text))
    return attempt.taken.met_an_error_page or any(lexicon.steers(t, "dead-end") for t in said)
