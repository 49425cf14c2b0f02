"""Approved tests: running them as pytest would, and how each stands."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from xml.etree import ElementTree

from testdriver.crystallize.header import Header, crystallized
from testdriver.evidence.record import digest
from testdriver.evidence.redaction import scrub
from testdriver.files import read_text
from testdriver.processes import end_tree
from testdriver.project import Project
from testdriver.store.database import Store, now

Standing = Literal["passing", "stale", "broken", "not run"]
_SECONDS_EACH = 600
_MOST_OUTPUT = 4000
_NOT_PASSED = ("failure", "error", "skipped")


@dataclass(frozen=True)
class Approved:
    scenario: str
    file: Path
    header: Header
    standing: Standing
    why: str = ""  # it is stale or broken
    at: str = ""  # when it last ran


def approved_tests(project: Project, store: Store, intents: Mapping[str, str]) -> list[Approved]:
    """`intents` has the present fingerprint of those scenarios that are loaded."""
    results = {row["scenario"]: row for row in store.rows("SELECT * FROM test_results")}
    found = []
    for scenario, (file, header) in crystallized(project.root).items():
        result = results.get(scenario)
        if intents.get(scenario, header.intent) != header.intent:
            why = "Its scenario was edited after it was approved."
            found.append(Approved(scenario, file, header, "stale", why))
        elif result is None or result["code"] != digest(read_text(file)):
            found.append(Approved(scenario, file, header, "not run"))
        else:
            standing: Standing = "passing" if result["passed"] else "broken"
            found.append(Approved(scenario, file, header, standing, result["output"], result["at"]))
    return found


def run_approved(project: Project, store: Store, scenarios: Collection[str]) -> None:
    """In one pytest process. The results are kept in the store."""
    tests = {s: file for s, (file, _) in crystallized(project.root).items() if s in scenarios}
    codes = {scenario: digest(read_text(file)) for scenario, file in tests.items()}
    failures = _pytest(project.root, list(tests.values())) if tests else {}
    with store.writing():
        for scenario, file in tests.items():
            store.execute(
                "REPLACE INTO test_results VALUES (?, ?, ?, ?, ?)",
                scenario,
                codes[scenario],
                not failures[file],
                scrub(failures[file])[-_MOST_OUTPUT:],
                now(),
            )


def _pytest(root: Path, files: list[Path]) -> dict[Path, str]:
    """Why each file did not pass, or nothing."""
    options = ["-q", "--tb=short", "--color=no", "-p", "no:cacheprovider", "-o", "addopts="]
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.xml")
        options += ["--continue-on-collection-errors", f"--junitxml={report}"]
        process = subprocess.Popen(
            [sys.executable, "-B", "-m", "pytest", *options, *map(str, files)],
            cwd=root,
            env={**os.environ, "PYTEST_ADDOPTS": ""},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        try:
            said = process.communicate(timeout=_SECONDS_EACH * len(files))[0]
        except subprocess.TimeoutExpired:
            return dict.fromkeys(files, "It did not end in time.")
        finally:
            if process.poll() is None:
                end_tree(process.pid, root_first=True)
        cases = list(ElementTree.parse(report).iter("testcase")) if report.exists() else []
    failures = {}
    for file in files:
        # A file that does not load is a case with no class, named after the file.
        own = [
            c for c in cases if file.stem in (c.get("classname") or c.get("name", "")).split(".")
        ]
        flaws = [part for case in own for part in case if part.tag in _NOT_PASSED]
        failures[file] = "\n".join(map(_told, flaws))
        if not own:
            failures[file] = f"pytest did not run it:\n{said.decode(errors='replace')}"
    return failures


def _told(flaw: ElementTree.Element) -> str:
    """A failure's message says it all. That of an error does not."""
    message = flaw.get("message", "").removeprefix("AssertionError: ")
    return (message if flaw.tag == "failure" else flaw.text) or message or flaw.tag
