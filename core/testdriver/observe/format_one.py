"""State in the form that a baseline of format 1 holds it, until a run replaces that baseline.

There a mask hid null too, every secret read `<secret>`, and each snapshot was renumbered afresh.
What those hid is not in the file, so only a new run can bring it.
"""

from collections.abc import Sequence
from typing import Any

from testdriver.evidence.blobs import MARK, name_of, shelf
from testdriver.evidence.record import canonical
from testdriver.evidence.redaction import rewritten, scrub
from testdriver.intent.normalize import Unordered
from testdriver.observe.comparable import IGNORED
from testdriver.observe.places import Places, within


def masked(value: Any, masks: Sequence[str]) -> Any:
    return _masked(value, within(masks))


def scrubbed(value: Any) -> Any:
    return rewritten(value, lambda item: scrub(item) if isinstance(item, str) else item)


def _masked(value: Any, places: Places[bool]) -> Any:
    if isinstance(value, dict):
        if MARK in value:
            text = scrub(shelf.get(value[MARK]).decode(errors="surrogateescape"))
            content = text.encode(errors="surrogateescape")
            value = {MARK: name_of(content), "size": len(content)}
        return {key: _masked(item, places.below(key)) for key, item in value.items()}
    if isinstance(value, list):
        items = [_masked(item, places.below(at)) for at, item in enumerate(value)]
        return sorted(items, key=canonical) if isinstance(value, Unordered) else items
    return IGNORED if places.here else value
