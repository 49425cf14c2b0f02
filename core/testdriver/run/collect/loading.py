"""Loads scenario files from their source. Python's bytecode cache can serve a stale edit."""

import ast
import importlib
import importlib.util
import sys
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

from testdriver.addresses import keep_off_proxies
from testdriver.errors import LoadError, TestdriverError, is_users_file, users_frame
from testdriver.eventloop import no_running_loop
from testdriver.evidence.record import digest
from testdriver.evidence.redaction import scrub
from testdriver.evidence.run import Intent
from testdriver.intent.fingerprint import intent_of
from testdriver.intent.scenario import Scenario
from testdriver.intent.sources import load_source, source_of, tree_of
from testdriver.project import Project
from testdriver.review.baselines import Baselines


@dataclass(frozen=True)
class Found:
    id: str
    name: str  # its `id=`, or else its variable
    variable: str
    file: Path
    scenario: Scenario

    @property
    def baselines(self) -> Baselines:
        return Baselines(self.file, self.name, self.id)

    def only_claims_differ_from(self, old: Intent, project: Project) -> bool:
        new = intent_of(self.scenario, project.root).parts
        differing = [
            name for name in old.parts.keys() | new.keys() if old.parts.get(name) != new.get(name)
        ]
        return bool(differing) and all(
            name.startswith(("claim", "invariant")) for name in differing
        )


class _FromSource(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        return compile(load_source(self.path), self.path, "exec", dont_inherit=True)


class _Neighbours:
    """Serves the modules beside the scenarios. Two folders may each have a `helpers.py`."""

    def __init__(self) -> None:
        self.folders: list[str] = []
        self.spared: set[str] = set()
        self._loaded: dict[str, str] = {}

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not self.folders or name.partition(".")[0] in sys.stdlib_module_names:
            return None
        if path is not None and name.partition(".")[0] not in self._loaded:
            return None
        spec = PathFinder.find_spec(name, path or self.folders)
        if (
            not spec
            or not spec.origin
            or not spec.origin.endswith(".py")
            or not is_users_file(spec.origin)
            or spec.origin in self.spared
        ):
            return None
        installed = path is None and PathFinder.find_spec(name)
        if installed and installed.origin and not is_users_file(installed.origin):
            return None  # a scenario file named `httpx.py` must not hide the library
        spec.loader = _FromSource(name, spec.origin)
        self._loaded[name] = spec.origin
        return spec

    def move_to(self, folders: list[Path]) -> None:
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)
        wanted = list(dict.fromkeys(map(str, folders)))
        if wanted == self.folders:
            return
        sys.path[:] = [entry for entry in sys.path if entry not in self.folders] + wanted
        self.folders = wanted
        importlib.invalidate_caches()
        for name, origin in list(self._loaded.items()):
            top = PathFinder.find_spec(name.partition(".")[0], wanted)
            if top and top.origin and not origin.startswith(top.origin.removesuffix("__init__.py")):
                del self._loaded[name]
                sys.modules.pop(name, None)


_neighbours = _Neighbours()


def enter_folder(file: Path, project: Project) -> str:
    """Make the file's neighbours importable. Returns its module's name."""
    parts, folder = [file.stem], file.parent
    while (folder / "__init__.py").is_file() and folder.name.isidentifier():
        parts.insert(0, folder.name)
        folder = folder.parent
    _neighbours.move_to([folder, file.parent, project.root])
    return ".".join(parts).removesuffix(".__init__")


def leave_to_pytest(file: Path, project: Project) -> None:
    """Its neighbours are ours to import. The file is pytest's, which rewrites its asserts."""
    keep_off_proxies()
    _neighbours.spared.add(str(file))
    enter_folder(file, project)


def load(file: Path, project: Project) -> list[Found]:
    return scenarios_in(load_module(file, project), file, project)


def load_module(file: Path, project: Project) -> ModuleType:
    keep_off_proxies()  # users make their HTTP clients at import
    try:
        with redirect_stdout(sys.stderr), no_running_loop():  # stdout may be carrying JSON
            return _import(file, enter_folder(file, project))
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # such as SystemExit, or pytest's skip
        raise _explained(error, file, project) from None


def scenarios_in(module: ModuleType, file: Path, project: Project) -> list[Found]:
    named = dict(_scenarios(module, file))
    names = [scenario.id or variable for scenario, variable in named.items()]
    place = project.relative(file)
    for scenario, variable in named.items():
        if not scenario.id and not variable.isidentifier():
            raise LoadError("a scenario in a list or dict needs an id=.", place, scenario.line)
    return [
        Found(scenario.id or f"{place}::{variable}", name, variable, file, scenario)
        for name, (scenario, variable) in zip(names, named.items(), strict=True)
    ]


def unkept(file: Path, kept: Sequence[Found], project: Project) -> Iterator[LoadError]:
    """Scenarios that the file makes and then loses, so that they would never be run."""
    for statement in tree_of(str(file)).body:
        made = getattr(statement, "value", None)
        if isinstance(made, ast.Call) and ast.unparse(made.func).split(".")[-1] == "Scenario":
            lines = range(statement.lineno, (statement.end_lineno or 0) + 1)
            if not any(found.scenario.line in lines for found in kept):
                problem = (
                    "this scenario is not run: it has no variable, or a later line reuses its "
                    "name. Give it one of its own."
                )
                yield LoadError(problem, project.relative(file), statement.lineno)


def _import(file: Path, name: str) -> ModuleType:
    known = sys.modules.get(name)
    if known and getattr(known, "__file__", None) == str(file):
        return known
    if "." in name and name.replace(".", "_").isidentifier():
        return importlib.import_module(name)
    spec = None if known or "." in name else _neighbours.find_spec(name, None)
    if spec is None or spec.origin != str(file):
        name = f"scenario_{digest(str(file))}"  # its own name is taken
        spec = importlib.util.spec_from_file_location(
            name, file, loader=_FromSource(name, str(file))
        )
    assert spec and spec.loader
    if name in sys.modules:
        return sys.modules[name]
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module


def _scenarios(module: ModuleType, file: Path) -> Iterator[tuple[Scenario, str]]:
    """Later pairs win, so a scenario's own variable outranks a list that it is also in."""
    held: list[tuple[object, str]] = []
    for variable, value in vars(module).items():
        if isinstance(value, list | tuple | dict) and not variable.startswith("__"):
            pairs = value.items() if isinstance(value, dict) else enumerate(value)
            held += [(item, f"{variable}[{key!r}]") for key, item in pairs]
    held += [(value, variable) for variable, value in reversed(vars(module).items())]
    own = [
        (s, name) for s, name in held if isinstance(s, Scenario) and Path(s.file).resolve() == file
    ]
    return iter(sorted(own, key=lambda pair: pair[0].line))


def _explained(error: BaseException, file: Path, project: Project) -> LoadError:
    if isinstance(error, SyntaxError) and error.filename and is_users_file(error.filename):
        place = project.relative(Path(error.filename))
        return LoadError(f"SyntaxError: {error.msg}", place, error.lineno, scrub(error.text or ""))
    problem = (
        str(error) if isinstance(error, TestdriverError) else f"{type(error).__name__}: {error}"
    )
    frame = users_frame(error)
    if frame is None or not frame.lineno or not Path(frame.filename).is_file():
        return LoadError(scrub(problem), project.relative(file))
    code = "".join(source_of(frame.filename).split("\n")[frame.lineno - 1 : frame.lineno])
    if isinstance(error, KeyError) and "environ" in code:
        problem = f"the environment variable {error} is not set. Set it, and run again."
    elif isinstance(error, ModuleNotFoundError):
        problem += ". Install it beside testdriver, or correct the name."
    return LoadError(
        scrub(problem), project.relative(Path(frame.filename)), frame.lineno, scrub(code)
    )
