"""Addresses, `browser_options` and cookies: what the browser and the probes must agree on."""

import os
from unittest.mock import patch

import httpx
import pytest
from werkzeug.wrappers import Response

from testdriver import Actor, Secret, TestdriverError, World
from testdriver.access import Access
from testdriver.addresses import is_local, keep_off_proxies, origin_of
from testdriver.evidence.redaction import scrub
from testdriver.intent.world import check_world
from testdriver.realize.browser.cookies import cookies_in, jar_of
from testdriver.realize.browser.session import Session
from testdriver.realize.browser.site import Site
from tests.kit.servers import Pages


def world_with(**members):
    required = {"base_url": "http://localhost:1", "reset": dict, "record": dict}
    return type("App", (World,), required | members)()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("de-DE", "must be a dict"),
        ({"timezone": "UTC"}, "Did you mean 'timezone_id'?"),
        ({"viewport": (390, 800)}, "viewport: Input should be a valid dictionary"),
        ({"viewport": {"width": 390}}, "viewport.height: Field required"),
        ({"http_credentials": {"user": "a", "password": "hush-hush"}}, "username: Field required"),
        ({"base_url": "http://localhost"}, "set World.base_url"),
        ({"storage_state": "missing.json"}, "there is no file"),
        ({"client_certificates": [{"origin": "https://localhost", "pfxPath": "a"}]}, "as PEM"),
    ],
)
def test_a_wrong_option_is_named_with_its_owner(options, message):
    for owner, make in {
        "ann": lambda: Actor("ann", browser_options=options),
        "App": lambda: check_world(world_with(browser_options=options)),
    }.items():
        with pytest.raises(TestdriverError, match=f"browser_options of {owner}") as raised:
            make()
        assert message in str(raised.value)
        assert "hush-hush" not in str(raised.value)


def test_a_value_that_only_the_browser_can_judge_is_named(chromium):
    with pytest.raises(TestdriverError, match=r"Mars/Olympus.*Correct `browser_options`"):
        chromium.context({"timezone_id": "Mars/Olympus"})


def test_a_header_that_could_not_be_sent_is_named_without_its_value():
    with pytest.raises(
        TestdriverError, match=r"^The header X-Key of ann must be one line"
    ) as raised:
        Actor("ann", headers={"X-Key": "hush-hush\n"})
    assert "hush" not in str(raised.value)


def test_actors_cannot_be_given_one_session():
    with pytest.raises(TestdriverError, match="all actors would share"):
        check_world(world_with(browser_options={"storage_state": {"cookies": []}}))


def test_credentials_in_options_and_addresses_are_secrets():
    options = {
        "http_credentials": {"username": "a", "password": "first-word-81"},
        "proxy": {"server": "localhost:1", "password": Secret("second-word-81")},
        "extra_http_headers": {"X-Api-Key": "third-word-81"},
    }
    origins = ["http://b:fourth%2Dword-81@localhost:2"]
    check_world(world_with(browser_options=options, origins=origins))
    assert "word" not in scrub("first-word-81 second-word-81 third-word-81 fourth-word-81")


@pytest.mark.parametrize("url", ["htp://a:pw@localhost", "a:pw@localhost", "http://a:p/w@:x"])
def test_a_malformed_address_is_quoted_without_its_password(url):
    with pytest.raises(TestdriverError, match="a:<secret>@"):
        check_world(world_with(base_url=url))


@pytest.mark.parametrize(
    ("url", "origin"),
    [
        ("HTTP://a:b@LocalHost:80/x", "http://localhost"),
        ("https://[::1]:8443/", "https://[::1]:8443"),
        ("http://bücher.localhost", "http://xn--bcher-kva.localhost"),
    ],
)
def test_an_origin_is_spelled_as_a_browser_spells_it(url, origin):
    assert (origin_of(url), is_local(url)) == (origin, True)


def test_only_this_machines_certificates_go_unchecked():
    local, remote = "https://127.0.0.2:8443", "https://192.0.2.1"
    assert Access(local).context_options == {"ignore_https_errors": True}
    assert Access(remote).context_options == Access(local, [remote]).context_options == {}
    options = Access(local, [remote]).client_options()
    assert list(options["mounts"]) == [local]
    assert options["verify"].check_hostname


def test_what_was_already_kept_off_the_proxy_stays_so():
    with patch.dict(os.environ, {"HTTP_PROXY": "localhost:1", "no_proxy": "corp"}, clear=True):
        keep_off_proxies("http://127.0.0.2:8000", "http://192.0.2.1")
        direct = os.environ["NO_PROXY"].split(",")
    assert {"corp", "localhost", "127.0.0.1", "127.0.0.2"} <= set(direct)
    assert "192.0.2.1" not in direct


def test_each_origin_gets_its_own_password_and_no_other(chromium, pages, serve_app):
    api, stranger = Pages(), Pages()
    api.url, stranger.url = serve_app(api), serve_app(stranger)
    challenge = Response("", 401, {"WWW-Authenticate": "Basic"})
    stranger["/"] = lambda _: challenge
    pages["/"] = f"<img src={api.url}/><iframe src={stranger.url}/></iframe>"
    login = {"http_credentials": {"username": "home", "password": "pw"}}
    access = Access(pages.url, [api.url.replace("//", "//api:pw@")], login)
    session = Session(chromium, Site(pages.url, (api.url,), bool), {}, access)
    session.tab.open(pages.url)
    session.tab.page.wait_for_load_state()
    with session.client() as client:
        client.get(api.url), client.get(stranger.url)
    session.close()
    assert [request.authorization.username for request in api.seen] == ["api", "api"]
    assert [request.authorization for request in stranger.seen] == [None, None]


@pytest.mark.parametrize("host", ["myapp.local", "myapp", "localhost", "a.example.test", "[::1]"])
def test_a_cookie_keeps_its_host_there_and_back(host):
    with httpx.Client(cookies=jar_of([], local=True)) as client:
        request = httpx.Request("GET", f"http://{host}/")
        header = {"Set-Cookie": "sid=1; samesite=strict; httponly; Secure; Path=/"}
        client.cookies.extract_cookies(httpx.Response(200, headers=header, request=request))
        (cookie,) = cookies_in(client.cookies.jar, [host])
    assert [cookie[k] for k in ("domain", "sameSite", "httpOnly", "secure")] == [
        host,
        "Strict",
        True,
        True,
    ]
    with httpx.Client(cookies=jar_of([cookie], local=True)) as client:
        assert client.build_request("GET", f"http://{host}/").headers["Cookie"] == "sid=1"
        assert cookies_in(client.cookies.jar, [host]) == [cookie]


def test_a_call_changes_only_the_browsers_cookies_that_it_was_sent(stage):
    def renew(_):
        response = Response()
        response.set_cookie("sid", "new", samesite="None", secure=True, max_age=600)
        return response

    stage.pages["/renew"] = renew
    kept = {
        "name": "sid",
        "value": "other",
        "domain": ".id.test",
        "path": "/",
        "sameSite": "Strict",
    }

    def act(session):
        context = session.tab.context
        context.add_cookies([kept, {"name": "sid", "value": "old", "url": stage.pages.url}])
        with session.acting() as client:
            client.get("/renew")
        found = [c for c in context.cookies() if c["name"] == "sid"]
        return sorted((c["domain"], c["value"], c["sameSite"], c["expires"] > 0) for c in found)

    assert stage.act("", act) == [
        (".id.test", "other", "Strict", False),
        ("127.0.0.1", "new", "None", True),
    ]


@pytest.mark.parametrize("attribute", ["SameSite=None", "SameSite=", "Max-Age=999999999999"])
def test_an_odd_cookie_from_a_call_still_reaches_the_browser(stage, attribute):
    stage.pages["/enter"] = lambda _: Response(headers={"Set-Cookie": f"sid=1; {attribute}"})

    def act(session):
        with session.acting() as client:
            client.get("/enter")
        return [cookie["name"] for cookie in session.tab.context.cookies(stage.pages.url)]

    assert stage.act("", act) == ["sid"]
