"""The lab and the person behind the current request."""

import secrets

from flask import current_app, request

from testdriver_lab.service import Lab, Refused
from testdriver_lab.state import PASSWORD

COOKIE = "lab_session"


def lab() -> Lab:
    found: Lab = current_app.extensions["lab"]
    return found


def visitor() -> str | None:
    token = request.headers.get("Authorization", "").removeprefix("Bearer ")
    return lab().state.sessions.get(token or request.cookies.get(COOKIE, ""))


def user() -> str:
    name = visitor()
    if name is None:
        raise Refused(401, "Sign in first.")
    return name


def open_session(name: str, password: str) -> str:
    if name not in lab().state.tenants or (password != PASSWORD and not lab().on("no-password")):
        raise Refused(401, "Wrong username or password.")
    token = secrets.token_urlsafe(24)
    lab().state.sessions[token] = name
    return token
