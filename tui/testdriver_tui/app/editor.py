"""The command that opens the user's editor at a line."""

import os
import shlex
from pathlib import Path

from testdriver.errors import TestdriverError


def editor_command(file: Path, line: int) -> list[str]:
    setting = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if not setting:
        raise TestdriverError(f"Set VISUAL or EDITOR to open {file.name}:{line} from here.")
    command = [word.strip('"') for word in shlex.split(setting, posix=os.name != "nt")]
    name = Path(command[0]).stem.lower()
    if name in ("code", "codium", "cursor"):
        return [*command, "--goto", f"{file}:{line}"]
    if name in ("subl", "zed", "hx"):
        return [*command, f"{file}:{line}"]
    return [*command, str(file)] if name == "notepad" else [*command, f"+{line}", str(file)]
