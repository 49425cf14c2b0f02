"""The labelled mutations, from catalogue.toml. Each turns on switches that the app consults."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources import files
from typing import Literal


class UnknownMutation(ValueError):
    pass


@dataclass(frozen=True)
class Mutation:
    id: str
    label: Literal["MECHANICAL", "SEMANTIC", "DEFECT"]
    switches: frozenset[str]
    summary: str
    shown_by: Literal["browser", "http", "contract"]  # the journey that meets it

    @property
    def keeps_test_ids(self) -> bool:
        return "no-test-ids" not in self.switches


def _load() -> dict[str, Mutation]:
    text = (files("testdriver_lab") / "catalogue.toml").read_text(encoding="utf-8")
    found = [
        Mutation(name, label, frozenset(row["on"].split()), row["is"], row.get("by", "browser"))  # type: ignore[arg-type]
        for label, rows in tomllib.loads(text).items()
        for name, row in rows.items()
    ]
    return {mutation.id: mutation for mutation in sorted(found, key=lambda m: int(m.id[1:]))}


CATALOGUE = _load()


def switches_of(ids: Iterable[str]) -> frozenset[str]:
    if unknown := [name for name in ids if name not in CATALOGUE]:
        raise UnknownMutation(
            f"there is no mutation {unknown[0]!r}; they are M01 to M{len(CATALOGUE)}"
        )
    return frozenset().union(*(CATALOGUE[name].switches for name in ids))
