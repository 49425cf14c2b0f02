"""One page with a Revoke button in each of its rows: python crowded_app.py PORT ROWS"""

import sys

from flask import Flask, redirect, request

app, rows = Flask(__name__), int(sys.argv[2])
revoked = []


@app.get("/")
def members():
    names = (name for number in range(rows) if (name := f"user{number}") not in revoked)
    body = "".join(f"<tr><td>{n}<td><button name=who value={n}>Revoke</button>" for n in names)
    return f"<!doctype html><h1>Members</h1><form method=post><table>{body}</table></form>"


@app.post("/")
def revoke():
    revoked.append(request.form["who"])
    return redirect("/")


@app.route("/_revoked", methods=["GET", "DELETE"])
def record():
    if request.method == "DELETE":
        revoked.clear()
    return revoked


app.run(port=int(sys.argv[1]))
