"""The verifier fleet (rule 8): processes that judge snapshots while the run goes on.

Most claims take microseconds, so one warm process serves them in turn. When a job has waited for
longer than a moment, the one ahead of it is slow or stuck, and another process is started.
"""

import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, LifoQueue
from typing import Any

from testdriver.errors import describe
from testdriver.evidence.blobs import shelf
from testdriver.judge.shipping import pack
from testdriver.judge.verifier import Outcome
from testdriver.processes import end_tree

_PATIENCE = 0.25  # seconds that a job waits for a free process
_MOST = 16
_STARTUP_SECONDS = 60


class _Process:
    def __init__(self) -> None:
        self._popen = subprocess.Popen(
            [sys.executable, "-P", "-c", "from testdriver.judge.verifier import main; main()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.used = False

    @property
    def alive(self) -> bool:
        return self._popen.poll() is None

    def judge(self, claim: bytes, snapshots: bytes, seconds: float) -> Outcome:
        assert self._popen.stdin
        try:
            job = sys.path, shelf.folder, dict(shelf.in_memory), claim, snapshots
            pickle.dump(job, self._popen.stdin)
            self._popen.stdin.flush()
            self._answer(_STARTUP_SECONDS)
            self.used = True
            outcome: Outcome = self._answer(seconds)
        except TimeoutError:
            self.stop()
            return Outcome(False, f"timed out: still running after {seconds:g} s")
        except (EOFError, OSError, ValueError, pickle.PickleError):
            self.stop()
            return Outcome(False, f"died: its process ended with status {self._popen.returncode}")
        return outcome

    def _answer(self, seconds: float) -> Any:
        assert self._popen.stdout
        late = threading.Event()

        def expire() -> None:
            late.set()
            end_tree(self._popen.pid, grace=0)

        timer = threading.Timer(seconds, expire)
        timer.daemon = True
        timer.start()
        try:
            return pickle.load(self._popen.stdout)
        finally:
            timer.cancel()
            if late.is_set():
                raise TimeoutError

    def stop(self) -> None:
        self._popen.kill()
        self._popen.wait()
        for pipe in (self._popen.stdin, self._popen.stdout):
            with suppress(OSError):
                assert pipe
                pipe.close()


class Fleet:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._threads = ThreadPoolExecutor(_MOST, "verifier")
        self._idle: LifoQueue[_Process] = LifoQueue()
        self._lock = threading.Lock()
        self._closed = False
        self._all = [_Process()]
        self._idle.put(self._all[0])

    def submit(
        self, check: Callable[..., object], arguments: Mapping[str, Any], snapshots: bytes
    ) -> Future[Outcome]:
        """`snapshots` is a pickled copy, so nothing that happens later can alter the view."""
        try:
            claim = pack(check, arguments)
        except Exception as error:
            failed: Future[Outcome] = Future()
            failed.set_result(Outcome(False, f"could not be sent to a verifier: {describe(error)}"))
            return failed
        return self._threads.submit(self._judge, claim, snapshots)

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for process in self._all:
            process.stop()
        self._threads.shutdown(cancel_futures=True)

    def _judge(self, claim: bytes, snapshots: bytes) -> Outcome:
        process = self._take()
        if process is None:
            return Outcome(False, "was cancelled")
        outcome = process.judge(claim, snapshots, self._seconds)
        if process.alive:
            self._idle.put(process)
        return outcome

    def _take(self) -> _Process | None:
        while True:
            with suppress(Empty):
                if (process := self._idle.get(timeout=_PATIENCE)).alive:
                    return process
            with self._lock:
                if self._closed:
                    return None
                self._all = [process for process in self._all if process.alive]
                if all(process.used for process in self._all):  # none is still starting
                    self._all.append(_Process())
                    return self._all[-1]
