"""The app under test, as a scenario knows it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, Self
from urllib.parse import urlsplit

from testdriver.addresses import credentials_in
from testdriver.errors import TestdriverError
from testdriver.evidence.redaction import keep_secret
from testdriver.intent.browser_options import checked_options
from testdriver.intent.callsite import CallSite, caller

if TYPE_CHECKING:
    import httpx
    from playwright.sync_api import Request


@dataclass(frozen=True)
class Mutant:
    """A known defect for `testdriver matrix`. `apply(world)` runs after each reset."""

    name: str
    _: KW_ONLY
    apply: Callable[[Any], object]
    caught_by: str | None = None


class _OwnClient:
    """Not a property, so that a world may still set a `client` of its own."""

    def __get__(self, world: "World | None", kind: object = None) -> "httpx.Client":
        from testdriver.access import Access  # httpx is slow to import, and verifiers need none

        if world is None:
            return self  # type: ignore[return-value]
        clients: dict[str, httpx.Client] = vars(world).setdefault("_clients", {})
        if world.base_url not in clients:  # launch() may change the address
            options = checked_options(world.browser_options, type(world).__name__)
            clients[world.base_url] = Access(world.base_url, world.origins, options).client()
        return clients[world.base_url]


class World:
    """Subclass it with `base_url`, `reset` and `record`. All else is optional."""

    base_url: str
    ignore: Sequence[str] = ()
    origins: Sequence[str] = ()
    vocabulary: Mapping[str, str | Sequence[str]] = {}
    mutants: Sequence[Mutant] = ()
    disposable: bool = False
    browser_options: Mapping[str, Any] = {}
    client = _OwnClient()  # on base_url, past its basic auth and certificates, as nobody

    _addresses: Sequence[str] = ()  # members that are no more intent than `base_url` is
    _made_with: tuple[tuple[Any, ...], dict[str, Any], CallSite]

    def __new__(cls, *values: Any, **named: Any) -> Self:
        world = super().__new__(cls)
        object.__setattr__(world, "_made_with", (values, named, caller()))
        return world

    def reset(self) -> object:
        """Bring the app to its known initial state. Called before every run."""
        raise NotImplementedError

    def record(self) -> Any:
        """What the system has stored, as JSON."""
        raise NotImplementedError

    def enforcement(self, sessions: "Mapping[str, httpx.Client]") -> Any:
        """What the system really lets each actor do, as JSON. It must undo its own writes."""
        return None

    def whoami(self, session: "httpx.Client") -> Any:
        """Who the app takes this session for."""
        return None

    def normalize(self, snapshot: dict[str, Any]) -> dict[str, Any] | None:
        """Rewrite a copy of the snapshot for comparison. Claims never see the result."""
        return snapshot

    def settle(self) -> object:
        """Wait for background work, before the closing snapshot."""
        return None

    def teardown(self) -> object:
        """Called after every run."""
        return None

    def version(self) -> object:
        """The app's version, kept with the evidence."""
        return None

    def is_read(self, request: "Request") -> bool:
        """Whether a request with an unsafe method only reads, so that search may send it."""
        return False

    def launch(self) -> AbstractContextManager[object]:
        """Keep the app running for the length of the block. See `testdriver.serve`."""
        return nullcontext()

    def _in_use(self) -> AbstractContextManager[object]:
        """Around all the runs of one scenario, once the app is up and it is this one's turn."""
        return nullcontext()

    def _declared(self) -> Mapping[str, Any]:
        """The members that a library's own `reset` and `record` go by. They are intent."""
        return {}

    def _set_aside(self, before: Any, after: Any) -> Iterable[str]:
        """Places to leave out, given the records around sign-ins or probes in a first run."""
        return ()


def overrides(world: World, method: str) -> bool:
    return method in vars(world) or getattr(type(world), method) is not getattr(World, method)


def check_world(world: object) -> None:
    if isinstance(world, type):
        raise TestdriverError(f"world= takes an instance: write {world.__name__}().")
    if not isinstance(world, World):
        raise TestdriverError("world= takes an instance of a subclass of testdriver.World.")
    name = type(world).__name__
    for method in ("reset", "record"):
        if not overrides(world, method):
            raise TestdriverError(f"{name} needs a {method}(self) method.")
    if not overrides(world, "launch"):  # which may be what sets the address
        check_base_url(world)
    if isinstance(world.ignore, str) or isinstance(world.origins, str):
        raise TestdriverError(f"{name}.ignore and .origins are lists: put the text in [...].")
    for origin in world.origins:
        if not _is_address(origin):
            raise TestdriverError(
                f'{name}.origins: write each like "https://id.example.com", not {origin!r}.'
            )
    if "storage_state" in checked_options(world.browser_options, name):
        raise TestdriverError(
            f"browser_options of {name}: with one storage_state, all actors would share a "
            "session. Give it to an Actor."
        )
    for mask in world.ignore:
        is_state = mask.partition(".")[0] in ("record", "enforcement", "identities", "*", "**")
        if not (is_state or any(page_masks([mask]))):
            raise TestdriverError(
                f"{name}.ignore: {mask!r} must begin with record, enforcement or identities, or "
                'mask a part of the page, as "shown.Last seen" or "shown: .ticker" does.'
            )


def page_masks(masks: Sequence[str]) -> tuple[list[str], list[str]]:
    """The labels, and the CSS selectors."""
    labels, selectors = (
        [mask.removeprefix(lead).strip() for mask in masks if mask.startswith(lead)]
        for lead in ("shown.", "shown:")
    )
    return list(filter(None, labels)), list(filter(None, selectors))


def check_base_url(world: World) -> None:
    url = getattr(world, "base_url", None)
    if not _is_address(url):
        raise TestdriverError(
            f'{type(world).__name__}.base_url must be like "http://localhost:8000", not {url!r}.'
        )


def _is_address(url: object) -> bool:
    """A password in it becomes a secret on the way."""
    if not isinstance(url, str):
        return False
    try:
        parts = urlsplit(url)
        if parts.password and (login := credentials_in(url)):
            keep_secret(parts.password)
            keep_secret(login[1])
        return bool(parts.scheme in ("http", "https") and parts.hostname and parts.port != 0)
    except ValueError:
        return False
