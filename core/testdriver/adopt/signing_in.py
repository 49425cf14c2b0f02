"""Tells a sign-in among a test's moves."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from testdriver.adopt.transcript import Event, typed_text

_SIGNS_IN = re.compile(r"(?i)\b(log|sign)[ _-]?(in|on)\b")
_DOES_ELSE = re.compile(r"(?i)sign[ _-]?up|regist|create|join|invit|reset|change|delete|save|add")
_ASKS_WHO = re.compile(r"(?i)user|mail|login|account|name")


@dataclass(frozen=True)
class SignIn:
    url: str
    username: str
    password: str
    moves: tuple[Event, ...] = ()  # where the form takes more, or less, than those two


def sign_in_of(start: str, moves: Sequence[Event]) -> SignIn | None:
    """If the last move has sent one, and the app has taken it."""
    last = moves[-1]
    if not last.sent or last.asks_password_after:
        return None
    entered = [move for move in moves if move.control.type]
    passwords = [move for move in entered if move.control.type == "password" and typed_text(move)]
    names = [move for move in entered if typed_text(move) and move not in passwords]
    is_named_so = bool(_SIGNS_IN.search(last.control.label)) and not last.is_turned_down
    has_both = len(passwords) == 1 and any(
        moves.index(n) < moves.index(passwords[0]) for n in names
    )
    if not (is_named_so and (entered or last.url_after != last.url)):
        if not has_both or len(names) > 2 or _DOES_ELSE.search(last.control.label):
            return None
    who = max(names, key=lambda move: bool(_ASKS_WHO.search(move.control.label)), default=None)
    chosen = (move.call.named.get("label") for move in entered)
    username = typed_text(who) if who else next(filter(None, chosen), "user")
    password = typed_text(passwords[0]) if passwords else ""
    others = [move for move in entered if not typed_text(move) and move.call.name != "press"]
    if not has_both or len(names) > 1 or any(move.call.name != "click" for move in others):
        return SignIn(
            start, username, password, tuple(move for move in moves if move.kind == "move")
        )
    before = moves[: moves.index(names[0])]
    is_elsewhere = before and before[-1].url != names[0].url
    return SignIn(names[0].url if is_elsewhere else start, username, password)


def is_a_one_time_code(moves: Sequence[Event]) -> bool:
    return bool(re.fullmatch(r"\d{6,8}", "".join(map(typed_text, moves))))
