"""Telling a question that only asks again from a step that asks for something new."""

from collections.abc import Sequence

from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Purpose, Step, Taken
from testdriver.realize.page.view import View
from testdriver.realize.path.memory import Memory
from testdriver.realize.text import words
from testdriver.realize.widgets.fields import is_search
from testdriver.realize.words import lexicon


def is_acknowledgement(control: Control) -> bool:
    """ "I understand", or "Type the name to confirm"."""
    return lexicon.steers(f"{control.name} {control.placeholder}", "caution")


def confirms(control: Control, view: View, earlier: Sequence[Taken], memory: Memory) -> bool:
    """Whether `control` only asks again for what the move before it already asked."""
    asking = next((taken for taken in reversed(earlier) if not _acknowledges(taken.step)), None)
    if not (asking and (asker := asking.step.control)) or control.in_menu:
        return False
    if not view.is_fresh(control, asking.before) or _is_offered_in_other_rows(control, view):
        return False
    step = asking.step
    if step.op not in ("click", "dblclick", "press"):
        is_a_verb = bool(lexicon.means("acts", step.value) & memory.aim.acts)
        is_a_verb = is_a_verb and step.op == "select" and not lexicon.value_family(step.value)
        commanded = is_a_verb or (step.op == "uncheck" and step.arms)
        return bool(commanded and control.dialog) and not control.form == asker.form != 0
    stance = memory.stance(asker)
    if step.op == "press" or stance.commits or (stance.names_it and not asker.popup):
        return True
    asked = set(words(memory.said_by(asker))) - lexicon.FILLER
    if control.dialog and not asker.dialog and asked and asked <= set(words(control.name)):
        return True  # in any language: a dialog that offers the same word again
    said = view.texts_since(asking.before)
    question = "?" in said and lexicon.steers(control.name, "commit")
    return question or (lexicon.steers(said, "caution") and bool(control.dialog or not asker.href))


def asks_again(last: Taken, memory: Memory) -> bool:
    """Whether a write has only brought a question, or a page on which to review it."""
    fresh, said = last.after.fresh_since(last.before), last.after.texts_since(last.before)
    backs_out = any(lexicon.steers(control.name, "cancel") for control in fresh)
    if backs_out and "?" in said and lexicon.steers(said, "caution"):
        return True
    titles = [title for title in last.after.headings if title not in last.before.headings]
    titles += [part for part in last.after.segments if part not in last.before.segments]
    ways_on = [memory.stance(c) for c in fresh if c.role == "button" and not c.column]
    if all(sent.method == "WS" for sent in last.writes) and not last.step.arms:
        # Where the server draws the page, opening a panel takes a message too.
        return last.step.rung != "replay" and any(way.names_it for way in ways_on)
    return (
        any(lexicon.steers(title, "review") for title in titles)
        and not lexicon.steers(memory.aim.text, "review")
        and not any(control.editable and not is_search(control) for control in fresh)
        and (backs_out or any("edit" in lexicon.means("acts", control.name) for control in fresh))
        and any((way.commits or way.names_it) and not way.objection for way in ways_on)
        and not lexicon.steers(said, "success")
    )


def only_shuts_its_dialog(control: Control, view: View, memory: Memory) -> bool:
    """A bare "Cancel" or "Close" beside "Confirm" backs out, even where it is the goal's verb."""
    is_bare = len(words(control.name)) == 1 and lexicon.steers(control.name, "cancel")
    if not (is_bare and control.dialog and memory.aim.acts & {"cancel", "close"}):
        return False
    beside = (c for c in view.controls if c.dialog == control.dialog and c.role == "button")
    stances = (memory.stance(c) for c in beside if c.label != control.label)
    return any(s.commits or s.advances or (s.names_it and not s.objection) for s in stances)


def _acknowledges(step: Step) -> bool:
    field = step.control if step.op in ("fill", "check") else None
    is_asked = field is not None and (field.type == "password" or is_acknowledgement(field))
    return is_asked or step.purpose is Purpose.ACKNOWLEDGES


def _is_offered_in_other_rows(control: Control, view: View) -> bool:
    """Every row may hold its own question, hidden until it is asked."""
    alike = (c for c in view.controls if c.kind == control.kind and c.anchor != control.anchor)
    return view.is_repeated(control) and any(c.state != "hidden" for c in alike)
