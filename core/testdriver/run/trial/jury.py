"""Hands each snapshot of a trial to the fleet, and gathers the verdicts as they come."""

from collections.abc import Iterable
from concurrent.futures import Future, wait
from pathlib import Path

from testdriver.evidence.state import Snapshot, Verdict
from testdriver.intent.claims import Claim
from testdriver.intent.scenario import Scenario
from testdriver.judge.fleet import Fleet
from testdriver.judge.verdicts import Question, ask, verdicts_on_checks
from testdriver.judge.verifier import Outcome
from testdriver.run.events import Emit, Judged


def questions_at(scenario: Scenario, number: int, sample: int = 0) -> list[Question]:
    """Step 0 and the closing look have invariants only."""
    claims = scenario.steps[number - 1].claims if 0 < number <= len(scenario.steps) else ()
    invariants = scenario.use_case.invariants
    return [Question(claim, number, False, sample) for claim in dict.fromkeys(claims)] + [
        Question(invariant, number, True, sample) for invariant in invariants
    ]


class Jury:
    def __init__(self, scenario: Scenario, fleet: Fleet, root: Path, emit: Emit) -> None:
        self._scenario = scenario
        self._fleet = fleet
        self._root = root
        self._emit = emit
        self._asked: dict[Question, Future[Outcome]] = {}
        self._newest: list[Future[Outcome]] = []
        self._given: dict[Question, Verdict] = {}
        self._checked: list[Verdict] = []

    def ask(self, questions: Iterable[Question], now: Snapshot, before: Snapshot | None) -> None:
        """Returns at once: a slow verifier never holds up an actor."""
        asked = ask(self._fleet, questions, now, before)
        self._asked |= asked
        self._newest += asked.values()

    def take_checks(self, snapshot: Snapshot, step: int) -> None:
        independent = self._scenario.use_case.provenance != "from-implementation"
        for verdict in verdicts_on_checks(snapshot, step, independent=independent):
            self._checked.append(verdict)
            self._emit(Judged(verdict=verdict))

    def at(self, step: int) -> list[tuple[Claim, Verdict]]:
        """Waits for them."""
        self.gather(None)
        return [(q.claim, verdict) for q, verdict in self._given.items() if q.step == step]

    def poll(self, questions: list[Question], now: Snapshot, before: Snapshot) -> list[Outcome]:
        """For claims with `within`, whose outcome decides whether to look again."""
        return [future.result() for future in ask(self._fleet, questions, now, before).values()]

    def give(self, question: Question, outcome: Outcome | None) -> None:
        self._given[question] = question.verdict(outcome, self._root)
        self._emit(Judged(verdict=self._given[question]))

    def gather(self, patience: float | None) -> None:
        """With `patience`, only new questions are waited for: a stuck one costs a moment once."""
        wait(self._asked.values() if patience is None else self._newest, timeout=patience)
        self._newest = []
        for question in [q for q, future in self._asked.items() if future.done()]:
            self.give(question, self._asked.pop(question).result())

    def verdicts(self) -> tuple[Verdict, ...]:
        """Rule 6: a claim that was never reached is INCONCLUSIVE."""
        self.gather(None)
        heard = {(question.claim, question.step) for question in self._given}
        order: dict[tuple[object, int], int] = {}
        for number in range(len(self._scenario.steps) + 2):
            for question in questions_at(self._scenario, number):
                order[question.claim, number] = len(order)
                if (question.claim, number) not in heard:
                    self.give(question, None)
        ranked = sorted(self._given, key=lambda q: (order[q.claim, q.step], q.sample))
        verdicts = [*self._checked, *(self._given[question] for question in ranked)]
        return tuple(sorted(verdicts, key=lambda verdict: verdict.step))
