"""Reading files as people save them, and writing them so that a crash leaves no half."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from testdriver.errors import TestdriverError

_NEVER = {"node_modules", "site-packages", "__pycache__", "__baselines__", "crystallized"}
IMPORTS_US = re.compile(rb"^\W*(from|import)\s+testdriver\b", re.MULTILINE)


def read_text(path: Path) -> str:
    """The file's text with plain newlines, and without a byte order mark."""
    with explaining_reads(path):
        return path.read_text(encoding="utf-8-sig")


@contextmanager
def explaining_reads(path: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise TestdriverError(f"{path}:{line}: this is not UTF-8. Save it as UTF-8.") from None
    except OSError as error:
        raise TestdriverError(f"Cannot read {path}: {error.strerror}.") from None


def write_atomically(path: Path, content: str | bytes) -> None:
    with replacing(path) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """What the block writes takes the file's place all at once, or not at all."""
    target = real(path)
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    with explaining_writes(path):
        with drafting(draft, target) as stream:
            yield stream
        try:
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def drafting(draft: Path, target: Path) -> Iterator[BinaryIO]:
    """Once the block ends, the draft is on the disk, with the permissions of its target."""
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with draft.open("wb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


@contextmanager
def explaining_writes(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TestdriverError(
            f"Cannot write {path}: {error.strerror}. The file is as it was; "
            "check the folder's permissions and free space."
        ) from None


def real(path: Path) -> Path:
    """What a link points to: writing goes through it."""
    return Path(os.path.realpath(path))


def walk(folder: Path) -> Iterator[tuple[Path, list[str]]]:
    """The project's own folders, with the names of their files."""
    # Beside a pyproject.toml, a link may lead anywhere. In a folder of scenarios it is meant.
    follow, seen = not _is_root(folder), {real(folder)}
    for here, folders, names in os.walk(folder, followlinks=follow):
        folders[:] = sorted(name for name in folders if _is_own(Path(here, name)))
        if follow:
            folders[:] = [name for name in folders if real(Path(here, name)) not in seen]
            seen.update(real(Path(here, name)) for name in folders)
        yield Path(here), sorted(names)


def _is_root(folder: Path) -> bool:
    return (folder / "pyproject.toml").exists() or (folder / "setup.py").exists()


def _is_own(folder: Path) -> bool:
    if folder.name.startswith(".") or folder.name in _NEVER:
        return False
    if folder.name == "build" and _is_root(folder.parent):
        return False
    return not os.path.exists(folder / "pyvenv.cfg")  # noqa: PTH110  Path's raises if unreadable
