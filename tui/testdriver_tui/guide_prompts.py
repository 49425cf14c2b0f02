"""How `testdriver guide` asks: a person by prompts, and a script by lines of JSON."""

import sys

from pydantic import ValidationError
from rich.text import Text

from testdriver.run.events import Answer, Offer, Outline
from testdriver_tui import looks, outline_text
from testdriver_tui.output import out, say, say_json
from testdriver_tui.page_text import shown_lines

_MOST_OFFERS, _MOST_LINES = 10, 12
_HELP = "A number picks, Enter picks the first, other words filter. Or: back, look, all, page, quit"


def ask_a_script(outline: Outline) -> Answer:
    question = outline.model_dump(include={"step", "arguments", "moves", "offers", "note"}) | {
        "kind": "write" if outline.writes else "page",
        "page": [line.plain[2:] for line in shown_lines(outline.page)],
        "writes": [
            each.model_dump(include={"request", "fields", "why"}) for each in outline.writes
        ],
    }
    say_json(question)
    while line := sys.stdin.buffer.readline():
        try:
            return Answer.model_validate_json(line.removeprefix(b"\xef\xbb\xbf"))
        except ValidationError as error:
            first = error.errors()[0]
            problem = ": ".join([*map(str, first["loc"]), first["msg"]])
            say_json(question | {"note": f"that is no answer: {problem}"})
    return Answer(do="quit")


def ask_a_person(outline: Outline) -> Answer:
    say("", looks.text(outline.step, "bold"), *outline_text.moves_so_far(outline))
    try:
        if not outline.writes:
            return _pick(outline)
        say(*outline_text.write_lines(outline), *_note(outline))
        return Answer(do="send" if _read("Send it? [y/N] ").lower() in ("y", "yes") else "back")
    except EOFError:
        say()
        return Answer(do="quit")


def _pick(outline: Outline) -> Answer:
    page, offers = shown_lines(outline.page), list(outline.offers)
    more = [Text("  …", "dim")] * (len(page) > _MOST_LINES)
    say("", *page[:_MOST_LINES], *more, "", *_note(outline))
    _list(offers, _MOST_OFFERS)
    while True:
        said = _read("> ")
        if said in ("back", "look", "quit"):
            return Answer.model_validate({"do": said})
        if said == "page":
            say(*page)
        elif said == "all":
            _list(offers, len(offers))
        elif said and not said.isdecimal():
            _list(offers := outline_text.matching(outline, said), _MOST_OFFERS)
        elif not (picked := [o for o in outline.offers if str(o.id) == said] if said else offers):
            say("There is no such control.", style="yellow")
        elif picked[0].values is None:
            return Answer(do="pick", id=picked[0].id)
        elif value := _value(outline, picked[0]):
            return Answer(do="pick", id=picked[0].id, value=value)


def _value(outline: Outline, offer: Offer) -> str:
    values = {str(number): value for number, value in enumerate(offer.values or (), 1)}
    for number, value in values.items():
        say(Text.assemble((f"{number:>4} ", "bold"), outline_text.value_line(outline, value)))
    said = _read('A number, or a text ("2" for the text 2): ' if offer.takes_text else "A number: ")
    return values.get(said) or said.removeprefix('"').removesuffix('"')


def _list(offers: list[Offer], most: int) -> None:
    for offer in offers[:most]:
        say(Text.assemble((f"{offer.id:>4} ", "bold"), outline_text.offer_line(offer)))
    rest = len(offers) - most
    say(
        f"     and {rest} more\n" * (rest > 0) + "Nothing matches.\n" * (not offers) + _HELP,
        style="dim",
    )


def _note(outline: Outline) -> list[Text]:
    return [looks.text(outline.note, "yellow")] * bool(outline.note)


def _read(prompt: str) -> str:
    out.print(prompt, end="")
    return input().strip()
