"""The Lineage view: for each scenario, a tree of what came of it."""

from collections.abc import Iterator, Sequence
from functools import partial

from rich.console import RenderableType
from rich.text import Text

from testdriver.evidence.run import Run
from testdriver.review.explain import path_lines
from testdriver.review.lineage import Node
from testdriver_tui import evidence_text, looks
from testdriver_tui.app.rows import Row
from testdriver_tui.app.view import View


class LineageView(View):
    TITLE = "Lineage"

    def __init__(self) -> None:
        super().__init__()
        self._by_key: dict[tuple[str, ...], Node] = {}

    def reload(self) -> None:
        self.title("Lineage")
        self._by_key, rows = {}, []
        for scenario, nodes in self.app.desk.lineages().items():
            if self.matches(scenario) and nodes:
                rows.append(Row(None, partial(looks.text, looks.short_name(scenario), "bold")))
                rows += self._branches(scenario, nodes, "")
        self.rows.show(rows)
        self.describe()

    def describe(self) -> None:
        self.detail.show(self._evidence(), self.rows.key)

    def chosen_run(self) -> Run | None:
        node, history = self._by_key.get(self.rows.key), self.app.desk.history
        return history.get(node.run) if node and history.has(node.run) else None

    def _branches(self, scenario: str, nodes: Sequence[Node], trunk: str) -> Iterator[Row]:
        for node in nodes:
            last = node is nodes[-1]
            key = (scenario, node.kind, node.at, node.text)
            self._by_key[key] = node
            twig = trunk + ("└ " if last else "├ ")
            yield Row(key, partial(_row, twig, node), looks.when(node.at))
            yield from self._branches(scenario, node.children, trunk + ("  " if last else "│ "))

    def _evidence(self) -> Iterator[RenderableType]:
        desk, node = self.app.desk, self._by_key.get(self.rows.key)
        if node is None:
            yield Text(
                "Nothing matches the filter."
                if self.filter
                else "Nothing has run yet. 1 goes to the runs.",
                "dim",
            )
            return
        yield from (looks.lineage_node(node), Text())
        if not node.run or not desk.history.has(node.run):
            yield Text(
                "This store has no run behind it."
                if node.kind != "thaw"
                else "Its ancestor took over.",
                "dim",
            )
            return
        run = desk.history.get(node.run)
        yield from evidence_text.run_summary(desk, run)
        yield from evidence_text.changed_pages(desk, run)
        for stage in run.evidence.stages:
            if stage.surface:
                yield from (
                    Text(),
                    looks.stage_summary(stage, run.evidence.verdicts, run.judgement.signals),
                )
                yield from looks.lines(path_lines(stage.surface), 2)


def _row(twig: str, node: Node) -> Text:
    return Text.assemble((twig, "dim"), looks.lineage_node(node, dated=False))
