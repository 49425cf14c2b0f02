"""S2 and S3: what the observer saw and what the judge made of it."""

from typing import Any, Literal

from testdriver.evidence.record import Record
from testdriver.evidence.shown import Look, Shown


class Snapshot(Record):
    record: Any = None
    enforcement: Any = None
    identities: Any = None
    shown: Shown | None = None
    looks: dict[str, Look] = {}  # by actor and address
    checks: dict[str, str] = {}  # what was tried in the browser -> how it failed, if it did

    def as_json(self) -> dict[str, Any]:
        """What the probes returned."""
        return {name: getattr(self, name) for name in ("record", "enforcement", "identities")}


class Change(Record):
    kind: Literal["added", "removed", "changed"]
    path: tuple[str | int, ...]
    before: Any = None
    after: Any = None

    @property
    def place(self) -> str:
        return ".".join(map(str, self.path))


Footprint = tuple[Change, ...]


class Verdict(Record):
    name: str
    step: int
    verdict: Literal["PASS", "FAIL", "INCONCLUSIVE"]
    fault: str | None = None
    invariant: bool = False
    independent: bool = True
    detail: str = ""  # the statement that failed
    values: tuple[tuple[str, str], ...] = ()
    place: str = ""
    sample: int = 0  # which of the step's snapshots was judged
    fetched: int = 0  # bytes of blobs that it read
    printed: str = ""

    @property
    def function(self) -> str:
        """Its name without its arguments."""
        return self.name.partition("(")[0]
