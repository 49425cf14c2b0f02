"""Rule 14: every form of a secret is hidden, and no two values become one."""

import pytest

from testdriver.evidence import redaction
from testdriver.evidence.concealing import concealed
from testdriver.evidence.credentials import credentials_in
from testdriver.evidence.redaction import conceal, keep_secret, name_secrets, revealer, scrub
from testdriver.evidence.run import Classification, Signal

KEY = "-----BEGIN KEY-----\nMADEUPkeyMATERIAL0001\nMADEUPkeyMATERIAL0002\n-----END KEY-----\n"
LONG = "tok_" + "a1B2c3D4" * 8


@pytest.fixture(autouse=True)
def nothing_known(monkeypatch):
    monkeypatch.setattr(redaction, "_known", redaction._Registry())
    yield
    redaction._finder.cache_clear()


@pytest.mark.parametrize(
    ("secret", "given_back"),
    [
        (KEY, KEY.replace("\n", "\r\n")),
        (KEY, " ".join(KEY.split())),
        (KEY, "only MADEUPkeyMATERIAL0002 is shown"),
        ("  padded-Secret9 ", "padded-Secret9"),
        ("Mixed-Case-77", "mixed-case-77"),
        ("it's <b>&9", "it&#39;s &lt;b&gt;&amp;9"),
        ("004821", 4821),
        ("482913", 482913),
        ("739", "739"),
        (LONG, LONG[:40] + "…"),
    ],
)
def test_a_secret_is_hidden_in_the_form_that_an_app_gives_it(secret, given_back):
    keep_secret(secret)
    hidden = conceal({"v": given_back})["v"]
    assert "<secret>[" in hidden and "MADEUP" not in hidden and str(given_back) not in hidden
    assert conceal(hidden) == hidden
    if secret != LONG:
        assert revealer()(hidden) == given_back


def test_two_secrets_and_two_forms_of_one_stay_apart():
    for secret in ("first-secret-1", "other secret 2"):
        keep_secret(secret)
    forms = ["first-secret-1", "other secret 2", "other+secret+2", "other%20secret%202"]
    assert len(set(conceal(forms))) == 4 and set(map(scrub, forms)) == {"<secret>"}


def test_a_named_secret_outlasts_a_change_of_password():
    keep_secret("old-password-1")
    name_secrets({"old-password-1": "password of ann"})
    stored = conceal("pw=old-password-1")
    keep_secret("new-password-2")
    name_secrets({"new-password-2": "password of ann"})
    assert (stored, revealer()(stored)) == ("pw=<secret>[password of ann]", "pw=new-password-2")


def test_what_was_a_cookie_in_one_run_is_recognized_in_another():
    redaction.keep_token("America/Los_Angeles")
    stored = conceal({"zone": "America/Los_Angeles"})
    for _ in range(2):
        redaction.forget_old_tokens()
    assert revealer([{"tz": "America/Los_Angeles"}])(stored) == {"zone": "America/Los_Angeles"}


def test_credentials_are_known_by_their_column_or_their_make():
    secret = {
        "password": "hunter",
        "passwordHash": "abc123",
        "totp_secret": "MADEUPSEED234567",
        "key": "9944b09199c62bcf9418ad846dd0e4bb",
        "reset_tokens": {"ann": "c2f1e0d9a8b7c6d5"},
        "sessions": {"k3j4h5g6f7d8s9a0": "ann"},
        "row": [1, "$2b$12$madeUpHashMadeUpHashMadeUp"],
        "pin": 4821,
    }
    plain = {
        "key": "PROJ-12",
        "token_type": "bearer",
        "password_changed_at": "2031-03-14T12:00:00",
        "password": "",
        "seed": 42,
        "sessions": [{"title": "Keynote", "starts": "2031-03-14T09:00:00"}],
    }
    assert len(set(credentials_in(secret))) == len(secret) and not list(credentials_in(plain))


def test_a_table_of_many_credentials_is_hidden_whole():
    tokens = [f"token{number:04}abcdef" for number in range(600)]
    redaction.keep_credentials(tokens)
    assert "abcdef" not in str(conceal([tokens, repr(tokens)]))


def test_no_text_of_a_signal_keeps_a_secret():
    keep_secret("hunter2-7431")
    texts = {n: "is hunter2-7431" for n, f in Signal.model_fields.items() if f.annotation is str}
    signal = Signal(kind="fault", means=Classification.AMBIGUOUS, **texts)
    assert "hunter2" not in concealed(signal).model_dump_json()
