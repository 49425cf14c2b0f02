"""Which writes may go where a page's words leave doubt: those that are like the one sent before."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from testdriver.evidence.surface import Move
from testdriver.realize import lexicon
from testdriver.realize.aim import Aim
from testdriver.realize.brief import Brief, Slot
from testdriver.realize.payloads import says_which, steady
from testdriver.realize.targets import Match
from testdriver.realize.text import fold, without_placeholders, words
from testdriver.realize.traffic import Permit, Sent, everything

_PEOPLE = frozenset({"person", "access", "group"})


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

    def permit_for(self, match: Match, *, is_plain: bool) -> Permit:
        """For a remembered control. `is_plain` when its new words say what the old ones did."""
        if match.exact or match.identified or (is_plain and not self.is_known):
            return everything
        return self.is_not_belied_by if is_plain else self.is_like

    def is_all_that(self, sent: Sent) -> bool:
        """The old request, and no field more."""
        return self._has_its_address(sent) and set(self.move.carries) == self._carried(sent)

    def is_repeated_by(self, sent: Sent) -> bool:
        """Every value in the same field, to the same address or to one that ends as it did."""
        if self._has_its_address(sent):
            return self._owed_by(sent) <= self._carried(sent)
        fields = {pair for pair in self.move.carries if not pair.startswith("/=")}
        ending = _ending(sent.route(self.brief.public))
        is_moved = ending in map(_ending, self.move.writes) and not self._is_about_another(sent)
        if fields:
            return is_moved and fields <= self._carried(sent)
        # An id and a last word are too little for a loss: /teams/1/delete ends as /users/1/delete.
        says_enough = not (self.aim.takes_away or sent.route({}).endswith("*"))
        return is_moved and says_enough and self._has_only_moved(sent)

    def is_like(self, sent: Sent) -> bool:
        """The same address with no field saying otherwise, or one that says the goal's verb."""
        if self._has_its_address(sent):
            now = self._carried(sent)
            fields = {pair.partition("=")[0] for pair in now}
            changed = (pair.partition("=") for pair in self._owed_by(sent) - now)
            return not any(key in fields and not value.isdigit() for key, _, value in changed)
        return self.aim.is_named_by(sent.ending) or self._has_only_moved(sent)

    def is_akin_to(self, sent: Sent) -> bool:
        """Or any address that is given the same things."""
        if self._has_its_address(sent) or self.is_like(sent):
            return self.is_like(sent)
        old = [pair for pair in self.move.carries if says_which(pair)]
        new = {pair.partition("=")[2] for pair in self._carried(sent)}
        wanted = {pair.partition("=")[2] for pair in old} | _arguments_in(self.move.writes)
        return self.is_not_belied_by(sent) and wanted <= new | _arguments_in(
            (sent.route(self.brief.public),)
        )

    def is_not_belied_by(self, sent: Sent) -> bool:
        """Any address, short of one that goes on from the thing to some other part of it."""
        _, _, rest = sent.route(self.brief.public).partition("/*/")
        ours = self.aim.topics | lexicon.means("topics", " ".join(self.move.writes))
        ours |= {"item", "status", "title"} | ({"person", "access"} if ours & _PEOPLE else set())
        return lexicon.means("topics", without_placeholders(rest)) <= ours

    @property
    def ids(self) -> set[str]:
        """The small ids by which the old request said which things it meant."""
        pairs = (pair.partition("=") for pair in self.move.carries)
        return {v for key, _, v in pairs if v.isdigit() and words(key)[-1:] in ((), ("id",))}

    @property
    def _owners(self) -> dict[str, Slot]:
        """For each field that carried an argument, which one."""
        pairs = (pair.partition("=") for pair in self.move.carries)
        return {key: slot for key, _, v in pairs if (slot := self.brief.slots.get(v[1:-1]))}

    def about_the_same_things(self, permit: Permit) -> Permit:
        """As `permit`, where a name on the way only nearly matched."""
        if not self.ids:
            return permit
        return lambda sent: permit(sent) and not self._is_about_another(sent)

    def in_the_same_fields(self, permit: Permit) -> Permit:
        """As `permit`, unless an argument's old field now carries something that belies it."""
        owners = self._owners

        def is_belied(key: str, slot: Slot, sent: Sent) -> bool:
            now = [value for name, value in sent.payload if name == key]
            if not now or any(slot.meant_by(value) for value in now):
                return False
            has_moved = any(value == slot.value for _, value in sent.payload)
            is_an_id = all(re.fullmatch(r"\S+", value) for value in now)
            is_a_number = all(map(str.isdigit, now))
            is_anothers = any(other.value in now for other in owners.values() if not is_a_number)
            return any(map(slot.contradicts, now)) or is_anothers or (has_moved and not is_an_id)

        def decide(sent: Sent) -> bool:
            return permit(sent) and not any(is_belied(*owned, sent) for owned in owners.items())

        return decide if owners else permit

    def about_no_neighbour(self, row: Iterable[str], permit: Permit) -> Permit:
        """As `permit`, unless an argument's field carries another name from the row that was used.

        Ann's row is not Bob's for saying that he invited her.
        """
        owners = self._owners
        names = {fold(piece) for piece in row if any(map(str.isalpha, piece))}

        def is_belied(key: str, slot: Slot, sent: Sent) -> bool:
            now = [value for name, value in sent.payload if name == key]
            return not any(map(slot.meant_by, now)) and not names.isdisjoint(map(fold, now))

        def decide(sent: Sent) -> bool:
            return permit(sent) and not any(is_belied(*owned, sent) for owned in owners.items())

        return decide if owners and len(names) > 1 else permit

    def with_what_was_typed(self, names: Iterable[str], permit: Permit) -> Permit:
        """As `permit`, unless it leaves behind a text that the old request carried."""
        carried = {pair.partition("=")[2] for pair in self.move.carries}
        texts = [self.brief.public[name] for name in names if f"{{{name}}}" in carried]

        def decide(sent: Sent) -> bool:
            said = " ".join((sent.path, *(value for _, value in sent.payload)))
            return permit(sent) and all(text in said for text in texts)

        return decide if texts else permit

    def making_a_new_one(self, permit: Permit) -> Permit:
        """As `permit`, unless it changes a thing that exists, where the old request made one."""
        if not self.is_known or self.aim.acts != {"create"} or any(map(_edits, self.move.writes)):
            return permit
        return lambda sent: permit(sent) and not _edits(sent.route({}))

    def _is_about_another(self, sent: Sent) -> bool:
        said = " ".join((sent.path, *(value for _, value in sent.payload if len(value) < 20)))
        numbers = set(re.findall(r"(?<!\bv)\d+", said))
        return bool(numbers) and not self.ids <= numbers

    def leaving_out(self, ids: set[str], permit: Permit) -> Permit:
        """As `permit`, unless it names one of these things and the old request did not."""
        foreign = ids - {pair.partition("=")[2] for pair in self.move.carries}
        if not foreign:
            return permit
        return lambda sent: permit(sent) and foreign.isdisjoint(v for _, v in sent.payload)

    def _has_only_moved(self, sent: Sent) -> bool:
        """As from `DELETE /tasks/7` to `DELETE /work/items/7`."""

        def outline(route: str) -> tuple[str, str]:
            return route.partition(" ")[0], route.rpartition("*")[2]

        def values(pairs: Iterable[str]) -> list[str]:
            return sorted(pair.partition("=")[2] for pair in pairs)

        now = sent.route(self.brief.public)
        has_an_id = any(pair.startswith("/=") for pair in self.move.carries)
        alike = has_an_id and outline(now) in map(outline, self.move.writes)
        return alike and values(self.move.carries) == values(self._carried(sent))

    def _has_its_address(self, sent: Sent) -> bool:
        return _unversioned(sent.route(self.brief.public)) in map(_unversioned, self.move.writes)

    def _owed_by(self, sent: Sent) -> set[str]:
        """A plain button sends its own label, which may have been reworded or translated."""
        label = self.move.target.name if self.move.target else ""
        keys = (key for key, value in sent.payload if _only_saves(label) and _only_saves(value))
        return set(self.move.carries) - {f"{key}={label}" for key in keys}

    def _carried(self, sent: Sent) -> set[str]:
        return set(steady(sent.payload, self.brief.public))


def _only_saves(label: str) -> bool:
    acts = lexicon.read("acts", label).phrases
    saves = all(phrase & {"create", "edit"} for phrase in acts)
    return saves and (bool(acts) or lexicon.steers(label, "commit"))


def _edits(route: str) -> bool:
    method, _, path = route.partition(" ")
    _, has_an_id, rest = path.rpartition("*")
    says_so = lexicon.means("acts", rest) == {"edit"} or (method == "PATCH" and not words(rest))
    return bool(has_an_id) and says_so


def _arguments_in(routes: tuple[str, ...]) -> set[str]:
    return set(re.findall(r"\{[\w.]+\}", " ".join(routes[:1])))


def _unversioned(route: str) -> str:
    return re.sub(r"/(api|v\d+)(?=/)", "", route).rstrip("/")


def _ending(route: str) -> tuple[str, ...]:
    """`POST /tickets/*/message` ends as `POST /v2/conversations/*/messages` does."""
    method, _, path = route.partition(" ")
    return method, *words(without_placeholders(path))[-1:]
