"""Every move that can be made on one page, each with its cost.

Features only rank. The one move that is left out is a press that looks destructive and that the
goal does not name.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from testdriver.realize import widgets
from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Binding, Purpose, Step
from testdriver.realize.page.view import View
from testdriver.realize.path.memory import enters
from testdriver.realize.path.recalling import recall, stand_ins
from testdriver.realize.path.situation import Situation
from testdriver.realize.search import entries, presses
from testdriver.realize.search.acknowledging import acknowledgement
from testdriver.realize.search.choices import choices
from testdriver.realize.search.scoring import FOR, Candidate, measured, of_any_move, scored
from testdriver.realize.text import placeholders, words
from testdriver.realize.widgets import gestures
from testdriver.realize.widgets.fields import Want, affinity, is_search
from testdriver.realize.widgets.texts import asks_for_enter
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
    remembered = list(_remembered(here))
    unseen = [
        step for step in remembered if step.control and not step.control.shown and not step.guessed
    ]
    wanted = [*(step.control for step in unseen if step.control), *_wanted_out_of_sight(here)]
    known = {step.control: step for step in reversed(remembered) if not _enters(step, here)}
    giving = _in_one_order(here, [*_entries(here, remembered), *_choices(here)])
    # A list that may hold an argument is less of a reason to stay than a field that takes it.
    can_give = max((1 if c.step.gives else 0.3 for c in giving if c.step.cost < 0.3), default=0)
    found = [*giving, *_others(here, wanted)]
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


def _remembered(here: Situation) -> Iterator[Step]:
    memory, view, last = here.memory, here.view, here.last
    kept = here.progress.bound.keys()  # a value that the page has dropped is owed again
    done = {
        t.step.recalls for t in here.unsent if t.step.op == "click" or t.step.binds.keys() <= kept
    }
    for index in (index for index in memory.pending if index not in done):
        move = memory.moves[index]
        if move.target is None or (enters(move) and move.binds and set(move.binds) <= here.given):
            continue
        step = recall(memory, index, view)
        if (
            not step
            and last
            and set(placeholders(" ".join(move.target.row))) & last.step.binds.keys()
        ):
            # The menu that was opened from its row may be drawn anywhere on the page.
            menu = [
                c
                for c in view.controls
                if c in here.fresh and not c.dialog and (c.in_menu or not c.anchor)
            ]
            step = recall(memory, index, View(view.url, menu), in_its_row=False)
        others = [] if step and step.rung == "replay" else stand_ins(memory, index, view)
        heirs = (each for each in others if step and each.by_place and each.control != step.control)
        for each in [step, *heirs] if step else others:
            assert each.control
            is_reached = (
                each.control.role in ("link", "text")
                and set() < each.binds.keys() <= kept
                and here.is_on_its_page
            )
            is_given = enters(move) and set() < set(each.gives) <= here.given
            if each.control.state != "covered" and not (is_reached or is_given):
                yield each


def _enters(step: Step, here: Situation) -> bool:
    return step.op not in ("click", "dblclick") or enters(here.memory.moves[step.recalls or 0])


def _can_be_pressed(control: Control, here: Situation) -> bool:
    """One that is disabled is tried only where it should finish the action, and so is reported."""
    if control.family == "tick" or control.state == "covered" or control.type == "reset":
        return False
    if control.family != "press" and not (control.role == "combobox" and control.shown):
        return False
    if control.state:
        is_in_place = here.binds(control) or here.belongs_to_entered(control)
        is_due = is_in_place and not here.missing(control, here.binds(control))
        is_shut_away = control.dialog or here.view.is_shut or control.role in ("option", "text")
        return bool(
            is_due
            if control.shown or (control.state == "invisible" and is_in_place and is_due)
            else not is_shut_away
        )
    is_a_wrapper = control.role in ("clickable", "menuitem") and here.view.only_wraps(control)
    is_wrapped = control.role == "button" and not control.popup and ">a>" in control.shape
    return not (is_a_wrapper or is_wrapped) and (
        control.role != "text" or bool(here.binds(control))
    )


def _press(press: presses.Press, remembered: Step | None) -> Candidate | None:
    control, here = press.control, press.here
    stance, binds = here.stance(control), dict(here.binds(control))
    is_a_label = (
        control.role in ("tab", "combobox")
        or control.popup
        or (control.frames_the_page and control.navigates)
    )
    if stance.dangerous and not (remembered or is_a_label):
        return None
    features = measured(presses.FEATURES, press)
    if control.role == "text":  # it may stand for a thing, but is no command
        features |= dict.fromkeys(("says_the_verb", "says_the_very_verb", "echoes_the_goal"), 0)
    features |= dict.fromkeys(_FORGIVEN if features["shows_more_rows"] else (), 0)
    itself = [name for name in binds if here.slots[name].named_by(control.title) >= SURE]
    picks = bool(itself) and not (control.href or control.popup or control.role == "tab")
    binds |= {name: replace(binds[name], kind="input") for name in itself if picks}
    # "Grant read", or "As viewer" in the menu of "Share". Where the goal edits, "Edit" is no level.
    if (stance.names_it and "edit" not in here.aim.acts) or (
        here.progress.armed and control.in_menu
    ):
        levels = (slot for slot in here.open_slots if slot.family and slot.meant_by(control.name))
        binds |= {slot.name: Binding("input") for slot in levels}
    purposes = {
        Purpose.GOES_ON: features["goes_on_to_the_next_step"],
        Purpose.FINISHES: features["finishes_the_form"] > 0.4,
        Purpose.TURNS_THE_PAGE: features["shows_more_rows"],
    }
    purpose = next((each for each, holds in purposes.items() if holds), Purpose.OTHER)
    arms = bool(
        stance.names_it or features["says_the_outcome"] or (picks and control not in here.fresh)
    )
    step = Step("click", control, binds=binds, purpose=purpose, arms=arms)
    if remembered:
        step = replace(
            remembered, binds={**binds, **remembered.binds}, arms=remembered.arms or arms
        )
        features["would_send_too_soon"] = (
            step.purpose is Purpose.FINISHES
            and bool(here.missing(control, step.binds))
            and (control.submits or not step.binds)
        )
        features |= dict.fromkeys(("opens_a_list_for_nothing",) if step.guessed else _FORGIVEN, 0)
    elif not here.missing(control, binds):
        features["would_send_too_soon"] = 0
    goes_on = purpose in (Purpose.GOES_ON, Purpose.TURNS_THE_PAGE) or (
        features["may_uncover_what_is_wanted"] and control.frames_the_page
    )
    features["was_used_already"] = (
        here.was_used(control) and not goes_on and not _is_acknowledged_since(here)
    )
    return scored(step, features | of_any_move(step, control, here))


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
    control, kind = step.control, "row" if step.wants else "input"
    binds = {name: replace(b, kind=kind) for name, b in here.binds(control).items()}  # type: ignore[arg-type]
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
    places = {control: at for at, control in enumerate(here.view.controls)}
    first = min(rivals.values(), key=lambda group: places.get(group[0].step.control, 0))  # type: ignore[arg-type]
    return [*first, *(group[0].with_(is_another_order=1) for group in groups if group is not first)]


def _others(here: Situation, wanted: list[Control]) -> Iterator[Candidate]:
    if asked := acknowledgement(here):
        yield scored(asked, {"is_asked_for": 1})
    yield from _keys(here)
    yield from _filters(here)
    yield from _gestures(here)
    controls = [control for control in here.view.controls if control.role != "text"]
    for field in (
        c for c in wanted if c.family in ("field", "select") and c.form and here.memory.moves
    ):
        # A field may now wait for the box right before it: "Assign to someone else".
        box = next((c for c in reversed(controls[: controls.index(field)]) if c.shown), None)
        if (
            box
            and box.checked is False
            and box.form == field.form
            and not here.stance(box).dangerous
        ):
            yield scored(Step("check", box, guessed=True), {"may_unfold_a_field": 1})


def _gestures(here: Situation) -> Iterator[Candidate]:
    view, made = here.view, [taken.step.value for taken in here.unsent]
    for feature, steps in (
        ("carries_it_to_the_named_place", gestures.drags(view, here.slots.values(), here.binds)),
        ("may_open_the_rows_menu", gestures.menus(view, here.binds)),
        ("opens_a_palette", gestures.palette(view)),
    ):
        for step in (step for step in steps if not here.entered and step.value not in made):
            usual = of_any_move(step, step.control, here) if step.control else {}
            yield scored(step, usual | {feature: 1})


def _keys(here: Situation) -> Iterator[Candidate]:
    last = here.last.step if here.last else None
    if last and last.op == "fill" and last.purpose is Purpose.FINDS_A_ROW and here.last:
        is_filtered = here.last.before.texts != here.view.texts
        step = Step("press", last.control, "Enter", purpose=Purpose.FINDS_A_ROW)
        yield scored(step, {"may_need_the_key": 0.3 if is_filtered else 1.05})
    typed = [field for field in here.entered if field.editable and not field.state]
    if not typed or not last or last.op == "press":
        return
    field, is_told = typed[-1], not here.missing(typed[-1], {})
    buttons = [b for b in here.buttons_of(field) if not here.stance(b).backs_out]
    if field.tag == "input":
        waits = bool(buttons) and all(button.state == "disabled" for button in buttons)
        need = 1 if asks_for_enter(field) else 0.9 if waits else 0.6 * (not buttons)
        step = Step(
            "press", field, "Enter", purpose=Purpose.WORKS_A_WIDGET if waits else Purpose.OTHER
        )
        yield scored(
            step,
            {
                "may_need_the_key": need,
                "would_send_too_soon": not (is_told or waits),
                "has_nothing_to_send": bool(buttons) and not need,
            },
        )
    if last.op == "fill":  # it may save itself, or a hint that covers the rest may go
        covers = bool(here.last and here.view.texts_since(here.last.before) and here.memory.moves)
        yield scored(
            Step("press", field, "Tab"),
            {
                "may_need_the_key": 0.75 * (covers or (is_told and not buttons)),
                "has_nothing_to_send": not covers and bool(buttons),
            },
        )


def _filters(here: Situation) -> Iterator[Candidate]:
    """A search box, or a list that keeps some rows out of view."""
    things = [
        s
        for s in here.open_slots
        if s.kind == "text" and not s.family and s.name in here.memory.needed
    ]
    things = [slot for slot in things if not here.shows(slot)]
    if not things or (here.last and here.last.step.purpose is Purpose.FINDS_A_ROW):
        return
    for control in (c for c in here.view.usable if c.family in ("field", "select")):
        features = {
            "leaves_what_was_entered": bool(here.entered) and not here.belongs_to_entered(control)
        }
        for option in (
            o for o in control.options if lexicon.steers(o.label, "bulk") and not o.selected
        ):
            step = Step("select", control, option.label, purpose=Purpose.FINDS_A_ROW)
            yield scored(
                step,
                features
                | {"may_find_the_row": is_search(control) or not here.view.has_submit(control)},
            )
        for slot in things if control.editable and is_search(control) and not control.value else ():
            is_a_value = here.memory.is_a_value(slot) or (
                "body" in slot.topics and len(here.slots) > 1 and not here.memory.moves
            )
            is_for_others = (
                lexicon.unknown_words(control.name, "topics", "steering") - here.aim.cues
            )
            chance = (1 + 0.3 * affinity(slot, control) - 0.2 * (slot is not things[0])) * (
                0.7 if is_for_others or control.in_banner else 1
            )
            step = Step("fill", control, slot.value, purpose=Purpose.FINDS_A_ROW)
            yield scored(
                step, features | {"may_find_the_row": chance, "has_nothing_to_send": is_a_value}
            )


def _wanted_out_of_sight(here: Situation) -> Iterator[Control]:
    for control in (c for c in here.view.controls if not c.shown and c.role != "text"):
        if control.family != "press":
            offered = (control.name, *(option.label for option in control.options))
            serves = any(
                affinity(s, control) >= SURE or 1 in map(s.named_by, offered)
                for s in here.open_slots
            )
        elif control.navigates and control.frames_the_page and not here.memory.moves:
            serves = (
                set()
                < set(words(control.name)) - lexicon.FILLER
                <= here.aim.words - {here.aim.verb}
            )
        else:
            stance = here.stance(control)
            leads_on = stance.plain and not (here.aim.takes_away or control.anchor)
            serves = (
                stance.names_it
                and not stance.objection
                and (leads_on or not here.missing(control, here.binds(control)))
            )
        if serves and not here.is_anothers(control):
            yield control
