"""An actor's HTTP client. Their credentials and what they send stay on the allowed origins."""

from collections.abc import Callable, Mapping
from http.cookiejar import CookieJar
from typing import Any

import httpx

from testdriver.access import Access
from testdriver.addresses import origin_of
from testdriver.realize.browser.site import SAFE_METHODS

_HARMLESS = ("host", "accept", "accept-encoding", "accept-language", "connection", "user-agent")


class Client(httpx.Client):
    def __init__(self, access: Access, cookies: CookieJar, headers: Mapping[str, str]) -> None:
        super().__init__(cookies=cookies, headers=headers, **access.client_options())
        self.also_follows: Callable[[httpx.Response], bool] = lambda _: False
        self._access = access
        self._private = {"authorization", "cookie", *(name.lower() for name in headers)}
        self.event_hooks["request"].append(self._keep_home)

    def send(self, request: httpx.Request, **options: Any) -> httpx.Response:
        """Redirects are taken singly, so that each can be checked before it is sent."""
        follows = options.pop("follow_redirects", None)
        follows = follows if isinstance(follows, bool) else self.follow_redirects
        history: list[httpx.Response] = []
        response = super().send(request, follow_redirects=False, **options)
        while (onward := response.next_request) and (follows or self.also_follows(response)):
            response.read()
            history = [*history, response]
            if len(history) > self.max_redirects:
                raise httpx.TooManyRedirects("The redirects do not end.", request=onward)
            if not self._is_home(onward):
                self._send_nothing_with(onward, response.status_code)
            options["auth"] = None  # the first request has had it, and it must not be put back
            response = super().send(onward, follow_redirects=False, **options)
            response.history = history
        return response

    def _is_home(self, request: httpx.Request) -> bool:
        return origin_of(str(request.url)) in self._access.origins

    def _keep_home(self, request: httpx.Request) -> None:
        if not self._is_home(request):
            for name in self._private:
                request.headers.pop(name, None)
        if header := self._access.basic_auth(str(request.url)):
            request.headers.setdefault("Authorization", header)

    def _send_nothing_with(self, onward: httpx.Request, status: int) -> None:
        if onward.method not in SAFE_METHODS or "content-length" in onward.headers:
            raise httpx.RequestError(
                f"the app redirected a {onward.method} ({status}) to "
                f"{origin_of(str(onward.url))}, which is not in World.origins",
                request=onward,
            )
        for name in set(onward.headers).difference(_HARMLESS):
            del onward.headers[name]
