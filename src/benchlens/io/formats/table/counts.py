"""From a long table of successes to counts."""

import pandas as pd

from benchlens.core.counts import Counts
from benchlens.core.errors import InputError, listing
from benchlens.core.labels import problem_labels
from benchlens.core.notes import Note
from benchlens.io.columns import NAME_THEM
from benchlens.io.options import Layout, Options
from benchlens.io.sheet import Sheet

_WHERE_RUNS_GO = "in a column or with --runs N (runs= in Python)"


def to_counts(
    sheet: Sheet, rows: pd.DataFrame, layout: Layout | None, options: Options, notes: list[Note]
) -> Counts:
    """The counts of rows that are cells or, in the layout ``pass-fail``, single runs."""
    if "function" not in rows:
        raise InputError(f"{sheet.name}: counts need a column for the function; {NAME_THEM}")
    target = None
    if "target" in rows:
        rows, target = _for_one_target(sheet, rows, options.target)
    if "suite" in rows:
        rows = rows.assign(function=problem_labels(rows.suite, rows.function))
    if layout == "pass-fail":
        rows = _tallied(sheet, rows)
    elif "runs" not in rows:
        raise InputError(f"{sheet.name}: counts need the number of runs, {_WHERE_RUNS_GO}")
    notes.extend(_algorithms_without_counts(sheet, rows))
    try:
        return Counts(rows, target=target)
    except InputError as error:
        names_a_row = str(error).startswith(("line", "row"))
        separator = "," if names_a_row else ":"
        raise InputError(f"{sheet.name}{separator} {error}") from None


def _for_one_target(
    sheet: Sheet, rows: pd.DataFrame, chosen: float | None
) -> tuple[pd.DataFrame, float | None]:
    """The rows that belong together, and their target. It is None if each function has its own."""
    targets = rows.target.dropna().unique()
    if chosen in targets:
        return rows[rows.target == chosen], chosen
    if len(targets) == 1:
        return rows, float(targets[0])
    if rows.groupby("function").target.nunique().max() > 1:
        raise InputError(
            f"{sheet.name}: has counts for the targets {listing(targets)}; "
            "choose one with --target (target= in Python)"
        )
    return rows, None


def _tallied(sheet: Sheet, rows: pd.DataFrame) -> pd.DataFrame:
    """The runs and the passes in each cell."""
    is_neither = rows.successes.notna() & ~rows.successes.isin([0, 1])
    if is_neither.any():
        response = rows.successes[is_neither].iloc[0]
        raise InputError(
            f"{sheet.first_place(is_neither)}: the response {response:g} is neither pass (1) nor fail (0); "
            f"for counts, give the runs {_WHERE_RUNS_GO}"
        )
    cell = [role for role in ("algorithm", "function", "dimension") if role in rows]
    return rows.groupby(cell).successes.agg(runs="count", successes="sum").reset_index()


def _algorithms_without_counts(sheet: Sheet, rows: pd.DataFrame) -> list[Note]:
    is_counted = rows.successes.notna() & (rows.runs != 0)
    has_counts = is_counted.groupby(rows.algorithm.to_numpy()).any()
    if has_counts.all() or not has_counts.any():  # a table with no counts at all is an error
        return []
    message = f"{sheet.name}: {listing(has_counts.index[~has_counts])} has no counts, and is left out"
    return [Note("algorithm-without-counts", message)]
