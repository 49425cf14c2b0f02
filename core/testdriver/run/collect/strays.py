"""Baselines that have no scenario: each shows that one has stopped being run."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from testdriver.errors import TestdriverError
from testdriver.project import Project
from testdriver.review.baselines import FOLDER, expected_files, home_of
from testdriver.run.collect.finding import default_paths, scenario_files_of
from testdriver.run.collect.loading import Found, load
from testdriver.run.events import Problem


def strays(
    project: Project, targets: Sequence[str], loaded: Collection[Found], broken: Collection[Path]
) -> Iterator[Problem]:
    """Within the folders that were named, or the whole project. `broken` files did not load."""
    owned = {found.baselines.expected_file.resolve() for found in loaded}
    named = [path.resolve() for path in map(Path, targets) if path.is_dir()]
    usual = [path.resolve() for path in default_paths(project) if path.is_dir()]
    folders = named if targets else [project.root, *usual]
    for file in dict.fromkeys(file.resolve() for f in folders for file in expected_files(f)):
        if file in owned or _in_other_project(file, folders) or home_of(file) in broken:
            continue
        inside = bool(named) or is_usual(file, project)
        exists = (home := home_of(file)) is not None and home.is_file()
        if not inside and exists and project.settings.paths:
            continue  # the settings leave its folder out
        if not broken or not has_scenario(file, project):
            yield stray(file, project, unreached=exists and not inside)


def is_usual(baseline: Path, project: Project) -> bool:
    """Whether its scenario would be where a run with no PATH looks."""
    home = home_of(baseline)
    return any(
        baseline.is_relative_to(path.resolve()) or path.resolve() == home
        for path in default_paths(project)
    )


def stray(file: Path, project: Project, *, unreached: bool = False) -> Problem:
    place = project.relative(file)
    mend = (
        "Add its folder to `paths` under [tool.testdriver]"
        if unreached
        else "If it was renamed, run it and rule on that. If it was lost, bring it back"
    )
    return Problem(
        message=(
            f"{place} is the baseline of a scenario that is no longer run. {mend}. "
            f"If it was removed on purpose: testdriver retire {place}"
        ),
        file=place,
    )


def has_scenario(baseline: Path, project: Project) -> bool:
    """It loads the files beside the baseline. One that does not load may be the owner."""
    folder, home = baseline.parent.parent, home_of(baseline)
    for file in sorted(scenario_files_of(folder, project.root), key=lambda file: file != home):
        try:
            if any(found.baselines.expected_file == baseline for found in load(file, project)):
                return True
        except TestdriverError:
            if file == home:
                return True
    return False


def _in_other_project(file: Path, folders: Sequence[Path]) -> bool:
    for parent in file.parents:
        if parent in folders:
            return False
        if parent.name != FOLDER and (parent / "pyproject.toml").is_file():
            return True
    return False
