"""A whole run, and the baselines that it is held against."""

import re
from collections.abc import Mapping
from enum import StrEnum
from typing import Any, Literal

from pydantic import model_validator

from testdriver.evidence.calls import Call
from testdriver.evidence.noise import Noise
from testdriver.evidence.record import Record, digest
from testdriver.evidence.shown import Showing, Shown
from testdriver.evidence.state import Footprint, Snapshot, Verdict
from testdriver.evidence.surface import Cost, Path, Safeguard, Surface

FORMAT = 2


class Classification(StrEnum):
    """In order of precedence."""

    INTENT_CHANGED = "INTENT_CHANGED"
    BEHAVIOUR_CHANGED = "BEHAVIOUR_CHANGED"
    REALIZATION_FAILED = "REALIZATION_FAILED"
    AMBIGUOUS = "AMBIGUOUS"
    BASELINED = "BASELINED"
    MECHANICAL_ADAPTATION = "MECHANICAL_ADAPTATION"
    UNCHANGED = "UNCHANGED"

    @property
    def accepted(self) -> bool:
        return self in (self.BASELINED, self.MECHANICAL_ADAPTATION, self.UNCHANGED)


class Intent(Record):
    fingerprint: str
    parts: dict[str, str]  # name -> digest
    texts: dict[str, str] = {}  # name -> source, to show what changed


class Stage(Record):
    """Step 0, one of the scenario's steps, or the closing look."""

    number: int
    title: str
    actor: str = ""
    attempt: bool = False
    key: str = ""
    surface: Surface | None = None
    effect: Literal["seen", "absent", "already", "unknown"] = "unknown"
    arguments: dict[str, Any] = {}
    samples: tuple[Snapshot, ...] = ()  # one, or the first and last where a claim has `within`
    footprint: Footprint | None = None
    faults: tuple[str, ...] = ()
    looks_only: bool = False  # it has no effect to wait for
    just_stamped: tuple[str, ...] = ()  # coarse times that a change would have left as they were
    showing: Showing | None = None  # masked, as it is compared
    expects: tuple[Call, ...] = ()  # what its demo does and expects after the last write
    console: tuple[str, ...] = ()

    @property
    def shown(self) -> Shown | None:
        return self.showing.end if self.showing else None

    @property
    def went_as_meant(self) -> bool:
        done = self.surface is not None and self.surface.outcome == "done"
        return done and (self.looks_only or self.effect == ("absent" if self.attempt else "seen"))


class Evidence(Record):
    intent: Intent
    sign_ins: dict[str, Surface] = {}
    stages: tuple[Stage, ...] = ()
    complete: bool = False  # the run reached its closing snapshot
    initial: Any = None  # step 0, normalized and masked
    verdicts: tuple[Verdict, ...] = ()
    breaches: tuple[str, ...] = ()
    markers: dict[str, tuple[str, ...]] = {}  # actor -> whose private markers it could see
    rehearsals: tuple[Surface, ...] = ()
    app_version: str = ""
    runtime: str = ""
    format: int = 1  # of its state, which is its baseline's; see observe/format_one.py
    noise: tuple[Noise, ...] = ()
    browser: dict[str, Any] = {}  # the timezone, locale and viewport
    unreproduced: tuple["Signal", ...] = ()  # how its replay disagreed (rule 13)
    masks: tuple[str, ...] = ()
    masked: tuple[str, ...] = ()  # the values behind them, for an export to leave out

    @property
    def outline(self) -> list[str]:
        """The verdicts, in a form that two runs can be compared by."""
        return sorted({f"{v.step} {v.name} {v.verdict}" for v in self.verdicts})

    @property
    def surfaces(self) -> dict[str, Surface]:
        """Sign-ins and steps, under the names that baselines know them by."""
        named = {sign_in_name(actor): surface for actor, surface in self.sign_ins.items()}
        return named | {step_name(s.number): s.surface for s in self.stages if s.surface}


def path_key(fingerprint: str, paths: Mapping[str, Path]) -> str:
    return digest([fingerprint, {name: path.key for name, path in paths.items() if path.moves}])


def sign_in_name(actor: str) -> str:
    return f"sign-in of {actor}"


def step_name(number: int) -> str:
    return f"step {number}"


class Conduct(Record):
    """What a surface must keep, though its path may change (rule 4)."""

    safeguards: tuple[Safeguard, ...] = ()
    errors: tuple[str, ...] = ()
    refusal: int | None = None


class ExpectedStage(Record):
    title: str
    footprint: Footprint
    shown: Showing | None = None
    expects: tuple[Call, ...] = ()


class Signature(Record):
    by: str
    at: str
    why: str
    replaces: str = ""


class Expected(Record):
    format: int = FORMAT
    scenario: str  # its variable, or its `id=`
    file: str
    has_id: bool = False
    intent: Intent
    initial: Any
    stages: tuple[ExpectedStage, ...]  # the steps, then the closing look
    conduct: dict[str, Conduct] = {}
    noise: tuple[Noise, ...] = ()
    browser: dict[str, Any] = {}
    rulings: tuple[Signature, ...] = ()

    @property
    def key(self) -> str:
        """Stored runs name their baseline by it, so a field that is not used must not count."""
        data = self.model_dump(mode="json", exclude={"scenario", "file", "has_id"})
        for part in (data, *data["stages"]):
            for name in ("noise", "browser", "shown", "expects"):
                if not part.get(name):
                    part.pop(name, None)
        return digest(data)


class RememberedPath(Record):
    title: str
    step: str = ""  # a digest of the step that it was found for
    path: Path
    wording: str = ""  # see `Judgement.wordings`: these words have been accepted


class Paths(Record):
    format: int = FORMAT
    paths: dict[str, RememberedPath] = {}


class LineageEntry(Record):
    kind: str
    at: str
    run: str = ""
    detail: str = ""


class Lineage(Record):
    format: int = FORMAT
    entries: tuple[LineageEntry, ...] = ()


SignalKind = Literal[
    "intent",
    "verdict",
    "state",
    "effect",
    "realization",
    "fault",
    "surface",
    "display",
    "replay",
    "isolation",
    "independence",
    "baseline",
    "path",
    "note",
]


class Signal(Record):
    """One thing that differs, with the class that it would give the run alone."""

    kind: SignalKind
    means: Classification
    text: str
    step: int | None = None
    missing: Footprint = ()
    unexpected: Footprint = ()
    surface_of: int | None = None  # the step whose surface it is about; 0 for a sign-in's
    claim: str = ""  # the claim or invariant whose verdict it tells
    parts: tuple[str, ...] = ()  # of the intent, those that were added or edited
    gist: str = ""  # the text without the step's name or the claim's arguments, where it has those


class Judgement(Record):
    classification: Classification
    reason: str
    signals: tuple[Signal, ...] = ()
    wordings: dict[str, str] = {}  # for each step whose words are not the baseline's, a digest


class Run(Record):
    format: int = FORMAT
    id: str
    scenario: str
    file: str
    line: int = 1
    started: str
    frozen: bool = False
    evidence: Evidence
    judgement: Judgement
    baseline: str = ""  # the key of the baseline that it was held against
    baseline_intent: str = ""
    inherited_from: str = ""  # a baseline that a rename left behind
    old_paths: Paths = Paths()
    cost: Cost = Cost()

    @model_validator(mode="before")
    @classmethod
    def _from_format_one(cls, value: Any) -> Any:
        """Its signals said only in words what they were about."""
        if isinstance(value, dict) and value.get("format") == 1:
            judgement = value.get("judgement")
            for signal in judgement.get("signals", ()) if isinstance(judgement, dict) else ():
                text = str(signal.get("text")) if isinstance(signal, dict) else ""
                if found := re.match(r"(?:step (\d+)|sign-in of [^:]+): (.*)", text, re.DOTALL):
                    signal.update(surface_of=int(found[1] or 0), gist=found[2])
                elif found := re.match(r"(?:claim|invariant) (\w+)", text):
                    signal.update(claim=found[1])
        return value

    @property
    def accepted(self) -> bool:
        return self.judgement.classification.accepted

    @property
    def path_key(self) -> str:
        paths = {name: surface.path for name, surface in self.evidence.surfaces.items()}
        return path_key(self.evidence.intent.fingerprint, paths)
