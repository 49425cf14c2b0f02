"""What a person does on coming to a page, before looking for the next move."""

from testdriver.realize.memory import Memory
from testdriver.realize.scene import Scene
from testdriver.realize.text import fit, words
from testdriver.realize.walk import Walk


def clear_greeting(walk: Walk, memory: Memory) -> None:
    """A page may open with a tour or a notice on top, which says nothing of the goal."""
    last = walk.trail[-1] if walk.trail else None
    if not (last and walk.view.is_shut and last.before.place != walk.view.place):
        return
    has_come_back = any(
        str(c) in walk.dismissed for c in walk.view.usable if c.dialog and len(words(c.name)) > 1
    )
    scene = Scene(walk.view, walk.trail, walk.progress, memory)
    stances = [scene.stance(control) for control in walk.view.usable]
    asks = any(c.family != "press" or c.role == "combobox" for c in walk.view.usable)
    said = walk.view.texts_since(last.before) if walk.view.path == last.before.path else ""
    said += " ".join(f"{c.dialog} {c.section} {c.name}" for c in walk.view.usable)
    asks = asks or any(fit(said, value) for value in walk.brief.public.values())
    if has_come_back or not (
        asks or scene.progress.armed or any(s.names_it or s.commits for s in stances)
    ):
        walk.clear_interruption()


def scroll_for_rows(walk: Walk) -> None:
    """Where the page shows a list in which no argument is to be seen."""
    slots = [s for n, s in walk.brief.slots.items() if n not in walk.progress.bound]

    def shows_one() -> bool:
        names = [control.name for control in walk.view.usable]
        things = (slot for slot in slots if not slot.family)
        return any(s.named_by(n) and not s.says_more(n) for s in things for n in names)

    if slots and any(control.anchor for control in walk.view.usable) and not shows_one():
        walk.scroll_until(shows_one)
