"""Files that a command is told to write. It replaces only its own kind, and never a link."""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from testdriver.errors import TestdriverError
from testdriver.files import replacing


@dataclass(frozen=True)
class Output:
    """It is checked when it is made, so that a slip is known before the work is done."""

    path: Path
    kind: str
    is_of_kind: Callable[[Path], bool]

    def __post_init__(self) -> None:
        with self._explaining():
            if self.path.is_dir():
                raise TestdriverError(f"{self.path} is a folder. Name a file for {self.kind}.")
            taken = self.path.is_file() and self.path.stat().st_size and not self._is_shared()
            if taken and not self.is_of_kind(self.path):
                raise TestdriverError(
                    f"{self.path} exists and is not {self.kind}, so it is untouched. "
                    "Name another file, or remove that one."
                )

    @contextmanager
    def writing(self) -> Iterator[BinaryIO]:
        with self._explaining():
            if descriptor := self.standard_stream:
                opened = open(descriptor, "wb", closefd=False)  # noqa: SIM115
            elif self._is_shared():
                opened = self.path.open("ab")
            elif self.path.exists() and self.path.stat().st_nlink > 1:
                opened = self.path.open("wb")  # a new file would part it from its other names
            else:
                with replacing(self.path) as draft:
                    yield draft
                return
            with opened as stream:
                yield stream

    def write(self, content: bytes) -> None:
        with self.writing() as stream:
            stream.write(content)

    @property
    def standard_stream(self) -> int:
        """1 or 2 when it is our own standard output or error, else 0."""
        for descriptor in (1, 2):
            with suppress(OSError):
                if os.path.samestat(self.path.stat(), os.fstat(descriptor)):
                    return descriptor
        return 0

    def _is_shared(self) -> bool:
        """Others write to it too, so it is added to."""
        if not self.path.exists():
            return False
        step_summary = os.environ.get("GITHUB_STEP_SUMMARY")
        return bool(
            not stat.S_ISREG(self.path.stat().st_mode)
            or self.standard_stream
            or self.path.parent == Path("/dev/fd")
            or (step_summary and Path(step_summary).resolve() == self.path.resolve())
        )

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise TestdriverError(
                f"Cannot write {self.path}: {error.strerror}. Check its permissions and the "
                "free space."
            ) from None
