"""What a page sends arrives as it was sent, is recorded, and stays on the allowed origins."""

import json
import threading
import time

import httpx
import pytest
from werkzeug.utils import redirect
from werkzeug.wrappers import Response

from testdriver.realize.browser.calls import call
from testdriver.realize.browser.traffic import everything, nothing
from tests.kit.realizing import SCRIPT, SHARE, SHARED, form
from tests.kit.servers import Pages

KEY = {"X-Api-Key": "key-of-ann"}


@pytest.fixture
def abroad(serve_app):
    other = Pages()
    other.url = serve_app(other)
    return other


def on_page(stage, html, script, headers=None):
    """What the script gives, and the traffic."""

    def run(session):
        session.tab.open(stage.pages.url)
        result = session.tab.page.evaluate(script)
        session.tab.settle()
        return result, session.tab.traffic

    return stage.act(html, run, headers)


def unsafe(traffic):
    return [(e.path, e.held) for e in traffic.exchanges_since(0) if e.method != "GET"]


@pytest.mark.parametrize("status", [307, 308])
def test_an_upload_arrives_whole_and_with_its_headers_after_a_redirect(stage, tmp_path, status):
    file = tmp_path / "notes.txt"
    file.write_text("héllo" * 1000, encoding="utf-8")
    stage.pages["/old"] = lambda _: redirect("/files", status)
    page = """<img src=/logo><form method=post action=/old enctype=multipart/form-data>
    <label>File <input type=file name=file></label><button>Upload</button></form>"""

    def upload(session):
        session.tab.open(stage.pages.url)
        session.tab.page.set_input_files("input", file)
        session.tab.page.click("button")
        session.tab.page.get_by_text("Done").wait_for()

    stage.act(page, upload, KEY)
    assert stage.writes == [["/files", {"file": "héllo" * 1000}]]
    assert {r.path for r in stage.pages.seen} >= {"/", "/logo", "/old", "/files"}
    for request in stage.pages.seen:
        assert request.headers["X-Api-Key"] == "key-of-ann"
        assert "testdriver" not in str(request.headers).lower()


def test_a_stream_reaches_the_page_before_it_ends(stage):
    read = threading.Event()

    def parts():
        yield "first"
        yield "second" if read.wait(20) else "buffered"

    stage.pages["/stream"] = lambda _: Response(parts(), content_type="application/x-ndjson")
    stage.pages["/read"] = lambda _: read.set() or ""
    script = """async () => {
      const reader = (await fetch('/stream')).body.pipeThrough(new TextDecoderStream()).getReader();
      const first = (await reader.read()).value;
      await fetch('/read');
      return [first, (await reader.read()).value];
    }"""
    assert on_page(stage, "", script, KEY)[0] == ["first", "second"]


def test_headers_change_nothing_else_about_a_redirected_request(stage):
    def enter(_):
        response = redirect("/home", 303)
        response.set_cookie("session", "new")
        return response

    stage.pages.update({"/enter": enter, "/home": "Home"})
    script = """document.cookie = 'session=old';
    fetch('/enter', {method: 'POST', body: '{}', headers: {'Content-Type': 'application/json'}})
      .then((answer) => answer.url)"""
    seen = []
    for headers in (None, KEY):
        stage.pages.seen.clear()
        assert on_page(stage, "", script, headers)[0].endswith("/home")
        seen.append({r.path: dict(r.headers) for r in stage.pages.seen if r.path != "/favicon.ico"})
    assert seen[1] == {path: headers | KEY for path, headers in seen[0].items()}
    assert seen[1]["/home"]["Cookie"] == "session=new"


def test_a_cookie_header_is_sent_beside_the_apps_own_cookies(stage):
    stage.pages["/me"] = lambda request: Response(json.dumps(request.cookies))
    script = "document.cookie = 'theme=dark'; fetch('/me').then((answer) => answer.json())"
    got, _ = on_page(stage, "", script, {"cookie": "session=abc; team=7"})
    assert got == {"session": "abc", "team": "7", "theme": "dark"}


@pytest.mark.parametrize("status", [302, 307])
def test_no_header_follows_a_redirect_abroad(stage, abroad, status):
    abroad["/x"] = lambda _: Response("x", headers={"Access-Control-Allow-Origin": "*"})
    stage.pages["/away"] = lambda _: redirect(f"{abroad.url}/x", status)
    page = "<img src=/away?image><iframe src=/away?frame></iframe>"
    script = "fetch('/away', {headers: {Authorization: 'Bearer of-the-page'}}).catch(() => 0)"
    on_page(stage, page, script, KEY)
    assert len(abroad.seen) == 3
    for request in abroad.seen:
        assert (
            not {"X-Api-Key", "Authorization", "X-Testdriver-Actor"} & dict(request.headers).keys()
        )


@pytest.mark.parametrize("headers", [None, KEY])
@pytest.mark.parametrize(
    "script",
    [
        "document.forms[0].submit()",
        "fetch('/away', {method: 'POST', body: 'pw', mode: 'no-cors'}).catch(() => 0)",
        "document.forms[0].target = 'inner'; document.forms[0].submit()",
        "document.forms[0].target = '_blank'; document.forms[0].submit()",
    ],
)
def test_a_body_is_not_redirected_abroad(stage, abroad, script, headers):
    stage.pages["/away"] = lambda _: redirect(f"{abroad.url}/x", 307)
    page = (
        "<form method=post action=/away><input name=pw value=x></form><iframe name=inner></iframe>"
    )

    def send(session):
        traffic = session.tab.traffic
        session.tab.open(stage.pages.url)
        session.tab.page.evaluate(script)
        deadline = time.monotonic() + 20
        while not (traffic.refused_origins or abroad.seen) and time.monotonic() < deadline:
            session.tab.pause(0.02)
        return list(traffic.refused_origins), traffic.answer_to(traffic.sent)

    assert stage.act(page, send, headers) == ([abroad.url], 307)
    assert abroad.seen == []


def test_a_body_is_redirected_to_an_allowed_origin(stage, abroad):
    stage.origins = (abroad.url,)
    stage.pages["/share"] = lambda _: redirect(f"{abroad.url}/share", 307)
    assert stage.do(form(), SHARE).answer == 200
    assert abroad.writes == SHARED


def test_a_redirect_does_not_move_the_actor_abroad(stage, abroad):
    abroad["/"] = form()
    stage.pages["/away"] = lambda _: redirect(abroad.url)

    def leave(session):
        session.tab.open(stage.pages.url)
        session.tab.page.click("a")
        session.tab.settle()
        return session.tab.page.url, list(session.tab.traffic.refused_origins)

    assert stage.act("<a href=/away>Away</a>", leave) == (f"{stage.pages.url}/", [abroad.url])


def test_a_redirect_may_pass_through_a_foreign_origin(stage, abroad):
    stage.pages["/back"], abroad["/"] = form(), lambda _: redirect(f"{stage.pages.url}/back")

    def arrive(session):
        return session.tab.open(stage.pages.url), session.tab.page.url

    assert stage.act(lambda _: redirect(abroad.url), arrive, KEY) == (
        200,
        f"{stage.pages.url}/back",
    )
    assert ["X-Api-Key" in r.headers for r in (*abroad.seen, stage.pages.seen[1])] == [False, True]


def test_a_redirect_may_fetch_a_file_from_a_foreign_origin(stage, abroad):
    stage.pages["/report"] = lambda _: redirect(abroad.url)
    abroad["/"] = lambda _: Response("1,2", headers={"Content-Disposition": "attachment"})

    def download(session):
        session.tab.open(stage.pages.url)
        with session.tab.page.expect_download() as started:
            session.tab.page.click("a")
        return started.value.path().read_text()

    assert stage.act("<a href=/report>Report</a>", download) == "1,2"


@pytest.mark.parametrize("address", ["{abroad}/", "/away"])
def test_nothing_is_typed_into_a_foreign_frame(stage, abroad, address):
    abroad["/"] = "<input type=password>"
    stage.pages["/away"] = lambda _: redirect(abroad.url)

    def type_in(session):
        session.tab.open(stage.pages.url)
        field = session.tab.page.frame_locator("iframe").locator("input")
        field.fill("s3cret")
        field.press_sequentially("s3cret")
        session.tab.page.fill("input", "home")
        typed = field.input_value(), session.tab.page.input_value("input")
        return typed, session.tab.traffic.explained("", 0)

    page = f"<input><iframe src={address.format(abroad=abroad.url)}></iframe>"
    typed, problem = stage.act(page, type_in)
    assert typed == ("", "home")
    assert f"{abroad.url}, which is not in World.origins" in problem


@pytest.mark.parametrize(
    ("hops", "answer"), [([308, 403], 403), ([307, 308, 200], 200), ([307, 303, 403], 303)]
)
def test_a_writes_status_is_that_of_its_real_answer(stage, hops, answer):
    def hop(number, status):
        def view(_):
            time.sleep(0.2)
            return Response("", status, {"Location": f"/share{number + 1}"})

        return view

    stage.pages.update({f"/share{n or ''}": hop(n, status) for n, status in enumerate(hops)})
    page = form(button="""<button type=button onclick="send('/share', new FormData(form))">Share""")
    assert stage.do(page, SHARE).answer == answer


@pytest.mark.parametrize("path", ["/metrics/team", "/api/ping", "/analytics/reports"])
def test_a_write_is_a_write_whatever_its_address(stage, path):
    surface = stage.do(form().replace("/share", path), SHARE)
    assert stage.writes == [[path, SHARED[0][1]]]
    assert surface.path.moves[-1].writes == (f"POST {path}",)


def test_a_page_that_reports_every_click_can_still_be_used(stage):
    page = f"""{SCRIPT}<script>addEventListener('click', () => send('/analytics', {{e: 'click'}}), true)</script>
    <button onclick="f.hidden = false">Share…</button><div id=f hidden>{form()}</div>"""
    first = stage.do(page, SHARE)
    assert [each for each in stage.writes if each[0] != "/analytics"] == SHARED
    again = stage.do(page, SHARE, first.path)
    assert [each for each in stage.writes if each[0] != "/analytics"] == SHARED
    assert (again.rung, again.path.key) == ("replay", first.path.key)


def test_a_slow_answer_is_waited_for(stage):
    stage.pages["/share"] = lambda _: time.sleep(1) or Response("No", 403)

    def send(session):
        session.tab.open(stage.pages.url)
        with session.tab.page.expect_request("**/share"):
            session.tab.page.evaluate("() => { send('/share', {}) }")
        session.tab.pause(0.1)
        return session.tab.traffic.answer_to(session.tab.traffic.sent)

    assert stage.act(SCRIPT, send, KEY) == 403


def test_a_report_on_a_write_is_not_its_answer(stage):
    stage.pages["/share"] = lambda _: Response("No", 403)
    script = "send('/share', {}).then(() => send('/analytics', {})).then(() => 0)"
    _, traffic = on_page(stage, SCRIPT, script)
    assert traffic.answer_to(traffic.sent) == 403


SENDERS = {
    "a beacon": "navigator.sendBeacon('/saved')",
    "a beacon on leaving": "onpagehide = () => navigator.sendBeacon('/saved'); location = '/next'",
    "a request on leaving": "onpagehide = () => fetch('/saved', {method: 'POST', keepalive: true}); location = '/next'",
    "a shared worker": "new SharedWorker('/worker.js')",
    "a worker": "new Worker('/worker.js')",
}


@pytest.mark.parametrize("permit", [everything, nothing])
@pytest.mark.parametrize("sender", SENDERS)
def test_nothing_is_sent_unrecorded(stage, sender, permit):
    worker = "fetch('/saved', {method: 'POST'})"
    stage.pages["/worker.js"] = lambda _: Response(worker, content_type="text/javascript")
    stage.pages["/next"] = "Next"

    def send(session):
        traffic = session.tab.traffic
        session.tab.open(stage.pages.url)
        traffic.permit = permit
        session.tab.page.evaluate(f"() => {{ {SENDERS[sender]} }}")
        deadline = time.monotonic() + 20
        while not (stage.writes or unsafe(traffic)) and time.monotonic() < deadline:
            session.tab.pause(0.02)
        session.tab.pause(0.3)
        return unsafe(traffic)

    assert stage.act("", send) == [("/saved", permit is nothing)]
    assert len(stage.writes) == (permit is everything)


def test_many_reads_push_no_write_out_of_the_evidence(stage):
    script = """async () => {
      await fetch('/first', {method: 'POST'});
      await Promise.all([...Array(70).keys()].map((n) => fetch(`/read${n}`)));
    }"""
    kept = on_page(stage, "", script)[1].exchanges_since(0)
    assert (kept[0].path, len(kept)) == ("/first", 61)


def over_http(stage, function, **options):
    return stage.act("", lambda session: call(session, function, 20, **options), KEY)


@pytest.mark.parametrize(
    ("method", "status", "location", "answer"),
    [
        ("POST", 307, "/new", 403),
        ("POST", 308, "/old/", 403),
        ("POST", 303, "/new", 303),
        ("POST", 302, "/old/", 302),
        ("GET", 301, "/new", 403),
        ("GET", 302, "/old/", 403),
        ("GET", 302, "/login", 302),
    ],
)
def test_an_attempt_is_followed_to_its_real_answer(stage, method, status, location, answer):
    stage.pages["/old"] = lambda _: redirect(location, status)
    stage.pages[location] = lambda request: Response(request.get_data(), 403)
    surface = over_http(stage, lambda s: s.request(method, "/old"), attempt=True)
    assert (surface.outcome, surface.answer) == ("done", answer)


def test_a_write_that_was_only_sent_to_a_slash_was_not_refused(stage):
    stage.pages["/old"] = lambda _: redirect("/old/", 301)
    surface = over_http(stage, lambda s: s.post("/old"), attempt=True)
    assert (surface.outcome, surface.answer) == ("unable", 301)
    assert "/old to /old/" in surface.problem


def test_an_attempt_that_is_redirected_for_ever_fails(stage):
    stage.pages["/old"] = lambda _: redirect("/old", 307)
    surface = over_http(stage, lambda s: s.post("/old"), attempt=True)
    assert "TooManyRedirects" in surface.problem


def test_a_session_follows_no_redirect_unasked(stage):
    stage.pages["/old"] = lambda _: redirect("/new", 307)
    assert over_http(stage, lambda s: s.post("/old")).answer == 307
    assert stage.writes == []


@pytest.mark.parametrize("attempt", [True, False])
def test_a_session_does_not_take_a_body_abroad(stage, abroad, attempt):
    stage.pages["/old"] = lambda _: redirect(abroad.url, 308)

    def post(session):
        session.post("/old", data={"password": "x"}, follow_redirects=not attempt)

    surface = over_http(stage, post, attempt=attempt)
    assert f"{abroad.url}, which is not in World.origins" in surface.problem
    assert abroad.seen == []


def test_a_session_takes_no_header_abroad(stage, abroad):
    stage.pages["/old"] = lambda _: redirect(abroad.url)

    def get(session: httpx.Client):
        session.cookies.set("session", "abc")
        answer = session.get("/old", headers={"X-Token": "t"}, follow_redirects=True)
        assert [each.status_code for each in answer.history] == [302]

    assert over_http(stage, get).outcome == "done"
    (request,) = abroad.seen
    assert not {"X-Api-Key", "X-Token", "Cookie"} & dict(request.headers).keys()
