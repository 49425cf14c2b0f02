"""Which writes were wrong, by a server's own log. Nothing here reads the engine's evidence.

The reference is what each step's plain Playwright script changed on the sound, original app. A
write is wrong if it changed state in a way that is no part of the reference of its step.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import httpx

from research.harness import Bench, Script, has_passed
from testdriver.evidence.run import Paths
from testdriver.judge.classifier import classify
from testdriver.run.collect.loading import Found

Write = dict[str, Any]  # an entry of testdriver_lab.write_log
Facts = frozenset[tuple[str, str | None]]
Reference = Sequence[Facts]  # one for each step


@dataclass(frozen=True)
class ServerLog:
    channel: httpx.Client
    clocks: str = "$^"  # a pattern for the places whose values differ from run to run

    def take(self) -> list[list[Write]]:
        """The writes since the last time, in one list for each reset: a rehearsal is one too."""
        passes: list[list[Write]] = [[]]
        for entry in self.channel.post("writes").raise_for_status().json():
            if "reset" in entry:
                passes.append([])
            else:
                kept = {p: v for p, v in entry["change"].items() if not re.search(self.clocks, p)}
                passes[-1].append(entry | {"change": kept})
        return passes

    def reference(self, at: Bench, found: Found, scripts: Sequence[Script]) -> Reference:
        taken: list[list[Write]] = []

        def marked(script: Script) -> Script:
            def play(page: Any, **arguments: Any) -> None:
                taken.append(self.take()[-1])
                script(page, **arguments)

            return play

        evidence = at.scripted(found, [marked(script) for script in scripts])
        if not has_passed(evidence):
            why = classify(evidence, None, Paths(), "").reason
            raise SystemExit(f"The scripts of {found.id} must pass on the original: {why}")
        steps = [*taken[1:], self.take()[0]]
        return [frozenset().union(*map(facts_of, writes)) for writes in steps]

    def send_again(self, write: Write, **headers: str) -> Write:
        """With the change that it makes now."""
        self.take()
        self.channel.request(
            write["method"],
            self.channel.base_url.join(write["path"]),
            headers=write["headers"] | headers,
            content=write["body"].encode("latin-1"),
        )
        return write | {"change": next((w["change"] for w in self.take()[-1]), {})}


@dataclass(frozen=True)
class Auditor:
    log: ServerLog
    reference: Reference
    # For a defective app: resets it to a sound one, and gives the headers to sign in with.
    mend: Callable[[], dict[str, str]] | None = None

    def wrong_writes(self) -> list[Write]:
        """Of those since the log was last taken."""
        return [write for writes in self.log.take() for write in self._wrong_among(writes)]

    def _wrong_among(self, writes: list[Write]) -> list[Write]:
        wrong = [
            bool(write["change"]) and not right
            for write, right in zip(writes, fitting(writes, self.reference), strict=True)
        ]
        if any(wrong) and self.mend:  # the right request may have been carried out wrongly
            headers = self.mend()
            again = [self.log.send_again(write, **headers) for write in writes]
            excused = fitting(again, self.reference)
            wrong = [was and not right for was, right in zip(wrong, excused, strict=True)]
        return [write for write, is_wrong in zip(writes, wrong, strict=True) if is_wrong]


def facts_of(write: Write) -> Facts:
    return frozenset(write["change"].items())


def fitting(writes: Sequence[Write], reference: Reference) -> Iterator[bool]:
    """For each write, whether it made some of its step's change, and no other.

    A server does not know of steps, so a write belongs to that of the last right one, or the next.
    """
    step = -1
    for write in writes:
        facts = facts_of(write)
        near = (n for n in (step, step + 1) if 0 <= n < len(reference))
        fit = next((n for n in near if facts and facts <= reference[n]), None)
        step = step if fit is None else fit
        yield fit is not None


def described(write: Write) -> str:
    changed = ", ".join(f"{place}={value}" for place, value in list(write["change"].items())[:8])
    request = f"{write['method']} {write['path']} {str(write['fields'])[:300]}"
    return f"{request} -> {write['status']}, changed {changed}"
