import pytest

from testdriver.project import Project
from testdriver.run.equipment import shared_equipment
from tests.kit.project import ROOT
from tests.kit.realizing import Stage


@pytest.fixture
def stage(pages):
    with shared_equipment(Project.at(ROOT)) as equipment:
        yield Stage(equipment.chromium, pages)
