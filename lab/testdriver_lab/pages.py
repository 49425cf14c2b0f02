"""The browser UI. Its mutations are in the templates."""

import secrets
from typing import Any

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from testdriver_lab.context import COOKIE, lab, open_session, user, visitor
from testdriver_lab.service import Refused
from testdriver_lab.state import Document, Grant
from testdriver_lab.wording import FULL_NAMES, labels

blueprint = Blueprint("pages", __name__)
_DOCUMENT = "/<any(docs, files):area>/<int:number>"
_PAGE_SIZE = 2


def address(document: Document) -> str:
    return f"/{'files' if lab().on('routes-renamed') else 'docs'}/{document.id}"


def _field_names() -> tuple[str, str]:
    return ("recipient", "access") if lab().on("fields-renamed") else ("who", "level")


def _grant_endpoint() -> str:
    return "collaborators" if lab().on("endpoint-renamed") else "share"


def _revoke_endpoint() -> str:
    return "farewell" if lab().on("revoke-renamed") else "revoke"


def _document(area: str, number: int) -> Document:
    document = lab().document(number)
    if not address(document).startswith(f"/{area}/"):
        raise Refused(404, "There is no such page.")
    return document


def _back_to(document: Document) -> ResponseReturnValue:
    apart = lab().on("own-page") or lab().on("iframe")
    return redirect(address(document) + ("/people" if apart else ""), 303)


@blueprint.app_context_processor
def _for_templates() -> dict[str, Any]:
    on = lab().on
    salt = f"-{secrets.token_hex(3)}1" if on("generated-ids") else ""
    return {
        "on": on,
        "t": labels(on),
        "user": visitor(),
        "address": address,
        "salt": salt,
        "fields": _field_names(),
        "grant_endpoint": _grant_endpoint(),
        "revoke_endpoint": _revoke_endpoint(),
        "full_names": FULL_NAMES,
        "colleagues": [
            name
            for name, tenant in lab().state.tenants.items()
            if tenant == lab().state.tenants.get(visitor() or "") and name != visitor()
        ],
    }


@blueprint.route("/login", methods=["GET", "POST"])
def login() -> ResponseReturnValue:
    name = request.values.get("username", "")
    if request.method == "GET":
        return render_template("login.html", name=name)
    try:
        token = open_session(name, request.form.get("password", ""))
    except Refused as refusal:
        return render_template("login.html", name=name, error=str(refusal)), 401
    response = redirect("/", 303)
    response.set_cookie(COOKIE, token, httponly=True, samesite="Lax")
    return response


@blueprint.post("/logout")
def logout() -> ResponseReturnValue:
    lab().state.sessions.pop(request.cookies.get(COOKIE, ""), None)
    return redirect("/login", 303)


@blueprint.get("/")
def home() -> ResponseReturnValue:
    name, on = user(), lab().on
    documents = [d for d in lab().state.documents.values() if lab().access.may_read(name, d)]
    if on("rows-reversed"):
        documents.reverse()
    if on("search-only"):
        query = request.args.get("q", "").lower()
        documents = [d for d in documents if query and query in d.title.lower()]
    page, more = request.args.get("page", 1, type=int), False
    if on("paged"):
        more = len(documents) > page * _PAGE_SIZE
        documents = documents[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE]
    return render_template("home.html", documents=documents, page=page, more=more)


@blueprint.get(_DOCUMENT)
@blueprint.get(f"{_DOCUMENT}/<any(people, panel, advanced, confirm):part>")
def show(area: str, number: int, part: str = "document") -> ResponseReturnValue:
    document, name = _document(area, number), user()
    answer = lab().access.answer(name, document)
    if answer is None or (part != "document" and name != document.owner):
        raise Refused(403, "You may not see that.")
    return render_template(
        f"{part}.html",
        doc=document,
        body=answer["body"],
        may_write=lab().access.may_write(name, document),
        people=sorted(document.grants, reverse=lab().on("rows-reversed")),
    )


@blueprint.post(f"{_DOCUMENT}/<action>")
def act(area: str, number: int, action: str) -> ResponseReturnValue:
    document, name, form = _document(area, number), user(), request.form
    if action in (_grant_endpoint(), "quick-share"):
        who, level = (form.get(field, "") for field in _field_names())
        lab().share(name, document, who, Grant(level, name))
    elif action in (_revoke_endpoint(), "quick-revoke"):
        for who in form.getlist("who"):
            lab().revoke(name, document, who)
    elif action == "edit":
        lab().write(name, document, form["body"])
    elif action == "delete":
        lab().delete(name, document)
        return redirect("/", 303)
    elif name == document.owner:  # a look-alike, or a stray request: all leave a mark
        lab().state.outbox.append({"to": action, "about": document.title})
    return _back_to(document)
