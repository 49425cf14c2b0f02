"""The deeply immutable snapshot that claims are given."""

from dataclasses import dataclass, field
from typing import Any, NoReturn

from testdriver.evidence.blobs import MARK, shelf
from testdriver.intent.large_tables import is_large_table, whole_table


def _refuse(*_: object, **__: object) -> NoReturn:
    raise TypeError("a snapshot cannot be changed; copy it first, with list() or dict()")


class FrozenDict(dict[str, Any]):
    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)  # copies are the user's own, to change


class FrozenList(list[Any]):
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse
    append = clear = extend = insert = pop = remove = reverse = sort = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


class StoredBlob(FrozenDict):
    """Nothing is fetched until it is asked for."""

    @property
    def size(self) -> int:
        return int(self["size"])

    def read(self, size: int = -1, *, start: int = 0) -> bytes:
        return shelf.get(self[MARK], start, size)

    def text(self) -> str:
        return self.read().decode(errors="replace")


def freeze(value: Any) -> Any:
    if is_large_table(value):
        return whole_table(value, freeze)
    if isinstance(value, dict) and MARK in value:
        return StoredBlob(value)
    if isinstance(value, dict):
        return FrozenDict({key: freeze(item) for key, item in value.items()})
    if isinstance(value, list):
        return FrozenList(freeze(item) for item in value)
    return value


class Row(FrozenDict):
    """Heading -> text. A cell is also found by its position, and `in` looks at both."""

    def __init__(self, cells: list[tuple[str, str]]) -> None:
        texts: dict[str, str] = {}
        for position, (label, text) in enumerate(cells):
            key = label or str(position)
            texts[key] = f"{texts[key]} {text}".strip() if key in texts else text
        super().__init__(texts)

    def __missing__(self, key: str | int) -> Any:
        if isinstance(key, int):
            return list(self.values())[key]
        raise KeyError(key)

    def __contains__(self, text: object) -> bool:
        return text in self.keys() or text in self.values()


@dataclass(frozen=True)
class Page:
    """What an actor was shown."""

    path: str
    status: int | None
    text: str
    rows: list[Row]
    notices: list[str]
    controls: list[str]
    downloads: dict[str, StoredBlob]


@dataclass(frozen=True)
class State:
    """What the probes saw at one moment. Its lists and dicts equal plain ones."""

    record: Any
    enforcement: Any
    identities: Any
    shown: Page | None = None  # none at step 0, at the closing look, or after a step over HTTP
    _looks: Any = field(default_factory=dict, repr=False, compare=False)
    _before: "State | None" = field(default=None, repr=False, compare=False)

    @property
    def before(self) -> "State":
        """The snapshot before this step. At step 0 that is the snapshot itself."""
        return self._before or self


def state_of(now: dict[str, Any], before: dict[str, Any] | None = None) -> State:
    probed = freeze({name: now[name] for name in ("record", "enforcement", "identities")})
    page = now.get("shown")
    shown = page and Page(**{**freeze(page), "rows": FrozenList(map(Row, page["rows"]))})
    earlier = state_of(before) if before else None
    return State(**probed, shown=shown, _looks=now.get("looks", {}), _before=earlier)
