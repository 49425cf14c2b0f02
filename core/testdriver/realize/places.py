"""Whether a form is for the goal at all, going by the page that it is on."""

from testdriver.realize import lexicon
from testdriver.realize.control import Control
from testdriver.realize.scene import Scene
from testdriver.realize.text import words
from testdriver.realize.vouching import edits_something

_MAKING = frozenset({"create", "grant", "comment", "message", "upload", "request", "copy"})


def is_wrong_place(scene: Scene, control: Control) -> bool:
    """With a remembered path there is more to go on, so this is for a first discovery."""
    if scene.memory.moves:
        return False
    if _changes_what_is_to_be_made(scene, control):
        return True
    return _makes_what_exists(scene) or _makes_something_else(scene, control)


def _makes_what_exists(scene: Scene) -> bool:
    """A form for a new post has the same fields as the one that edits a post."""
    if not scene.aim.acts or scene.aim.acts & _MAKING:
        return False
    if scene.aim.verb in words(" ".join(scene.view.segments[-2:])) and not scene.aim.takes_away:
        return False  # /transfers/new
    pressed = (taken.step.control for taken in scene.trail if taken.step.op == "click")
    names = [control.name for control in pressed if control and not control.in_banner]
    ending = scene.view.path.rstrip("/").rpartition("/")[2]
    return any(words(text)[:1] in (("new",), ("creat",)) for text in (ending, *names))


def _changes_what_is_to_be_made(scene: Scene, control: Control) -> bool:
    """A note may be added on the form that edits a ticket. A category is not made on another's."""
    thing = scene.aim.creation
    if not (thing and control.form) or not edits_something(scene, control):
        return False
    fields = [c for c in scene.view.controls if c.form == control.form and c.family != "press"]
    titles = " ".join((control.section, *scene.view.headings[:1], *scene.view.segments))
    return thing in words(titles) or not any(
        thing in words(f"{c.name} {c.section}") for c in fields
    )


def _makes_something_else(scene: Scene, control: Control) -> bool:
    """The app has a link with the goal's word for the thing, and this is not where it leads."""
    thing = scene.aim.creation
    if not thing or not any(c.navigates and words(c.name) == (thing,) for c in scene.view.controls):
        return False
    used = [*(taken.step.control for taken in scene.trail), control]
    said = [scene.view.path, *scene.view.headings]
    said += [f"{c.name} {c.section} {c.placeholder} {c.action}" for c in used if c]
    topics = lexicon.means("topics", thing) - {"item"}
    return not any(thing in words(text) or topics & lexicon.means("topics", text) for text in said)
