"""The header of a crystallized test: its ancestry, and a checksum that shows edits by hand."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from testdriver.evidence.record import digest
from testdriver.files import read_text

FOLDER = "crystallized"
_HEADER = re.compile(
    r"# ancestor: (?P<ancestor>\".*\")\n# intent: (?P<intent>\w+)\n# path: (?P<path>\w+)\n"
    r"# runs: (?P<runs>.*)\n# checksum: (?P<checksum>\w+)\n"
)


@dataclass(frozen=True)
class Header:
    ancestor: str
    intent: str
    path: str
    runs: tuple[str, ...]
    edited: bool = False


def seal(header: Header, code: str) -> str:
    return (
        f"# ancestor: {json.dumps(header.ancestor)}\n# intent: {header.intent}\n"
        f"# path: {header.path}\n# runs: {' '.join(header.runs)}\n# checksum: "
        f"{digest(code)}\n{code}"
    )


def read_header(file: Path) -> Header | None:
    text = read_text(file)
    found = _HEADER.search(text)
    if found is None:
        return None
    edited = found.start() > 0 or digest(text[found.end() :]) != found["checksum"]
    ancestor = json.loads(found["ancestor"])
    return Header(ancestor, found["intent"], found["path"], tuple(found["runs"].split()), edited)


def crystallized(root: Path) -> dict[str, tuple[Path, Header]]:
    """The approved tests, by the scenario that each came from."""
    headers = {file: read_header(file) for file in sorted((root / FOLDER).glob("test_*.py"))}
    return {header.ancestor: (file, header) for file, header in headers.items() if header}


def target_for(root: Path, scenario: str) -> Path:
    tests = crystallized(root)
    if scenario in tests:
        return tests[scenario][0]
    short = scenario.rpartition("/")[2].replace(".py::", "_")
    name = re.sub(r"[^a-z0-9]+", "_", short.lower()).strip("_")[:60]
    file = root / FOLDER / f"test_{name}.py"
    taken = any(file == other for other, _ in tests.values())
    return file.with_stem(f"test_{name}_{digest(scenario)[:6]}") if taken or not name else file
