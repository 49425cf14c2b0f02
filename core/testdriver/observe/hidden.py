"""A value that two runs cannot be compared by, though one run can tell whether it changed."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from testdriver.observe.moments import Moment, Window, moments_in

Place = tuple[str | int, ...]


@dataclass(frozen=True)
class Hidden:
    text: str  # what stands for it in a baseline
    raw: Any = None  # `None` where it changes by itself

    @property
    def moment(self) -> Moment | None:
        return next(moments_in(str(self.raw)), None)

    def is_same(self, later: "Hidden") -> bool:
        """A stamp to the minute moves on in one run of many, so that is no change."""
        if self == later or self.text != later.text:
            return self == later
        old, new = self.moment, later.moment
        if not (old and new and old.precision == new.precision == 60):
            return False
        return 0 < new.seconds - old.seconds <= 60


as_shown = json.JSONEncoder(sort_keys=True, default=lambda hidden: hidden.text).encode
as_held = json.JSONEncoder(sort_keys=True, default=lambda hidden: [hidden.text, hidden.raw]).encode


def as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    if isinstance(value, list):
        return [as_json(item) for item in value]
    return value.text if isinstance(value, Hidden) else value


def hidden_in(value: Any, place: Place = ()) -> Iterator[tuple[Place, Hidden]]:
    if isinstance(value, Hidden):
        yield place, value
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from hidden_in(item, (*place, key))


def just_stamped(value: Any, window: Window) -> Iterator[Place]:
    """Hidden times that are so coarse and so recent that stamping them anew changes nothing."""
    for place, hidden in hidden_in(value):
        moment = hidden.moment
        if moment and 0 < moment.precision <= 60 and moment.is_about_now(window, moment.precision):
            yield place
