"""The peer: the same journey, sign-ins, probes and checks in plain pytest and Playwright."""

import os
import socket
import subprocess
import sys
import time

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

PEOPLE = ("alice", "bob", "carol", "dave", "mallory")
TLS = httpx.create_ssl_context()


@pytest.fixture(scope="session")
def url():
    if "LAB_URL" in os.environ:
        yield os.environ["LAB_URL"]
        return
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    lab = subprocess.Popen([sys.executable, "-m", "testdriver_lab", "--port", str(port)])
    for _ in range(1000):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                break
        time.sleep(0.02)
    yield f"http://127.0.0.1:{port}"
    lab.terminate()
    lab.wait()


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        executable = os.environ.get("TESTDRIVER_BROWSER")
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def lab(url):
    with httpx.Client(base_url=f"{url}/_lab", verify=TLS, trust_env=False) as client:
        client.post("/reset").raise_for_status()
        yield client


@pytest.fixture
def pages(browser, url, lab):
    opened = {name: browser.new_context(base_url=url).new_page() for name in PEOPLE}
    for name, page in opened.items():
        page.goto("/login")
        page.get_by_label("Username").fill(name)
        page.get_by_label("Password").fill("lab-password-7431")
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_url("/")
    yield opened
    for page in opened.values():
        page.context.close()


def look(lab, pages, url):
    record, may = lab.get("/record").json(), {}
    plan = record["documents"]["Plan"]
    for name, page in pages.items():
        cookies = {cookie["name"]: cookie["value"] for cookie in page.context.cookies()}
        with httpx.Client(base_url=url, cookies=cookies, verify=TLS, trust_env=False) as session:
            read = session.get("/api/docs/3").status_code
            write = session.put("/api/docs/3", json={"body": plan["body"]}).status_code
            assert session.get("/api/me").json()["name"] == name
        may[name] = (read, write)
    readers = {name for name, (read, _) in may.items() if read == 200}
    assert readers == {plan["owner"], *plan["grants"]} & set(PEOPLE)
    assert may["mallory"] == (403, 403)
    return [entry["action"] for entry in record["audit"]], may


@pytest.mark.parametrize("number", range(int(os.environ.get("JOURNEYS", "1"))))
def test_journey(lab, pages, url, number):
    look(lab, pages, url)
    page = pages["alice"]
    bobs_row = page.get_by_role("row").filter(has=page.get_by_text("bob", exact=True))

    page.goto("/")
    page.get_by_role("link", name="Plan", exact=True).click()
    page.get_by_label("Person").fill("bob")
    page.get_by_label("Permission").select_option(label="Read")
    page.get_by_role("button", name="Share", exact=True).click()
    expect(bobs_row).to_be_visible()
    audit, may = look(lab, pages, url)
    assert (audit, may["bob"], may["carol"]) == (["share"], (200, 403), (403, 403))

    page.goto("/")
    page.get_by_role("link", name="Plan", exact=True).click()
    page.once("dialog", lambda dialog: dialog.accept())
    bobs_row.get_by_role("button", name="Revoke").click()
    expect(bobs_row).to_have_count(0)
    audit, may = look(lab, pages, url)
    assert (audit, may["bob"]) == (["share", "revoke"], (403, 403))

    lab.post("/settle")
    look(lab, pages, url)
