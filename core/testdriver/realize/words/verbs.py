"""What a goal asks to be done, going by its verb."""

import re

from testdriver.realize.text import without_placeholders, words
from testdriver.realize.words import lexicon

_SPLIT_VERB = re.compile(r"(?i)(take|turn|switch|shut)\b.*?\b(off|on|out|away|down)\b")


def acts_of(command: str) -> frozenset[str]:
    text = without_placeholders(command)
    verb = next(iter(words(text)), "")
    opening = " ".join(text.split()[:4])
    phrases = lexicon.read("acts", opening).phrases
    acts = phrases[0] if phrases else frozenset()
    if split := _SPLIT_VERB.match(text):
        acts = lexicon.means("acts", f"{split[1]} {split[2]}") or acts
    if marked := re.match(r"(?i)mark\b.* as (\w+)$", text.strip()):
        acts = lexicon.means("acts", f"mark as {marked[1]}") or acts
        acts = acts or lexicon.means("acts", " ".join(commands_for(marked[1])))
    if verb == words("close")[0]:
        return frozenset({"close"})  # which on a button more often shuts a dialog
    if verb == "cancel" and "revoke" not in acts:
        return frozenset({"cancel"})  # likewise
    if not acts and "no longer" in text and not lexicon.means("states", text):
        return frozenset({"revoke"})
    if "transfer" in acts:
        return acts | {"assign"}
    if "create" in acts and "body" in lexicon.means("topics", " ".join(words(text)[1:3])):
        return acts - {"grant"}  # "Add the comment", which gives nobody anything
    about_access = "access" in lexicon.means("topics", text)
    if acts >= {"grant", "create"} and (
        about_access or re.match(r"\w+ (the \w+ )?\{\w+\} (to|as)\b", command)
    ):
        return acts - {"create"}  # something that exists is put on a list
    is_new = re.match(r"\w+ (an?|new)\b", text)
    if acts >= {"grant", "create"} and is_new and not lexicon.means("topics", text):
        return acts - {"grant"}
    if acts >= {"revoke", "delete"} and (about_access or "from" in words(text)):
        return acts - {"delete"}  # taking someone off a list must never delete them
    return acts | {"revoke"} if "delete" in acts and about_access else acts


def creation_of(command: str, acts: frozenset[str]) -> str:
    """The word for the kind of thing that is to be made: "tag" in "Create a new tag named"."""
    ends = r"\s*($|[{\"“',]|\b(named|called|titled|with|from|for|to|in|on|at|of|as)\b)"
    made = re.match(rf"\w+ (?:an?|new) ([\w -]+?){ends}", command)
    if not made and acts == {"create"}:
        made = re.match(rf"\w+ (?:the )?([\w -]+?){ends}", command)
    kind = [word for word in words(made[1] if made else "") if word not in lexicon.FILLER]
    return kind[-1] if kind and "create" in acts else ""


def outcome_of(text: str, acts: frozenset[str]) -> frozenset[str]:
    """The act that the goal comes to: "mark it as published" comes to publishing."""
    if acts - {"edit", "create", "grant"}:
        return acts
    said = lexicon.means("states", text)
    denied = re.search(r"\b(no longer|not)\b", text)
    return lexicon.opposites(said) if denied else said


def head_of(text: str) -> str:
    """The verb with what completes it: "Check in", "Turn off", "Mark paid"."""
    verb, _, rest = " ".join(text.split()).partition(" ")
    state = r"\bas (\w+)" if verb.lower() == "mark" else r"^(in|out|on|off|up|down)\b"
    found = re.search(state, rest) or re.search(r"\b(out|off|up|down)$", rest)
    return f"{verb} {found[1]}" if found else verb


def commands_for(participle: str) -> list[str]:
    """Each way in which its verb may be spelled: "shipped" may come of "ship" or "shippe"."""
    stem = participle.removesuffix("ed")
    return [stem, f"{stem}e", stem[:-1]] if stem != participle and len(stem) > 1 else []
