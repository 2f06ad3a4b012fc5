"""A file with nothing but the runs of one algorithm on one function, which its name gives."""

import numpy as np
import pandas as pd

from benchlens.io import checkpoints
from benchlens.io.dividing import flags, is_counter
from benchlens.io.formats.table import wide
from benchlens.io.formats.table.cells import about_rows
from benchlens.io.formats.table.context import LongTable, Table
from benchlens.io.numerals import is_number

_ENOUGH_STEPS = 5


def is_matrix(table: Table) -> bool:
    """Whether no column says what a row is, and none has a name but perhaps that of a run."""
    if table.roles:
        return False
    if table.has_header:
        return table.has("algorithm") and bool(wide.columns_of_runs(table))
    return all(any(map(is_number, table.sheet.sample(name))) for name in table.sheet.columns)


def from_matrix(table: Table) -> LongTable:
    """The runs' final values."""
    sheet = table.sheet
    names = list(wide.columns_of_runs(table)) if table.has_header else sheet.columns
    is_one_sample = min(len(names), len(sheet)) == 1
    if not table.has("algorithm") or not (table.has("function") or is_one_sample or table.has_header):
        raise table.undecided(
            "has only numbers, so its name must give both the algorithm and the function: give --names, as "
            "in '{algorithm}_{function}_{dimension}.txt', or --set (names= or set= in Python)"
        )
    if not table.has_header:
        names = _without_row_and_column_numbers(table, names)
    table.used.update(names)
    sheet.numeric = names
    numbers = sheet.numbers(names).to_numpy().reshape(len(names), -1).T

    values = _final_values(table, numbers, names)
    about = about_rows(table)
    rows = about.iloc[np.full(len(values), -1)].assign(value=values)
    if "run" not in rows:
        rows["run"] = pd.Categorical([str(number) for number in range(1, len(values) + 1)])
    return LongTable(about, rows, "values", names)


def _without_row_and_column_numbers(table: Table, names: list[str]) -> list[str]:
    """pandas writes 0, 1, 2… above the columns and beside the rows."""
    sheet = table.sheet
    first_row = [cell for name in names if (cell := sheet.text(name).iloc[0])]
    if len(first_row) > 2 and len(sheet) > 1 and is_counter(first_row):
        has_corner = sheet.text(names[0]).iloc[0] == ""
        sheet.keep(np.arange(len(sheet)) > 0)
        table.remark("guessed-header", "the first row numbers the columns, and is not read as results")
        if has_corner:
            table.used.add(names[0])
            return names[1:]
    return names


def _final_values(table: Table, numbers: np.ndarray, names: list[str]) -> np.ndarray:
    maximize = bool(table.options.maximize)
    is_said_to_be_runs = table.options.layout == "values"
    if len(numbers) == 1:
        return numbers[0]
    if numbers.shape[1] == 1:
        is_a_curve = len(numbers) >= _ENOUGH_STEPS and numbers[0] != numbers[-1]
        if is_a_curve and checkpoints.improves(numbers, maximize=maximize) and not is_said_to_be_runs:
            raise wide.steps_or_runs(table)
        return numbers[:, 0]

    if found := checkpoints.final_values(numbers, maximize=maximize):
        table.remark("last-checkpoint", found.explanation)
        return found.values
    if is_said_to_be_runs:
        return numbers.ravel()
    if checkpoints.final_values(numbers, maximize=not maximize):
        flag = "--minimize" if maximize else "--maximize"
        raise table.undecided(f"the checkpoints get worse as they go; give {flag} (maximize= in Python)")
    raise table.undecided(
        "the numbers improve neither down the columns nor along the rows, so they are no checkpoints; if "
        "each is the final value of a run, give --layout values (layout= in Python), and if one column has "
        f"those, name it, as in {flags('--column', [f'value={names[0]}'])} (columns= in Python)"
    )
