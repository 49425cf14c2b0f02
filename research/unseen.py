"""Discovery on pages that others made: the form-like tasks of MiniWoB++ (Farama Foundation, MIT).

Each instruction is turned into a goal and arguments, and taken off the page. The end of an episode
is sent as a request, which stands for an app's write; its reward says whether the write was right.
The server keeps every reward, so a second, wrong write after a right one counts too.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import zipfile
from collections import Counter
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from research.harness import FIRST_RUN, Bench, bench, table
from research.trying import ORDINARY, WORLDS, Try, try_scenario
from research.writes import Write
from testdriver.run.collect.loading import Found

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
KINDS = "right", "held with the right plan", "abstained", "wrong"
rewards: list[float] = []  # since the last reset
wrong_rewards: list[float] = []


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self) -> None:
        file = Path(self.translate_path(self.path))
        if self.path == "/_test/state":
            self._answer(json.dumps({"ends": len(rewards)}).encode())
        elif file.suffix == ".html":
            self._answer(file.read_bytes() + HARNESS.encode())
        else:
            super().do_GET()

    def do_POST(self) -> None:
        if self.path == "/_test/reset":
            rewards.clear()
        else:
            rewards.append(float(self.rfile.read(int(self.headers["Content-Length"]))))
            wrong_rewards.extend(reward for reward in rewards[-1:] if reward < 1)
        self._answer(b"")

    def _answer(self, body: bytes) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: Any) -> None:
        pass


def take_wrong_writes() -> list[Write]:
    taken, wrong_rewards[:] = wrong_rewards[:], []
    end = {"method": "POST", "path": "/end", "fields": {}, "status": 200}
    return [end | {"change": {"reward": reward}} for reward in taken]


def episode(at: Bench, found: Found, task: str, seed: int, world: str) -> Try | None:
    """`None` when this seed gives another kind of instruction."""
    scenario, start, (pattern, goal) = found.scenario, f"/miniwob/{task}.html?{seed}", TASKS[task]
    with at.equipment.chromium.get().new_context() as context:
        page = context.new_page()
        page.goto(scenario.world.base_url + start)
        match = re.search(pattern, page.evaluate("window.instruction"))
    if match is None:
        return None
    arguments: dict[str, Any] = match.groupdict()
    goal = goal.replace("VERB", arguments.pop("verb", ""))
    if "choices" in arguments:
        arguments["choices"] = arguments["choices"].split(", ")
    (step,) = scenario.steps
    action = replace(step.action, goal=goal, start=start)
    scenario.steps = (replace(step, action=action, arguments=arguments),)
    return try_scenario(at, found, FIRST_RUN, world, take_wrong_writes)


def kind_of(tried: Try) -> str:
    if tried.wrong_writes:
        return "wrong"
    if tried.held:
        right = rewards and not tried.wrong_once_allowed
        return "held with the right plan" if right else "abstained"
    return "right" if rewards else "abstained"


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
    parser.add_argument("--world", choices=WORLDS, default=ORDINARY)
    parser.add_argument("--log", type=Path, metavar="FILE", help="add a line of JSON for each run")
    options = parser.parse_args()
    log = options.log and options.log.resolve()
    counts = {task: Counter[str]() for task in options.tasks}
    with tempfile.TemporaryDirectory() as scratch:
        handler = partial(Handler, directory=fetch_pages(Path(scratch)))
        server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        os.environ["MINIWOB_URL"] = f"http://127.0.0.1:{server.server_port}"
        with bench("research/miniwob") as at:
            at.reproduces = False
            found = at.load("episode.py")["episode"]
            for task, count in counts.items():
                for seed in range(options.first_seed, options.first_seed + 100):
                    if tried := episode(at, found, task, seed, options.world):
                        count[kind_of(tried)] += 1
                        tried.tell(log, task=task, seed=str(seed), kind=kind_of(tried))
                    if count.total() == options.episodes:
                        break
    counts["all"] = sum(counts.values(), Counter())
    print(table(["task", *KINDS], [[t, *(c[kind] for kind in KINDS)] for t, c in counts.items()]))


if __name__ == "__main__":
    main()
