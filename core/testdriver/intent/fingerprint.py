"""The intent fingerprint (rule 9): all that a scenario means, and nothing of how it is done."""

import ast
import inspect
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from types import FunctionType
from typing import Any

from testdriver.evidence.record import digest
from testdriver.evidence.redaction import scrub
from testdriver.evidence.run import Intent
from testdriver.intent import syntax
from testdriver.intent.action import Step
from testdriver.intent.claims import Claim
from testdriver.intent.scenario import Scenario
from testdriver.intent.sources import is_project_file, tree_of
from testdriver.intent.tracing import Trace
from testdriver.intent.world import World, overrides

_WORLD_METHODS = ("reset", "record", "enforcement", "whoami", "normalize", "settle", "is_read")
_NOT_INTENT = {"base_url", "launch", "version", "teardown", "mutants", "vocabulary"}


def intent_of(scenario: Scenario, root: Path) -> Intent:
    world = scenario.world
    traces: dict[str, Trace] = {}

    def part(name: str) -> Trace:
        return traces.setdefault(name, _trace(scenario, root))

    def claim(kind: str, checked: Claim) -> None:
        trace = part(f"{kind} {checked.name}")
        within = f", within {checked.within:g} s" if checked.within else ""
        if (heading := f"# provenance: {checked.provenance}{within}") not in trace.texts:
            trace.note(heading)
        trace.value(checked.check)

    cast = part("actors")
    for actor in sorted(scenario.actors, key=lambda actor: actor.name):
        login = actor.login
        how = cast.value([login.username, bool(login.totp), login.call]) if login else "no login"
        cast.note(f"{actor.name}: {how}, headers {sorted(actor.headers)}")

    steps = part("steps")
    for number, step in enumerate(scenario.steps, 1):
        action = step.action
        verb = f"{step.kind}, unlike {step.unlike.name}," if step.unlike else step.kind
        given = steps.arguments(step.arguments, step.site)
        steps.note(f"{step.actor.name} {verb} {action.goal!a} ({given})")
        if step.kind != "opens":
            how_known = part(f"action {action.goal}")
            how_known.note(f"# idempotent: {action.idempotent}, over HTTP: {bool(action.call)}")
            how_known.data.append(how_known.value([action.effect, action.call]))
        for checked in step.claims:
            uses = part("claims of each step")
            uses.note(
                f"{number}: {checked.name}({uses.arguments(checked.arguments, checked.site)})"
            )
            claim("claim", checked)
    for invariant in scenario.use_case.invariants:
        claim("invariant", invariant)

    part("masks").note("\n".join(sorted(set(world.ignore))))
    for method in _WORLD_METHODS:
        if overrides(world, method):
            _trace_member(world, method, part(f"world {method}"))
    for name, value in world._declared().items():
        if getattr(value, "__self__", None) is world:
            _trace_member(world, name, part(f"world {name}"))
        elif value:
            part(f"world {name}").note(part(f"world {name}").value(value))

    parts = {name: digest(trace.data) for name, trace in sorted(traces.items())}
    texts = {name: scrub("\n".join(trace.texts)) for name, trace in traces.items()}
    return Intent(fingerprint=digest(parts), parts=parts, texts=texts)


def digest_of(function: Callable[..., object] | None, scenario: Scenario, root: Path) -> str:
    trace = _trace(scenario, root)
    trace.value(function)
    return digest(trace.data)


def step_key(step: Step, scenario: Scenario, root: Path) -> str:
    """A remembered path is for one step: other arguments may need other controls."""
    trace = _trace(scenario, root)
    given = trace.arguments(step.arguments, step.site)
    who = f"{step.actor.name}, unlike {step.unlike.name}" if step.unlike else step.actor.name
    return digest([who, step.action.goal, given, trace.data])


def fixed_arguments(step: Step | Claim, scenario: Scenario, root: Path) -> dict[str, Any]:
    """Those that the fingerprint holds by value, so that generated code may spell them out."""
    trace = _trace(scenario, root)
    return {
        name: value
        for name, value in step.arguments.items()
        if isinstance(value, str | int | float)
        and trace.arguments({name: value}, step.site) == f"{name}={value!a}"
        and scrub(str(value)) == str(value)
    }


def _trace(scenario: Scenario, root: Path) -> Trace:
    return Trace(getattr(scenario.world, "base_url", ""), [Path(scenario.file).parent, root])


def _trace_member(world: World, first: str, trace: Trace) -> None:
    """Trace a method, and then each member of the world that traced code mentions."""
    done = {*_NOT_INTENT, *world._addresses}
    classes = list(_project_classes(world))
    trace.attributes.add(first)
    while waiting := sorted(trace.attributes - done):
        name = waiting[0]
        done.add(name)
        if name in _WORLD_METHODS and name in vars(world):
            trace.value(vars(world)[name])
        for kind, definition, file in classes:
            member = vars(kind).get(name)
            member = getattr(member, "fget", None) or getattr(member, "__func__", member)
            if isinstance(member, FunctionType):
                trace.function(member)
            for statement in definition.body:
                if not isinstance(statement, ast.FunctionDef):
                    if (name,) in syntax.stored(statement):
                        trace.code(statement, file)
                        trace.attributes |= {use[0] for use in syntax.free_uses(statement)}
                elif statement.name == "__init__":
                    _trace_assignments(world, name, statement, file, trace)
                elif statement.name == name and not isinstance(member, FunctionType):
                    trace.code(statement, file)
            if name in getattr(kind, "__dataclass_fields__", ()):
                _trace_given(world, {name}, trace)


def _trace_assignments(
    world: World, name: str, init: ast.FunctionDef, file: str, trace: Trace
) -> None:
    parameters = {part.arg for part in ast.walk(init.args) if isinstance(part, ast.arg)}
    for statement in init.body:
        if any(stored[1:2] == (name,) for stored in syntax.stored(statement)):
            trace.code(statement, file, skip=parameters)
            _trace_given(world, {use[0] for use in syntax.free_uses(statement)}, trace)


def _trace_given(world: World, names: set[str], trace: Trace) -> None:
    values, named, site = world._made_with
    bound = inspect.signature(type(world).__init__).bind(world, *values, **named)
    bound.apply_defaults()
    given = dict(list(bound.arguments.items())[1:])
    used = {name: value for name, value in given.items() if name in names - _NOT_INTENT}
    if used:
        trace.note(trace.arguments(used, site))


def _project_classes(world: World) -> Iterator[tuple[type, ast.ClassDef, str]]:
    for kind in type(world).__mro__:
        file = _file_of(kind, world)
        if file and is_project_file(file):
            for node in _classes(tree_of(file)):
                if node.name == kind.__name__:
                    yield kind, node, file


@lru_cache(maxsize=256)
def _classes(tree: ast.Module) -> list[ast.ClassDef]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]


def _file_of(kind: type, world: World) -> str | None:
    for member in vars(kind).values():
        if isinstance(member, FunctionType) and member.__module__ == kind.__module__:
            file = inspect.unwrap(member).__code__.co_filename
            if not file.startswith("<"):
                return str(file)
    try:
        return inspect.getsourcefile(kind)
    except (TypeError, OSError):  # built in, or its module has made way for a namesake
        return world._made_with[2].file if kind is not object else None
