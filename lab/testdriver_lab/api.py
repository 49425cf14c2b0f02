"""The JSON API."""

from typing import Any

from flask import Blueprint, request

from testdriver_lab.context import lab, open_session, user, visitor
from testdriver_lab.service import Refused
from testdriver_lab.state import Grant

blueprint = Blueprint("api", __name__, url_prefix="/api")
Json = dict[str, Any]


@blueprint.post("/login")
def login() -> Json:
    body = request.get_json()
    return {"token": open_session(body.get("username", ""), body.get("password", ""))}


@blueprint.get("/me")
def me() -> Json:
    return {"name": visitor()}


@blueprint.get("/docs/<int:number>")
def read(number: int) -> Json:
    answer = lab().access.answer(visitor(), lab().document(number))
    if answer is None:
        raise Refused(403, "You may not read that.")
    return answer


@blueprint.put("/docs/<int:number>")
def write(number: int) -> Json:
    lab().write(visitor(), lab().document(number), request.get_json()["body"])
    return {"ok": True}


@blueprint.put("/docs/<int:number>/grants/<who>")
def share(number: int, who: str) -> Json:
    lab().share(user(), lab().document(number), who, Grant(request.get_json()["level"], user()))
    return {"ok": True}


@blueprint.delete("/docs/<int:number>/grants/<who>")
def revoke(number: int, who: str) -> Json:
    lab().revoke(user(), lab().document(number), who)
    return {"ok": True}


@blueprint.get("/activity")
def activity() -> tuple[Json, int]:
    return ({"error": "broken"}, 500) if lab().on("background-500") else ({"unread": 0}, 200)
