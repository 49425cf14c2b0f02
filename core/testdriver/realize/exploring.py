"""Proposals that only look: links, tabs, menus, dialogs, search boxes and further pages."""

from collections.abc import Iterator
from urllib.parse import urldefrag

from testdriver.realize import lexicon
from testdriver.realize.brief import SURE
from testdriver.realize.entering import affinity, is_search
from testdriver.realize.scene import Proposal, Scene
from testdriver.realize.text import fit, overlap, without_placeholders, words
from testdriver.realize.trail import Binding, Step
from testdriver.realize.view import Control


def propose_looks(scene: Scene, hidden: list[Control]) -> Iterator[Proposal]:
    """`hidden` are remembered controls out of sight: what stands near them may uncover them."""
    mid_form = bool(scene.entered) and not scene.progress.armed
    for control in scene.view.controls:
        if control.state in ("disabled", "covered") or scene.is_anothers(control):
            continue
        if control.editable and not control.state:
            yield from _searches(scene, control)
            if control.role != "combobox":
                continue
        elif control.family not in ("press", "field") or control.current:
            continue
        promise, why = _promise(scene, control, hidden)
        if not control.shown:  # it may appear under the pointer
            promise = promise - 0.15 if promise >= 0.8 and not control.dialog else 0
        local = control in scene.fresh or scene.belongs_to_entered(control) or _chooses(control)
        if promise and (local or not mid_form):
            yield Proposal(_click(scene, control, why), 1 - promise)


def _click(scene: Scene, control: Control, why: str) -> Step:
    binds = scene.row_bindings(control)
    itself = {n for n in binds if scene.slots[n].named_by(control.name) >= SURE}
    picks = bool(itself) and not control.href and control.role != "tab"
    if picks and not control.popup:  # a chip or a row that is selected by a click
        binds |= {name: Binding("input", binds[name].fit) for name in itself}
    arms = scene.stance(control).names_it or (picks and control not in scene.fresh)
    return Step("click", control, binds=binds, why=why, arms=arms)


def _chooses(control: Control) -> bool:
    classes = set(words(control.hint))
    widget = classes & {"select", "dropdown", "picker", "combobox", "combo", "selection", "chooser"}
    return control.role == "combobox" or control.popup or bool(widget and not control.href)


def _promise(scene: Scene, control: Control, hidden: list[Control]) -> tuple[float, str]:
    stance, aim = scene.stance(control), scene.aim
    said = aim.said_by(control)
    binds = scene.row_bindings(control)
    risky = stance.dangerous or (stance.names_it and aim.takes_away and (stance.spare or binds))
    if (
        risky
        or control.expanded
        or stance.objection == "it backs out"
        or _leads_nowhere(scene, control)
    ):
        return 0, ""
    unbound = {name: b for name, b in binds.items() if name not in scene.progress.bound}
    named = max((scene.slots[name].named_by(control.name) for name in unbound), default=0)
    if named:
        promise = {"text": 0.6, "link": 0.95}.get(control.role, 0.8) - 0.1 * (named < 1)
        promise = 0.5 if control.role == "text" and control.anchor else promise
        return (promise if named >= SURE else promise - 0.5), f"it names {', '.join(unbound)}"
    if control.role == "text":
        return 0, ""
    options = [*_reasons(scene, control, said, hidden)]
    if unbound:
        weak = min(binding.fit for binding in unbound.values()) < 0.72
        general = max((promise for promise, _ in options), default=0.2)
        options.append(
            (min(0.96, general + 0.35) - 0.4 * weak, f"it is in the row of {', '.join(unbound)}")
        )
    promise, why = max(options, default=(0.0, ""))
    if control in scene.fresh and promise:
        promise = min(0.97, promise + 0.08)
    return promise, why


def _reasons(
    scene: Scene, control: Control, said: str, hidden: list[Control]
) -> Iterator[tuple[float, str]]:
    stance, aim = scene.stance(control), scene.aim
    opens = control.popup or control.expanded is False or control.role == "tab"
    if _chooses(control) or control.role == "clickable":
        for slot in scene.open_slots:
            shows_one = slot.family and lexicon.value_family(control.text or control.value)
            if shows_one or (affinity(slot, control) and _chooses(control)):
                yield 0.93, f"it may offer {slot.name}"
            elif _chooses(control) and (control.form or control.role == "combobox"):
                yield 0.7, f"it may offer {slot.name}"
    if stance.advances and scene.progress.inputs and scene.belongs_to_entered(control):
        yield 0.9, "it goes on to the next step"
    if control.submits and not stance.advances and not stance.names_it and scene.entered:
        return
    if (
        stance.names_it
        and not stance.objection
        and not (control.submits and _has_fields(scene, control))
    ):
        yield 0.88 - 0.1 * min(stance.spare, 3), "it names the goal"
    remembered = [scene.memory.moves[i].target for i in scene.memory.pending]
    recalled = [overlap(words(without_placeholders(t.name)), words(said)) for t in remembered if t]
    if max(recalled, default=0) >= 0.5:
        yield 0.8, "it is worded like a remembered control"
    if any(fit(said, spelling) for spelling in aim.spellings):
        yield 0.85, "the vocabulary names it"
    topics = lexicon.means("topics", said) & aim.topics
    cues = aim.words.union(*(slot.cues for slot in scene.open_slots))
    if not control.submits and (topics or cues & set(words(said))):
        wanted = any(slot.topics & topics for slot in scene.open_slots) or "access" in topics
        spare = len(lexicon.unknown_words(said, "topics", "steering", "acts") - cues)
        yield (
            0.55 + 0.2 * wanted + 0.05 * bool(cues & set(words(said))) - 0.08 * min(spare, 3),
            "its subject is the goal's",
        )
    if opens or lexicon.steers(said, "menu", "settings") or "edit" in lexicon.means("acts", said):
        nearness = max((control.closeness(h) / (len(h.lineage) or 1) for h in hidden), default=0)
        yield (
            0.55 + 0.4 * nearness - 0.1 * control.in_navigation * bool(control.href),
            "it may open more",
        )
    if scene.open_slots and lexicon.steers(said, "onward") and not control.submits:
        yield 0.72, "it shows more rows"
    if not control.submits or not _has_fields(scene, control):
        is_data = bool(control.anchor) and not scene.row_bindings(control)
        if not (is_data and control.href) and not (stance.objection and not control.href):
            yield 0.25 if not control.in_navigation else 0.2, "nothing better is left"


def _has_fields(scene: Scene, control: Control) -> bool:
    return any(
        c.form == control.form and c.family != "press" and c.shown for c in scene.view.controls
    )


def _leads_nowhere(scene: Scene, control: Control) -> bool:
    if not control.href or control.href.startswith("javascript:"):
        return False
    here = urldefrag(scene.view.url)
    same_page = control.href == here.url or (control.href == scene.view.url and bool(here.fragment))
    return same_page or not control.href.startswith("http")


def _searches(scene: Scene, control: Control) -> Iterator[Proposal]:
    last = scene.last
    if (
        last
        and last.step.op == "fill"
        and last.step.control
        and last.step.control.key == control.key
    ):
        if not last.step.binds and is_search(control) and last.before.texts == last.after.texts:
            yield Proposal(
                Step("press", control, "Enter", why="the search did not start by itself"), 0
            )
        return
    if not is_search(control) or control.value:
        return
    for slot in scene.open_slots:
        in_view = any(slot.named_by(c.name) >= SURE for c in scene.view.usable)
        if slot.kind == "text" and not slot.family and not in_view and slot.name in scene.needed:
            promise = 0.6 + 0.2 * affinity(slot, control)
            yield Proposal(
                Step("fill", control, slot.value, why="it may find the row"), 1 - promise
            )
