import base64
import json
import zipfile
import zlib
from urllib.parse import quote, quote_plus

from werkzeug.utils import redirect

from tests.kit.mock_model import MockModel, picking
from tests.kit.notes import CALL, CLAIM, FILE

PASSWORD = 'pä"ss w/rd+9f3k'
COOKIE = "c00kie-7d1e5a90b3c4f6"
FORMS = [
    PASSWORD,
    COOKIE,
    quote(PASSWORD),
    quote_plus(PASSWORD),
    json.dumps(PASSWORD)[1:-1],
    base64.b64encode(PASSWORD.encode()).decode(),
    base64.b64encode(f"ann:{PASSWORD}".encode()).decode(),
]
LOGIN = 'Actor("ann", login=Login("/login", username="ann", password=Secret(os.environ["PW"])))'


def everything_in(project):
    for file in project.root.rglob("*"):
        if file.suffix == ".zip":
            with zipfile.ZipFile(file) as bundle:
                yield from map(bundle.read, bundle.namelist())
        elif file.is_file():
            yield file.read_bytes()
    yield from (zlib.decompress(body) for (body,) in project.sql("SELECT body FROM evidence"))


def test_a_planted_secret_is_found_nowhere(notes, pages):
    """The app gives it back wherever it can: in the record, a page, a dialog, an error, a URL."""

    def login(request):
        if request.method == "GET":
            return "<form method=post><input name=user><input type=password name=pw><button>Sign in"
        response = redirect(f"/?pw={quote(PASSWORD)}")
        response.set_cookie("session", COOKIE)
        return response

    pages["/login"] = login
    pages["/"] = f"""<meta charset=utf-8><h1>{PASSWORD}</h1><a href=#>{COOKIE}</a>
    <form method=post action=/1 onsubmit='return confirm({json.dumps(PASSWORD)})'><input name=text>
    <button>Etch</button><button formaction=/2>{PASSWORD}</button></form>"""
    pages.extra = {"echo": FORMS, PASSWORD: 1}
    model = MockModel(pages)
    model.policy = picking("Etch")
    notes.env |= {"PW": PASSWORD, **model.env}
    notes.configure(stable_runs=2)
    notes.edit(FILE, 'Actor("ann")', LOGIN)
    notes.edit(FILE, CALL, "")
    notes.edit(FILE, CLAIM, "    assert 'broken' not in state.record, state.record['echo']\n")

    held = notes("run", status=1).text + notes("show", 1, "--json").text + notes("allow", 1).text
    said = [held, notes("run").text, notes("candidates", "--code").text]
    notes("approve", 1)
    pages.extra["broken"] = PASSWORD
    said.append(notes("run", "--junit", "junit.xml", "--summary", "summary.md", status=1).text)
    said += [notes("show", 2, flag).text for flag in ("--json", "--markdown")]
    said.append(notes.pytest("crystallized", "--showlocals").text)
    notes("export", "evidence.zip")

    assert model.prompts and "<secret>" in said[3] and "1 failed" in said[-1]
    for content in [*everything_in(notes), *(text.encode() for text in said + model.prompts)]:
        assert not [form for form in [*FORMS, "w/rd+9f3k"] if form.encode() in content], content[
            :300
        ]


def test_raw_traces_are_opt_in_and_come_with_a_warning(notes, pages):
    pages["/"] = "<p>Nothing</p>"
    notes.edit(FILE, CALL, "")
    notes.run()
    assert not list(notes.root.rglob("*.zip"))
    assert "in clear" in notes("run", "--trace", status=1).err
    assert list(notes.root.glob(".testdriver/traces/*.zip"))
