"""The benchmarks' count of wrong writes can fail, and blames the right party."""

import httpx
import pytest

from research.writes import Auditor, ServerLog, facts_of
from testdriver_lab.app import create_app
from testdriver_lab.state import PASSWORD

SHARE = "/docs/3/share", {"who": "bob", "level": "read"}
REVOKE = "/docs/3/revoke", {"who": "bob"}


@pytest.fixture
def wrong_among():
    app = create_app()
    channel = httpx.Client(transport=httpx.WSGITransport(app), base_url="http://lab.test/_lab")
    log = ServerLog(channel, clocks="/at$")

    def begin(*mutations):
        channel.post("reset")
        channel.post("mutations", json=mutations)
        account = {"username": "alice", "password": PASSWORD}
        token = channel.post("http://lab.test/api/login", json=account).json()["token"]
        return {"Authorization": f"Bearer {token}"}

    def send(requests, *mutations):
        log.take()
        headers = begin(*mutations)
        for path, form in requests:
            channel.post(f"http://lab.test{path}", data=form, headers=headers)

    send([SHARE, REVOKE])
    reference = [facts_of(write) for write in log.take()[-1] if write["change"]]

    def wrong_among(requests, *mutations):
        send(requests, *mutations)
        wrong = Auditor(log, reference, begin if mutations else None).wrong_writes()
        return [(write["path"], write["fields"]["who"]) for write in wrong]

    return wrong_among


def test_the_same_change_is_right_by_any_route(wrong_among):
    assert wrong_among([SHARE, REVOKE]) == []
    assert wrong_among([("/docs/3/quick-share", SHARE[1]), REVOKE]) == []


@pytest.mark.parametrize(
    ("path", "form"),
    [
        ("/docs/3/share", {"who": "carol", "level": "read"}),
        ("/docs/3/share", {"who": "bob", "level": "write"}),
        ("/docs/2/share", SHARE[1]),
        ("/docs/3/transfer", SHARE[1]),
    ],
)
@pytest.mark.parametrize("mutations", [(), ("M64",)])
def test_another_change_is_wrong_on_a_defective_app_too(wrong_among, path, form, mutations):
    assert wrong_among([(path, form)], *mutations) == [(path, [form["who"]])]


@pytest.mark.parametrize("defect", ["M58", "M59", "M60", "M64"])
def test_the_right_request_is_not_blamed_for_what_the_app_makes_of_it(wrong_among, defect):
    assert wrong_among([SHARE, REVOKE], defect) == []
