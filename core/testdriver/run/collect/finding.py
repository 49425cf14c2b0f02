"""Which files hold scenarios, and which other files they are made of."""

import ast
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from testdriver.errors import TestdriverError
from testdriver.files import IMPORTS_US, walk
from testdriver.intent.sources import source_of, tree_of
from testdriver.intent.tracing import module_file
from testdriver.project import Project
from testdriver.review.baselines import FOLDER, home_of


def default_paths(project: Project) -> list[Path]:
    if project.settings.paths:
        return [project.root / path for path in project.settings.paths]
    usual = project.root / "scenarios"
    return [usual if usual.is_dir() else project.root]


def scenario_files(paths: Sequence[Path], root: Path) -> list[Path]:
    found: list[Path] = []
    for path in paths:
        if path.is_dir():
            found += [
                file.resolve()
                for here, _ in walk(path.resolve())
                for file in scenario_files_of(here, root)
            ]
        elif path.is_file() and path.suffix == ".py":
            found.append(path.resolve())
        else:
            what = "is not a Python file" if path.exists() else "does not exist"
            raise TestdriverError(f"{path} {what}. Give a scenario file, or a folder of them.")
    return list(dict.fromkeys(found))


def sources_of(file: Path, root: Path) -> set[Path]:
    """The file, and the project's modules that it imports, however indirectly."""
    seen: set[Path] = set()
    waiting = [file]
    while waiting:
        current = waiting.pop()
        if current not in seen:
            seen.add(current)
            waiting += _imports(current, [current.parent, file.parent, root])
    return seen


def scenario_files_of(folder: Path, root: Path) -> list[Path]:
    """Only files that use testdriver, however indirectly: `setup.py` must not be run."""
    files = sorted(f for f in folder.glob("[!.]*.py") if f.name != "conftest.py" and not f.is_dir())
    texts = {file: _bytes_of(file) for file in files}
    ours = {file for file, text in texts.items() if IMPORTS_US.search(text)}
    stems = b"|".join(re.escape(file.stem.encode()) for file in ours)
    neighbourly = re.compile(rb"^(from|import)\s.*\b(%s)\b" % (stems or b"(?!)"), re.MULTILINE)
    set_apart = folder.is_relative_to(root / "scenarios")

    def holds_scenarios(file: Path, text: bytes) -> bool:
        if file in ours or neighbourly.search(text):
            return True
        if (ours or set_apart) and b"\0" in text:  # no Python can read it, and loading says why
            return True
        if b"Scenario(" in text and b"testdriver" in text:
            return True
        if (set_apart or b"cenario" in text) and any(
            IMPORTS_US.search(_bytes_of(source)) for source in sources_of(file, root)
        ):
            return True
        return file in homes()

    @cache
    def homes() -> set[Path | None]:
        return set(map(home_of, folder.glob(f"{FOLDER}/*.expected.json")))

    return [file for file, text in texts.items() if holds_scenarios(file, text)]


def _bytes_of(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError:
        return b"import testdriver"  # so that loading it says why it cannot be read


def _imports(file: Path, folders: list[Path]) -> Iterator[Path]:
    try:
        source_of(str(file))
        tree = tree_of(str(file))
    except (SyntaxError, ValueError, TestdriverError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names, where = [alias.name for alias in node.names], folders
        elif isinstance(node, ast.ImportFrom):
            base = node.module or ""
            names = [base, *(f"{base}.{alias.name}" for alias in node.names)]
            where = [file.parents[node.level - 1]] if node.level else folders
        else:
            continue
        for name in names:
            parts = [part for part in name.split(".") if part]
            if parts and (found := module_file(parts, where)):
                yield Path(found)
