"""Checks of the framework itself, over exported evidence, with nothing of the engine's judge.

Each check has a twin that breaks its property, to show that the check can fail.
"""

import copy
import json
import shutil
import zipfile
from types import SimpleNamespace

import pytest
from jsonschema import validate

from testdriver.evidence.run import Run
from tests.kit.notes import FILE, RECORD
from tests.kit.project import ROOT, Project

FINDING = "A finding about the framework, not about the app: "


def exported(project):
    project("export", "evidence.zip")
    with zipfile.ZipFile(project.root / "evidence.zip") as bundle:
        runs = [json.loads(bundle.read(n)) for n in bundle.namelist() if n.startswith("runs/")]
    return sorted(runs, key=lambda run: run["started"])


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Clean, adapted, and failing."""
    project = Project(tmp_path_factory.mktemp("evidence"))
    shutil.copytree(
        ROOT / "scenarios", project.root / "scenarios", ignore=shutil.ignore_patterns("__*")
    )
    for project.env["LAB_MUTATIONS"] in "", "M55", "M05":
        project.run("-k", "in_the_browser")
    return exported(project)


def snapshots(run):
    return [stage["samples"][-1] for stage in run["evidence"]["stages"] if stage["samples"]]


def actors_are_isolated(runs):
    for run in runs:
        for actor, seen in run["evidence"]["markers"].items():
            assert seen == [actor], FINDING + f"{actor} holds the markers of {seen}"
        known = [name for name in snapshots(run)[0]["identities"].values() if name]
        assert len(known) == len(set(known)), FINDING + "two actors are one person"


def the_oracle_is_independent(runs):
    for run in runs:
        for surface in filter(None, (stage["surface"] for stage in run["evidence"]["stages"])):
            probed = [r for r in surface["requests"] if r["path"].startswith("/_lab")]
            assert not probed, FINDING + "the realizer used the observer's channel"
    clean, adapted = ([s["footprint"] for s in run["evidence"]["stages"]] for run in runs[:2])
    assert clean == adapted, FINDING + "the path showed in the observed state"


def intent_is_independent(runs):
    intents = {json.dumps(run["evidence"]["intent"]) for run in runs}
    assert len(intents) == 1, FINDING + "adapting changed the intent"
    for run in runs:
        assert any(v["independent"] for v in run["evidence"]["verdicts"]), (
            FINDING + "no independent claim"
        )


def verdicts_follow_from_the_snapshots(runs):
    for run in runs:
        seen, texts = snapshots(run), run["evidence"]["intent"]["texts"]
        for verdict in run["evidence"]["verdicts"]:
            name, _, given = verdict["name"].partition("(")
            step, claims = verdict["step"], {}
            exec(texts[f"{'invariant' if verdict['invariant'] else 'claim'} {name}"], claims)
            state = SimpleNamespace(**seen[step], before=SimpleNamespace(**seen[max(step - 1, 0)]))
            try:
                claims[name](state, **eval(f"dict({given or ')'}"))
                again = "PASS"
            except AssertionError:
                again = "FAIL"
            assert again == verdict["verdict"], FINDING + f"{name} does not follow from S3"


TWINS = {
    actors_are_isolated: lambda evidence: evidence["markers"]["bob"].append("alice"),
    the_oracle_is_independent: lambda evidence: evidence["stages"][1]["surface"]["requests"].append(
        {"path": "/_lab/record"}
    ),
    intent_is_independent: lambda evidence: evidence["intent"]["texts"].update(steps="adapted"),
    verdicts_follow_from_the_snapshots: lambda evidence: [
        v.update(verdict="PASS") for v in evidence["verdicts"]
    ],
}


def test_each_check_holds_on_real_evidence_and_fails_on_its_twin(runs):
    classes = [run["judgement"]["classification"] for run in runs]
    assert classes == ["BASELINED", "MECHANICAL_ADAPTATION", "BEHAVIOUR_CHANGED"]
    schema = json.loads((ROOT / "docs/schemas/run.json").read_text())
    assert schema == Run.model_json_schema(mode="serialization")
    for run in runs:
        validate(run, schema)
    for check, break_it in TWINS.items():
        check(runs)
        broken = copy.deepcopy(runs)
        break_it(broken[-1]["evidence"])
        with pytest.raises(AssertionError, match="about the framework"):
            check(broken)


def test_a_real_leak_between_actors_is_caught_with_nothing_planted(notes, pages):
    """An app with one session for everybody: whoever signed in last."""
    signed_in = []
    pages["/login"] = lambda request: signed_in.append(request.form["name"]) or "ok"
    pages["/me"] = lambda _: signed_in[-1]
    login = "login=Login(call=lambda s: s.post('/login', data={'name': 'NAME'}))"
    actors = [f'{n} = Actor("{n}", {login.replace("NAME", n)})' for n in ("ann", "ben")]
    notes.edit(FILE, 'ann = Actor("ann")', "\n".join(actors))
    notes.edit(FILE, "actors=[ann]", "actors=[ann, ben]")
    notes.edit(
        FILE, RECORD, RECORD + "\n    def whoami(self, s):\n        return s.get('/me').text\n"
    )

    assert "cannot tell ann from ben" in notes.run()["reason"]
    with pytest.raises(AssertionError, match="two actors are one person"):
        actors_are_isolated(exported(notes))
