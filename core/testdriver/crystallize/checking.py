"""A candidate is run as a real pytest process before it is offered."""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from testdriver.evidence.redaction import scrub
from testdriver.evidence.run import Run
from testdriver.processes import end_tree

REPORT_VARIABLE = "TESTDRIVER_JOURNEY_REPORT"
_SECONDS = 600


@dataclass(frozen=True)
class Check:
    passed: bool
    output: str
    seconds: float = 0


def check(code: str, root: Path, ancestor: Run) -> Check:
    # One folder below the root, as in crystallized/, so that the test finds the project.
    with tempfile.TemporaryDirectory(prefix=".testdriver-check-", dir=root) as folder:
        test, report = Path(folder, "test_candidate.py"), Path(folder, "report.json")
        test.write_text(code, encoding="utf-8")
        options = ["-q", "--tb=short", "--color=no", "-p", "no:cacheprovider", "-o", "addopts="]
        process = subprocess.Popen(
            [sys.executable, "-B", "-m", "pytest", *options, str(test)],
            cwd=root,
            env={**os.environ, REPORT_VARIABLE: str(report), "PYTEST_ADDOPTS": ""},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        try:
            output = scrub(process.communicate(timeout=_SECONDS)[0].decode(errors="replace"))
        except subprocess.TimeoutExpired:
            return Check(False, f"it was still running after {_SECONDS} s")
        finally:
            if process.poll() is None:
                end_tree(process.pid)
        if process.returncode != 0 or not report.exists():
            return Check(False, output[-3000:])
        result = json.loads(report.read_text(encoding="utf-8"))
    if result["verdicts"] != ancestor.evidence.outline:
        return Check(False, "its verdicts are not its ancestor's")
    return Check(
        True,
        f"passed under pytest, with its ancestor's {len(result['verdicts'])} verdicts",
        result["seconds"],
    )
