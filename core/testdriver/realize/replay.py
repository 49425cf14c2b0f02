"""The ladder for one action: keep the remembered path where it holds, and search for the rest."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from testdriver.evidence.calls import Call
from testdriver.evidence.surface import Move
from testdriver.realize.acknowledging import acknowledgement, asks_again
from testdriver.realize.aim import Aim
from testdriver.realize.detours import refuse_detours
from testdriver.realize.entering import suggestion
from testdriver.realize.expectations import awaited
from testdriver.realize.explaining import why_not_found
from testdriver.realize.follow_ups import as_chip, shutting_a_calendar, shutting_a_hint
from testdriver.realize.guiding import GuidedSearch
from testdriver.realize.impostors import refuse_a_lost_question, refuse_impostors, refuse_turncoats
from testdriver.realize.legibility import bad_labels
from testdriver.realize.memory import Memory, enters
from testdriver.realize.mislabels import refuse_mislabels
from testdriver.realize.outcomes import is_error_page
from testdriver.realize.reenacting import recall
from testdriver.realize.restraints import at_most, checked
from testdriver.realize.retracing import retrace
from testdriver.realize.scene import Proposal, Scene
from testdriver.realize.search import NotFound, Search
from testdriver.realize.surveying import SurveyingSearch
from testdriver.realize.tab import GLANCE, LOOK
from testdriver.realize.targets import Match, closest
from testdriver.realize.text import render
from testdriver.realize.tooltips import read_tooltips
from testdriver.realize.traffic import Permit, everything, nothing
from testdriver.realize.trail import Step, Taken
from testdriver.realize.walk import Unreachable, Walk

_LOADING = 1600  # a timer this short may yet bring the remembered control
_MOST_WRITES = 6


class Ladder:
    def __init__(
        self,
        walk: Walk,
        moves: Sequence[Move],
        *,
        adapt: bool = True,
        avoid: Collection[str] = (),
        bold: bool = False,
    ) -> None:
        self._adapt = adapt or not moves
        self._walk = walk
        self._moves = moves
        self._aim = Aim(walk.brief)
        self._avoid = avoid
        self._bold = bold
        self._early: set[int] = set()  # moves that were made before their turn
        self._waits: dict[int | None, tuple[Call, ...]] = {}  # those that still came true

    def climb(self) -> None:
        walk = self._walk
        plain_text = (m.target for m in self._moves if m.target and m.target.role == "text")
        walk.words += [render(target.name, walk.brief.values) for target in plain_text]
        pressed = (m.target for m in self._moves if m.target and m.op == "click" and not enters(m))
        names = (render(t.name, walk.brief.values) or t.hint * (t.role == "text") for t in pressed)
        walk.old_names = [name.lower() for name in names if name]
        walk.begin(live=bool(self._moves))
        index = 0
        while index < len(self._moves):
            index = self._advance(index)
        if not self._moves:
            self._search(self._memory(0))
        refuse_detours(self._memory(0), walk.attempts, walk.trail)
        refuse_impostors(self._memory(0), walk.trail)
        refuse_mislabels(self._memory(0), walk.trail)
        self._finish()
        walk.tab.traffic.errors += bad_labels(walk.trail, walk.brief)
        for at, taken in enumerate(walk.trail):
            if waits := self._waits.pop(taken.step.recalls, None):
                walk.trail[at] = replace(taken, step=replace(taken.step, waits=waits))

    def _memory(self, index: int) -> Memory:
        return Memory(self._moves, index, self._walk.brief, self._aim)

    def _scene(self, memory: Memory) -> Scene:
        return Scene(self._walk.view, self._walk.trail, self._walk.progress, memory)

    def _advance(self, index: int) -> int:
        """Make remembered move `index`, or repair the path from there. Returns the next index."""
        walk, move, memory = self._walk, self._moves[index], self._memory(index)
        if move.waits and index not in self._waits:
            self._waits[index] = awaited(walk.tab, move.waits, walk.brief.values)
            walk.look()
        if move.op == "visit":
            address = render(move.value, walk.brief.values)
            step = Step("visit", None, address, rung="replay", recalls=index)
            if is_error_page(walk.take(step, everything)) and move is not self._moves[-1]:
                raise Unreachable(f"the address {address} now leads to an error page")
            return index + 1
        if any(taken.step.recalls == index for taken in walk.trail) and index in self._early:
            return index + 1
        recalled = self._await(memory, index)
        if not (recalled and recalled[1].exact) and read_tooltips(walk):
            recalled = recall(memory, index, walk.view)
        if recalled is None and move.binds and move.op == "click":
            walk.scroll_until(lambda: recall(memory, index, walk.view))
            recalled = recall(memory, index, walk.view)
        if recalled is None or not (recalled[1].exact or self._adapt):
            return self._repair(memory)
        step, match = recalled
        if step.op == "click" and self._is_used_up(memory, match):
            return self._repair(memory)  # the opener of a form is not its button too
        is_mere_text = match.control.role == "text" and not match.exact
        if (step.guessed or is_mere_text) and self._adapt:
            return self._repair(memory)  # the one that is meant may be on another page
        if match.control.state == "disabled" and (asked := self._unacknowledged(memory)):
            walk.take(asked.step, nothing)
            return index
        if match.control.state == "disabled" and self._enter_a_later_one(memory, match):
            return index
        if match.control.state == "disabled" and self._is_now_the_writer(memory, match):
            return self._repair(memory)
        scene = self._scene(memory)
        shutting = shutting_a_calendar(scene) or shutting_a_hint(scene)
        if shutting and walk.tab.reach(match.control)["state"] == "covered":
            walk.take(shutting.step, nothing)
            return index
        try:
            permit = checked(scene, self._permit(memory, step, match), step)
            taken = walk.take(step, permit, GLANCE if match.exact else LOOK)
        except Unreachable:
            if not match.control.shown:
                return self._repair(memory)  # perhaps a menu, a tab or a drawer now holds it
            raise
        return self._after(memory, taken, match)

    def _is_used_up(self, memory: Memory, match: Match) -> bool:
        """A question's answer may bear the very name of the button that raised it."""
        target, earlier = self._moves[memory.first].target, self._moves[: memory.first]
        was_pressed_twice = any(
            m.target and target and m.target.shape == target.shape for m in earlier
        )
        is_suspect = not match.exact or not was_pressed_twice
        return is_suspect and self._scene(memory).was_used(match.control)

    def _enter_a_later_one(self, memory: Memory, waiting: Match) -> bool:
        """A field may now wait for one that used to follow it. It must still be used itself."""
        if not (self._adapt and enters(self._moves[memory.first])):
            return False
        for index in sorted(set(range(memory.first + 1, memory.writer)) - self._early):
            later = self._moves[index].op == "select" and recall(memory, index, self._walk.view)
            if later and later[1].exact and not later[1].control.state:
                if later[1].control.form == waiting.control.form:
                    self._early.add(index)
                    self._walk.take(replace(later[0], rung="relocate"), nothing)
                    return True
        return False

    def _is_now_the_writer(self, memory: Memory, match: Match) -> bool:
        """A form that stands open has no opener, and its own button may wait for input."""
        later = memory.first != memory.writer and recall(memory, memory.writer, self._walk.view)
        return bool(later and later[1].control is match.control)

    def _await(self, memory: Memory, index: int) -> tuple[Step, Match] | None:
        """Look for the known control for as long as the page is still loading, and no longer."""
        walk = self._walk
        for _ in range(40):
            recalled = recall(memory, index, walk.view)
            if recalled and recalled[1].exact and recalled[1].control.shown:
                break
            before = walk.view.appearance
            at_rest = walk.tab.settle(_LOADING, seconds=0.1)
            if walk.look().appearance == before and at_rest:
                return recall(memory, index, walk.view)
        return recalled

    def _permit(self, memory: Memory, step: Step, match: Match) -> Permit:
        scene, move = self._scene(memory), self._moves[memory.first]
        expected = bool(move.writes) or memory.first == memory.writer
        if not expected and scene.missing(match.control, step.binds):
            return nothing
        if match.by_place:
            return memory.old_write.is_like
        if (
            match.exact
            or match.identified
            or step.op != "click"
            or scene.stance(match.control).plain
            or scene.is_asked_again(match.control)
        ):
            return at_most(scene, memory.old_write.permit_for(match, is_plain=True), match.control)
        return (
            memory.old_write.is_like
            if not scene.belongs_to_entered(match.control) or not match.control.submits
            else everything
        )

    def _after(self, memory: Memory, taken: Taken, match: Match) -> int:
        walk, index = self._walk, memory.first
        move = self._moves[index]
        if not taken.writes and (move.writes or taken.inert) and not taken.held:
            taken = self._wait_for_reaction(taken)
        if taken.writes:
            ahead = set(self._moves[memory.writer].writes)
            sent = {write.route(walk.brief.public) for write in taken.writes}
            if enters(move) and not move.writes and self._is_still_asked(index + 1):
                return index + 1  # the field saved a draft, and the form goes on
            if ahead & sent and not taken.dialogs:
                refuse_a_lost_question(memory, taken)
            return memory.writer + 1 if move.writes or ahead & sent else index + 1
        if taken.held and not (
            taken.changed and memory.writer > index and self._goes_on(index + 1)
        ):
            steps = [earlier.step for earlier in walk.trail[walk.fixed : -1]]
            walk.go_back(steps)  # it was not what it seemed
            return self._repair(memory)
        self._require_alive(taken, move, match)
        if move.writes and taken.inert:
            walk.forget_last()
            if asked := self._unacknowledged(memory):
                walk.take(asked.step, nothing)
                return index
            walk.trail.append(taken)
        only_drafted = move.op == "fill" and move is not self._moves[-1]
        wrote_as_a_link = move is self._moves[-1] and bool(move.target and move.target.href)
        should_write = move.writes or (wrote_as_a_link and not match.control.navigates)
        if should_write and taken.changed and not only_drafted:
            return self._confirm(memory)
        if move.op == "fill" and move.page != taken.before.signature:
            self._pick_new_suggestion(index + 1)
        return index + 1

    def _unacknowledged(self, memory: Memory) -> Proposal | None:
        """A form or a confirmation may have gained a box to tick, without which it is not sent."""
        scene = self._scene(memory)
        asked = acknowledgement(scene) if self._adapt else None
        box = asked and asked.step.control
        return asked if box and not scene.was_used(box) and (box.required or box.dialog) else None

    def _wait_for_reaction(self, taken: Taken) -> Taken:
        return (
            self._walk.linger(_LOADING)
            if taken.step.op in ("click", "press") or self._moves[taken.step.recalls or 0].writes
            else taken
        )

    def _is_still_asked(self, index: int) -> bool:
        recalled = index < len(self._moves) and recall(self._memory(index), index, self._walk.view)
        return bool(recalled and recalled[1].exact and not recalled[1].control.state)

    def _goes_on(self, index: int) -> bool:
        return recall(self._memory(index), index, self._walk.view) is not None

    def _require_alive(self, taken: Taken, move: Move, match: Match) -> None:
        control = match.control
        if any(s.is_page and (s.status or 0) >= 400 for s in taken.sent) and not move.writes:
            if move is not self._moves[-1]:
                raise Unreachable(f"{control} now leads to an error page")
        inside = (c for c in taken.before.controls if control.number in c.lineage[-3:])
        already = any(c.current or c.expanded or c.checked for c in (control, *inside))
        if taken.inert and move.op == "click" and not (move.inert or move.writes or already):
            if move is not self._moves[-1]:
                raise Unreachable(f"{control} is dead: pressing it did nothing")

    def _pick_new_suggestion(self, index: int) -> None:
        """A plain field may have become a typeahead, or a field of chips."""
        if index >= len(self._moves) or not self._moves[index - 1].page:
            return
        if self._moves[index].op == "press":
            return  # it was one already
        self._walk.linger(LOOK)
        memory = self._memory(index)
        scene = self._scene(memory)
        offered = suggestion(scene) or next(as_chip(scene), None)
        recalled = offered and recall(memory, index, self._walk.view)
        if offered and not (recalled and recalled[0].binds.keys() & offered.step.binds.keys()):
            taken = self._walk.take(offered.step, offered.permit)
            if offered.step.op == "press" and any(sent.is_page for sent in taken.held):
                self._walk.go_back(self._walk.steps[:-1])  # Enter would send the form too soon
            else:
                self._walk.forget_an_echo()

    def _confirm(self, memory: Memory) -> int:
        """The control that used to write now opens something: follow that, and nothing else."""
        try:
            self._search(memory, forward_only=True)
        except NotFound:
            return len(self._moves)  # the path ran as before; the effect will tell
        return memory.writer + 1

    def _repair(self, memory: Memory) -> int:
        walk = self._walk
        told = memory.needed() <= walk.progress.bound.keys()
        if walk.fixed and told and all(self._moves[i].only_guards for i in memory.pending):
            return memory.writer + 1  # the classifier will say that a safeguard was lost
        refuse_turncoats(memory, walk.view)
        if self._adapt and retrace(walk, memory):
            return memory.writer + 1
        try:
            self._search(memory)
        except NotFound:
            if not (walk.fixed and told):
                raise
            del walk.trail[
                walk.fixed :
            ]  # one write now does what two did, or the effect will not come
        return self._skip_done(memory.writer + 1)

    def _skip_done(self, index: int) -> int:
        """Later moves that only gave an argument which the new form has already taken."""
        entered = {n for n, b in self._walk.progress.bound.items() if b.kind == "input"}
        earlier = {name for move in self._moves[:index] for name in move.binds}
        later = {name for move in self._moves[index:] for name in move.binds} - earlier
        return len(self._moves) if later and later <= entered else index

    def _finish(self) -> None:
        """After a write, the app may ask for confirmation, or for what is still missing."""
        walk = self._walk
        for _ in range(_MOST_WRITES):
            if not walk.trail or (
                all(taken.step.rung == "replay" for taken in walk.trail) and not self._asks_again()
            ):
                return
            memory = Memory((), 0, walk.brief, self._aim)
            scene = self._scene(memory)
            last = walk.trail[-1].step.control
            unsaid = [s for s in scene.open_slots if s.family] if not self._moves else []
            wizard = last and scene.stance(last).advances and not scene.stance(last).commits
            recalls = walk.trail[-1].step.recalls
            wizard = wizard and (recalls is None or not self._moves[recalls].only_guards)
            if not (unsaid or wizard or self._asks_again()):
                return
            if unsaid:
                walk.hold_as_rows()
            try:
                self._search(memory, forward_only=not unsaid and not wizard)
            except NotFound:
                if unsaid or wizard:
                    raise
                del walk.trail[walk.fixed :]
                return

    def _asks_again(self) -> bool:
        return asks_again(self._walk.trail[-1], self._aim)

    def _run(self, search: Search, forward_only: bool) -> None:
        walk, model = self._walk, self._walk.budget.model
        steps = walk.steps
        try:
            search.run(forward_only=forward_only)
        except NotFound:
            if model is None or forward_only or search.committed:
                raise
            guided = GuidedSearch(search, model)
            try:
                walk.go_back(steps)
                guided.run()
            finally:
                search.notes[:0] = guided.notes[-2:]

    def _search(self, memory: Memory, *, forward_only: bool = False) -> None:
        walk = self._walk
        target = self._moves[memory.first].target if memory.moves else None
        if not self._adapt:
            raise Unreachable(f"the remembered path ends at {target}, and adapting is switched off")
        nearest = closest(target, walk.view, walk.brief) if target else None
        kept = list(walk.trail)
        search = SurveyingSearch(walk, memory, avoid=self._avoid, bold=self._bold)
        try:
            self._run(search, forward_only)
        except NotFound:
            walk.trail[:] = kept
            raise NotFound(why_not_found(search, target, nearest)) from None
