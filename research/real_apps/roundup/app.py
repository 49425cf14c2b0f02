"""Roundup 2.6, with its classic template, on the standard library's server."""

import sys
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIServer, make_server

from roundup import instance, password
from roundup.admin import AdminTool
from roundup.cgi.wsgi_handler import RequestDispatcher

OPTIONS = {
    "tracker_web": "http://127.0.0.1/",
    "mail_domain": "example.test",
    "mail_host": "127.0.0.1",
    "mail_debug": "mail.log",  # written there, and never sent
    "password_pbkdf2_default_rounds": "1000",  # a quick sign-in
    "web_login_attempts_min": "0",
}
ISSUES = "Printer jams", "Printer jams on thick paper", "Badge reader is offline"


class Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True


def seed():
    options = ",".join(f"{name}={value}" for name, value in OPTIONS.items())
    for command in ["install", "classic", "sqlite", options], ["initialise", "pw-admin-123"]:
        sys.argv[1:] = ["-i", "tracker", *command]
        assert not AdminTool().main()
    tracker = instance.open("tracker")
    db = tracker.open("admin")
    for name in "alice", "bob", "bobby", "carol":
        secret = password.Password(f"pw-{name}-123", config=tracker.config)
        roles = "Admin" if name == "alice" else "User"
        db.user.create(username=name, password=secret, address=f"{name}@example.test", roles=roles)
    for title in ISSUES:
        db.issue.create(title=title, priority="3")
    db.commit()
    db.close()


def site():
    """A tracker must know its own address, which is that of the proxy in front of it."""
    dispatcher = RequestDispatcher("tracker")

    def answer(environ, start_response):
        dispatcher.tracker.config.TRACKER_WEB = f"http://{environ['HTTP_HOST']}/"
        return dispatcher(environ, start_response)

    return answer


if sys.argv[1] == "seed":
    seed()
else:
    make_server("127.0.0.1", int(sys.argv[1]), site(), Server).serve_forever()
