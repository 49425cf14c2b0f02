"""Private parts of Playwright are used only on the releases where they are known to work."""

from testdriver.realize.browser import overlap
from tests.kit.realizing import SHARE, SHARED, form


def test_the_locked_release_is_a_known_one(chromium):
    done = []
    overlap.side_by_side(chromium.get(), [lambda: done.append(1), lambda: done.append(2)], 10)
    assert done == [1, 2]


def test_a_newer_release_works_through_public_calls_alone(stage, chromium, monkeypatch):
    monkeypatch.setattr(overlap, "_release", lambda: (2, 0))
    done = []
    overlap.side_by_side(chromium.get(), [lambda: done.append(1), lambda: done.append(2)], 10)
    overlap.in_background(chromium.get(), lambda: done.append(3))
    assert stage.do(form(), SHARE).outcome == "done"
    assert (stage.writes, done) == (SHARED, [])
