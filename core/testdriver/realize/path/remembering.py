"""The path that a trail adds up to, with arguments in place of their values."""

from collections.abc import Sequence
from itertools import takewhile
from pathlib import PurePath

from testdriver.evidence.surface import Move, Path, Safeguard, Target
from testdriver.realize.page.control import Control
from testdriver.realize.page.request import is_chatter, worth_keeping
from testdriver.realize.page.trail import Taken
from testdriver.realize.path.fingerprints import place_of, row_slots, target_of
from testdriver.realize.path.memory import Memory
from testdriver.realize.path.questions import confirms, is_acknowledgement
from testdriver.realize.path.writes import counts_as_a_write
from testdriver.realize.text import placeholders, render, template
from testdriver.realize.widgets.dates import moment_in
from testdriver.realize.widgets.fields import selects_a_row
from testdriver.realize.words.brief import Brief


def path_of(trail: Sequence[Taken], brief: Brief, demo: str = "") -> Path:
    memory = Memory(brief)
    moves = tuple(_move(trail, index, brief, memory) for index in range(len(trail)))
    return Path(
        moves=moves,
        last_page=trail[-1].after.signature if trail else "",
        demo=demo,
        lively=any(taken.before.lively for taken in trail),
    )


def _move(trail: Sequence[Taken], index: int, brief: Brief, memory: Memory) -> Move:
    taken = trail[index]
    step, control = taken.step, taken.step.control
    target = target_of(control, taken.before, brief) if control else None
    if target and control and step.op == "click" and not taken.before.is_repeated(control):
        target = _without_passing_marks(target, trail[:index], brief)
    if step.op == "upload":
        files = {
            n: s
            for n, s in brief.slots.items()
            if PurePath(s.value).name == PurePath(step.value).name
        }
        value = "{" + next(iter(files), "@file") + "}"
    elif "@code" in step.binds:
        value = "{@code}"
    elif step.op == "fill":
        secret = control is not None and control.type == "password"
        typed = brief.values if secret else {n: s.value for n, s in brief.slots.items()}
        value = template(step.value, typed, exact=True)
        if (moment := moment_in(typed)) and step.value == "T".join(moment.values()):
            value = "T".join(f"{{{name}}}" for name in moment)
        if secret and value not in [f"{{{name}}}" for name in typed]:
            value = "{@unknown}"
    elif step.op in ("press", "click"):
        value = step.value
    else:  # an address minds its case
        value = template(step.value, brief.public, exact=step.op in ("visit", "drag"))
    chosen = [o.value for o in (control.options if control else ()) if o.label == step.value]
    named = [
        *placeholders(value),
        *placeholders(" ".join((target.name, *target.row)) if target else ""),
    ]
    writes = sorted(taken.writes, key=lambda sent: is_chatter(sent.path))
    reads = (s for s in taken.sent if not s.is_write and counts_as_a_write(s, step, memory))
    is_public = writes and not any(
        each.step.control and each.step.control.type == "password" for each in trail
    )
    return Move(
        op=step.op,
        target=target,
        value=value,
        option=template(chosen[0], brief.public) if chosen else "",
        binds=tuple(sorted({*named, *step.binds} & set(brief.slots))),
        writes=tuple(dict.fromkeys(sent.route(brief.public) for sent in taken.writes)),
        carries=worth_keeping(writes[0].payload, brief.public) if is_public else (),
        reads=tuple(dict.fromkeys(sent.route(brief.public) for sent in reads)),
        safeguard=_safeguard(trail, index, memory),
        replaces=step.replaces,
        answer=template(taken.answer or step.answer, brief.values, exact=True),
        asked=bool(taken.dialogs),
        inert=taken.inert or _only_leaves_a_field(trail, index),
        opens=step.op == "click" and any(map(taken.led_to, trail[index + 1 : index + 2])),
        picked=None if control and control.type == "date" else taken.picked,
        waits=step.waits,
        page=taken.before.signature,
        place=place_of(taken.before, brief),
    )


def _without_passing_marks(target: Target, earlier: Sequence[Taken], brief: Brief) -> Target:
    """What stands by a lone button only because of earlier moves makes no row for it."""
    chosen_before = _chosen_in(earlier)
    row = tuple(m for m in target.row if render(m, brief.values) not in chosen_before)
    if target.in_dialog:  # its question may or may not name the thing
        told = [taken.step.control for taken in earlier if taken.step.control]
        row = tuple(m for m in row if not any(m[1:-1] in row_slots(c, brief) for c in told))
    return target.model_copy(update={"row": row})


def _only_leaves_a_field(trail: Sequence[Taken], index: int) -> bool:
    """A press on plain text that shuts a calendar has nothing to do where none is open."""
    taken, text = trail[index], trail[index].step.control
    if not (index and trail[index - 1].step.op == "fill" and text and text.role == "text"):
        return False
    was_there = text.name in trail[index - 1].before.texts
    opened = any(c.role != "text" for c in taken.after.fresh_since(trail[index - 1].before))
    return was_there and not (opened or taken.sent)


def _chosen_in(trail: Sequence[Taken]) -> set[str]:
    """A dropdown shows its value as text, which makes no row of the form around it."""
    unsent = takewhile(lambda taken: not taken.writes, reversed(trail))
    used = (taken.step.control for taken in unsent)
    return {c.name for c in used if c and (c.role == "option" or _is_a_forms_box(c))}


def _is_a_forms_box(control: Control) -> bool:
    return control.family == "tick" and bool(control.form) and not selects_a_row(control)


def _safeguard(trail: Sequence[Taken], index: int, memory: Memory) -> Safeguard | None:
    taken = trail[index]
    step, control = taken.step, taken.step.control
    if control is None:
        return None
    if step.op == "fill" and control.type == "password":
        return "password"
    if step.op == "fill" and "@code" in step.binds:
        return "one-time code"
    if any(kind == "confirm" or (kind == "prompt" and not step.binds) for kind, _ in taken.dialogs):
        return "confirmation"
    if step.op in ("fill", "check"):
        return "confirmation" if is_acknowledgement(control) else None
    final = taken.writes or index == len(trail) - 1
    return (
        "confirmation" if final and confirms(control, taken.before, trail[:index], memory) else None
    )
