"""Which scenarios must take turns, found by seeing what their worlds use in two processes.

A world may launch its app on a free port and still reset one file. Two workers would then spoil
each other's runs, so the address alone does not tell.
"""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from testdriver.intent.world import World, overrides
from testdriver.processes import is_on_free_port
from testdriver.run.collect.loading import Found, enter_folder
from testdriver.run.equipment import Equipment
from testdriver.run.hosting import address_of
from testdriver.timelimit import time_limit

Uses = Mapping[str, frozenset[str]]  # by scenario: its app's address, its database, its files
_written: list[set[str]] = []


@dataclass(frozen=True)
class Turns:
    """Scenarios that run one after another, and what they share."""

    scenarios: tuple[str, ...]
    shared: tuple[str, ...]


def survey(scenarios: Sequence[Found], equipment: Equipment) -> Uses:
    """Each kind of world that launches its app is launched and reset once."""
    kinds = {found.id: _kind_of(found.scenario.world) for found in scenarios}
    used: dict[object, frozenset[str]] = {}
    for found in scenarios:
        if kinds[found.id] not in used:
            enter_folder(found.file, equipment.project)
            used[kinds[found.id]] = _used_by(found.scenario.world, equipment)
    equipment.host.give_way()
    return {name: used[kind] for name, kind in kinds.items()}


def turns(scenarios: Sequence[str], one: Uses, other: Uses) -> list[Turns]:
    """From the surveys of two workers. The longest first, so that it does not end last."""
    shared = frozenset().union(*one.values()) & frozenset().union(*other.values())
    groups: list[tuple[list[str], frozenset[str]]] = []
    for name in scenarios:
        names, uses = [name], one.get(name, frozenset()) & shared
        for group in [group for group in groups if group[1] & uses] if uses else ():
            groups.remove(group)
            names, uses = group[0] + names, uses | group[1]
        groups.append((names, uses))
    order = {name: number for number, name in enumerate(scenarios)}
    groups.sort(key=lambda group: -len(group[0]))
    return [
        Turns(tuple(sorted(names, key=order.__getitem__)), tuple(sorted(uses)))
        for names, uses in groups
    ]


def _kind_of(world: World) -> object:
    """Instances that were made alike use the same things."""
    address = address_of(world)
    fixed = address and not is_on_free_port(world.base_url)
    return type(world), fixed and address, repr(world._made_with[:2])


def _used_by(world: World, equipment: Equipment) -> frozenset[str]:
    files: set[str] = set()
    if overrides(world, "launch"):
        # What fails here will fail in its run too, and be reported there.
        limit = time_limit(equipment.project.settings.probe_seconds)
        with suppress(Exception, SystemExit), equipment.host.turn(world), _noting(files), limit:
            world.reset()
    ours = equipment.project.private_folder
    places = [equipment.project.relative(Path(f)) for f in files if ours not in Path(f).parents]
    return frozenset(filter(None, [address_of(world), getattr(world, "_shared", None), *places]))


@contextmanager
def _noting(files: set[str]) -> Iterator[None]:
    _listen()
    _written.append(files)
    try:
        yield
    finally:
        _written.pop()


@cache
def _listen() -> None:
    def hear(event: str, values: tuple[object, ...]) -> None:
        if not _written:
            return
        if event == "open":
            flags = values[2] if isinstance(values[2], int) else 0
            path = values[0] if flags & (os.O_WRONLY | os.O_RDWR) else None
        elif event in ("sqlite3.connect", "os.remove", "shutil.rmtree", "os.rename"):
            path = values[event == "os.rename"]
        else:
            return
        if isinstance(path, str | bytes | os.PathLike):
            name = os.fsdecode(path).removeprefix("file:").partition("?")[0]
            if name not in ("", ":memory:", os.devnull) and "__pycache__" not in name:
                _written[-1].add(os.path.realpath(name))

    sys.addaudithook(hear)
