"""Giving up the baseline of a scenario that was removed on purpose."""

from pathlib import Path

from testdriver.review.baselines import Baselines, companions
from testdriver.review.keeping import Keeper
from testdriver.review.queue import Queue
from testdriver.review.signing import signed
from testdriver.store.database import Store
from testdriver.store.history import History


def retire(store: Store, file: Path, why: str) -> None:
    keeper, queue, signature = Keeper(store), Queue(store), signed(store.root)
    with store.writing():
        if expected := keeper.expected(file):
            scenario = Baselines.id_of(file, expected, store.root)
            History(store).mark(scenario, "retired", "", f"{signature}: {why}".removesuffix(": "))
            for item in queue.open(scenario):
                queue.close(item.id, "its scenario was retired")
        keeper.rewrite(dict.fromkeys(companions(file)))
