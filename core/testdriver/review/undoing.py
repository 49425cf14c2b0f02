"""Taking rulings back, with the baselines that they wrote. No ruling is ever erased."""

from dataclasses import dataclass
from pathlib import Path

from testdriver.errors import TestdriverError
from testdriver.evidence.run import Expected
from testdriver.review.baselines import Baselines, is_expected_file, parse, text_or_none
from testdriver.review.keeping import Keeper, Texts
from testdriver.review.queue import Queue, Ruling
from testdriver.review.signing import who
from testdriver.store.database import Store, now
from testdriver.store.history import History


@dataclass(frozen=True)
class Rewritten:
    before: str | None
    after: str | None


def record_files(store: Store, ruling: int, texts: Texts) -> None:
    """Change files on a ruling's behalf, and keep what they held."""
    keeper = Keeper(store)
    for file, text in texts.items():
        before = keeper.recall(file)
        if before != text:
            row = {"ruling": ruling, "path": store.place_of(file), "before": before, "after": text}
            store.insert("ruled_files", row)
    keeper.rewrite(texts)


def latest_rulings(store: Store, escalation: int | None = None) -> list[Ruling]:
    """What `undo` means: one item's last ruling, or all that were last given in one go."""
    queue = Queue(store)
    if escalation is not None:
        if found := queue.rulings(escalation)[-1:]:
            return found
        raise TestdriverError(f"#{escalation} has no ruling to take back.")
    last = store.rows("SELECT * FROM standing ORDER BY at DESC, id DESC LIMIT 1")
    if not last:
        raise TestdriverError("There is no ruling to take back.")
    sql = "SELECT * FROM standing WHERE id = ? OR batch = ? AND batch != '' ORDER BY id DESC"
    return [Ruling(**row) for row in store.rows(sql, last[0]["id"], last[0]["batch"])]


def undo(store: Store, ruling: Ruling) -> str:
    queue, by = Queue(store), who(store.root)
    with store.writing():
        if ruling not in queue.rulings(ruling.escalation)[-1:]:
            raise TestdriverError(f"#{ruling.escalation} was ruled on again. Nothing was undone.")
        files = _files_of(store, ruling)
        if ruling.adopted and not files:
            raise TestdriverError(
                f"The store does not have the baseline that #{ruling.escalation} replaced, so "
                "nothing was undone. Restore that from git."
            )
        _require_as_left(store, ruling, files)
        Keeper(store).rewrite({file: change.before for file, change in files.items()})
        store.insert("retractions", {"ruling": ruling.id, "by": by, "at": now()})
        sql = "SELECT escalation FROM retractions JOIN rulings ON ruling = id WHERE cause = ?"
        for row in store.rows(sql, ruling.id):
            queue.settle(row["escalation"])
        queue.settle(ruling.escalation)
        if ruling.adopted:
            queue.reopen_after(ruling)
        earlier = queue.rulings(ruling.escalation)
    stands = (
        f"The earlier ruling, {earlier[-1].decision}, stands" if earlier else "It is open again"
    )
    baseline = ", and the baseline is as it was before" if files else ""
    return f"Took back {ruling.decision}. {stands}{baseline}."


def changed_baseline(store: Store, ruling: Ruling) -> bool:
    return bool(store.rows("SELECT 1 FROM ruled_files WHERE ruling = ?", ruling.id))


def adoption_in_force(store: Store, escalation: int) -> Ruling | None:
    for ruling in reversed(Queue(store).rulings(escalation)):
        if ruling.adopted:
            return ruling
        if changed_baseline(store, ruling):
            break
    return None


def overrule(store: Store, adoption: Ruling, by: Ruling) -> str:
    """Rule 10: the baseline from before an `intended` comes back, whatever was built on it."""
    own = _files_of(store, adoption)
    if not own:
        return "The store does not have the earlier baseline: restore it from git."
    queue = Queue(store)
    later = _built_on(store, adoption, own)
    texts: dict[Path, str | None] = {}
    for files in (*(_files_of(store, ruling) for ruling in reversed(later)), own):
        texts |= {file: change.before for file, change in files.items()}
    record_files(store, by.id, texts)
    dependent = [ruling for ruling in later if ruling.adopted]
    for ruling in dependent:
        store.insert("retractions", {"ruling": ruling.id, "by": by.by, "at": by.at, "cause": by.id})
        queue.settle(ruling.escalation)
    queue.reopen_after(adoption)
    numbers = ", ".join(dict.fromkeys(f"#{ruling.escalation}" for ruling in dependent))
    also = f" What was adopted on top of it is taken back too: {numbers}." if dependent else ""
    return f"The earlier baseline is back; commit __baselines__/.{also}"


def _files_of(store: Store, ruling: Ruling) -> dict[Path, Rewritten]:
    rows = store.rows("SELECT * FROM ruled_files WHERE ruling = ?", ruling.id)
    if rows or not ruling.adopted:
        return {store.root / row["path"]: Rewritten(row["before"], row["after"]) for row in rows}
    # A ruling of format 1 kept no copy, but the run that the baseline came from may be here.
    keeper, history = Keeper(store), History(store)
    if not history.has_evidence(ruling.run):
        return {}
    run = history.get(ruling.run)
    baselines = Baselines.of_run(run, store.root)
    current = baselines.expected()
    signed = current.rulings if current else ()
    proof = keeper.last_proof(run.scenario, run.started)
    before = keeper.rebuilt(proof, baselines, tuple(s for s in signed if s.at < ruling.at))
    if not before or not any(signature.at == ruling.at for signature in signed):
        return {}
    file = baselines.expected_file
    return {file: Rewritten(before, text_or_none(file) if signed[-1].at == ruling.at else None)}


def _built_on(store: Store, ruling: Ruling, files: dict[Path, Rewritten]) -> list[Ruling]:
    """The later rulings that changed the same baseline, under any of its names. Oldest first."""
    touched, found = set(files), []
    for row in store.rows("SELECT * FROM standing WHERE id > ? ORDER BY id", ruling.id):
        sql = "SELECT path FROM ruled_files WHERE ruling = ?"
        own = {store.root / each["path"] for each in store.rows(sql, row["id"])}
        if own & touched:
            touched |= own
            found.append(Ruling(**row))
    return found


def _require_as_left(store: Store, ruling: Ruling, files: dict[Path, Rewritten]) -> None:
    def meaning(file: Path, text: str | None) -> str | None:
        return text and parse(text, Expected, file).key

    for file, change in files.items():
        if not is_expected_file(file):
            continue
        if meaning(file, Keeper(store).recall(file)) in (
            meaning(file, change.after),
            meaning(file, change.before),
        ):
            continue
        if later := _built_on(store, ruling, files):
            number = later[-1].escalation
            cause = f"the ruling on #{number} builds on it. Run `testdriver undo {number}` first"
        else:
            cause = f"{store.place_of(file)} has changed since. Restore it from git"
        raise TestdriverError(f"#{ruling.escalation} was not undone: {cause}.")
