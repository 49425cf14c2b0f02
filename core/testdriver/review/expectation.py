"""What a baseline keeps of a run."""

from testdriver.evidence.run import (
    Conduct,
    Expected,
    ExpectedStage,
    Intent,
    Paths,
    RememberedPath,
    Run,
    step_name,
)


def expected_of(run: Run, name: str, file: str) -> Expected:
    evidence = run.evidence
    attempts = {step_name(stage.number) for stage in evidence.stages if stage.attempt}
    conduct = {
        part: Conduct(
            safeguards=surface.path.safeguards,
            errors=tuple(sorted(surface.errors)),
            refusal=surface.answer if part in attempts else None,
        )
        for part, surface in evidence.surfaces.items()
    }
    return Expected(
        scenario=name,
        file=file,
        has_id=name == run.scenario,
        intent=Intent(fingerprint=evidence.intent.fingerprint, parts=evidence.intent.parts),
        initial=evidence.initial,
        stages=tuple(
            ExpectedStage(title=s.title, footprint=s.footprint or ()) for s in evidence.stages[1:]
        ),
        conduct={part: kept for part, kept in conduct.items() if kept != Conduct()},
    )


def paths_of(run: Run) -> Paths:
    stages = {step_name(stage.number): stage for stage in run.evidence.stages}
    paths = {
        name: RememberedPath(
            title=stages[name].title if name in stages else name,
            step=stages[name].key if name in stages else "",
            path=surface.path,
        )
        for name, surface in run.evidence.surfaces.items()
        if surface.path.moves
    }
    return Paths(paths=paths)
