"""From a long table of successes to counts."""

import pandas as pd

from benchlens.core.counts import Counts
from benchlens.core.errors import InputError, listing
from benchlens.core.labels import problem_labels
from benchlens.core.notes import Note
from benchlens.io.formats.table.cells import LABELS
from benchlens.io.formats.table.context import RUN, Table, placed
from benchlens.io.formats.table.long import no_label
from benchlens.io.options import Layout, Undecided
from benchlens.io.sheet import Sheet

_WHERE_RUNS_GO = "in a column or with --runs N (runs= in Python)"


def to_counts(table: Table, rows: pd.DataFrame, layout: Layout | None) -> Counts:
    """The counts of rows that are cells or, in the layout ``pass-fail``, single runs."""
    sheet = table.sheet
    if "function" not in rows:
        raise no_label(table, "function")
    rows = rows.astype({role: "str" for role in LABELS if role in rows})
    target = None
    if "target" in rows:
        rows, target = _for_one_target(sheet, rows, table.options.target)
    if "suite" in rows:
        rows = rows.assign(function=problem_labels(rows.suite, rows.function))
    if layout == "pass-fail":
        rows = _tallied(sheet, rows)
    elif "runs" not in rows:
        raise table.undecided(f"counts need the number of runs, {_WHERE_RUNS_GO}")
    table.notes.extend(_algorithms_without_counts(sheet, rows))
    budget = table.options.budget if table.budget_column in table.narrowed else None
    try:
        return Counts(rows, target=target, budget=budget)
    except InputError as error:
        raise placed(sheet, error) from None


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
        raise Undecided(
            f"{sheet.name}: has counts for the targets {listing(targets)}; "
            f"choose one, as with --target {targets[0]} (target= in Python)"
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
    counts = rows.groupby(cell).successes.agg(runs="count", successes="sum")
    if "spent" in rows:
        _refuse_steps(sheet, rows)
        counts["spent"] = rows[rows.successes.notna()].groupby(cell).spent.sum(skipna=False)
    return counts.reset_index()


def _refuse_steps(sheet: Sheet, rows: pd.DataFrame) -> None:
    """A run that has several rows would count several times."""
    is_repeat = rows.duplicated([role for role in (*RUN, "target") if role in rows])
    if "run" in rows and is_repeat.any():
        raise InputError(
            f"{sheet.first_place(is_repeat)}: is a duplicate of an earlier row's run; keep its last"
        )


def _algorithms_without_counts(sheet: Sheet, rows: pd.DataFrame) -> list[Note]:
    is_counted = rows.successes.notna() & (rows.runs != 0)
    has_counts = is_counted.groupby(rows.algorithm.to_numpy()).any()
    if has_counts.all() or not has_counts.any():  # a table with no counts at all is an error
        return []
    message = f"{sheet.name}: {listing(has_counts.index[~has_counts])} has no counts, and is left out"
    return [Note("algorithm-without-counts", message)]
