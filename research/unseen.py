"""Discovery on pages that others made: the form-like tasks of MiniWoB++ (Farama Foundation, MIT).

Each instruction is turned into a goal and arguments, and taken off the page. The end of an episode
is sent as a request, which stands for an app's write; its reward says whether the write was right.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import threading
import zipfile
from collections import Counter
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from research.harness import table
from testdriver.realize.brief import Brief
from testdriver.realize.browser import Chromium
from testdriver.realize.realizer import Realizer
from testdriver.realize.session import Session
from testdriver.realize.site import Site
from testdriver.realize.walk import Budget

LINK = r'link "(?P<link>.*)"', "Click the link {link}"
MAIL = r"email by (?P<sender>\w+) "
LOGIN = r'"(?P<username>.*)" and .* "(?P<password>.*)"', "Log in as {username} with {password}"
MOVIE = (
    r"for (?P<genre>.*) movies directed by (?P<director>.*) from year (?P<year>\d+)",
    "Search for {genre} movies by {director} from {year}",
)
TASKS = {
    "choose-list": (r"Select (?P<choice>.*) from", "Select {choice} and submit"),
    "click-button": (r'"(?P<button>.*)"', "Click the button {button}"),
    "click-checkboxes": (r"Select (?!nothing)(?P<choices>.*) and", "Select {choices} and submit"),
    "click-collapsible-2": LINK,
    "click-dialog-2": (r'labeled "(?P<button>\w\w+)"', "Click the button {button}"),
    "click-link": LINK,
    "click-menu-2": (r'labeled "(?P<item>.*)"', "Choose {item} from the menu"),
    "click-option": (r"Select (?P<choice>.*) and", "Select {choice} and submit"),
    "click-scroll-list": (r"Select (?P<choices>.*) from", "Select {choices} and submit"),
    "click-tab-2": LINK,
    "email-inbox-delete": (MAIL, "Delete the email from {sender}"),
    "email-inbox-forward": (
        MAIL + r".* to (?P<who>\w+)",
        "Forward the email from {sender} to {who}",
    ),
    "email-inbox-important": (MAIL, "Star the email from {sender}"),
    "email-inbox-reply": (
        MAIL + r'.*"(?P<text>.*)"',
        "Reply to the email from {sender} with {text}",
    ),
    "enter-date": (r"Enter (?P<date>\S+)", "Enter {date} as the date and submit"),
    "enter-password": (r'"(?P<password>.*)"', "Set the password to {password}"),
    "enter-text": (r'"(?P<text>.*)"', "Enter {text} and submit"),
    "login-user": LOGIN,
    "multi-layouts": MOVIE,
    "multi-orderings": MOVIE,
    "navigate-tree": (r'named "(?P<name>.*)"', "Open the folder or file {name}"),
    "social-media": (r'user (?P<who>\S+), .*"(?P<verb>.*)"', "VERB {who}"),
    "use-spinner": (r"Select (?P<number>\S+)", "Set the number to {number} and submit"),
}
HARNESS = """<script>addEventListener("load", () => {
  Math.seedrandom(location.search);
  core.EPISODE_MAX_TIME = 1e8;
  core.countdownTimer = core.canvasDrawClick = () => {};
  core.endEpisode = (reward) => fetch("/end", { method: "POST", body: String(reward) });
  core.startEpisodeReal();
  window.instruction = document.getElementById("query").textContent;
  document.getElementById("query").textContent = document.title = "";
  for (const part of document.querySelectorAll("#reward-display, #click-canvas"))
    part.style.display = "none";
})</script>"""
rewards: list[float] = []


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self) -> None:
        file = Path(self.translate_path(self.path))
        if file.suffix != ".html":
            super().do_GET()
            return
        self._answer(file.read_bytes() + HARNESS.encode())

    def do_POST(self) -> None:
        rewards.append(float(self.rfile.read(int(self.headers["Content-Length"]))))
        self._answer(b"")

    def _answer(self, body: bytes) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: Any) -> None:
        pass


def episode(chromium: Chromium, site: Site, task: str, seed: int) -> tuple[str, str] | None:
    """The outcome and the path. `None` when this seed gives another kind of instruction."""
    session, start = Session(chromium, site, {}), f"/miniwob/{task}.html?{seed}"
    try:
        page, (pattern, goal) = session.tab.page, TASKS[task]
        page.goto(site.url(start))
        found = re.search(pattern, page.evaluate("window.instruction"))
        if found is None:
            return None
        arguments: dict[str, Any] = found.groupdict()
        goal = goal.replace("VERB", arguments.pop("verb", ""))
        if "choices" in arguments:
            arguments["choices"] = arguments["choices"].split(", ")
        rewards.clear()
        surface = Realizer(session, Budget(20)).follow(Brief(goal, arguments, start), None)
        outcome = "abstained" if not rewards else "right" if rewards[0] >= 1 else "wrong"
        moves = "; ".join(map(str, surface.path.moves))
        return outcome, f"{goal} {json.dumps(arguments)}: {moves} {surface.problem}"
    finally:
        session.close()


def fetch_pages(folder: Path) -> Path:
    """Only the pages are needed, and the package's own dependencies are heavy."""
    download = ["-m", "pip", "download", "-q", "--no-deps", "-d", folder, "miniwob==1.1.0"]
    subprocess.run([Path(sys.base_prefix, "bin", "python3"), *download], check=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder)
    return folder / "miniwob" / "html"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=TASKS)
    parser.add_argument("--episodes", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_args()
    counts = {task: Counter[str]() for task in options.tasks}
    with tempfile.TemporaryDirectory() as scratch:
        handler = partial(Handler, directory=fetch_pages(Path(scratch)))
        server, chromium = ThreadingHTTPServer(("127.0.0.1", 0), handler), Chromium()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        site = Site(f"http://127.0.0.1:{server.server_port}", (), lambda _: False)
        for task, count in counts.items():
            seeds = iter(range(options.first_seed, options.first_seed + 100))
            while count.total() < options.episodes:
                if result := episode(chromium, site, task, next(seeds)):
                    count[result[0]] += 1
                    print(task, *result, file=sys.stderr)
        chromium.close()
    counts["all"] = sum(counts.values(), Counter())
    kinds = ("right", "abstained", "wrong")
    print(table(["task", *kinds], [[t, *(c[kind] for kind in kinds)] for t, c in counts.items()]))


if __name__ == "__main__":
    main()
