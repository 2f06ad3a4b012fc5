"""One side of a scenario as it was given: a table, or several files that have the same columns."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from benchlens.core.errors import listing
from benchlens.core.notes import UNUSED_COLUMNS, Note
from benchlens.io.sheet import Sheet

#: The roles that name an instance, in the order in which they do so.
KEYS = ("suite", "function", "instance", "dimension")
ROLES = (*KEYS, "algorithm", "run")
#: MATILDA's marks for the two kinds of column in one table.
FEATURE_PREFIX = "feature_"
ALGORITHM_PREFIX = "algo_"


def with_prefix(names: Iterable[str], prefix: str) -> list[str]:
    """The names that start with a prefix, in any case."""
    return [name for name in names if name.lower().startswith(prefix)]


def recur(cells: pd.Series) -> bool:
    """Whether a column has few distinct cells, as a column of labels has."""
    return 2 * cells.nunique() <= len(cells)


@dataclass
class Table:
    """The rows of some sheets, end to end, the column that fills each role, and those of ``--where``."""

    name: str
    sheets: list[Sheet]
    roles: dict[str, str] = field(default_factory=dict)
    chosen_by: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return sum(len(sheet) for sheet in self.sheets)

    @property
    def columns(self) -> list[str]:
        """The columns' names."""
        return self.sheets[0].columns

    @property
    def others(self) -> list[str]:
        """The columns that have no role."""
        return [name for name in self.columns if name not in self.roles.values()]

    def is_unnamed(self, column: str) -> bool:
        """Whether a column has no name, as the row numbers that pandas writes have none."""
        return column in self.sheets[0].unnamed or column.startswith("Unnamed: ")

    def is_among_letters(self, column: str) -> bool:
        """Whether a column is one of several that are named by a letter, as in A, B, C, D."""
        return len(column) == 1 and sum(len(name) == 1 for name in self.others) > 1

    def has_percent(self, column: str) -> bool:
        """Whether some cell of a column is a percentage."""
        return any(sheet.has_percent(column) for sheet in self.sheets)

    def text(self, column: str) -> pd.Series:
        """A column as text, with blanks."""
        return self._joined(lambda sheet: sheet.text(column))

    def labels(self, role: str) -> pd.Series:
        """The column that fills a role. A blank is an error."""
        return self._joined(lambda sheet: sheet.labels(self.roles[role]))

    def names(self, roles: Iterable[str]) -> pd.Series:
        """Each row's labels in some roles, joined by slashes."""
        first, *others = [self.labels(role) for role in roles]
        return first.str.cat(others, sep="/") if others else first

    def numbers(self, columns: list[str]) -> pd.DataFrame:
        """Some columns as numbers. They alone decide the decimal mark."""
        for sheet in self.sheets:
            sheet.numeric = columns
        numbers = {name: self._numbers(name) for name in columns}
        return pd.DataFrame(numbers, index=pd.RangeIndex(len(self)))

    def _numbers(self, column: str) -> pd.Series:
        return self._joined(lambda sheet: sheet.numbers(column))

    def keep(self, marked: pd.Series) -> None:
        """Go on with the marked rows only. There must be one."""
        ends = np.cumsum([len(sheet) for sheet in self.sheets])
        for sheet, its_marks in zip(self.sheets, np.split(marked.to_numpy(), ends[:-1]), strict=True):
            sheet.keep(its_marks)
        self.sheets = [sheet for sheet in self.sheets if len(sheet)]

    def unused(self, columns: list[str], why: str) -> list[Note]:
        """A note that names columns which are left out, if there are any."""
        if not columns:
            return []
        message = (
            f"{self.name}: the column {listing(columns, 20)} is not used, {why}; "
            "--ignore COLUMN (ignore= in Python) leaves one out without this note"
        )
        return [Note(UNUSED_COLUMNS, message)]

    def _joined(self, of_sheet: Callable[[Sheet], pd.Series]) -> pd.Series:
        return pd.concat([of_sheet(sheet) for sheet in self.sheets], ignore_index=True)
