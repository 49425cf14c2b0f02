"""A run's states in their order, and the footprint of each step."""

import re
import time
from collections.abc import Sequence
from typing import Any

from testdriver.evidence.noise import Noise
from testdriver.evidence.record import canonical
from testdriver.evidence.run import Evidence
from testdriver.evidence.state import Footprint
from testdriver.observe import format_one
from testdriver.observe.comparable import Comparables, Reading
from testdriver.observe.footprint import footprint
from testdriver.observe.hidden import as_json, just_stamped

_TO_THE_SECOND = re.compile(r"\d\d:(\d\d:\d\d)(?![.,]\d*[1-9])|(?<![\d.])(1\d{9})(?![\d.])")
TICK = 1.05


class Ledger:
    def __init__(self, masks: Sequence[str], noise: Sequence[Noise], format: int) -> None:
        self.readings: list[Reading] = []
        self.initial: Any = None
        self.comparables = Comparables(masks, noise)
        self._masks = masks
        self._has_stand_ins = bool(masks or noise)
        self._format = format
        self._last: Any = None

    def add(self, reading: Reading, of_format_one: Any = None) -> dict[str, Any]:
        """Returns the fields that it gives the step's `Stage`."""
        before, now = self._last, self.comparables.of(reading)
        if self._format == 1:
            now = format_one.scrubbed(format_one.masked(of_format_one, self._masks))
        self.readings.append(reading)
        self._last = now
        if len(self.readings) == 1:
            self.initial = as_json(now)
            return {}
        changes: Footprint = footprint(before, now)
        stamped = just_stamped(now, reading.window) if self._has_stand_ins else ()
        return {"footprint": changes, "just_stamped": tuple(".".join(map(str, p)) for p in stamped)}

    def await_a_tick(self) -> None:
        """A step that stamps a time anew within the same second would seem to have left it."""
        last = self.readings[-1]
        began, ended = int(last.window.began), int(last.window.ended)
        recent = range(max(began, ended - 2) - 2, ended + 3)
        clocks = {time.strftime("%M:%S", time.gmtime(second)) for second in recent}
        for clock, epoch in _TO_THE_SECOND.findall(canonical(last.value)):
            if clock in clocks or (epoch and int(epoch) % 900 in {each % 900 for each in recent}):
                time.sleep(max(0, last.window.ended + TICK - time.time()))
                return


def restated(evidence: Evidence, readings: Sequence[Reading], noise: Sequence[Noise]) -> Evidence:
    """The same run, with its state as it reads once `noise` is known."""
    ledger = Ledger(evidence.masks, noise, 2)
    stages = [
        stage.model_copy(update=ledger.add(reading))
        for stage, reading in zip(evidence.stages, readings, strict=True)
    ]
    update = {
        "stages": tuple(stages),
        "initial": ledger.initial,
        "noise": tuple(noise),
        "format": 2,
    }
    return evidence.model_copy(update=update)


def holds_a_time(reading: Reading) -> bool:
    return bool(_TO_THE_SECOND.search(canonical(reading.value)))
