"""One-time codes, computed at the moment of use."""

import warnings

import pyotp

from testdriver.evidence.redaction import keep_secret
from testdriver.realize.tab import Stuck


def one_time_code(seed: str) -> str:
    try:
        is_address = seed.startswith("otpauth:")
        generator = pyotp.parse_uri(seed) if is_address else pyotp.TOTP(seed.replace(" ", ""))
        if not isinstance(generator, pyotp.TOTP):
            raise ValueError
        keep_secret(generator.secret)
        with warnings.catch_warnings(action="ignore"):  # the app chose the seed's length
            return generator.now()
    except ValueError:
        raise Stuck("totp= takes the base32 seed or an otpauth://totp address") from None
