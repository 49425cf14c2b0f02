"""Writes a stable path as a plain pytest and Playwright test: the same input, the same bytes."""

import json
import re
import subprocess
import sys
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from keyword import iskeyword
from pathlib import Path

from testdriver.crystallize.header import Header, seal
from testdriver.errors import TestdriverError
from testdriver.evidence.calls import Call
from testdriver.evidence.run import Run, Stage
from testdriver.evidence.surface import Locator, Move, Recipe, Surface
from testdriver.intent.action import Step
from testdriver.intent.actor import Actor, Login
from testdriver.intent.callsite import wanted
from testdriver.intent.fingerprint import fixed_arguments
from testdriver.intent.scenario import Scenario

_PIECE = re.compile(r"\{\{|\}\}|\{([^{}]+)\}|[^{}]+|.")
_MOST_REQUESTS = 3
_SIGN_IN = {
    "username": "step.username",
    "password": "step.password",
    "@password": "step.password",
    "@code": "step.code()",
}
_OURS = {"ROOT", "Journey", "Path", "expect", "import_scenario", "re", "scenario"}
_OURS |= {"journey", "step", "page", "popup", "chooser", "status", "way"}


class NotCrystallizable(TestdriverError):
    pass


def quoted(text: str) -> str:
    """A literal that nothing in `text` can break out of."""
    return json.dumps(text, ensure_ascii=False) if text.isprintable() else ascii(text)


def generate(
    run: Run, runs: Sequence[str], scenario: Scenario, name: str, root: Path, target: Path
) -> str:
    forms, body = _sign_ins(scenario.actors, run)
    imports = _Imports()
    for number, step in enumerate(scenario.steps, 1):
        stage = run.evidence.stages[number]
        body += _step(stage, step, fixed_arguments(step, scenario, root), imports)
        for claim in dict.fromkeys(step.claims):
            given = _arguments(claim.arguments, fixed_arguments(claim, scenario, root))
            body.append(f"journey.then({imports.claim(claim.name)}({given}))")
        body.append("")
    written = "\n".join(body)
    body += [
        "# Settle, look once more, and hold the whole run against the baseline.",
        "journey.finish()",
    ]
    invariants = ", ".join(invariant.name for invariant in scenario.use_case.invariants)
    code = [
        '"""A crystallized test. It never searches: when its path is gone, it fails."""',
        "",
        *(["import re"] if "re.compile(" in written else []),
        "from pathlib import Path",
        "",
        *(["from playwright.sync_api import expect"] if "expect(page" in written else []),
        "from testdriver.frozen import Journey, import_scenario",
        "",
        "# The claims, invariants, effects and probes are the ancestor's own, imported here.",
        "ROOT = Path(__file__).resolve().parents[1]",
        f"scenario = import_scenario(ROOT, {quoted(run.file)}, {quoted(name)})",
        *imports.lines,
        "",
        "",
        *forms,
        f"def {target.stem}():",
        *(
            f"    {line}"
            for line in _comment(
                "After every step: its footprint, what it showed", invariants and f", {invariants}"
            )
        ),
        f"    with Journey(scenario, intent={quoted(run.evidence.intent.fingerprint)}) as journey:",
        *(f"        {line}" if line else "" for line in body),
    ]
    header = Header(run.scenario, run.evidence.intent.fingerprint, run.path_key, tuple(runs))
    return seal(header, _formatted("\n".join(code) + "\n", root, target))


class _Imports:
    """The names under which the test has its ancestor's claims and calls."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._calls: dict[object, str] = {}

    @property
    def lines(self) -> list[str]:
        return [f"{name} = {source}" for source, name in self._names.items()]

    def claim(self, name: str) -> str:
        return self._named(f"scenario.claim({quoted(name)})", name)

    def call(self, step: Step, number: int) -> str:
        function = step.action.call
        own = getattr(function, "__name__", "")
        command = re.sub(r"( (of|to|for|with|the|a))* ?\{.*", "", step.action.goal.lower())
        name = own if own.isidentifier() else command or "act"
        return self._named(self._calls.setdefault(function, f"scenario.call({number})"), name)

    def _named(self, source: str, wanted: str) -> str:
        name = "_".join(re.findall(r"[A-Za-z0-9]+", wanted)[:8])
        name = (
            name
            if name[:1].isalpha() and not name.startswith(("test", "sign_in"))
            else f"do_{name}"
        )
        while source not in self._names and (
            iskeyword(name) or name in (*_OURS, *self._names.values())
        ):
            name += "_"
        return self._names.setdefault(source, name)


def _arguments(given: Mapping[str, object], fixed: Mapping[str, object]) -> str:
    """`...` stands for one that is secret, or known only when the test runs."""

    def written(name: str) -> str:
        value = fixed.get(name, ...)
        return quoted(value) if isinstance(value, str) else "..." if value is ... else repr(value)

    return ", ".join(
        f"{name}={written(name)}" for name in given if name.isidentifier() and not iskeyword(name)
    )


def _comment(*parts: str) -> list[str]:
    text = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in "".join(parts))
    return [f"# {line}" for line in textwrap.wrap(text, 76, subsequent_indent="  ")]


def _sign_ins(actors: Sequence[Actor], run: Run) -> tuple[list[str], list[str]]:
    """A function for each form that actors in a row fill alike, and the lines of the test."""
    names: dict[tuple[str, ...], str] = {}
    body: list[str] = []
    logins = [(actor.name, actor.login) for actor in actors if actor.login]
    for form, group in groupby(logins, lambda each: _shared_form(each[0], each[1], run)):
        alike = dict(group)
        if form and len(alike) > 1:
            name = names.setdefault(form, f"sign_in_{len(names) + 1}" if names else "sign_in")
            body += [f"journey.sign_in_all([{', '.join(map(quoted, alike))}], {name})", ""]
        else:
            body += [line for each in alike.items() for line in _sign_in(*each, run)]
    functions = [
        line
        for form, name in names.items()
        for line in (f"def {name}(step):", *(f"    {line}" for line in form), "", "")
    ]
    return functions, body


def _shared_form(actor: str, login: Login, run: Run) -> tuple[str, ...]:
    if login.call or login.demo:
        return ()
    return tuple(
        _Writer({}, _SIGN_IN).block(login.path or "/", run.evidence.sign_ins[actor], in_turn=True)
    )


def _sign_in(actor: str, login: Login, run: Run) -> list[str]:
    if login.call or login.demo:
        return [f"journey.sign_in_as_written({quoted(actor)})", ""]
    known = {"username": login.username} if isinstance(login.username, str) else {}
    lines = _Writer(known, _SIGN_IN).block(login.path or "/", run.evidence.sign_ins[actor])
    return [
        f"with journey.sign_in({quoted(actor)}) as step:",
        *(f"    {line}" for line in lines),
        "",
    ]


def _step(stage: Stage, step: Step, given: Mapping[str, object], imports: _Imports) -> list[str]:
    surface, number = stage.surface, stage.number
    assert surface
    typed = {move.value.strip("{}") for move in surface.path.moves if move.safeguard == "password"}
    secrets = {name: f"step.secret({quoted(name)})" for name in typed if not name.startswith("@")}
    fixed = {name: str(value) for name, value in given.items() if name not in secrets}
    writer = _Writer(fixed, {"@password": "step.password", **secrets})
    goal = re.sub(r"\{(\w+)\}", lambda found: fixed.get(found[1], found[0]), step.action.goal)
    lines = _comment(f"{step.actor.name} {step.kind}: {goal}")
    if step.action.call:
        arguments = _arguments(wanted(step.action.call, step.arguments), given)
        listed = filter(None, (str(number), imports.call(step, number), arguments))
        call = f"journey.call({', '.join(listed)})"
        for sent in surface.requests[-_MOST_REQUESTS:]:
            lines += _comment(f"  {sent.method} {sent.path} -> {sent.status}")
        return [
            *lines,
            *(
                [f"status = {call}", f"assert status == {surface.answer}"]
                if step.attempt
                else [call]
            ),
        ]
    if step.kind == "opens":
        address = f"step.url({quoted(fixed['path'])})" if "path" in fixed else "step.start"
        return [*lines, f"with journey.step({number}) as step:", f"    step.page.goto({address})"]
    block = [f"    {line}" for line in writer.block(step.action.start, surface)]
    if step.unlike:
        lines += _comment(f"This way leads {step.unlike.name} to the write, which is held back.")
        return [*lines, "def way(step):", *block, f"journey.is_not_offered({number}, way)"]
    if stage.expects:
        checks = (f"        {line}" for line in writer.calls(stage.expects))
        block += ["    @step.afterwards", "    def _(page):", *checks]
    return [*lines, f"with journey.step({number}) as step:", *block]


class _Writer:
    def __init__(self, fixed: Mapping[str, str], special: Mapping[str, str]) -> None:
        self._fixed = fixed
        self._special = special

    def block(self, start: str, surface: Surface, *, in_turn: bool = False) -> list[str]:
        address = "step.start" if "{" in start or "://" in start else f"step.url({quoted(start)})"
        banners = (self._locator((banner,)) for banner in surface.banners)
        handlers = (
            f"page.add_locator_handler({b}, lambda banner: banner.click())" for b in banners
        )
        lines = ["page = step.page", *handlers, f"page.goto({address})"]
        if size := surface.path.viewport:
            lines.insert(1, f'page.set_viewport_size({{"width": {size[0]}, "height": {size[1]}}})')
        moves = surface.path.moves
        for index, (move, choice) in enumerate(zip(moves, surface.choices, strict=True)):
            if in_turn and (move.op != "fill" or move.writes or "{@code}" in move.value):
                lines.append("yield  # the forms are filled side by side, and sent in turn")
                in_turn = False
            following = moves[index + 1] if index + 1 < len(moves) else None
            lines += self.calls(move.waits)
            if move.op == "visit":
                lines.append(f"page.goto(step.url({self._text(move.value)}))")
            elif move.target is None:
                lines += ["step.wait_for_requests()", f"page.keyboard.press({quoted(move.value)})"]
            elif move.value == "{@code}" and "@code" in self._special:
                field = self._locator(choice.recipe.locator) if choice.recipe else ""
                lines.append(f"step.enter_code({field})")
            elif choice.recipe is None:
                raise NotCrystallizable(
                    f"no exact locator picks out {move.target}; give it a label or a test id"
                )
            else:
                lines += self._move(move, choice.recipe, following)
        return lines

    def calls(self, calls: Sequence[Call]) -> list[str]:
        return [call.as_code(self._text) for call in calls]

    def _move(self, move: Move, recipe: Recipe, following: Move | None) -> Iterator[str]:
        if recipe.hover:
            yield f"{self._locator(recipe.hover)}.hover()"
        locator = self._locator(recipe.locator)
        value = self._text(recipe.value if move.op == "select" else move.value)
        if move.op == "select" and recipe.beside:
            value = f"[{', '.join([*map(self._text, recipe.beside), value])}]"
        suggests = following and following.op == "click" and set(following.binds) & set(move.binds)
        held = f"modifiers=[{', '.join(map(quoted, move.value.split('+')))}]" * bool(move.value)
        statement = {
            "click": 'click(button="right")' if move.value == "right" else f"click({held})",
            "fill": f"{'press_sequentially' if suggests or recipe.by_keys else 'fill'}({value})",
            "select": f"select_option(label={value})",
            "press": f"press({quoted(move.value)})",
            "upload": "click()" if recipe.by_chooser else f"set_input_files({value})",
        }.get(move.op, f"{move.op}()")
        answer = self._text(move.answer) if move.answer else ""
        guards = [
            *([f"step.confirmation({answer})"] if recipe.dialog else []),
            *(["page.expect_popup() as popup"] if recipe.opens_tab else []),
            *(["page.expect_file_chooser() as chooser"] if recipe.by_chooser else []),
        ]
        if recipe.by_keys and not recipe.by_calendar:
            yield f"{locator}.clear()"
        if guards:
            yield f"with {', '.join(guards)}:"
        line = f"{locator}.{statement}"
        if move.op == "drag":
            line = f"step.drag({locator}, to={value})"
        if recipe.by_calendar:
            line = f"step.pick_date({locator}, {value})"
        yield f"{'    ' if guards else ''}{line}"
        if recipe.by_chooser:
            yield f"chooser.value.set_files({value})"
        if recipe.opens_tab:
            yield "page = popup.value"
        if move.writes and following:
            yield "step.wait_for_requests()"

    def _locator(self, locator: Locator) -> str:
        code = root = "page"
        for selector in locator:
            text = self._text(selector.text)
            if selector.by == "role":
                name = f", name={text}, exact=True" if selector.text else ""
                code += f".get_by_role({quoted(selector.role)}{name})"
            elif selector.by == "having":
                code += f".filter(has={root}.get_by_text({text}, exact=True))"
            elif selector.by == "frame":
                code = root = f"{code}.frame_locator({text})"
            elif selector.by in ("css", "test_id"):
                code += f".{'locator' if selector.by == 'css' else 'get_by_test_id'}({text})"
            else:
                code += f".get_by_{selector.by}({text}, exact=True)"
        return code

    def _text(self, pattern: str) -> str:
        """Literals, joined to whatever has to be looked up when the test runs."""
        parts: list[str] = []
        literal = ""
        for piece in _PIECE.finditer(pattern):
            name = piece[1]
            if name is None or name in self._fixed:
                literal += (
                    self._fixed[name]
                    if name
                    else piece[0][0]
                    if piece[0] in ("{{", "}}")
                    else piece[0]
                )
                continue
            if name.startswith("@") and name not in self._special:
                raise NotCrystallizable(
                    "its demo uses a password or a file that is not an argument"
                )
            parts += [quoted(literal)] if literal else []
            parts.append(self._special.get(name) or f"step.argument({quoted(name)})")
            literal = ""
        return " + ".join([*parts, quoted(literal)] if literal or not parts else parts)


def _formatted(code: str, root: Path, target: Path) -> str:
    """In the project's own style, where it has configured one."""
    command = [
        sys.executable,
        "-m",
        "ruff",
        "format",
        "--no-cache",
        "--stdin-filename",
        str(target),
    ]
    for options in ([], ["--isolated"]):
        done = subprocess.run(
            [*command, *options], input=code.encode(), capture_output=True, cwd=root
        )
        if done.returncode == 0:
            return done.stdout.decode().replace("\r\n", "\n")
    raise NotCrystallizable(f"ruff could not format it: {done.stderr.decode(errors='replace')}")
