"""One sheet on its way to becoming results."""

from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from benchlens.core.errors import InputError, listing
from benchlens.core.notes import Note
from benchlens.io import columns
from benchlens.io.ledger import Ledger
from benchlens.io.options import Layout, Options, Undecided
from benchlens.io.sheet import Sheet

CELL = ["algorithm", "suite", "function", "dimension"]
RUN = [*CELL, "instance", "run"]
COUNTED: tuple[Layout, ...] = ("counts", "pass-fail")


class LongTable(NamedTuple):
    """A sheet's results, in columns that are named by their roles. The index is the line in the file.

    ``about`` has a row for each of the sheet's, and says what it is about. ``rows`` has one for each result:
    ``successes`` if the layout is in ``COUNTED``, the statistics of summaries, or else a ``value``. A layout
    of None leaves it to the rows to show whether they are final values or traces.
    """

    about: pd.DataFrame
    rows: pd.DataFrame
    layout: Layout | None
    result_columns: list[str]


@dataclass
class Table:
    """A sheet, with what is known about it so far.

    Attributes
    ----------
    stem : str
        The file's name without its ending; blank for a DataFrame.
    stated : dict of str to str
        Role → the label that all its rows have, from the user or the file's name.
    has_header : bool
        False if its columns go by their positions.
    given_columns : list of str
        The columns as the file has them.
    roles : dict of str to str
        Role → column.
    used : set of str
        The other columns that have gone into the results.
    harmless : set of str
        Columns that are not used, and are known to divide nothing.
    idle : set of str
        Columns that are not used, and have been named already.
    narrowed : set of str
        The columns by which the user chose rows.
    across_wanted : dict of str to tuple of str
        The algorithms or functions that the user chose, where no column has that role.
    budget_column : str, optional
        The column that has each run's budget.
    is_study : bool
        Whether the rows are the trials of Optuna.
    holds_summaries : bool
        Whether a long table's rows are means.
    """

    sheet: Sheet
    options: Options
    notes: list[Note]
    ledger: Ledger
    stem: str = ""
    stated: dict[str, str] = field(default_factory=dict)
    has_header: bool = True
    given_columns: list[str] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)
    used: set[str] = field(default_factory=set)
    harmless: set[str] = field(default_factory=set)
    idle: set[str] = field(default_factory=set)
    narrowed: set[str] = field(default_factory=set)
    across_wanted: dict[str, tuple[str, ...]] = field(default_factory=dict)
    budget_column: str | None = None
    is_study: bool = False
    holds_summaries: bool = False

    @property
    def leftovers(self) -> list[str]:
        """The columns that have had no use yet."""
        taken = self.used | set(self.roles.values())
        return [name for name in self.sheet.columns if name not in taken]

    def has(self, role: str) -> bool:
        """Whether a column or the user gives a role."""
        return role in self.roles or role in self.stated

    def narrow(self, column: str, marked: pd.Series) -> None:
        """Keep the rows that the user chose by a column, and name an algorithm that is lost with the rest."""
        found = columns.all_candidates(self.sheet.columns, self.options.columns).get("algorithm", [])
        if found and column not in found:
            algorithms = self.sheet.coded(found[0])
            if lost := sorted(set(algorithms.unique()) - set(algorithms[marked.to_numpy()].unique())):
                self.remark("algorithm-left-out", f"the choice of {column} leaves no row of {listing(lost)}")
        self.sheet.keep(marked)
        self.narrowed.add(column)

    def remark(self, code: str, message: str) -> None:
        """Add a note, once for all the files to which it applies."""
        self.ledger.remark(Note(code, message), self.sheet.name, self.notes)

    def undecided(self, message: str) -> Undecided:
        """An error that asks the user to choose."""
        return Undecided(f"{self.sheet.name}: {message}")


def blank_values(sheet: Sheet, is_blank: pd.Series) -> Note:
    message = f"{sheet.first_place(is_blank)}: a value is blank, and is left out ({is_blank.sum()} in all)"
    return Note("blank-values", message)


def placed(sheet: Sheet, error: InputError) -> InputError:
    """An error about some row or cell, with the name of the sheet in front."""
    names_a_row = str(error).startswith(("line", "row"))
    return InputError(f"{sheet.name}{',' if names_a_row else ':'} {error}")
