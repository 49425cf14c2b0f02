"""Telling a question that only asks again from a step that asks for something new."""

from collections.abc import Sequence

from testdriver.realize import lexicon
from testdriver.realize.aim import Aim
from testdriver.realize.control import Control
from testdriver.realize.text import words
from testdriver.realize.trail import Reason, Taken
from testdriver.realize.view import View


def is_acknowledgement(control: Control) -> bool:
    """ "I understand", or "Type the name to confirm"."""
    return lexicon.steers(f"{control.name} {control.placeholder}", "caution")


def confirms(control: Control, view: View, earlier: Sequence[Taken], aim: Aim) -> bool:
    """Whether `control` only asks again for what the click before it already asked."""
    for asking in reversed(earlier):
        asker = asking.step.control
        chosen = asking.step.op == "select" and lexicon.means("acts", asking.step.value) & aim.acts
        commanded = bool(chosen) and not lexicon.value_family(asking.step.value)
        commanded = commanded or (asking.step.op == "uncheck" and asking.step.arms)
        if asker is None or commanded or asking.step.op in ("click", "dblclick", "press"):
            break
        if not (
            asker.type == "password"
            or is_acknowledgement(asker)
            or asking.step.why is Reason.ACKNOWLEDGES
        ):
            return False
    else:
        return False
    if asker is None or control.in_menu or _is_offered_in_other_rows(control, view):
        return False
    if not view.is_fresh(control, asking.before):
        return False
    if commanded:
        return bool(control.dialog) and not control.form == asker.form != 0
    stance = aim.stance(asker)
    if asking.step.op == "press" or stance.commits or (stance.names_it and not asker.popup):
        return True
    asked = set(words(aim.said_by(asker))) - lexicon.FILLER
    if control.dialog and not asker.dialog and asked and asked <= set(words(control.name)):
        return True  # in any language: a dialog that offers the same word again
    cautious = lexicon.steers(view.texts_since(asking.before), "caution")
    question = "?" in view.texts_since(asking.before) and lexicon.steers(control.name, "commit")
    return (cautious or question) and (bool(control.dialog) or not asker.href or question)


def _is_offered_in_other_rows(control: Control, view: View) -> bool:
    """Every row may hold its own question, hidden until it is asked."""
    alike = (c for c in view.controls if c.kind == control.kind and c.anchor != control.anchor)
    return view.is_repeated(control) and any(c.state != "hidden" for c in alike)


def only_shuts_its_dialog(control: Control, view: View, aim: Aim) -> bool:
    """A bare "Cancel" or "Close" beside "Confirm" backs out, even where it is the goal's verb."""
    is_bare = len(words(control.name)) == 1 and lexicon.steers(control.name, "cancel")
    if not (is_bare and control.dialog and aim.acts & {"cancel", "close"}):
        return False
    beside = (c for c in view.controls if c.dialog == control.dialog and c.role == "button")
    stances = (aim.stance(c) for c in beside if c.label != control.label)
    return any(s.commits or s.advances or (s.names_it and not s.objection) for s in stances)
