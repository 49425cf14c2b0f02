"""The root error, and the wording of other people's exceptions."""

import difflib
import re
import sysconfig
import traceback
from collections.abc import Iterable
from pathlib import Path

_NOT_THE_USERS = (str(Path(__file__).parent), sysconfig.get_path("stdlib"), "<")
# Also where the address is malformed, which is when it is most likely to be quoted.
_PASSWORD = re.compile(r"""((?://|(?<=['"]))[^\s/:@'"]*:)(?!//|\d+/)[^\s'"]+@""")


class TestdriverError(Exception):
    """The tool could not run. The message names the cause and the next step."""

    __test__ = False  # pytest would collect the class for its name

    def __str__(self) -> str:
        return without_passwords(super().__str__())


class LoadError(TestdriverError):
    """A scenario file could not be loaded."""

    def __init__(self, problem: str, file: str, line: int | None = None, code: str = "") -> None:
        place = f"{file}:{line}" if line else file
        quoted = f"\n    {code.strip()}" if code.strip() else ""
        super().__init__(f"{place}: {problem}{quoted}")
        self.file = file
        self.line = line


def without_passwords(text: str) -> str:
    """Those in addresses, as in `https://name:password@host`."""
    return _PASSWORD.sub(r"\1<secret>@", text)


class CannotFail(Exception):
    """A check would pass whatever the app did, so it is a fault."""


def is_users_file(filename: str) -> bool:
    installed = "site-packages" in filename or "dist-packages" in filename
    return not installed and not filename.startswith(_NOT_THE_USERS)


def users_frame(error: BaseException) -> traceback.FrameSummary | None:
    """The innermost frame that is neither ours nor a library's."""
    frames = traceback.extract_tb(error.__traceback__)
    return next((frame for frame in reversed(frames) if is_users_file(frame.filename)), None)


def describe(error: BaseException) -> str:
    """One line for an exception, with the user's own file and line where there is one."""
    message = without_passwords(str(error).strip().partition("\n")[0])
    text = f"{type(error).__name__}: {message}" if message else type(error).__name__
    if "CERTIFICATE_VERIFY_FAILED" in message:
        text += "; a world's self.client takes this machine's certificates, and its browser_options"
    frame = users_frame(error)
    return f"{text} ({Path(frame.filename).name}:{frame.lineno})" if frame else text


def did_you_mean(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(word, list(known), n=1)
    return f" Did you mean {close[0]!r}?" if close else ""
