"""Sign-in forms whose words or links could mislead."""

import subprocess
import sys

import pyotp
import pytest
from werkzeug.utils import redirect
from werkzeug.wrappers import Response

from testdriver.realize.browser import totp
from testdriver.realize.browser.code_boxes import enter_code
from testdriver.realize.realizer import Realizer
from tests.kit.servers import Pages


@pytest.mark.parametrize("label", ["Password", "Private code"])
def test_a_password_may_be_called_a_code(stage, pages, label):
    fields = f"""<label>Project <input name=id></label>
    <label>{label} <input type=password name=secret></label>"""
    page = f"""<form method=post action=/enter>{fields}<button>Get in</button>
    <a href=/remind>Can't remember your password?</a></form>"""
    pages["/enter"] = lambda request: pages.writes.append(dict(request.form)) or redirect("/home")
    pages["/home"] = "<h1>Welcome</h1>"

    def enter(session):
        return Realizer(session, 20).sign_in("/", "trip", "s3cret", "", None)

    assert stage.act(page, enter).outcome == "done"
    assert stage.writes == [{"id": "trip", "secret": "s3cret"}]


FORM = """<form method=post action=/enter><label>Username <input name=user></label>
<label>Password <input type=password name=pw></label><button>Sign in</button></form>"""
ENTERED = [["/enter", {"user": "ann", "pw": "s3cret"}]]


def sign_in(stage, page, seed=""):
    return stage.act(page, lambda s: Realizer(s, 20).sign_in("/", "ann", "s3cret", seed, None))


@pytest.fixture
def provider(stage, serve_app):
    other = Pages()
    other.url, other["/"] = serve_app(other), f"<h1>Company SSO</h1>{FORM}"
    stage.pages["/sso"] = lambda _: redirect(other.url)
    return other


@pytest.mark.parametrize(
    "name", ["Sign in with SSO", "Continue with Okta", "SSO", "Log in via GitHub"]
)
def test_a_lone_button_leads_to_the_provider(stage, provider, name):
    stage.origins = (provider.url,)
    page = f"""<form method=post action=/sso><button>{name}</button></form>
    <a href=/join>Sign up with Google</a> <a href=/help>Help</a>"""
    assert sign_in(stage, page).outcome == "done"
    assert provider.writes == ENTERED


def test_the_apps_own_form_comes_before_a_provider(stage, provider):
    stage.origins, stage.pages["/own"] = (provider.url,), FORM
    page = "<a href=/sso>Sign in with SSO</a> <a href=/own>Sign in with a password</a>"
    assert sign_in(stage, page).outcome == "done"
    assert (stage.writes, provider.seen) == (ENTERED, [])


def test_several_providers_are_not_chosen_among(stage, provider):
    stage.origins = (provider.url,)
    page = "<a href=/sso>Sign in with Google</a> <a href=/sso?b>Sign in with GitHub</a>"
    assert "several ways to sign in" in sign_in(stage, page).problem
    assert provider.seen == []


def test_a_provider_that_is_not_allowed_is_never_shown(stage, provider):
    provider["/"] += "<img src=/shown>"
    assert sign_in(stage, "<a href=/sso>Sign in with SSO</a>").outcome == "unable"
    assert [(request.method, request.path) for request in provider.seen] == [("GET", "/")]


def test_a_sign_in_page_that_is_refused_is_named_with_its_status(stage):
    page = Response("<h1>Restricted</h1><a href=/why>Why?</a>", 401, content_type="text/html")
    assert "answered 401" in sign_in(stage, lambda _: page).problem


ADVANCE = """const boxes = [...document.querySelectorAll('input')];
const send = () => fetch('/verify', {method: 'POST', body: new URLSearchParams(new FormData(document.forms[0]))});
boxes.forEach((box, i) => box.oninput = () => {
  if (boxes[i + 1]) { boxes[i + 1].disabled = false; boxes[i + 1].focus(); }
  if (boxes.every((each) => each.value)) whole();
});"""
BOX = "<input name=d maxlength=1 aria-label='Digit N'>"
VERIFY = "<button>Verify</button>"
CODE_FORMS = {
    "with a button": (BOX * 6 + VERIFY, ADVANCE + "function whole() {}"),
    "that send themselves": (BOX * 6, ADVANCE + "const whole = () => document.forms[0].submit()"),
    "that send themselves and linger": (
        BOX * 6 + VERIFY,
        ADVANCE
        + "const whole = () => send().then(() => setTimeout(() => location = '/home', 700))",
    ),
    "with no names and no script": ("<input name=d style=width:2em>" * 6 + VERIFY, ""),
    "that open one by one": (
        BOX + BOX.replace(">", " disabled>") * 5 + VERIFY,
        ADVANCE + "function whole() {}",
    ),
    "drawn under one clear field": (
        "<div style=position:relative><div id=slots style=height:2em></div>"
        "<input name=d autocomplete=one-time-code maxlength=6 style='position:absolute; inset:0;"
        "color:transparent; background:transparent; border:0; caret-color:transparent'"
        " oninput=\"slots.innerText = [...value].join(' ')\"></div>" + VERIFY,
        "",
    ),
}


def code_page(kind):
    fields, script = CODE_FORMS[kind]
    for number in range(1, 7):
        fields = fields.replace("Digit N", f"Digit {number}", 1)
    return f"<h1>Two steps</h1><form method=post action=/verify>{fields}</form><script>{script}</script>"


@pytest.mark.parametrize("kind", CODE_FORMS)
def test_a_code_is_sent_once_through_boxes(stage, pages, kind):
    seed = pyotp.random_base32()
    pages.update({"/enter": lambda _: code_page(kind), "/home": "Welcome"})
    surface = sign_in(stage, FORM, seed)
    assert surface.outcome == "done", surface.problem
    assert surface.path.safeguards == ("one-time code", "password")
    ((_, sent),) = stage.writes
    assert pyotp.TOTP(seed).verify(sent["d"].replace(",", ""), valid_window=2)


@pytest.mark.parametrize(
    "kind", ["with a button", "with no names and no script", "that open one by one"]
)
def test_plain_playwright_code_fills_the_boxes_too(stage, kind):
    def enter(session):
        page = session.tab.page
        session.tab.open(stage.pages.url)
        enter_code(page, None if "no names" in kind else page.get_by_label("Digit 6"), "123456")
        page.get_by_role("button").click()
        page.get_by_text("Done").wait_for()

    stage.act(code_page(kind), enter)
    assert stage.writes == [["/verify", {"d": "1,2,3,4,5,6"}]]


def test_boxes_with_no_seed_to_fill_them_are_named(stage, pages):
    pages["/enter"] = lambda _: code_page("with a button").replace("Digit", "Code digit")
    assert "give Login(totp=)" in sign_in(stage, FORM).problem


class Clock:
    def __init__(self, now):
        self.now = now

    def time(self):
        return self.now

    def pause(self, seconds):
        self.now += seconds


@pytest.mark.parametrize(
    ("start", "times"), [(3010, [3010, 3030, 3060]), (3029, [3030, 3060, 3090])]
)
def test_a_code_waits_only_for_a_period_that_is_unused_and_not_ending(monkeypatch, start, times):
    clock, seed = Clock(start), pyotp.random_base32()
    monkeypatch.setattr(totp, "time", clock)
    spellings = (seed, seed.lower(), f"otpauth://totp/app:ann?secret={seed}")
    given = [(totp.one_time_code(each, clock.pause), int(clock.now)) for each in spellings]
    assert given == [(pyotp.TOTP(seed).at(at), at) for at in times]


def test_no_two_processes_get_the_same_code():
    seed = f"otpauth://totp/a?period=1&digits=8&secret={pyotp.random_base32()}"
    script = (
        "from testdriver.realize.browser.totp import *; print(*(one_time_code(%r) for _ in 'ab'))"
    )
    command = [sys.executable, "-c", script % seed]
    started = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    assert len({code for each in started for code in each.communicate()[0].split()}) == 4
