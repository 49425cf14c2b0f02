"""From tests to files of scenarios. No file that is there already is ever changed."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import count
from pathlib import Path

from testdriver.adopt import naming
from testdriver.adopt.running import run_tests
from testdriver.adopt.witness import Witness
from testdriver.adopt.writing import Adopted, Module, password_variables
from testdriver.errors import TestdriverError
from testdriver.evidence.redaction import keep_secret
from testdriver.files import read_text, write_atomically
from testdriver.project import Project
from testdriver.run.collect.worlds import FoundWorld, scenarios_folder, the_world


@dataclass(frozen=True)
class Written:
    file: Path | None  # where none of its tests was adopted
    tests: Sequence[Adopted]


@dataclass(frozen=True)
class Adoption:
    files: Sequence[Written]
    variables: Sequence[str]  # from which the scenarios read passwords
    absence: str  # why the world took no part, if it did not


def adopt(targets: Sequence[str], world_name: str | None, project: Project) -> Adoption:
    world, folder = the_world(world_name, project), scenarios_folder(project)
    import_from = _module_name(world, folder, project)
    witness = Witness(world.world)
    tests = run_tests(targets, witness, project)
    variables = password_variables(tests)
    for password in variables:
        keep_secret(password)
    files, used = [], set[str]()
    for source in dict.fromkeys(test.file for test in tests):
        module = Module(source, folder, world, import_from, variables)
        for test in (test for test in tests if test.file == source):
            module.add(test)
        file = None
        if any(each.name for each in module.adopted):
            text = module.text()
            free = (f for f in _files(source, folder) if not f.exists() or read_text(f) == text)
            write_atomically(file := next(free), text)
            used |= {variable for variable in variables.values() if f'["{variable}"]' in text}
        files.append(Written(file, module.adopted))
    return Adoption(files, sorted(used), witness.absence)


def _files(source: str, folder: Path) -> Iterator[Path]:
    stem = naming.identifier(
        Path(source).stem.removeprefix("test_").removesuffix("_test"), "adopted"
    )
    spec = find_spec(stem) if stem not in sys.modules else sys.modules[stem].__spec__
    if spec and Path(spec.origin or "").parent != folder:  # it would hide that module
        stem += "_journeys"
    return (folder / f"{stem}{f'_{number}' * (number > 1)}.py" for number in count(1))


def _module_name(world: FoundWorld, folder: Path, project: Project) -> str:
    home = folder if world.file.is_relative_to(folder) else project.root
    if world.file.is_relative_to(home):
        parts = world.file.relative_to(home).with_suffix("").parts
        if all(part.isidentifier() for part in parts):
            return ".".join(parts)
    raise TestdriverError(
        f"Scenarios could not import {project.relative(world.file)}. "
        f"Move the world to {project.relative(folder / 'world.py')}."
    )
