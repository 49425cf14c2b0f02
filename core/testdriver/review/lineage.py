"""A scenario's lineage: its baselines, and what came of each.

The store knows all of it. What a fresh clone must also know is in two committed files: rulings in
the expected baseline, and the rest in `….lineage.json`, which only a person's act writes.
"""

from dataclasses import dataclass, field

from testdriver.evidence.run import Lineage, LineageEntry
from testdriver.review.baselines import Baselines, text_of
from testdriver.review.queue import Queue
from testdriver.review.undoing import changed_baseline
from testdriver.store.database import Store
from testdriver.store.history import History, Milestone


@dataclass
class Node:
    kind: str
    text: str
    at: str = ""
    run: str = ""
    children: list["Node"] = field(default_factory=list)


def lineage_of(store: Store, scenario: str, baselines: Baselines | None) -> list[Node]:
    """Each baseline, oldest first, with the events that followed it."""
    events = sorted(_events(store, scenario, baselines), key=lambda node: node.at)
    committed = baselines is not None and baselines.expected_file.exists()
    roots: list[Node] = []
    if committed and not (events and events[0].kind == "baseline"):
        roots.append(Node("baseline", "committed with the scenario"))
    for event in events:
        (roots if event.kind == "baseline" or not roots else roots[-1].children).append(event)
    return roots


def commit_lineage(store: Store, scenario: str, baselines: Baselines) -> None:
    """Copy what the store knows into the committed file."""
    entries = {(entry.kind, entry.at): entry for entry in baselines.lineage().entries}
    for mark in History(store).milestones(scenario):
        if mark.kind != "candidate":
            entry = LineageEntry(kind=mark.kind, at=mark.at, run=mark.run, detail=mark.detail)
            entries.setdefault((mark.kind, mark.at), entry)
    lineage = Lineage(entries=tuple(sorted(entries.values(), key=lambda entry: entry.at)))
    with store.writing():
        store.rewrite(baselines.lineage_file, text_of(lineage))


def _events(store: Store, scenario: str, baselines: Baselines | None) -> list[Node]:
    history, queue = History(store), Queue(store)
    known: dict[tuple[str, str], Node] = {}
    marks: list[LineageEntry | Milestone] = [*(baselines.lineage().entries if baselines else ())]
    for mark in marks + history.milestones(scenario):
        known[mark.kind, mark.at] = Node(mark.kind, mark.detail or "a first run", mark.at, mark.run)
    expected = baselines and baselines.expected()
    for signed in expected.rulings if expected else ():
        known["baseline", signed.at] = Node(
            "baseline", f"intended, by {signed.by}: {signed.why}", signed.at
        )
    for item in queue.of(scenario):
        node = Node(
            "escalation", f"#{item.id} {item.classification} {item.heading}", item.opened, item.run
        )
        for ruling, retraction in queue.all_rulings(item.id):
            text = f"{ruling.decision}, by {ruling.by}: {ruling.why}"
            node.children.append(Node("ruling", text, ruling.at, ruling.run))
            if retraction:
                undone = f"{ruling.decision}, by {retraction.by}"
                node.children.append(Node("undone", undone, retraction.at, ruling.run))
            elif ruling.adopted:
                known["baseline", ruling.at] = Node("baseline", text, ruling.at, ruling.run)
            elif changed_baseline(store, ruling):
                text = f"the earlier one, back since #{item.id} was ruled {ruling.decision}"
                known["baseline", ruling.at] = Node("baseline", text, ruling.at)
        if item.closed_because:
            node.children.append(Node("closed", item.closed_because, item.closed, item.run))
        known[f"#{item.id}", item.opened] = node
    stopped = [
        Node("interrupted", f"run {run} never ended", at)
        for run, at in history.interrupted(scenario)
    ]
    return [*known.values(), *stopped]
