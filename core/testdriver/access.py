"""What it takes to reach the app at all: basic auth, certificates and a proxy.

It is said once, in the addresses and in `browser_options`, and holds for the browser and for
every HTTP client alike.
"""

import base64
import ssl
import tempfile
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import httpx

from testdriver.addresses import credentials_in, is_local, origin_of, without_credentials
from testdriver.errors import TestdriverError

_Identity = tuple[bytes, bytes, str | None]  # a client certificate, its key and its passphrase


class Access:
    def __init__(
        self, base_url: str, origins: Sequence[str] = (), options: Mapping[str, Any] = {}
    ) -> None:
        self.base_url = without_credentials(base_url)
        self.origins = tuple(map(origin_of, (base_url, *origins)))
        self._options = options
        self._logins = {
            origin_of(url): login for url in (*origins, base_url) if (login := credentials_in(url))
        }
        given = options.get("http_credentials") or []
        for each in [given] if isinstance(given, Mapping) else given:
            # Playwright would give those without an origin to any site that asks.
            origin = origin_of(each.get("origin") or base_url)
            self._logins[origin] = each["username"], each["password"]

    def basic_auth(self, url: str) -> str:
        """The Authorization header for that address, if it has one."""
        login = self._logins.get(origin_of(url))
        return f"Basic {base64.b64encode(':'.join(login).encode()).decode()}" if login else ""

    @property
    def context_options(self) -> dict[str, Any]:
        """For Playwright. It takes one login; those of other origins are sent as headers."""
        options = dict(self._options)
        for name in ("http_credentials", "extra_http_headers", "default_browser_type"):
            options.pop(name, None)
        if login := self._logins.get(self.origins[0]):
            names = ("username", "password", "origin")
            options["http_credentials"] = dict(zip(names, (*login, self.origins[0]), strict=True))
        secure = [origin for origin in self.origins if origin.startswith("https:")]
        if secure and all(map(is_local, secure)):
            options.setdefault("ignore_https_errors", True)
        return options

    def client_options(self) -> dict[str, Any]:
        """For httpx. Transports belong to one client, so each call makes new ones."""
        mounts = {
            origin: httpx.HTTPTransport(verify=self._tls(origin), proxy=self._proxy(origin))
            for origin in self.origins
            if is_local(origin) or self._identity(origin) or "proxy" in self._options
        }
        return {
            "base_url": self.base_url,
            "verify": _tls(not self._options.get("ignore_https_errors"), None),
            "mounts": mounts,
            "timeout": 30,
            "trust_env": not all(map(is_local, self.origins)),
        }

    def client(self) -> httpx.Client:
        """For a world's own requests, which are no actor's."""

        def authorize(request: httpx.Request) -> None:
            if header := self.basic_auth(str(request.url)):
                request.headers.setdefault("Authorization", header)

        return httpx.Client(**self.client_options(), event_hooks={"request": [authorize]})

    def _tls(self, origin: str) -> ssl.SSLContext:
        lenient = self._options.get("ignore_https_errors", is_local(origin))
        return _tls(not lenient, self._identity(origin))

    def _identity(self, origin: str) -> _Identity | None:
        for each in self._options.get("client_certificates") or ():
            if origin_of(each["origin"]) == origin:
                certificate = each.get("cert") or Path(each["certPath"]).read_bytes()
                key = each.get("key") or Path(each["keyPath"]).read_bytes()
                return certificate, key, each.get("passphrase")
        return None

    def _proxy(self, origin: str) -> httpx.Proxy | None:
        proxy = self._options.get("proxy")
        if not proxy:
            return None
        host = httpx.URL(origin).host
        spared = (name.strip().lstrip("*.") for name in (proxy.get("bypass") or "").split(","))
        if any(host == name or host.endswith(f".{name}") for name in spared):
            return None
        server = proxy["server"] if "://" in proxy["server"] else f"http://{proxy['server']}"
        login = (proxy["username"], proxy.get("password") or "") if proxy.get("username") else None
        return httpx.Proxy(server, auth=login)


def shared_tls() -> ssl.SSLContext:
    return _tls(True, None)


@cache  # loading the trusted certificates takes 30 ms
def _tls(verify: bool, identity: _Identity | None) -> ssl.SSLContext:
    context = httpx.create_ssl_context(verify=verify)
    if identity:
        certificate, key, passphrase = identity
        with tempfile.TemporaryDirectory() as folder:  # ssl reads them only from a file
            file = Path(folder, "client.pem")
            file.write_bytes(certificate + b"\n" + key)
            try:
                context.load_cert_chain(file, password=passphrase or "")
            except ssl.SSLError:
                raise TestdriverError(
                    "browser_options: a client certificate could not be loaded. Give the "
                    "certificate and its key as PEM, with the key's passphrase if it has one."
                ) from None
    return context
