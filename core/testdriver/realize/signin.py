"""Signing in through a form: one page or several, with a one-time code where it is asked for."""

import re

from testdriver.realize.browser.code_boxes import boxes_among
from testdriver.realize.browser.tab import GLANCE, STARE
from testdriver.realize.browser.totp import digits_of, one_time_code
from testdriver.realize.errors import Stuck
from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Binding, Step
from testdriver.realize.page.view import View
from testdriver.realize.text import fit
from testdriver.realize.walk import Walk
from testdriver.realize.widgets.fields import is_search
from testdriver.realize.words import lexicon

_MOST_PAGES = 7
_PROVIDER = re.compile(
    r"(?i)\b(sso|single[ -]sign[ -]on|saml|openid|oidc|google|github|microsoft|apple|facebook)\b"
)
_THROUGH = re.compile(r"(?i)\b(with|via|using|mit|avec|con|com|met)\b")


def fill_ahead(walk: Walk, username: str, password: str) -> None:
    """All that comes before the first request that counts, so that actors can do it at once."""
    walk.begin(live=True)
    wanted = {"username": username, "password": password, "@code": ""}
    for name, control in _fields(walk.view, wanted, {}).items():
        if control.editable:  # a list of people may sign in on change
            _enter(walk, name, control, wanted[name])


def sign_in(walk: Walk, username: str, password: str, totp: str) -> None:
    """The walk's brief holds the username and password, so that the path names them by role."""
    ahead = {name for taken in walk.trail for name in taken.step.binds}
    if not ahead:
        walk.begin(live=True)
    given: dict[str, Control] = {}
    wanted = {"username": username, "password": password, "@code": totp}
    for _ in range(_MOST_PAGES):
        fields = _fields(walk.view, wanted, given)
        finished = "password" in given or (bool(given) and not password)
        if not fields and (not finished or (totp and "@code" not in given)):
            fields = _fields(walk.eyes.look(STARE), wanted, given)
        if not fields and finished:
            break
        if not fields:
            if _open_form(walk, given):
                continue
            break  # if it let us in with no password, that is a lost safeguard
        code = one_time_code(totp, walk.tab.pause) if "@code" in fields else ""
        for name, control in fields.items():
            if name == "@code":
                _enter_code(walk, control, code)
            elif name not in ahead:
                _enter(walk, name, control, wanted[name])
        given |= fields
        if not (code and _went_by_itself(walk, fields["@code"], code)):
            _submit(walk, list(fields.values())[-1])
    _require_success(walk, given, totp)


def _shown_fields(view: View) -> list[Control]:
    fields = [c for c in view.controls if c.shown and c.family in ("field", "select")]
    return [c for c in fields if not is_search(c) and not _is_for_others(c.section)]


def _is_for_others(words: str) -> bool:
    """Such as signing up. A provider's own form may well bear the provider's name."""
    return lexicon.steers(_PROVIDER.sub("", words), "elsewhere")


def _fields(view: View, wanted: dict[str, str], given: dict[str, Control]) -> dict[str, Control]:
    fields = _shown_fields(view)
    # The last box stands for them all.
    boxes = boxes_among(fields, digits_of(wanted["@code"]) if wanted["@code"] else 6)
    fields = [c for c in fields if c not in boxes]
    ours = [c for c in fields if not _PROVIDER.search(c.section)]
    fields = ours or fields
    masked = [c for c in fields if c.type == "password" and c.autocomplete != "one-time-code"]
    # A password may go by "Access code", where nothing else asks for one.
    masked = [c for c in masked if not _asks_for_code(c)] or masked * ("password" not in given)
    secret = next(iter(masked), None)
    if secret and "password" not in given:
        fields = [c for c in fields if c.form == secret.form]
    plain = [c for c in fields if c.type != "password" and not _asks_for_code(c)]
    plain = [
        c
        for c in plain
        if c.family == "field" or any(fit(o.label, wanted["username"]) for o in c.options)
    ]
    plain.sort(key=lambda c: not _asks_for_name(c))
    lone = len(fields) == 1 and "password" in given and fields[0].key != given["password"].key
    codes = [c for c in fields if (_asks_for_code(c) and c is not secret) or lone]
    found = {
        "username": next(
            (c for c in plain if secret or len(plain) == 1 or _asks_for_name(c)), None
        ),
        "password": secret,
        "@code": next(iter(boxes[-1:] or codes), None),
    }
    return {name: c for name, c in found.items() if c and wanted[name] and name not in given}


def _asks_for_code(control: Control) -> bool:
    said = f"{control.name} {control.placeholder} {control.field} {control.id}"
    return control.autocomplete == "one-time-code" or lexicon.steers(said, "code")


def _asks_for_name(control: Control) -> bool:
    said = (
        f"{control.name} {control.placeholder} {control.field} {control.autocomplete} "
        f"{control.type}"
    )
    return "person" in lexicon.means("topics", said) or lexicon.steers(said, "sign-in")


def _enter(walk: Walk, name: str, control: Control, value: str) -> None:
    if control.family == "select":
        value = max(control.options, key=lambda option: fit(option.label, value)).label
    op = "select" if control.family == "select" else "fill"
    walk.take(Step(op, control, value, {name: Binding("input")}), cleared=True, horizon=GLANCE)  # type: ignore[arg-type]


def _enter_code(walk: Walk, field: Control, code: str) -> None:
    """Boxes make one move, as a single field does: the step is the same, however it is drawn."""
    boxes = boxes_among(_shown_fields(walk.eyes.look()), len(code))
    for box, digit in zip(boxes[:-1], code, strict=False):
        walk.tab.act(Step("press", box, digit), box)
    if boxes:
        walk.eyes.look()
    _enter(walk, "@code", boxes[-1] if boxes else field, code[-1] if boxes else code)


def _went_by_itself(walk: Walk, field: Control, code: str) -> bool:
    """Many a page sends a code as soon as it is whole, and it must not go a second time."""
    taken = walk.linger(STARE) if walk.view.again(field) else walk.trail[-1]
    return any(code in "".join(value for _, value in sent.payload) for sent in taken.writes)


def _submit(walk: Walk, field: Control) -> None:
    if walk.trail[-1].writes and walk.view.again(field) is None:
        return  # a list of people may sign in on change
    buttons = [
        c
        for c in walk.view.controls
        if c.family == "press" and c.shown and c.role != "text" and c.frame == field.frame
        if not lexicon.steers(c.name, "elsewhere", "cancel") and c.form in (field.form, 0)
        if c.submits or (not c.href and lexicon.steers(c.name, "sign-in", "next", "commit"))
    ]
    best = max(
        buttons,
        key=lambda c: (
            c.form == field.form,
            lexicon.steers(c.name, "sign-in", "next"),
            c.closeness(field),
        ),
        default=None,
    )
    taken = walk.take(
        Step("click", best) if best else Step("press", field, "Enter"), cleared=True, horizon=GLANCE
    )
    if taken.after.again(field) and taken.after.path == taken.before.path:
        walk.linger(STARE)


def _open_form(walk: Walk, given: dict[str, Control]) -> bool:
    used = {taken.step.control.key for taken in walk.trail if taken.step.control}
    for control in walk.view.usable:
        opens = fit(control.name, "password") if given else lexicon.steers(control.name, "sign-in")
        astray = lexicon.steers(control.name, "elsewhere") or control.key in used
        if control.family == "press" and opens and not (astray or _PROVIDER.search(control.name)):
            walk.take(Step("click", control), cleared=True)
            return True
    providers = [] if given else [c for c in _providers(walk.view) if c.key not in used]
    if len(providers) == 1:
        walk.take(Step("click", providers[0]), cleared=True)
        return True
    return walk.eyes.dismiss()


def _providers(view: View) -> list[Control]:
    """Such as "Sign in with SSO". One is taken only where the page has no other way in."""
    return [
        control
        for control in view.usable
        if control.family == "press" and control.role != "text" and not _is_for_others(control.name)
        if _PROVIDER.fullmatch(control.name)
        or (
            lexicon.steers(control.name, "sign-in", "next")
            and (_PROVIDER.search(control.name) or _THROUGH.search(control.name))
        )
    ]


def _require_success(walk: Walk, given: dict[str, Control], totp: str) -> None:
    if not given and (status := _status_of_page(walk)) >= 400:
        raise Stuck(f"the sign-in page {walk.view.path} answered {status}")
    if not given and len(providers := _providers(walk.view)) > 1:
        names = ", ".join(f'"{control.name}"' for control in providers)
        raise Stuck(f"there are several ways to sign in ({names}). Show yours with Login(demo=)")
    if not given:
        raise Stuck(
            f"no sign-in form was found at {walk.view.path}. Check the path, or use Login(demo=)"
        )
    last, view = walk.trail[-1], walk.view
    answer = next((sent.status for sent in reversed(last.sent) if sent.is_write), None) or 0
    fields = [c for c in view.controls if c.shown and c.family == "field"]
    came_back = any(
        (c.field, c.label) == (g.field, g.label)
        for c in fields
        for name, g in given.items()
        if name != "username" or len(given) == 1
    )
    if answer >= 400 or (came_back and view.path == last.before.path):
        said = view.texts_since(last.before)[:160]
        raise Stuck(f"the app refused the credentials{f': {said!r}' if said else ''}")
    lone = len(fields) == 1 and fields[0].autocomplete == "one-time-code"
    if not totp and (lone or (any(map(_asks_for_code, fields)) and boxes_among(fields, 6))):
        raise Stuck("the app asks for a one-time code; give Login(totp=) its seed")


def _status_of_page(walk: Walk) -> int:
    return next((sent.status for sent in reversed(walk.tab.traffic.sent) if sent.is_page), 0) or 0
