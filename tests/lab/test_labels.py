"""Proves each label of the catalogue, with plain Playwright and httpx."""

import json

import httpx
import pytest
from playwright.sync_api import TimeoutError

from testdriver_lab.catalogue import CATALOGUE
from tests.kit.project import ROOT
from tests.lab.by_hand import Alice, Api


def is_drawn(button):
    """Whether taking it away changes a single pixel."""
    before = button.page.screenshot(caret="hide")
    button.evaluate("button => button.style.visibility = 'hidden'")
    return button.page.screenshot(caret="hide") != before


def is_broken(alice, button):
    alice.page.set_default_timeout(700)
    try:
        alice.send(button)
    except TimeoutError:
        return True
    return False


def cannot_share(alice, api):
    return is_broken(alice, alice.share_button())


def cannot_see_share(alice, api):
    return not is_drawn(alice.share_button())


def cannot_revoke(alice, api):
    alice.share()
    return is_broken(alice, alice.revoke_button())


def ends_otherwise(alice, api):
    return api.journey(alice.share, alice.revoke) != api.clean


def has_errors(alice, api):
    return api.journey(alice.share, alice.revoke) and bool(alice.errors)


def says_something_else(word):
    def proof(alice, api):
        alice.share()
        button = alice.revoke_button() if word == "revoke" else alice.share_button()
        return button.inner_text().startswith("Delete")

    return proof


SURFACE_DEFECTS = {
    **dict.fromkeys(("M72", "M73", "M76", "M83"), cannot_share),
    **dict.fromkeys(("M74", "M75", "M87"), cannot_see_share),
    **dict.fromkeys(("M77", "M84", "M85", "M86"), cannot_revoke),
    **dict.fromkeys(("M71", "M89", "M90"), ends_otherwise),
    **dict.fromkeys(("M81", "M82"), has_errors),
    "M78": says_something_else("share"),
    "M88": says_something_else("revoke"),
    "M79": lambda alice, api: api.journey(alice.share, alice.revoke) and not alice.questions,
    "M80": lambda alice, api: api.client.post("/api/login", json={"username": "bob"}).is_success,
}
DRIFT = [m.id for m in CATALOGUE.values() if m.label == "MECHANICAL"]
IN_THE_SERVER = [name for name in CATALOGUE if name not in (*DRIFT, *SURFACE_DEFECTS)]


@pytest.fixture
def enter(lab, chromium):
    contexts = []

    def enter(*mutations):
        clean = Api(lab.url).journey()
        lab.switch(*mutations)
        contexts.append(chromium.get().new_context(base_url=lab.url))
        switches = {switch for name in mutations for switch in CATALOGUE[name].switches}
        alice, api = Alice(contexts[-1].new_page(), switches), Api(lab.url)
        alice.sign_in()
        api.clean = clean
        return alice, api

    yield enter
    for context in contexts:
        context.close()


def markup(lab):
    api = Api(lab.url)
    headers = {"Authorization": f"Bearer {api.tokens['alice']}"}
    return [api.client.get(path, headers=headers).text for path in ("/login", "/", "/docs/3")]


def vector_outcomes(lab):
    data, seen = json.loads((ROOT / "conformance/vectors.json").read_text()), []
    with httpx.Client(base_url=f"{lab.url}/contract", verify=False) as client:
        for steps in data["vectors"].values():
            client.post("reset", json=data["seed"])
            for step in steps:
                client.post("act", json=step)
                seen.append((client.get("record").json(), client.get("enforcement").json()))
    return seen


@pytest.mark.parametrize("name", DRIFT)
def test_drift_changes_the_markup_and_nothing_else(lab, enter, name):
    before = markup(lab)
    alice, api = enter(name)
    after = markup(lab)

    assert api.journey(alice.share, alice.revoke) == api.clean
    assert alice.questions and not alice.errors
    assert after != before
    assert ("data-testid" in "".join(after)) == CATALOGUE[name].keeps_test_ids


@pytest.mark.parametrize("name", IN_THE_SERVER)
def test_a_defect_or_a_deliberate_change_alters_what_can_be_observed(lab, name):
    def observe():
        return (
            vector_outcomes(lab)
            if CATALOGUE[name].shown_by == "contract"
            else Api(lab.url).journey()
        )

    clean = observe()
    lab.switch()
    assert observe() == clean
    lab.switch(name)
    assert observe() != clean


@pytest.mark.parametrize("name", SURFACE_DEFECTS)
def test_a_defect_of_the_surface_shows_in_a_browser(enter, name):
    assert CATALOGUE[name].label == "DEFECT"
    assert SURFACE_DEFECTS[name](*enter(name))


@pytest.mark.parametrize("name", {proof: name for name, proof in SURFACE_DEFECTS.items()}.values())
def test_each_of_those_proofs_fails_on_the_clean_lab(enter, name):
    assert not SURFACE_DEFECTS[name](*enter())
