"""What is known of each scenario right now, kept up to date from the workers' events."""

from dataclasses import dataclass, field

from testdriver.evidence.run import Stage
from testdriver.evidence.state import Verdict
from testdriver.run import events


@dataclass
class Live:
    """A run that is under way."""

    stages: list[Stage] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    doing: events.StageStarted | None = None
    searching: events.Searching | None = None


@dataclass
class Board:
    listed: dict[str, events.Listed] = field(default_factory=dict)
    waiting: list[str] = field(default_factory=list)
    running: str = ""
    live: Live = field(default_factory=Live)
    problems: dict[str, events.Problem] = field(default_factory=dict)  # by scenario or file
    provisional: dict[str, tuple[Verdict, ...]] = field(default_factory=dict)
    revisions: dict[str, str] = field(default_factory=dict)  # as each last ran
    loaded: bool = False

    def apply(self, event: events.Event) -> None:
        match event:
            case events.Loaded(scenarios=scenarios):
                self.listed = {scenario.id: scenario for scenario in scenarios}
                self.problems = {k: p for k, p in self.problems.items() if k in self.listed}
                self.loaded = True
            case events.Planned(scenarios=planned):
                self.waiting = list(planned)
            case events.Provisional(scenario=scenario, verdicts=verdicts):
                self.provisional[scenario] = verdicts
            case events.RunStarted(scenario=scenario):
                self.running, self.live = scenario, Live()
                self.problems.pop(scenario, None)
            case events.StageStarted():
                self.live.doing, self.live.searching = event, None
            case events.Searching():
                self.live.searching = event
            case events.StageFinished(stage=stage):
                self.live.stages.append(stage)
                self.live.doing = self.live.searching = None
            case events.Judged(verdict=verdict):
                self.live.verdicts.append(verdict)
            case events.RunFinished(run=run):
                self._finish(run.scenario)
            case events.Problem():
                subject = event.scenario or event.file or self.running
                self.problems[subject] = event
                self._finish(subject)

    def has_file(self, file: str) -> bool:
        return any(listed.file == file for listed in self.listed.values())

    def stop(self) -> None:
        self.running, self.waiting = "", []
        self.provisional.clear()

    def _finish(self, scenario: str) -> None:
        if scenario in self.listed:
            self.revisions[scenario] = self.listed[scenario].revision
        self.waiting = [name for name in self.waiting if name != scenario]
        self.provisional.pop(scenario, None)
        self.running = "" if self.running == scenario else self.running
