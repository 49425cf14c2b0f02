"""Proposals that give the app an argument: typing, choosing, ticking and uploading."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from testdriver.evidence.surface import Op
from testdriver.realize import lexicon
from testdriver.realize.acknowledging import acknowledgement
from testdriver.realize.brief import SURE, Slot
from testdriver.realize.control import Control
from testdriver.realize.dates import as_asked_by, is_date, parts_asked_for
from testdriver.realize.fields import (
    affinity,
    answer_in,
    is_called_by,
    purpose_of,
    selects_a_row,
    spelled_out,
)
from testdriver.realize.filling import typing_score
from testdriver.realize.options import best_option
from testdriver.realize.places import is_wrong_place
from testdriver.realize.scene import Proposal, Scene
from testdriver.realize.text import fit, fold, overlap, words
from testdriver.realize.traffic import everything, nothing
from testdriver.realize.trail import DRAFTING, Binding, Reason, Step

_MARGIN = 0.04
_PICKED = ("option", "menuitem", "treeitem")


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
        if c in scene.fresh and c.role in (*_PICKED, "clickable", "text", "button", "link")
        if c.role in _PICKED or last.step.binds or c.in_menu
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
        found = _offer(scene, slot, control)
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
        if op == "select" and not scene.row_bindings(control) and _has_a_row(scene, slot, control):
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
    fields = (c for c in scene.view.usable if c.editable and c.form == field.form)
    fields_for_dates = [c for c in fields if affinity(slot, c)]
    dates.sort(key=lambda each: scene.brief.goal.find(f"{{{each.name}}}"))
    return (slot, field) in zip(dates, fields_for_dates, strict=False)


def _has_a_row(scene: Scene, slot: Slot, field: Control) -> bool:
    """Who is to be taken off a list is found in it, and not in the form that adds to it."""
    if not scene.aim.takes_away or any(scene.stance(b).names_it for b in scene.buttons_of(field)):
        return False
    return any(c.anchor and slot.name in scene.row_bindings(c) for c in scene.presses if c.shown)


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


def _offer(scene: Scene, slot: Slot, control: Control) -> tuple[Op, str, float, float] | None:
    liking = affinity(slot, control)
    if slot.kind == "file":
        acts = lexicon.means("acts", control.name)
        chooser = control.family == "press" and "upload" in acts and not control.submits
        if control.role == "file" or (chooser and not control.href):
            return "upload", slot.value, 1, 0.7 + 0.2 * liking + 0.1 * (control.role == "file")
        return None
    if slot.kind == "flag":
        return (_flag(slot, control, liking) if liking >= 0.7 else None) or _mode(slot, control)
    if control.family == "select":
        option = best_option(slot, [o for o in control.options if not o.disabled])
        return option and ("select", option[0].label, option[1], 0.8 * option[1] + 0.2 * liking)
    if control.family == "tick":
        return _tick(scene, slot, control)
    if control.editable:
        score = typing_score(scene, slot, control, partial(_can_be_chosen, scene))
        return ("fill", as_asked_by(control, slot.value), 1, score) if score else None
    return _pick(scene, slot, control)


def _can_be_chosen(scene: Scene, slot: Slot) -> bool:
    takers = (c for c in scene.view.controls if c.family in ("select", "tick") and c.shown)
    return any(_offer(scene, slot, taker) for taker in takers)


def _flag(slot: Slot, control: Control, liking: float) -> tuple[Op, str, float, float] | None:
    wanted = slot.value == "True"
    if answer := answer_in(control, wanted):
        return "select", answer.label, 1, liking
    return ("check" if wanted else "uncheck", "", 1, liking) if control.family == "tick" else None


def _mode(slot: Slot, control: Control) -> tuple[Op, str, float, float] | None:
    """What was a box to tick may now be one of two tabs, toggles or entries in a list."""
    if slot.value != "True" or not slot.spellings:
        return None
    label = set(words(slot.spellings[0])) - lexicon.FILLER

    def likeness(text: str) -> float:
        return overlap(label, set(words(text)) - lexicon.FILLER)

    if option := max(control.options, key=lambda o: likeness(o.label), default=None):
        alike = likeness(option.label)
        return ("select", option.label, alike, 0.8 * alike) if alike >= 0.5 else None
    switches = control.role == "tab" or (control.role == "button" and control.checked is not None)
    alike = likeness(control.name)
    return ("click", "", alike, 0.8 * alike) if switches and alike >= 0.5 else None


def _tick(scene: Scene, slot: Slot, control: Control) -> tuple[Op, str, float, float] | None:
    by_value = fold(control.value) == fold(slot.value) and not slot.contradicts(control.name)
    said = control.title if slot.family else control.name
    value_fit = max(slot.meant_by(said), slot.meant_by(control.column), 0.95 * by_value)
    if not value_fit and slot.name in scene.row_bindings(control):
        said = f"{scene.aim.said_by(control) if control.name else ''} {control.column}"
        labelled = fit(control.name, control.anchor) or not lexicon.unknown_words(said, "topics")
        others = [each for each in scene.slots.values() if each is not slot]
        wrong = any(s.contradicts(said) or (s.family and s.meant_by(control.name)) for s in others)
        if not wrong and (
            labelled or "select" in words(said) or scene.aim.words & set(words(said))
        ):
            value_fit = scene.row_bindings(control)[slot.name].fit
    if not value_fit and _withholds_more(scene, slot, control):
        return "uncheck", "", SURE, 0.5
    if not value_fit or any(s.contradicts(control.column) for s in scene.slots.values()):
        return None
    untick = scene.aim.takes_away and control.checked and "radio" not in control.role
    if untick:
        return "uncheck", "", value_fit, 0.9 * value_fit
    if slot.exists and control.role == "switch" and scene.aim.acts == {"edit"}:
        return None  # a row's switch does not select it
    only_selects = selects_a_row(control) and not slot.family  # the row's own controls go first
    return "check", "", value_fit, (0.6 if only_selects else 0.9) * value_fit


def _withholds_more(scene: Scene, slot: Slot, control: Control) -> bool:
    """Where the only choice is "Allow editing", leaving it empty is how to say "read"."""
    others = [c for c in scene.view.usable if c.form == control.form and c is not control]
    labels = [
        text
        for c in others
        if c.family != "press"
        for text in (c.name, *(o.label for o in c.options))
    ]
    plain = not lexicon.unknown_words(lexicon.gist(control.name), "values", "acts", "topics")
    is_box = control.role in ("checkbox", "switch") and not scene.view.is_repeated(control)
    higher = slot.family == "read" and slot.contradicts(control.name)
    return is_box and higher and plain and not any(map(slot.meant_by, labels))


def _pick(scene: Scene, slot: Slot, control: Control) -> tuple[Op, str, float, float] | None:
    """An option, a chip or one of a row of buttons. A link goes somewhere, and picks nothing."""
    offered = control.role in _PICKED or control in scene.fresh or control.checked is not None
    goes = control.navigates and not control.in_menu
    if goes or control.popup or control.role in ("combobox", "tab"):
        return None
    if _is_a_pill(scene, slot, control):
        return "click", "", 1, 0.85
    if control.submits:
        return None
    if not slot.meant_by(control.title if slot.family else control.name):
        return ("click", "", SURE, 0.7) if _is_translated(scene, slot, control) else None
    if any(c.frame is control.frame and control.number in c.lineage for c in scene.fresh):
        return None  # a dropdown that shows its value, not the entry inside it
    stance = scene.stance(control)
    if stance.dangerous or (stance.names_it and not slot.family):
        return None
    if slot.family:
        neighbours = [c for c in scene.presses if c.closeness(control) >= len(control.lineage) - 1]
        segmented = any(c.shown and slot.contradicts(c.name) for c in neighbours)
        value_fit = slot.meant_by(control.title)
        opened = (
            scene.last and scene.last.step.why is Reason.OPENS_A_LIST and control in scene.fresh
        )
        if not (
            value_fit
            and (segmented or opened or control.role in _PICKED)
            and (offered or control.form)
        ):
            return None
    elif (
        not offered
        or (control.role == "text" and "body" in slot.topics)
        or not (value_fit := slot.named_by(control.name))
        or (control.role == "text" and not control.in_menu and control.anchor)
    ):
        return None
    return "click", "", value_fit, 0.9 * value_fit - 0.05 * (control.role == "text")


def _is_a_pill(scene: Scene, slot: Slot, button: Control) -> bool:
    """One of a row of buttons, each of which is a value that a list used to offer."""
    is_a_value = scene.memory.chose(slot) if scene.memory.moves else slot.describes
    if not (is_a_value and button.role == "button" and slot.named_by(button.name) == 1):
        return False
    alike = [c for c in scene.presses if c.shape == button.shape and c.lineage == button.lineage]
    return len(alike) > 1 and not scene.stance(button).dangerous


def _is_translated(scene: Scene, slot: Slot, option: Control) -> bool:
    """As in a native list, an option's value counts where no label says anything."""
    if option.role != "option" or not option.value or words(option.value) != words(slot.value):
        return False
    labels = [c.name for c in scene.view.controls if c.role == "option"]
    return not slot.contradicts(option.name) and not any(map(slot.meant_by, labels))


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
    named = offer.op == "click" and scene.stance(offer.control).names_it
    step = Step(
        offer.op,
        offer.control,
        offer.value,
        binds,
        why=why or f"it takes {offer.slot.name}",
        runner_up=runner_up,
        arms=(offer.op == "uncheck" and not offer.slot.family) or named,
        guessed=is_a_guess,
    )
    # A form that saves on change may do so once it has been told everything.
    complete = not scene.missing(offer.control, binds) and not scene.doubtfulness(binds)
    may_save = complete and (step.arms or not scene.aim.takes_away)
    drafts = offer.op in DRAFTING and scene.view.has_submit(offer.control)
    may_save = may_save and (bool(scene.memory.moves) or not drafts)
    return Proposal(step, max(0.0, 0.9 - offer.score) / 2, everything if may_save else nothing)
