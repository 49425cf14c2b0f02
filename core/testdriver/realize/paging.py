"""Which control shows a list's next rows: a word, an arrow or the next number."""

from testdriver.realize import lexicon
from testdriver.realize.control import Control
from testdriver.realize.scene import Scene
from testdriver.realize.text import words

_ARROWS = frozenset(words("chevron angle arrow caret"))


def turns_the_page(scene: Scene, control: Control) -> bool:
    if control.name.isdecimal():
        return _is_the_next_number(scene, control)
    said = scene.aim.said_by(control)
    if scene.aim.has_words(control):
        return lexicon.steers(said, "onward")
    points_right = "right" in words(said) and not _ARROWS.isdisjoint(words(said))
    return (points_right or lexicon.steers(said, "onward")) and not control.column


def turns_the_page_again(scene: Scene, control: Control) -> bool:
    last = scene.last.step.control if scene.last else None
    is_same = last is not None and last.label == control.label
    goes_on = last is not None and last.name.isdecimal() and last.shape == control.shape
    return (is_same or goes_on) and turns_the_page(scene, control)


def _is_the_next_number(scene: Scene, control: Control) -> bool:
    """The current page's number may be plain text, so the trail says which it is."""
    pressed = (taken.step.control for taken in scene.trail)
    turned = [int(c.name) for c in pressed if c and c.name.isdecimal() and c.shape == control.shape]
    current = turned[-1] if turned else 1
    is_alone = control.column or len(control.anchor) > 3
    return int(control.name) == current + 1 and not is_alone and str(current) in scene.view.texts
