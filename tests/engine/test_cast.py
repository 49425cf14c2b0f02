"""The actors of a trial: the proof that they are apart, and what their browsers are given."""

import time

import pytest
from playwright.sync_api import Error

from testdriver import Action, Actor, Scenario, UseCase, World
from testdriver.realize.browser.session import Session
from testdriver.run.trial.cast import Cast

PHONE = {"width": 390, "height": 800}
SEEN = (
    """() => [Intl.DateTimeFormat().resolvedOptions().timeZone, navigator.language, innerWidth]"""
)


@pytest.fixture
def cast(chromium, pages):
    made = []

    def make(kept={}, world={}, ann={}):  # noqa: B006
        class App(World):
            base_url, browser_options = pages.url, world
            reset = record = dict

        actors = [Actor("ann", browser_options=ann), Actor("bob")]
        steps = [actors[0].does(Action("Look", effect=lambda record: True))]
        use_case = UseCase("Looking", provenance="spec")
        made.append(
            Cast(Scenario(use_case, world=App(), actors=actors, steps=steps), chromium, kept)
        )
        return made[-1]

    yield make
    for each in made:
        each.close()


def test_actors_who_are_apart_hold_their_own_markers(cast):
    two = cast()
    two.sessions["ann"].tab.context.clear_cookies()  # as a demo may
    assert two.isolation() == ({"ann": ("ann",), "bob": ("bob",)}, ())


def test_a_shared_context_is_a_breach(cast, chromium, monkeypatch):
    two, shared = cast(), chromium.context()
    monkeypatch.setattr(chromium, "context", lambda options: shared)
    monkeypatch.setattr(shared, "expose_function", lambda *_: None)  # a second one is refused
    assert two.sessions["ann"].tab.context is two.sessions["bob"].tab.context
    shared.clear_cookies()
    assert two.isolation()[1] == (
        "ann can see the private marker of bob",
        "bob can see the private marker of ann",
    )


def test_a_marker_that_cannot_be_read_is_a_breach(cast):
    two = cast()
    two.sessions["ann"].tab.context.close()
    markers, (breach,) = two.isolation()
    assert markers == {}
    assert breach.startswith("the actors' private markers could not be read")


@pytest.mark.parametrize("error", [Error("gone"), KeyError("name")])
def test_no_error_gets_out_of_the_check(cast, monkeypatch, error):
    def fail(_):
        raise error

    two = cast()
    monkeypatch.setattr(Session, "cookies", fail)
    assert "could not be read" in two.isolation()[1][0]


def test_a_reading_that_hangs_is_a_breach(cast, monkeypatch):
    two = cast()
    monkeypatch.setattr("testdriver.run.trial.cast._SECONDS", 0.05)
    monkeypatch.setattr(Session, "cookies", lambda _: time.sleep(30))
    assert "TimeoutError" in two.isolation()[1][0]


def test_a_reading_that_gives_nothing_is_a_breach(cast, monkeypatch):
    two = cast()
    monkeypatch.setattr(Session, "cookies", lambda _: [])
    markers, breaches = two.isolation()
    assert markers == {"ann": (), "bob": ()}
    assert ["was not found" in breach for breach in breaches] == [True, True]


def seen_by(cast):
    return [session.tab.page.evaluate(SEEN) for session in cast.sessions.values()]


def test_the_environment_is_the_one_that_pages_saw(cast):
    first = cast()
    zone, locale, width = seen_by(first)[0]
    viewport = {"width": width, "height": 900}
    assert first.environment() == {"timezone_id": zone, "locale": locale, "viewport": viewport}


def test_a_kept_environment_is_used_again(cast):
    kept = {"timezone_id": "Asia/Tokyo", "locale": "de-DE", "viewport": PHONE}
    later = cast(kept)
    assert seen_by(later) == [["Asia/Tokyo", "de-DE", 390]] * 2
    assert later.environment() == kept


def test_the_actor_outranks_the_world_and_the_world_what_was_kept(cast):
    kept = {"timezone_id": "Asia/Tokyo", "locale": "de-DE", "viewport": PHONE}
    later = cast(kept, {"locale": "fi-FI"}, {"locale": "fr-FR", "timezone_id": "Europe/Paris"})
    assert seen_by(later) == [["Europe/Paris", "fr-FR", 390], ["Asia/Tokyo", "fi-FI", 390]]
    assert later.environment() == kept | {"locale": "fi-FI"}


def test_a_scenario_over_http_has_no_environment_and_starts_no_browser(cast, chromium, monkeypatch):
    monkeypatch.setattr(chromium, "get", pytest.fail)
    over_http = cast({"locale": "de-DE"})
    assert over_http.isolation()[1] == ()
    assert over_http.environment() == {}
