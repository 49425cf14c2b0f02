"""The ready-made world and actions for a subject that speaks the contract."""

from collections.abc import Callable, Mapping
from typing import Any

import httpx

from testdriver.intent.action import Action
from testdriver.intent.world import World


class ContractWorld(World):
    """`base_url` is where the four endpoints are. `seed` is sent with every reset."""

    def __init__(self, base_url: str, seed: Mapping[str, Any] | None = None) -> None:
        self.base_url = base_url
        self.seed = seed

    def reset(self) -> None:
        self._version = self._ask("POST", "reset", json=self.seed or {}).get("version")

    def record(self) -> Any:
        return self._ask("GET", "record")

    def enforcement(self, sessions: Mapping[str, httpx.Client]) -> Any:
        return self._ask("GET", "enforcement")

    def version(self) -> object:
        return self._version

    def _ask(self, method: str, path: str, **options: Any) -> Any:
        return self.client.request(method, path, **options).raise_for_status().json()


def operation(goal: str, effect: Callable[..., object], *, idempotent: bool = False) -> Action:
    """An action for `/act`. The goal's first word is the operation, and `by=` names the actor."""
    name = goal.partition(" ")[0]

    def call(session: httpx.Client, by: str, **arguments: Any) -> None:
        session.post("act", json={"actor": by, "operation": name, "arguments": arguments})

    return Action(goal, effect, call=call, idempotent=idempotent)
