"""What an address says: its origin, its credentials, and whether it is this machine."""

import ipaddress
import os
import socket
from functools import cache
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies_environment

_LOOPBACK = ("localhost", ".localhost", "127.0.0.1", "::1", "0.0.0.0")


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    usual = {"http": 80, "https": 443}.get(parts.scheme)
    port = f":{parts.port}" if parts.port not in (None, usual) else ""
    return f"{parts.scheme}://{host_of(url)}{port}"


def host_of(url: str) -> str:
    """As a browser spells it."""
    host = urlsplit(url).hostname or ""
    if ":" in host:
        return f"[{host}]"
    return host if host.isascii() else host.encode("idna").decode()


def credentials_in(url: str) -> tuple[str, str] | None:
    parts = urlsplit(url)
    if parts.username is None:
        return None
    return unquote(parts.username), unquote(parts.password or "")


def without_credentials(url: str) -> str:
    userinfo, at, _ = urlsplit(url).netloc.rpartition("@")
    return url.replace(userinfo + at, "", 1)


def is_local(url: str) -> bool:
    """Also by a name such as `myapp.test`, where it stands for loopback addresses alone."""
    return _is_loopback(urlsplit(url).hostname or "")


def keep_off_proxies(*urls: str) -> None:
    """A proxy cannot reach this machine's apps. Users' probes and their apps read NO_PROXY too."""
    proxies = getproxies_environment()
    listed = [name.strip() for name in proxies.pop("no", "").split(",") if name.strip()]
    if proxies and "*" not in listed:
        hosts = [urlsplit(url).hostname or "" for url in urls if is_local(url)]
        direct = ",".join(dict.fromkeys([*listed, *_LOOPBACK, *hosts]))
        os.environ.update(NO_PROXY=direct, no_proxy=direct)


@cache
def _is_loopback(host: str) -> bool:
    if host in _LOOPBACK or host.endswith(".localhost"):
        return True
    try:
        found = socket.getaddrinfo(host, None)
    except (OSError, UnicodeError):
        return False
    return all(ipaddress.ip_address(address[0]).is_loopback for *_, address in found)
