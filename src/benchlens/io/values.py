"""A file that holds one sample of numbers."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from benchlens.core.errors import InputError, listing
from benchlens.core.files import StrPath
from benchlens.core.notes import UNUSED_COLUMNS, Note, warn
from benchlens.io import checkpoints, columns, dividing, narrowing, status, words
from benchlens.io.numerals import DecimalMark, is_number
from benchlens.io.options import STATABLE, Options, conditions, several
from benchlens.io.sheet import Sheet
from benchlens.io.sources import Source
from benchlens.io.value_files import open_values


class Sample(NamedTuple):
    """A file's values, and why higher might be better in it; blank if nothing suggests that."""

    values: np.ndarray
    doubt: str


def read_values(
    path: StrPath,
    *,
    column: str | None = None,
    decimal: DecimalMark | None = None,
    where: Mapping[str, object] | None = None,
    ignore: str | Iterable[str] | None = None,
    encoding: str | None = None,
    maximize: bool = False,
) -> np.ndarray:
    r"""Read one sample of numbers.

    The file has a value on each line, or a single row of values, or is a table with one numeric column.
    ``inf`` is a value, and a blank or NaN is an error. A matrix with a row for each checkpoint gives the
    last one of each run.

    Parameters
    ----------
    path : str or path-like
        A text, Excel or Parquet file.
    column : str, optional
        Chooses among several numeric columns, by name or by position from 1.
    decimal : {".", ","}, optional
        The decimal mark, where the numbers leave it open.
    where : mapping, optional
        Column → the value or values to keep.
    ignore : str or list of str, optional
        Columns to leave out. Rows that differ only in them are one sample.
    encoding : str, optional
        The encoding of a text file, such as ``"cp1250"``.
    maximize : bool, default False
        Whether higher is better. A run whose status says that it crashed gets the worst value, an infinity.

    Returns
    -------
    numpy.ndarray
        The values, in the file's order.

    Examples
    --------
    >>> from pathlib import Path
    >>> from benchlens.io import read_values
    >>> _ = Path("errors.csv").write_text("seed;error\n1;0,25\n2;1,5\n3;inf\n")
    >>> read_values("errors.csv", column="error").tolist()
    [0.25, 1.5, inf]
    """
    options = Options(
        columns={"value": column} if column else {},
        decimal=decimal,
        where=conditions(where),
        ignore=several(ignore),
        encoding=encoding,
        maximize=maximize,
    )
    notes: list[Note] = []
    try:
        return read_sample(Source.given(path), options, notes).values
    finally:
        warn(notes)  # before an error too, which a note can explain


def read_sample(source: Source, options: Options, notes: list[Note]) -> Sample:
    """The sample in a file."""
    column = options.columns.get("value")
    found = open_values(source, options, notes)
    sheet = found.sheet
    names = sheet.columns
    narrowing.narrow(sheet, options.where, options.ignore)

    numeric = _numeric_columns(sheet)
    if len(numeric) > 1 and found.starts_with_row_numbers:
        numeric = [name for name in numeric if name != names[0]]
    is_matrix = not found.has_header and len(numeric) > 2 and numeric == sheet.columns
    if is_matrix and column is None and (finals := _last_checkpoints(sheet, options, notes)) is not None:
        return Sample(finals, "")

    leaves_no_choice = len(names) == 1 and not found.has_header  # the name is meant for another file
    chosen = numeric if column is None or leaves_no_choice else _columns_called(column, names)
    if len(chosen) != 1 or chosen[0] not in sheet.columns:
        raise InputError(
            f"{source}: choose one of the columns {listing(sheet.columns)} "
            "with --column value=NAME (column= in Python)"
        )
    [name] = chosen
    sheet.numeric = chosen
    values = sheet.numbers(name)
    others = [other for other in sheet.columns if other != name]
    if found.starts_with_row_numbers and names[0] in others:
        others.remove(names[0])

    are_times = words.is_time(name) or found.is_profile
    if failed := status.failures(sheet, others, values_are_times=are_times, good=found.good_states):
        values = values.mask(failed.marked, -np.inf if options.maximize else np.inf)
        notes.append(Note("failed-runs", f"{source}: {failed.message}"))
        others.remove(failed.column)
    if values.isna().any():
        place = sheet.first_place(values.isna())
        raise InputError(f"{place}: the value is NaN or missing; give a failed run as inf")
    if found.has_header:
        narrowed = [narrowing.column_called(sheet, name) for name in options.where]
        _account_for(sheet, others, narrowed, notes)
    return Sample(values.to_numpy(), _doubt(sheet, name))


def _last_checkpoints(sheet: Sheet, options: Options, notes: list[Note]) -> np.ndarray | None:
    matrix = sheet.numbers(sheet.columns).to_numpy().reshape(len(sheet.columns), -1).T
    found = checkpoints.final_values(matrix, maximize=bool(options.maximize))
    if found is None or np.isnan(found.values).any():
        return None
    notes.append(Note("last-checkpoint", f"{sheet.name}: {found.explanation}"))
    return found.values


def _account_for(sheet: Sheet, others: list[str], narrowed: list[str | None], notes: list[Note]) -> None:
    """Stop at columns that divide the rows into unlike groups, and name the rest."""
    role_of = {name: role for role, names in columns.all_candidates(others, {}).items() for name in names}
    one_cell = dividing.Structure(np.zeros(len(sheet), dtype=np.int64))

    def divides(name: str) -> bool:
        if role_of.get(name) in ("algorithm", "function", "dimension"):
            return sheet.coded(name).nunique() > 1
        if role_of.get(name) in ("run", "instance"):
            return False
        return dividing.could_divide(sheet, name) and dividing.divides(sheet, name, one_cell)

    if found := [name for name in others if divides(name)]:
        raise InputError(
            f"{sheet.name}: the rows differ in {listing(dividing.described(sheet, name) for name in found)}, "
            f"so they are not one sample. Choose one group with {dividing.choose_one_group(sheet, found)} "
            f"(where= in Python), or pool them with {dividing.flags('--ignore', found)} (ignore= in Python)"
        )
    unused = [name for name in others if name not in narrowed and role_of.get(name) not in STATABLE]
    if unused:
        notes.append(Note(UNUSED_COLUMNS, f"{sheet.name}: {dividing.not_used(unused)}"))


def _doubt(sheet: Sheet, column: str) -> str:
    if words.suggests_higher(column):
        return f"the name {column} suggests that higher is"
    if sheet.has_percent(column) and not words.suggests_lower(column):
        return "percentages are often rates of success"
    return ""


def _numeric_columns(sheet: Sheet) -> list[str]:
    """The columns that hold a number; failing those the last, so that the error names one of its cells."""
    numeric = [name for name in sheet.columns if any(map(is_number, sheet.sample(name)))]
    return numeric or sheet.columns[-1:]


def _columns_called(column: str, names: list[str]) -> list[str]:
    wanted = column.casefold()
    numbered = enumerate(names, start=1)
    return [name for position, name in numbered if wanted in (name.casefold(), str(position))]
