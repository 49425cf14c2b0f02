"""Acting over HTTP. A call never adapts."""

import time
from collections.abc import Callable

import httpx

from testdriver.errors import describe
from testdriver.eventloop import no_running_loop
from testdriver.evidence.redaction import scrub
from testdriver.evidence.surface import Choice, Cost, Exchange, Surface
from testdriver.realize.browser.session import Session
from testdriver.realize.browser.site import SAFE_METHODS
from testdriver.realize.text import route
from testdriver.timelimit import time_limit


def call(
    session: Session,
    function: Callable[[httpx.Client], object],
    seconds: float,
    *,
    strict: bool = False,
    attempt: bool = False,
) -> Surface:
    """A refusal by the app is an answer for the effect to judge, unless `strict`.

    An `attempt` is followed to the address that really answers it (rule 6).
    """
    began = time.monotonic()
    exchanges: list[Exchange] = []
    responses: list[httpx.Response] = []
    problem = ""

    def note(response: httpx.Response) -> None:
        request = response.request
        if session.site.allows(str(request.url)):
            responses.append(response)
            path = scrub(request.url.path)
            exchanges.append(
                Exchange(method=request.method, path=path, status=response.status_code)
            )

    try:
        with session.acting() as client, no_running_loop(), time_limit(seconds):
            client.event_hooks["response"].append(note)
            client.also_follows = lambda response: attempt and _has_only_moved(response)
            function(client)
    except Exception as error:
        refused = isinstance(error, httpx.HTTPStatusError) and not strict
        problem = "" if refused else scrub(f"the call failed: {describe(error)}")
    writes = [each for each in responses if each.request.method not in SAFE_METHODS]
    carrier = next(reversed(writes or responses), None)
    if attempt and carrier and carrier.status_code == 301 and _adds_a_slash(carrier):
        moved = scrub(f"{carrier.request.url.path} to {carrier.headers['location']}")
        problem = problem or f"the app only moved {moved}, so nothing was refused; send it there"
    return Surface(
        outcome="unable" if problem else "done",
        problem=problem,
        choices=(Choice(rung="call"),),
        requests=tuple(exchanges),
        answer=carrier.status_code if carrier else None,
        errors=tuple(
            f"server error: {each.method} {route(each.path)} answered {each.status}"
            for each in exchanges
            if (each.status or 0) >= 500
        ),
        cost=Cost(seconds=time.monotonic() - began),
    )


def _has_only_moved(response: httpx.Response) -> bool:
    """Any other redirect is itself the answer, as one to the sign-in page is."""
    if response.status_code in (307, 308):
        return True
    is_read = response.request.method in SAFE_METHODS
    return is_read and (response.status_code == 301 or _adds_a_slash(response))


def _adds_a_slash(response: httpx.Response) -> bool:
    """Or takes one away."""
    asked = response.request.url
    named = asked.join(response.headers.get("location", ""))
    return asked.path != named.path and asked.path.rstrip("/") == named.path.rstrip("/")
