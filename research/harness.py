"""What the experiments share: a scratch project, runs that write nothing, and the control."""

import copy
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from playwright.sync_api import Error

from testdriver.evidence.run import Evidence, Paths, Run
from testdriver.evidence.surface import Surface
from testdriver.intent.fingerprint import intent_of
from testdriver.project import Project, Settings
from testdriver.review.baselines import Standard
from testdriver.review.expectation import expected_of, paths_of
from testdriver.run.collect.loading import Found, load
from testdriver.run.drive.acting import Director
from testdriver.run.drive.passes import prepare
from testdriver.run.equipment import Equipment, close_shared, shared_equipment
from testdriver.run.events import ignore
from testdriver.run.runner import Options, Runner
from testdriver.run.trial.trial import Trial

ROOT = Path(__file__).resolve().parents[1]
FIRST_RUN = Standard(None, Paths())
Script = Callable[..., object]


class Bench:
    def __init__(self, equipment: Equipment) -> None:
        self.equipment = equipment
        self.project = equipment.project
        self.reproduces = True  # whether a first run is replayed, as one must be to be a baseline

    def load(self, file: str | Path) -> dict[str, Found]:
        return {found.name: found for found in load(self.project.root / file, self.project)}

    def run(
        self,
        found: Found,
        standard: Standard = FIRST_RUN,
        after_reset: Script | None = None,
        *,
        capture: bool = False,
        allow: Run | None = None,
    ) -> Run:
        """It learns nothing from an earlier case, so the order of the cases does not count."""
        vars(self.equipment).pop("shared_paths", None)
        if not allow:
            self.equipment.atlases.clear()
        options = Options(
            screenshots=False,
            capture=capture,
            standard=standard,
            after_reset=after_reset,
            reproduces=self.reproduces and standard.expected is None,
            allow=allow,
        )
        return Runner(self.equipment).run(found, options).run

    def baseline(self, found: Found) -> Standard:
        run = self.run(found)
        if not run.accepted:
            raise SystemExit(f"{found.id} has no clean baseline: {run.judgement.reason}")
        return standard_from(run, found)

    def control(
        self, found: Found, scripts: Sequence[Script], after_reset: Script | None = None
    ) -> bool:
        """Whether recorded locators pass, with the same sign-ins, effects and claims."""
        return has_passed(self.scripted(found, scripts, after_reset))

    def scripted(
        self, found: Found, scripts: Sequence[Script], after_reset: Script | None = None
    ) -> Evidence:
        scenario, equipment = found.scenario, self.equipment
        with equipment.host.turn(scenario.world):
            trial = Trial(
                scenario,
                self.project,
                equipment.chromium,
                equipment.fleet,
                ignore,
                intent_of(scenario, self.project.root),
            )
            going = prepare(trial, Director(scenario, self.project), after_reset)
            for number, (step, script) in enumerate(zip(scenario.steps, scripts, strict=True), 1):
                arguments = trial.begin(number) if going else None
                going = arguments is not None and trial.end(
                    self._play(trial, step.actor.name, step.action.start, script, arguments)
                )
            return trial.close()

    def _play(
        self, trial: Trial, actor: str, start: str, script: Script, arguments: Mapping[str, object]
    ) -> Surface:
        tab = trial.cast.sessions[actor].tab
        tab.on_dialog = lambda dialog: dialog.accept()
        try:
            tab.open(tab.site.url(start))
            tab.page.set_default_timeout(self.project.settings.effect_seconds * 1000)
            script(tab.page, **arguments)
        except Error as error:
            return Surface(outcome="unable", problem=" ".join(error.message.split())[:400])
        return Surface(outcome="done")


def has_passed(evidence: Evidence) -> bool:
    return evidence.complete and all(verdict.verdict == "PASS" for verdict in evidence.verdicts)


def with_demos(found: Found, demos: Sequence[Script]) -> Found:
    scenario = copy.copy(found.scenario)
    scenario.steps = tuple(
        replace(step, action=replace(step.action, demo=demo))
        for step, demo in zip(scenario.steps, demos, strict=True)
    )
    return replace(found, scenario=scenario)


def standard_from(run: Run, found: Found) -> Standard:
    return Standard(expected_of(run, found.name, found.file.name), paths_of(run))


@contextmanager
def bench(*folders: str, **settings: Any) -> Iterator[Bench]:
    """A scratch project holding the files of `folders`, side by side."""
    with tempfile.TemporaryDirectory(prefix="testdriver-research-") as scratch:
        root = Path(scratch).resolve()
        for folder in folders:
            shutil.copytree(
                ROOT / folder, root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__*__")
            )
        project = Project(root, Settings(**{"effect_seconds": 1.0, **settings}))
        try:
            with shared_equipment(project) as equipment:
                yield Bench(equipment)
        finally:
            close_shared()


def table(header: Sequence[object], rows: Sequence[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines) + "\n"
