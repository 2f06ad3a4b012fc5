"""A table's columns, from text to what their roles need."""

import re

import numpy as np
import pandas as pd

from benchlens.core.errors import InputError
from benchlens.io.formats.table.context import Table
from benchlens.io.numerals import MISSING
from benchlens.io.sheet import Sheet

LABELS = ("algorithm", "suite", "function", "instance", "run", "statistic")
_COUNT_LIMITS = {"dimension": 2**31, "evaluations": 1e18, "length": 1e18}
#: The roles that are not results.
ABOUT_A_ROW = (*LABELS, *_COUNT_LIMITS, "runs", "maximize", "target", "spent", "final_target")

_YES = ("true", "yes", "y", "pass", "success", "solved", "wahr", "vrai")
_NO = ("false", "no", "n", "fail", "failure", "unsolved", "falsch", "faux")
_SUCCESSES_OF_WORD = dict.fromkeys(_YES, 1.0) | dict.fromkeys(_NO, 0.0)
# A direction is known by its first three letters, so that maximise and maximization both do.
_MAXIMISED = [word[:3] for word in ("max", "1", *_YES)]
_MINIMISED = [word[:3] for word in ("min", "0", *_NO)]
_FRACTION = re.compile(r"(?P<successes>-?\d+)\s*(?:/|of)\s*(?P<runs>\d+)")
_WHOLE_WITH_DECIMALS = r"^(\d+)[.,]0+$"
_HALF_A_PERCENT = 0.005


def about_rows(table: Table) -> pd.DataFrame:
    """What each row is about, in columns that are named by their roles. The labels are categories."""
    sheet = table.sheet
    about = {
        role: _column(sheet, role, table.roles[role]).array for role in ABOUT_A_ROW if role in table.roles
    }
    for role, label in table.stated.items():
        about[role] = np.full(len(sheet), int(label)) if role == "dimension" else constant(label, len(sheet))
    if table.options.runs is not None and "runs" not in about:
        about["runs"] = np.full(len(sheet), table.options.runs)
    return pd.DataFrame(about, index=sheet.lines, copy=False)


def constant(label: str, length: int) -> pd.Categorical:
    return pd.Categorical.from_codes(np.zeros(length, dtype=np.int8), [label])


def _column(sheet: Sheet, role: str, name: str) -> pd.Series:
    if role in LABELS:
        return _labels(sheet, role, name)
    if role == "maximize":
        return _directions(sheet, name)
    if role in _COUNT_LIMITS:
        return _counts(sheet, name, _COUNT_LIMITS[role])
    return sheet.numbers(name)


def _labels(sheet: Sheet, role: str, name: str) -> pd.Series:
    if role != "suite":
        sheet.refuse_blanks(name)
    labels = sheet.coded(name)
    names = labels.cat.categories
    composed = names.str.normalize("NFC")  # é can be stored as one character or as two
    tidied = names.where(~composed.duplicated(keep=False), composed)
    if role != "algorithm":
        tidied = tidied.str.replace(_WHOLE_WITH_DECIMALS, r"\1", regex=True)  # 7.0 is function 7
    if tidied.equals(names):
        return labels
    return pd.Series(pd.Categorical(tidied)[labels.cat.codes.to_numpy()], index=labels.index)


def _directions(sheet: Sheet, name: str) -> pd.Series:
    words = sheet.text(name).str.lower().str[:3]
    unknown = ~words.isin(_MAXIMISED + _MINIMISED)
    if unknown.any():
        raise InputError(f"{sheet.first_place(unknown)}: {name} must be min or max, or true or false")
    return words.isin(_MAXIMISED)


def _counts(sheet: Sheet, name: str, limit: float) -> pd.Series:
    numbers = sheet.numbers(name).to_numpy()
    is_in_range = (numbers >= 0) & (numbers < limit)
    if not is_in_range.all():
        raise sheet.bad_cell(name, ~is_in_range, "is not a count")
    smallest_type = np.min_scalar_type(-int(numbers.max()) - 1)
    counts = numbers.astype(smallest_type)
    has_fraction = counts != numbers
    if has_fraction.any():
        raise sheet.bad_cell(name, has_fraction, "is not a count")
    return pd.Series(counts, index=sheet.lines, copy=False)


def is_response(cell: str) -> bool:
    """Whether a cell is a word for passing or failing, or a fraction such as 7/15."""
    return cell.lower() in _SUCCESSES_OF_WORD or _FRACTION.fullmatch(cell) is not None


def with_successes(rows: pd.DataFrame, sheet: Sheet, columns: list[str]) -> pd.DataFrame:
    """Add the successes from numbers, words (pass, fail) or fractions (7/15), with the latter's runs."""
    if sheet.has_sign(columns, "/o"):
        cells = sheet.text(columns)
        filled = cells[~cells.str.lower().isin(MISSING)]
        if len(filled) and filled.str.fullmatch(_FRACTION).all():
            fractions = cells.str.extract(_FRACTION).astype(float)
            return rows.assign(successes=fractions.successes.to_numpy(), runs=fractions.runs.to_numpy())
    return rows.assign(successes=sheet.numbers(columns, words=_SUCCESSES_OF_WORD).to_numpy())


def percentages_as_counts(rows: pd.DataFrame, sheet: Sheet, columns: list[str]) -> pd.DataFrame:
    """Turn success rates into successes: 67% of 15 runs is 10, and 50% of 15 is an error."""
    if "runs" not in rows or not sheet.has_percent(columns):
        return rows
    exact = rows.successes * rows.runs
    is_impossible = (exact - exact.round()).abs() > _HALF_A_PERCENT * rows.runs + 1e-9
    if is_impossible.any():
        runs = rows.runs[is_impossible].iloc[0]
        fault = f"is no whole number of {runs:g} runs; for means, give --layout summaries (layout= in Python)"
        raise sheet.bad_cell(columns, is_impossible, fault)
    return rows.assign(successes=exact.round())
