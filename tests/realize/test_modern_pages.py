"""Sockets, workers, GraphQL, pages that wake late and pages that save late."""

import base64
import hashlib
import json
import threading
import time

import pytest
from werkzeug.wrappers import Response

from testdriver.realize.browser.chromium import Chromium, NoBrowser
from testdriver.realize.page.request import (
    Sent,
    is_graphql_query,
    only_keeps_in_touch,
    payload_of,
    worth_keeping,
)
from testdriver.realize.search.search import Terms
from testdriver.realize.words.brief import Brief
from tests.kit.realizing import REVOKE, REVOKED, SCRIPT, SHARE, SHARED, form, post, rows

TASK = Brief("Add a task {title}", {"title": "Sweep"})
ADDED = [["/tasks", {"title": "Sweep"}]]
NOTE = Brief("Change the text to {text}", {"text": "Spend less"})
LIVE = """<script>const socket = new WebSocket(`ws://${location.host}/live`);
const tell = (message) => socket.send(JSON.stringify(message));
socket.onopen = () => { tell({hello: "room"}); setInterval(() => tell({type: "ping"}), 150) };
socket.onmessage = ({data}) => data != "pong" && document.body.append(data);</script>"""


@pytest.fixture
def heard(pages):
    """The messages that reach /live. Each is answered, short of those that say "mute"."""
    messages = []

    def live(request):
        line = request.environ["werkzeug.socket"]
        key = request.headers["Sec-WebSocket-Key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
        proof = base64.b64encode(hashlib.sha1(key.encode()).digest())
        line.sendall(b"HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n")
        line.sendall(b"Sec-WebSocket-Accept: %s\r\n\r\n" % proof)
        read = line.makefile("rb").read
        while (head := read(6))[:1] == b"\x81":
            text = bytes(b ^ head[2 + at % 4] for at, b in enumerate(read(head[1] & 127)))
            messages.append(json.loads(text))
            if b"mute" not in text:
                line.sendall(b"\x81\x04" + (b"pong" if b"ping" in text else b"Done"))
        raise ConnectionError

    pages["/live"] = live
    return messages


def live_rows(label, act="revoke"):
    return rows(f"<button onclick=\"tell({{act: '{act}', who: 'WHO'}})\">{label}</button>") + LIVE


def acts(heard):
    return [message for message in heard if "act" in message]


def revoke(page):
    page.wait_for_function("socket.readyState == 1")
    page.get_by_role("button").nth(1).click()


def test_a_write_over_a_socket_is_recorded_answered_and_replayed(stage, heard):
    shown = stage.show(live_rows("Revoke"), REVOKE, revoke)
    (move,) = shown.path.moves
    assert (move.writes, move.carries) == (("WS /live",), ("act=revoke", "who={who}"))
    assert stage.do(live_rows("Revoke"), REVOKE, shown.path).answer == 101
    assert acts(heard) == [{"act": "revoke", "who": "bob"}] * 2


def test_a_heartbeat_is_no_answer(stage, heard):
    assert stage.show(live_rows("Revoke", "mute"), REVOKE, revoke).answer is None


def test_search_holds_a_doubtful_message_while_the_page_keeps_in_touch(stage, heard):
    # The heartbeat comes with the press, since a quick search may end before a timer's.
    page = live_rows("Flag", "flag").replace('"tell(', "\"tell({type: 'ping'}); tell(")
    surface = stage.do(page, REVOKE)
    assert surface.outcome == "unable" and "WebSocket" in surface.problem
    assert not acts(heard) and {"hello": "room"} in heard and {"type": "ping"} in heard
    assert any(each.held and each.method == "WS" for each in surface.requests)


@pytest.mark.parametrize(
    ("message", "flows"),
    [
        ("3", True),
        ('[null,"7","phoenix","heartbeat",{}]', True),
        ('["4","4","lv:x","phx_join",{"url":"/"}]', True),
        ('{"type":6}\x1e', True),
        ('{"act":"ping","who":"bob"}', False),
        ('{"action":"subscribe","list":"news"}', False),
        ('42["remove",7]', False),
        ("[3,7]", False),
        ("\0", False),
    ],
)
def test_only_heartbeats_and_joins_pass_unasked(message, flows):
    assert only_keeps_in_touch(message) is flows


def test_an_app_that_waits_for_its_worker_runs(stage):
    waits = """<script>document.forms[0].hidden = true;
    navigator.serviceWorker.register("/worker.js").then((it) => it.addEventListener("x", alert))
      .then(() => navigator.serviceWorker.ready).then(() => document.forms[0].hidden = false)</script>"""
    stage.do(form() + waits, SHARE)
    assert stage.writes == SHARED


def test_an_app_that_needs_its_worker_is_told(stage):
    needs = "<script>navigator.serviceWorker.register('/worker.js')</script>"
    assert "service worker" in stage.do(needs, SHARE).problem


def test_graphql_operations_are_told_apart_and_remembered():
    def sent(*operations):
        body = json.dumps(operations).encode()
        payload = payload_of("http://app/graphql", body, "application/json")
        return Sent("POST", "/graphql", True, False, payload=payload)

    long = {"query": "fragment F on P { id }\nmutation { archiveProjectAndAllOfItsTasks { ...F } }"}
    assert sent(long, {"query": "mutation { log }"}).kind[1] == "archiveProjectAndAllOfItsTasks log"
    assert worth_keeping(sent(long).payload, {}) == ("mutation=archiveProjectAndAllOfItsTasks",)
    assert sent({"operationName": "Drop"}).kind != sent({"operationName": "List"}).kind
    assert is_graphql_query('{"type": "subscribe", "payload": {"query": "subscription { a }"}}')
    assert not is_graphql_query(json.dumps([{"query": "{ a }"}, long]))


def test_a_body_is_read_as_its_type_says():
    assert payload_of("/", b"a=1", "image/png") == ()
    assert payload_of("/", b"--a=1", "application/x-www-form-urlencoded") == (("--a", "1"),)
    assert payload_of("/", b'{"a": 1}', "application/x-www-form-urlencoded") == (("a", "1"),)


def sleeper(start):
    return f"""{SCRIPT}<label>Title <input></label><button>Add task</button><script>
    document.addEventListener("click", () => {{}});
    function wake() {{
      let title = $("input").value = "";
      $("input").oninput = (event) => title = event.target.value;
      $("button").onclick = () => send("/tasks", {{title}});
    }}
    {start}</script>"""


def test_nothing_is_entered_before_the_page_wakes(stage):
    stage.after_change(sleeper("wake()"), sleeper("setTimeout(wake, 1500)"), TASK)
    assert stage.writes == ADDED


def test_a_page_that_never_wakes_sends_nothing(stage):
    surface = stage.after_change(sleeper("wake()"), sleeper("setTimeout(() => {}, 900)"), TASK)
    assert stage.writes == [] and surface.answer is None


def test_a_save_after_a_pause_is_waited_for(stage):
    page = f"""{SCRIPT}<label>Text <textarea oninput="clearTimeout(window.due);
    due = setTimeout(() => send('/save', {{text: value}}), 3000)"></textarea></label>"""
    shown = stage.show(page, NOTE, lambda page: page.get_by_label("Text").fill("Spend less"))
    assert shown.path.moves[-1].writes == ("POST /save",)
    stage.do(page, NOTE, terms=Terms(rehearses=True))
    assert stage.writes == [["/save", {"text": "Spend less"}]]


def test_a_replay_reads_only_its_own_rows_of_a_long_list(stage):
    crowd = [f"user{number}" for number in range(5500)]  # too many controls to be read whole
    people = [*crowd[:900], "bobby", "bob", *crowd[900:]]
    long = rows("<a href=/>Open</a>" + post("/revoke", "Revoke"), people)
    assert stage.after_change(rows(), long, REVOKE).rung == "replay"
    assert stage.writes == REVOKED


def test_another_engine_is_refused_by_name():
    with pytest.raises(NoBrowser, match="only Chromium"):
        Chromium("/usr/bin/firefox-esr")._named()


def test_a_disposable_world_goes_through_a_panel_that_the_server_opens(stage, heard):
    buttons = """<button onclick="tell({act: 'pin', who: 'WHO'})">Pin</button>
    <button onclick="tell({act: 'open', who: who = 'WHO'})">Review</button>"""
    panel = """<div role=dialog hidden><button onclick="tell({act: 'revoke', who})">Revoke</button></div>
    <script>socket.onmessage = ({data}) => $("div").hidden &&= data == "pong" || !window.who</script>"""
    stage.do(rows(buttons) + LIVE + panel, REVOKE, terms=Terms(rehearses=True))
    assert acts(heard) == [{"act": "open", "who": "bob"}, {"act": "revoke", "who": "bob"}]


def test_a_read_that_was_slow_once_is_waited_for_again_and_so_is_a_write_there(stage, pages):
    waits = iter([4.5])

    def tasks(request):
        if request.method == "POST":
            pages.writes.append(["/tasks", dict(request.form)])
        time.sleep(next(waits, 0.6))
        return Response("".join(f"<p>{fields['title']}" for _, fields in pages.writes))

    pages["/slow-once"] = tasks
    html = f"""{SCRIPT}<form onsubmit="add(); return false"><label>Title <input></label>
    <button>Add task</button></form><div></div><script>
    const list = async () => $("div").innerHTML = await (await fetch("/slow-once")).text();
    const add = () => send("/slow-once", {{title: $("input").value}}).then(list)</script>"""

    def add(session):
        tab = session.tab
        tab.open(pages.url)
        with tab.page.expect_event("requestfinished", lambda r: "slow-once" in r.url):
            tab.page.evaluate("() => void list()")
            tab.settle()
        tab.page.get_by_label("Title").fill("Sweep")
        tab.page.get_by_role("button").click()
        tab.settle()
        return tab.page.locator("div").inner_text()

    assert stage.act(html, add) == "Sweep"


def test_a_long_poll_is_waited_for_once_though_it_is_answered_and_asked_again(stage, pages):
    waits, may_end = iter([4.5]), threading.Event()
    pages["/news"] = lambda _: str(may_end.wait(next(waits, 60)))
    html = "<script>const poll = () => fetch('/news').then(r => r.text()).then(poll)</script>"

    def busy_with_the_second(session):
        tab, asked = session.tab, []
        tab.open(pages.url)
        tab.page.evaluate("() => void poll()")
        while len(asked) < 2:
            tab.settle()
            asked = [request for request in pages.seen if request.path == "/news"]
        return tab.traffic.busy, tab.settle(seconds=1)

    try:
        assert stage.act(html, busy_with_the_second) == (False, True)
    finally:
        may_end.set()
