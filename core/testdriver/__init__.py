"""End-to-end tests that absorb changes of surface and escalate changes of behaviour."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from testdriver.database.world import DatabaseWorld
    from testdriver.errors import TestdriverError
    from testdriver.evidence.blobs import Blob
    from testdriver.intent.action import Action, Ref
    from testdriver.intent.actor import Actor, Login, Secret
    from testdriver.intent.claims import UseCase
    from testdriver.intent.normalize import renumber, unordered
    from testdriver.intent.scenario import Scenario
    from testdriver.intent.state import State
    from testdriver.intent.world import Mutant, World
    from testdriver.processes import free_port, serve

__all__ = [
    "Action",
    "Actor",
    "Blob",
    "DatabaseWorld",
    "Login",
    "Mutant",
    "Ref",
    "Scenario",
    "Secret",
    "State",
    "TestdriverError",
    "UseCase",
    "World",
    "free_port",
    "renumber",
    "serve",
    "unordered",
]

_HOMES = {
    "database.world": ("DatabaseWorld",),
    "errors": ("TestdriverError",),
    "evidence.blobs": ("Blob",),
    "intent.action": ("Action", "Ref"),
    "intent.actor": ("Actor", "Login", "Secret"),
    "intent.claims": ("UseCase",),
    "intent.normalize": ("renumber", "unordered"),
    "intent.scenario": ("Scenario",),
    "intent.state": ("State",),
    "intent.world": ("Mutant", "World"),
    "processes": ("free_port", "serve"),
}

if not TYPE_CHECKING:  # or a type checker would take any misspelt name

    def __getattr__(name: str) -> object:
        """Loaded on first use: `--help`, the pytest plugin and the verifiers need none of it."""
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"testdriver.{home}"), name)
        raise AttributeError(f"module 'testdriver' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
