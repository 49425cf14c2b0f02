"""Packs a claim, by value, for a verifier process.

Loading the scenario file again over there would repeat its side effects, and give a generated
constant a second value.
"""

import io
import sys
from collections.abc import Callable, Mapping
from types import CodeType, FunctionType, ModuleType
from typing import Any, NoReturn

import cloudpickle

from testdriver.intent.sources import is_project_file
from testdriver.judge.instrument import instrumented


class LeftBehind:
    """Stands for a connection, lock or process, which cannot go to another process."""

    def __init__(self, kind: str) -> None:
        self._kind = kind

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__"):
            raise AttributeError(name)
        raise RuntimeError(f"a claim sees only the snapshot; use this {self._kind} in a probe")


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, CodeType):
            return self.dispatch_table[CodeType](instrumented(obj))
        known = (
            isinstance(obj, type | FunctionType | ModuleType) or type(obj) in self.dispatch_table
        )
        if not known:
            try:
                obj.__reduce_ex__(self.proto)
            except Exception:
                return LeftBehind, (type(obj).__name__,)
        return super().reducer_override(obj)


def pack(check: Callable[..., object], arguments: Mapping[str, Any]) -> bytes:
    _ship_project_by_value()
    stream = io.BytesIO()
    _Packer(stream).dump((check, dict(arguments)))
    return stream.getvalue()


_considered: dict[str, object] = {}


def _ship_project_by_value() -> None:
    for name, module in list(sys.modules.items()):
        if _considered.get(name) is not module and isinstance(module, ModuleType):
            _considered[name] = module
            if module.__name__ == name and is_project_file(vars(module).get("__file__")):
                cloudpickle.register_pickle_by_value(module)
