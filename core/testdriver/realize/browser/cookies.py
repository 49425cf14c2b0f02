"""Carries cookies between the browser and httpx, and loses nothing of them on the way."""

from collections.abc import Collection, Iterable, Mapping
from http.cookiejar import Cookie, CookieJar
from typing import Any

_WAS_SECURE = "testdriver-secure"
_LATEST = 253_402_300_799  # the end of the year 9999, after which Playwright refuses a cookie


class _LocalJar(CookieJar):
    """A browser sends Secure cookies to localhost over plain HTTP, and httpx does not."""

    def set_cookie(self, cookie: Cookie) -> None:
        if cookie.secure:
            cookie.set_nonstandard_attr(_WAS_SECURE, "")
        cookie.secure = False
        super().set_cookie(cookie)


def jar_of(cookies: Iterable[Mapping[str, Any]], *, local: bool) -> CookieJar:
    jar = _LocalJar() if local else CookieJar()
    for cookie in cookies:
        jar.set_cookie(_for_the_jar(cookie))
    return jar


def cookies_in(jar: CookieJar, hosts: Collection[str]) -> list[dict[str, Any]]:
    """`hosts` are the app's. The first is that of a cookie which names none."""
    return [_for_the_browser(cookie, hosts) for cookie in jar]


def _jar_name(host: str) -> str:
    return host if "." in host else f"{host}.local"


def _for_the_jar(cookie: Mapping[str, Any]) -> Cookie:
    domain, expires = cookie["domain"], cookie.get("expires", -1)
    rest = {"HttpOnly": ""} if cookie.get("httpOnly") else {}
    rest |= {"SameSite": cookie["sameSite"]} if "sameSite" in cookie else {}
    return Cookie(
        version=0,
        name=cookie["name"],
        value=cookie["value"],
        port=None,
        port_specified=False,
        domain=_jar_name(domain),
        domain_specified=domain.startswith("."),
        domain_initial_dot=domain.startswith("."),
        path=cookie["path"],
        path_specified=True,
        secure=cookie.get("secure", False),
        expires=int(expires) if expires > 0 else None,
        discard=expires <= 0,
        comment=None,
        comment_url=None,
        rest=rest,
    )


def _for_the_browser(cookie: Cookie, hosts: Collection[str]) -> dict[str, Any]:
    # The jar keeps an attribute's name in whichever case the app wrote it, and cannot list them.
    rest = {name.lower(): value for name, value in vars(cookie)["_rest"].items()}
    undotted = {name: h for h in hosts if "." not in h for name in (_jar_name(h), f".{h}")}
    domain = cookie.domain or next(iter(hosts))
    same_site = (rest.get("samesite") or "").capitalize()
    secure = (
        cookie.secure or _WAS_SECURE in rest or cookie.name.startswith(("__Secure-", "__Host-"))
    )
    possible = ("Strict", "Lax", "None") if secure else ("Strict", "Lax")  # or the browser drops it
    return {
        "name": cookie.name,
        "value": cookie.value or "",
        "domain": domain if domain in hosts else undotted.get(domain, domain),
        "path": cookie.path,
        "secure": secure,
        "httpOnly": "httponly" in rest,
        "expires": min(cookie.expires or -1, _LATEST),
        **({"sameSite": same_site} if same_site in possible else {}),
    }
