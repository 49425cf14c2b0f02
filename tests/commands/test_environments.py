"""Apps as they are really served: behind basic auth, TLS and proxies, and on a phone."""

import base64
import ssl
import threading

import pyotp
import pytest
import trustme
from werkzeug.serving import make_server
from werkzeug.utils import redirect
from werkzeug.wrappers import Response

from tests.kit.notes import CALL, FILE, FORM, RECORD
from tests.kit.servers import Pages

WORD = "gäte w@rd-1"
QUOTED = "g%C3%A4te%20w%40rd-1"
ADDRESS = '    base_url = os.environ["APP_URL"]\n'
PROBES = """
    def enforcement(self, sessions):
        return sessions["ann"].get("/").raise_for_status().status_code
"""


@pytest.fixture
def app(notes, pages):
    """The notes scenario in the browser, with a probe on the actor's session."""
    pages["/"] = FORM
    notes.edit(FILE, CALL, "")
    notes.edit(FILE, RECORD, RECORD + PROBES)
    notes.edit(FILE, 'client = httpx.Client(base_url=os.environ["APP_URL"])\n', "")
    notes.edit(FILE, "client.", "self.client.")
    return notes


def give_world(project, line):
    project.edit(FILE, ADDRESS, f"{ADDRESS}    {line}\n")


def baselines(project):
    result = project.run()
    assert result["classification"] == "BASELINED", result["reason"]


def crystallized_test_passes(project):
    project.configure(stable_runs=1)
    assert project.classify() == "UNCHANGED"
    (candidate,) = project("candidates", "--json").objects
    project("approve", candidate["id"])
    done = project.pytest("crystallized")
    assert done.status == 0, done.text


@pytest.fixture
def gated(app, pages, serve_app):
    header = "Basic " + base64.b64encode(f"staging:{WORD}".encode()).decode()
    challenge = Response("Restricted", 401, {"WWW-Authenticate": 'Basic realm="staging"'})

    def gate(environ, start_response):
        is_known = environ.get("HTTP_AUTHORIZATION") == header or "/_re" in environ["PATH_INFO"]
        return (pages if is_known else challenge)(environ, start_response)

    app.env["APP_URL"] = serve_app(gate)
    return app


def test_a_password_in_the_address_is_basic_auth_and_a_secret(gated, pages):
    gated.env["APP_URL"] = gated.env["APP_URL"].replace("//", f"//staging:{QUOTED}@")
    said = gated("doctor").text + gated("run").text
    assert pages.writes == [["/notes", {"text": "héllo"}]]
    assert all(request.authorization.password == WORD for request in pages.seen)
    crystallized_test_passes(gated)
    gated.env["APP_URL"] = gated.env["APP_URL"].replace("http:", "htp:")
    said += gated("run", status=2).text
    stored = b"".join(file.read_bytes() for file in gated.root.rglob("*") if file.is_file())
    for form in (WORD, QUOTED):
        assert form not in said
        assert form.encode() not in stored


def test_http_credentials_hold_for_the_browser_and_the_probes(gated):
    login = f'{{"username": "staging", "password": Secret("{WORD}")}}'
    give_world(gated, f'browser_options = {{"http_credentials": {login}}}')
    baselines(gated)


def test_a_gate_with_no_credentials_is_named(gated):
    gated.edit(FILE, PROBES, "")
    assert "answered 401 and asks for basic auth" in gated.run()["reason"]
    assert "answered 401 and asks for basic auth" in gated("doctor", status=2).out


@pytest.fixture
def serve_tls(pages):
    """Serves the pages with a certificate that nobody trusts."""
    servers = []

    def start(clients=None):
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
        if clients:
            clients.configure_trust(context)
            context.verify_mode = ssl.CERT_REQUIRED
        server = make_server("127.0.0.1", 0, pages, threaded=True)
        # Shaking hands in accept() would let one idle connection hold up all the others.
        server.socket = context.wrap_socket(server.socket, True, do_handshake_on_connect=False)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return f"https://127.0.0.1:{server.port}"

    yield start
    for server in servers:
        server.shutdown()


def test_a_self_signed_certificate_on_this_machine_just_works(app, serve_tls):
    app.env["APP_URL"] = serve_tls()
    baselines(app)
    crystallized_test_passes(app)


def test_doctor_fails_on_a_certificate_that_the_browser_refuses(app, serve_tls):
    app.env["APP_URL"] = serve_tls()
    give_world(app, 'browser_options = {"ignore_https_errors": False}')
    as_if_remote = "from testdriver.realize.browser import chromium\nchromium._ARGUMENTS.clear()\n"
    app.write(FILE, app.read(FILE) + as_if_remote)
    assert "certificate is not trusted" in app("doctor", status=2).out


def test_a_client_certificate_holds_for_the_browser_and_the_probes(app, serve_tls):
    authority = trustme.CA()
    own, url = authority.issue_cert("ann@example.com"), serve_tls(authority)
    own.cert_chain_pems[0].write_to_path(app.root / "ann.crt")
    own.private_key_pem.write_to_path(app.root / "ann.key")
    app.env["APP_URL"] = url
    certificate = {"origin": url, "certPath": "ann.crt", "keyPath": "ann.key"}
    give_world(app, f"browser_options = { ({'client_certificates': [certificate]}) }")
    baselines(app)


def test_loopback_traffic_goes_to_no_proxy(app, project, serve_app):
    proxy = Pages()
    url = serve_app(proxy)
    app.env |= {"HTTP_PROXY": url, "http_proxy": url, "NO_PROXY": "", "no_proxy": ""}
    app.edit(FILE, 'self.client.post("/_reset")', 'httpx.post(f"{self.base_url}/_reset")')
    app("init")
    app("doctor")
    assert [each["classification"] for each in app("run", "--json").objects] == ["BASELINED"] * 2
    assert [request.url for request in proxy.seen] == []


def test_probes_effects_and_calls_may_use_asyncio_and_djangos_orm(app):
    prelude = """
import asyncio, django
from django.conf import settings
from django.db import connection
if not settings.configured:
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}
    settings.configure(DATABASES={"default": database})


def both():
    connection.cursor().execute("SELECT 1")
    return asyncio.run(asyncio.sleep(0, True))


class App(World):"""
    app.edit(FILE, "class App(World):", prelude)
    app.edit(FILE, "def reset(self):", "def reset(self):\n        both()")
    app.edit(FILE, "def record(self):", "def record(self):\n        both()")
    app.edit(FILE, "text in texts(record),", "both() and text in texts(record),")
    call = 'lambda session: both() and session.post("/x")'
    second = f'Action("Post", lambda record: len(record["writes"]) == 2, call={call})'
    app.edit(FILE, "then(has_one_note)]", f"then(has_one_note), ann.does({second})]")
    baselines(app)


PHONE_PAGE = f"""<meta name=viewport content="width=device-width"><style>#menu {{display: none}}
@media (max-width: 600px) {{ #menu {{display: block}} form:not(.open) {{display: none}} }}</style>
<button id=menu onclick="document.forms[0].className = 'open'">New note</button>{FORM}"""
SIZE = '{"width": 390, "height": 800}'


@pytest.mark.parametrize("where", ["actor", "demo"])
def test_a_phones_layout_is_tested_in_every_run(app, pages, where):
    pages["/"] = PHONE_PAGE
    if where == "actor":
        options = f'{{"viewport": {SIZE}, "is_mobile": True, "has_touch": True}}'
        app.edit(FILE, 'Actor("ann")', f'Actor("ann", browser_options={options})')
    else:
        demo = f"""demo=lambda page, text: (page.set_viewport_size({SIZE}), page.click("#menu"),
        page.fill("input", text), page.click("form button")),"""
        app.edit(FILE, "text in texts(record),", f"text in texts(record),\n    {demo}")
    baselines(app)
    crystallized_test_passes(app)
    pages["/"] = PHONE_PAGE.replace("onclick", "data-dead")
    assert "New note" in app.run()["reason"]


def test_a_provider_and_six_boxes_crystallize_and_no_code_is_used_twice(app, pages, serve_app):
    seed, codes = f"otpauth://totp/ann?secret={pyotp.random_base32()}&period=4", []
    provider = Pages()
    url = serve_app(provider)

    def verify(request):
        codes.append("".join(request.form.getlist("d")))
        assert pyotp.parse_uri(seed).verify(codes[-1], valid_window=5)
        return redirect(pages.url)

    pages["/login"] = f"<a href={url}>Sign in with SSO</a>"
    provider["/"] = """<form method=post action=/code><label>Name <input name=name></label>
    <label>Password <input type=password name=pw></label><button>Sign in</button></form>"""
    boxes = "<input name=d maxlength=1>" * 6
    provider["/code"] = lambda _: f"<form method=post action=/verify>{boxes}<button>Verify</button>"
    provider["/verify"] = verify
    give_world(app, f'origins = ["{url}"]')
    login = f'Login("/login", username="ann", password="s3cret-pw", totp="{seed}")'
    app.edit(FILE, 'Actor("ann")', f'Actor("ann", {login})')
    baselines(app)
    crystallized_test_passes(app)
    assert len(set(codes)) == len(codes) > 3
    app.edit(FILE, f'origins = ["{url}"]', "")
    assert f"{url} is not in World.origins" in app.run()["reason"]


def test_an_attempt_is_followed_past_a_308(notes, pages):
    pages["/notes"] = lambda _: redirect("/notes/", 308)
    notes.edit(
        FILE, 'ann.does(write, text="héllo").then(has_one_note)', 'ann.attempts(write, text="x")'
    )
    assert "the attempt was not refused" in notes.run()["reason"]


def test_a_marker_that_cannot_be_read_fails_the_run(notes):
    sabotage = """from testdriver.run.trial.cast import Cast
Cast.markers = lambda self: 1 / 0
ann = Actor("""
    notes.edit(FILE, "ann = Actor(", sabotage)
    result = notes.run()
    assert result["classification"] == "AMBIGUOUS"
    assert "markers could not be read" in result["reason"]
