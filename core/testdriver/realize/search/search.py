"""A best-first search for the next write, with every write that the gate refuses held back.

A page cannot be copied, so a node is the steps that lead to it, and going to another branch means
opening a page again and repeating them.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import count, takewhile

from testdriver.realize.browser.tab import STARE
from testdriver.realize.errors import Doubt, Stuck
from testdriver.realize.gate import Standing
from testdriver.realize.page.trail import Attempt, Purpose, Step, Taken
from testdriver.realize.page.view import View
from testdriver.realize.path.situation import Situation
from testdriver.realize.search.candidates import candidates
from testdriver.realize.search.journal import Found, Journal
from testdriver.realize.search.presses import Atlas
from testdriver.realize.search.scoring import LIMITS, Candidate
from testdriver.realize.text import fit, words
from testdriver.realize.walk import Walk

Audit = Callable[[Sequence[Taken], Sequence[Attempt]], Stuck | None]


@dataclass(eq=False)
class Node:
    cost: float
    order: int
    steps: tuple[Step, ...]
    candidate: Candidate | None  # else the page is only to be looked at

    def __lt__(self, other: "Node") -> bool:
        return (self.cost, self.order) < (other.cost, other.order)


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
        self._frontier: list[Node] = []
        self._order = count()
        self._seen: set[object] = set()
        self._fork = walk.steps
        self._doors: list[Node] = []
        self._behind: list[View] = []  # what these showed is not to be gone back to
        self._is_surveying = False
        self._last_move = journal.moves + terms.moves
        self._deadline = time.monotonic() + terms.seconds

    def run(self, *, since: View | None = None, patience: int | None = None) -> bool:
        """Returns whether the write was made. Else `found` has the plans that were held."""
        walk, steps = self.walk, self._fork
        if not walk.trail and walk.view.is_shut:
            walk.eyes.dismiss()
        self._behind = [since] if since else []
        self._end_within(patience)
        self._seen |= {
            _move_key(taken.step, taken.before)
            for taken in (*walk.here.unsent, *(each.taken for each in walk.attempts[-1:]))
        }
        self._expand(steps, 0)
        for kept in range(0 if since or patience else len(steps)):
            self._push(0.35 + 0.1 * (len(steps) - kept), steps[:kept], None)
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
            self._frontier, self.found, self._doors = [], [], []
            self._last_move = self.journal.moves + int(LIMITS["patience_of_a_good_plan"])
            self._expand(self.walk.steps, 0)
        return not self.walk.steps

    def survey(self, trail: Sequence[Taken]) -> None:
        """Rule 3: a second route must not hide a broken first one, so the guards are shown both."""
        doors, self._doors = self._other_doors(trail), []
        kept, self._is_surveying = (self._frontier, self._seen, self.found), True
        for door in doors:
            self._frontier, self._seen, self.found, moves = [door], set(), [], 0
            while self._frontier and not self.found and moves < LIMITS["moves_behind_a_door"]:
                self._frontier.remove(node := min(self._frontier))
                step = node.candidate and node.candidate.step
                moves += not (step and (step.recalls is not None or step.works_a_field))
                self._try(node)
        (self._frontier, self._seen, self.found), self._is_surveying = kept, False

    def _next(self) -> Node | None:
        """The cheapest node, or one nearly as cheap that saves opening a page again."""
        here = self.walk.steps
        node = min(
            self._frontier,
            key=lambda n: (n.cost + LIMITS["restart"] * (n.steps != here), n.order),
            default=None,
        )
        if node is None or (self.found and node.cost > 1):
            return None
        is_free = node.steps == here and _is_remembered(node)
        if time.monotonic() > self._deadline or (
            self.journal.moves >= self._last_move and not is_free
        ):
            is_late, is_spent = (
                time.monotonic() > self._deadline,
                self.journal.moves >= self.terms.moves,
            )
            self.journal.ran_out = "search_seconds" if is_late else "search_moves" * is_spent
            return None
        self._frontier.remove(node)
        return node

    def _try(self, node: Node) -> bool:
        walk, candidate = self.walk, node.candidate
        self._doors = [door for door in self._doors if door is not node]
        if candidate and not self._is_new(node, candidate.step):
            return False
        try:
            walk.go_back(node.steps)
            if candidate is None:
                self._revisit(node)
                return False
            told, is_counted = (
                walk.here.progress.bound.keys(),
                not (_is_remembered(node) or self._is_surveying),
            )
            self.journal.moves += is_counted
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
        if taken.inert and not (
            taken.step.works_a_field and (taken.step.op != "click" or _is_marked(taken.step))
        ):
            walk.trail.pop()
        elif _leads_on(taken, walk) and len(walk.steps) < LIMITS["deepest"]:
            now = taken.progress.bound.keys()
            cost = 0 if now - told and candidate.step.cost < 0.3 else node.cost
            self._expand(walk.steps, cost + 0.5 * bool(told - now))
        return False

    def _held(self, taken: Taken) -> Found | None:
        refused = self.walk.refused
        if not refused or refused[1].standing is Standing.UNRELATED:
            return None
        found = Found.of(self.walk, *refused)
        if found.key in self.terms.ruled_out or any(found.key == each.key for each in self.found):
            return None
        self.found.append(found)
        if not self._is_surveying and found.ruling.standing > Standing.PARTIAL:
            is_the_old_control = taken.step.recalls == self.walk.memory.writer and not any(
                s.guessed for s in self.walk.steps
            )
            kind = "weak" if found.doubt > LIMITS["weak"] or found.ruling.sends else "good"
            self._end_within(
                0
                if is_the_old_control and not found.ruling.sends and not self._objection(found)
                else int(LIMITS[f"patience_of_a_{kind}_plan"])
            )
        return found

    def _must_wait(self, trail: Sequence[Taken]) -> bool:
        is_ready = self.walk.is_whole and not (self._is_surveying or self._other_doors(trail))
        return not is_ready or self._audit(trail, self.walk.attempts) is not None

    def _objection(self, found: Found) -> Stuck | None:
        objection = self._audit(found.trail, self.walk.attempts)
        self.journal.objection = objection or self.journal.objection
        return objection

    def _needs_no_write(self, taken: Taken) -> bool:
        """A file has come, or the remembered path never sent anything."""
        walk, step = self.walk, taken.step
        is_told = not (taken.held or walk.here.missing(None, {}))
        never_wrote = step.recalls == walk.memory.writer and not (
            walk.memory.old.writes or step.guessed
        )
        asks = any(
            walk.here.confirms(control) for control in taken.fresh if control.role == "button"
        )
        has_a_file = (
            step.arms and walk.tab.sightings.promised + len(walk.tab.sightings.downloads) > 0
        )
        return (
            is_told
            and not self._is_surveying
            and (
                (never_wrote and not asks and not (taken.inert and not walk.memory.old.inert))
                or has_a_file
            )
        )

    def _end_if_broken(self) -> None:
        """Once a control that should work does not, no other route will be accepted."""
        last = self.walk.attempts[-1:]
        if last and (last[0].failure or last[0].taken.fizzled) and self._audit((), last):
            self._end_within(int(LIMITS["patience_of_a_good_plan"]))

    def _end_within(self, moves: int | None) -> None:
        if moves is not None and not self._is_surveying:
            self._last_move = min(self._last_move, self.journal.moves + moves)

    def _is_new(self, node: Node, step: Step) -> bool:
        """A link is followed once, from wherever it is seen, and a site's menu is opened once."""
        control = step.control
        if not (control and step.op == "click" and control.shown):
            return True
        way = frozenset(each.recalls for each in (*node.steps, step)) - {None}
        key: object = (control.href, frozenset(step.binds), way)
        if not control.navigates:
            key = (control.key, way) if control.popup and control.in_banner else object()
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def _revisit(self, node: Node) -> None:
        self._expand(node.steps, node.cost)

    def _expand(self, steps: tuple[Step, ...], cost: float) -> None:
        walk = self.walk
        if not walk.is_home(walk.view.url):
            return
        self._take_in_the_page()
        here = walk.here
        told = frozenset(
            (name, b.kind == "input", b.naming) for name, b in here.progress.bound.items()
        )
        state = (
            here.view.appearance,
            told,
            here.progress.armed,
            frozenset(s.recalls for s in steps) - {None},
        )
        if state in self._seen:
            return
        self._seen.add(state)
        offered = self._candidates(here)
        if all(each.step.cost > LIMITS["sure"] for each in offered) and walk.eyes.read_tooltips():
            offered = self._candidates(here := walk.here)
        self.journal.saw(here, offered)
        for each in (each for each in offered if self._is_worth_a_node(each, here)):
            total = cost * LIMITS["fade"] + each.step.cost + LIMITS["step"]
            total += LIMITS["wandering"] * _idle_pages(here, each.step)
            if sooner := self._offered_sooner(steps, each.step):
                sooner.cost = min(sooner.cost, total)
                continue
            node = self._push(total, steps, each)
            if node and steps == self._fork and not self._is_surveying and _is_a_door(each):
                self._doors.append(node)

    def _offered_sooner(self, steps: tuple[Step, ...], step: Step) -> Node | None:
        """The same link on the way here, so that a path does not keep its wrong turns."""
        link = step.control
        for node in self._frontier if link and link.navigates else ():
            other, count = node.candidate and node.candidate.step, len(node.steps)
            if not (link and other and other.control and other.control.href == link.href):
                continue
            counts = (s.op == "click" and (s.binds or s.recalls is not None) for s in steps[count:])
            is_as_good = (other.recalls, other.binds.keys()) == (step.recalls, step.binds.keys())
            is_lost = not (step.arms or link.form or link in self.walk.here.fresh or any(counts))
            if node.steps == steps[:count] != steps and is_as_good and is_lost:
                return node
        return None

    def _candidates(self, here: Situation) -> list[Candidate]:
        return candidates(here, self.terms.atlas)

    def _take_in_the_page(self) -> None:
        """Wait for its rows, put away its greeting, scroll to what is wanted, and map it."""
        walk, eyes = self.walk, self.walk.eyes
        is_new = walk.view.place not in self.journal.pages
        if is_new:
            eyes.look(STARE)
        if walk.trail and walk.trail[-1].moved and walk.view.is_shut and _only_greets(walk):
            eyes.dismiss()
        things = [
            slot
            for slot in walk.here.open_slots
            if not (slot.family or walk.memory.is_a_value(slot))
        ]
        if is_new and things and any(control.anchor for control in walk.view.usable):
            if not any(map(walk.here.shows, things)):
                eyes.scroll_until(lambda: any(map(walk.here.shows, things)))
        links = [
            t.step.control.href
            for t in walk.here.unsent
            if t.step.control and t.step.control.navigates
        ]
        texts = (
            text
            for c in walk.view.controls
            if not c.frames_the_page
            for text in (c.name, c.anchor, *(o.label for o in c.options))
        )
        seen = frozenset(words(" ".join(dict.fromkeys(texts)))) if links else frozenset()
        self.terms.atlas |= {link: self.terms.atlas.get(link, frozenset()) | seen for link in links}

    def _is_worth_a_node(self, candidate: Candidate, here: Situation) -> bool:
        """Not if it leaves the app, or was on offer before a press that only opened something."""
        step, last = candidate.step, here.last
        control = step.control
        if control is None or _move_key(step, here.view) in self._seen:
            return control is None
        if control.navigates and not self.walk.is_home(control.href) and step.rung != "replay":
            return False
        if self._is_surveying and (
            step.cost > LIMITS["dearest_door"]
            or (control.frames_the_page and control not in here.fresh)
        ):
            return False
        goes_on = step.purpose in (Purpose.FINISHES, Purpose.ACKNOWLEDGES) and (
            here.belongs_to_entered(control) or not here.entered
        )
        if any(not here.view.is_fresh(control, earlier) for earlier in self._behind):
            return (
                goes_on
                and not any(taken.acted for taken in here.trail[-1:])
                and (
                    step.recalls is not None
                    or bool(here.entered)
                    or Purpose.ACKNOWLEDGES in (step.purpose, last and last.step.purpose)
                )
            )
        only_opened = (
            last
            and last.step.op == "click"
            and not (
                last.step.binds
                or last.acted
                or last.step.recalls is not None
                or last.step.purpose is Purpose.TURNS_THE_PAGE
            )
        )
        is_inside = only_opened and here.fresh and not here.progress.inputs
        return (
            not is_inside
            or control in here.fresh
            or not control.shown
            or step.purpose is Purpose.FINISHES
        )

    def _push(
        self, cost: float, steps: tuple[Step, ...], candidate: Candidate | None
    ) -> Node | None:
        if cost > LIMITS["dearest"]:
            return None
        self._frontier.append(node := Node(round(cost, 3), next(self._order), steps, candidate))
        return node

    def _other_doors(self, trail: Sequence[Taken]) -> list[Node]:
        """Where the path broke off, the new ways on that have not been looked into."""
        new = [taken.step for taken in trail[self.walk.fixed :] if taken.step not in self._fork]
        is_behind_one = any(map(_opens_a_way, new[:-1]))
        was_only_folded = any(
            s.recalls == self.walk.memory.first
            and s.binds
            and s.control
            and any(c.key == s.control.key for v in self.walk.eyes.seen[:1] for c in v.controls)
            for s in new
        )
        return (
            sorted(self._doors)[: int(LIMITS["doors"])]
            if is_behind_one and not was_only_folded
            else []
        )


def _idle_pages(here: Situation, step: Step) -> int:
    """Look wide before deep."""
    if step.binds or step.recalls is not None or not (step.control and step.control.navigates):
        return 0
    idle = takewhile(lambda t: not t.step.binds and t.step.recalls is None, reversed(here.unsent))
    return max(0, sum(taken.moved for taken in idle) - 1)


def _move_key(step: Step, view: View) -> object:
    return view.appearance, step.control and step.control.key, step.op, step.value


def _is_remembered(node: Node) -> bool:
    step = node.candidate and node.candidate.step
    return bool(step and step.recalls is not None and not step.guessed)


def _is_marked(step: Step) -> bool:
    """A value that was chosen already is entered, though nothing changed."""
    return bool(step.control and (step.control.checked or step.control.current))


def _leads_on(taken: Taken, walk: Walk) -> bool:
    """A press that tried to write and also opened something may only have been counting views."""
    if not walk.refused:
        return not (taken.met_an_error_page or _only_renamed_itself(taken))
    opened = [c for c in taken.fresh if c.role != "text" and not c.passing]
    is_a_draft = (
        taken.step.op in ("fill", "select")
        and taken.step.control
        and taken.after.has_submit(taken.step.control)
    )
    return bool(
        is_a_draft
        or (
            opened
            and taken.step.purpose is not Purpose.FINISHES
            and not (taken.step.arms and taken.step.binds and len(opened) < 2)
        )
    )


def _only_renamed_itself(taken: Taken) -> bool:
    """As a switch between light and dark does."""
    step, fresh = taken.step, {control.number for control in taken.fresh}
    is_idle = (
        step.recalls is None and step.purpose is Purpose.OTHER and not (step.binds or step.arms)
    )
    is_all = len(taken.before.usable) == len(taken.after.usable) and not taken.moved
    return is_idle and is_all and step.control is not None and fresh == {step.control.number}


def _only_greets(walk: Walk) -> bool:
    """A page may open with a tour or a notice on top, which says nothing of the goal."""
    here, usable = walk.here, walk.view.usable
    if any(str(c) in walk.eyes.dismissed for c in usable if c.dialog and len(words(c.name)) > 1):
        return True
    said = " ".join(f"{c.dialog} {c.section} {c.name}" for c in usable)
    asks = any(
        c.family != "press"
        or c.role == "combobox"
        or here.stance(c).names_it
        or here.stance(c).commits
        for c in usable
    )
    return not (
        asks or here.progress.armed or any(fit(said, value) for value in here.brief.public.values())
    )


def _is_a_door(candidate: Candidate) -> bool:
    step, features = candidate.step, candidate.features
    is_new = (
        "is_new_since_the_path" in features
        and step.recalls is None
        and step.purpose is Purpose.OTHER
    )
    control = step.control
    is_a_way = control and not (
        control.submits or control.frames_the_page or control.state or control.role == "combobox"
    )
    return bool(
        is_new
        and is_a_way
        and step.cost <= LIMITS["dearest_door"]
        and "was_something_else" not in features
    )


def _opens_a_way(step: Step) -> bool:
    """A new link, tab or menu, as against a button that only works the form."""
    control = step.control
    if (
        control is None
        or step.op != "click"
        or step.recalls is not None
        or step.purpose is not Purpose.OTHER
    ):
        return False
    if step.works_a_field:  # a thing's own name may open it, as well as choose it
        return not (control.form or control.in_menu or control.popup or control.role == "option")
    return control.navigates or control.popup or control.role == "tab" or not control.form
