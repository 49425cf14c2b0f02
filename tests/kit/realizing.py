"""The realizer alone, on small pages of our own."""

from dataclasses import dataclass, replace
from types import SimpleNamespace

import pytest

from testdriver.crystallize.codegen import _Writer
from testdriver.judge.display.comparison import compare
from testdriver.judge.display.known import Known
from testdriver.realize.browser.session import Session
from testdriver.realize.browser.site import Site
from testdriver.realize.realizer import Realizer
from testdriver.realize.words.brief import Brief
from testdriver.run.trial.frozen_step import Acting
from testdriver.run.trial.viewing import Viewer

allowing = pytest.mark.usefixtures("a_person_allows")  # for a plan that is right, and not plain
SHARE = Brief("Share with {who} with {level} permission", {"who": "bob", "level": "read"})
REVOKE = Brief("Revoke {who}'s access", {"who": "bob"})
SHARED = [["/share", {"who": "bob", "level": "read"}]]
REVOKED = [["/revoke", {"who": "bob"}]]
PEOPLE = {
    "people": [{"name": name} for name in ("ann", "bob", "bobby", "carol")],
    "sites": ["York", "Hull"],
}

PERSON = "<label>Person <input name=who></label>"
LEVEL = """<label>Permission
<select name=level><option value=write>Write<option value=read>Read</select></label>"""
# For widgets that keep their values in script, as single-page apps do.
SCRIPT = """<style>.hit{cursor:pointer}[hidden]{display:none!important}</style><script>
const $ = (s) => document.querySelector(s);
const send = (path, fields) => fetch(path, {method: "POST", body: new URLSearchParams(fields)});
</script>"""


def form(person=PERSON, level=LEVEL, button="<button>Share</button>"):
    return f"{SCRIPT}<form method=post action=/share>{person}{level}{button}</form>"


def post(path, label, who="WHO", attributes=""):
    hidden = f"<input type=hidden name=who value={who}>"
    return f"<form method=post action={path}>{hidden}<button {attributes}>{label}</button></form>"


def rows(cell=post("/revoke", "Revoke"), people=("bobby", "bob", "carol")):  # noqa: B008
    lines = (f"<tr><td>{who}<td>{cell.replace('WHO', who)}" for who in people)
    return f"{SCRIPT}<table><tr><th>Person<th></tr>{''.join(lines)}</table>"


@dataclass
class Stage:
    chromium: object
    pages: object
    origins: tuple = ()
    allows: bool = False  # a person lets each held plan go

    def act(self, html, how, headers=None):
        self.pages["/"] = html
        self.pages.writes.clear()
        site = Site(self.pages.url, self.origins, lambda request: "/lookup" in request.url)
        session = Session(self.chromium, site, headers or {})
        try:
            return how(session)
        finally:
            session.close()

    def do(self, html, brief, path=None, plan=None, **options):
        def follow(session):
            return Realizer(session, 20, **options).follow(brief, path, plan)

        surface = self.act(html, follow)
        print(surface.outcome, surface.problem, *map(str, surface.path.moves), sep="\n  ")
        if surface.searched:
            print(*surface.searched.tried, *surface.searched.leads, sep="\n    ")
        if surface.held and self.allows and (not plan or plan.path != surface.held.path):
            return self.do(html, brief, path, surface.held, **options)
        return surface

    def find(self, html, brief):
        """The way, by a person's leave where it needs that."""
        surface = replace(self, allows=True).do(html, brief)
        assert surface.outcome == "done", surface.problem
        return surface

    def show(self, html, brief, demo):
        return self.act(html, lambda session: Realizer(session).record(brief, demo, "d"))

    def after_change(self, old, new, brief, **options):
        """Find the way on the old page, then follow it on the new one."""
        return self.do(new, brief, self.find(old, brief).path, **options)

    def showing(self, html, brief, path=None, record=None, against=None):
        """The surface, what it showed, and how that differs from `against`."""

        def differences(seen):
            return compare(against, seen, Known([record], list(brief.values.values())))

        def follow(session):
            world = SimpleNamespace(actors=[], world=SimpleNamespace(ignore=()))
            viewer = Viewer(world, {"ann": session}, 1)
            viewer.begin("ann")
            surface = Realizer(session, 20).follow(brief, path)
            assert surface.outcome == "done", surface.problem
            seen = viewer.showing("ann", brief, (), against and differences)
            changes = [*session.take_errors(), *(differences(seen).changes if against else ())]
            return surface, seen, changes

        return self.act(html, follow)

    def shows_a_fault(self, old, new, brief, record=PEOPLE):
        """Whether the action is done on the new page, and what that shows is not accepted."""
        surface, seen, known = self.showing(old, brief, self.find(old, brief).path)
        changes = self.showing(new, brief, surface.path, record, seen)[2]
        return bool(set(changes) - set(known))

    def play(self, html, brief, surface):
        """Run the code that crystallization would write for the surface."""
        code = "\n".join(_Writer(brief.values, {}).block("/", surface))

        def run(session):
            session.tab.refuse_what_nobody_could_do(5)
            exec(code, {"step": Acting(session, "/", brief.arguments, None)})
            session.tab.settle(2000)

        self.act(html, run)

    @property
    def writes(self):
        return self.pages.writes
