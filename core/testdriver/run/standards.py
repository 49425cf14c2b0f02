"""What a run is held against. A first run takes what it finds, so only a new scenario gets one."""

from collections.abc import Iterator
from pathlib import Path

from testdriver.errors import TestdriverError
from testdriver.evidence.run import Expected, Intent, Paths
from testdriver.intent.fingerprint import intent_of
from testdriver.project import Project
from testdriver.review.baselines import Standard, expected_files, paths_beside, read_expected
from testdriver.review.keeping import Keeper
from testdriver.review.queue import Queue
from testdriver.review.rulings import obstacle_to_adopting
from testdriver.run.collect.loading import Found
from testdriver.run.collect.strays import has_scenario
from testdriver.store.database import Store
from testdriver.store.history import History


def standard_for(found: Found, project: Project, store: Store, *, frozen: bool) -> Standard:
    baselines, keeper = found.baselines, Keeper(store)
    own = baselines.expected_file
    if own.exists():
        return baselines.standard(frozen=frozen)
    if keeper.recall(own):
        return _lost(found, project, keeper)

    intent = intent_of(found.scenario, project.root)
    for file, earlier in _likely_predecessors(found, intent, project):
        if not has_scenario(file, project):
            place = project.relative(file)
            problem = (
                f"it has no baseline, and is compared with {place}, which looks like its own from "
                "before a rename. Rule this run intended to carry that over. If it is a new "
                f"scenario, first run: testdriver retire {place}"
            )
            return Standard(earlier, paths_beside(file), problem, place)
    if not keeper.has_seen(own) and (proof := keeper.last_proof(found.id)):
        if text := keeper.rebuilt(proof, baselines):
            keeper.note(own, text)
        return _lost(found, project, keeper)
    for file in () if frozen else keeper.gone_with(intent.fingerprint):
        if not has_scenario(file, project):  # renamed, and its baseline deleted: it must agree
            return Standard(keeper.expected(file), Paths(), "", project.relative(file))
    for item in Queue(store).findings():
        same = (item.scenario, item.fingerprint) == (found.id, intent.fingerprint)
        if same and _passed(item.run, History(store)):
            problem = (
                f"it has no baseline, and a run that passed was ruled a defect (#{item.id}). "
                "Once that is mended, rule this run intended"
            )
            return Standard(None, baselines.paths(), problem)
    return baselines.standard(frozen=frozen)


def _lost(found: Found, project: Project, keeper: Keeper) -> Standard:
    file = found.baselines.expected_file
    problem = (
        f"its baseline, {project.relative(file)}, is gone. Restore it from git, or rule this run "
        "intended to take a new one"
    )
    return Standard(keeper.expected(file), found.baselines.paths(), problem)


def _passed(run: str, history: History) -> bool:
    return history.has_evidence(run) and not obstacle_to_adopting(history.get(run))


def _likely_predecessors(
    found: Found, intent: Intent, project: Project
) -> Iterator[tuple[Path, Expected]]:
    """The likeliest first."""
    actions = {name for name in intent.parts if name.startswith("action ")}
    ranked = []
    for file in dict.fromkeys([*expected_files(found.file.parent), *expected_files(project.root)]):
        try:
            other = read_expected(file)
        except TestdriverError:
            continue  # its own scenario will report it
        assert other
        parts = other.intent.parts
        likeness = (
            other.intent.fingerprint == intent.fingerprint,
            parts.get("steps") == intent.parts.get("steps"),
            other.scenario == found.name,
            file.parent.parent / other.file == found.file,
            actions == {name for name in parts if name.startswith("action ")},
        )
        if any(likeness):
            ranked.append(((*likeness, len(parts.items() & intent.parts.items())), file, other))
    ranked.sort(key=lambda entry: entry[0], reverse=True)
    return ((file, other) for _, file, other in ranked)
