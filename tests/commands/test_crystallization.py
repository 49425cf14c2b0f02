import re
import shutil

import pytest

from tests.kit.notes import CALL, FILE, FORM

BROWSER = "scenarios/sharing.py::in_the_browser"
LAB_TEST = "crystallized/test_sharing_in_the_browser.py"
TEST = "crystallized/test_notes_writing.py"
LEAN = """
import sys

def pytest_sessionfinish():
    heavy = ("textual", "sqlite_utils", "pydantic_ai", "testdriver.realize.search")
    print("loaded:", [name for name in heavy if name in sys.modules])
"""
SIGN_IN = """<form method=post><label>Username <input name=user></label>
<label>Password <input name=password type=password></label><button>Sign in</button></form>"""
CAST = """ann, bea, cy = (
    Actor(name, login=Login("/login", username=name, password=Secret(f"{name}-s3cret")))
    for name in ("ann", "bea", "cy")
)"""


def candidates(project, runs, *target):
    for _ in range(runs):
        assert project.run(*target)["accepted"]
    done = project("candidates", "--json")
    assert not done.err
    return done.objects


@pytest.fixture
def offered(notes):
    notes.configure(stable_runs=2)
    assert len(candidates(notes, 2)) == 1
    return notes


def test_a_path_freezes_fails_loudly_thaws_and_has_a_successor(sharing, lab):
    assert not candidates(sharing, 2, BROWSER)
    (first,) = candidates(sharing, 1, BROWSER)
    sharing("approve", first["id"])
    code = sharing.read(LAB_TEST)
    assert 'get_by_role("button", name="Share", exact=True)' in code
    assert not re.search(r"\.nth|\.first|sleep|lab-password|127\.0|/tmp", code)

    sharing.write("conftest.py", LEAN)
    done = sharing.pytest(LAB_TEST, "-s")
    assert (done.status, "loaded: []" in done.out) == (0, True), done.out

    lab.switch("M63")  # no claim mentions it
    assert "record.outbox" in sharing.pytest(LAB_TEST).out
    lab.switch("M24")
    gone = sharing.pytest(LAB_TEST).out
    assert "The path of step 1 is gone" in gone
    assert f"testdriver run {BROWSER}" in gone

    sharing("thaw", LAB_TEST)
    assert "a plan was held" in sharing.run(BROWSER)["reason"]  # its words and its request are new
    sharing("allow", 1)
    (second,) = candidates(sharing, 3, BROWSER)
    assert "Add collaborator" in second["code"]
    sharing("approve", second["id"])
    shutil.rmtree(sharing.root / ".testdriver")
    story = re.findall(r"adaptation|crystallized(?= )|thaw", sharing("lineage").out)
    assert story == ["crystallized", "thaw", "adaptation", "crystallized"]


def test_actors_who_sign_in_alike_share_a_function_and_keep_their_order(notes, pages):
    signed_in = []

    def login(request):
        if request.method == "GET":
            return SIGN_IN
        signed_in.append((request.form["user"], request.form["password"]))
        return "<p>Welcome</p>"

    pages["/login"] = login
    notes.edit(FILE, 'ann = Actor("ann")', CAST)
    notes.edit(FILE, "actors=[ann]", "actors=[ann, bea, cy]")
    notes.configure(stable_runs=2)
    (candidate,) = candidates(notes, 2)
    assert candidate["code"].count('get_by_label("Password"') == 1
    notes("approve", candidate["id"])

    signed_in.clear()
    assert notes.pytest(TEST).status == 0
    assert signed_in == [(name, f"{name}-s3cret") for name in ("ann", "bea", "cy")]

    pages["/login"] = "<p>Use single sign-on</p>"
    assert "The path of the sign-in of ann is gone" in notes.pytest(TEST).out


def test_page_text_enters_the_code_only_as_literals(notes, pages):
    pages["/"] = FORM.replace("Text", 'Text """); raise SystemExit(\'{x}\') #\\')
    notes.edit(FILE, CALL, "")
    notes.configure(stable_runs=2)
    (candidate,) = candidates(notes, 2)  # so it has passed under pytest
    assert "raise SystemExit" in candidate["code"]


def test_an_open_escalation_holds_a_candidate_back(offered, pages):
    pages.extra["public"] = True
    offered.run()
    pages.extra.clear()
    assert not candidates(offered, 2)
    assert "open escalation" in offered("approve", 1, status=2).err


def test_changed_intent_makes_candidates_and_tests_stale(offered):
    offered.edit(FILE, "== 1", "< 2")
    assert "stale" in offered("approve", 1, status=2).err
    offered.edit(FILE, "< 2", "== 1")
    offered("approve", 1)
    offered.edit(FILE, "== 1", "< 2")
    assert "This test is stale" in offered.pytest(TEST).out


def test_hand_edits_are_never_lost_silently(offered):
    offered.write(TEST, "# mine\n")
    assert "edited by hand" in offered("approve", 1, status=2).err
    assert offered.read(TEST) == "# mine\n"
    offered("approve", 1, "--force")
    offered.write(TEST, offered.read(TEST) + "# mine\n")
    assert "edited by hand" in offered("thaw", TEST, status=2).err


def test_a_rejected_path_is_not_offered_again_even_in_a_fresh_clone(offered):
    offered("reject", 1, "-m", "too small")
    shutil.rmtree(offered.root / ".testdriver")
    assert not candidates(offered, 2)


def test_the_same_input_gives_the_same_bytes(offered):
    (first,) = offered.sql("SELECT code FROM candidates")
    offered.sql("DELETE FROM candidates")
    assert candidates(offered, 0)[0]["code"] == first[0]


def test_a_candidate_that_fails_its_check_cannot_be_approved(notes):
    notes.configure(stable_runs=2)
    notes.write("conftest.py", "raise RuntimeError('a broken conftest')")
    notes.run(), notes.run()
    assert "a broken conftest" in notes("candidates").err
    assert "did not pass its check" in notes("approve", 1, status=2).err
