"""What a goal means, and so what a control's words allow: the guards against a wrong write."""

import re
from dataclasses import dataclass

from testdriver.realize import lexicon
from testdriver.realize.brief import Brief
from testdriver.realize.text import fit, fold, template, without_placeholders, words
from testdriver.realize.view import Control

_HARMLESS = frozenset({"edit"})  # "Update" or "Change" can finish any action


@dataclass(frozen=True)
class Stance:
    names_it: bool = False  # it says the goal's verb, or a word of the same meaning
    commits: bool = False  # "Save", "OK"
    advances: bool = False  # "Next"
    spare: int = 0  # words that the goal does not account for
    objection: str = ""  # why it must not be what writes
    dangerous: bool = False  # not to be pressed at all, even with writes held back

    @property
    def plain(self) -> bool:
        return (self.names_it or self.commits) and not self.spare and not self.objection


class Aim:
    def __init__(self, brief: Brief) -> None:
        self._brief = brief
        self.text = without_placeholders(brief.goal)
        self.words = frozenset(words(self.text)) - lexicon.FILLER
        self.verb = next(iter(words(self.text)), "")
        self.acts = self._acts()
        self.takes_away = lexicon.is_destructive(self.acts)
        self.topics = lexicon.means("topics", self.text).union(
            *(slot.topics for slot in brief.slots.values()),
            {"access", "person"} if self.acts & {"grant", "revoke"} else (),
        )
        known = [key for key in brief.vocabulary if set(words(key)) <= set(words(self.text))]
        verbs = [key for key in known if self.verb in words(key)]
        self._verb_spellings = [s for key in verbs for s in brief.spellings(key)]
        self.spellings = [s for key in known for s in brief.spellings(key)]

    def stance(self, control: Control, remembered: str = "", *, confirming: bool = False) -> Stance:
        """`remembered` is the name that the control had: its words are vouched for."""
        said = self.said_by(control)
        if any(fit(said, spelling) == 1 for spelling in self._verb_spellings):
            return Stance(names_it=True)
        vouched = without_placeholders(remembered)
        phrases = lexicon.read("acts", said).phrases
        names_it = (
            any(phrase & self.acts for phrase in phrases)
            or (
                self.verb in words(said)
                and not any(p & lexicon.opposites(self.acts) for p in phrases)
            )
            or any(fit(said, spelling) for spelling in self._verb_spellings)
        )
        foreign = self._foreign(said, vouched, confirming)
        spare = self._spare(said, vouched) if self.has_words(control) else 0
        objection, dangerous = "", False
        if foreign:
            objection = f"it means {' or '.join(sorted(foreign[0]))}"
            dangerous = any(map(lexicon.is_destructive, foreign))
        elif lexicon.steers(said, "bulk") and not lexicon.steers(f"{self.text} {vouched}", "bulk"):
            objection, dangerous = "it acts on everything or everyone", names_it
        elif names_it and self._takes_more(said, vouched):
            objection, dangerous = "it takes away more than the goal names", True
        elif _backs_out(said, names_it and self.has_words(control)) and not _backs_out(
            vouched, False
        ):
            objection = "it backs out"
        elif wrong := [s for s in self._brief.slots.values() if names_it and s.contradicts(said)]:
            objection = f"it does not say {wrong[0].value}"
        return Stance(
            names_it,
            lexicon.steers(said, "commit"),
            lexicon.steers(said, "next"),
            spare,
            objection,
            dangerous,
        )

    def objects_to(self, text: str, remembered: str = "") -> bool:
        """Whether a heading or a label says that its form is for something else."""
        said = self._without_values(text)
        phrases = lexicon.read("acts", said).phrases
        harmful = lexicon.opposites(self.acts) | {"transfer", "block", "request", "copy", "move"}
        foreign = self._foreign(said, remembered, False)
        ours = any(phrase & self.acts for phrase in phrases) and len(foreign) < len(phrases)
        wrong = [p for p in foreign if p & harmful or lexicon.is_destructive(p)]
        return bool(wrong) and not (ours and all(p & lexicon.opposites(self.acts) for p in wrong))

    def is_named_by(self, path: str) -> bool:
        """Whether a request's address ends in the goal's verb and says nothing more."""
        last = path.rstrip("/").rpartition("/")[2]
        return len(words(last)) == 1 and bool(lexicon.means("acts", last) & self.acts)

    def said_by(self, control: Control) -> str:
        """Its words without the arguments. An icon speaks through its class names."""
        if self.has_words(control) or (control.name and lexicon.is_mark(control.name)):
            drawn = control.rows and not control.text and words(control.name)[:1] == words("close")
            if (drawn or lexicon.is_close_mark(control.name)) and self._bound_to_a_row(control):
                return "remove"  # a cross on a chip or in a row
            return self._without_values(control.name)
        said = f"{control.hint} {control.test_id} {control.id}"
        crossed = {"close", "time", "x", "xmark"} & set(words(said))
        return "remove" if crossed and self._bound_to_a_row(control) else said

    @staticmethod
    def has_words(control: Control) -> bool:
        return bool(re.search(r"[^\W\d_]{2}|[\u3040-\u9fff]", control.name))

    def _bound_to_a_row(self, control: Control) -> bool:
        return any(control.row_fit(value) > 0.8 for value in self._brief.public.values())

    def _without_values(self, text: str) -> str:
        addressless = re.sub(r"\S+@\S+", " ", text)  # nothing in "ann@pay.test" is a verb
        return without_placeholders(template(addressless, self._brief.public))

    def _acts(self) -> frozenset[str]:
        opening = " ".join(self.text.split()[:4])
        phrases = lexicon.read("acts", opening).phrases
        acts = phrases[0] if phrases else frozenset()
        about_access = "access" in lexicon.means("topics", self.text)
        if acts >= {"grant", "create"} and (
            about_access or re.match(r"\w+ \{\w+\} (to|as)\b", self._brief.goal)
        ):
            return acts - {"create"}  # something that exists is put on a list
        if acts >= {"revoke", "delete"} and (about_access or "from" in words(self.text)):
            return acts - {"delete"}  # taking someone off a list must never delete them
        return acts | {"revoke"} if "delete" in acts and about_access else acts

    def _foreign(self, said: str, vouched: str, confirming: bool) -> list[frozenset[str]]:
        allowed = self.acts | _HARMLESS | lexicon.means("acts", vouched)
        later = lexicon.read("acts", self.text).phrases[bool(self.acts) :]
        allowed |= frozenset().union(*later) - lexicon.opposites(self.acts)
        if vouched:
            allowed |= lexicon.kindred(self.acts)
        if self.acts & {"grant", "comment", "message", "upload"}:
            allowed |= {"create"}
        if confirming:
            allowed |= {"approve", "delete"} if "revoke" in self.acts else {"approve"}
        phrases = lexicon.read("acts", said).phrases
        if "revoke" in self.acts and phrases and "revoke" in phrases[0]:
            allowed |= {"grant"}  # then it is a noun: "Remove share", "Withdraw invite"
        level = any(slot.family for slot in self._brief.slots.values())
        if level and lexicon.value_family(said):
            allowed |= {"create"}  # "write" is a level here
        return [phrase for phrase in phrases if not phrase & allowed]

    def _spare(self, said: str, vouched: str) -> int:
        known = self.words | set(words(f"{vouched} {' '.join(self.spellings)}"))
        spare = lexicon.unknown_words(said, "acts", "steering", "topics", "values") - known
        specific = lexicon.means("topics", said) & {"group", "body", "task", *lexicon.properties()}
        other = specific - self.topics - lexicon.means("topics", vouched)
        kin = lexicon.means("acts", said) & lexicon.kindred(self.acts)
        ours = lexicon.means("acts", said) & (self.acts | lexicon.means("acts", vouched))
        return len(spare) + bool(other) + bool(kin and not ours)

    @property
    def _is_about_a_person(self) -> bool:
        """ "Suspend {who}" is about their account. "Disable alerts for {who}" is not."""
        bare = all(lexicon.means("topics", word) == {"person"} for word in self.words - {self.verb})
        return bare and self.topics == {"person"} and bool(self.acts & {"disable", "lock", "block"})

    def _takes_more(self, said: str, vouched: str) -> bool:
        """ "Remove document" is not "Remove from document", and "Remove account" is neither."""
        if not self.takes_away:
            return False
        ours = lexicon.means("topics", f"{self.text} {vouched} {' '.join(self.spellings)}")
        if "whole" in lexicon.means("topics", said) - ours:
            return not (self._is_about_a_person and "account" in words(said))
        direct = lexicon.means(
            "topics", re.split(r"\b(?:from|to|with|for|on|de|du|von|aus)\b", fold(said))[0]
        )
        things = direct & {"item", "group"} - lexicon.means("topics", vouched)
        return bool(things) and self.acts == {"revoke"} and not direct & {"access", "person"}


def _backs_out(said: str, names_it: bool) -> bool:
    steering = lexicon.read("steering", said).phrases
    if not steering or "cancel" not in steering[0]:
        return False
    return not names_it or words(said)[:1] in (("dont",), ("do",), ("keep",))
