"""From the paths on a command line to the scenarios that they mean."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from testdriver.errors import LoadError, TestdriverError, did_you_mean
from testdriver.evidence.record import digest
from testdriver.evidence.redaction import scrub
from testdriver.intent.fingerprint import digest_of, intent_of
from testdriver.project import Project
from testdriver.review.baselines import stem_of
from testdriver.run.collect.finding import default_paths, scenario_files, sources_of
from testdriver.run.collect.keywords import matcher
from testdriver.run.collect.loading import Found, load, unkept
from testdriver.run.collect.strays import strays
from testdriver.run.events import Listed, Problem


class ScenarioGone(TestdriverError):
    """A stored run's scenario was renamed or removed."""


@dataclass
class Collection:
    scenarios: list[Found] = field(default_factory=list)
    errors: list[LoadError] = field(default_factory=list)
    strays: list[Problem] = field(default_factory=list)  # baselines that have no scenario

    @property
    def problems(self) -> list[Problem]:
        return [Problem(message=str(e), file=e.file, line=e.line) for e in self.errors]


def collect(project: Project, targets: Sequence[str] = (), keywords: str = "") -> Collection:
    """A target is a folder, a file, or `file.py::name`."""
    wanted: dict[Path, set[str]] = {}
    for target in targets or map(str, default_paths(project)):
        path, _, name = target.partition("::")
        here = Path(path)
        from_root = name and not here.exists() and (project.root / path).exists()
        for file in scenario_files([project.root / path if from_root else here], project.root):
            wanted.setdefault(file, set()).add(name)
    collection, broken = Collection(), set()
    for file, names in wanted.items():
        try:
            loaded = load(file, project)
            collection.scenarios += _named(loaded, names, project.relative(file))
            collection.errors += unkept(file, loaded, project) if "" in names else ()
        except LoadError as error:
            broken.add(file)
            if str(error) not in map(str, collection.errors):  # a broken helper, met again
                collection.errors.append(error)
    require_distinct(collection.scenarios, project)
    if not keywords:
        collection.strays += strays(project, targets, collection.scenarios, broken)
    matches = matcher(keywords)
    all_ids = [found.id for found in collection.scenarios]
    collection.scenarios = [found for found in collection.scenarios if matches(found.id)]
    if not collection.scenarios and not collection.errors:
        if all_ids:
            raise TestdriverError(
                f"No scenario matches -k {keywords!r}. There are: {', '.join(all_ids[:8])}"
            )
        places = ", ".join(targets or map(project.relative, default_paths(project)))
        raise TestdriverError(
            f"No scenarios were found in {places}. Assign a Scenario(...) to a variable in a file "
            "there, or run `testdriver init` for a first one."
            + "".join(f"\n{problem.message}" for problem in collection.strays)
        )
    return collection


def find_again(project: Project, scenario_id: str, file: str) -> Found:
    """The scenario of a stored run, as it is now."""
    path = (project.root / file).resolve()
    for found in load(path, project) if path.is_file() else ():
        if found.id == scenario_id:
            return found
    raise ScenarioGone(f"{scenario_id} is no longer in {file}. Run `testdriver run` again.")


def listed(found: Found, project: Project) -> Listed:
    scenario = found.scenario
    actions = [step.action for step in scenario.steps]
    hints = [
        (a.start, repr(a.vocabulary), a.demo and digest_of(a.demo, scenario, project.root))
        for a in actions
    ]
    fingerprint = intent_of(scenario, project.root).fingerprint
    return Listed(
        id=found.id,
        file=project.relative(found.file),
        line=scenario.line,
        steps=tuple(scrub(step.title) for step in scenario.steps),
        sources=tuple(sorted(map(str, sources_of(found.file, project.root)))),
        fingerprint=fingerprint,
        revision=digest([fingerprint, hints]),
    )


def _named(scenarios: list[Found], names: set[str], place: str) -> list[Found]:
    known = [found.name for found in scenarios]
    for name in names - {"", *known}:
        raise LoadError(f"there is no scenario {name!r}.{did_you_mean(name, known)}", place)
    return [found for found in scenarios if "" in names or found.name in names]


def require_distinct(scenarios: list[Found], project: Project) -> None:
    seen: dict[object, Found] = {}
    for found in scenarios:
        baseline = (found.file.parent, stem_of(found.file, found.name, found.id).casefold())
        for key in (found.id, baseline):
            if (first := seen.setdefault(key, found)) is not found:
                raise LoadError(
                    f"{found.id} cannot be told from {first.id} (line {first.scenario.line} of "
                    f"{first.file.name}). Give one of them another name or id=.",
                    project.relative(found.file),
                    found.scenario.line,
                )
