"""Columns without a role that divide rows into unlike groups, such as a budget or a population size.

Pooling such rows would give a wrong answer with no sign of it. A duration or a host name varies too, and
divides nothing. The name decides where it can, and else the pattern: an experimenter repeats each setting.
"""

import shlex
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from benchlens.core.errors import listing
from benchlens.core.labels import natural
from benchlens.io import groups, words
from benchlens.io.numerals import MEAN_AND_SPREAD, has_fraction, is_number
from benchlens.io.sheet import Sheet

_NEARLY_ALL = 0.9
_FEW_LEVELS = 5


@dataclass(frozen=True)
class Structure:
    """How a sheet's rows belong together, as a group's number for each row.

    Attributes
    ----------
    cells : numpy.ndarray
        The rows that would be pooled.
    keys : numpy.ndarray, optional
        What should tell every row from the others. None if the rows are runs without labels.
    runs : numpy.ndarray, optional
        The steps of one run, in a table of traces.
    """

    cells: np.ndarray
    keys: np.ndarray | None = None
    runs: np.ndarray | None = None


def could_divide(sheet: Sheet, column: str) -> bool:
    """False for a column whose name or cells show at a glance that it records how the runs went."""
    if words.is_setting(column):
        return True
    if words.is_outcome(column) and not words.is_effort(column):
        return False
    sample = sheet.sample(column)
    is_measured = any(map(has_fraction, sample)) and len(set(sample)) > len(sample) / 2
    return not is_measured


def divides(sheet: Sheet, column: str, structure: Structure) -> bool:
    """Whether the rows of a cell differ in a column by design."""
    levels = sheet.coded(column)
    cells = structure.cells
    if not groups.splits(cells, levels):
        return False
    if structure.keys is not None and groups.splits(structure.keys, levels):
        return True
    if words.is_setting(column) and not _varies_freely(column, levels, structure):
        return True
    if structure.runs is not None:
        if groups.splits(structure.runs, levels):  # the state of the algorithm, as it goes
            return False
        one_row_a_run = groups.first_rows(structure.runs)
        cells, levels = cells[one_row_a_run], levels.iloc[one_row_a_run]

    sizes = pd.DataFrame({"cell": cells, "level": levels.to_numpy()}).value_counts()
    sizes = sizes[sizes.groupby("cell").transform("size") > 1]  # in the cells where it varies
    if words.is_effort(column):
        return _is_crossed(sizes)
    is_repeated = (sizes > 1).mean() >= _NEARLY_ALL
    return bool(is_repeated) or (structure.keys is None and _is_crossed(sizes) and not _counts_rows(sizes))


def _varies_freely(column: str, levels: pd.Series, structure: Structure) -> bool:
    """Whether a column with a setting's name has too many values to be one, as a step size in a trace has."""
    could_be_measured = structure.runs is not None or not words.is_only_a_setting(column)
    return could_be_measured and levels.nunique() > max(len(levels) / 2, _FEW_LEVELS)


def _is_crossed(sizes: pd.Series) -> bool:
    """Whether several cells have the same levels, each as often."""
    table = sizes.unstack(fill_value=0) if len(sizes) < 10**6 and _has_shared_levels(sizes) else None
    return table is not None and len(table) > 1 and bool((table == table.iloc[0, 0]).all(axis=None))


def _has_shared_levels(sizes: pd.Series) -> bool:
    cells, levels = (sizes.index.get_level_values(name).nunique() for name in ("cell", "level"))
    return cells * levels == len(sizes)


def _counts_rows(sizes: pd.Series) -> bool:
    """Whether the levels are 0, 1, 2… or 1, 2, 3…, as the numbers of runs are."""
    return is_counter(natural(sizes.index.get_level_values("level")))


def is_counter(labels: list[str]) -> bool:
    """Whether labels count up in steps of one, from 0 or 1."""
    return any(labels == [str(start + step) for step in range(len(labels))] for start in (0, 1))


def flags(flag: str, values: Iterable[str]) -> str:
    """A repeated flag, as it can be pasted into a shell."""
    return " ".join(f"{flag} {shlex.quote(value)}" for value in values)


def described(sheet: Sheet, column: str) -> str:
    """A column with some of its levels, as in "budget (10, 1000)"."""
    levels = natural(sheet.coded(column).unique())
    return f"{column} ({listing((level[:30] or 'blank' for level in levels), 4)})"


def not_used(columns: list[str]) -> str:
    """The message that names columns which have no role."""
    these = "this column is" if len(columns) == 1 else "these columns are"
    ignore = flags("--ignore", columns) if len(columns) < 4 else "--ignore for each"
    return f"{these} not used: {listing(columns, 40)}; to drop this note, give {ignore} (ignore= in Python)"


def choose_one_group(sheet: Sheet, columns: list[str]) -> str:
    """The flags that keep the group of the first row that has every column filled, or else the first."""
    texts = pd.DataFrame({name: sheet.coded(name) for name in columns})
    example = texts.iloc[(texts != "").all(axis=1).to_numpy().argmax()]
    return flags("--where", (f"{name}={example[name]}" for name in columns))


def is_size(sheet: Sheet, column: str) -> bool:
    """Whether a column is like the M objectives of a problem: one letter, and counts among measurements."""
    if len(column) != 1 or not column.isalpha():
        return False
    are_counts = all(cell.isdecimal() and cell != "0" for cell in sheet.sample(column))
    later = sheet.columns[sheet.columns.index(column) :]
    return are_counts and any(_is_measured_unlike_a_letter(sheet, name) for name in later)


def _is_measured_unlike_a_letter(sheet: Sheet, column: str) -> bool:
    """Among algorithms that are all called by letters, one can happen to have whole numbers."""
    sample = sheet.sample(column)
    return any(map(MEAN_AND_SPREAD.fullmatch, sample)) or (len(column) > 1 and any(map(has_fraction, sample)))


def is_row_number(sheet: Sheet, column: str) -> bool:
    """Whether a column is the index that pandas or R writes: no name, and a whole number for each row."""
    is_nameless = column in sheet.unnamed or column.startswith("Unnamed: ")
    sample = sheet.sample(column)
    return is_nameless and all(is_number(cell) and cell.isdecimal() for cell in sample)
