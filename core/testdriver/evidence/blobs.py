"""Large content that a probe returns: kept once by its hash, and fetched only when it is read."""

import atexit
import hashlib
import shutil
import tempfile
from pathlib import Path
from typing import Any

from testdriver.evidence.redaction import conceal

MARK = "$blob"


def name_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def concealed(content: bytes) -> bytes:
    text: str = conceal(content.decode(errors="surrogateescape"))
    return text.encode(errors="surrogateescape")


class Blob:
    """Wrap a download or a log in this. Claims get something with `.read()` and `.text()`."""

    def __init__(self, content: bytes | str) -> None:
        self.content = (
            content.encode(errors="surrogateescape") if isinstance(content, str) else bytes(content)
        )


class Shelf:
    """A private folder through which this process and its verifiers share blobs."""

    def __init__(self) -> None:
        self.folder = ""
        self.in_memory: dict[str, bytes] = {}  # those with a secret, which no disk may see
        self._redacted: dict[str, bytes] = {}
        self.fetched = 0  # bytes

    def put(self, content: bytes, name: str = "") -> dict[str, Any]:
        """Returns what stands for the content in a snapshot."""
        name = name or name_of(content)
        if not self.folder:
            self.folder = tempfile.mkdtemp(prefix="testdriver-blobs-")
            atexit.register(shutil.rmtree, self.folder, ignore_errors=True)
        file = Path(self.folder, Path(name).name)
        if name not in self.in_memory and not file.exists():
            if name in self._redacted or concealed(content) == content:
                file.write_bytes(content)
            else:
                self.in_memory[name] = content
        return {MARK: name, "size": len(content)}

    def put_packed(self, content: bytes, redacted: bytes) -> dict[str, Any]:
        """For compressed content, in which no secret can be found: its maker redacts it."""
        self._redacted[name_of(content)] = redacted
        return self.put(content)

    def get(self, name: str, start: int = 0, size: int = -1) -> bytes:
        if name in self.in_memory:
            content = self.in_memory[name][start:][: size if size >= 0 else None]
        else:
            with Path(self.folder, Path(name).name).open("rb") as stream:
                stream.seek(start)
                content = stream.read(size)
        self.fetched += len(content)
        return content

    def named_in(self, value: Any) -> dict[str, bytes]:
        """As they may be stored."""
        if not self.folder or not isinstance(value, dict | list):
            return {}
        if isinstance(value, dict) and MARK in value:
            name = value[MARK]
            return {name: self._redacted.get(name) or concealed(self.get(name))}
        items = value.values() if isinstance(value, dict) else value
        return {name: body for item in items for name, body in self.named_in(item).items()}


shelf = Shelf()
