"""End-to-end tests that absorb changes of surface and escalate changes of behaviour."""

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
