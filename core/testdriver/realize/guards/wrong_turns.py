"""Rule 3, for a way that leads to the wrong place: the path must not have gone round it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from testdriver.realize.guards.dead_ends import met_an_error
from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Attempt, Taken
from testdriver.realize.page.view import View
from testdriver.realize.path.fingerprints import place_of
from testdriver.realize.path.memory import Memory
from testdriver.realize.path.strangers import strangers_to
from testdriver.realize.text import words

Name = tuple[str, ...]


def wrong_turns(
    memory: Memory, trail: Sequence[Taken], attempts: Sequence[Attempt]
) -> Iterator[str]:
    for attempt in attempts:
        step, control = attempt.taken.step, attempt.control
        if step.op != "click" or attempt.failure or attempt.taken.acted:
            continue  # after a write, the app may well move on to the next row
        is_followed = _was_followed(attempt, trail)
        if step.recalls is not None and (step.binds or not is_followed):
            if other := _neighbour_reached(memory, attempt, by_its_fields=not is_followed):
                yield f'{control} now leads to "{other}"'
        if not is_followed and _has_lost_its_page(memory, attempt, trail):
            yield f"{control} now leads to {attempt.outcome.place}, though its page is still there"
        if is_followed or attempt.is_spoiled or not _stands_at_a_break(memory, attempt, trail):
            continue
        if _is_a_dead_end(memory, attempt):
            yield f"{control} leads to an error page, and another route is no excuse"
        elif attempt.taken.inert and _is_the_old_opener(memory, attempt):
            yield f"{control} is dead: pressing it did nothing"


def _was_followed(attempt: Attempt, trail: Sequence[Taken]) -> bool:
    """The trail has it, and goes on with what it brought."""
    for taken, following in pairwise(trail):
        used, then = taken.step.control, following.step.control
        if used and then and used.is_again(attempt.control):
            if following.step.recalls is not None or not then.frames_the_page:
                return taken.before.place == attempt.taken.before.place
    return False


def _neighbour_reached(memory: Memory, attempt: Attempt, *, by_its_fields: bool) -> str:
    """What it opened names one other row or link of its list, and not its own."""
    before, after = attempt.taken.before, attempt.outcome
    own, *others = _names_in_its_list(memory, attempt)
    names = {words(name): name for name in (*others, own) if any(map(str.isalpha, name))}
    titles = [title for title in after.headings if title not in before.headings]
    values = [control.value for control in after.brought_since(before)]

    def named_in(texts: Iterable[str]) -> set[Name]:
        found = ([name for name in names if _holds(text, name)] for text in set(map(words, texts)))
        return {max(each, key=len) for each in found if each}

    if not attempt.taken.step.binds:  # a section: a breadcrumb or a table mentions others too
        reached = names.keys() & set(map(words, titles))
        is_its_own = words(own) in named_in(titles)
    else:
        said = [*titles, *_texts_brought(before, after)]
        reached = named_in(titles) or named_in(said + values * by_its_fields)
        is_its_own = words(own) in named_in(said + values)
    if is_its_own or len(reached) != 1 or words(own) not in names:
        return ""
    return names[reached.pop()]


def _has_lost_its_page(memory: Memory, attempt: Attempt, trail: Sequence[Taken]) -> bool:
    """The trail came by another way to where it used to lead. Addresses may have a new stem."""
    step, brief = attempt.taken.step, memory.brief
    if step.recalls is None or step.rung != "replay" or step.recalls >= memory.writer:
        return False
    move, following = memory.moves[step.recalls : step.recalls + 2]
    if not attempt.taken.moved or following.place in ("", "/", move.place):
        return False

    def is_there(view: View) -> bool:
        return place_of(view, brief).endswith(following.place)

    links = attempt.outcome.brought_since(attempt.taken.before)
    near = [attempt.outcome, *(View(link.href) for link in links if link.navigates)]
    near += (t.after for t in attempt.later if t.step.control and not t.step.control.is_the_sites)
    return any(is_there(taken.before) for taken in trail) and not any(map(is_there, near))


def _texts_brought(before: View, after: View) -> Iterator[str]:
    """The actor's name in the banner is on every page, and once more in a list of people."""
    was, is_elsewhere = Counter(before.texts), before.place != after.place
    counts = Counter(after.texts).items()
    return (text for text, count in counts if count + is_elsewhere > was[text])


def _names_in_its_list(memory: Memory, attempt: Attempt) -> list[str]:
    """Its own comes first. Of a row's command, they are the names of the rows."""
    control, slots = attempt.control, memory.brief.slots
    meant = [slots[name] for name in attempt.taken.step.binds if name in slots]
    alike = [c for c in attempt.taken.before.controls if _is_of_one_list(c, control)]
    if not meant or any(slot.named_by(control.name) for slot in meant):
        return [c.title for c in (control, *alike)] if control.navigates else [""]
    is_headed_by_it = any(slot.named_by(control.anchor) for slot in meant)
    return [c.anchor for c in (control, *alike)] if is_headed_by_it else [""]


def _is_of_one_list(one: Control, other: Control) -> bool:
    return (one.role, one.shape, one.column) == (other.role, other.shape, other.column)


def _holds(title: Name, name: Name) -> bool:
    return any(title[at : at + len(name)] == name for at in range(len(title)))


def _stands_at_a_break(memory: Memory, attempt: Attempt, trail: Sequence[Taken]) -> bool:
    """It is new, on a page of the old path or of a trail that goes by a new way."""
    control, before = attempt.control, attempt.taken.before
    turns = [t.before.place for t in trail if t.step.recalls is None and t.step.op == "click"]
    was_on_the_path = place_of(before, memory.brief) in {move.place for move in memory.moves}
    if not (before.place in turns or (turns and was_on_the_path)):
        return False
    if attempt.taken.step.recalls is not None:
        return True
    targets = filter(None, (move.target for move in memory.moves))
    is_known = any(strangers_to(target, before).includes(control) for target in targets)
    return not (is_known or control.is_the_sites)


def _is_a_dead_end(memory: Memory, attempt: Attempt) -> bool:
    """By its status or its title, or by its text where it has nothing else."""
    before, after = attempt.taken.before, attempt.outcome
    is_bare = all(c.role == "text" or c.label in before.labels for c in after.brought_since(before))
    return met_an_error(memory, attempt, after.texts_since(before) if is_bare else "")


def _is_the_old_opener(memory: Memory, attempt: Attempt) -> bool:
    """By its place. A form's button is left out, since it may wait for its fields."""
    step, control = attempt.taken.step, attempt.control
    if not step.by_place or step.recalls is None or step.recalls >= memory.writer:
        return False
    is_on = control.current or control.expanded
    return not (is_on or control.popup or memory.moves[step.recalls].inert)
