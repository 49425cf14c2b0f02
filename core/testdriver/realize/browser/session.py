"""One actor's connection to the app: a browser context, cookies, or both."""

import secrets
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import httpx
from playwright.sync_api import Error

from testdriver.access import Access
from testdriver.addresses import host_of, is_local
from testdriver.evidence.redaction import keep_token
from testdriver.realize.browser.chromium import Chromium, NoBrowser
from testdriver.realize.browser.client import Client
from testdriver.realize.browser.cookies import cookies_in, jar_of
from testdriver.realize.browser.site import Site
from testdriver.realize.browser.tab import Tab

_MARKER_DOMAIN = "testdriver.invalid"  # so that no marker is ever sent to the app
_TOKEN_SIZED = 16


class Session:
    def __init__(
        self,
        chromium: Chromium,
        site: Site,
        headers: Mapping[str, str],
        access: Access | None = None,
    ) -> None:
        self.site = site
        self.marker = f"marker-{secrets.token_hex(8)}"
        self.password = ""
        self._chromium = chromium
        self._access = access or Access(site.base_url, site.origins)
        self._headers = httpx.Headers(dict(headers))
        self._cookies: list[Any] = []
        self._tab: Tab | None = None
        self.mark()

    @property
    def tab(self) -> Tab:
        """Opened on first use, so that a scenario over HTTP needs no browser."""
        if self._tab is None:
            try:
                self._tab = self._open()
            except Error as error:
                raise NoBrowser(
                    f"The browser failed: {error.message.splitlines()[0]}. Run again."
                ) from None
        return self._tab

    @property
    def open_tab(self) -> Tab | None:
        return self._tab

    @property
    def size(self) -> tuple[int, int] | None:
        size = self.tab.page.viewport_size
        return (size["width"], size["height"]) if size else None

    def resize(self, size: tuple[int, int]) -> None:
        self.tab.page.set_viewport_size({"width": size[0], "height": size[1]})

    def mark(self) -> None:
        """Put the private marker among the cookies."""
        cookie: Any = {"name": self.marker, "value": "1", "domain": _MARKER_DOMAIN, "path": "/"}
        if self._tab:
            self._tab.context.add_cookies([cookie])
        else:
            self._cookies = [*(c for c in self._cookies if c["name"] != self.marker), cookie]

    def cookies(self) -> list[Any]:
        in_browser = self._tab or "storage_state" in self._access.context_options
        cookies = self.tab.context.cookies() if in_browser else self._cookies
        for cookie in cookies:
            if len(cookie["value"]) >= _TOKEN_SIZED:
                keep_token(cookie["value"])
        return cookies

    def client(self, cookies: list[Any] | None = None) -> Client:
        """A client with a copy of the live credentials. What it receives stays with it."""
        cookies = self.cookies() if cookies is None else cookies
        headers = httpx.Headers(self._headers)
        if self._tab and self._tab.traffic.authorization:
            headers["Authorization"] = self._tab.traffic.authorization
        return Client(self._access, jar_of(cookies, local=is_local(self.site.base_url)), headers)

    @contextmanager
    def acting(self) -> Iterator[Client]:
        """A client whose new cookies and headers become the actor's."""
        with self.client() as client:
            headers, cookies = dict(client.headers), self._cookies_of(client)
            try:
                yield client
            finally:
                self._adopt_headers(client, headers)
                self._adopt_cookies(client, cookies)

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
            self._tab.traffic.close()
            self._chromium.release(self._tab.context)
            self._checkpoint.forget(self._tab.traffic)

    def _open(self) -> Tab:
        base_url = {"base_url": self.site.base_url} if self.site.scripted else {}
        context = self._chromium.context(self._access.context_options | base_url)
        context.add_cookies(self._cookies)
        tab = Tab(context, self.site, dict(self._headers))
        logins = {origin: self._access.basic_auth(origin) for origin in self.site.allowed[1:]}
        tab.traffic.basic_auth = {origin: header for origin, header in logins.items() if header}
        self._checkpoint = self._chromium.checkpoint
        self._checkpoint.watch(tab.traffic)
        return tab

    def _cookies_of(self, client: Client) -> list[dict[str, Any]]:
        return cookies_in(client.cookies.jar, [host_of(origin) for origin in self.site.allowed])

    def _adopt_headers(self, client: Client, before: dict[str, str]) -> None:
        changed = {k: v for k, v in client.headers.items() if before.get(k) != v}
        if client.auth:
            sample = next(client.auth.sync_auth_flow(client.build_request("GET", "/")))
            changed |= {k: v for k, v in sample.headers.items() if k == "authorization"}
        for value in changed.values():
            if len(token := value.rpartition(" ")[2]) >= _TOKEN_SIZED or "authorization" in changed:
                keep_token(token)
        self._headers.update(changed)
        if self._tab and changed:
            self._tab.traffic.add_headers(changed)
            self._checkpoint.watch(self._tab.traffic)

    def _adopt_cookies(self, client: Client, before: list[dict[str, Any]]) -> None:
        self._cookies = self._cookies_of(client)
        if self._tab:
            for gone in (cookie for cookie in before if cookie not in self._cookies):
                self._tab.context.clear_cookies(**{k: gone[k] for k in ("name", "domain", "path")})
            new: list[Any] = [cookie for cookie in self._cookies if cookie not in before]
            self._tab.context.add_cookies(new)
