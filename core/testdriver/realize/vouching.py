"""Whether a plan that was never tried says what the goal says. A bare "Save" saves anything."""

from testdriver.realize import lexicon
from testdriver.realize.control import Control
from testdriver.realize.fields import affinity, is_called_by, selects_a_row
from testdriver.realize.scene import Scene
from testdriver.realize.text import words

# These may come down to giving a field a value, with no word of them on the page.
_BY_A_VALUE = frozenset(
    {"edit", "grant", "comment", "message", "upload", "move", "transfer", "promote", "demote"}
)


def is_vouched_for(scene: Scene, control: Control) -> bool:
    """By the button, by a click that led to it, by its form's title or by its address."""
    aim = scene.aim
    if scene.progress.armed or scene.stance(control).names_it:
        return True
    if _only_selected_rows(scene):
        return aim.acts <= _BY_A_VALUE and is_titled_as_the_goal(scene, control)
    given = [scene.slots[name] for name in scene.progress.bound if name in scene.slots]
    by_a_value = aim.acts & _BY_A_VALUE or any(s.describes and not s.is_new for s in given)
    return bool(by_a_value) or is_titled_as_the_goal(scene, control)


def needs_vouching(scene: Scene) -> bool:
    """To make something may go by any word in the app, as may a verb that we do not know."""
    makes_something = scene.aim.acts & {"create", "request", "join"}
    return bool(scene.aim.acts) and not makes_something


def weakness_of(scene: Scene, control: Control) -> float:
    """How much the plan says that the goal does not, and the other way round."""
    used = [taken.step.control for taken in scene.trail if taken.step.control]
    openers = [t.step.control for t in scene.trail if t.step.arms and t.step.op == "click"]
    qualified = any(opener and scene.stance(opener).spare for opener in openers)
    outside = bool(control.form) and any(_stands_apart(field) for field in scene.entered)
    weakness = 0.3 * (qualified or outside or _fills_a_stranger(scene))
    says_the_verb = any(scene.aim.verb in words(each.name) for each in (*used, control))
    weakness += (0.05 if says_the_verb else 0.25) * _leaves_words_out(scene, [*used, control])
    return weakness + 0.2 * (not is_vouched_for(scene, control))


def _stands_apart(field: Control) -> bool:
    return field.family == "select" and not (field.form or field.dialog)


def _fills_a_stranger(scene: Scene) -> bool:
    """A person may be chosen as an owner, a follower or a contact, from three equal lists."""
    for name, binding in scene.progress.bound.items():
        field, slot = binding.control, scene.slots.get(name)
        if binding.kind == "input" and field and slot and field.family in ("field", "select"):
            unknown = lexicon.unknown_words(field.name, "topics", "steering", "acts")
            if is_called_by(slot, field) or scene.aim.words & set(words(field.name)):
                continue
            if len(unknown) > bool(affinity(slot, field)):
                return True
    return False


def _leaves_words_out(scene: Scene, used: list[Control]) -> bool:
    """ "Add user" does not give a user a permission."""
    said = [*_titles(scene, used[-1]), *scene.view.headings, *scene.view.segments]
    said += [f"{c.name} {c.section} {c.column} {c.beside} {c.href}" for c in used]
    text = " ".join(said)
    cues = frozenset().union(*(slot.cues for slot in scene.slots.values()))
    left = scene.aim.words - cues - {scene.aim.verb} - scene.brief.idiom - set(words(text))
    topics = lexicon.means("topics", text) | {"item"}
    has_level = any(slot.family for slot in scene.slots.values())
    topics |= {"access"} if has_level or scene.aim.takes_away else set()
    return any(not lexicon.means("topics", word) & topics for word in left)


def _only_selected_rows(scene: Scene) -> bool:
    inputs = scene.progress.inputs
    return bool(inputs) and all(selects_a_row(field) and not field.column for field in inputs)


def is_titled_as_the_goal(scene: Scene, control: Control) -> bool:
    aim = scene.aim
    said = [*_titles(scene, control), *(field.name for field in scene.entered)]
    return any(
        lexicon.means("acts", text) & aim.acts or aim.verb in words(text) or aim.is_noun_in(text)
        for text in said
    )


def edits_something(scene: Scene, control: Control) -> bool:
    buttons = [button.name for button in scene.buttons_of(control) if button.submits]
    meanings = [lexicon.means("acts", text) for text in (*_titles(scene, control), *buttons)]
    return {"edit"} in meanings and not any("create" in each for each in meanings)


def _titles(scene: Scene, control: Control) -> list[str]:
    """What says what the control's form is for."""
    opener = [t.step.control for t in scene.trail if t.before.place != t.after.place][-1:]
    said = [control.section, control.action, *scene.view.headings[:1], *scene.view.segments[-1:]]
    return [scene.aim.without_values(text) for text in (*said, *(c.name for c in opener if c))]
