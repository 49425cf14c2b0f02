"""The two committed files of a scenario: what is expected, and the paths that were found."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from testdriver.errors import TestdriverError
from testdriver.evidence.record import Record, digest
from testdriver.evidence.run import (
    FORMAT,
    Expected,
    Intent,
    Lineage,
    Paths,
    Run,
    Signature,
)
from testdriver.files import read_text, walk, write_atomically
from testdriver.project import Project
from testdriver.review.expectation import expected_of, paths_of

FOLDER = "__baselines__"
_EXPECTED, _PATHS = ".expected.json", ".path.json"
_CONFLICT = re.compile(r"^(<{7}|={7}|>{7})( |$)", re.MULTILINE)
R = TypeVar("R", bound=Record)


@dataclass(frozen=True)
class Standard:
    """What a run is held against."""

    expected: Expected | None
    paths: Paths
    problem: str = ""
    inherited_from: str = ""


def stem_of(file: Path, name: str, scenario_id: str) -> str:
    if scenario_id != name:
        return f"{file.stem}.{name}"
    safe = re.sub(r"[^\w.-]+", "-", name).strip("-.")[:80]  # an id= may hold anything
    return safe if safe == name else f"{safe}-{digest(name)[:6]}"


class Baselines:
    def __init__(self, file: Path, name: str, scenario_id: str) -> None:
        self._file = file
        self._name = name
        stem = stem_of(file, name, scenario_id)
        self.expected_file = file.parent / FOLDER / f"{stem}{_EXPECTED}"
        self.paths_file = file.parent / FOLDER / f"{stem}{_PATHS}"
        self.lineage_file = file.parent / FOLDER / f"{stem}.lineage.json"

    def expected(self) -> Expected | None:
        return _read(self.expected_file, Expected)

    def paths(self) -> Paths:
        return _read(self.paths_file, Paths) or Paths()

    def standard(
        self, intent: Intent, neighbours: Collection[str], project: Project, *, frozen: bool
    ) -> Standard:
        if expected := self.expected():
            return Standard(expected, self.paths())
        # A rename must not turn a scenario's next run into a first run, which anything passes.
        for file, orphan in self._orphans(intent, neighbours, project.root):
            place = project.relative(file)
            problem = (
                f"there is no baseline, but {place} looks like this scenario's from before a "
                "rename. If it belongs to a scenario that you removed, delete it and run again"
            )
            if orphan.intent.fingerprint != intent.fingerprint:
                return Standard(None, Paths(), problem, place)
            return Standard(orphan, _read(_paths_beside(file), Paths) or Paths(), problem, place)
        missing = "there is no baseline, and --frozen writes none. Run once without it, and commit"
        return Standard(None, self.paths(), missing if frozen else "")

    def adopt(self, run: Run, rulings: tuple[Signature, ...] = ()) -> None:
        expected = expected_of(run, self._name, self._file.name)
        self.remember_paths(run)  # first: paths without an expectation are harmless after a crash
        _write(self.expected_file, expected.model_copy(update={"rulings": rulings}))

    def remember_paths(self, run: Run) -> None:
        paths = paths_of(run)
        if paths.paths or self.paths_file.exists():
            _write(self.paths_file, paths)

    def lineage(self) -> Lineage:
        return _read(self.lineage_file, Lineage) or Lineage()

    def write_lineage(self, lineage: Lineage) -> None:
        _write(self.lineage_file, lineage)

    def _orphans(
        self, intent: Intent, neighbours: Collection[str], root: Path
    ) -> Iterator[tuple[Path, Expected]]:
        related = []
        for file in _all_expected(root, self._file.parent):
            try:
                other = _read(file, Expected)
            except TestdriverError:
                continue  # its own scenario will report it
            assert other
            home = file.parent.parent / other.file
            if home == self._file:
                lost = other.scenario not in neighbours
            else:
                lost = not home.is_file() or not _may_define(home, other.scenario)
            same_steps = other.intent.parts.get("steps") == intent.parts.get("steps")
            if lost and (same_steps or home == self._file or other.scenario == self._name):
                related.append((file, other))
        return iter(
            sorted(related, key=lambda pair: pair[1].intent.fingerprint != intent.fingerprint)
        )


def committed_baselines(project: Project) -> dict[str, Baselines]:
    """By scenario id, from the files alone."""
    found = {}
    for file in _all_expected(project.root, project.root):
        if expected := _read(file, Expected):
            home, name = file.parent.parent / expected.file, expected.scenario
            scenario = name if expected.has_id else f"{project.relative(home)}::{name}"
            found[scenario] = Baselines(home, name, scenario)
    return found


def discard(expected_file: Path) -> None:
    _paths_beside(expected_file).unlink(missing_ok=True)
    expected_file.unlink(missing_ok=True)


def read_expected(file: Path) -> Expected | None:
    return _read(file, Expected)


def _paths_beside(expected_file: Path) -> Path:
    return expected_file.with_name(expected_file.name.removesuffix(_EXPECTED) + _PATHS)


def _may_define(file: Path, name: str) -> bool:
    text = file.read_bytes().decode(errors="replace")
    return bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)|\bid\s*=\s*[^\s\"']", text))


def _all_expected(root: Path, own: Path) -> list[Path]:
    folders = dict.fromkeys([own, *(here for here, _ in walk(root))])
    return [file for folder in folders for file in sorted((folder / FOLDER).glob(f"*{_EXPECTED}"))]


def _read(file: Path, kind: type[R]) -> R | None:
    if not file.exists():
        return None
    text = read_text(file)
    hint = "It is only a hint: you may also delete it." if kind is Paths else ""
    if conflict := _CONFLICT.search(text):
        line = text.count("\n", 0, conflict.start()) + 1
        raise TestdriverError(
            f"{file}:{line}: the baseline has merge markers. Keep one side whole "
            f"(git checkout --ours or --theirs), then run again. {hint}".strip()
        )
    try:
        data = json.loads(text)
        if (
            isinstance(data, dict)
            and isinstance(data.get("format"), int)
            and data["format"] > FORMAT
        ):
            raise TestdriverError(f"{file} was written by a newer testdriver. Upgrade to read it.")
        return kind.model_validate(data)
    except json.JSONDecodeError as error:
        place, cause = f"{file}:{error.lineno}", error.msg
    except ValidationError as error:
        first = error.errors()[0]
        place, cause = str(file), f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    raise TestdriverError(
        f"{place}: the baseline cannot be read ({cause}). Restore it from git. {hint}".strip()
    )


def _write(file: Path, record: Record) -> None:
    data = {"format": FORMAT, **record.model_dump(mode="json", exclude_defaults=True)}
    write_atomically(file, json.dumps(data, indent=2, ensure_ascii=False) + "\n")
