"""A scenario's committed files: what is expected, the paths that were found, and its lineage."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from testdriver.errors import TestdriverError
from testdriver.evidence.record import Record, digest
from testdriver.evidence.run import (
    FORMAT,
    Expected,
    Lineage,
    Paths,
    Run,
    Signature,
)
from testdriver.files import read_text, walk, write_atomically
from testdriver.project import Project
from testdriver.review.expectation import expected_of, paths_of

FOLDER = "__baselines__"
_EXPECTED, _PATHS, _LINEAGE = ".expected.json", ".path.json", ".lineage.json"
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
        self.file = file
        self.name = name
        stem = stem_of(file, name, scenario_id)
        self.expected_file, self.paths_file, self.lineage_file = companions(
            file.parent / FOLDER / f"{stem}{_EXPECTED}"
        )

    @classmethod
    def of_run(cls, run: Run, root: Path) -> "Baselines":
        return cls(root / run.file, run.scenario.removeprefix(f"{run.file}::"), run.scenario)

    @staticmethod
    def id_of(file: Path, expected: Expected, root: Path) -> str:
        home = Path(os.path.relpath(file.parent.parent / expected.file, root)).as_posix()
        return expected.scenario if expected.has_id else f"{home}::{expected.scenario}"

    def expected(self) -> Expected | None:
        return _read(self.expected_file, Expected)

    def paths(self) -> Paths:
        return paths_beside(self.expected_file)

    def standard(self, *, frozen: bool) -> Standard:
        """From its own files alone."""
        expected = self.expected()
        missing = (
            "there is no baseline, and a frozen run (--frozen, or CI is set) writes none. "
            "Run it once unfrozen, and commit __baselines__/"
        )
        return Standard(expected, self.paths(), missing if frozen and not expected else "")

    def adoption(self, run: Run, rulings: tuple[Signature, ...] = ()) -> dict[Path, str]:
        """The files that make a run the baseline."""
        expected = expected_of(run, self.name, self.file.name)
        signed = expected.model_copy(update={"rulings": rulings})
        return {**self.new_paths(run), self.expected_file: text_of(signed)}

    def new_paths(self, run: Run) -> dict[Path, str]:
        paths = paths_of(run)
        return {self.paths_file: text_of(paths)} if paths.paths or self.paths_file.exists() else {}

    def adopt(self, run: Run) -> None:
        """Where there is no store to keep in step."""
        for file, text in self.adoption(run).items():
            write_atomically(file, text)

    def lineage(self) -> Lineage:
        return _read(self.lineage_file, Lineage) or Lineage()


def committed_baselines(project: Project) -> dict[str, Baselines]:
    """By scenario id, from the files alone."""
    found = {}
    for file in expected_files(project.root):
        if expected := _read(file, Expected):
            scenario = Baselines.id_of(file, expected, project.root)
            home = file.parent.parent / expected.file
            found[scenario] = Baselines(home, expected.scenario, scenario)
    return found


def expected_files(folder: Path) -> list[Path]:
    """In a folder and below it, also where a scenario was put aside in a hidden folder."""
    found = []
    for here, _ in walk(folder):
        for pattern in (f"{FOLDER}/*{_EXPECTED}", f".*/{FOLDER}/*{_EXPECTED}"):
            found += sorted(here.glob(pattern))
    return found


def is_expected_file(file: Path) -> bool:
    return file.parent.name == FOLDER and file.name.endswith(_EXPECTED)


def is_baseline_file(file: Path) -> bool:
    return file.parent.name == FOLDER and file.name.endswith((_EXPECTED, _PATHS, _LINEAGE))


def companions(expected_file: Path) -> tuple[Path, Path, Path]:
    """The expected baseline, the paths and the lineage."""
    stem = expected_file.name.removesuffix(_EXPECTED)
    paths, lineage = (expected_file.with_name(stem + ending) for ending in (_PATHS, _LINEAGE))
    return expected_file, paths, lineage


def home_of(expected_file: Path) -> Path | None:
    """The scenario file that a baseline says it belongs to."""
    try:
        expected = read_expected(expected_file)
    except TestdriverError:
        return None
    return expected_file.parent.parent / expected.file if expected else None


def read_expected(file: Path) -> Expected | None:
    return _read(file, Expected)


def paths_beside(expected_file: Path) -> Paths:
    return _read(companions(expected_file)[1], Paths) or Paths()


def text_or_none(file: Path) -> str | None:
    return read_text(file) if file.exists() else None


def _read(file: Path, kind: type[R]) -> R | None:
    return parse(read_text(file), kind, file) if file.exists() else None


def parse(text: str, kind: type[R], file: Path) -> R:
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


def text_of(record: Record) -> str:
    data = {"format": FORMAT, **record.model_dump(mode="json", exclude_defaults=True)}
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n"
