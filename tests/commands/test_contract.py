"""Each piece of what a user writes, as docs/api.md states it."""

import itertools
import re
import time

import pyotp
import pytest
from werkzeug.utils import redirect
from werkzeug.wrappers import Response

from tests.kit.notes import CALL, CLAIM, FILE, FORM, RECORD

STEP = 'ann.does(write, text="héllo").then(has_one_note)'
SEED = "otpauth://totp/ann?secret=JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP&period=2"
WHOAMI = """
    def whoami(self, session):
        return session.get("/me").text
"""


def test_a_ref_is_resolved_when_its_step_starts(notes, pages):
    again = 'ann.does(write, text=Ref(lambda record: texts(record)[0] + " again"))'
    notes.edit(FILE, STEP, f"{STEP}, {again}")
    assert notes.classify() == "BASELINED"
    assert pages.writes[-1] == ["/notes", {"text": "héllo again"}]


def test_an_effect_that_was_already_true_is_ambiguous_unless_idempotent(notes):
    notes.edit(FILE, STEP, f'{STEP}, ann.does(write, text="héllo")')
    assert notes.classify() == "AMBIGUOUS"
    notes.edit(FILE, CALL, CALL + "    idempotent=True,\n")
    assert notes.classify() == "BASELINED"


def test_an_attempt_must_be_sent_and_refused(notes, pages):
    notes.edit(FILE, "ann.does", "ann.attempts")
    notes.edit(FILE, "== 1", "== 0")
    notes.edit(FILE, CALL, "")
    pages.update({"/": FORM, "/notes": lambda _: Response("No", 403)})
    assert notes.classify() == "BASELINED"
    del pages["/notes"]
    assert notes.classify() == "BEHAVIOUR_CHANGED"
    pages["/"] = "<p>You have no form</p>"
    assert notes.classify() == "REALIZATION_FAILED"  # a missing control proves no denial


def test_only_a_claim_with_a_deadline_is_sampled_again(notes, pages):
    def is_indexed(_):
        if not pages.writes:
            began.clear()
            return Response("no")
        began.append(time.monotonic())
        return Response("yes" if len(began) > 3 else "no")

    began = []
    pages["/indexed"] = is_indexed
    probe = "\n    def enforcement(self, sessions):\n        return client.get('/indexed').text\n"
    notes.edit(FILE, RECORD, RECORD + probe)
    notes.edit(FILE, CLAIM, "    assert state.enforcement == 'yes'\n")
    assert notes.classify() == "BEHAVIOUR_CHANGED"
    notes.edit(FILE, "@notes.claim", "@notes.claim(within=30)")
    assert notes.classify() == "BASELINED"
    assert notes.classify() == "UNCHANGED"
    notes("verify")


def test_a_mask_hides_values_from_the_comparison_but_not_their_presence(notes, pages):
    notes.edit(FILE, "    def reset", '    ignore = ["record.stamps.*"]\n\n    def reset')
    notes.edit(FILE, CLAIM, "    assert isinstance(state.record['stamps'][0], int)\n")
    for stamps, wanted in ([1], "BASELINED"), ([2], "UNCHANGED"), ([2, 3], "BEHAVIOUR_CHANGED"):
        pages.extra["stamps"] = stamps
        assert notes.classify() == wanted


def test_normalize_keeps_what_refers_to_what(notes, pages):
    normalize = """
    def normalize(self, snapshot):
        snapshot["record"]["tags"] = unordered(snapshot["record"]["tags"])
        return renumber(snapshot, "id", "owner")
"""
    notes.edit(FILE, RECORD, RECORD + normalize)
    pages.extra = {"tags": ["a", "b"], "users": [{"id": 7}, {"id": 8}], "owner": 7}
    notes.run()
    pages.extra = {"tags": ["b", "a"], "users": [{"id": 41}, {"id": 42}], "owner": 41}
    assert notes.classify() == "UNCHANGED"
    pages.extra["owner"] = 42
    assert notes.classify() == "BEHAVIOUR_CHANGED"


def test_a_probe_that_changes_the_record_is_at_fault(notes):
    probe = "\n    def enforcement(self, sessions):\n        return client.post('/x').text\n"
    notes.edit(FILE, RECORD, RECORD + probe)
    notes.edit(FILE, "== 1", "> 0")
    assert "must undo their own writes" in notes.run()["reason"]


@pytest.fixture
def guarded(notes, pages):
    """The notes app behind a sign-in of three pages: name, password, one-time code."""

    def form(action, field, method="post"):
        return f"<form method={method} action={action}>{field}<button>Continue</button></form>"

    def password(request):
        if request.method == "GET":
            return form("/password", "<label>Password <input type=password name=pw></label>")
        return redirect("/code") if request.form["pw"] == "s3cret-pw" else Response("Wrong", 401)

    def code(request):
        if request.method == "GET":
            return form("/code", "<label>Code <input name=otp></label>")
        if not pyotp.parse_uri(SEED).verify(request.form["otp"], valid_window=10):
            return Response("Wrong", 401)
        response = redirect("/")
        response.set_cookie("session", "ann", secure=True, httponly=True)
        return response

    def me(request):
        bearer = request.headers.get("Authorization") == "Bearer t0ken-of-ann"
        return Response("ann" if bearer else request.cookies.get("session", ""))

    pages["/login"] = form("/password", "<label>Email <input name=user></label>", "get")
    pages.update({"/password": password, "/code": code, "/me": me})
    pages["/"] = lambda request: FORM if me(request).data else "<p>Sign in first</p>"
    notes.edit(FILE, RECORD, RECORD + WHOAMI)
    notes.edit(FILE, CALL, "")
    return notes


LOGINS = {
    "form": f'login=Login("/login", username="ann", password=Secret("s3cret-pw"), totp="{SEED}")',
    "demo": 'login=Login(demo=lambda page: (page.goto("/code"), '
    'page.get_by_label("Code").fill(otp()), page.get_by_role("button").click()))',
    "call": 'login=Login(call=lambda session: session.post("/code", data={"otp": otp()}))',
    "headers": 'headers={"Authorization": Secret("Bearer t0ken-of-ann")}',
}


@pytest.mark.parametrize("kind", LOGINS)
def test_each_kind_of_login_reaches_the_browser_and_the_probes(guarded, kind):
    otp = f"import pyotp\ndef otp(): return pyotp.parse_uri({SEED!r}).now()\n"
    guarded.edit(FILE, 'ann = Actor("ann")', f'{otp}ann = Actor("ann", {LOGINS[kind]})')
    result = guarded.run()
    assert result["classification"] == "BASELINED", result["reason"]
    assert guarded.classify() == "UNCHANGED"


def test_a_wrong_password_is_named(guarded):
    guarded.edit(FILE, '"ann")', f'"ann", {LOGINS["form"].replace("s3cret", "wrong")})')
    assert "ann could not sign in: the app refused" in guarded.run()["reason"]


def test_a_dead_session_proves_nothing(guarded):
    guarded.edit(FILE, '"ann")', '"ann", headers={"Authorization": "Bearer expired"})')
    assert "gives ann no identity" in guarded.run()["reason"]


def test_a_demo_is_recorded_once_and_adapts_from_then_on(notes, pages):
    demo = """demo=lambda page, text: (
        page.get_by_label("Text").fill(text), page.get_by_role("button", name="Add note").click()
    ),"""
    notes.edit(FILE, CALL, demo)
    rungs = []
    for page in FORM, FORM, FORM.replace("Add note", "Create note"):
        pages["/"] = page
        result = notes.run()
        rungs.append((result["accepted"], result["steps"][0]["rung"]))
    assert rungs == [(True, "demo"), (True, "replay"), (True, "relocate")]


def test_a_disposable_world_rehearses_and_is_judged_once(notes, pages):
    notes.edit(FILE, CALL, "")
    pages["/notes/drafts"] = lambda _: "<p>Kept as a draft</p>"
    pages["/"] = FORM.replace(
        "<button>Add note</button>",
        "<button formaction=/notes/drafts>Save</button><button>Submit</button>",
    )
    assert notes.classify() == "REALIZATION_FAILED"
    notes.edit(FILE, "    def reset", "    disposable = True\n\n    def reset")

    result = notes.run()

    assert result["classification"] == "BASELINED"
    assert len(result["verdicts"]) == 1
    assert notes("show", result["run"], "--json").objects[0]["evidence"]["rehearsals"]


def test_ids_keywords_and_shards_choose_scenarios(notes):
    more = """
others = [
    Scenario(notes, world=App(), actors=[ann], id=f"note/{n}",
             steps=[ann.does(write, text=str(n)).then(has_one_note)])
    for n in range(3)
]
"""
    notes.write(FILE, notes.read(FILE) + more)

    def chosen(*arguments):
        return [result["scenario"] for result in notes("run", "--json", *arguments).objects]

    assert chosen("-k", "note/ and not 1") == ["note/0", "note/2"]
    shards = [chosen("--shard", f"{n}/2") for n in (1, 2)]
    assert sorted(itertools.chain(*shards)) == ["note/0", "note/1", "note/2", f"{FILE}::writing"]


def test_init_writes_a_scenario_that_runs_and_doctor_checks_it(project):
    project("init")
    assert re.search(r"✓ browser.*✓ app", project("doctor").out, re.DOTALL)
    assert project.classify() == "BASELINED"
    assert "left as it is" in project("init").out
    assert not project.processes()
