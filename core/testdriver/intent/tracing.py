"""Follows a function into the project's helpers and constants that it uses, by their source."""

import ast
import dataclasses
import enum
import functools
import importlib.util
import inspect
import re
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePath
from types import FunctionType
from typing import Any

from testdriver.intent import syntax
from testdriver.intent.action import Ref
from testdriver.intent.actor import Actor, Secret
from testdriver.intent.callsite import CallSite
from testdriver.intent.claims import Claim
from testdriver.intent.sources import Function, definition_of, is_project_file, tree_of
from testdriver.intent.world import World


class Trace:
    """Collects the meaning of one part of a scenario: `data` to digest, and `texts` to show."""

    def __init__(self, base_url: str, search_path: Iterable[Path] = ()) -> None:
        self.base_url = base_url
        self.search_path = list(search_path)
        self.data: list[Any] = []
        self.texts: list[str] = []
        self.attributes: set[str] = set()  # every attribute name that the code mentions
        self._seen: set[object] = set()

    def note(self, text: str) -> None:
        self.data.append(text)
        self.texts.append(text)

    def code(self, node: ast.AST, file: str, skip: Iterable[str] = ()) -> None:
        if not self._first_time(node):
            return
        reduced = syntax.reduce(node, self.base_url)
        self.data.append(syntax.as_data(reduced))
        self.texts.append(ast.unparse(ast.fix_missing_locations(reduced)))
        for part in ast.walk(reduced):
            if isinstance(part, ast.Attribute):
                self.attributes.add(part.attr)
            elif isinstance(part, ast.Import | ast.ImportFrom):  # an import inside a function
                for alias in part.names:
                    self._imported(part, alias, (), file)
        for name in syntax.free_uses(reduced, frozenset(skip)):
            self.name(name, file)

    def name(self, name: tuple[str, ...], file: str) -> None:
        """Add every top-level statement of `file` that binds or changes `name`."""
        if not self._first_time((name, file)):
            return
        for statement in tree_of(file).body:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                for alias in statement.names:
                    if alias.name == "*":
                        self._imported(statement, ast.alias(name[0]), name[1:], file, star=True)
                    elif (alias.asname or alias.name.partition(".")[0]) == name[0]:
                        self._imported(statement, alias, name[1:], file)
            elif name[0] in _bound_by(statement) and not _is_main_guard(statement):
                if not self._is_library_call(statement, name[0], file):
                    self.code(statement, file)

    def value(self, value: Any) -> str:
        """Describe a value, following any code in it."""
        if isinstance(value, str):
            return ascii(syntax.portable(value, self.base_url))
        if value is None or isinstance(value, bool | int | float | bytes | Secret | enum.Enum):
            return ascii(value)
        if isinstance(value, Mapping):
            pairs = sorted(value.items(), key=lambda pair: ascii(pair[0]))
            return "{" + ", ".join(f"{self.value(k)}: {self.value(v)}" for k, v in pairs) + "}"
        if isinstance(value, list | tuple):
            return "[" + ", ".join(map(self.value, value)) + "]"
        if isinstance(value, set | frozenset):
            return "{" + ", ".join(sorted(map(self.value, value))) + "}"
        if isinstance(value, PurePath | Actor):
            return f"<{value.name}>"
        if isinstance(value, Ref):
            return f"Ref({self.value(value.resolve)})"
        if isinstance(value, Claim):
            return self.value(value.check) + self.value(value.arguments)
        if isinstance(value, functools.partial):
            return self.value([value.func, value.args, value.keywords])
        if inspect.ismethod(value):
            return self.value([value.__func__, value.__self__])
        if isinstance(value, FunctionType):
            self.function(value)
            return value.__name__
        return self._object(value)

    def arguments(self, given: Mapping[str, Any], site: CallSite | None) -> str:
        """By their source where that says all, so that a generated title is no new intent."""
        written = self._keywords_at(site) if site else {}
        described = []
        for name, value in sorted(given.items()):
            if site and name in written and not callable(value):
                self.code(written[name], site.file)
                described.append(f"{name}=…")
            else:
                described.append(f"{name}={self.value(value)}")
        return ", ".join(described)

    def function(self, function: FunctionType) -> None:
        if not self._first_time(function):
            return
        code = function.__code__
        found = definition_of(code) if is_project_file(code.co_filename) else None
        if found is None:
            self.note(f"{function.__module__}.{function.__qualname__}")
            if wrapped := getattr(function, "__wrapped__", None):
                self.value(wrapped)
            return
        node, outer = found
        self.code(_undecorated(node), code.co_filename, skip=code.co_freevars)
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            if name != "__class__":
                self._closed_over(name, cell.cell_contents, outer, code.co_filename)
        # `lambda who=who:` keeps a loop's value in a default, where the source cannot show it.
        if any(isinstance(default, ast.Name) for default in node.args.defaults):
            self.note(self.value(function.__defaults__))

    def _closed_over(self, name: str, value: Any, outer: tuple[Function, ...], file: str) -> None:
        body = [s for function in outer if isinstance(function.body, list) for s in function.body]
        assignments = [s for s in body if name in _bound_by(s)]
        local = {part.arg for f in outer for part in ast.walk(f.args) if isinstance(part, ast.arg)}
        local |= {bound for statement in body for bound in _bound_by(statement)} - {name}
        by_source = assignments and not any(
            isinstance(s, ast.For) or any(use[0] in local for use in syntax.free_uses(s))
            for s in assignments
        )
        if by_source and not callable(value):
            for statement in assignments:
                self.code(statement, file, skip=[name])
        else:
            self.note(f"{name} = {self.value(value)}")

    def _object(self, value: Any) -> str:
        kind = value if isinstance(value, type) else type(value)
        if not self._first_time(id(value)) or isinstance(value, World):
            return kind.__name__
        if wrapped := getattr(value, "__wrapped__", None):
            return self.value(wrapped)
        file = getattr(sys.modules.get(kind.__module__), "__file__", None)
        if file and is_project_file(file):
            self.name((kind.__name__,), file)
        elif kind.__module__ in ("datetime", "decimal", "uuid", "fractions", "re", "builtins"):
            return re.sub(r" at 0x\w+", "", ascii(value))
        if kind is not value and (is_project_file(file) or dataclasses.is_dataclass(value)):
            return kind.__name__ + self.value(getattr(value, "__dict__", {}))
        return kind.__name__

    def _keywords_at(self, site: CallSite) -> dict[str, ast.expr]:
        if not is_project_file(site.file):
            return {}
        tree = tree_of(site.file)
        call = _calls_by_end(tree).get(site.end)
        varying = site.local_names | _loop_names(tree)
        return {
            keyword.arg: keyword.value
            for keyword in (call.keywords if call else ())
            if keyword.arg
            and (uses := [use[0] for use in syntax.free_uses(keyword.value)])
            and varying.isdisjoint(uses)
        }

    def _imported(
        self,
        statement: ast.Import | ast.ImportFrom,
        alias: ast.alias,
        rest: tuple[str, ...],
        file: str,
        *,
        star: bool = False,
    ) -> None:
        folders = [Path(file).parent, *self.search_path]
        if isinstance(statement, ast.Import):
            top = alias.name.split(".")
            parts = [*top, *rest] if alias.asname or not rest else [top[0], *rest]
        else:
            parts = [*filter(None, (statement.module or "").split(".")), alias.name, *rest]
            if statement.level:
                folders = [Path(file).parents[statement.level - 1]]
        for cut in range(len(parts), 0, -1):
            if module := module_file(parts[:cut], folders):
                if parts[cut:]:
                    self.name(tuple(parts[cut:]), module)
                else:  # the module is used as a whole
                    for inner in tree_of(module).body:
                        self.code(inner, module)
                return
        if not star and parts[0] != "testdriver" and self._first_time(tuple(parts)):
            self.data.append(".".join(parts))

    def _is_library_call(self, statement: ast.stmt, name: str, file: str) -> bool:
        """`sys.path.insert(...)` or `os.environ[...] = ...` does not define `sys` or `os`."""
        imports = (s for s in tree_of(file).body if isinstance(s, ast.Import))
        imported = any((a.asname or a.name) == name for s in imports for a in s.names)
        folders = [Path(file).parent, *self.search_path]
        return imported and not module_file([name], folders)

    def _first_time(self, key: object) -> bool:
        fresh = key not in self._seen
        self._seen.add(key)
        return fresh


def module_file(parts: list[str], folders: list[Path]) -> str | None:
    for folder in [*folders, *_folders_of(parts[0])]:
        base = folder.joinpath(*parts)
        for file in (base.with_name(f"{base.name}.py"), base / "__init__.py"):
            if file.is_file() and is_project_file(str(file)):
                return str(file)
    return None


def _folders_of(package: str) -> list[Path]:
    """Where an importable package lives, which may be a `src` folder of the project."""
    try:
        spec = importlib.util.find_spec(package)
    except (ImportError, ValueError):
        return []
    if spec and spec.submodule_search_locations:
        return [Path(folder).parent for folder in spec.submodule_search_locations]
    return [Path(spec.origin).parent] if spec and spec.origin and spec.has_location else []


@functools.lru_cache(maxsize=4096)
def _bound_by(statement: ast.stmt) -> frozenset[str]:
    names = {name[0] for name in syntax.stored(statement)}
    if isinstance(statement, ast.Try | ast.If):
        imports = (s for s in ast.walk(statement) if isinstance(s, ast.Import | ast.ImportFrom))
        names |= {alias.asname or alias.name for s in imports for alias in s.names}
    return frozenset(names)


@functools.lru_cache(maxsize=256)
def _calls_by_end(tree: ast.Module) -> dict[tuple[int | None, int | None], ast.Call]:
    return {(n.end_lineno, n.end_col_offset): n for n in ast.walk(tree) if isinstance(n, ast.Call)}


@functools.lru_cache(maxsize=256)
def _loop_names(tree: ast.Module) -> frozenset[str]:
    loops = [statement for statement in tree.body if isinstance(statement, ast.For | ast.While)]
    return frozenset(name for loop in loops for name in _bound_by(loop))


@functools.lru_cache(maxsize=4096)
def _undecorated(node: Function) -> Function:
    """What a decorator did is in the object that is traced; its line only names the use case."""
    if not isinstance(node, ast.FunctionDef):
        return node
    fields = {**dict(ast.iter_fields(node)), "decorator_list": []}
    return ast.copy_location(ast.FunctionDef(**fields), node)


def _is_main_guard(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and "__name__" in ast.unparse(statement.test)
