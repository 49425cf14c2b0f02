"""Where the user wrote a call, so that its arguments can be fingerprinted by their source."""

import inspect
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from testdriver.errors import TestdriverError, did_you_mean


@dataclass(frozen=True)
class CallSite:
    file: str
    end: tuple[int | None, int | None]  # line and column; chained calls share a start, not an end
    local_names: frozenset[str]


def caller() -> CallSite:
    """The call that entered the function that asks."""
    frame = sys._getframe(2)
    code = frame.f_code
    _, end_line, _, end_column = next(islice(code.co_positions(), frame.f_lasti // 2, None))
    local_names = frozenset(code.co_varnames + code.co_freevars + code.co_cellvars)
    return CallSite(code.co_filename, (end_line, end_column), local_names)


def parameters(function: Callable[..., object]) -> list[inspect.Parameter]:
    """Those after the first, which is the state, record, page or session."""
    return list(inspect.signature(function).parameters.values())[1:]


def named_parameters(function: Callable[..., object]) -> dict[str, bool]:
    """Each named parameter, and whether it must be given."""
    return {
        parameter.name: parameter.default is parameter.empty
        for parameter in parameters(function)
        if parameter.kind not in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL)
    }


def takes_any(function: Callable[..., object]) -> bool:
    return any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters(function))


def wanted(function: Callable[..., object], arguments: Mapping[str, Any]) -> dict[str, Any]:
    """A function need only declare the arguments that it uses."""
    names = arguments if takes_any(function) else named_parameters(function)
    return {name: value for name, value in arguments.items() if name in names}


def check_arguments(
    what: str, given: Mapping[str, Any], known: Mapping[str, bool], *, open_ended: bool
) -> None:
    takes = f"It takes {', '.join(known)}." if known else "It takes none."
    missing = [name for name, required in known.items() if required and name not in given]
    for name in given:
        if name not in known and (missing or not open_ended):
            raise TestdriverError(
                f"{what} has no argument {name!r}.{did_you_mean(name, known)} {takes}"
            )
    if missing:
        raise TestdriverError(f"{what} needs {missing[0]}=. {takes}")
