"""All that a person decides or looks up. The commands and the terminal app both call this."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from testdriver.crystallize.candidates import Ancestor, Candidate, Candidates
from testdriver.crystallize.header import crystallized
from testdriver.errors import TestdriverError, did_you_mean
from testdriver.evidence.run import Intent, Run
from testdriver.evidence.shown import Showing
from testdriver.files import write_atomically
from testdriver.intent.fingerprint import intent_of
from testdriver.project import Project
from testdriver.review.baselines import Baselines, committed_baselines, is_expected_file
from testdriver.review.explain import bug_report, explain
from testdriver.review.keeping import Keeper
from testdriver.review.lineage import Node, lineage_of
from testdriver.review.lines import Line
from testdriver.review.misses import held_stage
from testdriver.review.queue import Decision, Escalation, Queue, Ruling
from testdriver.review.retiring import retire
from testdriver.review.rulings import Present, Result, decide, dismiss, staleness
from testdriver.review.undoing import latest_rulings, undo
from testdriver.review.volatility import masks_to_propose
from testdriver.run.collect.collecting import ScenarioGone, find_again
from testdriver.run.collect.strays import has_scenario
from testdriver.store.database import Store
from testdriver.store.history import History


@dataclass
class Desk:
    project: Project
    store: Store

    def __post_init__(self) -> None:
        self.history = History(self.store)
        self.queue = Queue(self.store)
        self.candidates = Candidates(self.store, self.project)

    def decide(
        self,
        number: int | str,
        decision: Decision,
        why: str,
        *,
        confirm_state: bool = False,
        batch: str = "",
    ) -> Result:
        """Rulings with one `batch` are undone together."""
        item = self.queue.get(number)
        return decide(
            self.store, item, decision, why, self._present, confirm_state=confirm_state, batch=batch
        )

    def staleness(self, item: Escalation) -> str:
        """Why `intended` would be refused, or nothing."""
        run = self.history.get(item.run)
        try:
            return staleness(self.store, run, self._present(run))
        except ScenarioGone:
            return "its scenario is no longer there"
        except TestdriverError:  # it does not load here, which `decide` will explain
            return ""

    def dismiss(self, number: int | str, batch: str = "") -> Result:
        return dismiss(self.store, self.queue.get(number).id, batch)

    def undo(self, number: int | str | None = None) -> Iterator[tuple[Ruling, str]]:
        """Takes back an item's last ruling, or else the last that were given."""
        escalation = None if number is None else self.queue.get(number).id
        for ruling in latest_rulings(self.store, escalation):
            yield ruling, undo(self.store, ruling)

    def retire(self, name: str, why: str = "") -> str:
        """`name` is a baseline's file, or the id that its scenario had."""
        keeper = Keeper(self.store)
        files = [Path(name).resolve(), self.project.root / name]
        file = next((f for f in files if is_expected_file(f) and keeper.recall(f)), None)
        if file is None:
            known = committed_baselines(self.project)
            if name not in known:
                raise TestdriverError(
                    f"{name!r} names no baseline.{did_you_mean(name, known)} Give its "
                    ".expected.json file, or its scenario's id."
                )
            file = known[name].expected_file
        place = self.project.relative(file)
        if has_scenario(file, self.project):
            raise TestdriverError(
                f"The scenario of {place} is still there, or its file does not load, so nothing "
                "was retired. Remove the scenario first. To change a baseline, rule a run intended."
            )
        retire(self.store, file, why)
        return f"Retired {place}. Commit __baselines__/."

    def group_of(self, item: Escalation) -> list[Escalation]:
        """The open items, of any scenario, that have the same cause."""
        return [other for other in self.queue.open() if other.cause == item.cause] or [item]

    def account(self, run: Run, *, whole: bool = False) -> Iterator[Line]:
        """What changed, with all that the store can add to the run's own evidence."""
        yield from explain(run, self._baseline_intent(run), whole=whole)
        if any(signal.kind in ("state", "replay") for signal in run.judgement.signals):
            if masks := masks_to_propose(run, self._earlier(run)):
                yield Line("if these only differ from run to run, add to the world:", "quiet")
                yield Line(f"ignore = {masks!r}".replace("'", '"'), "code", 1)

    def held_picture(self, run: Run) -> Path | None:
        """The page from which a held plan would send its write, as a file for a viewer."""
        stage = held_stage(run)
        name = stage.surface.screenshot if stage and stage.surface else ""
        if not (picture := name and self.history.blob(name)):
            return None
        folder, waiting = self.project.private_folder / "held", {i.run for i in self.queue.open()}
        for old in (file for file in folder.glob("*.jpg") if file.stem not in waiting):
            old.unlink(missing_ok=True)
        write_atomically(file := folder / f"{run.id}.jpg", picture)
        return file

    def pages_before(self, run: Run) -> dict[int, Showing]:
        """By step. For an adaptation they are the run's before it, else the baseline's."""
        keeper = Keeper(self.store)
        proof = keeper.last_proof(run.scenario, run.started)
        has_proof = proof is not None and self.history.has_evidence(proof)
        if not (run.accepted and has_proof):
            own = Baselines.of_run(run, self.project.root).expected_file
            expected = keeper.expected(self.project.root / (run.inherited_from or own))
            if expected and expected.key == run.baseline:
                return {n: stage.shown for n, stage in enumerate(expected.stages, 1) if stage.shown}
        stages = self.history.get(proof).evidence.stages if proof and has_proof else ()
        return {stage.number: stage.showing for stage in stages if stage.showing}

    def finding(self, item: Escalation) -> str:
        rulings = self.queue.rulings(item.id)
        why, by = (rulings[-1].why, rulings[-1].by) if rulings else (item.reason, "nobody yet")
        return bug_report(self.history.get(item.run), why, by)

    def lineages(self) -> dict[str, list[Node]]:
        """Without loading any scenario, so that it works on a fresh clone with no app."""
        files = committed_baselines(self.project)
        names = sorted({*files, *self.history.scenarios(), *self.history.begun()})
        return {name: lineage_of(self.store, name, files.get(name)) for name in names}

    def offer_candidates(self) -> list[str]:
        """Generate and check what has become stable. Returns what stood in the way."""
        problems = []
        for latest in self.candidates.due():
            try:
                self.candidates.offer(latest, self._ancestor(latest.scenario, latest.file))
            except TestdriverError as error:
                problems.append(str(error))
        return problems

    def approve(self, number: int | str, *, force: bool = False) -> str:
        candidate = self.candidates.get(number)
        test = self.candidates.approve(candidate, self._ancestor_of(candidate), overwrite=force)
        return (
            f"Wrote {self.project.relative(test)}. Commit it with __baselines__/, "
            "and run it with pytest."
        )

    def reject(self, number: int | str, why: str = "") -> str:
        candidate = self.candidates.get(number)
        self.candidates.reject(candidate, self._ancestor_of(candidate).baselines, why)
        return f"Rejected. This path of {candidate.scenario} will not be offered again."

    def thaw(self, name: str, *, force: bool = False) -> str:
        """`name` is a scenario's id, its variable, or the test's file."""
        tests = crystallized(self.project.root)
        meant = [
            s
            for s, (file, _) in tests.items()
            if name in (s, s.rpartition("::")[2]) or Path(name).resolve() == file
        ]
        if len(meant) != 1:
            known = (
                f"There are: {', '.join(tests)}." if tests else "There are none in crystallized/."
            )
            raise TestdriverError(
                f"{name!r} does not name one crystallized test.{did_you_mean(name, tests)} {known}"
            )
        scenario, (test, _) = meant[0], tests[meant[0]]
        self.candidates.thaw(
            scenario, test, committed_baselines(self.project).get(scenario), overwrite=force
        )
        return (
            f"Removed {self.project.relative(test)}. {scenario} is in charge again; "
            "once its path is "
            "stable, `testdriver candidates` offers a successor."
        )

    def _present(self, run: Run) -> Present:
        found = find_again(self.project, run.scenario, run.file)
        return Present(intent_of(found.scenario, self.project.root).fingerprint, found.baselines)

    def _ancestor_of(self, candidate: Candidate) -> Ancestor:
        return self._ancestor(candidate.scenario, candidate.file)

    def _ancestor(self, scenario: str, file: str) -> Ancestor:
        found = find_again(self.project, scenario, file)
        return Ancestor(found.scenario, found.name, found.baselines)

    def _baseline_intent(self, run: Run) -> Intent | None:
        """Baselines hold only digests; the source is in a run that had that intent."""
        if run.baseline_intent in ("", run.evidence.intent.fingerprint):
            return None
        sql = (
            "SELECT id FROM runs JOIN evidence ON run = id WHERE scenario = coalesce(?, scenario) "
            "AND fingerprint = ? LIMIT 1"
        )
        scenario = None if run.inherited_from else run.scenario  # it had another name
        found = self.store.rows(sql, scenario, run.baseline_intent)
        return self.history.get(found[0]["id"]).evidence.intent if found else None

    def _earlier(self, run: Run) -> Iterator[Run]:
        for summary in self.history.recent(run.scenario, 3):
            if summary.id != run.id:
                with suppress(TestdriverError):  # pruned
                    yield self.history.get(summary.id)
