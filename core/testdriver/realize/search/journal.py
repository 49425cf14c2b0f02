"""What a search has seen and tried, and the plans that it has held, for a person to read."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from testdriver.evidence.redaction import scrub
from testdriver.evidence.surface import Lead, Path, Plan, Searched
from testdriver.realize.errors import Stuck
from testdriver.realize.gate import Ruling, Standing
from testdriver.realize.page.request import Sent, public
from testdriver.realize.page.trail import Purpose, Step, Taken
from testdriver.realize.path.remembering import path_of
from testdriver.realize.path.situation import Situation
from testdriver.realize.search.scoring import Candidate
from testdriver.realize.text import render, words
from testdriver.realize.walk import Walk
from testdriver.realize.words import lexicon
from testdriver.realize.words.brief import Brief

_MOST_LEADS, _MOST_FIELDS = 5, 12
_ADVICE = (
    "If the app is right, show the way with `testdriver guide`, "
    "or add start=, vocabulary= or demo= to the action"
)
_SOCKET = (
    "its controls talk over a WebSocket, where a read cannot be told from a write: "
    "make the world disposable, or show the way"
)


@dataclass(frozen=True)
class Found:
    """A plan whose write was held. Its trail is as it would be if that had been sent."""

    trail: tuple[Taken, ...]
    sent: Sent
    ruling: Ruling
    doubt: float
    brief: Brief

    @classmethod
    def of(cls, walk: Walk, sent: Sent, ruling: Ruling) -> "Found":
        *earlier, last = walk.trail
        trail = (*earlier, replace(last, sent=[replace(sent, held=False)], acted=True))
        return cls(trail, sent, ruling, _doubt(trail[walk.fixed :], walk.here), walk.brief)

    @cached_property
    def path(self) -> Path:
        return path_of(self.trail, self.brief)

    @property
    def key(self) -> str:
        return self.path.key

    def as_plan(self) -> Plan:
        values = self.brief.public
        pairs = public(self.sent.payload, values)
        pairs.sort(key=lambda pair: "{" not in pair[1])
        fields = [f"{key}={render(value, values)[:60]}" for key, value in pairs if key != "/"]
        return Plan(
            path=self.path,
            request=f"{self.sent.method} {self.sent.path}",
            fields=tuple(fields[:_MOST_FIELDS]),
            why=scrub(self.ruling.why),
            is_related=self.ruling.standing >= Standing.RELATED,
            is_the_old_way=self.is_the_old_way,
        )

    @property
    def is_the_old_way(self) -> bool:
        """It ends in the remembered button or fills the remembered fields, however reworded."""
        steps = [taken.step for taken in self.trail]
        entries = [step for step in steps if step.gives and step.op != "click"]
        since = steps[steps.index(entries[0]) : -1] if entries else []
        if any(_opens_the_old_form(step, entries[0]) for step in since):
            return False  # what was entered has stayed outside it
        has_its_fields = bool(entries) and all(step.recalls is not None for step in entries)
        return has_its_fields or steps[-1].recalls is not None


def _opens_the_old_form(step: Step, entry: Step) -> bool:
    if step.recalls is None or entry.recalls is None or step.works_a_field:
        return False
    return step.recalls < entry.recalls


def _doubt(trail: tuple[Taken, ...], here: Situation) -> float:
    """How unlikely its entries and its last move were, and how much of the goal it leaves out."""
    steps = [taken.step for taken in trail]
    telling = [
        step
        for step in steps[:-1]
        if step.works_a_field and step.purpose is not Purpose.WORKS_A_WIDGET
    ]
    said = [text for taken in trail for text in (*taken.before.headings, taken.before.path)]
    said += [
        f"{s.value} {c.name} {c.section} {c.column} {c.beside}" for s in steps if (c := s.control)
    ]
    text, cues = " ".join(said), frozenset().union(*(slot.cues for slot in here.slots.values()))
    left_out = here.aim.words - cues - {here.aim.verb} - set(words(text))
    topics = lexicon.means("topics", text) | {"item"}
    is_short = any(not lexicon.means("topics", word) & topics for word in left_out)
    is_unsaid = not any(step.arms or step.recalls is not None for step in steps)
    worst = max((step.cost for step in telling), default=0)
    is_unsaid &= not any(here.aim.is_noun_in(s.control.name) for s in telling if s.control)
    return (
        steps[-1].cost
        + 2.5 * worst
        + 0.4 * any(step.guessed for step in steps)
        + 0.25 * (is_short and not here.memory.moves)
        + 0.2 * is_unsaid
    )


@dataclass
class Journal:
    moves: int = 0
    ran_out: str = ""  # the setting whose budget ended the search
    of_the_model: list[str] = field(default_factory=list)  # its faults, and its refused picks
    objection: Stuck | None = None
    pages: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    plans: tuple[Plan, ...] = ()
    rehearsed: str = ""  # the key of a plan that was only related, and was sent
    is_the_old_way: bool = False  # of the last plan that was rehearsed
    _tried: list[str] = field(default_factory=list)
    _leads: dict[str, Lead] = field(default_factory=dict)
    _told: set[str] = field(default_factory=set)

    def saw(self, here: Situation, offered: list[Candidate]) -> None:
        if here.view.place not in self.pages:
            self.pages.append(here.view.place)
            self.notes += ["a closed shadow root could not be read"] * here.view.sealed
        self._told = max(self._told, set(here.progress.bound), key=len)
        for each in (each for each in offered if each.against):
            without = each.step.cost - each.penalty
            lead = Lead(
                move=scrub(str(each.step)),
                page=here.view.path,
                cost=round(without, 2),
                against=tuple(each.against),
            )
            self._leads.setdefault(lead.move, lead)

    def tried(
        self,
        candidate: Candidate | None,
        came: Taken | str,
        refused: tuple[Sent, Ruling] | None = None,
    ) -> None:
        if candidate is None:
            return
        if isinstance(came, str):
            result = came
        elif refused:
            sent, ruling = refused
            result = f"would have sent {sent.route({})}, but {ruling.why or 'had to wait'}"
            self.notes.append(_note_on(came, sent) or f"{came.step.control} {result}")
        else:
            result = _outcome_of(came)
        self._tried.append(scrub(f"{candidate.step}: {result}"))

    def as_evidence(self) -> Searched | None:
        leads = sorted(self._leads.values(), key=lambda lead: lead.cost)[:_MOST_LEADS]
        searched = Searched(
            pages=tuple(map(scrub, self.pages)),
            tried=tuple(self._tried),
            leads=tuple(leads),
            ran_out=self.ran_out,
        )
        return searched if self.pages else None

    def why_not_found(self, walk: Walk) -> str:
        memory = walk.memory
        missing = sorted(name for name in memory.needed - self._told if name[0] != "#")
        parts = [
            f"{memory.targets[0]} was not found"
            if memory.targets
            else "no way to the goal was found"
        ]
        parts += [f"looked on {', '.join(self.pages[:6])}"]
        parts += [f"found nowhere to give {', '.join(missing)}"] * bool(missing)
        parts += [_as_it_opened("the start page", route) for route in walk.held_at_the_start[:1]]
        parts += list(dict.fromkeys((*self.of_the_model[:2], *self.notes)))[:3]
        parts += [f"{self.ran_out} ran out after {self.moves} moves"] * bool(self.ran_out)
        return f"{'; '.join(parts)}. {_ADVICE}"


def _outcome_of(taken: Taken) -> str:
    if taken.acted:
        return "sent"
    if taken.inert:
        return "nothing happened"
    return f"led to {taken.after.path}" if taken.moved else "the page changed"


def _note_on(taken: Taken, held: Sent) -> str:
    """Where a request that was held may only have been a read."""
    if held.method == "WS":
        return _SOCKET
    return _as_it_opened(taken.after.path, held.route({})) if taken.moved else ""


def _as_it_opened(page: str, route: str) -> str:
    return f"{page} sent {route} as it opened: if that only reads, say so in World.is_read"


def why_held(plan: Plan, brief: Brief) -> str:
    if plan.request.startswith("WS "):
        plan = plan.model_copy(update={"why": f"{plan.why} ({_SOCKET})"})
    moves = render(", then ".join(map(str, plan.path.moves)), brief.public)
    return (
        f"a plan was held, since {plan.why}: {moves}. It would send {plan.summary}. "
        "If that is right, let it go with `testdriver allow`"
    )
