"""Showing the way: a step's live page as a list of moves, to filter and to pick from."""

import time
from collections.abc import Callable, Iterator
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.screen import ModalScreen
from textual.widgets import Static

from testdriver.run.events import Answer, Offer, Outline
from testdriver_tui import looks, outline_text
from testdriver_tui.app.bars import KeyBar
from testdriver_tui.app.detail_pane import Detail
from testdriver_tui.app.rows import Row, Rows
from testdriver_tui.page_text import shown_lines

_STILL_TYPING = 0.5  # seconds after a letter in which a "y" is a part of its word, and no yes


class Guide(ModalScreen[None]):
    AUTO_FOCUS = ""
    BINDINGS = [
        Binding("enter", "pick", "Pick"),
        Binding("y", "send", "Send it"),
        Binding("n,escape,left", "refuse", "Do not"),
        Binding("down,ctrl+n", "move(1)", show=False),
        Binding("up", "move(-1)", show=False),
        Binding("pagedown", "scroll(1)", "Scroll the page"),
        Binding("pageup", "scroll(-1)", show=False),
        Binding("backspace", "erase", show=False),
        Binding("left", "back", "Back a move"),
        Binding("ctrl+r", "look", "Load more"),
        Binding("escape", "leave", "Leave"),
    ]

    def __init__(self, answer: Callable[[Answer], object], leave: Callable[[], object]) -> None:
        super().__init__()
        self._answer, self._leave = answer, leave
        self._outline: Outline | None = None
        self._waiting = "running the steps before it"  # empty when it is the person's turn
        self._field: Offer | None = None  # picked, and it has yet to get its value
        self._typed, self._typed_at = "", 0.0
        self._title, self._prompt = Static(id="guide-title"), Static(id="guide-prompt")
        self._rows, self._detail = Rows("offers"), Detail()
        self._rows.can_focus = self._detail.can_focus = False

    def compose(self) -> ComposeResult:
        yield self._title
        yield Container(self._rows, self._detail, id="guide-panes")
        yield self._prompt
        yield KeyBar()

    def on_mount(self) -> None:
        self._draw()

    def ask(self, outline: Outline) -> None:
        self._outline, self._waiting, self._field = outline, "", None
        self._typed = "" if outline.writes else self._typed
        self._draw()

    def type(self, character: str) -> bool:
        """Returns whether it was taken as text."""
        now = time.monotonic()
        if self._asks_to_send and now - self._typed_at > _STILL_TYPING:
            return False
        self._typed, self._typed_at = "" if self._asks_to_send else self._typed + character, now
        self._draw()
        return True

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("send", "refuse"):
            return self._asks_to_send
        if action in ("pick", "back", "look"):
            return not (self._waiting or self._asks_to_send)
        return action != "leave" or not self._asks_to_send

    def action_pick(self) -> None:
        if (chosen := self._rows.key) is None:
            return
        if self._field:
            self._say(Answer(do="pick", id=self._field.id, value=chosen), self._field.move)
        elif chosen.values is None:
            self._say(Answer(do="pick", id=chosen.id), chosen.move)
        else:
            self._field, self._typed = chosen, ""
            self._draw()

    def action_send(self) -> None:
        self._say(Answer(do="send"), "sending it, and waiting for the effect")

    def action_refuse(self) -> None:
        self._say(Answer(do="back"), "going back")

    def action_back(self) -> None:
        if self._field:
            self._field, self._typed = None, ""
            self._draw()
        else:
            self.action_refuse()

    def action_look(self) -> None:
        self._say(Answer(do="look"), "scrolling on, and reading the page again")

    def action_move(self, distance: int) -> None:
        self._rows.action_step(distance)

    def action_scroll(self, pages: int) -> None:
        self._detail.scroll_relative(y=pages * self._detail.size.height, animate=False)

    def action_erase(self) -> None:
        self._typed = self._typed[:-1]
        self._draw()

    def action_leave(self) -> None:
        if self._typed or self._field:
            self._field, self._typed = self._field if self._typed else None, ""
            self._draw()
        else:
            self._leave()

    @property
    def _asks_to_send(self) -> bool:
        return bool(self._outline and self._outline.writes and not self._waiting)

    def _say(self, answer: Answer, waiting: str) -> None:
        self._waiting, self._field, self._typed, self._typed_at = waiting, None, "", 0
        self._answer(answer)
        self._draw()

    def _draw(self) -> None:
        outline = self._outline
        step = looks.text(outline.step if outline else "")
        self._title.update(Text.assemble((" Show the way  ", "bold"), step))
        self._rows.display = not (outline and outline.writes)
        self._rows.border_title = looks.text(
            self._field.move if self._field else "Moves, the likeliest first"
        )
        self._rows.show([])  # so that the cursor is on the first
        self._rows.show(list(self._listed(outline)) if outline and not self._waiting else [])
        self._detail.show(self._account(outline) if outline else (), outline)
        self._prompt.update(self._prompt_line())
        self.refresh_bindings()

    def _listed(self, outline: Outline) -> Iterator[Row]:
        if not self._field:
            for offer in outline_text.matching(outline, self._typed):
                yield Row(offer, partial(outline_text.offer_line, offer))
            return
        for value in self._field.values or ():
            line = outline_text.value_line(outline, value)
            if outline_text.has_words(line.plain, self._typed):
                yield Row(value, line.copy)
        if self._typed and self._field.takes_text:
            yield Row(self._typed, partial(looks.text, f'the text "{self._typed}"'))

    def _account(self, outline: Outline) -> Iterator[Text]:
        if outline.writes:
            yield from (*outline_text.write_lines(outline), Text())
        if outline.note:
            yield from (looks.text(outline.note, "yellow"), Text())
        if outline.moves:
            yield from (Text("So far", "bold"), *outline_text.moves_so_far(outline), Text())
        yield from (Text("The page", "bold"), *shown_lines(outline.page))

    def _prompt_line(self) -> Text:
        if self._asks_to_send:
            return Text(" Nothing has been sent for this move. Send it?", "bold yellow")
        hint = (
            "type a text, or pick one"
            if self._field and self._field.takes_text
            else "type to filter"
        )
        after = f"  … {self._waiting}" if self._waiting else "" if self._typed else f" {hint}"
        return Text.assemble(
            (" > ", "bold"), looks.text(self._typed), (" ", "reverse"), looks.text(after, "dim")
        )
