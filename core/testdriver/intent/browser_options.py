"""Checks `browser_options`, which are Playwright's own context options, and finds their secrets."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, NotRequired

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError, with_config
from typing_extensions import TypedDict

from testdriver.errors import TestdriverError, did_you_mean
from testdriver.evidence.redaction import keep_secret

_CLOSED = ConfigDict(extra="forbid")
_Origin = Annotated[str, Field(pattern=r"^https?://[^/]")]
_REFUSED = {
    "base_url": "set World.base_url",
    "java_script_enabled": "pages are read by a script",
    "service_workers": "their requests could not be held",
    "record_har_path": "the file would hold passwords and cookies",
}


@with_config(_CLOSED)
class _Size(TypedDict):
    width: Annotated[int, Field(gt=0)]
    height: Annotated[int, Field(gt=0)]


@with_config(_CLOSED)
class _Login(TypedDict):
    username: str
    password: str
    origin: NotRequired[_Origin]
    send: NotRequired[Literal["always", "unauthorized"]]


@with_config(_CLOSED)
class _Proxy(TypedDict):
    server: str
    bypass: NotRequired[str]
    username: NotRequired[str]
    password: NotRequired[str]


class _Certificate(TypedDict):
    origin: _Origin
    certPath: NotRequired[Path]
    cert: NotRequired[bytes]
    keyPath: NotRequired[Path]
    key: NotRequired[bytes]
    passphrase: NotRequired[str]


class _Options(TypedDict, total=False):
    accept_downloads: bool
    bypass_csp: bool
    client_certificates: list[_Certificate]
    color_scheme: Literal["dark", "light", "no-preference", "null"]
    contrast: Literal["more", "no-preference", "null"]
    default_browser_type: str
    device_scale_factor: float
    extra_http_headers: dict[str, str]
    forced_colors: Literal["active", "none", "null"]
    geolocation: dict[Literal["latitude", "longitude", "accuracy"], float]
    has_touch: bool
    http_credentials: list[_Login]
    ignore_https_errors: bool
    is_mobile: bool
    locale: str
    offline: bool
    permissions: list[str]
    proxy: _Proxy
    record_video_dir: Path
    record_video_size: _Size
    reduced_motion: Literal["no-preference", "null", "reduce"]
    screen: _Size
    storage_state: dict[str, Any] | Path
    strict_selectors: bool
    timezone_id: str
    user_agent: str
    viewport: _Size


def checked_options(given: object, owner: str) -> dict[str, Any]:
    """As Playwright takes them, with each `Secret` revealed."""
    where = f"browser_options of {owner}"
    if not isinstance(given, Mapping):
        raise TestdriverError(f'{where} must be a dict, such as {{"locale": "de-DE"}}.')
    options = {name: _revealed(value) for name, value in given.items() if value is not None}
    for name in options.keys() - _Options.__annotations__.keys():
        if name in _REFUSED:
            raise TestdriverError(f"{where} cannot set {name}: {_REFUSED[name]}.")
        close = did_you_mean(str(name), _Options.__annotations__)
        raise TestdriverError(f"{where}: {name!r} is not an option that can be set.{close}")
    if isinstance(options.get("http_credentials"), dict):
        options["http_credentials"] = [options["http_credentials"]]
    try:
        options = dict(_adapter().validate_python(options)) if options else {}
    except ValidationError as invalid:  # its own text would show the values
        first = invalid.errors()[0]
        place = ".".join(part for part in first["loc"] if isinstance(part, str))
        raise TestdriverError(f"{where}, {place}: {first['msg']}.") from None
    _check_files(options, where)
    _keep_secrets(options)
    return options


def keep_header_secret(name: str, value: str, *, always: bool = False) -> None:
    if always or any(word in name.lower() for word in ("auth", "cookie", "token", "key", "secret")):
        keep_secret(value)
        keep_secret(value.rpartition(" ")[2])  # the token without "Bearer"


@cache
def _adapter() -> TypeAdapter[_Options]:
    return TypeAdapter(_Options)


def _revealed(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {name: _revealed(item) for name, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [_revealed(item) for item in value]
    return value.reveal() if hasattr(value, "reveal") else value


def _check_files(options: Mapping[str, Any], where: str) -> None:
    named = [options.get("storage_state")]
    for each in options.get("client_certificates", ()):
        if not (each.keys() & {"cert", "certPath"} and each.keys() & {"key", "keyPath"}):
            raise TestdriverError(
                f"{where}: a client certificate needs certPath and keyPath, as PEM, which probes "
                "can use too. `openssl pkcs12` makes them from a PFX file."
            )
        named += [each.get("certPath"), each.get("keyPath")]
    for file in named:
        if isinstance(file, Path) and not file.is_file():
            raise TestdriverError(f"{where}: there is no file {file.absolute()}.")


def _keep_secrets(options: Mapping[str, Any]) -> None:
    holders = [*options.get("http_credentials", ()), *options.get("client_certificates", ())]
    for holder in (*holders, options.get("proxy", {})):
        keep_secret(holder.get("password") or holder.get("passphrase") or "")
    for name, value in options.get("extra_http_headers", {}).items():
        keep_header_secret(name, value)
