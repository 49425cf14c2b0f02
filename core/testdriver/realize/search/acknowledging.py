"""The step that answers what a confirmation asks for: a box, a name typed again, a password."""

import re

from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Purpose, Step
from testdriver.realize.path.questions import is_acknowledgement
from testdriver.realize.path.situation import Situation
from testdriver.realize.text import fit, words
from testdriver.realize.widgets.fields import takes_new_password
from testdriver.realize.words import lexicon

_TYPE = r"\b(?:[Tt]ype|[Ee]nter)(?: in)?(?: the (?:word|phrase))?\W+"
_CAPITALS = r"([A-Z]{3,}(?: [A-Z]{2,})*)\b"
_QUOTED = r"(?<=[\"“'‘])([\w /-]+)[\"”'’]"


def acknowledgement(here: Situation) -> Step | None:
    fields = (c for c in here.view.usable if c.checked is False or (c.editable and not c.value))
    for field in (c for c in fields if not (here.missing(c, {}) or here.was_used(c))):
        is_asked = here.confirms(field) or here.belongs_to_entered(field)
        if field.role == "checkbox" and (
            _bars_the_way(here, field) or (is_asked and is_acknowledgement(field))
        ):
            return Step("check", field, purpose=Purpose.ACKNOWLEDGES)
        if field.type == "password" and (value := _password_for(here, field, is_asked)):
            return Step("fill", field, value, purpose=Purpose.ACKNOWLEDGES)
        if (
            field.editable
            and field.type != "password"
            and is_asked
            and (value := _dictated(here, field))
        ):
            return Step("fill", field, value, purpose=Purpose.ACKNOWLEDGES)
    return None


def _bars_the_way(here: Situation, box: Control) -> bool:
    """A box without which the goal's own form is not sent: "These details are correct"."""
    buttons = [button for button in here.buttons_of(box) if button.submits]
    is_ours = (
        any(here.stance(b).names_it for b in buttons)
        or here.belongs_to_entered(box)
        or here.confirms(box)
    )
    is_asked = is_acknowledgement(box) and all(button.state == "disabled" for button in buttons)
    return bool(box.form) and (box.required or is_asked) and is_ours


def _password_for(here: Situation, field: Control, is_asked: bool) -> str:
    """A new one is repeated. The actor's own is never set as another's."""
    bound = here.progress.bound.items()
    new = [
        here.slots[name].value for name, b in bound if b.control and b.control.type == "password"
    ]
    if not takes_new_password(field):
        return here.brief.password if is_asked or new else ""
    is_a_pair = sum(map(takes_new_password, here.view.beside(field))) > 1
    if new or is_a_pair or field.autocomplete == "new-password" or not is_asked:
        return "".join(new[:1])
    is_meant = field.required or is_acknowledgement(field) or "your" in words(field.name)
    return here.brief.password * (
        is_meant or here.confirms(field) or field.autocomplete == "current-password"
    )


def _dictated(here: Situation, field: Control) -> str:
    """What a confirmation's text says to type: a phrase that it spells out, or the thing's name."""
    if not (here.last and (is_acknowledgement(field) or here.confirms(field))):
        return ""
    values = here.brief.public.values()
    if named := [value for value in values if fit(f"{field.name} {field.placeholder}", value)]:
        return named[0]
    label = re.sub(r"(?i)^\W*(please )?type\b", "", field.name)  # there a verb, and no topic
    is_for_a_value = lexicon.means("topics", label) - {"title", "item"}
    said = (
        field.name if is_for_a_value else f"{here.view.texts_since(here.last.before)} {field.name}"
    )
    if marked := re.search(rf"{_TYPE}(?:{_CAPITALS}|{_QUOTED})", said):
        return marked[1] or marked[2]
    # Without capitals or quotes, only the goal's own verb is known for a phrase: not "a reason".
    bare = re.search(rf"{_TYPE}([a-z]+(?: [a-z]+){{0,2}}?) (?:to|below|in the)\b", said)
    if bare and (here.aim.is_said_by(bare[1]) or bare[1] == "confirm"):
        return bare[1]
    shown = [value for value in values if fit(f"{field.dialog} {said}", value)]
    asks = re.search(r"(?i)\b(re)?type\b", said) and not is_for_a_value
    return shown[0] if len(shown) == 1 and asks else ""
