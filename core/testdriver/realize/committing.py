"""Proposals that should finish the action. Only these, and a form that saves itself, may write."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from testdriver.realize import lexicon
from testdriver.realize.control import Control
from testdriver.realize.finishers import as_finisher, offered_with, refines
from testdriver.realize.keying import propose_keys
from testdriver.realize.places import is_wrong_place
from testdriver.realize.restraints import at_most
from testdriver.realize.scene import Proposal, Scene
from testdriver.realize.text import fold, words
from testdriver.realize.traffic import Permit, everything, nothing
from testdriver.realize.trail import Binding, Reason, Step
from testdriver.realize.vouching import is_vouched_for, needs_vouching, weakness_of

_MARGIN = 0.03
_MOST_GUESSES = 4
_TOO_WEAK = 0.5
_LAST_RESORT = 0.3  # added to a write that leaves an argument for later, so whole plans go first


@dataclass(frozen=True)
class _Finish:
    control: Control
    score: float
    why: str
    permit: Permit
    binds: Mapping[str, Binding]
    option: str = ""
    delay: float = 0
    weakness: float = 0
    sure: bool = False


def propose_commits(scene: Scene, *, bold: bool) -> tuple[list[Proposal], str]:
    """At most one, unless `bold`. The text says why there is none, where two were too alike."""
    # Where a path is remembered, a button that nobody could see is tried, and so reported.
    unseen = ("hidden", "covered") if scene.memory.moves else ("hidden", "covered", "invisible")
    controls = [c for c in scene.view.controls if c.state not in unseen]
    found = [finish for control in controls if (finish := _finish(scene, control))]
    found.sort(key=lambda finish: finish.delay - finish.score)
    if not found:
        return propose_keys(scene), ""
    best = found[0]
    rivals = [other for other in found[1:] if not _same(other.control, best.control)]
    close = [r for r in rivals if r.delay == best.delay and best.score - r.score < _MARGIN]
    if best.why is Reason.AS_BEFORE and scene.memory.old_write.is_known and not bold:
        return _each_in_turn(scene, best, rivals), ""
    if close and not bold:
        return [], f"{best.control} and {close[0].control} are too alike to choose between"
    runner_up = f"{rivals[0].control} ({rivals[0].score:.2f})" if rivals else ""
    # A guess that may send only the old request does not shut out one that says the verb.
    guesses = [r for r in rivals if r.why is best.why is Reason.AS_BEFORE]
    also = [r for r in guesses if scene.stance(r.control).names_it][:1]
    also = [] if scene.stance(best.control).names_it else also
    return [_proposal(finish, runner_up) for finish in (found if bold else [best, *also])], ""


def in_earnest(scene: Scene, look: Step) -> Proposal | None:
    """The same press, allowed to write, unless what a person reads speaks against it."""
    control = look.control
    if control is None or look.op != "click" or scene.missing(control, look.binds):
        return None
    is_mute = not (control.name or scene.aim.said_by(control))
    if is_mute or scene.stance(control).objection or scene.memory.strangers(scene.view, control):
        return None
    return Proposal(replace(look, why=Reason.AS_BEFORE, arms=True, guessed=True), 0.3, everything)


def _each_in_turn(scene: Scene, best: _Finish, rivals: list[_Finish]) -> list[Proposal]:
    """Where no words decide, the request does: only the one that was sent before may go."""
    others = [rival for rival in rivals if rival.why is Reason.AS_BEFORE][:_MOST_GUESSES]
    proposals = [_proposal(finish, "") for finish in (best, *others)]
    clear = not others or best.score - others[0].score >= _MARGIN
    return [
        each
        if clear and each is proposals[0]
        else replace(each, step=replace(each.step, guessed=True))
        for each in proposals
    ]


def _proposal(finish: _Finish, runner_up: str) -> Proposal:
    step = Step(
        "select" if finish.option else "click",
        finish.control,
        finish.option,
        finish.binds,
        why=finish.why,
        runner_up=runner_up,
        arms=True,
    )
    cost = finish.delay + (1 - finish.score) * (0.2 if finish.sure else 0.8)
    return Proposal(step, cost, finish.permit, decisive=finish.sure, weakness=finish.weakness)


def _distance(control: Control, field: Control) -> int:
    return min(len(field.lineage) - control.closeness(field), 8)


def _same(a: Control, b: Control) -> bool:
    nested = a.number in b.lineage or b.number in a.lineage
    return nested or (a.label == b.label and a.anchor == b.anchor and a.form == b.form != 0)


def _finish(scene: Scene, control: Control) -> _Finish | None:
    if control.family not in ("press", "select") or control.role in ("text", "tab", "combobox"):
        return None
    if control.type == "reset" or control.only_advises:
        return None
    if scene.was_used(control) or is_wrong_place(scene, control):
        return None
    if scene.is_anothers(control) or (control.popup and control.expanded is not None):
        return None
    binds = dict(scene.row_bindings(control))
    if control.family == "select":
        return _by_option(scene, control, binds)
    stance = scene.stance(control)
    if scene.memory.strangers(scene.view, control):
        return None
    if stance.objection:
        return _in_other_words(scene, control, binds)
    # Where the goal is to change a level, "Edit" is its verb and no level.
    if (stance.names_it and "edit" not in scene.aim.acts) or refines(scene, control):
        levels = [slot for slot in scene.open_slots if slot.family and slot.meant_by(control.name)]
        binds |= {slot.name: Binding("input") for slot in levels}
    own = scene.belongs_to_entered(control)
    missing = scene.missing(control, binds)
    delay = scene.doubtfulness(binds)
    if missing:
        if not _may_leave_for_later(scene, control, missing, own, bool(binds)):
            return None
        delay += _LAST_RESORT
    judged = as_finisher(scene, control, own, bool(binds))
    if judged is None:
        return None
    score, why, permit = judged
    weakness = 0.0
    if permit is everything and why is not Reason.GOES_ON:
        if not scene.memory.moves and needs_vouching(scene) and not is_vouched_for(scene, control):
            return None
        weakness = weakness_of(scene, control)
    if weakness > _TOO_WEAK and not scene.memory.moves:
        return None
    sure = permit is everything and not delay and not _is_on_every_page(scene, control)
    if weakness and scene.memory.moves:
        weakness, permit = 0, scene.memory.old_write.is_akin_to
    elif permit is everything and scene.memory.old_write.is_known:
        permit = scene.memory.old_write.is_not_belied_by
    permit = at_most(scene, permit, control)
    # Of "Save" and "Save and add another" the shorter is meant; of two "Add", the nearer.
    score += 0.04 * (control.submits and own) - 0.02 * min(len(words(control.name)), 6)
    score += 0.04 * (scene.aim.verb in words(control.name) and not scene.memory.moves)
    score -= 0.04 * min((_distance(control, field) for field in scene.entered), default=0) / 4
    return _Finish(control, score, why, permit, binds, delay=delay, weakness=weakness, sure=sure)


def _is_on_every_page(scene: Scene, link: Control) -> bool:
    """The site's "Trash" only shows what is in there, which rules out no other way."""
    earlier = (t.before for t in scene.trail if t.before.place != scene.view.place)
    seen = (c for view in earlier for c in view.controls if c.in_navigation)
    return link.navigates and any(c.href == link.href for c in seen)


def _in_other_words(scene: Scene, control: Control, binds: dict[str, Binding]) -> _Finish | None:
    """ "Move" may be the app's word for setting a status, if it is the one way on."""
    last, acts = scene.last, lexicon.means("acts", control.name)
    harmful = scene.stance(control).dangerous or bool(acts & lexicon.opposites(scene.aim.acts))
    harmful = harmful or scene.aim.is_opposed_by(control.name, scene.memory.writer_name)
    if not (last and acts and scene.memory.moves) or harmful or scene.missing(control, binds):
        return None
    asks_first = last.step.recalls == scene.memory.writer and bool(control.dialog)
    if offered_with(scene, the_question=asks_first) != {control}:
        return None
    return _Finish(control, 0.6, Reason.AS_BEFORE, scene.memory.old_write.is_like, binds)


def _by_option(scene: Scene, control: Control, binds: dict[str, Binding]) -> _Finish | None:
    """A row's own menu of levels may end in "Remove access", and a toolbar's may hold the verb."""
    placed = binds or scene.progress.inputs or (control in scene.fresh and scene.progress.bound)
    asks_on = scene.missing(control, binds)  # then the option may lead to a form for the rest
    if not (scene.aim.acts or scene.memory.moves) or (asks_on and not binds) or not placed:
        return None
    for option in () if control.multiple or scene.progress.armed else control.options:
        nothing_at_all = fold(option.label) == "none" and "access" in lexicon.means(
            "topics", control.name
        )
        said = "no access" if nothing_at_all else option.label
        acts = lexicon.read("acts", said).phrases
        fitting = acts and all(act & scene.aim.acts for act in acts)
        fitting = fitting and not lexicon.unknown_words(said, "acts", "topics")
        if (
            (fitting or fold(option.label) in scene.memory.pressed)
            and not lexicon.steers(option.label, "bulk")
            and (option.value or fold(said) == "no access")
            and not option.selected
        ):
            if not any(slot.meant_by(option.label) for slot in scene.slots.values()):
                binds = {name: replace(b, kind="input") for name, b in binds.items()}
                binds = binds if scene.progress.inputs else {**binds, "#option": Binding("input")}
                why = "its option names the goal"
                permit = nothing if asks_on else everything
                return _Finish(control, 0.85, why, permit, binds, option.label, sure=not asks_on)
    return None


def _may_leave_for_later(
    scene: Scene, control: Control, missing: set[str], own: bool, in_row: bool
) -> bool:
    """Some apps add first and ask for the level afterwards, or never show an argument at all."""
    stance = scene.stance(control)
    unfilled = [
        c
        for c in scene.view.usable
        if own and c.form == control.form and c not in scene.entered
        if c.required or c.family == "select" or (control.form and lexicon.value_family(c.name))
    ]
    if unfilled or not (own or in_row):
        return False
    if stance.advances:
        return own  # a wizard that keeps each step on the server
    if scene.memory.moves or not stance.plain:
        return False
    # An author who starts the action on one thing's own page has said which thing is meant.
    stayed = all(taken.before.place == taken.after.place for taken in scene.trail)
    on_its_page = stayed and scene.brief.start.strip("/") != ""
    slots = [scene.slots[name] for name in missing]
    return all(slot.family or (on_its_page and "item" in slot.topics) for slot in slots)
