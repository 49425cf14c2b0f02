"""From a bare Python to a working checkout: python dev.py TASK.

The tasks are demo, test, check, coverage and gate. It installs uv if there is none, the locked
packages, and a browser. Anything else is run in that environment, as `uv run` would.
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
BROWSER = ["testdriver", "doctor"]  # it installs one where there is none
TASKS = {
    "demo": [BROWSER, ["testdriver", "demo"]],
    "test": [BROWSER, ["pytest"]],
    "coverage": [["pytest", "-q", "-n0", "tests/engine", "--cov"]],
    "gate": [BROWSER, ["python", "-m", "research.gate"]],
    "check": [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]],
}


def find_uv() -> str:
    home = ROOT / ".bootstrap"
    scripts = home / ("Scripts" if sys.platform == "win32" else "bin")
    if found := shutil.which("uv") or shutil.which("uv", path=scripts):
        return found
    try:
        venv.create(home, with_pip=True)
        subprocess.run([scripts / "python", "-m", "pip", "install", "--quiet", "uv"], check=True)
    except subprocess.CalledProcessError:
        sys.exit("uv could not be installed. Install it (https://docs.astral.sh/uv), and retry.")
    return str(scripts / "uv")


def main(task: str = "", *arguments: str) -> int:
    if not task:
        sys.exit(__doc__)
    *first, last = TASKS.get(task, [[task]])
    run = [find_uv(), "run", "--frozen", "--all-extras", "--python", sys.executable, "--"]
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # the tests start Python hundreds of times
    for command in (*first, [*last, *arguments]):
        if status := subprocess.run([*run, *command], cwd=ROOT).returncode:
            return status
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
