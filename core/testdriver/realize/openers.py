"""What may stand for a remembered opener that has gone, whatever its words."""

from testdriver.realize import lexicon
from testdriver.realize.control import Control
from testdriver.realize.fingerprints import place_of
from testdriver.realize.scene import Scene
from testdriver.realize.strangers import strangers_to
from testdriver.realize.text import fold, words


def is_a_new_command(scene: Scene, control: Control) -> bool:
    """On its page or in its menu, where the one that opened the form may go by any words now."""
    memory = scene.memory
    owed = (i for i in memory.pending if i not in scene.recalled and memory.moves[i].opens)
    names = (target.name for index in owed if (target := memory.moves[index].target))
    if scene.progress.inputs or scene.aim.words.isdisjoint(words(" ".join(names))):
        return False
    in_its_menu = control in scene.fresh and bool(scene.last and scene.last.step.binds)
    on_its_page = scene.is_on_its_page and control.role == "button" and not control.in_banner
    return (in_its_menu or on_its_page) and not memory.strangers(scene.view, control)


def is_new_where_an_opener_was(scene: Scene, control: Control) -> bool:
    """ "New ticket" may have become "Log a request", and another kind of control too."""
    memory = scene.memory
    move = next((memory.moves[i] for i in memory.pending if i not in scene.recalled), None)
    target = move and move.opens and move.target
    if not (move and target) or move.binds or move.place != place_of(scene.view, scene.brief):
        return False
    is_a_command = control.role in ("button", "link") and not (control.in_banner or control.rows)
    if not is_a_command or control.in_navigation or control.submits or scene.progress.inputs:
        return False
    known = strangers_to(target, scene.view)
    is_new = not (known.includes(control) or known.by_name(control))
    return (
        is_new and scene.aim.is_said_by(target.name) and fold(target.name) not in scene.view.labels
    )


def is_the_menu_of_new_things(scene: Scene, control: Control) -> bool:
    """A bare "New" or "+" that opens a list, where a remembered opener has gone."""
    memory, said = scene.memory, scene.aim.said_by(control)
    if not (memory.moves and control.popup) or control.anchor or scene.progress.inputs:
        return False
    lost = memory.moves[memory.first]
    is_bare = "create" in lexicon.means("acts", said) and len(words(control.name)) < 2
    adds = not (scene.aim.takes_away or "edit" in scene.aim.acts)
    was_a_command = lost.opens and not lost.binds and bool(lost.target and not lost.target.href)
    return is_bare and adds and was_a_command
