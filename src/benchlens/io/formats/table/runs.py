"""From a long table of values to runs."""

import numpy as np
import pandas as pd

from benchlens.core.errors import InputError, listing
from benchlens.core.notes import Note
from benchlens.core.runs import Run
from benchlens.io.columns import NAME_THEM
from benchlens.io.formats.table.cells import LABELS
from benchlens.io.options import Layout, Options
from benchlens.io.sheet import Sheet


def to_runs(
    sheet: Sheet, rows: pd.DataFrame, layout: Layout | None, options: Options, notes: list[Note]
) -> list[Run]:
    """The runs of rows that are final values or the steps of traces.

    The order of the rows means nothing, so a run has the table's ``run`` as its label, and no place.
    """
    key = [role for role in (*LABELS, "dimension") if role in rows]
    is_blank = rows.value.isna()
    rows = rows[~is_blank]
    traced = _are_traces(sheet, rows, key) if layout is None else layout == "traces"

    is_wide = rows.index.has_duplicates
    if is_blank.any() and not (traced and is_wide):  # a wide table's shorter traces end in blanks
        message = (
            f"{sheet.first_place(is_blank)}: a value is blank, and is left out ({is_blank.sum()} in all)"
        )
        notes.append(Note("blank-values", message))
    if traced and "evaluations" not in rows:
        raise InputError(f"{sheet.name}: traces need a column of evaluations; {NAME_THEM}")
    if traced:
        _refuse_duplicates(sheet, rows, [*key, "evaluations"], "run and evaluation")
    elif "run" in rows:
        _refuse_duplicates(sheet, rows, key, "run")

    rows = _with_defaults(rows, options).sort_values("evaluations", kind="stable")
    one_row_each = np.arange(len(rows))[:, np.newaxis]
    rows_of_each_run = rows.groupby(key).indices.values() if traced else one_row_each
    column = {role: rows[role].to_numpy() for role in rows}
    runs = []
    for positions in rows_of_each_run:
        first = positions[0]
        run = Run(
            algorithm=column["algorithm"][first],
            suite=column["suite"][first],
            function=column["function"][first],
            dimension=column["dimension"][first],
            instance=column["instance"][first],
            label=column["run"][first],
            maximize=column["maximize"][first],
            times=column["evaluations"][positions],
            values=column["value"][positions],
            traced=traced,
        )
        runs.append(run)
    return runs


def _with_defaults(rows: pd.DataFrame, options: Options) -> pd.DataFrame:
    defaults = {
        "suite": "",
        "function": "problem",
        "dimension": 0,
        "instance": "1",
        "run": "",
        "maximize": bool(options.maximize),
        "evaluations": 0,
    }
    return rows.assign(**{role: default for role, default in defaults.items() if role not in rows})


def _are_traces(sheet: Sheet, rows: pd.DataFrame, key: list[str]) -> bool:
    """Whether rows that share a key are the steps of one run, rather than runs of their own."""
    if rows.empty or "evaluations" not in rows:
        return False
    most_evaluations_of_a_key = rows.groupby(key).evaluations.nunique().max()
    if most_evaluations_of_a_key == 1:
        return False
    if "run" in rows:
        return True
    # With no run column, they are one run only if they look like a best so far.
    in_time_order = rows.sort_values("evaluations")
    steps = in_time_order.groupby(key)[["evaluations", "value"]].diff().dropna()
    times_differ = (steps.evaluations > 0).all()
    moves_one_way = (steps.value <= 0).all() or (steps.value >= 0).all()
    if times_differ and moves_one_way:
        return True
    raise InputError(
        f"{sheet.name}: rows with the same {listing(key)} could be separate runs or the steps of one; "
        "add a run column, or give --layout values or --layout traces (layout= in Python)"
    )


def _refuse_duplicates(sheet: Sheet, rows: pd.DataFrame, key: list[str], described: str) -> None:
    is_repeat = rows.duplicated(key)
    if is_repeat.any():
        raise InputError(f"{sheet.first_place(is_repeat)}: is a duplicate of an earlier row's {described}")
