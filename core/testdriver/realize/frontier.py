"""The moves that a search has yet to try, and which of them goes next."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from itertools import count
from math import inf

from testdriver.realize.scene import Proposal
from testdriver.realize.trail import Reason, Step

_RESTART = 0.15
_DEAREST = 1.9
_ANOTHER_ORDER = 0.55
_PATIENCE = 14  # moves


@dataclass(order=True)
class Node:
    cost: float
    order: int
    steps: tuple[Step, ...] = field(compare=False)
    proposal: Proposal | None = field(compare=False)


class Frontier:
    def __init__(self, *nodes: Node) -> None:
        self._nodes = list(nodes)
        self._order = count()
        self._waited = 0

    def __bool__(self) -> bool:
        return bool(self._nodes)

    @property
    def least_cost(self) -> float:
        return min((node.cost for node in self._nodes), default=inf)

    def clear(self) -> None:
        self._nodes.clear()

    def push(self, cost: float, steps: tuple[Step, ...], proposal: Proposal | None) -> None:
        if cost <= _DEAREST:
            # Later nodes win ties, which keeps the search on the page that it is on.
            self._nodes.append(Node(round(cost, 3), -next(self._order), steps, proposal))

    def pop(self) -> Node:
        return self._without(min(self._nodes))

    def pop_near(self, here: tuple[Step, ...]) -> Node:
        """The cheapest node, or one nearly as cheap that saves opening the start page again."""
        within = self.least_cost + _RESTART
        near = [n for n in self._nodes if n.steps == here and n.cost <= within + _slack(n)]
        return self._without(min(near or self._nodes))

    def stop_waiting(self, *, is_late: bool) -> None:
        """A weak plan waits for a better one, but not until the budget is gone."""
        weak = (node for node in self._nodes if node.proposal and node.proposal.weakness)
        best = min(weak, default=None)
        self._waited += best is not None
        if best and best.proposal and (is_late or self._waited > _PATIENCE):
            best.cost -= best.proposal.weakness
            best.proposal = replace(best.proposal, weakness=0)

    def put_off_other_orders(self, steps: tuple[Step, ...], forms: Collection[int]) -> None:
        """Once a form is complete, there is little to gain from filling it in another order."""
        for node in self._nodes:
            on_the_way = all(a is b for a, b in zip(node.steps, steps, strict=False))
            step = node.proposal and node.proposal.step
            if step and on_the_way and step.works_a_field and step.control:
                if step.control.form in forms:
                    node.cost = max(node.cost, _ANOTHER_ORDER)

    def _without(self, node: Node) -> Node:
        self._nodes = [each for each in self._nodes if each is not node]
        return node


def _slack(node: Node) -> float:
    """A button that may send only the old request is quickly tried, and may end it all."""
    step = node.proposal and node.proposal.step
    if not (step and step.control and step.why is Reason.AS_BEFORE):
        return 0
    ends_a_form = step.control.submits and any(earlier.works_a_field for earlier in node.steps)
    return _RESTART * (3 if ends_a_form else bool(step.binds))
