"""A best-first search for the next write, with every write that the gate refuses held back."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from testdriver.realize.errors import Doubt, Stuck
from testdriver.realize.gate import Standing
from testdriver.realize.page.trail import Attempt, Step, Taken
from testdriver.realize.page.view import View
from testdriver.realize.path.situation import Situation
from testdriver.realize.search import branching
from testdriver.realize.search.arriving import take_in_the_page
from testdriver.realize.search.candidates import candidates
from testdriver.realize.search.doors import Doors
from testdriver.realize.search.frontier import Frontier, Node, Steps
from testdriver.realize.search.journal import Found, Journal
from testdriver.realize.search.presses import Atlas
from testdriver.realize.search.scoring import LIMITS, Candidate
from testdriver.realize.walk import Walk

Audit = Callable[[Sequence[Taken], Sequence[Attempt]], Stuck | None]


@dataclass
class Terms:
    """What the searches of one action share."""

    moves: int = 80
    seconds: float = 240  # only a backstop, so that a busy machine gives the same answer
    atlas: Atlas = field(default_factory=dict)
    ruled_out: frozenset[str] = frozenset()  # plans whose rehearsal brought no effect
    rehearses: bool = False
    tell: Callable[[str], object] = lambda progress: None


class Search:
    def __init__(self, walk: Walk, terms: Terms, journal: Journal, audit: Audit) -> None:
        self.walk, self.terms, self.journal, self._audit = walk, terms, journal, audit
        self.found: list[Found] = []
        self._frontier, self._doors = Frontier(), Doors(walk)
        self._behind: list[View] = []  # what these showed is not to be gone back to
        self._is_surveying = False
        self._last_move = journal.moves + terms.moves
        self._deadline = time.monotonic() + terms.seconds

    def run(self, *, since: View | None = None, patience: int | None = None) -> bool:
        """Returns whether the write was made. Else `found` has the plans that were held."""
        walk, steps = self.walk, self._doors.fork
        if not walk.trail and walk.view.is_shut:
            walk.eyes.dismiss()
        self._behind = [since] if since else []
        self._end_within(patience)
        for taken in (*walk.here.unsent, *(each.taken for each in walk.attempts[-1:])):
            self._frontier.rule_out(taken.step, taken.before)
        self._expand(steps, 0)
        for kept in range(0 if since or patience else len(steps)):
            cost = LIMITS["going_back"] + LIMITS["each_move_back"] * (len(steps) - kept)
            self._frontier.push(cost, steps[:kept], None)
        return self.go_on()

    def go_on(self) -> bool:
        while node := self._next():
            if self._try(node):
                return True
        return False

    def best(self) -> list[Found]:
        """The held plans that no guard objects to, the likeliest first."""
        sound = (each for each in self.found if not self._objection(each))
        return sorted(sound, key=lambda found: (-found.ruling.standing, found.doubt))

    def send(self, found: Found) -> bool:
        """The plan runs once, whole and from its start."""
        self.survey(found.trail)
        if self._objection(found):
            return False
        self.walk.restart(whole=True)
        for taken in found.trail[self.walk.fixed :]:
            self.walk.take(taken.step, cleared=True)
        if self.walk.steps:  # its link has only led to a question
            self._frontier.nodes, self.found = [], []
            self._last_move = self.journal.moves + int(LIMITS["patience_of_a_good_plan"])
            self._expand(self.walk.steps, 0)
        return not self.walk.steps

    def survey(self, trail: Sequence[Taken]) -> None:
        """Look through the doors that `trail` passes by, so that the guards are shown them too."""
        doors, frontier, found = self._doors.passed_by(trail), self._frontier, self.found
        self._doors.forget()
        self._is_surveying = True
        for door in doors:
            self._frontier, self.found, moves = Frontier(door), [], 0
            while self._frontier.nodes and not self.found and moves < LIMITS["moves_behind_a_door"]:
                self._frontier.take(node := min(self._frontier.nodes))
                step = node.step
                moves += not (step and (step.recalls is not None or step.works_a_field))
                self._try(node)
            found += filter(_is_the_old_write, self.found)
        self._frontier, self.found, self._is_surveying = frontier, found, False

    def _next(self) -> Node | None:
        node, journal = self._frontier.cheapest(self.walk.steps), self.journal
        if node is None or (self.found and node.cost > 1):
            return None
        if time.monotonic() > self._deadline:
            journal.ran_out = "search_seconds"
            return None
        is_free = node.is_remembered and node.steps == self.walk.steps
        if journal.moves >= self._last_move and not is_free:
            journal.ran_out = "search_moves" if journal.moves >= self.terms.moves else ""
            return None
        self._frontier.take(node)
        return node

    def _try(self, node: Node) -> bool:
        walk, candidate = self.walk, node.candidate
        self._doors.opened(node)
        if candidate and not self._frontier.visit_move(node.steps, candidate.step):
            return False
        try:
            walk.go_back(node.steps)
            if candidate is None:
                self._revisit(node)
                return False
            told = set(walk.here.progress.bound)
            self.journal.moves += not (node.is_remembered or self._is_surveying)
            self.terms.tell(f"move {self.journal.moves} on {walk.view.path}: {candidate.step}")
            taken = walk.make(candidate.step, veto=self._must_wait)
        except Doubt:
            raise
        except Stuck as stuck:
            walk.tab.require_browser()
            self.journal.tried(candidate, str(stuck))
            self._end_if_broken()
            return False
        self.journal.tried(candidate, taken, walk.refused)
        if taken.acted or self._needs_no_write(taken):
            return True
        if (found := self._held(taken)) and found.ruling.sends and not self._is_surveying:
            return self.send(found)
        self._end_if_broken()
        self._go_deeper(node, taken, told)
        return False

    def _go_deeper(self, node: Node, taken: Taken, told: set[str]) -> None:
        """`told` is what the app had been told before the move."""
        walk, now = self.walk, taken.progress.bound.keys()
        if branching.did_nothing(taken):
            walk.trail.pop()
            self._frontier.did_nothing(node)
        elif branching.leads_on(taken, was_refused=bool(walk.refused)):
            is_sure = node.step is not None and node.step.cost < LIMITS["fresh_start"]
            cost = 0 if is_sure and now - told else node.cost
            if len(walk.steps) < LIMITS["deepest"]:
                self._expand(walk.steps, cost + LIMITS["losing_an_argument"] * bool(told - now))

    def _held(self, taken: Taken) -> Found | None:
        refused = self.walk.refused
        if not refused or refused[1].standing is Standing.UNRELATED:
            return None
        found = Found.of(self.walk, *refused)
        if found.key in self.terms.ruled_out or any(found.key == each.key for each in self.found):
            return None
        self.found.append(found)
        if not self._is_surveying and found.ruling.standing > Standing.PARTIAL:
            self._end_within(self._patience_after(found, taken.step))
        return found

    def _patience_after(self, found: Found, last: Step) -> int:
        """How many more moves may look for a better plan."""
        if found.ruling.sends:
            return int(LIMITS["patience_of_a_weak_plan"])
        is_guessed = any(step.guessed for step in self.walk.steps)
        if last.recalls == self.walk.memory.writer and not (is_guessed or self._objection(found)):
            return 0  # nothing is better than the old control
        kind = "weak" if found.doubt > LIMITS["weak"] else "good"
        return int(LIMITS[f"patience_of_a_{kind}_plan"])

    def _must_wait(self, trail: Sequence[Taken]) -> bool:
        if not self.walk.is_whole or self._is_surveying or self._doors.passed_by(trail):
            return True
        return self._audit(trail, self.walk.attempts) is not None

    def _objection(self, found: Found) -> Stuck | None:
        objection = self._audit(found.trail, self.walk.attempts)
        self.journal.objection = objection or self.journal.objection
        return objection

    def _needs_no_write(self, taken: Taken) -> bool:
        """A file has come, or the remembered path never sent anything."""
        here, step, sightings = self.walk.here, taken.step, self.walk.tab.sightings
        if self._is_surveying or taken.held or here.missing(None, {}):
            return False
        if step.arms and (sightings.promised or sightings.downloads):
            return True
        old = here.memory.old
        if step.recalls != here.memory.writer or step.guessed or old.writes:
            return False
        asks = any(here.confirms(control) for control in taken.fresh if control.role == "button")
        return not asks and (old.inert or not taken.inert)

    def _end_if_broken(self) -> None:
        """Once a control that should work does not, no other route will be accepted."""
        last = self.walk.attempts[-1:]
        if last and (last[0].failure or last[0].taken.fizzled) and self._audit((), last):
            self._end_within(int(LIMITS["patience_of_a_good_plan"]))

    def _end_within(self, moves: int | None) -> None:
        if moves is not None and not self._is_surveying:
            self._last_move = min(self._last_move, self.journal.moves + moves)

    def _revisit(self, node: Node) -> None:
        self._expand(node.steps, node.cost)

    def _expand(self, steps: Steps, cost: float) -> None:
        walk = self.walk
        if not walk.is_home(walk.view.url):
            return
        take_in_the_page(walk, self.terms.atlas, is_new=walk.view.place not in self.journal.pages)
        if not self._frontier.visit_page(here := walk.here, steps):
            return
        offered = self._candidates(here)
        if all(each.step.cost > LIMITS["sure"] for each in offered) and walk.eyes.read_tooltips():
            offered = self._candidates(here := walk.here)
        self.journal.saw(here, offered)
        for each in (each for each in offered if self._is_worth_a_node(each.step, here)):
            total = cost * LIMITS["fade"] + each.step.cost + LIMITS["step"]
            total += LIMITS["wandering"] * branching.idle_pages(here, each.step)
            if sooner := self._frontier.offered_sooner(steps, each.step, here):
                sooner.cost = min(sooner.cost, total)
            elif (node := self._frontier.push(total, steps, each, here)) and not self._is_surveying:
                self._doors.notice(node, here)

    def _candidates(self, here: Situation) -> list[Candidate]:
        return candidates(here, self.terms.atlas)

    def _is_worth_a_node(self, step: Step, here: Situation) -> bool:
        control = step.control
        if control is None:
            return True
        if self._frontier.is_ruled_out(step, here.view):
            return False
        if control.navigates and step.rung != "replay" and not self.walk.is_home(control.href):
            return False
        if self._is_surveying and not branching.is_behind_a_door(step, control, here):
            return False
        return branching.is_a_branch(step, control, here, self._behind)


def _is_the_old_write(found: Found) -> bool:
    """Then it is a better plan than the one for whose sake its door was opened."""
    return found.ruling.standing is Standing.SAME and found.doubt <= LIMITS["weak"]
