"""The real command in a real terminal, with its screen read through an emulator. Not on Windows."""

import os
import pty
import select
import subprocess
import sys
import termios
import time
from pathlib import Path

import pyte


class Terminal:
    def __init__(
        self,
        *arguments: str,
        cwd: Path,
        env: dict[str, str] | None = None,
        size: tuple[int, int] = (120, 36),
    ) -> None:
        self._screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self._screen)
        self.unparsed = b""  # the emulator is slow, so it works only when the screen is asked for
        self._ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, size[::-1])
        settings = {"TERM": "xterm-256color", "COLUMNS": str(size[0]), "LINES": str(size[1])}
        self.process = subprocess.Popen(
            [sys.executable, "-m", "testdriver_tui", *arguments],
            cwd=cwd,
            env=os.environ | (env or {}) | settings,
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            start_new_session=True,
        )
        os.close(theirs)

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        while self.process.poll() is None:
            self.read(0.05)
        os.close(self._ours)

    @property
    def text(self) -> str:
        self._stream.feed(self.unparsed)
        self.unparsed = b""
        return "\n".join(self._screen.display)

    def type(self, keys: str) -> None:
        os.write(self._ours, keys.encode())

    def read(self, seconds: float) -> bool:
        try:
            ready = select.select([self._ours], [], [], seconds)[0]
            output = os.read(self._ours, 1 << 16) if ready else b""
        except OSError:  # it has ended
            return False
        if b"\x1b[c" in output:
            self.type("\x1b[?62c")  # a terminal says what it is, when asked
        self.unparsed += output
        return bool(output)

    def wait_for(self, text: str, seconds: float = 90) -> None:
        deadline = time.monotonic() + seconds
        while text not in self.text:
            if time.monotonic() > deadline:
                raise TimeoutError(f"{text!r} never showed on\n{self.text}")
            self.read(0.1)
