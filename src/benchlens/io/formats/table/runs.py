"""From a long table of values to runs."""

import numpy as np
import pandas as pd

from benchlens.core.errors import InputError, listing
from benchlens.core.packing import pack_steps
from benchlens.core.runs import Runs
from benchlens.io import columns, groups
from benchlens.io.columns import NAME_THEM
from benchlens.io.dividing import flags
from benchlens.io.formats.table.context import RUN, Table, blank_values
from benchlens.io.options import Layout


def to_runs(table: Table, rows: pd.DataFrame, layout: Layout | None) -> Runs | None:
    """The runs of rows that are final values or the steps of traces; None if every value is blank.

    The order of the rows means nothing, so a run has the table's ``run`` as its label, and no place.
    """
    if table.is_study:
        layout = "traces"
        rows = rows.assign(
            length=rows.evaluations.groupby(groups.ids_of(rows, RUN)).transform("max").to_numpy()
        )
    is_blank = rows.value.isna()
    if is_blank.any():
        rows = rows[~is_blank.to_numpy()]
    if layout == "traces" and "evaluations" not in rows:
        raise table.undecided(f"traces need a column of evaluations; {NAME_THEM}")

    run_ids = groups.ids_of(rows, RUN)
    traced = _are_traces(table, rows, run_ids) if layout is None else layout == "traces"
    _note_blanks(table, is_blank, traced)
    if rows.empty:
        return None
    if not traced:
        if "run" in rows:
            _refuse_duplicates(table, rows, run_ids, "run")
        run_ids = np.arange(len(rows))

    times = rows.evaluations.to_numpy() if "evaluations" in rows else _lengths_from_budget(table, rows)
    values = rows.value.to_numpy()
    about = _about_runs(table, rows.iloc[groups.first_rows(run_ids)], traced)
    if not _is_in_order(run_ids, times):
        steps = run_ids * len(rows) + pd.factorize(times, sort=True, size_hint=1000)[0]
        order = np.argsort(steps)
        if (np.diff(steps[order]) == 0).any():
            _refuse_duplicates(table, rows, steps, "run and evaluation")
        del steps
        times, values = times[order], values[order]
    try:
        return Runs(pack_steps(about, np.bincount(run_ids), times, values))
    except InputError as error:
        raise InputError(f"{table.sheet.name}: {error}") from None


def _is_in_order(run_ids: np.ndarray, times: np.ndarray) -> bool:
    """Whether the rows go run by run, and forwards in time within each."""
    is_later_step = (run_ids[1:] == run_ids[:-1]) & (times[1:] > times[:-1])
    return bool((is_later_step | (run_ids[1:] > run_ids[:-1])).all())


def _note_blanks(table: Table, is_blank: pd.Series, traced: bool) -> None:
    if not is_blank.any() or table.is_study:
        return
    is_wide = len(is_blank) > len(table.sheet)
    if not (traced and is_wide):  # a wide table's shorter traces end in blanks
        table.notes.append(blank_values(table.sheet, is_blank))


def _lengths_from_budget(table: Table, rows: pd.DataFrame) -> np.ndarray:
    """A final value was found within the budget. With none, the length is 0, which stands for unknown."""
    if table.budget_column is None:
        return np.zeros(len(rows), dtype=np.int64)
    budgets = table.sheet.numbers(table.budget_column).reindex(rows.index)
    return budgets.where(budgets.between(0, 1e18), 0).to_numpy(dtype=np.int64)


def _about_runs(table: Table, first_rows: pd.DataFrame, traced: bool) -> pd.DataFrame:
    defaults = {
        "algorithm": "",
        "suite": "",
        "function": "problem",
        "dimension": 0,
        "instance": "1",
        "run": "",
        "maximize": bool(table.options.maximize),
        "length": 0,
        "final_target": np.nan,
    }
    about = {
        role: first_rows[role].array if role in first_rows else value for role, value in defaults.items()
    }
    return pd.DataFrame(about).rename(columns={"run": "label", "length": "evaluations"}).assign(traced=traced)


def _are_traces(table: Table, rows: pd.DataFrame, run_ids: np.ndarray) -> bool:
    """Whether rows that share a key are the steps of one run, rather than runs of their own."""
    if rows.empty or "evaluations" not in rows:
        return False
    times = rows.evaluations.to_numpy()
    if (times == times[groups.first_rows(run_ids)][run_ids]).all():
        return False
    if "run" in rows:
        return True
    # With no run column, they are one run only if they look like a best so far.
    order = np.lexsort([times, run_ids])
    in_one_run = np.diff(run_ids[order]) == 0
    values = rows.value.to_numpy()[order]
    times_differ = (np.diff(times[order])[in_one_run] > 0).all()
    never_rise = (values[1:] <= values[:-1])[in_one_run].all()
    never_fall = (values[1:] >= values[:-1])[in_one_run].all()
    if times_differ and (never_rise or never_fall):
        return True
    layouts = "--layout values or --layout traces" if times_differ else "--layout values"
    raise table.undecided(
        f"rows with the same {listing(role for role in RUN if role in rows)} could be separate runs or the "
        f"steps of one; add a run column, or give {layouts} (layout= in Python)"
    )


def _refuse_duplicates(table: Table, rows: pd.DataFrame, keys: np.ndarray, described: str) -> None:
    is_repeat = pd.Series(keys, index=rows.index).duplicated()
    if not is_repeat.any():
        return
    remedy = "delete one of the two"
    if described == "run" and "run" in table.roles:
        ignore = flags("--ignore", columns.parts(table.roles["run"], table.given_columns))
        remedy += f", or if they are different runs, give {ignore} (ignore= in Python)"
    raise InputError(
        f"{table.sheet.first_place(is_repeat)}: is a duplicate of an earlier row's {described}; {remedy}"
    )
