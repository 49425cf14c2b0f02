"""A verifier process: it takes a claim and a snapshot at a time, and answers with the outcome.

Claims run here, not in the runner, so that one that hangs or dies can be stopped and named.
"""

import builtins
import inspect
import io
import os
import pickle
import reprlib
import sys
import threading
import time
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace
from queue import SimpleQueue
from typing import Any, BinaryIO

from testdriver.errors import CannotFail, describe
from testdriver.evidence.blobs import shelf
from testdriver.intent.state import FrozenDict, FrozenList, state_of
from testdriver.intent.truth import require_able_to_fail
from testdriver.judge.instrument import WITNESS
from testdriver.pipes import take_pipes


@dataclass(frozen=True)
class Outcome:
    passed: bool
    fault: str | None = None
    detail: str = ""
    values: tuple[tuple[str, str], ...] = ()
    fetched: int = 0
    printed: str = ""


class _Brief(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxdict = self.maxlist = self.maxset = self.maxtuple = 12
        self.maxother = 200

    def repr1(self, x: Any, level: int) -> str:
        if isinstance(x, str | bytes):
            return repr(x)  # whole, since half a secret could not be scrubbed; cut later
        if isinstance(x, FrozenDict):
            return self.repr_dict(x, level)
        return self.repr_list(x, level) if isinstance(x, FrozenList) else super().repr1(x, level)


class Witness:
    """What instrumented code reports to."""

    def __init__(self) -> None:
        self.asserts_passed = 0
        self.statement = ""
        self.values: list[tuple[str, Any]] = []
        self._notes: list[tuple[str, Any]] = []

    def begin(self) -> int:
        return len(self._notes)

    def note(self, text: str, value: Any) -> Any:
        self._notes.append((text, value))
        return value

    def returned(self, begun: int, statement: str, value: Any) -> Any:
        self.statement, self.values = statement, self._notes[begun:]
        del self._notes[begun:]
        return value

    def tested(self, statement: str, is_fixed: bool, value: Any) -> Any:
        """For a value whose truth decides an assert. `is_fixed` where its source says so."""
        if is_fixed and value:
            raise CannotFail(f"`{statement}` is always true")
        return require_able_to_fail(value, f"`{statement}`")

    def asserted(self, begun: int, statement: str, value: Any) -> bool:
        passed = bool(self.returned(begun, statement, value))
        self.asserts_passed += passed
        return passed

    def failure(self, message: str = "") -> Outcome:
        shown = tuple(
            (text, _Brief().repr(value))
            for text, value in dict(self.values).items()
            if text != "state" and not callable(value) and not inspect.isgenerator(value)
        )
        detail = ": ".join(filter(None, (self.statement, message)))
        return Outcome(False, detail=detail, values=shown[-8:])


def judge(claim: bytes, snapshots: bytes) -> Outcome:
    witness = Witness()
    setattr(builtins, WITNESS, witness)
    try:
        check, arguments = pickle.loads(claim)
        result = check(state_of(*pickle.loads(snapshots)), **arguments)
    except AssertionError as failure:
        return witness.failure(str(failure))
    except CannotFail as cause:
        return Outcome(False, f"cannot fail: {cause}")
    except BaseException as error:
        return Outcome(False, f"raised {describe(error)}")
    if result is True or (result is None and witness.asserts_passed):
        return Outcome(True)
    if result is False:
        return witness.failure()
    if result is None:
        return Outcome(False, "returned None, and no assert ran")
    return Outcome(False, f"returned a {type(result).__name__}, not True or False")


def _receive(orders: BinaryIO, jobs: SimpleQueue[Any]) -> None:
    """On a thread, so that the end of the pipe ends even a claim that never returns."""
    try:
        while True:
            jobs.put(pickle.load(orders))
    finally:
        os._exit(0)


def _die_with_parent() -> None:
    """A fork of the parent may hold the pipe open. Windows has no forks, and no new parents."""
    parent = os.getppid()
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def main() -> None:
    orders, answers = take_pipes()
    jobs: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_receive, args=(orders, jobs), daemon=True).start()
    threading.Thread(target=_die_with_parent, daemon=True).start()
    while True:
        sys.path[:], shelf.folder, shelf.in_memory, claim, snapshots = jobs.get()
        pickle.dump(None, answers)  # the claim's time starts now
        answers.flush()
        shelf.fetched = 0
        with redirect_stdout(io.StringIO()) as printed, redirect_stderr(printed):
            outcome = judge(claim, snapshots)
        pickle.dump(replace(outcome, fetched=shelf.fetched, printed=printed.getvalue()), answers)
        answers.flush()
