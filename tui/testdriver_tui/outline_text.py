"""The guide's questions as text, for the command and for the terminal app."""

from collections.abc import Iterator

from rich.text import Text

from testdriver.realize.text import fold
from testdriver.run.events import Offer, Outline
from testdriver_tui import looks


def matching(outline: Outline, words: str) -> list[Offer]:
    """Those that say the words themselves come before those that only stand by them."""
    found = [each for each in outline.offers if has_words(f"{each.move} {each.where}", words)]
    return sorted(found, key=lambda offer: not has_words(offer.move, words))


def has_words(text: str, words: str) -> bool:
    return all(word in fold(text) for word in fold(words).split())


def offer_line(offer: Offer) -> Text:
    return Text.assemble(looks.text(offer.move), looks.text(f"  {offer.where}", "dim"))


def value_line(outline: Outline, value: str) -> Text:
    known = {**outline.arguments, "@password": "the actor's own password"}
    if value.startswith("{") and (name := value[1:-1]) in known:
        return Text.assemble(looks.text(known[name]), looks.text(f"  {value}", "dim"))
    return looks.text(value)


def moves_so_far(outline: Outline) -> Iterator[Text]:
    for number, move in enumerate(outline.moves, 1):
        yield looks.text(f"  {number}. {move}", "green")


def write_lines(outline: Outline) -> Iterator[Text]:
    yield Text("That would send", "bold")
    for write in outline.writes:
        yield looks.text(f"  {write.request}", "bold cyan")
        yield from (looks.text(f"    {field}", "cyan") for field in write.fields)
    if why := outline.writes[0].why:
        yield looks.text(f"A search would not send it unasked, since {why}.", "dim")
