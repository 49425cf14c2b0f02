"""Judges a stored run again from its snapshots alone: no app, no browser."""

from contextlib import closing
from dataclasses import dataclass

from testdriver.errors import TestdriverError
from testdriver.evidence.blobs import shelf
from testdriver.evidence.concealing import revealed
from testdriver.evidence.redaction import revealer
from testdriver.evidence.run import Run
from testdriver.evidence.state import Verdict
from testdriver.intent.fingerprint import intent_of
from testdriver.intent.scenario import Scenario
from testdriver.judge.fleet import Fleet
from testdriver.project import Project
from testdriver.review.expectation import paths_of
from testdriver.run.collect.collecting import ScenarioGone, find_again
from testdriver.run.events import ignore
from testdriver.run.trial.jury import Jury, questions_at
from testdriver.run.trial.secret_names import keep_passwords_secret, name_the_secrets_of
from testdriver.store.history import History


@dataclass(frozen=True)
class Disagreement:
    stored: Verdict
    now: Verdict | None  # `None` when the scenario no longer has that claim


def rejudge(
    run: Run, scenario: Scenario, history: History, fleet: Fleet, project: Project
) -> list[Verdict]:
    """Today's claims on every snapshot that was judged then, with the scenario's own secrets."""
    name_the_secrets_of(scenario)
    keep_passwords_secret(scenario, paths_of(run))
    for name, body in history.blobs_of(run.id).items():
        text = revealer()(body.decode(errors="surrogateescape"))
        shelf.put(str(text).encode(errors="surrogateescape"), name)
    jury, stages = Jury(scenario, fleet, project.root, ignore), revealed(run.evidence).stages
    unjudged = {v.step for v in run.evidence.verdicts if v.verdict == "INCONCLUSIVE"}
    for stage in stages:
        before = stages[stage.number - 1].samples[-1] if stage.number else None
        last = len(stage.samples) - 1
        for sample, snapshot in enumerate(stage.samples if stage.number not in unjudged else ()):
            if not sample and any(v.step == stage.number for v in run.evidence.verdicts):
                jury.take_checks(snapshot, stage.number)
            asked = questions_at(scenario, stage.number, sample)
            jury.ask(
                (q for q in asked if q.invariant or sample == (last if q.claim.within else 0)),
                snapshot,
                before,
            )
    return list(jury.verdicts())


def disagreements(stored: tuple[Verdict, ...], again: list[Verdict]) -> list[Disagreement]:
    def outcome(verdict: Verdict) -> tuple[str, bool]:
        return verdict.verdict, verdict.fault is None

    found = []
    for verdict in stored:
        key = (verdict.step, verdict.name, verdict.sample)
        twins = [other for other in again if (other.step, other.name, other.sample) == key]
        if outcome(verdict) not in map(outcome, twins):
            found.append(Disagreement(verdict, twins[0] if twins else None))
    return found


def verify_runs(
    project: Project, history: History, only: str | None
) -> tuple[list[tuple[Run, list[Disagreement]]], int]:
    """Each run with the verdicts that came out differently, and how many runs were left out."""
    summaries = history.with_evidence()
    if only:
        named = history.get(only).id
        summaries = [summary for summary in summaries if summary.id == named]
    if not summaries:
        raise TestdriverError("The store has no runs to verify. Run `testdriver run` first.")
    latest = {summary.scenario: summary for summary in summaries}
    checked = []
    with closing(Fleet(project.settings.verifier_seconds)) as fleet:
        for scenario, last in latest.items():
            try:
                found = find_again(project, scenario, last.file)
            except ScenarioGone:
                if len(latest) == 1:
                    raise
                continue
            intent = intent_of(found.scenario, project.root).fingerprint
            for summary in summaries:
                if summary is last or (summary.scenario, summary.fingerprint) == (scenario, intent):
                    with history.holding(summary.id):
                        run = history.get(summary.id)
                        again = rejudge(run, found.scenario, history, fleet, project)
                    checked.append((run, disagreements(run.evidence.verdicts, again)))
    if not checked:
        raise TestdriverError(
            "None of the stored runs' scenarios exists any more. Run `testdriver run`."
        )
    return checked, len(summaries) - len(checked)
