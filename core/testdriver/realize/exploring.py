"""Proposals that only look: links, tabs, menus, dialogs, search boxes and further pages."""

from collections.abc import Iterator
from urllib.parse import urldefrag, urlsplit

from testdriver.realize import lexicon
from testdriver.realize.brief import SURE
from testdriver.realize.committing import GOES_ON
from testdriver.realize.dropdowns import as_chooser, chooses_from_a_list, fields_behind
from testdriver.realize.fields import affinity, is_search
from testdriver.realize.scene import DOUBTFUL, Proposal, Scene
from testdriver.realize.text import fit, overlap, without_placeholders, words
from testdriver.realize.trail import MAY_OFFER, Binding, Step, Taken
from testdriver.realize.uncovering import has_a_field_out_of_sight, uncovers
from testdriver.realize.view import Control


def propose_looks(scene: Scene, hidden: list[Control]) -> Iterator[Proposal]:
    """`hidden` are remembered controls out of sight: what stands near them may uncover them."""
    mid_form, last = bool(scene.entered), scene.last
    only_opened = bool(
        last
        and last.step.op == "click"
        and not (last.step.binds or last.writes or last.step.rung == "replay")
    )
    only_opened = only_opened and bool(scene.fresh) and not scene.progress.inputs
    yield from as_chip(scene)
    yield from _as_transfer(scene)
    for control in scene.view.controls:
        if control.state in ("disabled", "covered") or scene.is_anothers(control):
            continue
        if control.role == "button" and not control.popup and ">a>" in control.shape:
            continue  # the link around it is offered
        if control.role == "clickable" and control.tag == "th":
            continue  # it only sorts
        if control in scene.view.unseen_choosers:
            continue  # the box around it is offered
        if control.role == "clickable" and (control.number, control.label) in scene.view.wrappers:
            continue  # the control inside it is offered
        again = control.editable or lexicon.steers(control.name, "onward", "next")
        if scene.was_used(control) and not again:
            continue
        if only_opened and control not in scene.fresh:
            continue  # it could be reached without that click, and was offered then
        if control.editable and not control.state:
            yield from (
                ()
                if mid_form and not scene.belongs_to_entered(control)
                else _searches(scene, control)
            )
            if control.role != "combobox" or scene.was_used(control):
                continue
        elif control.family not in ("press", "field") or control.current:
            continue
        promise, why = _promise(scene, control, hidden)
        if not control.shown:  # it may appear under the pointer
            likely = promise >= 0.75 and not (control.dialog or scene.view.is_shut)
            promise = promise - (0.15 if scene.row_bindings(control) else 0.4) if likely else 0
        own = scene.belongs_to_entered(control) and not control.navigates and promise > 0.3
        local = (
            own
            or (control in scene.fresh and control.key not in scene.uncovered)
            or ((chooses_from_a_list(control) or fields_behind(scene, control)) and promise > 0.6)
            or (
                promise > 0.5
                and not control.navigates
                and any(f.family == "tick" for f in scene.entered)
            )
        )
        if promise and (local or not mid_form):
            yield Proposal(_click(scene, control, why), 1 - promise)


def as_chip(scene: Scene) -> Iterator[Proposal]:
    """Some fields take a value only on Enter, and keep their form's button off until then."""
    last = scene.last
    field = last and last.step.op == "fill" and last.step.binds and last.step.control
    if not field or not (field := scene.view.again(field)) or field.tag != "input" or scene.fresh:
        return
    sending = [b for b in scene.buttons_of(field) if scene.stance(b).plain]
    told = {"press", "enter"} <= set(words(f"{field.name} {field.placeholder}"))
    if told or (sending and all(button.state == "disabled" for button in sending)):
        yield Proposal(
            Step("press", field, "Enter", why="the value may need Enter to be taken"), -0.1
        )


def _as_transfer(scene: Scene) -> Iterator[Proposal]:
    """Between two lists, a tick wakes the one arrow that carries it across."""
    last = scene.last
    if not (last and last.step.op == "check" and last.step.binds):
        return
    asleep = {c.number for c in last.before.controls if c.state == "disabled"}
    woken = [c for c in scene.view.usable if c.number in asleep and not scene.aim.has_words(c)]
    if len(woken) == 1 and not (
        woken[0].submits or "delete" in lexicon.means("acts", woken[0].hint)
    ):
        yield Proposal(Step("click", woken[0], why="the tick made it usable"), -0.1)


def _click(scene: Scene, control: Control, why: str) -> Step:
    binds = dict(scene.row_bindings(control))
    itself = {n for n in binds if scene.slots[n].named_by(control.name) >= SURE}
    picks = bool(itself) and not control.href and control.role != "tab"
    if picks and not control.popup:  # a chip or a row that is selected by a click
        binds |= {name: Binding("input", binds[name].fit) for name in itself}
    arms = scene.stance(control).names_it or (picks and control not in scene.fresh)
    return Step("click", control, binds=binds, why=why, arms=arms)


def _promise(scene: Scene, control: Control, hidden: list[Control]) -> tuple[float, str]:
    stance, aim = scene.stance(control), scene.aim
    said = aim.said_by(control)
    binds = scene.row_bindings(control)
    if control.navigates and not stance.objection and scene.memory.leads_as_before(control):
        if not scene.missing(control, binds) and (stance.names_it or not binds):
            return 0.92, "it leads where a remembered link led"
    harsh = stance.names_it and aim.takes_away
    risky = stance.dangerous or (
        harsh and (stance.spare or (binds and not _may_ask(scene, control)))
    )
    if (
        risky
        or control.expanded
        or stance.objection == "it backs out"
        or (stance.objection and control.submits)
        or _leads_nowhere(scene, control)
    ):
        return 0, ""
    unbound = {name: b for name, b in binds.items() if name not in scene.progress.bound}
    named = max((scene.slots[name].named_by(control.name) for name in unbound), default=0)
    if 0 < named < min((b.fit for b in unbound.values()), default=0) and control.role != "text":
        named = 0  # "Options for Bob Stone", in a row that says more
    if named and not scene.progress.written:
        promise = {"text": 0.6, "link": 0.95}.get(control.role, 0.8) - 0.1 * (named < 1)
        promise = 0.5 if control.role == "text" and control.anchor else promise
        return (promise if named >= SURE else promise - 0.5), f"it names {', '.join(unbound)}"
    opener = scene.last and scene.last.step
    listing = (
        opener
        and opener.control
        and (opener.control.role == "combobox" or opener.why.startswith(MAY_OFFER))
    )
    is_option = (
        listing
        and control in scene.fresh
        and control.role in ("option", "clickable")
        and not control.popup
    )
    if control.role == "text" or named or (is_option and not stance.names_it):
        return 0, ""
    options = [*_reasons(scene, control, said, hidden)]
    if unbound:
        weak = min(binding.fit for binding in unbound.values()) < DOUBTFUL
        general, reason = max(options, default=(0.2, ""))
        if control.navigates and control.name.lstrip("#").isdigit():
            general = max(general, 0.5)  # the row's number leads to its page
        reason = (
            reason if reason.startswith(MAY_OFFER) else f"it is in the row of {', '.join(unbound)}"
        )
        options.append((min(0.96, general + 0.35) - 0.4 * weak, reason))
    promise, why = max(options, default=(0.0, ""))
    if control in scene.fresh and promise:
        promise = min(0.97, promise + 0.08)
    return promise, why


def _may_ask(scene: Scene, control: Control) -> bool:
    """ "Reject" in the right row may open a form for what is left to give, such as a reason."""
    left = [scene.slots[name] for name in scene.missing(control, scene.row_bindings(control))]
    if control.navigates:  # some links write, and that cannot be held back
        return bool(left) and all("body" in slot.topics for slot in left)
    return bool(left) and all(slot.describes or "body" in slot.topics for slot in left)


def _reasons(
    scene: Scene, control: Control, said: str, hidden: list[Control]
) -> Iterator[tuple[float, str]]:
    stance, aim = scene.stance(control), scene.aim
    yield from as_chooser(scene, control)
    if stance.advances and not stance.commits and scene.belongs_to_entered(control):
        yield 0.9, GOES_ON
    elif stance.advances and not stance.commits and scene.open_slots and _is_in_a_form(control):
        yield 0.8, GOES_ON  # a wizard may begin with a step that asks for nothing
    if control.submits and _has_fields(scene, control):
        return  # sending a form is never just looking
    cues = aim.words.union(*(slot.cues for slot in scene.open_slots))
    topics = lexicon.means("topics", said)
    astray = len(lexicon.unknown_words(said, "topics", "steering", "acts") - cues)
    astray += len(topics - aim.topics - {"item"})
    # A row that no argument names is about something else, whatever its links say.
    astray += 2 * _is_data(scene, control)
    doubt = 0.2 * min(astray, 3)
    if scene.belongs_to_entered(control) and (stance.names_it or stance.commits):
        doubt += 0.2  # the form's own button is tried after its dropdowns
    if stance.names_it and not stance.objection:
        yield 0.88 - 1.5 * doubt - 0.45 * bool(topics - aim.topics), "it names the goal"
    if aim.creation and words(said) == (aim.creation,):
        yield 0.9, "it lists what the goal makes"
    if aim.creation and _is_icon_by_the_title(scene, control):
        yield 0.7, "it stands by the title of what the goal makes"
    remembered = [scene.memory.moves[i].target for i in scene.memory.pending]
    recalled = [overlap(words(without_placeholders(t.name)), words(said)) for t in remembered if t]
    if max(recalled, default=0) >= 0.5:
        yield 0.8 - doubt / 2, "it is worded like a remembered control"
    if not (stance.objection and control.navigates) and scene.memory.stands_in(scene.view, control):
        yield 0.86, "it stands where a remembered control stood"
    if any(fit(said, spelling) for spelling in aim.spellings):
        yield 0.85, "the vocabulary names it"
    echoes = bool((cues - {aim.verb}) & set(words(said))) or aim.is_noun_in(said)
    if (echoes or topics & aim.topics) and not (stance.objection and control.href):
        wanted = "access" in topics or any(slot.topics & topics for slot in scene.open_slots)
        yield 0.55 + 0.2 * wanted + 0.1 * echoes - doubt / 2, "its subject is the goal's"
    if not stance.objection and uncovers(scene, control, hidden):
        yield 0.87, "it may uncover what is wanted"
    if scene.is_on_its_page and not scene.entered and _is_plain_edit(scene, said):
        unseen = any(has_a_field_out_of_sight(scene, slot) for slot in scene.open_slots)
        yield 0.93 if unseen else 0.84, "what the page is about may be changed there"
    opens = control.popup or control.expanded is False or control.role == "tab"
    settings = lexicon.steers(said, "settings")
    if opens or settings or lexicon.steers(said, "menu") or "edit" in lexicon.means("acts", said):
        nearness = max((control.closeness(h) / (len(h.lineage) or 1) for h in hidden), default=0)
        yield 0.55 + 0.4 * nearness + 0.1 * settings - doubt / (1 + bool(opens)), "it may open more"
    if scene.open_slots and lexicon.steers(said, "onward") and not astray:
        yield 0.72, "it shows more rows"
    if not (_is_data(scene, control) or (stance.objection and not control.href)):
        yield 0.25 - 0.05 * control.in_navigation, "nothing better is left"


def _is_icon_by_the_title(scene: Scene, control: Control) -> bool:
    mute = control.role == "button" and not (control.name or control.anchor)
    return mute and any(words(piece) == (scene.aim.creation,) for piece in control.line)


def _is_plain_edit(scene: Scene, said: str) -> bool:
    bare = not lexicon.unknown_words(said, "acts") - scene.aim.words
    wanted = bool(scene.open_slots or scene.aim.outcome)
    return wanted and bare and lexicon.means("acts", said) == {"edit"}


def _is_in_a_form(control: Control) -> bool:
    return bool(control.form or control.dialog) and not (control.navigates or control.in_navigation)


def _is_data(scene: Scene, control: Control) -> bool:
    """Something in a table of things, of which the arguments name another."""
    listed = ">tr>" in control.shape and bool(control.column) and not control.in_navigation
    return (listed or scene.view.is_in_every_row(control)) and not scene.row_bindings(control)


def _only_rearranges(scene: Scene, control: Control) -> bool:
    """A link to this very page with another query sorts or filters what is already here."""
    there, here = urlsplit(control.href), urlsplit(scene.view.url)
    same_page = bool(there.query) and there.path == here.path and not there.fragment
    return same_page and control.tag == "a" and ">th" in control.shape


def _has_fields(scene: Scene, control: Control) -> bool:
    return any(
        c.form == control.form and c.family != "press" and c.shown for c in scene.view.controls
    )


def _leads_nowhere(scene: Scene, control: Control) -> bool:
    if not control.href or control.href.startswith("javascript:"):
        return False
    here = urldefrag(scene.view.url)
    same_page = control.href == here.url or (control.href == scene.view.url and bool(here.fragment))
    came_from = any(control.href == taken.before.url for taken in scene.trail) and not any(
        taken.writes or taken.step.op != "click" for taken in scene.trail
    )
    return (
        same_page
        or came_from
        or _only_rearranges(scene, control)
        or not control.href.startswith("http")
    )


def _searches(scene: Scene, control: Control) -> Iterator[Proposal]:
    last = scene.last
    if (
        last
        and last.step.op == "fill"
        and last.step.control
        and last.step.control.key == control.key
    ):
        if not last.step.binds and is_search(control) and not _was_filtered(last):
            yield Proposal(
                Step("press", control, "Enter", why="the search did not start by itself"), 0
            )
        return
    if not is_search(control) or control.value or (last and last.step.op in ("fill", "press")):
        return
    for slot in scene.open_slots:
        in_view = any(slot.named_by(c.name) >= SURE for c in scene.view.usable)
        first = slot is scene.open_slots[0] or "item" in slot.topics
        if slot.describes and len(scene.slots) > 1 and "item" not in slot.topics:
            continue
        if slot.kind == "text" and not slot.family and not in_view and slot.name in scene.needed:
            other = lexicon.unknown_words(control.name, "topics", "steering") or lexicon.steers(
                control.name, "code"
            )
            promise = 0.45 + 0.15 * first + 0.2 * affinity(slot, control) - 0.3 * bool(other)
            yield Proposal(
                Step("fill", control, slot.value, why="it may find the row"), 1 - promise
            )


def _was_filtered(taken: Taken) -> bool:
    before, after = (
        [c.options for c in view.controls if c.options] for view in (taken.before, taken.after)
    )
    return before != after or taken.before.texts != taken.after.texts
