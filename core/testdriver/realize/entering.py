"""Proposals that give the app an argument: typing, choosing, ticking and uploading."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from testdriver.evidence.surface import Op
from testdriver.realize import lexicon
from testdriver.realize.acknowledging import acknowledgement
from testdriver.realize.brief import SURE, Slot
from testdriver.realize.control import Control
from testdriver.realize.dates import (
    is_date,
    may_open_a_calendar,
    moment_in,
    parts_asked_for,
    shows_a_calendar,
)
from testdriver.realize.fields import (
    affinity,
    is_called_by,
    purpose_of,
    selects_a_row,
    spelled_out,
)
from testdriver.realize.fingerprints import place_of
from testdriver.realize.giving import PICKED, way_to_give
from testdriver.realize.places import is_wrong_place
from testdriver.realize.scene import Proposal, Scene
from testdriver.realize.text import words
from testdriver.realize.traffic import everything, nothing
from testdriver.realize.trail import DRAFTING, Binding, Reason, Step
from testdriver.realize.vouching import is_titled_as_the_goal

_MARGIN = 0.04


@dataclass(frozen=True)
class _Offer:
    slot: Slot
    control: Control
    op: Op
    value: str
    fit: float  # of the value
    score: float  # of the whole


def propose_inputs(scene: Scene, *, bold: bool) -> list[Proposal]:
    """The best input of each form. Their order within a form is the page's."""
    if follow_up := suggestion(scene) or acknowledgement(scene) or _part_of_a_date(scene):
        return [follow_up]
    if follow_up := _end_of_a_range(scene) or _date_with_its_time(scene):
        return [follow_up]
    offers = [offer for slot in scene.slots.values() for offer in _offers(scene, slot)]
    if scene.last and scene.last.step.why is Reason.OPENS_A_LIST:
        offers = [offer for offer in offers if offer.control in scene.fresh] or offers
    choosable = {(o.slot.name, o.control.form) for o in offers if o.op != "fill" and o.fit >= SURE}
    offers = [o for o in offers if o.op != "fill" or (o.slot.name, o.control.form) not in choosable]
    by_form: dict[int, list[_Offer]] = {}
    for offer in sorted(offers, key=lambda offer: -offer.score):
        by_form.setdefault(offer.control.form, []).append(offer)
    chosen = [best for group in by_form.values() if (best := _first_clear(scene, group, bold))]
    # Plain text may do nothing when pressed, and then must not have kept a real field waiting.
    for form in [offer.control.form for offer, _ in chosen if offer.control.role == "text"]:
        real = [offer for offer in by_form[form] if offer.control.family != "press"]
        chosen += filter(None, [_first_clear(scene, real, bold)])
    return [_proposal(scene, offer, runner_up) for offer, runner_up in chosen]


def suggestion(scene: Scene) -> Proposal | None:
    """After typing, the entry that a typeahead offers for the text."""
    last = scene.last
    if not last or last.step.op != "fill" or not last.step.control:
        return None
    slots = [slot for slot in scene.slots.values() if slot.value == last.step.value]
    offered = [
        c
        for c in scene.view.usable
        if c in scene.fresh and c.role in (*PICKED, "clickable", "text", "button", "link")
        if c.role in PICKED or last.step.binds or c.in_menu
    ]
    for slot in slots:
        ranked = sorted(offered, key=lambda c: (-slot.named_by(c.name), c.role == "text"))
        ranked = [c for c in ranked if not _is_command(scene, c)]
        if ranked and slot.named_by(ranked[0].name):
            offer = _Offer(slot, ranked[0], "click", "", slot.named_by(ranked[0].name), 1)
            return _proposal(scene, offer, "", why=f"it is the suggestion for {slot.name}")
    return None


def _part_of_a_date(scene: Scene) -> Proposal | None:
    """The argument has reached the app with the last of its three parts."""
    dates = [slot for slot in scene.open_slots if is_date(slot.value)]
    parts = parts_asked_for(scene.view, dates[0].value) if len(dates) == 1 else []
    left = [(field, text) for field, text in parts if not scene.was_used(field)]
    if not left or purpose_of(scene, left[0][0]) is None:
        return None
    field, text = left[0]
    binds = {dates[0].name: Binding("input")} if len(left) == 1 else {}
    op: Op = "fill" if field.editable else "select"
    return Proposal(Step(op, field, text, binds, why=Reason.IS_A_PART), 0)


def _date_with_its_time(scene: Scene) -> Proposal | None:
    moment = moment_in({slot.name: slot.value for slot in scene.open_slots})
    fields = [c for c in scene.view.usable if c.type == "datetime-local"]
    if not moment or len(fields) != 1 or purpose_of(scene, fields[0]) is None:
        return None
    binds = {name: Binding("input") for name in moment}
    step = Step(
        "fill", fields[0], "T".join(moment.values()), binds, why="it takes a date and a time"
    )
    return None if scene.is_anothers(fields[0]) else Proposal(step, 0)


def _end_of_a_range(scene: Scene) -> Proposal | None:
    """One calendar may stay open for a second day, which has no field of its own."""
    last, dates = scene.last, [slot for slot in scene.open_slots if is_date(slot.value)]
    if not (last and last.picked and len(dates) == 1 and shows_a_calendar(scene.view)):
        return None
    field, slot = last.step.control, dates[0]
    others = (c for c in scene.view.controls if field and c.form == field.form and c.shown)
    fields = [c for c in others if c.editable or may_open_a_calendar(c)]
    if slot.value < last.step.value or sum(affinity(slot, c) >= 0.6 for c in fields) > 1:
        return None
    binds = {slot.name: Binding("input")}
    return Proposal(Step("fill", field, slot.value, binds, why="it ends the range", picks=True), 0)


def _is_command(scene: Scene, entry: Control) -> bool:
    """ "Create the user ann" is no suggestion. "Ann Post" is one, whatever her surname means."""
    opening = " ".join(entry.name.split()[:1])
    return bool(scene.stance(entry).objection and lexicon.means("acts", opening))


def _offers(scene: Scene, slot: Slot) -> Iterator[_Offer]:
    binding = scene.progress.bound.get(slot.name)
    if (binding and binding.kind == "input") or slot.name in scene.progress.written:
        return
    used = {control.key for control in scene.progress.inputs}
    for control in scene.view.controls:
        if control.state or (control.key in used and not control.multiple):
            continue
        found = way_to_give(scene, slot, control)
        if (
            found is None
            or scene.is_anothers(control)
            or is_wrong_place(scene, control)
            or scene.memory.strangers(scene.view, control)
        ):
            continue
        op, value, value_fit, score = found
        if binding and not (
            affinity(slot, control) >= SURE and control.family in ("select", "field")
        ):
            continue
        if (
            op == "select"
            and not scene.row_bindings(control)
            and _is_found_by_its_row(scene, slot, control)
        ):
            continue
        if op == "check" and _has_its_own_button(scene, slot, control):
            continue
        if op == "select" and _names_another_field(scene, slot, control):
            continue
        purpose = purpose_of(scene, control)
        if purpose is not None:
            score += purpose + 0.1 * _is_in_turn(scene, slot, control)
            score += 0.04 * (op == "select" and not slot.cues.isdisjoint(words(control.name)))
            yield _Offer(slot, control, op, value, value_fit, score)


def _is_in_turn(scene: Scene, slot: Slot, field: Control) -> bool:
    """Of two dates, the goal's first goes in the form's first."""
    dates = [each for each in scene.slots.values() if is_date(each.value)]
    if len(dates) < 2 or slot not in dates:
        return False
    fields = (c for c in scene.view.usable if c.form == field.form)
    fields = (c for c in fields if c.editable or may_open_a_calendar(c))
    fields_for_dates = [c for c in fields if affinity(slot, c)]
    dates.sort(key=lambda each: scene.brief.goal.find(f"{{{each.name}}}"))
    return (slot, field) in zip(dates, fields_for_dates, strict=False)


def _is_found_by_its_row(scene: Scene, slot: Slot, field: Control) -> bool:
    """Who is to be taken off a list is found in it, and not in the form that adds to it."""
    if not scene.aim.takes_away or any(scene.stance(b).names_it for b in scene.buttons_of(field)):
        return False
    return scene.has_a_row(slot)


def _names_another_field(scene: Scene, slot: Slot, field: Control) -> bool:
    """Whom the goal puts among the watchers is not chosen from the list of assignees."""
    if scene.memory.moves or scene.open_slots != [slot] or is_called_by(slot, field):
        return False
    named = spelled_out(scene, field.form)
    return bool(named) and field not in named


def _has_its_own_button(scene: Scene, slot: Slot, box: Control) -> bool:
    """A row need not be selected to be deleted, if it has a Delete."""
    if scene.memory.moves or slot.name not in scene.row_bindings(box):
        return False
    if not (scene.aim.takes_away or selects_a_row(box)):
        return False
    own = (c for c in scene.presses if c.state != "disabled" and c.role == "button" and c.anchor)
    return any(
        slot.name in scene.row_bindings(c) and scene.stance(c).names_it and scene.stance(c).plain
        for c in own
    )


def _first_clear(scene: Scene, offers: list[_Offer], bold: bool) -> tuple[_Offer, str] | None:
    """Of the offers that win their argument and their field by a margin, the first on the page."""
    clear = []
    for offer in offers:
        rivals = [
            other
            for other in offers
            if other is not offer
            and (other.slot is offer.slot)
            != (other.control is offer.control and not offer.control.multiple)
            and not (other.control is offer.control and selects_a_row(offer.control))
            and other.control.number not in offer.control.lineage
            and offer.control.number not in other.control.lineage
        ]
        if not rivals or offer.score - rivals[0].score >= (0 if bold else _MARGIN):
            clear.append(
                (offer, f"{rivals[0].control} for {rivals[0].slot.name}" if rivals else "")
            )
    return min(clear, key=lambda pair: scene.view.controls.index(pair[0].control), default=None)


def _proposal(scene: Scene, offer: _Offer, runner_up: str, why: str = "") -> Proposal:
    if is_a_guess := offer.slot.kind == "flag" and offer.fit < 1:
        offer = replace(offer, fit=1)
    by_row = {n: replace(b, kind="input") for n, b in scene.row_bindings(offer.control).items()}
    also = by_row.get(offer.slot.name)
    binds = {
        **by_row,
        **(scene.levels_by_heading(offer.control) or {}),
        offer.slot.name: Binding("input", max(offer.fit, also.fit if also else 0)),
    }
    is_pressed = offer.op == "click" or (offer.op, offer.control.role) == ("check", "switch")
    named = is_pressed and scene.stance(offer.control).names_it
    named = named or (offer.op == "check" and scene.aim.acts == {"enable"} and _is_its_box(offer))
    step = Step(
        offer.op,
        offer.control,
        offer.value,
        binds,
        why=why or f"it takes {offer.slot.name}",
        runner_up=runner_up,
        arms=(offer.op == "uncheck" and not offer.slot.family) or named,
        guessed=is_a_guess or _is_in_a_strange_form(scene, offer),
    )
    # A form that saves on change may do so once it has been told everything.
    complete = not scene.missing(offer.control, binds) and not scene.doubtfulness(binds)
    may_save = complete and (step.arms or not scene.aim.takes_away)
    drafts = offer.op in DRAFTING and scene.view.has_submit(offer.control)
    may_save = may_save and (bool(scene.memory.moves) or not drafts)
    return Proposal(step, max(0.0, 0.9 - offer.score) / 2, everything if may_save else nothing)


def _is_its_box(offer: _Offer) -> bool:
    return offer.slot.named_by(offer.control.name) == 1 and not selects_a_row(offer.control)


def _is_in_a_strange_form(scene: Scene, offer: _Offer) -> bool:
    """Neither its label nor its page says that this is the field which was filled before."""
    memory = scene.memory
    if offer.op != "fill" or not memory.old_write.is_known or affinity(offer.slot, offer.control):
        return False
    is_elsewhere = place_of(scene.view, scene.brief) not in {move.place for move in memory.moves}
    return is_elsewhere and not is_titled_as_the_goal(scene, offer.control)
