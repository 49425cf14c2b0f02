"""Screenshots and traces: in the terminal where it can draw them, or else in a viewer."""

import io
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click
from textual.app import ComposeResult, SuspendNotSupported
from textual.binding import Binding
from textual.screen import ModalScreen

from testdriver.evidence.run import Stage
from testdriver.files import write_atomically
from testdriver_tui import looks
from testdriver_tui.app.dialogs import Reader
from testdriver_tui.page_text import page_lines

if TYPE_CHECKING:
    from testdriver_tui.app.main import TestdriverApp


class Picture(ModalScreen[None]):
    BINDINGS = [Binding("escape,q,s,enter", "app.pop_screen", "Close")]

    def __init__(self, picture: bytes) -> None:
        super().__init__()
        self._picture = picture

    def compose(self) -> ComposeResult:
        from textual_image.widget import Image

        yield Image(io.BytesIO(self._picture), id="picture")


async def show_screenshot(app: "TestdriverApp", stages: Sequence[Stage]) -> None:
    """That of the last of `stages` to have one."""
    pictured = [(s, s.surface.screenshot) for s in stages if s.surface and s.surface.screenshot]
    picture = app.desk.history.blob(pictured[-1][1]) if pictured else None
    if picture is None:
        app.tell("There is no screenshot here: only finished runs' browser steps can have one.")
    elif _draws_sharply(app):
        await app.push_screen(Picture(picture))
    else:
        file = app.desk.project.private_folder / "screenshot.jpg"
        write_atomically(file, picture)
        place = app.desk.project.relative(file)
        if _has_desktop():
            app.tell(f"Saved as {place}")
            click.launch(str(file))
        else:  # drawn in blocks, no word of it could be read
            note = looks.text(f"No image can be drawn here. It is saved as {place}", "dim")
            stage = pictured[-1][0]
            await app.push_screen(Reader(stage.title, [note, looks.text(""), *page_lines(stage)]))


def show_trace(app: "TestdriverApp", traces: Sequence[Path]) -> None:
    """Each actor has one. The largest is the busiest actor's."""
    if not traces:
        app.tell("That run used no browser, so it has no trace.")
        return
    file = max(traces, key=lambda trace: trace.stat().st_size)
    place, warning = app.desk.project.relative(file), "Traces hold passwords in clear."
    if not has_display():
        app.tell(f"Saved. {warning} With a display:\nplaywright show-trace {place}", "warning")
        return
    app.tell(f"Opening {place}. {warning}")
    quiet = subprocess.DEVNULL
    command = [sys.executable, "-m", "playwright", "show-trace", str(file)]
    subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet)


def _draws_sharply(app: "TestdriverApp") -> bool:
    """The import asks the terminal what it can draw, and needs it to itself for a moment."""
    if not find_spec("textual_image"):  # the `images` extra
        return False
    if "textual_image.widget" not in sys.modules:
        with suppress(SuspendNotSupported), app.suspend(), suppress(Exception):
            import_module("textual_image.widget")
    from textual_image import renderable

    return renderable.Image in (renderable.SixelImage, renderable.TGPImage)


def has_display() -> bool:
    if sys.platform in ("darwin", "win32"):
        return "SSH_TTY" not in os.environ
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def _has_desktop() -> bool:
    return has_display() and (sys.platform != "linux" or bool(shutil.which("xdg-open")))
