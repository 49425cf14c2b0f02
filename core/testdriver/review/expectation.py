"""What a baseline keeps of a run."""

from collections.abc import Mapping

from testdriver.evidence.concealing import edited, revealed
from testdriver.evidence.run import (
    Conduct,
    Evidence,
    Expected,
    ExpectedStage,
    Intent,
    Paths,
    RememberedPath,
    Run,
    step_name,
)
from testdriver.evidence.shown import Showing, Shown
from testdriver.observe import format_one


def expected_of(run: Run, name: str, file: str) -> Expected:
    named = {"scenario": name, "file": file, "has_id": name == run.scenario}
    return expectation_of(run.evidence).model_copy(update=named)


def expectation_of(evidence: Evidence) -> Expected:
    attempts = {step_name(stage.number) for stage in evidence.stages if stage.attempt}
    conduct = {
        part: Conduct(
            safeguards=surface.path.safeguards,
            errors=tuple(sorted(surface.errors)),
            refusal=surface.answer if part in attempts else None,
        )
        for part, surface in evidence.surfaces.items()
    }
    stages = (
        ExpectedStage(
            title=stage.title,
            footprint=stage.footprint or (),
            shown=_kept(stage.showing) if stage.showing and evidence.format > 1 else None,
            expects=stage.expects,
        )
        for stage in evidence.stages[1:]
    )
    return Expected(
        format=evidence.format,
        scenario="",
        file="",
        intent=Intent(fingerprint=evidence.intent.fingerprint, parts=evidence.intent.parts),
        initial=evidence.initial,
        stages=tuple(stages),
        conduct={part: kept for part, kept in conduct.items() if kept != Conduct()},
        noise=evidence.noise,
        browser=evidence.browser,
    )


def _kept(showing: Showing) -> Showing:
    """Without what only claims use, and would change the file for nothing."""

    def bare(page: Shown) -> Shown:
        files = (f.model_copy(update={"blob": "", "size": min(f.size, 1)}) for f in page.downloads)
        return page.model_copy(update={"controls": (), "unreadable": (), "downloads": tuple(files)})

    return showing.with_pages(map(bare, showing.pages))


def paths_of(run: Run) -> Paths:
    return paths_in(run.evidence, run.judgement.wordings if run.accepted else {})


def paths_in(evidence: Evidence, wordings: Mapping[str, str]) -> Paths:
    stages = {step_name(stage.number): stage for stage in evidence.stages}
    paths = {
        name: RememberedPath(
            title=stages[name].title if name in stages else name,
            step=stages[name].key if name in stages else "",
            path=surface.path,
            wording=wordings.get(name, ""),
        )
        for name, surface in evidence.surfaces.items()
        if surface.path.moves
    }
    return Paths(paths=paths)


def as_it_was_held(expected: Expected, evidence: Evidence) -> Expected:
    """The baseline with its secrets put back, to be compared with what a run really saw."""
    if expected.format == 1:  # there every secret reads alike, and more of them are known today
        return edited(revealed(expected), format_one.scrubbed)
    seen = [sample.as_json() for stage in evidence.stages for sample in stage.samples]
    return revealed(expected, seen)
