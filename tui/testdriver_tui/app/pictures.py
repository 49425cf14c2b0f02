"""Screenshots: in the terminal where it can draw them, and in the system's viewer otherwise."""

import io
import os
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING

import click
from textual.app import ComposeResult, SuspendNotSupported
from textual.binding import Binding
from textual.screen import ModalScreen

from testdriver.evidence.run import Stage
from testdriver.files import write_atomically

if TYPE_CHECKING:
    from testdriver_tui.app.main import TestdriverApp


class Picture(ModalScreen[None]):
    BINDINGS = [Binding("escape,q,s,enter", "dismiss", "Close")]

    def __init__(self, picture: bytes) -> None:
        super().__init__()
        self._picture = picture

    def compose(self) -> ComposeResult:
        from textual_image.widget import Image

        yield Image(io.BytesIO(self._picture), id="picture")


def show_screenshot(app: "TestdriverApp", stages: Sequence[Stage]) -> None:
    """That of the last of `stages` to have one."""
    names = [s.surface.screenshot for s in stages if s.surface and s.surface.screenshot]
    picture = app.desk.history.blob(names[-1]) if names else None
    if picture is None:
        app.tell("There is no screenshot here: only finished runs' browser steps have one.")
        return
    if not _draws_sharply(app):
        file = app.desk.project.private_folder / "screenshot.jpg"
        write_atomically(file, picture)
        app.tell(f"Saved as {app.desk.project.relative(file)}")
        if _has_desktop():
            click.launch(str(file))
            return
    app.push_screen(Picture(picture))  # in coarse blocks, if need be


def _draws_sharply(app: "TestdriverApp") -> bool:
    """The import asks the terminal what it can draw, and needs it to itself for a moment."""
    if "textual_image.widget" not in sys.modules:
        with suppress(SuspendNotSupported), app.suspend(), suppress(Exception):
            import_module("textual_image.widget")
    from textual_image import renderable

    return renderable.Image in (renderable.SixelImage, renderable.TGPImage)


def _has_desktop() -> bool:
    if sys.platform in ("darwin", "win32"):
        return "SSH_TTY" not in os.environ
    screen = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    return bool(screen and shutil.which("xdg-open"))
