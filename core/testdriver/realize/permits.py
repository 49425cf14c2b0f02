"""Which writes may go where a page's words leave doubt: those that are like the one sent before."""

import re
from dataclasses import dataclass

from testdriver.evidence.surface import Move
from testdriver.realize.aim import Aim
from testdriver.realize.brief import Brief
from testdriver.realize.payloads import says_which, steady
from testdriver.realize.traffic import Sent


@dataclass(frozen=True)
class OldWrite:
    """The permits go from the strictest to the mildest."""

    move: Move
    brief: Brief
    aim: Aim

    @property
    def is_known(self) -> bool:
        """Not so for a path that was remembered before requests' values were."""
        return bool(self.move.writes and self.move.place)

    def is_repeated_by(self, sent: Sent) -> bool:
        """The same address, with every value in the same field."""
        return self._has_its_address(sent) and set(self.move.carries) <= self._carried(sent)

    def is_like(self, sent: Sent) -> bool:
        """The same address with no field saying otherwise, or one that says the goal's verb."""
        if self._has_its_address(sent):
            now = self._carried(sent)
            fields = {pair.partition("=")[0] for pair in now}
            changed = (pair.partition("=") for pair in set(self.move.carries) - now)
            return not any(key in fields and not value.isdigit() for key, _, value in changed)
        return self.aim.is_named_by(sent.path)

    def is_akin_to(self, sent: Sent) -> bool:
        """Or any address that is given the same things."""
        if self._has_its_address(sent) or self.is_like(sent):
            return self.is_like(sent)
        old = [pair for pair in self.move.carries if says_which(pair)]
        new = {pair.partition("=")[2] for pair in self._carried(sent)}
        wanted = {pair.partition("=")[2] for pair in old} | _arguments_in(self.move.writes)
        return wanted <= new | _arguments_in((sent.route(self.brief.public),))

    def _has_its_address(self, sent: Sent) -> bool:
        return _unversioned(sent.route(self.brief.public)) in map(_unversioned, self.move.writes)

    def _carried(self, sent: Sent) -> set[str]:
        return set(steady(sent.payload, self.brief.public))


def _arguments_in(routes: tuple[str, ...]) -> set[str]:
    return set(re.findall(r"\{[\w.]+\}", " ".join(routes[:1])))


def _unversioned(route: str) -> str:
    return re.sub(r"/(api|v\d+)(?=/)", "", route).rstrip("/")
