"""Every move that can be made on one page, each with its cost.

Features only rank. The one move that is left out is a press that looks destructive and that the
goal does not name.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from testdriver.realize import widgets
from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Binding, Purpose, Step
from testdriver.realize.path.memory import enters
from testdriver.realize.path.situation import Situation
from testdriver.realize.search import entries, presses
from testdriver.realize.search.choices import choices
from testdriver.realize.search.other_moves import other_moves
from testdriver.realize.search.remembered import remembered_steps
from testdriver.realize.search.scoring import FOR, Candidate, measured, of_any_move, scored
from testdriver.realize.text import words
from testdriver.realize.widgets.fields import Want, affinity
from testdriver.realize.words import lexicon
from testdriver.realize.words.brief import SURE, Slot

_FIELDS_FOR_ONE_ARGUMENT = 3
_AS_GOOD = 0.1  # of such entries, the first on the page is made first
# What is not held against a remembered control, or one that turns the page.
_FORGIVEN = (
    "says_the_opposite",
    "says_another_act",
    "leaves_the_things_page",
    "leads_to_something_unnamed",
    "has_nothing_to_send",
    "only_sorts",
    "stands_in_running_text",
    "opens_a_list_for_nothing",
    "led_to_nothing_before",
    "leaves_what_was_entered",
)


def candidates(here: Situation, atlas: Mapping[str, frozenset[str]]) -> list[Candidate]:
    remembered = list(remembered_steps(here))
    unseen = [
        step for step in remembered if step.control and not step.control.shown and not step.guessed
    ]
    wanted = [*(step.control for step in unseen if step.control), *_wanted_out_of_sight(here)]
    known = {step.control: step for step in reversed(remembered) if not _enters(step, here)}
    giving = _in_one_order(here, [*_entries(here, remembered), *_choices(here)])
    # A list that may hold an argument is less of a reason to stay than a field that takes it.
    can_give = max((1 if c.step.gives else 0.3 for c in giving if c.step.cost < 0.3), default=0)
    found = [*giving, *other_moves(here, wanted)]
    for control in filter(lambda c: c in known or _can_be_pressed(c, here), here.view.controls):
        if candidate := _press(presses.Press(control, here, wanted, atlas), known.get(control)):
            found.append(
                candidate.with_(comes_before_an_entry=can_give * (not candidate.step.wants))
            )
    first_unseen = min((step.recalls or 0 for step in unseen), default=len(here.memory.moves))
    at_hand = (s for s in remembered if s.control and not s.control.state)
    in_turn = min((s.recalls or 0 for s in at_hand if s.by_place or not s.guessed), default=0)
    cheapest: dict[object, Candidate] = {}
    for each in found:
        index, step = each.step.recalls, each.step
        if index is not None:
            each = each.with_(
                comes_out_of_turn=index - here.memory.pending[0],
                passes_a_hidden_one=index > first_unseen,
                skips_a_remembered_one=index > in_turn and step.rung != "replay",
            )
        key = (step.control, step.op, step.value)
        cheapest[key] = min(cheapest.get(key, each), each, key=_rank)
    return sorted(cheapest.values(), key=lambda candidate: candidate.step.cost)


def _rank(candidate: Candidate) -> tuple[bool, float]:
    """Of two reasons for one move, the remembered one tells the guards more."""
    return candidate.step.recalls is None or candidate.step.guessed, candidate.step.cost


def _enters(step: Step, here: Situation) -> bool:
    return step.op not in ("click", "dblclick") or enters(here.memory.moves[step.recalls or 0])


def _can_be_pressed(control: Control, here: Situation) -> bool:
    if control.family == "tick" or control.state == "covered" or control.type == "reset":
        return False
    if control.family != "press" and not (control.role == "combobox" and control.shown):
        return False
    if control.state:
        return _is_worth_a_try_as_it_is(control, here)
    if control.role in ("clickable", "menuitem"):
        return not here.view.only_wraps(control)
    if control.role == "button":
        return control.popup or ">a>" not in control.shape  # else the link around it is pressed
    return control.role != "text" or bool(here.binds(control))


def _is_worth_a_try_as_it_is(control: Control, here: Situation) -> bool:
    """One that is disabled is tried only where it should finish the action, and so is reported."""
    is_in_place = bool(here.binds(control)) or here.belongs_to_entered(control)
    is_due = is_in_place and not here.missing(control, here.binds(control))
    if control.shown or (control.state == "invisible" and is_due):
        return is_due
    return not (control.dialog or here.view.is_shut or control.role in ("option", "text"))


def _press(press: presses.Press, remembered: Step | None) -> Candidate | None:
    control, here = press.control, press.here
    if here.stance(control).dangerous and not (remembered or _only_names_a_place(control)):
        return None
    features = measured(presses.FEATURES, press)
    if control.role == "text":  # it may stand for a thing, but is no command
        features |= dict.fromkeys(("says_the_verb", "says_the_very_verb", "echoes_the_goal"), 0)
    features |= dict.fromkeys(_FORGIVEN if features["shows_more_rows"] else (), 0)
    step = _as_a_click(control, here, features)
    goes_on = step.purpose in (Purpose.GOES_ON, Purpose.TURNS_THE_PAGE) or (
        features["may_uncover_what_is_wanted"] and control.frames_the_page
    )
    features["was_used_already"] = here.was_used(control) and not (
        goes_on or _is_acknowledged_since(here)
    )
    if remembered and not _is_only_a_wizards_next(step, remembered, here):
        binds, arms = {**step.binds, **remembered.binds}, remembered.arms or step.arms
        step = replace(remembered, binds=binds, arms=arms)
        sends = step.purpose is Purpose.FINISHES and (control.submits or not binds)
        features["would_send_too_soon"] = sends
        features |= dict.fromkeys(("opens_a_list_for_nothing",) if step.guessed else _FORGIVEN, 0)
    # A toolbar's command for the ticked rows may well ask for the rest.
    chance = 0.2 if here.has_only_ticked_rows and here.stance(control).names_it else 1
    features["would_send_too_soon"] *= chance * bool(here.missing(control, step.binds))
    return scored(step, features | of_any_move(step, control, here))


def _is_only_a_wizards_next(step: Step, remembered: Step, here: Situation) -> bool:
    """It stands where the form's button stood, and the form has more steps."""
    is_early = step.purpose is Purpose.GOES_ON and bool(here.missing(step.control, step.binds))
    return is_early and remembered.guessed and remembered.purpose is Purpose.FINISHES


def _only_names_a_place(control: Control) -> bool:
    is_a_section = control.frames_the_page and control.navigates
    return is_a_section or control.popup or control.role in ("tab", "combobox")


def _as_a_click(control: Control, here: Situation, features: Mapping[str, float]) -> Step:
    """With what it would tell the app, and what it would be for."""
    stance, binds = here.stance(control), dict(here.binds(control))
    itself = [name for name in binds if here.slots[name].named_by(control.title) >= SURE]
    picks = bool(itself) and not (control.href or control.popup or control.role == "tab")
    binds |= {name: replace(binds[name], kind="input") for name in itself if picks}
    # "Grant read", or "As viewer" in the menu of "Share". Where the goal edits, "Edit" is no level.
    says_the_act = stance.names_it and "edit" not in here.aim.acts
    if says_the_act or (here.progress.armed and control.in_menu):
        levels = (slot for slot in here.open_slots if slot.family and slot.meant_by(control.name))
        binds |= {slot.name: Binding("input") for slot in levels}
    purposes = {
        Purpose.GOES_ON: features["goes_on_to_the_next_step"],
        Purpose.FINISHES: features["finishes_the_form"] > 0.4,
        Purpose.TURNS_THE_PAGE: features["shows_more_rows"],
    }
    purpose = next((each for each, holds in purposes.items() if holds), Purpose.OTHER)
    arms = stance.names_it or features["says_the_outcome"] or (picks and control not in here.fresh)
    return Step("click", control, binds=binds, purpose=purpose, arms=bool(arms))


def _is_acknowledged_since(here: Situation) -> bool:
    return here.last is not None and here.last.step.purpose is Purpose.ACKNOWLEDGES


def _entries(here: Situation, remembered: list[Step]) -> Iterator[Candidate]:
    at_hand = (s for s in remembered if s.control and not (s.guessed or s.control.state))
    fields = {name: step.control for step in at_hand for name in (step.wants, *step.gives)}
    for step in (step for step in remembered if _enters(step, here)):
        assert step.control
        if step.control.shown or step.control.anchor:
            yield _entry(
                step,
                next((here.slots[name] for name in step.gives if name in here.slots), None),
                here,
            )
    used = {control.key for control in here.progress.inputs if not control.multiple}
    usable = [c for c in here.view.usable if c.key not in used]
    for slot in here.slots.values():
        if slot.name in here.given or slot.name in here.progress.written:
            continue
        others = [each for each in here.slots.values() if each is not slot]
        for control in usable:
            want = Want(
                slot, here.view, others, here.fresh, here.binds(control), here.aim.takes_away
            )
            is_told = slot.name in here.progress.bound
            offer = widgets.offer(want, control)
            if offer and (not is_told or offer.op != "fill" or affinity(slot, control)):
                has_its_field = fields.get(slot.name, control) is not control
                yield _entry(offer, slot, here).with_(passes_its_old_field=has_its_field)


def _entry(step: Step, slot: Slot | None, here: Situation) -> Candidate:
    assert step.control
    control, rows = step.control, here.binds(step.control).items()
    binds = {name: replace(b, kind="row" if step.wants else "input") for name, b in rows}
    # With a form under "Editors" and one under "Viewers", the heading is the level.
    levels = [
        s for s in here.open_slots if s.family and control.editable and s.meant_by(control.section)
    ]
    headings = (
        {c.section for c in here.view.usable if c.key[:2] == control.key[:2]} if levels else set()
    )
    binds |= {s.name: Binding("input") for s in levels if any(map(s.contradicts, headings))}
    is_pressed = step.op == "click" or control.role == "switch"
    switches_on = step.op == "check" and here.aim.acts == {"enable"} and not control.anchor
    arms = (
        step.arms
        or switches_on
        or (is_pressed and not step.wants and here.stance(control).names_it)
    )
    better = {n: b for n, b in binds.items() if n in step.gives and b.naming > step.binds[n].naming}
    step = replace(step, binds={**binds, **step.binds, **better}, arms=arms)
    features = measured(entries.FEATURES, entries.Entry(step, control, slot, here)) if slot else {}
    if step.recalls is not None and not step.guessed:
        features = {name: value for name, value in features.items() if name in FOR}
    is_taken = step.guessed and any(field.key == control.key for field in here.entered)
    is_taken |= bool(step.wants) and here.was_used(control)
    return scored(
        step, features | of_any_move(step, control, here) | {"was_used_already": is_taken}
    )


def _choices(here: Situation) -> Iterator[Candidate]:
    for step, fit in choices(here):
        control = step.control
        assert control
        rows = {name: replace(b, kind="input") for name, b in here.binds(control).items()}
        step = replace(step, binds={**rows, **step.binds})
        things = (here.slots[name] for name in here.missing(step.control, step.binds))
        is_early = any(not here.memory.is_a_value(slot) and slot.exists for slot in things) or (
            not here.progress.bound and not rows and bool(here.memory.needed)
        )
        features = {"is_the_goals_choice": fit, "would_send_too_soon": 0.4 * is_early}
        yield scored(step, features | of_any_move(step, control, here))


def _in_one_order(here: Situation, found: list[Candidate]) -> list[Candidate]:
    """A form is filled from the top. Any other order is only worth trying if that one fails."""
    by_slot: dict[str, list[Candidate]] = {}
    for each in sorted(found, key=lambda candidate: candidate.step.cost):
        by_slot.setdefault(each.step.wants or next(reversed(each.step.gives), ""), []).append(each)
    groups = [group[:_FIELDS_FOR_ONE_ARGUMENT] for group in by_slot.values()]
    if not groups:
        return []
    sure = [group for group in groups if group[0].step.cost <= groups[0][0].step.cost + _AS_GOOD]
    rivals = {group[0].step.control: group for group in reversed(sure)}  # a field's best claimant
    places: dict[Control | None, int] = {c: at for at, c in enumerate(here.view.controls)}
    first = min(rivals.values(), key=lambda group: places.get(group[0].step.control, 0))
    return [*first, *(group[0].with_(is_another_order=1) for group in groups if group is not first)]


def _wanted_out_of_sight(here: Situation) -> Iterator[Control]:
    unseen = (c for c in here.view.controls if not c.shown and c.role != "text")
    return (c for c in unseen if _would_serve(c, here) and not here.is_anothers(c))


def _would_serve(control: Control, here: Situation) -> bool:
    if control.family != "press":
        offered = (control.name, *(option.label for option in control.options))
        slots = here.open_slots
        return any(affinity(s, control) >= SURE or 1 in map(s.named_by, offered) for s in slots)
    if control.navigates and control.frames_the_page and not here.memory.moves:
        said = set(words(control.name)) - lexicon.FILLER
        return set() < said <= here.aim.words - {here.aim.verb}
    stance = here.stance(control)
    if not stance.names_it or stance.objection:
        return False
    leads_on = stance.plain and not (here.aim.takes_away or control.anchor)
    return leads_on or not here.missing(control, here.binds(control))
