"""What a label says, given the goal."""

import re
from dataclasses import dataclass
from functools import cache

from testdriver.realize.text import fit, fold, template, without_placeholders, words
from testdriver.realize.words import lexicon, verbs
from testdriver.realize.words.brief import Brief

# An app may call by these whatever takes nothing away: to book a room is "New", or "Request".
_GENERAL = frozenset({"create", "grant", "assign", "request", "upload"})
_MAKING = words("new create")
_LOOKING = frozenset(words("edit search find filter select view show"))
_FOR_GOOD = frozenset(words("permanently permanent forever definitively irreversibly"))
_ASIDE = re.compile(r"\b(giving|adding|leaving|making)\b")
_WHAT_IS_TICKED = re.compile(r"\b(selected|checked|marked) (item|entr|record)\w*")
_JOINED = re.compile(r"(?i)[&+,/]|\b(and|then|or|und|et|y)\b")


@dataclass(frozen=True)
class Stance:
    names_it: bool = False  # it says the goal's verb, or a word of the same meaning
    commits: bool = False  # "Save", "OK"
    advances: bool = False  # "Next"
    spare: int = 0  # words that the goal does not account for
    objection: str = ""  # how it says something else
    against: bool = False  # and that rules out even the old request
    dangerous: bool = False  # not to be pressed at all
    backs_out: bool = False

    @property
    def plain(self) -> bool:
        return (self.names_it or self.commits) and not self.spare and not self.objection


WAY_BACK = Stance(objection="it backs out", against=True, backs_out=True)


class Aim:
    def __init__(self, brief: Brief) -> None:
        self._brief = brief
        self.text = without_placeholders(brief.command)
        self.words = frozenset(words(without_placeholders(brief.wish))) - lexicon.FILLER
        self.words |= _FOR_GOOD if self.words & _FOR_GOOD else frozenset()
        self.verb = next(iter(words(self.text)), "")
        self._head = verbs.head_of(self.text)
        self._new_state = _after_as(words(self.text))
        marked = " ".join(self._new_state) if self.verb == "mark" else ""
        self._its_verbs = frozenset(words(" ".join(verbs.commands_for(marked))))
        self.acts = verbs.acts_of(brief.command)
        self.takes_away = lexicon.is_destructive(self.acts - {"transfer", "pay"})
        self.outcome = verbs.outcome_of(self.text, self.acts)
        self.creation = verbs.creation_of(brief.command, self.acts)
        own = lexicon.means("topics", self.text).union(*(s.topics for s in brief.slots.values()))
        self.topics = own | ({"access", "person"} if self.acts & {"grant", "revoke"} else set())
        self.cues = self.words.union(*(slot.cues for slot in brief.slots.values()))
        # A key that is revoked is gone. A person whose access is revoked is not.
        is_a_thing = len(brief.slots) == 1 and not own & {"person", "access"}
        self._kindred = lexicon.kindred(self.acts or frozenset({self.verb}))
        self._kindred |= {"delete"} if self.acts == {"revoke"} and is_a_thing else set()
        known = [key for key in brief.vocabulary if set(words(key)) <= set(words(self.text))]
        self.spellings = [s for key in known for s in brief.spellings(key)]
        self._verb_spellings = [
            s for k in known if self.verb in words(k) for s in brief.spellings(k)
        ]
        self.stance = cache(self._stance)
        self.without_values = cache(self._without_values)

    def is_its_own_verb(self, said: str) -> bool:
        """The very verb or the user's word for it, and nothing that the goal does not say."""
        if any(fit(said, spelling) == 1 for spelling in self._verb_spellings):
            return True
        spoken = set(words(said)) - {"1"}  # "Delete 1 row"
        heads = (self._head, verbs.head_of(without_placeholders(self._brief.opening)))
        rest = spoken - self.cues - lexicon.FILLER - set(words(self._head))
        topics = self.topics - {"item"}
        return (
            any(head and set(words(head)) <= spoken for head in heads)
            and all(
                lexicon.means("topics", w) & topics or lexicon.steers(w, "commit") for w in rest
            )
            and not self.stance(said).objection
        )

    def _stance(self, said: str, remembered: str = "", confirming: bool = False) -> Stance:
        """`remembered` is the name that the control had: its words are vouched for."""
        goal = [
            word for word in words(without_placeholders(self._brief.wish)) if word in self.words
        ]
        is_the_goal = len(goal) > 1 and [w for w in words(said) if w not in lexicon.FILLER] == goal
        if is_the_goal or any(fit(said, spelling) == 1 for spelling in self._verb_spellings):
            return Stance(names_it=True)
        vouched = without_placeholders(remembered)
        names_it = self._names_it(said)
        if self._backs_out(said, names_it) and not self._backs_out(
            vouched, self.is_said_by(vouched)
        ):
            return WAY_BACK
        objection, against, dangerous = self._objection(said, vouched, names_it, confirming)
        advances = lexicon.steers(said, "next") and not said[:1].isdigit()  # "3 Review" is a title
        commits, spare = lexicon.steers(said, "commit"), self._spare(said, vouched)
        return Stance(names_it, commits, advances, spare, objection, against, dangerous)

    def _names_it(self, said: str) -> bool:
        spoken, acts = words(said), lexicon.means("acts", said)
        only_looks = spoken[1:] and spoken[0] in _LOOKING - {self.verb} and "edit" not in self.acts
        if only_looks and not _JOINED.search(said):
            return False  # in "Search comments", the comment is only the object
        state = _after_as(spoken)
        is_another_state = state and self._new_state and state[0] != self._new_state[0]
        is_its_noun = self.is_noun_in(said) or (spoken[1:] == (self.verb,) and not self.takes_away)
        return any(
            (
                acts & self.acts,
                self.verb in spoken
                and not (is_another_state or acts & lexicon.opposites(self.acts)),
                any(fit(said, spelling) for spelling in self._verb_spellings),
                "create" in acts and is_its_noun,  # to "create a shipment" is to ship
                self._new_state and self._new_state in (spoken, state),  # "Close as won"
                len(spoken) == 1 and spoken[0] in self._its_verbs,  # "Receive", for "as received"
                lexicon.steers(said, "abort") and self._is_called_off(spoken),
            )
        )

    def _is_called_off(self, spoken: tuple[str, ...]) -> bool:
        """ "Cancel request" may be what "Withdraw" has become. A bare "Cancel" is not."""
        rest = set(spoken[1:]) - lexicon.FILLER
        return "cancel" in self.acts or ("cancel" in self._kindred and set() < rest <= self.words)

    def _backs_out(self, said: str, names_it: bool) -> bool:
        first, *rest = words(said) or ("",)
        steering = lexicon.read("steering", said).phrases
        if lexicon.steers(said, "skip"):
            return True
        if not steering or "cancel" not in steering[0] or words(said)[:2] == words("no access"):
            return False
        if first in words("close") and self._new_state and self.words.intersection(rest):
            return False  # "Close deal" may ask how it has ended
        if first == "keep":
            return self.takes_away  # "Keep at top" answers no question
        return not names_it or first in ("dont", "do", "no")

    def _objection(
        self, said: str, vouched: str, names_it: bool, confirming: bool
    ) -> tuple[str, bool, bool]:
        """What it says in the goal's place, whether that is against it, and whether harmful."""
        if foreign := self._other_acts(said, vouched, confirming):
            dangerous = any(map(lexicon.is_destructive, foreign))
            against = dangerous or any(acts & lexicon.opposites(self.acts) for acts in foreign)
            return f"it means {' or '.join(sorted(foreign[0]))}", against, dangerous
        if self.is_opposed_by(said, vouched):
            return "it says the opposite", True, False
        if self._makes_what_exists(said) and not self._makes_what_exists(vouched):
            return "it makes another kind of thing", True, False
        if lexicon.steers(said, "bulk") and not lexicon.steers(f"{self.text} {vouched}", "bulk"):
            return "it acts on everything or everyone", True, names_it
        if names_it and self.takes_away and self._takes_more(said, vouched):
            return "it takes away more than the goal names", True, True
        grants = names_it and not lexicon.means("acts", said) == self.acts == {"edit"}  # not "Edit"
        wrong = [s.value for s in self._brief.slots.values() if grants and s.contradicts(said)]
        return (f"it does not say {wrong[0]}", True, False) if wrong else ("", False, False)

    def _makes_what_exists(self, said: str) -> bool:
        """ "New project" is no way to a task in the project that the goal names."""
        first, kind, *_ = (*words(said), "", "")
        makes = first in _MAKING or bool(self.creation and "create" in lexicon.means("acts", first))
        exists = any(slot.exists and kind in slot.cues for slot in self._brief.slots.values())
        return makes and exists and self.creation not in words(said)

    def objects_to(self, text: str, remembered: str = "") -> bool:
        """Whether a heading or a field's label says that its form is for something else."""
        said = self.without_values(text)
        harmful = lexicon.opposites(self.acts) | {"transfer", "block", "copy", "message"}
        is_a_noun = lexicon.means("topics", said) & lexicon.properties()  # "Purchase date"
        last, was = words(said)[-1:], words(remembered)[-1:]
        is_kept = (
            last and was and len(last[0]) > 2 and was[0].startswith(last[0])
        )  # "Transfer ref."
        is_ours = lexicon.means("acts", said) & self.acts or (
            is_kept and not lexicon.means("acts", last[0])
        )
        foreign = [] if is_a_noun or is_ours else self._other_acts(said, remembered, False)
        return any(acts & harmful or lexicon.is_destructive(acts) for acts in foreign)

    def is_opposed_by(self, said: str, remembered: str = "") -> bool:
        """In words that are no act of the lexicon's. A way back is told by other means."""
        if lexicon.steers(said, "cancel") or set(words(self._head)) <= set(words(said)):
            return False
        return any(lexicon.is_contrary(said, ours) for ours in (self._head, remembered))

    def is_done_in(self, said: str) -> bool:
        """ "Checked in" is what comes of "Check in"."""
        verb, *rest = words(self._head) or ("",)
        first, *more = words(said) or ("",)
        is_past = re.fullmatch(rf"{re.escape(verb)}.?ed", first) and more == rest
        return bool(is_past) and not self.acts & {"create", "edit"}

    def is_noun_in(self, said: str) -> bool:
        """ "Shipment" and "Shipping" are nouns of "Ship"."""
        made = re.compile(rf"{re.escape(self.verb)}[el]?(.|ment|a?tion|ion|al|anc)")
        return len(self.verb) > 3 and any(map(made.fullmatch, words(said)))

    def is_said_by(self, text: str) -> bool:
        said = self.without_values(without_placeholders(text))
        return bool(lexicon.means("acts", said) & self.acts) or self.verb in words(said)

    def _without_values(self, text: str) -> str:
        addressless = re.sub(r"\S+@\S+", " ", text)  # nothing in "ann@pay.test" is a verb
        return without_placeholders(template(addressless, self._brief.public))

    def _other_acts(self, said: str, vouched: str, confirming: bool) -> list[frozenset[str]]:
        mentioned = lexicon.may_mean(_ASIDE.sub(" ", self.text.partition(" ")[2]))
        mentioned |= lexicon.may_mean(" ".join(self._brief.public.values())) & {"leave", "pay"}
        # A command that only needed its row has not become "Add". A form's button may have.
        brings = any(s.describes or "body" in s.topics for s in self._brief.slots.values())
        was_a_command = vouched.strip() and not (brings or lexicon.steers(vouched, "commit"))
        if not (self.takes_away or (was_a_command and not self.acts & _GENERAL)):
            mentioned |= _GENERAL
        mentioned |= {"create"} if self._names_it(said) else set()
        mentioned |= {"promote"} if self.verb == "set" else set()  # "Make {who} an admin"
        allowed = self.acts | {"edit"} | self._kindred | lexicon.means("acts", vouched)
        allowed |= mentioned - lexicon.opposites(self.acts)
        if confirming:
            allowed |= {"approve", "delete"} if "revoke" in self.acts else {"approve"}
        if any(slot.family for slot in self._brief.slots.values()) and lexicon.value_family(said):
            allowed |= {"create", "promote", "demote"}  # "write" is a level here
        phrases = lexicon.read("acts", said).phrases
        # After the goal's own verb come nouns: "Request leave", "Remove share".
        leads = phrases and phrases[0] & self.acts - {"edit"} and "to" not in words(said)[1:2]
        is_one_act = leads and not _JOINED.search(said)
        return [] if is_one_act else [phrase for phrase in phrases if not phrase & allowed]

    def _spare(self, said: str, vouched: str) -> int:
        known = self.words | set(words(f"{vouched} {' '.join(self.spellings)} 1")) | self._its_verbs
        spare = lexicon.unknown_words(said, "acts", "steering", "topics", "values") - known
        spare = {word for word in spare if not self.is_noun_in(word)}
        specific = lexicon.means("topics", said) & {"group", "body", "task", *lexicon.properties()}
        other = specific - self.topics - lexicon.means("topics", vouched)
        ours = self.acts | _GENERAL | {"edit"} | lexicon.may_mean(f"{self.text} {vouched}")
        acts = [phrase for phrase in lexicon.read("acts", said).phrases if not phrase & ours]
        return len(spare) + bool(other) + bool(acts and not lexicon.steers(said, "commit"))

    def _takes_more(self, said: str, vouched: str) -> bool:
        """ "Remove document" is not "Remove from document", and "Remove account" is neither."""
        ours = lexicon.means("topics", f"{self.text} {vouched} {' '.join(self.spellings)}")
        if "whole" in lexicon.means("topics", said) - ours:
            # "Suspend {who}" is about their account. "Remove {who}" may not be.
            return not ("person" in self.topics and self.acts & {"disable", "lock", "block"})
        direct = re.split(r"\b(?:from|to|with|for|on|de|du|von|aus)\b", fold(said))[0]
        topics = lexicon.means("topics", _WHAT_IS_TICKED.sub("", direct))
        things = topics & {"item", "group"} - lexicon.means("topics", vouched)
        return bool(things) and self.acts == {"revoke"} and not topics & {"access", "person"}


def _after_as(spoken: tuple[str, ...]) -> tuple[str, ...]:
    return spoken[spoken.index("as") + 1 :] if "as" in spoken else ()
