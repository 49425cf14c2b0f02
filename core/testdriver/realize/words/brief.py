"""All that the realizer is told (rule 1): a goal, its arguments, and where to begin."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePath
from typing import Any, Literal

from testdriver.evidence.redaction import is_secret
from testdriver.realize.text import (
    Naming,
    fit,
    fold,
    is_date,
    is_spelled_by,
    without_its_number,
    words,
)
from testdriver.realize.words import lexicon, verbs
from testdriver.realize.words.arguments import spread, start_path

SURE = 0.85  # a fit below this leaves words unexplained: "Plan B" is not surely "Plan"
_SEEN = 0.3
_FORBIDDEN = re.compile(r"(?i),? (but |and )?(don[’']t|do not|never|without) [^,;{]*(?=[,;]|$)")
_ADVERBS = "permanently|temporarily|immediately|manually|completely|fully|finally|please|then|now"
_OPENING = re.compile(
    rf"(?i)^((in|on|under|from|at|as|within)\b[^,]*,|\{{[^:]*:|({_ADVERBS})\b,?)\s*"
)
_IDIOMS = (
    (r"(set up(?= an? )|(log|file|open)(?= an? new ))", "Create"),
    (r"make(?= (the )?(\w+ )?(?<! a )(?<! an )(?<! new )\{\w+\} (an?|the|\{))", "Set"),
    (r"(leave|drop|put)(?= (an?|the) (\w+ )?(comment|note|reply|review|message|remark)\b)", "Add"),
    (r"(start|open|begin|draft|set up)(?= an? [\w -]+ (called|named|titled) )", "Create"),
    (r"(put|place)(?= [^,]*\} (in|into|onto) )", "Add"),
    (r"take (.*) out of (?:service|use)\b", r"Disable \1"),
    (r"(?:move|send) (.*) (?:in)?to (?:the )?(?:trash|bin)$", r"Trash \1"),
    (r"(?:move|send) (.*) (?:in)?to (?:the )?archive$", r"Archive \1"),
)


@dataclass(frozen=True)
class Slot:
    """A value that has to reach the app: typed, chosen, or picked out by its row or page."""

    name: str
    value: str
    kind: Literal["text", "file", "flag", "secret"] = "text"
    cues: frozenset[str] = frozenset()  # words that its field may be labelled with
    spellings: tuple[str, ...] = ()
    company: frozenset[str] = frozenset()  # the words of the goal and the other arguments
    is_new: bool = False  # the goal gives it to something: "change … to {it}", "create a … {it}"
    exists: bool = False  # the goal refers to it: "the page {it}"
    qualifies: bool = False  # it says which one is meant: "approve the {it} request"
    receives: bool = False  # something is handed to it: "assign … to {it}"

    @cached_property
    def describes(self) -> bool:
        """Other things may have this value too, so a row that merely shows it is not its row."""
        is_a_property = bool(self.topics & {"access", *lexicon.properties()})
        return self.is_new or (is_a_property and not self.qualifies)

    @cached_property
    def family(self) -> str | None:
        """Set for a level, such as "read". A group that is named "readers" is no level."""
        is_thing = lexicon.means("topics", self.name) - {"access"}
        is_level = not is_thing and not lexicon.read("values", self.value).rest
        return lexicon.value_family(self.value) if is_level else None

    @cached_property
    def topics(self) -> frozenset[str]:
        implied = {"access"} if self.family else {"person"} if "@" in self.value else set()
        implied = {"date"} if is_date(self.value) else implied
        named = lexicon.means("topics", self.name) or lexicon.means("topics", " ".join(self.cues))
        return (named - {"body"} if self.exists else named) | implied

    @property
    def may_gain_a_surname(self) -> bool:
        return "person" in self.topics and " " not in self.value

    def contradicts(self, text: str) -> bool:
        if self.family is None or any(fold(text) == fold(s) for s in self.spellings):
            return False
        return lexicon.value_family(text) not in (None, self.family)

    def named_by(self, text: str) -> float:
        """How surely `text` names this value itself."""
        if self.kind != "text" or not text or self.contradicts(text):
            return 0
        best = max(fit(text, spelling) for spelling in (self.value, *self.spellings))
        if _SEEN < best < SURE:
            spare = lexicon.unknown_words(text, "acts", "steering", "topics")
            spare = (spare | set(filter(lexicon.may_rename, words(text)))) - self.company
            if not spare - {word for s in (self.value, *self.spellings) for word in words(s)}:
                return SURE
        return best

    def naming(self, text: str, *, in_a_label: bool = False) -> Naming | None:
        """A label may put commands and the goal's words around a name: "Edit the page Plan"."""
        best = max(fit(without_its_number(text), each) for each in (self.value, *self.spellings))
        if not best:
            return Naming.EXACT if is_spelled_by(text, self.value) else None
        around = set(words(text)) - self.company - lexicon.FILLER
        is_framed = in_a_label and not any(
            lexicon.may_rename(word) or lexicon.unknown_words(word, "acts", "steering")
            for word in around
        )
        if best == 1 or is_framed or (best > SURE and "person" in self.topics):
            return Naming.EXACT
        return Naming.APART if best > SURE else Naming.NEAR

    def says_more(self, text: str) -> bool:
        """ "Plan (old)" may be another thing than "Plan". "Open Plan" is not."""
        spare = lexicon.unknown_words(text, "acts", "steering", "topics") - self.company
        return 0 < self.named_by(text) < 1 and bool(spare)

    def meant_by(self, text: str) -> float:
        """Also takes another word for it: "Can view" for "read"."""
        same_family = self.family and lexicon.value_family(text) == self.family
        spare = len(lexicon.unknown_words(text, "values"))
        return max(self.named_by(text), SURE + 0.03 - min(spare, 3) * 0.01 if same_family else 0)


@dataclass(frozen=True, eq=False)
class Brief:
    goal: str
    arguments: Mapping[str, Any] = field(default_factory=dict)
    start: str = "/"
    vocabulary: Mapping[str, str | Sequence[str]] = field(default_factory=dict)
    password: str = ""  # the actor's own, for a step that asks for it again

    @cached_property
    def wish(self) -> str:
        """The goal without what it forbids: "but don't delete it" allows no Delete."""
        return _FORBIDDEN.sub("", self.goal)

    @property
    def opening(self) -> str:
        return _OPENING.sub("", self.wish)

    @cached_property
    def command(self) -> str:
        """From its verb on: "Under Security, set up a role" is "Create a role"."""
        command = self.opening
        for idiom, plainly in _IDIOMS:
            command = re.sub(f"(?i)^{idiom}", plainly, command)
        return command

    @cached_property
    def slots(self) -> dict[str, Slot]:
        single = spread(self.arguments)
        company = frozenset(words(f"{self.goal} {' '.join(map(str, single.values()))}"))
        return {name: self._slot(name, value, company) for name, value in single.items()}

    @cached_property
    def public(self) -> dict[str, str]:
        """The values that may be looked for in a page's text."""
        return {name: slot.value for name, slot in self.slots.items() if slot.kind == "text"}

    @cached_property
    def values(self) -> dict[str, str]:
        own = {"@password": self.password} if self.password else {}
        return own | {name: slot.value for name, slot in self.slots.items()}

    @property
    def start_path(self) -> str:
        return start_path(self.start, self.values)

    def spellings(self, word: str) -> tuple[str, ...]:
        found = (v for key, v in self.vocabulary.items() if words(key) == words(word))
        return tuple(s for v in found for s in ([v] if isinstance(v, str) else v))

    def _slot(self, name: str, value: Any, company: frozenset[str]) -> Slot:
        base = name.partition(".")[0]
        kind: Literal["text", "file", "flag", "secret"] = "text"
        if isinstance(value, PurePath):
            kind = "file"
        elif isinstance(value, bool):
            kind = "flag"
        elif is_secret(str(value)):
            kind = "secret"
        beside = re.search(rf"(\w+[^\w{{}}]*)?\{{{re.escape(base)}\}}(\s+\w+\s*$)?", self.goal)
        neighbours = [w for w in (beside.groups() if beside else ()) if w]
        if beside and beside.start() == 0:  # that word is the goal's verb
            neighbours = neighbours[1:] if beside[1] else neighbours
        cues = frozenset(words(" ".join([base, *neighbours, *self.spellings(base)])))
        acts = lexicon.means("acts", self.command.partition(" ")[0])
        if re.search(rf"\bto \W?\{{{re.escape(base)}\}}", self.command):
            cues |= lexicon.receivers(acts | {"assign"} if "transfer" in acts else acts)
        spellings = self.spellings(str(value))
        exists = self._is_referred_to(base)
        is_new = not exists and self._is_new(base)
        if is_new and words(base) == (verbs.creation_of(self.command, acts),):
            cues |= frozenset(words("name title"))  # "Create a group {group}"
        cues -= lexicon.FILLER
        follows = re.search(rf"\}}.* to (the \w+ )?\W?\{{{re.escape(base)}\}}", self.command)
        slot = Slot(name, str(value), kind, cues, spellings, company, is_new, exists)
        receives = bool(follows and acts & {"assign", "transfer"}) and "person" in slot.topics
        return replace(slot, qualifies=self._qualifies(base), receives=receives)

    def _is_referred_to(self, name: str) -> bool:
        is_text = "body" in lexicon.means("topics", name)
        if is_text and re.search(rf"\b(on|of) \{{{re.escape(name)}\}}", self.command):
            return True  # a comment on a note
        found = re.search(rf"\bthe (\w+(?: \w+)?) \W?\{{{re.escape(name)}\}}", self.command)
        if not found or set(words(found[1])) & lexicon.FILLER:
            return False
        if lexicon.means("topics", found[1]) & {"title", "body", *lexicon.properties()}:
            return False
        verb, *between = self.command[: found.start()].split() or [""]
        if between:
            return between[-1] not in ("with", "and", "as") and not between[-1].endswith(",")
        is_put_somewhere = re.match(r"\W? (to|into|as) ", self.command[found.end() :])
        return bool(is_put_somewhere) or "create" not in lexicon.means("acts", verb)

    def _qualifies(self, name: str) -> bool:
        acts = lexicon.means("acts", self.command.partition(" ")[0])
        decides = lexicon.is_destructive(acts - {"transfer", "pay"}) or acts == {"approve"}
        decides = decides or bool(re.match(r"(?i)(take|turn) .*\b(off|out|down)\b", self.command))
        placed = rf"(?<!with the )(?<!as the )(?<!to the )\{{{re.escape(name)}\}} (?!as\b)\w"
        dated = rf"\b(on|of) \{{{re.escape(name)}\}}"
        return decides and bool(re.search(f"{placed}|{dated}", self.command))

    def _is_new(self, name: str) -> bool:
        verb, _, rest = self.command.partition(" ")
        acts = lexicon.means("acts", verb)
        if re.search(rf"\bnew \w+ \W?\{{{re.escape(name)}\}}", rest):
            return True
        if "create" in acts:
            return acts == {"create"} or bool(re.match(r"(an?|new)\b", rest))
        return "edit" in acts and bool(re.search(rf"\bto \W?\{{{re.escape(name)}\}}", rest))
