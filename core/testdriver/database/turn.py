"""One scenario's turn on a database: its resets and its records."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import URL

from testdriver.database.address import connect
from testdriver.database.backend import Database
from testdriver.database.bookkeeping import bookkeeping
from testdriver.database.loan import Journal, borrowed, put_back
from testdriver.database.recording import Recording
from testdriver.database.scope import Scope

Seed = Callable[..., object] | str | None


class Turn:
    def __init__(self, database: Database, journal: Journal, scope: Scope, seed: Seed) -> None:
        self._database, self._journal, self._scope, self._seed = database, journal, scope, seed
        self._recording: Recording | None = None
        self._is_signing_in = False
        if seed is None:  # large tables are read here, where no time limit runs
            with database.explaining("read"):
                self._from_the_reset()

    def reset(self) -> None:
        self._recording, self._is_signing_in = None, True
        put_back(self._database)
        self._sow()
        self._from_the_reset()

    def record(self) -> dict[str, Any]:
        return self._from_the_reset().record()

    def set_aside(self, before: Any, after: Any) -> list[str]:
        """The first call after a reset is about the sign-ins."""
        sign_in, self._is_signing_in = self._is_signing_in, False
        if not (isinstance(before, dict) and isinstance(after, dict)):
            return []
        return list(bookkeeping(self._from_the_reset().tables, before, after, sign_in=sign_in))

    def _from_the_reset(self) -> Recording:
        if self._recording is None:
            seeded = self._seed is not None
            self._recording = Recording(self._database, self._scope, self._journal, seeded=seeded)
        return self._recording

    def _sow(self) -> None:
        if isinstance(self._seed, str):
            self._database.run_script(self._seed)
        elif self._seed and inspect.signature(self._seed).parameters:
            with self._database.engine.connect() as connection:
                self._seed(connection)
                connection.commit()
        elif self._seed:
            self._seed()


@contextmanager
def turn_on(
    url: URL, seed: Seed, *, picked: Sequence[str], left_out: Sequence[str], masks: Sequence[str]
) -> Iterator[Turn]:
    database = connect(url)
    with borrowed(database) as journal:
        yield Turn(database, journal, Scope(picked, left_out, masks), seed)
