"""Numbers, dates and times as pages write them. A text that can be read in two ways gives both."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from decimal import Decimal

Day = tuple[int | None, int, int | None]  # a page may leave out the year, or the day

_MONTHS = (
    "jan january januar janv janvier ene enero",
    "feb february februar févr février febrero",
    "mar march mär märz mrz mars marzo",
    "apr april avr avril abr abril",
    "may mai mayo",
    "jun june juni juin junio",
    "jul july juli juil juillet julio",
    "aug august août agosto",
    "sep sept september septembre septiembre",
    "oct october okt oktober octobre octubre",
    "nov november novembre noviembre",
    "dec december dez dezember déc décembre dic diciembre",
)
_NUMBER_OF = {name: number for number, names in enumerate(_MONTHS, 1) for name in names.split()}
_MONTH = rf"(?:{'|'.join(sorted(_NUMBER_OF, key=len, reverse=True))})\b\.?"
_NTH = r"\d\d?(?:st|nd|rd|th|er)?"
WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)"
DATE = (
    rf"(?:\b{WEEKDAY}(?:day)?\b\.?,? )?(?:(?<![\w.])\d{{4}}[-/.]\d\d?[-/.]\d\d?(?!\d)"
    r"|(?<![\w.])\d\d?[-/.]\d\d?[-/.]\d{4}\b|(?<![\w./])\d\d?/\d\d?/\d\d\b|\d{4}年\d\d?月\d\d?日"
    rf"|\b{_NTH}\.?[ -](?:of |de )?{_MONTH}(?:(?:,? | de |-)\d{{4}}\b)?"
    rf"|\b{_MONTH} {_NTH}\b(?!:)(?:,? \d{{4}}\b)?|\b{_MONTH} \d{{4}}\b)"
)
TIME = (
    r"(?:(?<=\d)T|(?<![\w:.]))(?:[01]?\d|2[0-3])"
    r"(?::[0-5]\d(?::[0-5]\d(?:\.\d+)?)?"
    r"(?: ?[ap]\.?m\b\.?|Z\b|\+\d\d:?\d\d)?| ?[ap]\.?m\b\.?)(?!\d)"
)
NUMBER = (
    r"(?:(?<![\w)%])[-−](?=\d))?"
    r"(?:\d{1,3}(?:[,.'’ ]\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)?)"
)
CURRENCIES = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR"}


def numbers_in(text: str) -> frozenset[Decimal]:
    """ "1,234" is either of two."""
    digits = re.sub(r"['’ ]", "", text).replace("−", "-")
    readings = []
    for grouping, point in (",.", ".,"):
        whole = rf"-?(\d+|[1-9]\d{{0,2}}({re.escape(grouping)}\d{{3}})+)"
        if re.fullmatch(rf"{whole}({re.escape(point)}\d+)?", digits):
            readings.append(Decimal(digits.replace(grouping, "").replace(point, ".")))
    return frozenset(readings)


def days_in(text: str) -> frozenset[Day]:
    """03/04/2031 is either of two."""
    return frozenset(day for day in _readings(text.lower()) if _exists(day))


def minute_of(text: str) -> int:
    hour, minute, *_ = (*map(int, re.findall(r"\d+", text)), 0)
    if half := re.search(r"(?i)([ap])\.?m", text):
        hour = hour % 12 + 12 * (half[1].lower() == "p")
    return hour * 60 + minute


def _readings(text: str) -> Iterator[Day]:
    parts = [int(part) for part in re.findall(r"\d+", text)]
    months = [_NUMBER_OF[word] for word in re.findall(r"[^\W\d]+", text) if word in _NUMBER_OF]
    if months:
        year = next((part for part in parts if part > 999), None)
        yield year, months[-1], next((part for part in parts if part <= 999), None)
    elif parts[0] > 999:
        yield parts[0], parts[1], parts[2]
    else:
        year = parts[2] if parts[2] > 999 else 2000 + parts[2]
        yield from ((year, parts[0], parts[1]), (year, parts[1], parts[0]))


def _exists(day: Day) -> bool:
    with suppress(ValueError):
        return bool(date(day[0] or 2000, day[1], 1 if day[2] is None else day[2]))
    return False
