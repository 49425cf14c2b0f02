"""What a search does on a page before it weighs the moves."""

from testdriver.realize.browser.tab import STARE
from testdriver.realize.page.control import Control
from testdriver.realize.path.situation import Situation
from testdriver.realize.search.presses import Atlas
from testdriver.realize.text import fit, words
from testdriver.realize.walk import Walk


def take_in_the_page(walk: Walk, atlas: Atlas, *, is_new: bool) -> None:
    """Wait for its rows, put away its greeting, scroll to what is wanted, and map it."""
    if is_new:
        walk.eyes.look(STARE)
    if walk.trail and walk.trail[-1].moved and walk.view.is_shut and _only_greets(walk):
        walk.eyes.dismiss()
    if is_new and any(control.anchor for control in walk.view.usable):
        _scroll_to_a_thing(walk)
    _map(walk.here, atlas)


def _only_greets(walk: Walk) -> bool:
    """A page may open with a tour or a notice on top, which says nothing of the goal."""
    here, usable = walk.here, walk.view.usable
    if any(str(c) in walk.eyes.dismissed for c in usable if c.dialog and len(words(c.name)) > 1):
        return True
    if here.progress.armed or any(_asks(control, here) for control in usable):
        return False
    said = " ".join(f"{c.dialog} {c.section} {c.name}" for c in usable)
    return not any(fit(said, value) for value in here.brief.public.values())


def _asks(control: Control, here: Situation) -> bool:
    if control.family != "press" or control.role == "combobox":
        return True
    return bool(here.stance(control).names_it or here.stance(control).commits)


def _scroll_to_a_thing(walk: Walk) -> None:
    things = [s for s in walk.here.open_slots if not (s.family or walk.memory.is_a_value(s))]

    def shows_one() -> bool:
        return any(map(walk.here.shows, things))

    if things and not shows_one():
        walk.eyes.scroll_until(shows_one)


def _map(here: Situation, atlas: Atlas) -> None:
    """Each link on the way here has led to this page's words."""
    used = filter(None, (taken.step.control for taken in here.unsent))
    links = [control.href for control in used if control.navigates]
    if not links:
        return
    own = (control for control in here.view.controls if not control.frames_the_page)
    texts = (t for c in own for t in (c.name, c.anchor, *(o.label for o in c.options)))
    seen = frozenset(words(" ".join(dict.fromkeys(texts))))
    atlas |= {link: atlas.get(link, frozenset()) | seen for link in links}
