"""The pages behind the login."""

import csv
import io
import re
from dataclasses import astuple, fields, replace
from datetime import date
from decimal import Decimal

from data import APPROVERS, CATEGORIES, PAYERS, Claim, Ledger
from design import field_name, link, on, say
from flask import Blueprint, abort, flash, redirect, render_template, request, session
from flask.typing import ResponseReturnValue as Reply

PAGE_SIZE = 5
QUEUES = {"approve": "approvals", "reject": "approvals", "pay": "payments"}
MOVES = {"submit": "Submitted", "approve": "Approved", "reject": "Rejected", "pay": "Paid"}

pages = Blueprint("pages", __name__)
ledger = Ledger()


@pages.before_request
def require_login() -> Reply | None:
    return None if "user" in session else redirect("/login")


def posted(name: str) -> str:
    return request.form.get(field_name(name), "").strip()


def find(number: int, verb: str | None = None) -> Claim:
    claim = next((each for each in ledger.claims if each.id == number), None) or abort(404)
    user = session["user"]
    may_see = claim.owner == user or user in APPROVERS
    if not may_see or (verb and verb not in claim.verbs(user)):
        abort(403)
    return claim


def listed(kind: str) -> list[Claim]:
    user, newest_first = session["user"], ledger.claims[::-1]
    if kind == "claims":
        return [claim for claim in newest_first if claim.owner == user]
    verb, allowed = ("approve", APPROVERS) if kind == "approvals" else ("pay", PAYERS)
    if user not in allowed:
        abort(403)
    return [claim for claim in newest_first if verb in claim.verbs(user)]


def announce(claim: Claim, event: str) -> None:
    ledger.history.append((claim.id, session["user"], event))
    flash(f"{say(event)}: {claim.title}", "success")


def back_to(kind: str) -> Reply:
    return redirect(link("claim_list", kind=kind))


@pages.get("/<any(claims, approvals, payments):kind>")
def claim_list(kind: str) -> Reply:
    search = request.args.get("q", "").lower()
    claims = [claim for claim in listed(kind) if search in claim.title.lower()]
    status = request.args.get("status", "Submitted")
    if "status_tabs" in on and kind == "claims":
        claims = [claim for claim in claims if claim.status == status]
    page, last_page = max(1, request.args.get("page", 1, type=int)), 1
    if "pagination" in on:
        last_page = max(1, -(-len(claims) // PAGE_SIZE))
        claims = claims[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    return render_template(
        "list.html", kind=kind, claims=claims, status=status, page=page, last_page=last_page
    )


@pages.get("/claims/<int:number>")
def detail(number: int) -> Reply:
    history = [entry for entry in ledger.history if entry[0] == number]
    return render_template("detail.html", claim=find(number), history=history)


def read_form(claim: Claim) -> bool:
    """Copies the form into the claim, and says whether it is valid."""
    claim.title, claim.category, claim.notes = posted("title"), posted("category"), posted("notes")
    claim.amount, claim.billable = posted("amount"), bool(posted("billable"))
    claim.spent_on = posted("spent_on")
    if "date_parts" in on:
        claim.spent_on = "-".join(posted(part).zfill(2) for part in ("year", "month", "day"))
    try:
        claim.spent_on = date.fromisoformat(claim.spent_on).isoformat()
    except ValueError:
        return False
    if not re.fullmatch(r"\d{1,6}(\.\d\d?)?", claim.amount):
        return False
    claim.amount = f"{Decimal(claim.amount):.2f}"
    return bool(claim.title) and claim.category in CATEGORIES and Decimal(claim.amount) > 0


@pages.route("/claims/new", methods=["GET", "POST"])
def new() -> Reply:
    claim = Claim(0, session["user"], "", "", "", "", "Draft" if posted("draft") else "Submitted")
    if request.method == "POST" and read_form(claim):
        if "category_lost" in on:
            claim.category = CATEGORIES[0]
        announce(ledger.add(claim), claim.status)
        return back_to("claims")
    return render_template("form.html", claim=claim)


@pages.route("/claims/<int:number>/edit", methods=["GET", "POST"])
def edit(number: int) -> Reply:
    stored = find(number, "edit")
    claim = replace(stored)
    if request.method == "POST" and read_form(claim):
        if "edit_not_stored" not in on:
            ledger.claims[ledger.claims.index(stored)] = claim
        announce(claim, "Saved")
        return back_to("claims")
    return render_template("form.html", claim=claim)


@pages.get("/claims/<int:number>/reject")
def reject(number: int) -> Reply:
    return render_template("reject.html", claim=find(number, "reject"))


def perform(claim: Claim, verb: str) -> None:
    if verb == "delete":
        if "deletes_wrong_claim" in on:
            claim = next(each for each in listed("claims") if "delete" in each.verbs(each.owner))
        ledger.claims.remove(claim)
        announce(claim, "Deleted")
    elif verb == "duplicate":
        copy = replace(claim, title=f"{claim.title} (copy)", status="Draft")
        copy.reason = copy.reference = ""
        announce(ledger.add(copy), "Duplicated")
    elif verb == "withdraw":
        claim.status = "Draft"
        announce(claim, "Withdrawn")
    elif verb == "reject" and not posted("reason"):
        flash("A rejection needs a reason.", "danger")
    elif verb == "pay" and not posted("reference"):
        flash("A payment needs a reference.", "danger")
    else:
        claim.status = MOVES[verb]
        claim.reason = posted("reason") if verb == "reject" else ""
        claim.reference = posted("reference") if verb == "pay" else ""
        announce(claim, claim.status)


@pages.post("/claims/<int:number>/<verb>")
def act(number: int, verb: str) -> Reply:
    if verb == "decide":
        verb = "approve" if posted("decision") == "approve" else "reject"
    perform(find(number, verb), verb)
    if verb == "pay" and "payment_500" in on:
        abort(500)
    return back_to(QUEUES.get(verb, "claims"))


@pages.post("/claims/bulk/<any(approve, pay):verb>")
def bulk(verb: str) -> Reply:
    claims = [find(number, verb) for number in set(request.form.getlist("selected", type=int))]
    if verb == "pay" and "pays_unselected" in on:
        owners = {claim.owner for claim in claims}
        claims = [claim for claim in listed("payments") if claim.owner in owners]
    for claim in claims:
        perform(claim, verb)
    return back_to(QUEUES[verb])


@pages.get("/reports")
def reports() -> Reply:
    totals = dict.fromkeys(CATEGORIES, Decimal("0.00"))
    for claim in listed("claims"):
        totals[claim.category] += Decimal(claim.amount)
    return render_template("reports.html", totals=totals)


@pages.get("/claims.csv")
def export() -> Reply:
    text = io.StringIO()
    header = [column.name for column in fields(Claim)]
    csv.writer(text).writerows([header, *map(astuple, listed("claims"))])
    return text.getvalue(), {"Content-Type": "text/csv", "Content-Disposition": "attachment"}
