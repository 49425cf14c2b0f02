"""What a baseline's two runs have shown to differ from run to run (rule 13)."""

from typing import Literal

from testdriver.evidence.record import Record


class Distance(Record):
    """How far a time or a date lies from the run's clock."""

    seconds: int = 0
    precision: int = 1  # in seconds: 60 for minutes, and 86,400 for a date
    months: int | None = None  # where it may as well be whole months
    zone: Literal["UTC", "local", "either"] = "either"  # of a time that names none
    time_of_day: str = ""  # where only the date follows the clock
    or_exactly: str = ""  # two runs on one day cannot tell a fixed date from one that moves


class Noise(Record):
    place: str  # as in a mask
    kind: Literal["uuid", "token", "time", "restless", "left out"]
    keys: bool = False  # it is the keys at that place, not the value
    pattern: str = ""  # a token's shape
    distances: tuple[Distance, ...] = ()
    from_start: bool = False  # at step 0 too; otherwise what is there stays exact
    steady: tuple[str, ...] = ()  # digests of the values that both runs had, which stay exact
