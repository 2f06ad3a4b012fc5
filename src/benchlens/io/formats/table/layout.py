"""What a sheet holds: whether it is long or wide, and whether its results are successes or values."""

from typing import NamedTuple

import pandas as pd

from benchlens.core.errors import InputError, listing
from benchlens.core.notes import Note
from benchlens.io import columns
from benchlens.io.columns import NAME_THEM
from benchlens.io.formats.table import overview
from benchlens.io.formats.table.cells import ABOUT_A_ROW, LABELS, about_rows, with_successes
from benchlens.io.options import Layout, Options
from benchlens.io.sheet import Sheet

COUNTED: tuple[Layout, ...] = ("counts", "pass-fail")


class LongTable(NamedTuple):
    """One result a row, in columns that are named by their roles. The index is the line in the file.

    The rows have ``successes`` if the layout is in ``COUNTED``, and else a ``value``. A layout of None
    leaves it to the rows to show whether they are final values or traces.
    """

    rows: pd.DataFrame
    layout: Layout | None


def long_table(sheet: Sheet, options: Options, notes: list[Note]) -> LongTable:
    """The results in a sheet, whatever its shape."""
    roles = _roles(sheet, options)
    is_long = _is_long(roles)
    in_use = roles.values() if is_long else sheet.cells.columns
    text_columns = [roles[role] for role in (*LABELS, "maximize") if role in roles]
    sheet.numeric = [name for name in in_use if name not in text_columns]

    rows = about_rows(sheet, roles)
    if options.runs is not None and "runs" not in rows:
        rows["runs"] = options.runs
    if is_long:
        return _from_long(sheet, rows, roles, options, notes)
    return _from_wide(sheet, rows, roles, options, notes)


def _roles(sheet: Sheet, options: Options) -> dict[str, str]:
    roles = columns.roles(list(sheet.cells), options.columns, sheet.name)
    is_best_of_one_run = "best" in roles and "value" not in roles and "worst" not in roles
    if is_best_of_one_run:
        roles["value"] = roles.pop("best")
    return roles


def _is_long(roles: dict[str, str]) -> bool:
    """Whether a row holds one result. In a wide table, it holds one for each algorithm or function."""
    has_result_column = "successes" in roles or "value" in roles or overview.is_overview(roles)
    return has_result_column or ("algorithm" in roles and "function" in roles)


def _unrecognised(sheet: Sheet, wanted: str) -> InputError:
    return InputError(
        f"{sheet.name}: none of {listing(sheet.cells, 20)} is recognised as {wanted}; {NAME_THEM}"
    )


def _check_labels(sheet: Sheet, roles: dict[str, str]) -> None:
    """A long table names the algorithm and the function, unless it plainly has values on just one."""
    if "algorithm" not in roles:
        raise _unrecognised(sheet, "the algorithm")
    unknown = [name for name in sheet.cells if name not in roles.values() and name not in sheet.unnamed]
    is_of_one_function = "value" in roles and not unknown
    if "function" not in roles and not is_of_one_function:
        raise _unrecognised(sheet, "the function")


def _holds_values(roles: dict[str, str], given_layout: Layout | None) -> bool:
    """Whether a long table's results are values of the objective, rather than successes."""
    if given_layout is not None:
        return given_layout not in COUNTED
    has_counts = "runs" in roles and "successes" in roles
    return "value" in roles and not has_counts


def _from_long(
    sheet: Sheet, rows: pd.DataFrame, roles: dict[str, str], options: Options, notes: list[Note]
) -> LongTable:
    _check_labels(sheet, roles)
    is_overview = overview.is_overview(roles)
    if is_overview and (options.target is not None or "successes" not in roles):
        return LongTable(overview.with_bounds(rows, sheet, roles, options, notes), "counts")

    if _holds_values(roles, options.layout):
        if "value" not in roles:
            raise _unrecognised(sheet, "a value")
        return LongTable(rows.assign(value=sheet.numbers(roles["value"])), options.layout)

    result_column = roles.get("successes") or roles.get("value")
    if result_column is None:
        raise _unrecognised(sheet, "successes or a value")
    if is_overview:
        notes.append(overview.succ_counts_ties(sheet))
    rows = with_successes(rows, sheet, result_column)
    if "at_most" in roles:
        rows["at_most"] = sheet.numbers(roles["at_most"]).fillna(rows.successes)
    guessed_layout: Layout = "counts" if "runs" in rows else "pass-fail"
    return LongTable(rows, options.layout or guessed_layout)


def _from_wide(
    sheet: Sheet, rows: pd.DataFrame, roles: dict[str, str], options: Options, notes: list[Note]
) -> LongTable:
    if sheet.unnamed:
        message = f"{sheet.name}: {listing(sheet.unnamed)} has no name, and is not read"
        notes.append(Note("unnamed-column", message))
    describing = [roles[role] for role in ABOUT_A_ROW if role in roles]
    result_columns = [name for name in sheet.cells if name not in describing and name not in sheet.unnamed]
    if not result_columns:
        raise InputError(f"{sheet.name}: has no column of results, only {listing(sheet.cells)}")

    stacked = _stacked(sheet, rows, result_columns)
    layout = options.layout or _wide_layout(sheet, stacked, notes)
    if layout in COUNTED:
        return LongTable(stacked, layout)
    return LongTable(stacked.rename(columns={"successes": "value"}), layout)


def _stacked(sheet: Sheet, rows: pd.DataFrame, result_columns: list[str]) -> pd.DataFrame:
    """The columns of results, one below the other, as ``successes``."""
    across = "function" if "algorithm" in rows else "algorithm"
    try:
        blocks = [with_successes(rows, sheet, name).assign(**{across: name}) for name in result_columns]
    except InputError as error:
        raise InputError(
            f"{error}. The table is read as wide, with one column for each {across}; "
            f"if it is not, {NAME_THEM}"
        ) from None
    return pd.concat(blocks)


def _wide_layout(sheet: Sheet, stacked: pd.DataFrame, notes: list[Note]) -> Layout | None:
    """Guess from the cells, since no column's name says what they are. None means values or traces."""
    if "runs" in stacked:
        return "counts"
    results = stacked.successes.dropna()
    all_whole = (results == results.round()).all()
    if "evaluations" in stacked or not all_whole:
        return None
    if results.isin([0, 1]).all():
        message = (
            f"{sheet.name}: 1 and 0 are read as pass and fail; --layout (layout= in Python) says otherwise"
        )
        notes.append(Note("guessed-pass-fail", message))
        return "pass-fail"
    raise InputError(
        f"{sheet.name}: the responses are whole numbers from {results.min():g} to {results.max():g}, "
        "not just pass (1) or fail (0); for counts give the runs in a column or with --runs N "
        "(runs= in Python), and for final values give --layout values (layout= in Python)"
    )
