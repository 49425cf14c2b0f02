"""Actors, and how they sign in."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from testdriver.errors import TestdriverError
from testdriver.evidence.redaction import HIDDEN, declare_public, keep_secret
from testdriver.intent import seeing
from testdriver.intent.action import Action, Ref, Step
from testdriver.intent.browser_options import checked_options, keep_header_secret
from testdriver.intent.callsite import CallSite, caller
from testdriver.intent.claims import Check, Claim


class Secret:
    """A value that is kept out of everything that is stored or shown."""

    def __init__(self, value: str) -> None:
        if not isinstance(value, str):
            raise TestdriverError(
                f"Secret() takes text, not {type(value).__name__}. Is its variable set?"
            )
        keep_secret(value)
        self._value = value

    def reveal(self) -> str:
        return self._value

    def __repr__(self) -> str:
        return HIDDEN


def revealed(value: Any) -> Any:
    return value.reveal() if isinstance(value, Secret) else value


@dataclass(frozen=True, eq=False, repr=False)
class Login:
    """A sign-in form at `path`, Playwright code (`demo`), or HTTP requests (`call`)."""

    path: str | None = None
    _: KW_ONLY
    username: str | Secret | None = None
    password: str | Secret | None = None
    totp: str | Secret | None = None
    demo: Callable[..., object] | None = None
    call: Callable[..., object] | None = None

    def __post_init__(self) -> None:
        form = self.path is not None and (self.username, self.password) != (None, None)
        if (self.demo and self.call) or not (form or self.demo or self.call):
            raise TestdriverError(
                'Write one of Login("/login", username=, password=), Login(demo=), Login(call=).'
            )
        if isinstance(self.username, str):
            declare_public(self.username)
        for credential in (self.password, self.totp):
            if isinstance(credential, str):
                keep_secret(credential)


@dataclass(frozen=True, eq=False)
class Actor:
    """Someone who uses the app. With neither `login` nor `headers` they are anonymous."""

    name: str
    login: Login | None = None
    _: KW_ONLY
    headers: Mapping[str, str | Secret] = field(default_factory=dict, repr=False)
    browser_options: Mapping[str, Any] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name:
            raise TestdriverError('An actor needs a name: Actor("editor", ...).')
        if self.login is not None and not isinstance(self.login, Login):
            raise TestdriverError(f"login= of {self.name} must be a Login(...).")
        declare_public(self.name)
        for header, value in self.headers.items():
            text = revealed(value)
            if not isinstance(text, str) or not (text.isascii() and text.isprintable()):
                raise TestdriverError(
                    f"The header {header} of {self.name} must be one line of ASCII text. "
                    "If it was read from a file, strip() it."
                )
            keep_header_secret(header, text, always=isinstance(value, Secret))
        checked_options(self.browser_options, self.name)

    @property
    def signs_in(self) -> bool:
        return self.login is not None or bool(self.headers)

    def does(self, action: Action, /, **arguments: Any) -> Step:
        """A step whose effect must come."""
        return Step(self, action, arguments, "does", caller())

    def attempts(self, action: Action, /, **arguments: Any) -> Step:
        """A step that must be refused: a request is sent, and the effect stays away."""
        return Step(self, action, arguments, "attempts", caller())

    def is_not_offered(self, action: Action, /, *, unlike: "Actor", **arguments: Any) -> Step:
        """A step that shows the way to be open to `unlike`, and closed to this actor."""
        if not isinstance(unlike, Actor) or unlike.name == self.name:
            raise TestdriverError("unlike= takes another actor, who is offered the action.")
        if isinstance(action, Action) and action.call:
            raise TestdriverError(
                f"{action.goal!r} acts over HTTP, where nothing is offered. Use attempts()."
            )
        return Step(self, action, arguments, "is not offered", caller(), unlike=unlike)

    def opens(self, path: str | Ref) -> Step:
        """A step that only looks."""
        _require_text("opens()", path)
        return Step(self, _OPENING, {"path": path}, "opens", caller())

    def sees(self, text: object, on: str | Ref | None = None) -> Claim:
        """A claim about the page at `on`, or else the one that this actor is on."""
        return self._claim(seeing.sees, text, on, caller())

    def does_not_see(self, text: object, on: str | Ref | None = None) -> Claim:
        """Likewise. The page must have settled, and the actor must still be signed in."""
        return self._claim(seeing.does_not_see, text, on, caller())

    def _claim(self, check: Check, text: object, on: str | Ref | None, site: CallSite) -> Claim:
        _require_text(f"{check.__name__}()", str(text) if type(text) in (int, float) else text)
        place = {} if on is None else {"on": on}
        if place:
            _require_text("on=", on)
        return Claim(check, None, arguments={"who": self.name, "text": text, **place}, site=site)


_OPENING = Action("{path}", lambda record: True, start="{path}")


def _require_text(what: str, value: object) -> None:
    if not (isinstance(value, Ref | Secret) or (isinstance(value, str) and value.strip())):
        raise TestdriverError(f"{what} takes a text that is not empty, or a Ref, not {value!r}.")
