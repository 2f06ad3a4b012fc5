"""``--where`` and ``--ignore``: the rows and columns of a sheet that the user wants."""

from collections.abc import Mapping, Sequence

import pandas as pd

from benchlens.core.errors import listing
from benchlens.core.labels import natural
from benchlens.io import columns
from benchlens.io.numerals import parse_number
from benchlens.io.options import Undecided
from benchlens.io.sheet import Sheet


def column_called(sheet: Sheet, name: str) -> str | None:
    """The column with this name, in any case; or else the one column that has it as its role."""
    if name in sheet.columns:
        return name
    found = [column for column in sheet.columns if column.casefold() == name.strip().casefold()]
    found = found or columns.all_candidates(sheet.columns, {}).get(name.casefold(), [])
    return found[0] if len(found) == 1 else None


def is_among(label: str, wanted: Sequence[str]) -> bool:
    """Whether a label is one of those wanted, as text or as a number: 1000.0 is 1e3."""
    if label in wanted:
        return True
    number = parse_number(label, ".")
    return number is not None and any(number == parse_number(value, ".") for value in wanted)


def rows_with(sheet: Sheet, column: str, wanted: Sequence[str]) -> pd.Series:
    """Mark the rows whose cell in a column is one of those wanted."""
    cells = sheet.coded(column)
    return cells.isin([label for label in cells.unique() if is_among(label, wanted)])


def narrow(sheet: Sheet, where: Mapping[str, Sequence[str]], ignore: Sequence[str]) -> None:
    """Keep the rows that match ``where``, and drop the columns in ``ignore``. All must be in the sheet."""
    for name, wanted in where.items():
        column = _present(sheet, name, "--where")
        marked = rows_with(sheet, column, wanted)
        if not marked.any():
            present = listing(natural(sheet.text(column).unique()), 20)
            raise Undecided(f"{sheet.name}: no row has {column} = {listing(wanted)}; it has {present}")
        sheet.keep(marked)
    sheet.drop([_present(sheet, name, "--ignore") for name in ignore])


def _present(sheet: Sheet, name: str, flag: str) -> str:
    column = column_called(sheet, name)
    if column is None:
        raise Undecided(f"{sheet.name}: has no column {name} for {flag}; it has {listing(sheet.columns, 20)}")
    return column
