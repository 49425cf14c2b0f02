"""Large content that a probe returns: kept once by its hash, and fetched only when it is read."""

import atexit
import hashlib
import shutil
import tempfile
from pathlib import Path
from typing import Any

from testdriver.evidence.redaction import scrub

MARK = "$blob"


def name_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


class Blob:
    """Wrap a download or a log in this. Claims get something with `.read()` and `.text()`."""

    def __init__(self, content: bytes | str) -> None:
        text = content if isinstance(content, str) else content.decode(errors="surrogateescape")
        self.content = scrub(text).encode(errors="surrogateescape")


class Shelf:
    """A private folder through which this process and its verifiers share blobs."""

    def __init__(self) -> None:
        self.folder = ""
        self.fetched = 0  # bytes

    def put(self, content: bytes) -> dict[str, Any]:
        """Returns what stands for the content in a snapshot."""
        if not self.folder:
            self.folder = tempfile.mkdtemp(prefix="testdriver-blobs-")
            atexit.register(shutil.rmtree, self.folder, ignore_errors=True)
        file = Path(self.folder, name_of(content))
        if not file.exists():
            file.write_bytes(content)
        return {MARK: file.name, "size": len(content)}

    def get(self, name: str, start: int = 0, size: int = -1) -> bytes:
        with Path(self.folder, Path(name).name).open("rb") as stream:
            stream.seek(start)
            content = stream.read(size)
        self.fetched += len(content)
        return content

    def named_in(self, value: Any) -> dict[str, bytes]:
        if not self.folder or not isinstance(value, dict | list):
            return {}
        if isinstance(value, dict) and MARK in value:
            return {value[MARK]: self.get(value[MARK])}
        items = value.values() if isinstance(value, dict) else value
        return {name: body for item in items for name, body in self.named_in(item).items()}


shelf = Shelf()
