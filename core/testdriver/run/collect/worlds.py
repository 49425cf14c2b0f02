"""Finds the project's worlds, for commands that need one and no scenario."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from testdriver.errors import TestdriverError, did_you_mean
from testdriver.files import IMPORTS_US, walk
from testdriver.intent.world import World, check_world
from testdriver.project import Project
from testdriver.run.collect.loading import load_module


@dataclass(frozen=True)
class FoundWorld:
    file: Path
    name: str
    expression: str  # that gives the world, once its name is imported
    world: World


def scenarios_folder(project: Project) -> Path:
    folders = [path for path in project.settings.paths if not path.endswith(".py")]
    return project.root / (folders[0] if folders else "scenarios")


def the_world(wanted: str | None, project: Project) -> FoundWorld:
    """`wanted` is a name, a file or a module, or one of the latter with `::Name`."""
    place, _, name = (wanted or "").replace("::", ":").rpartition(":")
    if not place and not name.isidentifier():
        place, name = name, ""
    files = [_file_of(place, project)] if place else None
    found = worlds(project, files)
    chosen = [w for w in found if not name or name in (w.name, type(w.world).__name__, w.file.stem)]
    if len(chosen) == 1:
        return chosen[0]
    if not found:
        raise TestdriverError(
            f"{place or 'This project'} has no World. Make one with "
            "`testdriver init --url URL --database URL`."
        )
    listed = ", ".join(f"{project.relative(w.file)}::{w.name}" for w in chosen or found)
    close = did_you_mean(name, (each.name for each in found))
    problem = "There are several worlds." if chosen else f"There is no world {name!r}.{close}"
    raise TestdriverError(f"{problem} Name one with --world: {listed}.")


def worlds(project: Project, files: list[Path] | None = None) -> list[FoundWorld]:
    """Those made at the top of a file, and one of each other class that needs no argument."""
    made: list[FoundWorld] = []
    kinds: list[tuple[Path, str, type[World]]] = []
    for file in files or _likely_files(project):
        module = load_module(file, project)
        for name, value in vars(module).items():
            if isinstance(value, World) and Path(value._made_with[2].file).resolve() == file:
                made.append(FoundWorld(file, name, name, value))
            elif isinstance(value, type) and issubclass(value, World):
                kinds += [(file, name, value)] if value.__module__ == module.__name__ else []
    # Adopted scenarios make their own instance of a class, which is no other world.
    made = [w for w in made if not any(_is_mere_use(w, file, kind) for file, _, kind in kinds)]
    for file, name, kind in kinds:
        if not any(type(each.world) is kind for each in made):
            try:
                check_world(world := kind())
            except (TypeError, TestdriverError) as error:  # a base for others
                if len(kinds) == 1 and not made and not isinstance(error, TypeError):
                    raise
            else:
                made.append(FoundWorld(file, name, f"{name}()", world))
    return made


def _is_mere_use(found: FoundWorld, file: Path, kind: type[World]) -> bool:
    return type(found.world) is kind and found.file != file and not any(found.world._made_with[:2])


def _likely_files(project: Project) -> Iterator[Path]:
    for folder, names in walk(project.root):
        for file in (folder / name for name in names if name.endswith(".py")):
            text = file.read_bytes().replace(b"\0", b"") if file.is_file() else b""
            if IMPORTS_US.search(text) and b"World" in text:
                yield file.resolve()


def _file_of(place: str, project: Project) -> Path:
    as_module = f"{place.replace('.', '/')}.py"
    for file in (Path(place), project.root / as_module, scenarios_folder(project) / as_module):
        if file.is_file():
            return file.resolve()
    raise TestdriverError(f"--world: there is no file {place}. Write it as path/to/file.py::Name.")
