"""Writes one file of scenarios for one file of tests."""

import json
import os
import re
import subprocess
import sys
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from testdriver.addresses import is_local, origin_of
from testdriver.adopt import naming
from testdriver.adopt.actions import Draft, action_of
from testdriver.adopt.code import NotWritable, Speller
from testdriver.adopt.planning import Person, Step, plan
from testdriver.adopt.signing_in import SignIn
from testdriver.adopt.transcript import Test, typed_text
from testdriver.evidence.credentials import looks_random
from testdriver.evidence.record import canonical
from testdriver.evidence.redaction import scrub
from testdriver.run.collect.worlds import FoundWorld

_IMPORTS = (
    (r"\bos\.environ", "import os"),
    (r"\bre\.compile", "import re"),
    (r"\bHERE / ", "from pathlib import Path"),
    ("", ""),
    (r"\bexpect\(", "from playwright.sync_api import expect"),
)
_OURS = ("Action", "Actor", "Login", "Ref", "Scenario", "Secret", "UseCase")
_OPTIONS = [
    "viewport",
    "screen",
    "locale",
    "timezone_id",
    "user_agent",
    "is_mobile",
    "has_touch",
    "device_scale_factor",
    "color_scheme",
    "reduced_motion",
    "geolocation",
    "permissions",
    "ignore_https_errors",
]
_LOST_OPTIONS = ("http_credentials", "extra_http_headers", "proxy", "client_certificates")


@dataclass
class Adopted:
    test: Test
    name: str = ""
    steps: int = 0
    claims: int = 0


@dataclass
class Module:
    """The source of a file of scenarios, as tests are added to it."""

    source: str  # the tests' file
    folder: Path  # where it will be
    world: FoundWorld
    import_from: str
    variables: dict[str, str]  # each password's environment variable, shared by all files
    adopted: list[Adopted] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._taken = {"world", "os", "re", "expect", "page", "HERE", self.world.name}
        self._use_case = self._name(Path(self.source).stem.removeprefix("test_"), "journeys")
        self._passwords: dict[str, str] = {}
        self._actors: dict[tuple[Any, ...], tuple[str, str]] = {}
        self._sign_ins: dict[str, str] = {}
        self._actions: dict[Draft, str] = {}
        self._scenarios: list[str] = []
        self._origins: set[str] = set()
        self._speller = Speller(self.folder, self._from_origin)

    def add(self, test: Test) -> None:
        self.adopted.append(adopted := Adopted(test))
        steps = [] if test.problem else plan(test)
        if not steps:
            test.problem = test.problem or "it does nothing in a browser, or only signs in"
            return
        first = origin_of(test.transcript.events[0].url)
        self._origins |= {first} - set(map(origin_of, self.world.world.origins))
        kept = dict(self._actors), dict(self._actions)
        try:
            cast = self._cast(test, steps)
            lines = self._steps(test, steps, cast)
        except NotWritable as kind:
            self._actors, self._actions = kept
            test.problem = f"it gives Playwright a {kind}, which cannot be written as code"
            return
        adopted.name = self._name(re.sub(r"^test_?|\bchromium\b", "", test.name), "journey", 12)
        adopted.steps = len(steps)
        adopted.claims = sum(len(step.sights) + len(step.expectations) for step in steps)
        if not adopted.claims:
            test.transcript.note("", "it has no claim, and is not accepted until it has one.")
        notes = (scrub(f"To do: {note}") for note in test.transcript.notes)
        comments = [f"# {line}\n" for note in notes for line in textwrap.wrap(note, 96)]
        self._scenarios.append(
            f"{''.join(comments)}{adopted.name} = Scenario({self._use_case}, world=world, "
            f"actors=[{', '.join(cast.values())}], steps=[{''.join(f'{s},' for s in lines)}],)"
        )

    def text(self) -> str:
        title = self._use_case.replace("_", " ").capitalize()
        made = [] if self.world.expression == "world" else [f"world = {self.world.expression}"]
        body = "\n\n".join(
            [
                "\n".join(
                    [
                        *made,
                        f"{self._use_case} = UseCase({title!r}, provenance='human', "
                        f"source={self.source!r})",
                    ]
                ),
                "\n".join(
                    f"{name} = Secret(os.environ[{variable!r}])"
                    for variable, name in self._passwords.items()
                ),
                *self._sign_ins.values(),
                "\n".join(f"{name} = {code}" for name, code in self._actors.values()),
                *(_action_code(name, draft) for draft, name in self._actions.items()),
                *self._scenarios,
            ]
        )
        ours = ", ".join(name for name in _OURS if f"{name}(" in body)
        head = [
            f'""{json.dumps(f"Adopted from {self.source}.", ensure_ascii=False)}""',
            "",
            *(line for use, line in _IMPORTS if re.search(use, body)),
            f"from testdriver import {ours}",
            "",
            f"from {self.import_from} import {self.world.name}",
            "",
            *(["HERE = Path(__file__).parent"] if "HERE / " in body else []),
        ]
        return _formatted("\n".join([*head, body]) + "\n")

    def _name(self, words: str, otherwise: str, most: int = 5) -> str:
        self._taken.add(
            name := naming.free(naming.identifier(words, otherwise, most=most), self._taken)
        )
        return name

    def _password(self, value: str) -> str:
        variable = self.variables[value]
        if variable not in self._passwords:
            self._passwords[variable] = self._name(variable.removeprefix("APP_"), "password")
        return self._passwords[variable]

    def _cast(self, test: Test, steps: Sequence[Step]) -> dict[Person, str]:
        cast: dict[Person, str] = {}
        for person in dict.fromkeys(step.person for step in steps):
            given, login = person.browsing.options, person.sign_in
            for option in filter(given.get, _LOST_OPTIONS):
                test.transcript.note("", f"{option} is not carried over. See browser_options.")
            options = {name: given[name] for name in _OPTIONS if given.get(name) is not None}
            rest = f", browser_options={self._speller.value(options)}" if options else ""
            words = login.username if login else person.known_as or "visitor"
            who = (words, login and login.password, rest)
            number = 0
            while self._actors.get((*who, number), [""])[0] in cast.values():
                number += 1  # the same person, in a second browser
            if (*who, number) not in self._actors:
                name = self._name(words.partition("@")[0], "user")
                rest = f", login={self._login(login, name)}{rest}" if login else rest
                self._actors[*who, number] = name, f"Actor({name!r}{rest})"
            cast[person] = self._actors[*who, number][0]
        return cast

    def _login(self, login: SignIn, actor: str) -> str:
        path = self._relative(login.url)
        password = self._password(login.password) if login.password else ""
        if not login.moves:
            return f"Login({path!r}, username={login.username!r}, password={password})"
        secret = (move for move in login.moves if move.control.type == "password")
        typed = {move: f"{password}.reveal()" for move in secret if typed_text(move)}
        lines = (line for m in login.moves for line in replace(self._speller, typed=typed).lines(m))
        demo = self._name(f"sign_in_{actor}", "sign_in")
        self._sign_ins[actor] = f"def {demo}(page):" + "".join(f"\n    {line}" for line in lines)
        return f"Login({path!r}, demo={demo})"

    def _steps(self, test: Test, steps: Sequence[Step], cast: dict[Person, str]) -> list[str]:
        lines, earlier = [], dict[str, str]()
        for step in steps:
            path = self._relative(step.start)
            reference = _reference(path, step.record, test, earlier)
            if step.moves or step.expectations:
                start = "{path}" if reference else path
                use = action_of(step, start, self._speller, earlier)
                if use.draft not in self._actions:
                    words = re.sub(r" (in|for) \{.*", "", use.deed)
                    self._actions[use.draft] = self._name(words, "act")
                given = [
                    f"{name}={self._password(value) if name in use.passwords else repr(value)}"
                    for name, value in use.arguments.items()
                ]
                given += [f"path={reference}"] if reference else []
                verb = "attempts" if step.kind == "attempts" else "does"
                line = f"{verb}({', '.join([self._actions[use.draft], *given])})"
                earlier |= {v: n for n, v in use.arguments.items() if n not in use.passwords}
            else:
                line = f"opens({reference or repr(path)})"
            claims = [
                f"{cast[s.person]}.{'sees' if s.is_there else 'does_not_see'}({s.text!r})"
                for s in step.sights
            ]
            then = f".then({', '.join(dict.fromkeys(claims))})" if claims else ""
            lines.append(f"{cast[step.person]}.{line}{then}")
        return lines

    def _relative(self, url: str) -> str:
        """As a start is written: below `base_url`, also when that has a path itself."""
        below = urlsplit(getattr(self.world.world, "base_url", "")).path.rstrip("/")
        path = self._from_origin(url)
        return path.removeprefix(below) if path.startswith(f"{below}/") else path

    def _from_origin(self, url: str) -> str:
        """Tests that start an app of their own have it on another port than the world's."""
        base = urlsplit(getattr(self.world.world, "base_url", ""))
        is_the_app = origin_of(url) in self._origins or (
            is_local(url) and urlsplit(url).port == base.port
        )
        if not (is_the_app and urlsplit(url).scheme):
            return url
        return urlsplit(url)._replace(scheme="", netloc="").geturl() or "/"


def password_variables(tests: Sequence[Test]) -> dict[str, str]:
    """The variable that the tests read it from, or else a new one."""
    owners: dict[str, str] = {}
    for test in (test for test in tests if not test.problem):
        name = ""
        for event in test.transcript.events:
            if (text := typed_text(event)) and event.control.type == "password":
                owners.setdefault(text, naming.identifier(name.partition("@")[0], "new"))
            elif text:
                name = text
    variables: dict[str, str] = {}
    for password, owner in owners.items():
        known = (
            n
            for n, v in os.environ.items()
            if v == password and re.search("PASS|PW|SECRET", n.upper())
        )
        new = f"{'APP' if len(owners) == 1 else owner.upper()}_PASSWORD"
        variables[password] = next(known, None) or naming.free(new, variables.values())
    return variables


def _action_code(name: str, draft: Draft) -> str:
    demo = f"show_{name}"
    parameters = ", ".join(["page", *draft.parameters])
    rest = f", start={draft.start!r}" if draft.start != "/" else ""
    rest += ", idempotent=True" if draft.only_looks else ""
    body = textwrap.indent("\n".join(draft.body), "    ", lambda line: True)
    return (
        f"def {demo}({parameters}):\n{body}\n\n{name} = Action({draft.goal!r}, demo={demo}{rest})"
    )


def _reference(path: str, record: Any, test: Test, typed: dict[str, str]) -> str:
    """A `Ref` for a path with a random id that the test has made: another run makes another."""
    initial = canonical(test.initial)
    for part in re.split(r"[/?&=#]", path):
        if looks_random(part) and re.search(r"\d", part) and part not in initial:
            for place, value in naming.cells(record):
                rows = record[place[0]] if len(place) == 3 else None
                row = rows[place[1]] if rows and value == part and isinstance(place[2], str) else {}
                twins = (c for c, v in row.items() if isinstance(v, str) and v in typed)
                if column := next(twins, None):
                    each = f"record[{place[0]!r}]{'.values()' * isinstance(rows, dict)}"
                    found = (
                        f"row[{place[2]!r}] for row in {each} if row[{column!r}] == {row[column]!r}"
                    )
                    before, _, after = path.partition(part)
                    rest = f" + {after!r}" if after else ""
                    return f"Ref(lambda record: {before!r} + next({found}){rest})"
            test.transcript.note("", f"{path} seems to hold an id of that one run. Use a Ref.")
    return ""


def _formatted(code: str) -> str:
    command = [sys.executable, "-m", "ruff", "format", "--isolated", "--no-cache"]
    done = subprocess.run(
        [*command, "--line-length=100", "-"], input=code.encode(), capture_output=True, check=True
    )
    return done.stdout.decode().replace("\r\n", "\n")
