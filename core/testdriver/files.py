"""Reading files as people save them, and writing them so that a crash leaves no half."""

import codecs
import os
import re
from collections.abc import Iterator
from pathlib import Path

from testdriver.errors import TestdriverError

_NEVER = {"node_modules", "site-packages", "__pycache__", "__baselines__", "crystallized", "build"}
IMPORTS_US = re.compile(rb"^\W*(from|import)\s+testdriver\b", re.MULTILINE)


def read_text(path: Path) -> str:
    """The file's text with plain newlines, whatever byte order mark it was saved with."""
    try:
        raw = path.read_bytes()
        wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = raw.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise TestdriverError(f"{path}:{line}: this is not UTF-8. Save it as UTF-8.") from None
    except OSError as error:
        raise TestdriverError(f"Cannot read {path}: {error.strerror}.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_atomically(path: Path, content: str | bytes) -> None:
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as stream:
                stream.write(content.encode() if isinstance(content, str) else content)
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise TestdriverError(
            f"Cannot write {path}: {error.strerror}. The file is as it was; "
            "check the folder's permissions and free space."
        ) from None


def walk(folder: Path) -> Iterator[tuple[Path, list[str]]]:
    """The project's own folders, with the names of their files."""
    for here, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if _is_own(Path(here, name)))
        yield Path(here), sorted(names)


def _is_own(folder: Path) -> bool:
    hidden = folder.name.startswith(".") or folder.name in _NEVER
    return not hidden and not (folder / "pyvenv.cfg").exists()
