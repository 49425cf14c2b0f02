"""How much a control is like a remembered one, by many signals at once."""

from testdriver.evidence.surface import Target
from testdriver.realize.page.control import Control
from testdriver.realize.path.fingerprints import hint_of, href_of
from testdriver.realize.path.strangers import (
    stable_id,
)
from testdriver.realize.text import (
    fit,
    fold,
    likeness,
    overlap,
    placeholders,
    render,
    steady,
    template,
    without_placeholders,
    words,
)
from testdriver.realize.words import lexicon
from testdriver.realize.words.brief import Brief


def similarity(control: Control, target: Target, brief: Brief) -> float:
    values = brief.public
    signals = [
        (3.0, _wording(control, target, brief)),
        (0.5, float(control.role == target.role)),
        (1.0, float(control.submits == target.submits)),
        (0.4, likeness(control.shape, target.shape)),
        (0.4, float(bool(control.dialog) == target.in_dialog)),
        (0.2, float(control.frame_path == target.frame)),
    ]
    for weight, was, now in (
        (3.0, target.test_id, steady(template(control.test_id, values))),
        (2.0, target.id, stable_id(control)),
        (2.0, target.field, steady(control.field)),
        (2.0, target.href, href_of(control, brief)),
        (1.0, target.placeholder, control.placeholder),
        (1.0, target.section, steady(template(control.section, values))),
        (0.7, target.hint, hint_of(control)),
        (0.5, target.column, template(control.column, values)),
    ):
        if was and was == now:
            signals.append((weight, 1))
        elif was:  # a signal that differs or is gone says less than one that agrees
            signals.append((weight / (2 if now else 6), overlap(words(was), words(now))))
    score = sum(weight * value for weight, value in signals) / sum(weight for weight, _ in signals)
    return score - (1 - row_fit(control, target, brief)) * 0.9 * bool(target.row)


def resembles(control: Control, target: Target, brief: Brief) -> bool:
    same_link = bool(target.href) and target.href == href_of(control, brief)
    return (
        same_link
        or is_identified(control, target, brief)
        or _wording(control, target, brief) >= 0.6
    )


def is_identified(control: Control, target: Target, brief: Brief) -> bool:
    test_id = steady(template(control.test_id, brief.public))
    same_field = target.field == steady(control.field) and control.family in ("field", "select")
    return bool(
        (target.test_id and target.test_id == test_id)
        or (target.id and target.id == stable_id(control))
        or (target.field and same_field)
    )


def row_fit(control: Control, target: Target, brief: Brief) -> float:
    wanted = [render(piece, brief.values) for piece in target.row]
    wanted += [brief.values.get(name, "") for name in placeholders(target.name)]
    return min((max(control.row_fit(v), fit(control.name, v)) for v in wanted), default=1)


def _wording(control: Control, target: Target, brief: Brief) -> float:
    was, now = target.name or target.hint, template(control.name, brief.public) or hint_of(control)
    if fold(was) == fold(now):
        return 1
    named = [min(fit(control.name, brief.values.get(n, "")), 0.9) for n in placeholders(was)]
    was, now = without_placeholders(was), without_placeholders(now)
    if was.isdigit():
        return 0  # a day or a page is that number or another
    if not words(was):
        return min(named, default=0)
    old, new = set(words(was)) - lexicon.FILLER, set(words(now)) - lexicon.FILLER
    tables: tuple[lexicon.Table, ...] = ("topics",) if control.family != "press" else ("acts",)
    synonyms = any(lexicon.means(table, was) & lexicon.means(table, now) for table in tables)
    synonyms = synonyms and len(lexicon.unknown_words(now, "acts", "topics", "steering") - old) == 0
    spelling = likeness(was, now)
    return max(
        overlap(old, new),
        spelling if spelling > 0.8 else 0,
        0.65 if old and old <= new else 0,
        0.75 if synonyms else 0,
    )
