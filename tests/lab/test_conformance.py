"""The portable contract, on two unlike subjects."""

import json
import shutil
import sys

import httpx
import pytest
from jsonschema import validate

from testdriver import free_port, serve
from tests.kit.project import ROOT

SCHEMA = json.loads((ROOT / "docs/schemas/contract.json").read_text())
VECTORS = json.loads((ROOT / "conformance/vectors.json").read_text())


@pytest.fixture(params=["lab", "ledger"])
def subject(request, lab):
    if request.param == "lab":
        yield f"{lab.url}/contract"
        return
    url = f"http://127.0.0.1:{(port := free_port())}"
    with serve([sys.executable, ROOT / "examples/second_subject/ledger.py", str(port)], url=url):
        yield url


def conforming(value, name):
    validate(value, {**SCHEMA, "$ref": f"#/$defs/{name}"})
    return value


def test_the_subject_keeps_to_the_schemas_and_the_vectors_without_the_engine(subject):
    with httpx.Client(base_url=subject) as client:
        for steps in conforming(VECTORS, "vectors")["vectors"].values():
            conforming(client.post("reset", json=VECTORS["seed"]).json(), "reset")
            for step in steps:
                body = {key: step[key] for key in ("actor", "operation", "arguments")}
                status = client.post("act", json=body).status_code
                assert status == {"done": 200, "refused": 403}[step["outcome"]], step
            conforming(client.get("record").json(), "record")
            conforming(client.get("enforcement").json(), "enforcement")


def test_the_subject_passes_the_suite(subject, project):
    shutil.copytree(
        ROOT / "conformance", project.root / "scenarios", ignore=shutil.ignore_patterns("__*")
    )
    project.env["CONTRACT_URL"] = subject
    assert len(project("run", "--json").objects) == len(VECTORS["vectors"])


def test_every_assertion_catches_a_mutant_of_its_own(project):
    shutil.copytree(ROOT / "conformance", project.root / "scenarios")
    (matrix,) = project("matrix", "--json").objects
    assert matrix["target_detection"] == matrix["coverage"] == [16, 16]
