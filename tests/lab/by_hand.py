"""Each of the lab's designs, operated in plain Playwright with nothing of the engine."""

import re

import httpx

from testdriver_lab.state import PASSWORD
from testdriver_lab.wording import FULL_NAMES, labels

PEOPLE = ("alice", "bob", "carol", "mallory")


class Api:
    def __init__(self, url):
        self.client = httpx.Client(base_url=url, verify=False)
        self.tokens = {}
        for name in PEOPLE:
            answer = self.client.post("/api/login", json={"username": name, "password": PASSWORD})
            self.tokens[name] = answer.json()["token"]

    def ask(self, name, method, path="", **options):
        headers = {"Authorization": f"Bearer {self.tokens.get(name, '-')}"}
        return self.client.request(
            method, f"/api/docs/3{path}", headers=headers, **options
        ).status_code

    def look(self):
        record = self.client.get("/_lab/record").json()
        record["audit"] = [{**entry, "at": None} for entry in record["audit"]]
        same = {"body": record["documents"].get("Plan", {}).get("body", "")}
        may = {n: (self.ask(n, "GET"), self.ask(n, "PUT", json=same)) for n in (*PEOPLE, "anyone")}
        return record, may

    def journey(self, share=None, revoke=None):
        """What is observed after the grant, after bob oversteps, and after the revocation."""
        (share or (lambda: self.ask("alice", "PUT", "/grants/bob", json={"level": "read"})))()
        seen = [self.look()]
        self.ask("bob", "PUT", json={"body": "Mine now"})
        self.ask("bob", "PUT", "/grants/carol", json={"level": "read"})
        seen.append(self.look())
        (revoke or (lambda: self.ask("alice", "DELETE", "/grants/bob")))()
        self.client.post("/_lab/settle")
        return [*seen, self.look()]


class Alice:
    def __init__(self, page, switches):
        self.page, self.on = page, switches.__contains__
        self.words = labels(lambda switch: self.on(switch) and switch != "options-swapped")
        self.questions, self.errors = [], []
        page.context.on(
            "dialog", lambda dialog: (self.questions.append(dialog.message), dialog.accept())
        )
        page.context.on("weberror", lambda crash: self.errors.append(crash.error.message))
        page.context.on("response", lambda r: r.status >= 500 and self.errors.append(r.url))

    def word(self, scope, key):
        return scope.get_by_text(self.words[key], exact=True).locator("visible=true").last

    def sign_in(self):
        page = self.page
        page.goto("/login")
        if self.on("banner"):
            page.get_by_text("Accept cookies").click()
        page.fill("[name=username]", "alice")
        if self.on("two-page-sign-in"):
            page.click("main button")
        if not self.on("no-password"):
            page.fill("[name=password]", PASSWORD)
        page.click("main button")
        page.wait_for_url("/")

    def open_sharing(self):
        page = self.page
        page.goto("/")
        if self.on("paged"):
            self.word(page, "next").click()
        if self.on("search-only"):
            page.fill("[name=q]", "Plan")
            page.press("[name=q]", "Enter")
        link = page.get_by_role("link", name="Plan", exact=True)
        if self.on("new-tab"):
            with page.expect_popup() as popup:
                link.click()
            page = popup.value
        else:
            link.click()
        page.wait_for_url(re.compile(r"/3$"))
        if any(map(self.on, ("own-page", "tabs", "disclosure"))):
            self.word(page, "sharing").click()
        self.here = page
        return page.frame_locator("iframe") if self.on("iframe") else page

    def send(self, control):
        with self.here.expect_response(
            lambda r: r.request.method == "POST" and "touch" not in r.url
        ):
            control.click()

    def share_button(self):
        scope = self.open_sharing()
        if self.on("dialog"):
            self.word(scope, "open").click()
        form = scope.locator("form:has([data-scope].field)")
        person = form.locator("[name=who], [name=recipient]")
        if self.on("person-select"):
            person.select_option("bob")
        elif self.on("typeahead"):
            form.locator("[data-suggests]").fill("bob")
            form.get_by_text("bob", exact=True).click()
        else:
            person.fill("bob")
        if self.on("wizard"):
            self.word(form, "next").click()
        if self.on("aria-combobox") or self.on("plain-dropdown"):
            form.locator(".box").click()
        if any(map(self.on, ("radios", "segmented", "aria-combobox", "plain-dropdown"))):
            self.word(form, "read").click()
        else:
            form.locator("select[name=level], select[name=access]").select_option(
                label=self.words["read"]
            )
        return form.get_by_text(self.words["share"], exact=True)

    def revoke_button(self):
        scope = self.open_sharing()
        name = f"{FULL_NAMES['bob']} (bob)" if self.on("full-names") else "bob"
        row = scope.locator("tr, .row").filter(has=scope.get_by_text(name, exact=True))
        if self.on("hover"):
            row.hover()
        if self.on("kebab"):
            row.locator("[aria-haspopup]").click()
        if self.on("toolbar"):
            row.locator("[type=checkbox]").check()
            row = scope
        if self.on("icons"):
            return row.locator("button:has(.icon-trash)")
        return row.get_by_text(self.words["revoke"], exact=True)

    def share(self):
        self.send(self.share_button())

    def revoke(self):
        button = self.revoke_button()
        if self.on("custom-confirm") or self.on("confirm-page"):
            button.click()
            self.questions.append("a page or a dialog")
            button = self.word(self.here, "yes")
        self.send(button)
