"""Acting over HTTP. A call never adapts."""

import time
from collections.abc import Callable

import httpx

from testdriver.errors import describe
from testdriver.evidence.redaction import scrub
from testdriver.evidence.surface import Choice, Cost, Exchange, Surface
from testdriver.realize.session import Session
from testdriver.realize.site import SAFE_METHODS
from testdriver.realize.text import route
from testdriver.timelimit import time_limit


def call(
    session: Session,
    function: Callable[[httpx.Client], object],
    seconds: float,
    *,
    strict: bool = False,
) -> Surface:
    """A refusal by the app is an answer for the effect to judge, unless `strict`."""
    began = time.monotonic()
    exchanges: list[Exchange] = []
    problem = ""

    def note(response: httpx.Response) -> None:
        request = response.request
        if session.site.allows(str(request.url)):
            path = scrub(request.url.path)
            exchanges.append(
                Exchange(method=request.method, path=path, status=response.status_code)
            )

    try:
        with session.acting() as client, time_limit(seconds):
            client.event_hooks["response"].append(note)
            function(client)
    except Exception as error:
        refused = isinstance(error, httpx.HTTPStatusError) and not strict
        problem = "" if refused else scrub(f"the call failed: {describe(error)}")
    writes = [exchange for exchange in exchanges if exchange.method not in SAFE_METHODS]
    carrier = writes or exchanges
    return Surface(
        outcome="unable" if problem else "done",
        problem=problem,
        choices=(Choice(rung="call"),),
        requests=tuple(exchanges),
        answer=carrier[-1].status if carrier else None,
        errors=tuple(
            f"server error: {each.method} {route(each.path)} answered {each.status}"
            for each in exchanges
            if (each.status or 0) >= 500
        ),
        cost=Cost(seconds=time.monotonic() - began),
    )
