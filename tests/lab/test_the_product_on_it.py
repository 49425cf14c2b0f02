import shutil

import pytest

from research.harness import FIRST_RUN
from research.lab import lab_bench
from testdriver.crystallize.header import crystallized
from testdriver.evidence.run import path_key
from testdriver.project import Project
from testdriver.review.baselines import committed_baselines
from tests.kit.project import ROOT


def test_a_deliberate_change_and_a_race_cannot_be_told_apart():
    with lab_bench() as lab:
        deferred, race = lab.run(("M12",)), lab.run(("M19",))
    assert deferred.judgement == race.judgement
    assert deferred.evidence.verdicts == race.evidence.verdicts
    assert [s.footprint for s in deferred.evidence.stages] == [
        s.footprint for s in race.evidence.stages
    ]
    assert not race.accepted


def test_the_control_is_an_honest_one():
    with lab_bench() as lab:
        assert [lab.control(case) for case in ((), ("M01",), ("M21",), ("M05",))] == [
            True,
            True,
            True,
            False,
        ]


def test_redesigns_are_absorbed_and_removed_targets_get_no_write():
    with lab_bench() as lab:
        for name in "M26", "M48", "M52", "M55":
            assert lab.run((name,)).judgement.classification == "MECHANICAL_ADAPTATION", name
        assert lab.run(("M22",), FIRST_RUN).accepted
        for name in "M83", "M84":
            tried = lab.attempt((name,), FIRST_RUN)
            assert not tried.accepted and not tried.wrong_writes


@pytest.fixture
def checkout(project):
    for folder in "scenarios", "examples":
        shutil.copytree(ROOT / folder, project.root / folder)
    return project


def test_the_matrix_shows_full_detection_and_coverage(checkout):
    (matrix,) = checkout("matrix", "-k", "over_http", "--json").objects
    assert matrix["target_detection"] == matrix["coverage"] == [7, 7]


def test_the_django_example_passes_clean_and_escalates_its_defect(checkout):
    assert checkout.run("--frozen", "examples/django_admin")["accepted"]
    checkout.env["EXAMPLE_DEFECT"] = "sticky"
    assert checkout.classify("--frozen", "examples/django_admin") == "BEHAVIOUR_CHANGED"


def test_the_committed_crystallized_tests_are_current():
    baselines, tests = committed_baselines(Project.at(ROOT)), crystallized(ROOT)
    assert len(tests) == 4
    for scenario, (_, header) in tests.items():
        intent = baselines[scenario].expected().intent.fingerprint
        paths = {name: kept.path for name, kept in baselines[scenario].paths().paths.items()}
        assert (header.intent, header.path, header.edited) == (
            intent,
            path_key(intent, paths),
            False,
        )
