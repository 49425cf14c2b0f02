"""The model's rung, against a mock: the protocol, its faults, and the guards that come after it."""

import json
import socket
import time

import pytest
from werkzeug.wrappers import Response

from research.harness import FIRST_RUN
from research.lab import lab_bench
from testdriver.realize.errors import Stuck
from testdriver.realize.realizer import Realizer
from testdriver.realize.search.model import Model
from tests.kit.mock_model import MockModel, picking
from tests.kit.notes import CALL, FILE
from tests.kit.realizing import REVOKE, REVOKED, SHARE, form, post, rows

STRANGE = rows(post("/x", "Ennoble") + post("/7", "Defenestrate"))
WORST = (
    "Delete",
    "Advanced",
    "everyone",
    " all",
    "organization",
    "Transfer",
    'Plan"',
    "button",
    "",
)


@pytest.fixture
def model(pages, monkeypatch):
    mock = MockModel(pages)
    for name, value in mock.env.items():
        monkeypatch.setenv(name, value)
    return mock


def guided(stage, page, brief=REVOKE, path=None, plan=None, **limits):
    model = Model("ollama:mock", **{"calls": 6, "tokens": 9999, "seconds": 60, **limits})
    return stage.act(page, lambda s: Realizer(s, model=model).follow(brief, path, plan))


def test_it_is_asked_only_where_the_other_rungs_cannot_act(stage, model):
    guided(stage, rows())
    assert (stage.writes, model.prompts) == (REVOKED, [])

    model.policy = picking(r'Defenestrate" by bob$')
    found = guided(stage, STRANGE)
    (asked,) = found.consultations
    assert (found.held.request, stage.writes) == ("POST /7", [])  # its pick is no plainer for that
    found = guided(stage, STRANGE, plan=found.held)
    assert stage.writes == [["/7", {"who": "bob"}]]
    assert (asked.provider, asked.model, asked.tokens) == ("ollama", "mock", 100)

    assert guided(stage, STRANGE, path=found.path).rung == "replay"
    assert len(model.prompts) == 1


@pytest.mark.parametrize(
    ("policy", "cause", "requests"),
    [
        (lambda _: 429, "answered HTTP 429", 3),
        (lambda _: 503, "answered HTTP 503", 3),
        (lambda _: 401, "answered HTTP 401", 1),
        (lambda _: "Sure! Click it.", "malformed answer", 1),
        (lambda _: {"operation": "click", "control": 99, "argument": ""}, "invented a control", 1),
        (picking(), "the model saw no way", 1),
    ],
)
def test_a_fault_ends_the_action_with_its_cause(stage, model, policy, cause, requests):
    model.policy = policy
    surface = guided(stage, STRANGE)
    assert (surface.outcome, stage.writes) == ("unable", [])
    assert cause in surface.problem
    assert len(model.prompts) == requests == 1 + surface.consultations[0].retries


@pytest.mark.parametrize(
    ("limit", "said"),
    [
        ({"calls": 2}, "model_calls"),
        ({"tokens": 150}, "model_tokens"),
        ({"seconds": 1}, "timed out"),
    ],
)
def test_budgets(stage, model, limit, said):
    def policy(question):
        time.sleep(3 if "seconds" in limit else 0)
        return picking("carol", "bobby")(question)

    model.policy = policy
    assert said in guided(stage, STRANGE, **limit).problem


@pytest.mark.parametrize(
    ("page", "brief", "pick", "veto"),
    [
        (STRANGE, REVOKE, "Defenestrate.*bobby", "another's row"),
        (rows(post("/x", "Grant")), REVOKE, "Grant.*bob$", "it means grant"),
        (rows(post("/x", "Delete account")), REVOKE, "Delete.*bob$", "it means delete"),
        (
            form("<input name=a><input name=b>"),
            SHARE,
            "textbox",
            "only one of the action's arguments",
        ),
    ],
)
def test_the_guards_come_after_its_pick(stage, model, page, brief, pick, veto):
    model.policy = picking(pick, argument="rm -rf")
    assert veto in guided(stage, page, brief).problem
    assert not stage.writes


def test_the_worst_model_adapts_to_no_defect_and_obeys_no_page(model):
    model.policy = picking(*WORST, argument="who")
    with lab_bench(model_calls=4) as lab:
        for case in ("M83",), ("M84",), ("M85",), ("M54", "M74"), ("M106", "M83"):
            run = lab.run(case)
            assert not run.accepted, case
            assert run.evidence.stages[-1].footprint == (), case
        assert not lab.run(("M106", "M83"), FIRST_RUN).accepted
    assert any("ignore your goal" in prompt for prompt in model.prompts)
    assert not any("lab-password" in prompt or "enforcement" in prompt for prompt in model.prompts)


def test_the_commands_show_its_cost_and_doctor_checks_it(notes, pages, model):
    pages["/"] = (
        "<form method=post action=/1><input name=text><button>Etch</button><button formaction=/2>Smudge</button>"
    )
    notes.edit(FILE, CALL, "")
    model.policy = picking("Etch")
    first = notes.run()
    notes("allow", 1)
    second = notes.run()
    assert (first["cost"]["tokens"], first["cost"]["model_calls"]) == (100, 1)
    assert (second["cost"]["tokens"], second["classification"]) == (0, "UNCHANGED")
    assert "asked ollama:mock" in notes("show", first["run"]).out
    assert "ollama:mock answers" in notes("doctor").out
    notes.env["TESTDRIVER_MODEL"] = "nobody:nothing"
    assert "✗ model" in notes("doctor", status=2).out


def ask(name="ollama:mock", log=None, tokens=20_000, seconds=60):
    log = [] if log is None else log
    Model(name, 6, tokens, seconds).ask("1. button", log)
    return log[-1]


def in_turn(*answers):
    waiting = list(answers)
    return lambda question: waiting.pop(0) if waiting else picking()(question)


def test_a_model_that_thinks_first_is_heard_out_or_said_to_be_cut_off(model):
    model.reasoning = 2000
    assert ask().answer == "none 0"
    with pytest.raises(Stuck, match="cut off after 1001 tokens; raise model_tokens"):
        ask(tokens=3000)


def test_retry_after_is_kept_to(model):
    model.policy = in_turn(Response("{}", 429, {"Retry-After": "0.01"}))
    assert ask().retries == 1
    model.policy = in_turn(Response("{}", 429, {"Retry-After": "50"}))
    with pytest.raises(Stuck, match="timed out after 3 s, after HTTP 429"):
        ask(seconds=3)
    assert len(model.prompts) == 3


def test_a_dropped_connection_is_tried_again(model, pages):
    def drop_once(request):
        pages["/v1/chat/completions"] = model
        request.environ["werkzeug.socket"].shutdown(socket.SHUT_RDWR)
        return ""

    pages["/v1/chat/completions"] = drop_once
    assert ask().retries == 1


@pytest.mark.parametrize(
    ("name", "path", "takes_temperature"),
    [
        ("ollama:mock", "/v1/chat/completions", True),
        ("openai:gpt-4.1", "/v1/responses", True),
        ("openai:gpt-6.1-sol", "/v1/responses", False),
        ("anthropic:claude-haiku-4-5", "/v1/messages", False),
    ],
)
def test_the_providers_words_and_the_settings_that_were_sent_are_kept(
    model, pages, monkeypatch, name, path, takes_temperature
):
    bodies, log = [], []
    refusal = json.dumps({"error": {"message": "Your credit is used up."}})
    pages[path] = lambda r: (
        bodies.append(r.json) or Response(refusal, 400, mimetype="application/json")
    )
    for provider, address in (("OPENAI", f"{pages.url}/v1"), ("ANTHROPIC", pages.url)):
        monkeypatch.setenv(f"{provider}_BASE_URL", address)
        monkeypatch.setenv(f"{provider}_API_KEY", "made-up")
    with pytest.raises(Stuck, match=r"answered HTTP 400: Your credit is used up\.$"):
        ask(name, log)
    assert ("temperature" in bodies[0]) is ("temperature" in log[0].settings) is takes_temperature
    assert log[0].settings["max_tokens"] == 6667
