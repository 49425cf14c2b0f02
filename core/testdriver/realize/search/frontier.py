"""What a search has yet to try, and what it has tried.

A page cannot be copied, so a node is the steps that lead to it, and going to another branch means
opening a page again and repeating them.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import count

from testdriver.realize.page.trail import Purpose, Step
from testdriver.realize.page.view import View
from testdriver.realize.path.situation import Situation
from testdriver.realize.search.scoring import LIMITS, Candidate

Steps = tuple[Step, ...]
_order = count()


@dataclass(eq=False)
class Node:
    cost: float
    order: int
    steps: Steps
    candidate: Candidate | None  # else the page is only to be looked at
    place: str = ""
    reached: int = 0  # of the things that the goal names, by their pages or by this move

    def __lt__(self, other: "Node") -> bool:
        return (self.cost, self.order) < (other.cost, other.order)

    @property
    def step(self) -> Step | None:
        return self.candidate.step if self.candidate else None

    @property
    def is_remembered(self) -> bool:
        return self.step is not None and self.step.recalls is not None and not self.step.guessed


class Frontier:
    def __init__(self, *nodes: Node) -> None:
        self.nodes = list(nodes)
        self._seen: set[object] = set()
        self._dead: set[object] = set()  # kinds of plain text that did nothing when pressed
        self._presses = Counter[object]()
        self._most_reached = 0

    def push(
        self, cost: float, steps: Steps, candidate: Candidate | None, here: Situation | None = None
    ) -> Node | None:
        if cost > LIMITS["dearest"]:
            return None
        self.nodes.append(node := Node(round(cost, 3), next(_order), steps, candidate))
        if here and candidate:
            pages = {name for name, b in here.progress.bound.items() if b.kind in ("page", "start")}
            node.place, node.reached = here.view.place, len(pages | candidate.step.binds.keys())
            self._most_reached = max(self._most_reached, len(pages))
        return node

    def cheapest(self, here: Steps) -> Node | None:
        """Or one nearly as cheap that saves opening a page again."""

        def effort(node: Node) -> tuple[float, int]:
            restart = LIMITS["restart"] * (node.steps != here)
            return node.cost + restart + self._learned_against(node), node.order

        return min(self.nodes, key=effort, default=None)

    def take(self, node: Node) -> None:
        self.nodes.remove(node)
        self._presses[_press_of(node)] += 1

    def did_nothing(self, node: Node) -> None:
        self._dead |= {_kind_of_text(node)} - {None}

    def _learned_against(self, node: Node) -> float:
        """What the search has found out since the move was weighed."""
        if not node.place or node.step is None or node.step.recalls is not None:
            return 0
        press = _press_of(node)
        return (
            LIMITS["like_dead_text"] * (_kind_of_text(node) in self._dead)
            + LIMITS["pressed_before"] * (self._presses[press] if press else 0)
            + LIMITS["further_from_the_thing"] * (node.reached < self._most_reached)
        )

    def rule_out(self, step: Step, view: View) -> None:
        self._seen.add(_move_key(step, view))

    def is_ruled_out(self, step: Step, view: View) -> bool:
        return _move_key(step, view) in self._seen

    def visit_page(self, here: Situation, steps: Steps) -> bool:
        """Whether it is the first time here, with this much told to the app."""
        bound = here.progress.bound.items()
        told = frozenset((name, each.kind == "input", each.naming) for name, each in bound)
        return self._visit((here.view.appearance, told, here.progress.armed, _recalled(steps)))

    def visit_move(self, steps: Steps, step: Step) -> bool:
        """A link, a site's menu and a site's search are tried once, wherever they are seen."""
        control, way = step.control, _recalled((*steps, step))
        if control and step.purpose is Purpose.FINDS_A_ROW and control.action.startswith("/"):
            scope = frozenset(name for each in steps for name in each.binds)
            return self._visit((control.action, control.field, step.op, step.value, scope, way))
        if control is None or step.op != "click" or not control.shown:
            return True
        if control.navigates:
            return self._visit((control.href, frozenset(step.binds), way))
        if control.popup and control.in_banner:
            return self._visit((control.key, way))
        return True

    def offered_sooner(self, steps: Steps, step: Step, here: Situation) -> Node | None:
        """The same link on the way here, so that a path does not keep its wrong turns."""
        link = step.control
        if link is None or not link.navigates:
            return None
        if step.arms or link.form or link in here.fresh:
            return None
        for node in self.nodes:
            depth = len(node.steps)
            is_on_the_way = node.steps == steps[:depth] != steps
            if is_on_the_way and _is_the_same_link(node.step, step):
                if not any(map(_was_no_wrong_turn, steps[depth:])):
                    return node
        return None

    def _visit(self, key: object) -> bool:
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new


def _move_key(step: Step, view: View) -> object:
    return view.appearance, step.control and step.control.key, step.op, step.value


def _press_of(node: Node) -> object:
    """One that only looks around. A form's button is worth pressing again with other entries."""
    step = node.step
    if step and step.control and step.op == "click" and step.purpose is Purpose.OTHER:
        return None if step.binds else (node.place, step.control.key)
    return None


def _kind_of_text(node: Node) -> object:
    step = node.step
    if step and step.control and step.control.role == "text":
        return step.op, step.value, step.control.shape, step.control.column
    return None


def _recalled(steps: Steps) -> frozenset[int]:
    return frozenset(step.recalls for step in steps if step.recalls is not None)


def _is_the_same_link(one: Step | None, other: Step) -> bool:
    def essence(step: Step) -> object:
        return step.control and step.control.href, step.recalls, step.binds.keys()

    return one is not None and essence(one) == essence(other)


def _was_no_wrong_turn(step: Step) -> bool:
    return step.op == "click" and (bool(step.binds) or step.recalls is not None)
