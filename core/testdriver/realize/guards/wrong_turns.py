"""Rule 3, for a way that leads to the wrong place: the path must not have gone round it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Attempt, Taken
from testdriver.realize.page.view import View
from testdriver.realize.path.fingerprints import place_of
from testdriver.realize.path.memory import Memory
from testdriver.realize.path.strangers import strangers_to
from testdriver.realize.text import words
from testdriver.realize.words import lexicon

Name = tuple[str, ...]


def wrong_turns(
    memory: Memory, trail: Sequence[Taken], attempts: Sequence[Attempt]
) -> Iterator[str]:
    for attempt in attempts:
        step, control = attempt.taken.step, attempt.control
        if step.op != "click" or attempt.failure:
            continue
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
        elif step.by_place and attempt.taken.inert and not _is_idle(memory, attempt):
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
    near += (taken.after for taken in attempt.later if not _is_by_the_frame(taken))
    return any(is_there(taken.before) for taken in trail) and not any(map(is_there, near))


def _is_by_the_frame(taken: Taken) -> bool:
    control = taken.step.control
    return control is not None and control.frames_the_page and control.role != "tab"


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
    """It is new, on a page that the trail leaves by a way that is new too."""
    control, before = attempt.control, attempt.taken.before
    leaves = (t for t in trail if t.step.recalls is None and t.step.op == "click")
    if not any(taken.before.place == before.place for taken in leaves):
        return False
    if attempt.taken.step.recalls is not None:
        return True
    targets = filter(None, (move.target for move in memory.moves))
    is_known = any(strangers_to(target, before).includes(control) for target in targets)
    return not (is_known or control.frames_the_page)


def _is_a_dead_end(memory: Memory, attempt: Attempt) -> bool:
    """A refusal is none: it may only be for others."""
    statuses = [sent.status or 0 for sent in attempt.taken.sent if sent.is_page]
    if any(status in (401, 403) for status in statuses):
        return False
    titles = (t for t in attempt.outcome.headings if t not in attempt.taken.before.headings)
    says_so = any(lexicon.steers(memory.aim.without_values(t), "dead-end") for t in titles)
    return says_so or attempt.taken.met_an_error_page


def _is_idle(memory: Memory, attempt: Attempt) -> bool:
    """It was on already, or the old one was a form's button, which may wait for its fields."""
    control, index = attempt.control, attempt.taken.step.recalls or 0
    is_on = control.current or control.expanded
    return bool(is_on or index >= memory.writer or memory.moves[index].inert)
