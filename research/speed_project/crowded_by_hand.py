"""The peer of crowded.py, in plain pytest and Playwright."""

import os

import httpx
from playwright.sync_api import expect, sync_playwright


def test_crowded():
    url, revoked = os.environ["CROWDED_URL"], []
    with sync_playwright() as playwright, httpx.Client(base_url=url, trust_env=False) as app:
        browser = playwright.chromium.launch(executable_path=os.environ.get("TESTDRIVER_BROWSER"))
        page = browser.new_page()
        app.delete("/_revoked")
        for who in ("user42", "user256", "user420"):
            page.goto(url)
            name = page.get_by_text(who, exact=True)
            page.locator("tr").filter(has=name).get_by_role("button", name="Revoke").click()
            expect(name).to_have_count(0)
            revoked.append(who)
            assert app.get("/_revoked").json() == revoked
