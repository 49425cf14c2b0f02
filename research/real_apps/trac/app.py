"""Trac 1.6, on its own server, with basic authentication."""

import base64
import hashlib
import sys
from pathlib import Path

from trac.admin.console import TracAdmin
from trac.env import Environment
from trac.ticket.model import Ticket
from trac.web import standalone

PEOPLE = "alice", "bob", "bobby", "carol"
ADMINISTRATION = """
    permission add alice TRAC_ADMIN
    permission add developers TICKET_EDIT_DESCRIPTION MILESTONE_MODIFY
    permission add carol developers WIKI_ADMIN
    permission add bobby REPORT_ADMIN
"""
TICKETS = "Login fails on Safari", "Export is slow", "Export is slow on large projects", "Fix typos"


def seed():
    digests = {name: hashlib.sha1(f"pw-{name}-123".encode()).digest() for name in PEOPLE}
    lines = (f"{name}:{{SHA}}{base64.b64encode(d).decode()}\n" for name, d in digests.items())
    Path("passwords").write_text("".join(lines))
    admin = TracAdmin(str(Path("site").resolve()))
    admin.onecmd("initenv Harbour sqlite:db/trac.db")
    for line in ADMINISTRATION.strip().splitlines():
        assert not admin.onecmd(line.strip())
    site = Environment("site")
    for summary in TICKETS:
        ticket = Ticket(site)
        ticket.populate({"summary": summary, "reporter": "carol", "status": "new", "owner": "bob"})
        ticket.insert()
    site.shutdown()


if sys.argv[1] == "seed":
    seed()
else:
    sys.argv[1:] = [
        "-s",
        "-b",
        "127.0.0.1",
        "-p",
        sys.argv[1],
        "--basic-auth=*,passwords,Trac",
        "site",
    ]
    standalone.main()
