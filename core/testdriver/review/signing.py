"""Who is deciding, and on which commit."""

import getpass
import subprocess
from contextlib import suppress
from functools import cache
from pathlib import Path


@cache
def who(root: Path) -> str:
    if name := _ask_git(root, "config", "user.name"):
        return name
    with suppress(KeyError, OSError):
        return getpass.getuser()
    return "unknown"


def signed(root: Path) -> str:
    """Such as "by Ann, at commit 1a2b3c4"."""
    commit = _ask_git(root, "rev-parse", "--short", "--verify", "--quiet", "HEAD")
    return f"by {who(root)}" + (f", at commit {commit}" if commit else "")


def _ask_git(root: Path, *question: str) -> str:
    try:
        asked = subprocess.run(["git", *question], cwd=root, capture_output=True, timeout=5)
    except (OSError, subprocess.SubprocessError):
        return ""
    return asked.stdout.decode(errors="replace").strip()
