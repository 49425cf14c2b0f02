"""Which tables are recorded."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from testdriver.database.backend import Table
from testdriver.errors import TestdriverError, did_you_mean
from testdriver.observe.places import within


@dataclass(frozen=True)
class Scope:
    picked: Sequence[str]
    left_out: Sequence[str]
    masks: Sequence[str]

    def chosen(self, tables: Sequence[Table], *, check: bool = False) -> list[Table]:
        """A view repeats its tables, so it is recorded only when it is picked by its name."""
        chosen = [
            table
            for table in tables
            if (table.name in self.picked or (not table.is_view and self._is_picked(table)))
            and not any(_matches(table, name) for name in self.left_out)
        ]
        for name in (*self.picked, *self.left_out) if check else ():
            if not any(_matches(table, name) for table in tables):
                hint = did_you_mean(name, (table.name for table in tables))
                raise TestdriverError(f"The database has no table {name!r}.{hint}")
        if check and not chosen:
            raise TestdriverError(
                "The database has no table to record. Is it the app's, and has the app made them?"
            )
        return chosen

    def masked_columns(self, table: Table) -> tuple[str, ...]:
        row = within(self.masks).below("record").below(table.name).below("*")
        return tuple(column for column in table.columns if row.below(column).here)

    def _is_picked(self, table: Table) -> bool:
        return not self.picked or any(_matches(table, name) for name in self.picked)


def _matches(table: Table, name: str) -> bool:
    return table.name == name or ("*" in name and fnmatchcase(table.name, name))
