"""The observation channel: it reads the store directly, past the UI and the API."""

from typing import Any

from flask import Blueprint, request

from testdriver_lab.catalogue import UnknownMutation
from testdriver_lab.context import lab
from testdriver_lab.service import Refused

blueprint = Blueprint("observation", __name__, url_prefix="/_lab")


@blueprint.post("/reset")
def reset() -> dict[str, Any]:
    lab().reset()
    return about()


@blueprint.get("/record")
def record() -> dict[str, Any]:
    return lab().state.record()


@blueprint.post("/settle")
def settle() -> dict[str, Any]:
    lab().run_jobs()
    return about()


@blueprint.get("/about")
def about() -> dict[str, Any]:
    return {"version": lab().version, "mutations": lab().mutations}


@blueprint.route("/mutations", methods=["PUT", "POST"])
def mutate() -> dict[str, Any]:
    """PUT sets the mutations for good; POST adds some until the next reset."""
    wanted = request.get_json()
    try:
        lab().mutate(wanted if request.method == "PUT" else [*lab().mutations, *wanted])
    except UnknownMutation as error:
        raise Refused(400, str(error)) from None
    if request.method == "PUT":
        lab().standing = wanted
    return about()
