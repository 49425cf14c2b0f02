"""One actor's connection to the app: a browser context, cookies, or both."""

import secrets
import ssl
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from http.cookiejar import Cookie, CookieJar
from typing import Any
from urllib.parse import urlsplit

import httpx
from playwright.sync_api import Error

from testdriver.evidence.redaction import keep_token
from testdriver.realize.browser import Chromium, NoBrowser
from testdriver.realize.site import Site, is_local
from testdriver.realize.tab import Tab

_MARKER_DOMAIN = "testdriver.invalid"  # so that no marker is ever sent to the app
_TOKEN_SIZED = 16


class _LocalJar(CookieJar):
    """A browser sends Secure cookies to localhost over plain HTTP, and httpx does not."""

    def set_cookie(self, cookie: Cookie) -> None:
        cookie.secure = False
        super().set_cookie(cookie)


class Session:
    def __init__(self, chromium: Chromium, site: Site, headers: Mapping[str, str]) -> None:
        self.site = site
        self.marker = f"marker-{secrets.token_hex(8)}"
        self.password = ""
        self._chromium = chromium
        self._headers = httpx.Headers(dict(headers))
        self._cookies: list[Any] = [
            {"name": self.marker, "value": "1", "domain": _MARKER_DOMAIN, "path": "/"}
        ]
        self._tab: Tab | None = None

    @property
    def tab(self) -> Tab:
        """Opened on first use, so that a scenario over HTTP needs no browser."""
        if self._tab is None:
            try:
                context = self._chromium.context(self.site.base_url if self.site.scripted else None)
                context.add_cookies(self._cookies)
                self._tab = Tab(context, self.site, dict(self._headers))
            except Error as error:
                raise NoBrowser(
                    f"The browser failed: {error.message.splitlines()[0]}. Run again."
                ) from None
        return self._tab

    @property
    def open_tab(self) -> Tab | None:
        return self._tab

    def cookies(self) -> list[Any]:
        cookies = self._tab.context.cookies() if self._tab else self._cookies
        for cookie in cookies:
            if len(cookie["value"]) >= _TOKEN_SIZED:
                keep_token(cookie["value"])
        return cookies

    def client(self, cookies: list[Any] | None = None) -> httpx.Client:
        """A client with a copy of the live credentials. What it receives stays with it."""
        local = is_local(self.site.base_url)
        jar = _LocalJar() if local else CookieJar()
        for cookie in self.cookies() if cookies is None else cookies:
            jar.set_cookie(_to_jar(cookie))
        headers = httpx.Headers(self._headers)
        if self._tab and self._tab.traffic.authorization:
            headers["Authorization"] = self._tab.traffic.authorization

        def keep_home(request: httpx.Request) -> None:
            if not self.site.allows(str(request.url)):
                for name in (*headers, "Authorization", "Cookie"):
                    request.headers.pop(name, None)

        return httpx.Client(
            base_url=self.site.base_url,
            cookies=jar,
            headers=headers,
            verify=shared_tls(),
            timeout=30,
            trust_env=not local,
            event_hooks={"request": [keep_home]},
        )

    @contextmanager
    def acting(self) -> Iterator[httpx.Client]:
        """A client whose new cookies and headers become the actor's."""
        with self.client() as client:
            headers, cookies = dict(client.headers), [_from_jar(c) for c in client.cookies.jar]
            try:
                yield client
            finally:
                self._adopt(client, headers, cookies)

    def pause(self, seconds: float) -> None:
        if self._tab:
            self._tab.pause(seconds)
        else:
            time.sleep(seconds)

    def take_errors(self) -> tuple[str, ...]:
        """The server errors and uncaught page errors since it was last asked."""
        errors = self._tab.traffic.errors if self._tab else []
        taken, errors[:] = tuple(dict.fromkeys(errors)), []
        return taken

    def close(self) -> None:
        if self._tab:
            self._chromium.release(self._tab.context)

    def _adopt(self, client: httpx.Client, headers: dict[str, str], cookies: list[Any]) -> None:
        host = urlsplit(self.site.base_url).hostname or ""
        changed = {k: v for k, v in client.headers.items() if headers.get(k) != v}
        if client.auth:
            sample = next(client.auth.sync_auth_flow(client.build_request("GET", "/")))
            changed |= {k: v for k, v in sample.headers.items() if k == "authorization"}
        for value in changed.values():
            if len(token := value.rpartition(" ")[2]) >= _TOKEN_SIZED or "authorization" in changed:
                keep_token(token)
        self._headers.update(changed)
        now = [_from_jar(cookie) for cookie in client.cookies.jar]
        self._cookies = [{**cookie, "domain": cookie["domain"] or host} for cookie in now]
        if self._tab:
            self._tab.traffic.add_headers(changed)
            for gone in (cookie for cookie in cookies if cookie not in now):
                self._tab.context.clear_cookies(name=gone["name"], path=gone["path"])
            self._tab.context.add_cookies(
                [own for own, raw in zip(self._cookies, now, strict=True) if raw not in cookies]
            )


@cache
def shared_tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()  # 30 ms, so every client shares one


def _to_jar(cookie: Mapping[str, Any]) -> Cookie:
    domain = cookie["domain"]
    return Cookie(
        version=0,
        name=cookie["name"],
        value=cookie["value"],
        port=None,
        port_specified=False,
        domain=domain if "." in domain else f"{domain}.local",  # the jar's name for such a host
        domain_specified=domain.startswith("."),
        domain_initial_dot=domain.startswith("."),
        path=cookie["path"],
        path_specified=True,
        secure=cookie.get("secure", False),
        expires=None,
        discard=True,
        comment=None,
        comment_url=None,
        rest={"HttpOnly": ""} if cookie.get("httpOnly") else {},
    )


def _from_jar(cookie: Cookie) -> dict[str, Any]:
    bare = cookie.domain.removesuffix(".local")
    return {
        "name": cookie.name,
        "value": cookie.value or "",
        "domain": bare if bare == "localhost" or "." not in bare else cookie.domain,
        "path": cookie.path,
        "secure": cookie.secure or cookie.name.startswith(("__Secure-", "__Host-")),
        "httpOnly": cookie.has_nonstandard_attr("HttpOnly"),
    }
