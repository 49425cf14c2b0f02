"""Rule 3, where a redesign has moved the path: a second route must not hide a broken first one.

If the page where the path broke off has several new ways on, a write behind one is held back
until the others have been looked into. A control there that should write and cannot is reported.
"""

from dataclasses import replace

from testdriver.realize.fingerprints import place_of
from testdriver.realize.frontier import Frontier, Node
from testdriver.realize.scene import Proposal
from testdriver.realize.search import NotFound, Search
from testdriver.realize.traffic import nothing
from testdriver.realize.trail import Step, Taken

_MOST_DOORS = 4
_MOVES_BEHIND_A_DOOR = 6  # besides the remembered ones, or a long form would seem broken
_DEAREST_BEHIND_A_DOOR = 0.6


class SurveyingSearch(Search):
    def run(self, *, forward_only: bool = False) -> Taken:
        self._fork = self.walk.steps
        self._doors: list[Node] = []
        self._at_the_fork = self.walk.view.labels
        self._hidden_at_the_fork: set[int] = set()
        self._surveying = False
        self._cleared: Node | None = None
        return super().run(forward_only=forward_only)

    def _push(self, cost: float, steps: tuple[Step, ...], proposal: Proposal | None) -> None:
        if self._surveying and proposal and self._strays(proposal):
            return
        super()._push(cost, steps, proposal)
        if steps == self._fork:
            self._hidden_at_the_fork |= self.must_use.keys()
            step = proposal and proposal.step
            if step and step.recalls is not None and step.control and not step.control.shown:
                self._hidden_at_the_fork.add(step.recalls)
        if steps == self._fork and proposal and self._is_new_door(proposal):
            self._doors.append(Node(cost, 0, steps, proposal))

    def _strays(self, proposal: Proposal) -> bool:
        """Behind a door: a long shot, or a tab or a link that every page has."""
        control = proposal.step.control
        everywhere = control and control.in_navigation and control.label in self._at_the_fork
        return proposal.cost > _DEAREST_BEHIND_A_DOOR or bool(everywhere)

    def _is_new_door(self, proposal: Proposal) -> bool:
        control = proposal.step.control
        if not (self.memory.moves and control and proposal.step.op == "click"):
            return False
        if proposal.step.recalls is not None or proposal.step.works_a_field:
            return False
        if control.name.isdigit() and not proposal.step.binds:
            return False  # another page of the same list
        if (
            control.column or (control.anchor and control.role == "clickable")
        ) and not proposal.step.binds:
            return False  # the row of something else
        if not (control.shown or proposal.step.binds):
            return False
        if self.walk.view.ids_added_by(control) and not proposal.step.binds:
            return False  # the page of something else
        lost = self.memory.moves[self.memory.first].target
        is_a_long_shot = proposal.cost > _DEAREST_BEHIND_A_DOOR and control.navigates
        if lost and lost.row and is_a_long_shot and not proposal.step.binds:
            return False  # a row's command has not become a link that says nothing of the goal
        looks = (
            proposal.permit is nothing
            and not control.submits
            and control.role not in ("text", "combobox")
        )
        return (
            looks
            and not (control.in_navigation or (control.in_banner and control.role == "menuitem"))
            and not self.memory.strangers(self.walk.view, control)
        )

    def _is_new(self, node: Node, step: Step) -> bool:
        return node is self._cleared or super()._is_new(node, step)

    def _try(self, node: Node) -> Taken | None:
        proposal = node.proposal
        self._doors = [door for door in self._doors if door.proposal is not proposal]
        behind_a_door = any(map(_opens_a_way, node.steps[len(self._fork) :]))
        if not (proposal and proposal.permit is not nothing and behind_a_door and self._doors):
            return super()._try(node)
        if self._was_only_folded_away(proposal.step):
            return super()._try(node)
        if not self._would_write(node):
            return None
        self._survey()
        self._cleared = node
        return super()._try(node)

    def _was_only_folded_away(self, step: Step) -> bool:
        """It stood in its row all along, so this is the first route and no second one."""
        if step.recalls != self.memory.first or step.recalls not in self._hidden_at_the_fork:
            return False
        is_at_home = self.memory.moves[step.recalls].place == place_of(
            self.walk.view, self.walk.brief
        )
        return is_at_home and bool(step.binds)

    def _would_write(self, node: Node) -> bool:
        """Make the move with its write held back."""
        proposal = node.proposal
        assert proposal
        step = proposal.step
        should_write = step.arms and proposal.permit is not nothing and self._says_the_goal(step)
        decisive = proposal.decisive or bool(self._surveying and should_write)
        super()._try(replace(node, proposal=replace(proposal, permit=nothing, decisive=decisive)))
        last = self.walk.trail[-1:]
        return any(
            proposal.permit(sent) for t in last if t.step is proposal.step for sent in t.held
        )

    def _says_the_goal(self, step: Step) -> bool:
        """A guess that leads to some other form shows no broken route."""
        control, memory = step.control, self.memory
        if control is None or not control.shown or control.role == "text":
            return False
        stance = memory.aim.stance(control, memory.writer_name)
        is_known = stance.names_it or stance.commits or step.recalls is not None
        return is_known or not memory.aim.has_words(control)

    def _survey(self) -> None:
        frontier, committed, hidden = self._frontier, self.committed, self.must_use
        doors, self._doors, self._surveying = sorted(self._doors)[:_MOST_DOORS], [], True
        half_filled = self._half_filled
        for door in doors:
            self._half_filled = set()  # two doors may lead to one form: each is followed to its end
            self._frontier, self.committed, self.must_use, works = Frontier(door), False, {}, False
            new_moves = 0
            for _ in range(_MOVES_BEHIND_A_DOOR + len(self.memory.pending)):
                if self._frontier and not works and new_moves < _MOVES_BEHIND_A_DOOR:
                    node = self._frontier.pop()
                    new_moves += not node.proposal or node.proposal.step.recalls is None
                    works = self._would_write(node)
            newly_hidden = self.must_use.keys() - hidden.keys() - self._hidden_at_the_fork
            if (self.committed or newly_hidden) and not works:
                self.notes.append("one route to the goal is broken, and another is no excuse")
                raise NotFound
        self._frontier, self.committed, self.must_use = frontier, committed, hidden
        self._half_filled, self._surveying = half_filled, False


def _opens_a_way(step: Step) -> bool:
    """A new link, tab or menu, as against a button that only works the form."""
    control = step.control
    if control is None or step.op != "click" or step.recalls is not None:
        return False
    if step.works_a_field:  # a thing's own name may open it, as well as choose it
        return bool(control.anchor) and not (control.form or control.in_menu or control.popup)
    return control.navigates or control.popup or control.role == "tab" or not control.form
