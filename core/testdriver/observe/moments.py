"""Times and dates in a record, and how far they lie from the run's clock."""

import calendar
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from testdriver.evidence.noise import Distance

DAY = 86_400
WRITTEN = re.compile(
    r"(?<![\w-])\d{4}-\d\d-\d\d"
    r"(?:[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z| ?[+-]\d\d(?::?\d\d)?\b)?)?(?!\d)"
    r"|\b[A-Z][a-z]{2}, \d\d? [A-Z][a-z]{2} \d{4} \d\d:\d\d:\d\d (?:GMT|UTC|[+-]\d{4})"
    r"|^[1-3]\d{9}(?:\d{3}){0,3}(?:\.\d+)?$"
)
_SLACK = 3  # seconds by which the app's clock may be off
_ZONE_STEP = 900
_ROUND = (DAY, 3600, _ZONE_STEP, 60, 10, 1)


@dataclass(frozen=True)
class Window:
    """The stretch of the run's clock in which a value came about."""

    began: float
    ended: float


@dataclass(frozen=True)
class Moment:
    text: str
    seconds: float  # since the epoch; one that names no zone is read as UTC
    precision: int  # 0 with a fraction of a second
    is_naive: bool = False

    @property
    def time_of_day(self) -> str:
        return self.text[10:] if self.text[4:5] == "-" else ""

    def is_at(self, distance: Distance, window: Window) -> bool:
        if distance.precision == DAY and self.time_of_day != distance.time_of_day:
            return False
        if (self.precision == DAY) != (distance.precision == DAY and not distance.time_of_day):
            return False
        spans = self._spans(window, distance.precision)
        wanted = [distance.seconds]
        if distance.months is not None:
            wanted.append(_months_on(window.began, distance.months))
        return any(
            least <= seconds <= most
            for zone, (least, most) in spans.items()
            if distance.zone in ("either", zone) or zone == "either"
            for seconds in wanted
        )

    def distance(self, window: Window, precision: int) -> Distance:
        """The roundest that it may be."""
        spans = self._spans(window, precision)
        found = {zone: _roundest(*span) for zone, span in spans.items()}
        zone = min(found, key=lambda name: (-found[name][0], abs(found[name][1])))
        seconds = found[zone][1]
        months = round(seconds / DAY / 30.4)
        return Distance.model_validate(
            {
                "seconds": seconds,
                "precision": precision,
                "months": months
                if months and _months_on(window.began, months) == seconds
                else None,
                "zone": zone if len(set(found.values())) > 1 else "either",
                "time_of_day": self.time_of_day if precision == DAY else "",
            }
        )

    def is_about_now(self, window: Window, precision: int) -> bool:
        """In any timezone, and at any round distance."""
        spans = self._spans(window, precision).values()
        return any(_roundest(*span)[0] >= _ZONE_STEP for span in spans)

    def _spans(self, window: Window, precision: int) -> dict[str, tuple[float, float]]:
        """For each way of reading it, the least and the most that it can lie from the clock."""
        seconds, is_naive = self.seconds, self.is_naive
        if precision == DAY and self.text[4:5] == "-":
            seconds = datetime.fromisoformat(self.text[:10]).replace(tzinfo=UTC).timestamp()
            is_naive = True
        local = datetime.fromtimestamp(window.began).astimezone().utcoffset()
        offsets = {"UTC": 0.0, "local": local.total_seconds() if local else 0}
        slack = 0 if precision == DAY else _SLACK
        return {
            zone: (
                seconds - offset - window.ended - slack,
                seconds - offset + precision - window.began + slack,
            )
            for zone, offset in (offsets if is_naive else {"either": 0}).items()
        }


def moment_of(text: str) -> Moment | None:
    try:
        if re.fullmatch(r"[\d.]+", text):
            digits = len(text.partition(".")[0])
            is_whole = digits == 10 and "." not in text
            return Moment(text, float(text) / 10 ** (digits - 10), int(is_whole))
        if text[0].isalpha():
            return Moment(text, parsedate_to_datetime(text).timestamp(), 1)
        read = datetime.fromisoformat(re.sub(r" (?=[+-])", "", text))
    except ValueError:
        return None
    clock = re.match(r".{10}(.\d\d:\d\d)?(:\d\d)?([.,]\d*[1-9])?", text)
    assert clock
    precision = 0 if clock[3] else 1 if clock[2] else 60 if clock[1] else DAY
    aware = read if read.tzinfo else read.replace(tzinfo=UTC)
    return Moment(text, aware.timestamp(), precision, read.tzinfo is None)


def moments_in(text: str) -> Iterator[Moment]:
    return filter(None, map(moment_of, WRITTEN.findall(text)))


def in_words(distance: Distance) -> str:
    """`now+7d`, or `today-1d` for a date."""
    left, parts = abs(distance.seconds), []
    for unit, size in (("d", DAY), ("h", 3600), ("m", 60), ("s", 1)):
        count, left = divmod(left, size)
        parts += [f"{count}{unit}"] if count else []
    sign = "-" if distance.seconds < 0 else "+" if parts else ""
    return f"<{'today' if distance.precision == DAY else 'now'}{sign}{''.join(parts)}>"


def _roundest(least: float, most: float) -> tuple[int, int]:
    """The largest unit that has a multiple in the span, and that multiple."""
    for unit in _ROUND:
        lowest, highest = -int(-least // unit), int(most // unit)
        if lowest <= highest:
            return unit, min(max(0, lowest), highest) * unit
    return 0, round(least)


def _months_on(clock: float, months: int) -> int:
    """In seconds: a month on from 31 January is 28 days."""
    today = datetime.fromtimestamp(clock, UTC).date()
    year, month = divmod(today.year * 12 + today.month - 1 + months, 12)
    if not 1 <= year <= 9999:
        return 0
    day = min(today.day, calendar.monthrange(year, month + 1)[1])
    return (today.replace(year, month + 1, day) - today).days * DAY
