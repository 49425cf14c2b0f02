"""What a control's words allow, given the goal: the guards against a wrong write."""

import re
from dataclasses import dataclass

from testdriver.realize import lexicon
from testdriver.realize.brief import Brief
from testdriver.realize.control import Control
from testdriver.realize.text import fit, fold, template, without_placeholders, words
from testdriver.realize.verbs import acts_of, commands_for, creation_of, head_of, outcome_of

_HARMLESS = frozenset({"edit"})  # "Update" or "Change" can finish any action
_LOOKING = frozenset(words("edit search find filter select view show"))
_FOR_GOOD = frozenset(words("permanently permanent forever definitively irreversibly"))
_ASIDE = re.compile(r"\b(giving|adding|leaving|making)\b")
_JOINED = re.compile(r"(?i)[&+,/]|\b(and|then|or|und|et|y)\b")
_ACCOUNT = frozenset(words("account konto compte cuenta"))
_BRINGS_SOMETHING = re.compile(r"\w+ (an?\b|(the \w+ )?\{\w+\} (to|on|for|as)\b)")
_APPOINTS = re.compile(r"Set (the \w+ )?\{\w+\} (an?|the) ")  # "Make {who} a member"
_SENDS_FOR = re.compile(r"(?i)(submit|send)\b.*\bfor \w")  # "Submit it for approval"
_BACKS_OUT = "it backs out"


@dataclass(frozen=True)
class Stance:
    names_it: bool = False  # it says the goal's verb, or a word of the same meaning
    commits: bool = False  # "Save", "OK"
    advances: bool = False  # "Next"
    spare: int = 0  # words that the goal does not account for
    objection: str = ""  # why it must not be what writes
    dangerous: bool = False  # not to be pressed at all, even with writes held back
    says_more: bool = False  # a second act, as in "Approve and publish"

    @property
    def backs_out(self) -> bool:
        return self.objection == _BACKS_OUT

    @property
    def plain(self) -> bool:
        return (self.names_it or self.commits) and not self.spare and not self.objection


WAY_BACK = Stance(objection=_BACKS_OUT)


class Aim:
    def __init__(self, brief: Brief) -> None:
        self._brief = brief
        self.text = without_placeholders(brief.command)
        self.words = frozenset(words(without_placeholders(brief.wish))) - lexicon.FILLER
        self.words |= _FOR_GOOD if self.words & _FOR_GOOD else frozenset()
        self._in_order = _content(without_placeholders(brief.wish))
        self.verb = next(iter(words(self.text)), "")
        self._head = head_of(self.text)
        self._new_state = _after_as(words(self.text))
        marked = " ".join(self._new_state) if self.verb == "mark" else ""
        self._its_verbs = frozenset(words(" ".join(commands_for(marked))))
        self.acts = acts_of(brief.command)
        self.takes_away = lexicon.is_destructive(self.acts - {"transfer", "pay"})
        self.outcome = outcome_of(self.text, self.acts)
        self.creation = creation_of(brief.command, self.acts)
        self._own_topics = lexicon.means("topics", self.text).union(
            *(slot.topics for slot in brief.slots.values())
        )
        self.topics = self._own_topics.union(
            {"access", "person"} if self.acts & {"grant", "revoke"} else ()
        )
        known = [key for key in brief.vocabulary if set(words(key)) <= set(words(self.text))]
        verbs = [key for key in known if self.verb in words(key)]
        self._verb_spellings = [s for key in verbs for s in brief.spellings(key)]
        self.spellings = [s for key in known for s in brief.spellings(key)]

    def stance(self, control: Control, remembered: str = "", *, confirming: bool = False) -> Stance:
        """`remembered` is the name that the control had: its words are vouched for."""
        said = self.said_by(control)
        is_the_goal = len(self._in_order) > 1 and _content(said) == self._in_order
        if is_the_goal or any(fit(said, spelling) == 1 for spelling in self._verb_spellings):
            return Stance(names_it=True)
        vouched = without_placeholders(remembered)
        phrases = lexicon.read("acts", said).phrases
        names_it = (
            any(phrase & self.acts for phrase in phrases)
            or (
                self.verb in words(said)
                and not self._says_another_state(said)
                and not any(p & lexicon.opposites(self.acts) for p in phrases)
            )
            or any(fit(said, spelling) for spelling in self._verb_spellings)
            or self._is_paraphrased(said)
            or self._says_the_new_state(said)
            or ("cancel" in self.acts and lexicon.steers(said, "abort"))
        )
        names_it = names_it and not self._has_another_verb(said)
        foreign = self._foreign(said, vouched, confirming)
        spare = self._spare(said, vouched) if self.has_words(control) else 0
        if vouched and not names_it and self._calls_it_off(said):
            names_it, spare = True, spare + 1  # so its request has to be the old one
        says_more = bool(vouched and names_it and foreign) and self._is_harmless(said, foreign)
        if says_more:
            foreign, spare = [], spare + 1
        objection, dangerous = "", False
        if foreign:
            objection = f"it means {' or '.join(sorted(foreign[0]))}"
            dangerous = any(map(lexicon.is_destructive, foreign))
        elif self.is_opposed_by(said, vouched):
            objection = "it says the opposite"
        elif lexicon.steers(said, "bulk") and not lexicon.steers(f"{self.text} {vouched}", "bulk"):
            objection, dangerous = "it acts on everything or everyone", names_it
        elif names_it and self._takes_more(said, vouched):
            objection, dangerous = "it takes away more than the goal names", True
        elif self._is_a_way_back(control, said, vouched, names_it):
            objection = _BACKS_OUT
        elif wrong := [s for s in self._brief.slots.values() if names_it and s.contradicts(said)]:
            objection = f"it does not say {wrong[0].value}"
        return Stance(
            names_it,
            lexicon.steers(said, "commit"),
            lexicon.steers(said, "next")
            and not control.name[:1].isdigit(),  # "3 Review" is a title
            spare,
            objection,
            dangerous,
            says_more,
        )

    def objects_to(self, text: str, remembered: str = "") -> bool:
        """Whether a heading or a label says that its form is for something else."""
        said = self.without_values(text)
        phrases = lexicon.read("acts", said).phrases
        harmful = lexicon.opposites(self.acts) | {"transfer", "block", "request", "copy", "move"}
        foreign = self._foreign(said, remembered, False)
        if _asks_for_the_same(said, remembered):
            foreign = [p for p in foreign if p & lexicon.opposites(self.acts)]  # "Purchase date"
        in_values = lexicon.may_mean(" ".join(self._brief.public.values()))
        if lexicon.means("topics", said) & lexicon.properties():  # "Leave type", for "Sick leave"
            foreign = [phrase for phrase in foreign if not phrase & in_values]
        ours = any(phrase & self.acts for phrase in phrases) and len(foreign) < len(phrases)
        wrong = [p for p in foreign if p & harmful or lexicon.is_destructive(p)]
        return bool(wrong) and not (ours and all(p & lexicon.opposites(self.acts) for p in wrong))

    def is_opposed_by(self, said: str, remembered: str = "") -> bool:
        """In words that are no act of the lexicon's. A way back is told by other means."""
        if lexicon.steers(said, "cancel") or set(words(self._head)) <= set(words(said)):
            return False
        return any(lexicon.is_contrary(said, ours) for ours in (self._head, remembered))

    def _is_harmless(self, said: str, others: list[frozenset[str]]) -> bool:
        acts = frozenset().union(*others)
        is_against = lexicon.is_destructive(acts) or acts & lexicon.opposites(self.acts)
        return bool(_JOINED.search(said)) and not is_against

    def _says_the_new_state(self, said: str) -> bool:
        """For "Mark it as won": "Won", or "Close as won". For "received": "Receive"."""
        spoken = words(said)
        is_that_state = bool(self._new_state) and self._new_state in (spoken, _after_as(spoken))
        return is_that_state or (len(spoken) == 1 and spoken[0] in self._its_verbs)

    def _says_another_state(self, said: str) -> bool:
        """ "Mark as pending" has the verb of "Mark it as solved", and nothing else."""
        state, wanted = _after_as(words(said))[:1], self._new_state[:1]
        return self.verb == "mark" and bool(state and wanted) and state != wanted

    def _calls_it_off(self, said: str) -> bool:
        """ "Cancel request" may be what "Withdraw" has become. A bare "Cancel" is not."""
        rest = set(words(said)[1:]) - lexicon.FILLER
        is_ours = bool(rest) and rest <= self.words and "cancel" in self._kindred
        return is_ours and lexicon.steers(words(said)[0], "abort")

    def _has_another_verb(self, said: str) -> bool:
        """In "Edit this comment" and "Search comments", the comment is only the object."""
        first, *rest = words(said) or ("",)
        looks = first in _LOOKING and first != self.verb and "edit" not in self.acts
        return looks and bool(rest) and not _JOINED.search(said)

    def _is_a_way_back(self, control: Control, said: str, vouched: str, names_it: bool) -> bool:
        if words(said)[:1] == ("keep",) and not (self.takes_away or control.dialog):
            return False  # "Keep at top" answers no question
        closes_the_thing = words(said)[:1] == words("close") and self.words & set(words(said)[1:])
        if self._new_state and closes_the_thing:
            return False  # "Close deal" may ask how it has ended
        if _backs_out(said, names_it and self.has_words(control)):
            return not _backs_out(vouched, self.is_said_by(vouched))
        return _gives_up(control, said) and not _gives_up(control, vouched)

    def is_done_in(self, said: str) -> bool:
        """ "Checked in" is what comes of "Check in"."""
        verb, *rest = words(self._head) or ("",)
        first, *more = words(said) or ("",)
        is_past = re.fullmatch(rf"{re.escape(verb)}.?ed", first) and more == rest
        return bool(is_past) and not self.acts & {"create", "edit"}

    def is_noun_in(self, said: str) -> bool:
        """ "Shipment" and "Shipping" are nouns of "Ship"."""
        return bool(self._nouns_in(said))

    def _nouns_in(self, said: str) -> set[str]:
        made = re.compile(rf"{re.escape(self.verb)}[el]?(.|ment|a?tion|ion|al|anc)")
        return {word for word in words(said) if len(self.verb) > 3 and made.fullmatch(word)}

    def _is_paraphrased(self, said: str) -> bool:
        """To "create a shipment" is to ship, and a "New transfer" transfers."""
        is_its_own_noun = words(said)[1:] == (self.verb,) and not self.takes_away
        is_noun = is_its_own_noun or self.is_noun_in(said)
        return is_noun and "create" in lexicon.means("acts", said)

    def is_said_by(self, text: str) -> bool:
        said = self.without_values(without_placeholders(text))
        return bool(lexicon.means("acts", said) & self.acts) or self.verb in words(said)

    def is_named_by(self, ending: str) -> bool:
        """Whether a request's ending is the goal's verb, and says no more than the goal does."""
        verb, *rest = words(ending) or ("",)
        return bool(lexicon.means("acts", verb) & self.acts) and self.words.issuperset(rest)

    def said_by(self, control: Control) -> str:
        """Its words without the arguments. An icon speaks through its class names."""
        if self.has_words(control) or (control.name and lexicon.is_mark(control.name)):
            drawn = control.rows and not control.text and words(control.name)[:1] == words("close")
            if (drawn or lexicon.is_close_mark(control.name)) and self._bound_to_a_row(control):
                return "remove"  # a cross on a chip or in a row
            return self.without_values(control.name)
        if control.role == "combobox":
            return ""  # its class names are those of the chips in it
        said = f"{control.hint} {control.test_id} {control.id}"
        crossed = {"close", "time", "x", "xmark"} & set(words(said))
        return "remove" if crossed and self._bound_to_a_row(control) else said

    @staticmethod
    def has_words(control: Control) -> bool:
        return bool(re.search(r"[^\W\d_]{2}|[\u3040-\u9fff]", control.name))

    def _bound_to_a_row(self, control: Control) -> bool:
        return any(control.row_fit(value) > 0.8 for value in self._brief.public.values())

    def without_values(self, text: str) -> str:
        addressless = re.sub(r"\S+@\S+", " ", text)  # nothing in "ann@pay.test" is a verb
        return without_placeholders(template(addressless, self._brief.public))

    def _foreign(self, said: str, vouched: str, confirming: bool) -> list[frozenset[str]]:
        allowed = self.acts | _HARMLESS | lexicon.means("acts", vouched)
        later = lexicon.read("acts", _ASIDE.sub(" ", self.text)).phrases
        later = later[bool(later and later[0] & self.acts) :]
        nouns = lexicon.may_mean(self.text) - lexicon.means("acts", self.text)
        allowed |= nouns.union(*later) - lexicon.opposites(self.acts)
        if vouched:
            allowed |= self._kindred
        was_a_save = lexicon.steers(vouched, "commit") and not lexicon.means("acts", vouched)
        if self._is_paraphrased(said) or (was_a_save and not self.takes_away):
            allowed |= {"create"}
        brings = not self.acts and _BRINGS_SOMETHING.match(self._brief.command)
        if brings:  # "Book a room" may well go by "New", and "Link {it} to" by "Add member"
            allowed |= {"create", "assign", "grant"} if "{" in brings[1] else {"create"}
        if _SENDS_FOR.match(self.text):
            allowed |= {"request"}
        if _APPOINTS.match(self._brief.command):
            allowed |= {"grant", "assign", "promote"}
        if self.acts & {"grant", "comment", "message", "upload"}:
            allowed |= {"create"}
        if words(said)[:2] == words("choose this"):
            allowed |= {"grant"}
        if confirming:
            allowed |= {"approve", "delete"} if "revoke" in self.acts else {"approve"}
        phrases = lexicon.read("acts", said).phrases
        phrases = phrases[:1] if self._objects_in(said) else phrases
        if "revoke" in self.acts and phrases and "revoke" in phrases[0]:
            allowed |= {"grant"}  # then it is a noun: "Remove share", "Withdraw invite"
        level = any(slot.family for slot in self._brief.slots.values())
        if level and lexicon.value_family(said):
            allowed |= {"create", "promote", "demote"}  # "write" is a level here
        return [phrase for phrase in phrases if not phrase & allowed]

    def _objects_in(self, said: str) -> set[str]:
        """After the goal's own verb come nouns: "Request leave", "Cancel transfer"."""
        first, *rest = words(said) or ("",)
        leads = lexicon.means("acts", first)
        is_ours = leads & self.acts and lexicon.read("acts", said).phrases[:1] == (leads,)
        if not is_ours or _JOINED.search(said) or "edit" in leads or "to" in rest[:1]:
            return set()
        return {word for word in rest if lexicon.means("acts", word) - self.acts - _HARMLESS}

    def _spare(self, said: str, vouched: str) -> int:
        known = self.words | set(words(f"{vouched} {' '.join(self.spellings)}"))
        spare = lexicon.unknown_words(said, "acts", "steering", "topics", "values") - known
        values = set(words(" ".join(self._brief.public.values())))
        spare |= {
            word
            for word in self._objects_in(said) - known - values
            if not lexicon.means("topics", word) & self.topics
        }
        spare -= self._nouns_in(said) | self._its_verbs | {"1"}  # "Delete 1 row"
        specific = lexicon.means("topics", said) & {"group", "body", "task", *lexicon.properties()}
        other = specific - self.topics - lexicon.means("topics", vouched)
        kin = lexicon.means("acts", said) & self._kindred
        ours = lexicon.means("acts", said) & (self.acts | lexicon.means("acts", vouched))
        return len(spare) + bool(other) + bool(kin and not ours)

    @property
    def _kindred(self) -> frozenset[str]:
        """A key that is revoked is gone. A person whose access is revoked is not."""
        alone = len(self._brief.slots) == 1 and not self._own_topics & {"person", "access"}
        same = {"delete"} if self.acts == {"revoke"} and alone else set()
        return lexicon.kindred(self.acts or frozenset({self.verb})) | same

    @property
    def _is_about_a_person(self) -> bool:
        """ "Suspend {who}" is about their account. "Disable alerts for {who}" is not."""
        counts = (slot for slot in self._brief.slots.values() if slot.value.isdigit())
        units = frozenset().union(*(slot.cues for slot in counts))
        clause = self.words & set(words(self.text.partition(",")[0])) - {self.verb} - units
        bare = all(lexicon.means("topics", word) == {"person"} for word in clause)
        return bare and self.topics == {"person"} and bool(self.acts & {"disable", "lock", "block"})

    def _takes_more(self, said: str, vouched: str) -> bool:
        """ "Remove document" is not "Remove from document", and "Remove account" is neither."""
        if not self.takes_away:
            return False
        ours = lexicon.means("topics", f"{self.text} {vouched} {' '.join(self.spellings)}")
        if "whole" in lexicon.means("topics", said) - ours:
            return not (self._is_about_a_person and not _ACCOUNT.isdisjoint(words(said)))
        direct = lexicon.means(
            "topics", re.split(r"\b(?:from|to|with|for|on|de|du|von|aus)\b", fold(said))[0]
        )
        things = direct & {"item", "group"} - lexicon.means("topics", vouched)
        return bool(things) and self.acts == {"revoke"} and not direct & {"access", "person"}


def _asks_for_the_same(label: str, remembered: str) -> bool:
    """In "Purchase date" and "Transfer ref." the act is a noun. In "Block user" it is not."""
    topics, last = lexicon.means("topics", label), words(label)[-1:]
    if topics & lexicon.means("topics", remembered) & lexicon.properties():
        return True
    is_kept = bool(last) and any(word.startswith(last[0]) for word in words(remembered)[-1:])
    return is_kept and len(last[0]) > 2 and not (topics or lexicon.means("acts", last[0]))


def _after_as(spoken: tuple[str, ...]) -> tuple[str, ...]:
    return spoken[spoken.index("as") + 1 :] if "as" in spoken else ()


def _content(text: str) -> list[str]:
    return [word for word in words(text) if word not in {"the", "a", "an", "this"}]


def _gives_up(control: Control, said: str) -> bool:
    """ "Finish later", or the link "Cancel" at the foot of a form, whatever the goal's verb."""
    leaves = control.navigates and bool(control.form) and len(words(said)) == 1
    return lexicon.steers(said, "skip") or (leaves and lexicon.steers(said, "cancel"))


def _backs_out(said: str, names_it: bool) -> bool:
    steering = lexicon.read("steering", said).phrases
    if names_it and words(said)[:2] == words("no access"):
        return False
    if not steering or "cancel" not in steering[0]:
        return False
    return not names_it or words(said)[:1] in (("dont",), ("do",), ("keep",), ("no",))
