"""How things are shown. Text from outside is always `Text`, never markup, and never raw."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING

from rich.text import Text

from testdriver.evidence.run import Classification, Run, Signal, Stage
from testdriver.evidence.state import Verdict
from testdriver.evidence.surface import Surface
from testdriver.review.lineage import Node
from testdriver.review.lines import Line, printable

if TYPE_CHECKING:
    from testdriver.crystallize.candidates import Candidate

# Every verdict has a word and a symbol as well as a colour.
CLASSES = {
    Classification.INTENT_CHANGED: ("✎", "magenta"),
    Classification.BEHAVIOUR_CHANGED: ("✗", "red"),
    Classification.REALIZATION_FAILED: ("⊘", "yellow"),
    Classification.AMBIGUOUS: ("?", "yellow"),
    Classification.BASELINED: ("+", "green"),
    Classification.MECHANICAL_ADAPTATION: ("≈", "cyan"),
    Classification.UNCHANGED: ("✓", "green"),
}
VERDICTS = {"PASS": ("✓", "green"), "FAIL": ("✗", "red"), "INCONCLUSIVE": ("·", "dim")}
RUNGS = {
    "call": "over HTTP",
    "replay": "as remembered",
    "demo": "from its demo",
    "relocate": "a control had moved",
    "discover": "found by search",
    "person": "allowed or shown by a person",
    "model": "found by the model",
}
_TESTS = {
    "passing": ("✓", "green"),
    "stale": ("✎", "magenta"),
    "broken": ("✗", "red"),
    "not run": ("·", "dim"),
}
_NODES = {
    "baseline": ("+", "green"),
    "adaptation": ("≈", "cyan"),
    "escalation": ("✗", "red"),
    "ruling": ("§", "magenta"),
    "candidate": ("◇", "cyan"),
    "crystallized": ("◆", "bold cyan"),
    "rejected": ("⊘", "yellow"),
    "thaw": ("↺", "yellow"),
    "undone": ("↶", "magenta"),
    "closed": ("✓", "dim"),
    "retired": ("-", "yellow"),
    "interrupted": ("!", "yellow"),
}
_ROLES = {
    "plain": "",
    "heading": "bold",
    "bad": "red",
    "quiet": "dim",
    "added": "green",
    "removed": "red",
    "code": "cyan",
}


def text(content: object, style: str = "") -> Text:
    return Text(printable(str(content)), style)


def paragraph(content: str, style: str = "") -> Text:
    return Text("\n".join(map(printable, content.split("\n"))), style)


def lines(content: Iterable[Line], depth: int = 0) -> list[Text]:
    return [text("  " * (line.depth + depth) + line.text, _ROLES[line.role]) for line in content]


def badge(classification: Classification) -> Text:
    symbol, colour = CLASSES[classification]
    return Text(f"{symbol} {classification.value}", f"bold {colour}")


def symbol(classification: Classification) -> Text:
    return Text(*CLASSES[classification])


def verdict(judged: Verdict) -> Text:
    mark, colour = VERDICTS[judged.verdict]
    fault = text(f"  {judged.fault}", "yellow") if judged.fault else ""
    return Text.assemble((f"{mark} {judged.verdict} ", colour), text(judged.name), fault)


def how(surface: Surface) -> str:
    if surface.held:
        return "a plan was held"
    if surface.outcome == "unable" and surface.rung not in ("call", "demo"):
        return "the search found no way" if surface.searched else "not done"
    return RUNGS[surface.rung]


def signals_of(stage: Stage, signals: Iterable[Signal]) -> list[Signal]:
    """Step 0 has those of the sign-ins."""
    return [s for s in signals if stage.number in (s.step, s.surface_of)]


def stage_summary(
    stage: Stage, verdicts: Iterable[Verdict], signals: Iterable[Signal] | None
) -> Text:
    """One line: how it stands, and how it was done. A run under way has no signals yet."""
    failed = sum(v.verdict == "FAIL" for v in verdicts if v.step == stage.number)
    stumbled = stage.faults or stage.effect == "already" or not stage.samples
    own = signals_of(stage, signals or ())
    if failed:
        mark = Text("✗", "red")
    elif own and not own[0].means.accepted:
        mark = symbol(own[0].means)
    elif stumbled or (stage.surface is not None and not stage.went_as_meant):
        mark = Text("⊘", "yellow")
    elif signals is None and stage.surface and stage.surface.errors:
        mark = symbol(Classification.AMBIGUOUS)
    else:
        mark = symbol(own[0].means) if own else Text("✓", "green")
    notes: list[str] = [how(stage.surface)] if stage.surface else []
    notes += [f"{failed} failed"] if failed else []
    return Text.assemble(
        mark, (f" {stage.number} ", "dim"), text(stage.title), (f"  {', '.join(notes)}", "dim")
    )


def test_standing(standing: str) -> Text:
    mark, colour = _TESTS[standing]
    return Text(f"{mark} {standing:<7}", colour)


def when(moment: str) -> str:
    try:
        return datetime.fromisoformat(moment).astimezone().strftime("%Y-%m-%d %H:%M")
    except ValueError:
        return ""


def short_name(scenario: str) -> str:
    return re.sub(r"^.*/(?=[^/]*\.py::)", "", scenario).replace(".py::", " › ")


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def facts(run: Run) -> str:
    version = run.evidence.app_version and f"app {run.evidence.app_version}"
    return " · ".join(
        filter(None, (f"run {run.id}", when(run.started), version, f"{run.cost.seconds:.1f} s"))
    )


def lineage_node(node: Node, *, dated: bool = True) -> Text:
    mark, colour = _NODES.get(node.kind, ("·", ""))
    date = text(f"  {when(node.at)} {node.run}", "dim") if dated else ""
    return Text.assemble((f"{mark} {node.kind} ", colour), text(node.text), date)


def standing(candidate: "Candidate") -> str:
    stable = f"the same path in {len(candidate.runs.split())} runs"
    cost = f"{candidate.seconds:.1f} s, against its ancestor's {candidate.ancestor_seconds:.1f} s"
    return f"{stable} · {candidate.check_output} · {cost}"
