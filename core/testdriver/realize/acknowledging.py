"""The proposal that answers what a confirmation asks for."""

import re

from testdriver.realize import lexicon
from testdriver.realize.aim import Aim
from testdriver.realize.confirming import is_acknowledgement
from testdriver.realize.control import Control
from testdriver.realize.fields import is_search, takes_new_password
from testdriver.realize.scene import Proposal, Scene
from testdriver.realize.text import fit, words
from testdriver.realize.trail import Reason, Step, Taken

_TYPE = r"\b(?:[Tt]ype|[Ee]nter)(?: in)?(?: the (?:word|phrase))?\W+"
_CAPITALS = r"([A-Z]{3,}(?: [A-Z]{2,})*)\b"
_QUOTED = r"(?<=[\"“'‘])([\w /-]+)[\"”'’]"


def acknowledgement(scene: Scene) -> Proposal | None:
    """A confirmation may want a box ticked, a name typed again, or the actor's password."""
    if box := next((c for c in scene.view.usable if _bars_the_way(scene, c)), None):
        return Proposal(Step("check", box, why=Reason.ACKNOWLEDGES), 0)
    # A command in unknown words arms nothing, and its write is held to the old request.
    was_asked = any(move.only_guards for move in scene.memory.moves) and scene.view.is_shut
    if not (scene.progress.armed or scene.progress.inputs or was_asked):
        return None
    typed = [
        scene.slots[name].value
        for name, binding in scene.progress.bound.items()
        if binding.control and binding.control.type == "password"
    ]
    for control in scene.view.usable:
        if scene.missing(control, {}) or (control.value not in ("", "on") and control.editable):
            continue
        said = f"{control.name} {control.placeholder}"
        asked = scene.confirms(control) or scene.belongs_to_entered(control)
        value = ""
        if typed and takes_new_password(control):
            value = typed[0]
        elif control.type == "password":
            own = (asked or typed) and _asks_for_own_password(scene, control)
            value = scene.brief.password if own else ""
        elif (
            control.editable and asked and (is_acknowledgement(control) or scene.confirms(control))
        ):
            values = scene.brief.public.values()
            value = next((value for value in values if fit(said, value)), "")
            value = value or _dictated(scene, control)
        elif control.checked is False and asked and is_acknowledgement(control):
            return Proposal(Step("check", control, why=Reason.ACKNOWLEDGES), 0)
        if value:
            return Proposal(Step("fill", control, value, why=Reason.ACKNOWLEDGES), 0)
    return None


def _bars_the_way(scene: Scene, box: Control) -> bool:
    """A box without which the goal's own form is not sent: "These details are correct"."""
    if not (box.role == "checkbox" and box.checked is False and box.form):
        return False
    buttons = [button for button in scene.buttons_of(box) if button.submits]
    stances = [scene.stance(button) for button in buttons]
    is_ours = any(s.names_it and not s.objection for s in stances) or box.form in {
        field.form for field in scene.entered
    }
    is_asked = is_acknowledgement(box) and all(button.state == "disabled" for button in buttons)
    return (box.required or is_asked) and is_ours and not scene.missing(box, {})


def _dictated(scene: Scene, field: Control) -> str:
    """What a confirmation's text says to type: a phrase that it spells out, or the thing's name."""
    asks = field.dialog or is_acknowledgement(field)
    label = re.sub(r"(?i)^\W*(please )?type\b", "", field.name)  # there a verb, and no topic
    if not (asks and scene.last):
        return ""
    is_for_a_value = lexicon.means("topics", label) - {"title", "item"}
    said = f"{scene.view.texts_since(scene.last.before)} {field.name}"
    if phrase := _phrase_to_type(field.name if is_for_a_value else said, scene.aim):
        return phrase
    if is_for_a_value:
        return ""
    shown = [value for value in scene.brief.public.values() if fit(f"{field.dialog} {said}", value)]
    return shown[0] if len(shown) == 1 and re.search(r"(?i)\b(re)?type\b", said) else ""


def _phrase_to_type(said: str, aim: Aim) -> str:
    """Without capitals or quotes, only the goal's own verb is known for one: not "a reason"."""
    if marked := re.search(rf"{_TYPE}(?:{_CAPITALS}|{_QUOTED})", said):
        return marked[1] or marked[2]
    bare = re.search(rf"{_TYPE}([a-z]+(?: [a-z]+){{0,2}}?) (?:to|below|in the)\b", said)
    return bare[1] if bare and (aim.is_said_by(bare[1]) or bare[1] == "confirm") else ""


def asks_again(last: Taken, aim: Aim) -> bool:
    """Whether a write has only brought a question, or a page on which to review it."""
    if not last.writes:
        return False
    fresh, said = last.after.fresh_since(last.before), last.after.texts_since(last.before)
    backs_out = any(lexicon.steers(control.name, "cancel") for control in fresh)
    if backs_out and "?" in said and lexicon.steers(said, "caution"):
        return True
    titles = [title for title in last.after.headings if title not in last.before.headings]
    titles += [part for part in last.after.segments if part not in last.before.segments]
    ways_on = [aim.stance(c) for c in fresh if c.role == "button" and not c.column]
    return (
        any(lexicon.steers(title, "review") for title in titles)
        and not lexicon.steers(aim.text, "review")
        and not any(control.editable and not is_search(control) for control in fresh)
        and (backs_out or any("edit" in lexicon.means("acts", control.name) for control in fresh))
        and any((way.commits or way.names_it) and not way.objection for way in ways_on)
        and not lexicon.steers(said, "success")
    )


def _asks_for_own_password(scene: Scene, control: Control) -> bool:
    """On a form that edits a user, an optional password, or a pair of them, would set a new one."""
    if not takes_new_password(control):
        return True
    fields = [c for c in scene.view.controls if c.form == control.form and c.shown]
    if sum(map(takes_new_password, fields)) > 1 or control.autocomplete == "new-password":
        return False
    said = f"{control.name} {control.placeholder}"
    meant = control.required or is_acknowledgement(control) or "your" in words(said)
    return meant or scene.confirms(control) or control.autocomplete == "current-password"
