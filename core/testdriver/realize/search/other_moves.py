"""Moves that neither press a control nor give it an argument: keys, filters and gestures."""

from collections.abc import Iterator

from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Purpose, Step, Taken
from testdriver.realize.path.situation import Situation
from testdriver.realize.search.acknowledging import acknowledgement
from testdriver.realize.search.scoring import Candidate, of_any_move, scored
from testdriver.realize.widgets import gestures
from testdriver.realize.widgets.fields import affinity, is_search
from testdriver.realize.widgets.texts import asks_for_enter
from testdriver.realize.words import lexicon
from testdriver.realize.words.brief import Slot


def other_moves(here: Situation, wanted: list[Control]) -> Iterator[Candidate]:
    """`wanted` are the controls that would serve, and are out of sight."""
    if asked := acknowledgement(here):
        yield scored(asked, {"is_asked_for": 1})
    if here.last:
        yield from _keys(here, here.last)
    yield from _filters(here)
    yield from _gestures(here)
    if here.memory.moves:
        yield from _unfolding_boxes(here, wanted)


def _unfolding_boxes(here: Situation, wanted: list[Control]) -> Iterator[Candidate]:
    """A field may now wait for the box right before it: "Assign to someone else"."""
    controls = [control for control in here.view.controls if control.role != "text"]
    for field in (c for c in wanted if c.family in ("field", "select") and c.form):
        box = next((c for c in reversed(controls[: controls.index(field)]) if c.shown), None)
        if box and box.checked is False and box.form == field.form:
            if not here.stance(box).dangerous:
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


def _keys(here: Situation, last: Taken) -> Iterator[Candidate]:
    if last.step.op == "fill" and last.step.purpose is Purpose.FINDS_A_ROW:
        is_filtered = last.before.texts != here.view.texts
        step = Step("press", last.step.control, "Enter", purpose=Purpose.FINDS_A_ROW)
        yield scored(step, {"may_need_the_key": 0.3 if is_filtered else 1.05})
    typed = [field for field in here.entered if field.editable and not field.state]
    if not typed or last.step.op == "press":
        return
    field = typed[-1]
    buttons = [button for button in here.buttons_of(field) if not here.stance(button).backs_out]
    if field.tag == "input":
        yield _enter(field, buttons, here)
    if last.step.op == "fill":
        yield _tab(field, buttons, here, last)


def _enter(field: Control, buttons: list[Control], here: Situation) -> Candidate:
    waits = bool(buttons) and all(button.state == "disabled" for button in buttons)
    need = 1 if asks_for_enter(field) else 0.9 if waits else 0.6 * (not buttons)
    step = Step("press", field, "Enter", purpose=Purpose.WORKS_A_WIDGET if waits else Purpose.OTHER)
    features = {
        "may_need_the_key": need,
        "would_send_too_soon": bool(here.missing(field, {})) and not waits,
        "has_nothing_to_send": bool(buttons) and not need,
    }
    return scored(step, features)


def _tab(field: Control, buttons: list[Control], here: Situation, last: Taken) -> Candidate:
    """The field may save itself when it is left, or a hint that covers the rest may go."""
    covers = bool(here.memory.moves and here.view.texts_since(last.before))
    saves_itself = not (buttons or here.missing(field, {}))
    features = {
        "may_need_the_key": 0.75 * (covers or saves_itself),
        "has_nothing_to_send": bool(buttons) and not covers,
    }
    return scored(Step("press", field, "Tab"), features)


def _filters(here: Situation) -> Iterator[Candidate]:
    """A search box, or a list that keeps some rows out of view."""
    needed = (slot for slot in here.open_slots if slot.name in here.memory.needed)
    things = [s for s in needed if s.kind == "text" and not s.family and not here.shows(s)]
    if not things or (here.last and here.last.step.purpose is Purpose.FINDS_A_ROW):
        return
    for control in (c for c in here.view.usable if c.family in ("field", "select")):
        is_apart = bool(here.entered) and not here.belongs_to_entered(control)
        found = list(_show_all(control, here))
        if control.editable and is_search(control) and not control.value:
            found += (_search_for(slot, control, here, slot is things[0]) for slot in things)
        yield from (each.with_(leaves_what_was_entered=is_apart) for each in found)


def _show_all(control: Control, here: Situation) -> Iterator[Candidate]:
    for option in control.options:
        if lexicon.steers(option.label, "bulk") and not option.selected:
            step = Step("select", control, option.label, purpose=Purpose.FINDS_A_ROW)
            only_filters = is_search(control) or not here.view.has_submit(control)
            yield scored(step, {"may_find_the_row": only_filters})


def _search_for(slot: Slot, box: Control, here: Situation, is_the_first: bool) -> Candidate:
    may_be_a_body = "body" in slot.topics and len(here.slots) > 1 and not here.memory.moves
    is_for_others = lexicon.unknown_words(box.name, "topics", "steering") - here.aim.cues
    chance = 1 + 0.3 * affinity(slot, box) - 0.2 * (not is_the_first)
    features = {
        "may_find_the_row": chance * (0.7 if is_for_others or box.in_banner else 1),
        "has_nothing_to_send": here.memory.is_a_value(slot) or may_be_a_body,
    }
    return scored(Step("fill", box, slot.value, purpose=Purpose.FINDS_A_ROW), features)
