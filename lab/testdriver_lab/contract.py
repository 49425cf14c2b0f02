"""The lab as a subject of the portable contract (docs/contract.md)."""

from typing import Any

from flask import Blueprint, request

from testdriver_lab.context import lab
from testdriver_lab.service import Refused
from testdriver_lab.state import Document, Grant

blueprint = Blueprint("contract", __name__, url_prefix="/contract")
Json = dict[str, Any]


@blueprint.post("/reset")
def reset() -> Json:
    lab().reset(request.get_json())
    return {"version": lab().version}


@blueprint.post("/act")
def act() -> Json:
    body = request.get_json()
    actor, operation, given = body["actor"], body["operation"], body["arguments"]
    if operation == "wait":
        lab().state.clock += given["ticks"]
        return {"outcome": "done"}
    document = lab().state.documents[given["doc"]]
    if operation == "share":
        grant = Grant(given["level"], actor, given.get("expires"), given.get("delegable", False))
        lab().share(actor, document, given["who"], grant)
    elif operation == "revoke":
        lab().revoke(actor, document, given["who"])
    elif operation == "write":
        lab().write(actor, document, given["body"])
    elif operation in ("read", "redact"):
        getattr(lab(), operation)(actor, document)
    else:
        raise Refused(400, f"There is no operation {operation!r}.")
    return {"outcome": "done"}


@blueprint.get("/record")
def record() -> Json:
    stored = lab().state.record()
    kept = ("owner", "body", "revision", "redacted", "grants")
    return {
        "clock": stored["clock"],
        "users": lab().state.tenants,
        "documents": {t: {key: d[key] for key in kept} for t, d in stored["documents"].items()},
        "log": [
            {
                "actor": e["actor"],
                "operation": e["action"],
                "doc": e["doc"],
                "who": e["who"],
                "outcome": e["outcome"],
            }
            for e in stored["audit"]
        ],
    }


@blueprint.get("/enforcement")
def enforcement() -> Json:
    state = lab().state
    return {who: {t: _tried(who, d) for t, d in state.documents.items()} for who in state.tenants}


def _tried(who: str, document: Document) -> Json:
    access = lab().access
    answer = access.answer(who, document)
    can = {"read": access.may_read(who, document), "write": access.may_write(who, document)}
    return {
        "can": [operation for operation, yes in can.items() if yes],
        "advertised": access.advertised(who, document),
        "answer": answer,
    }
