"""The store's copies of baselines: the last that it saw of each, and what each ruling replaced."""

from collections.abc import Mapping
from pathlib import Path

from testdriver.evidence.run import Expected, Signature
from testdriver.review.baselines import Baselines, is_expected_file, parse, text_of, text_or_none
from testdriver.review.expectation import expected_of
from testdriver.store.database import Store
from testdriver.store.history import History

Texts = Mapping[Path, str | None]  # `None` is no file


class Keeper:
    def __init__(self, store: Store) -> None:
        self._store = store

    def note(self, file: Path, text: str | None) -> None:
        """Remember an expected baseline. `None` forgets one that was given up on purpose."""
        place = self._store.place_of(file)
        if self._body(place) != (text or ""):
            fingerprint = parse(text, Expected, file).intent.fingerprint if text else ""
            sql = "REPLACE INTO known_baselines VALUES (?, ?, ?)"
            self._store.execute(sql, place, fingerprint, text or "")

    def rewrite(self, texts: Texts) -> None:
        """Together with the open transaction."""
        for file, text in texts.items():
            if text != text_or_none(file):
                self._store.rewrite(file, text)
            if is_expected_file(file):
                self.note(file, text)

    def recall(self, file: Path) -> str | None:
        """The file, or else what it last held."""
        return text_or_none(file) or self._body(self._store.place_of(file)) or None

    def expected(self, file: Path) -> Expected | None:
        return parse(text, Expected, file) if (text := self.recall(file)) else None

    def has_seen(self, file: Path) -> bool:
        return self._body(self._store.place_of(file)) is not None

    def gone_with(self, fingerprint: str) -> list[Path]:
        """The baselines of that intent whose files were removed behind its back."""
        sql = "SELECT path FROM known_baselines WHERE fingerprint = ? ORDER BY path"
        files = (self._store.root / row["path"] for row in self._store.rows(sql, fingerprint))
        return [file for file in files if not file.exists()]

    def last_proof(self, scenario: str, before: str = "~") -> str | None:
        """The latest run that was or matched a baseline, for stores that have kept no copy."""
        found = self._store.rows(
            "SELECT id FROM runs WHERE scenario = ? AND started < ? AND (classification IN "
            "('BASELINED', 'UNCHANGED', 'MECHANICAL_ADAPTATION') OR id IN "
            "(SELECT run FROM standing WHERE adopted)) ORDER BY started DESC LIMIT 1",
            scenario,
            before,
        )
        return found[0]["id"] if found else None

    def rebuilt(
        self, run: str | None, baselines: Baselines, rulings: tuple[Signature, ...] = ()
    ) -> str | None:
        history = History(self._store)
        if run is None or not history.has_evidence(run):
            return None
        expected = expected_of(history.get(run), baselines.name, baselines.file.name)
        return text_of(expected.model_copy(update={"rulings": rulings}))

    def _body(self, place: str) -> str | None:
        found = self._store.rows("SELECT body FROM known_baselines WHERE path = ?", place)
        return found[0]["body"] if found else None
