"""Signing in through a form: one page or several, with a one-time code where it is asked for."""

from testdriver.realize import lexicon
from testdriver.realize.control import Control
from testdriver.realize.fields import is_search
from testdriver.realize.tab import GLANCE, STARE, Stuck
from testdriver.realize.text import fit
from testdriver.realize.totp import one_time_code
from testdriver.realize.traffic import everything
from testdriver.realize.trail import Binding, Step
from testdriver.realize.view import View
from testdriver.realize.walk import Walk

_MOST_PAGES = 5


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
            fields = _fields(walk.look(STARE), wanted, given)
        if not fields and finished:
            break
        if not fields:
            if _open_form(walk, given):
                continue
            break  # if it let us in with no password, that is a lost safeguard
        for name, control in fields.items():
            if name not in ahead:
                _enter(
                    walk, name, control, one_time_code(totp) if name == "@code" else wanted[name]
                )
        given |= fields
        _submit(walk, list(fields.values())[-1])
    _require_success(walk, given, totp)


def _fields(view: View, wanted: dict[str, str], given: dict[str, Control]) -> dict[str, Control]:
    fields = [c for c in view.controls if c.shown and c.family in ("field", "select")]
    fields = [c for c in fields if not is_search(c) and not lexicon.steers(c.section, "elsewhere")]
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
    found = {
        "username": next(
            (c for c in plain if secret or len(plain) == 1 or _asks_for_name(c)), None
        ),
        "password": secret,
        "@code": next((c for c in fields if (_asks_for_code(c) and c is not secret) or lone), None),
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
    walk.take(Step(op, control, value, {name: Binding("input")}), everything, GLANCE)  # type: ignore[arg-type]


def _submit(walk: Walk, field: Control) -> None:
    if walk.trail[-1].writes and walk.view.again(field) is None:
        return  # a code that is sent as soon as it is whole
    buttons = [
        c
        for c in walk.view.controls
        if c.family == "press" and c.shown and c.role != "text" and c.frame is field.frame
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
        Step("click", best) if best else Step("press", field, "Enter"), everything, GLANCE
    )
    if taken.after.again(field) and taken.after.path == taken.before.path:
        walk.linger(STARE)


def _open_form(walk: Walk, given: dict[str, Control]) -> bool:
    used = {taken.step.control.key for taken in walk.trail if taken.step.control}
    for control in walk.view.usable:
        opens = fit(control.name, "password") if given else lexicon.steers(control.name, "sign-in")
        astray = lexicon.steers(control.name, "elsewhere") or control.key in used
        if control.family == "press" and opens and not astray:
            walk.take(Step("click", control), everything)
            return True
    return walk.clear_interruption()


def _require_success(walk: Walk, given: dict[str, Control], totp: str) -> None:
    if not given and (status := _status_of_page(walk)) >= 400:
        raise Stuck(f"the sign-in page {walk.view.path} answered {status}")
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
    if not totp and len(fields) == 1 and fields[0].autocomplete == "one-time-code":
        raise Stuck("the app asks for a one-time code; give Login(totp=) its seed")


def _status_of_page(walk: Walk) -> int:
    return next((sent.status for sent in reversed(walk.tab.traffic.sent) if sent.is_page), 0) or 0
