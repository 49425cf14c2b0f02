"""One-time codes, computed at the moment of use.

A server takes each code once (RFC 6238, section 5.2), so the last period that was used is kept in
a file that all of this user's processes share. A neighbouring period's code would save the wait,
but not every server takes one, and a refused code may lock the account.
"""

import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import pyotp
from filelock import FileLock

from testdriver.evidence.record import digest
from testdriver.evidence.redaction import keep_secret
from testdriver.realize.errors import Stuck

_TO_ARRIVE = 1 / 15  # of a period: a code with less left could expire on its way
_SKEW = 0.1  # seconds by which the server's clock may be behind

Pause = Callable[[float], object]


def one_time_code(seed: str, pause: Pause = time.sleep) -> str:
    """One that has not been given out before. That may take until the next period."""
    generator = _generator(seed)
    ledger = _ledger(generator)
    while True:
        await_fresh_code(seed, pause)
        with FileLock(f"{ledger}.lock"):
            if (period := _fresh_period(generator)) is not None:  # or another process was first
                ledger.write_text(str(period), encoding="ascii")
                return _code(generator, period)


def await_fresh_code(seed: str, pause: Pause) -> None:
    """Before a sign-in, so that the wait is no part of its time limit."""
    generator = _generator(seed)
    while _fresh_period(generator) is None:
        pause(generator.interval - time.time() % generator.interval + _SKEW)


def digits_of(seed: str) -> int:
    return _generator(seed).digits


def _fresh_period(generator: pyotp.TOTP) -> int | None:
    period, passed = divmod(time.time() / generator.interval, 1)
    ledger = _ledger(generator)
    is_used = ledger.exists() and ledger.read_text(encoding="ascii") == str(int(period))
    return None if is_used or passed > 1 - _TO_ARRIVE else int(period)


def _ledger(generator: pyotp.TOTP) -> Path:
    name = digest([str(Path("~").expanduser()), generator.byte_secret().hex(), generator.interval])
    return Path(tempfile.gettempdir(), f"testdriver-{name}.totp")


def _code(generator: pyotp.TOTP, period: int) -> str:
    with warnings.catch_warnings(action="ignore"):  # the app chose the seed's length
        return generator.generate_otp(period)


def _generator(seed: str) -> pyotp.TOTP:
    try:
        with warnings.catch_warnings(action="ignore"):
            is_address = seed.startswith("otpauth:")
            generator = pyotp.parse_uri(seed) if is_address else pyotp.TOTP(seed.replace(" ", ""))
        if not isinstance(generator, pyotp.TOTP) or generator.interval <= 0:
            raise ValueError
        keep_secret(generator.secret)
        _code(generator, 0)
    except ValueError:
        raise Stuck("totp= takes the base32 seed or an otpauth://totp address") from None
    return generator
