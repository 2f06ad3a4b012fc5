"""The steps from a sheet to its results."""

import numpy as np
import pandas as pd

from benchlens.core.errors import listing
from benchlens.core.labels import natural
from benchlens.core.runs import Runs
from benchlens.io import narrowing, words
from benchlens.io.formats.protocol import Part
from benchlens.io.formats.table import accounting, dialects
from benchlens.io.formats.table.context import CELL, COUNTED, Table
from benchlens.io.formats.table.counts import to_counts
from benchlens.io.formats.table.direction import note_assumed_direction
from benchlens.io.formats.table.layout import long_table
from benchlens.io.formats.table.opening import SHEET, NothingLeft
from benchlens.io.formats.table.roles import assign_roles
from benchlens.io.formats.table.runs import to_runs
from benchlens.io.formats.table.summaries import to_summaries
from benchlens.io.ledger import Cell, Entry


def results_of(table: Table) -> Part:
    """The runs, counts or summaries in a table."""
    dialects.before_roles(table)
    assign_roles(table)
    dialects.after_roles(table)
    found = long_table(table)
    accounting.account_for_columns(table, found)
    rows = _wanted_rows(table, found.rows)
    if found.layout in COUNTED:
        return to_counts(table, rows, found.layout)

    note_assumed_direction(table, found.result_columns)
    if found.layout == "summaries":
        return to_summaries(table, rows)
    settings = accounting.settings(table)
    # The text has served, and the runs need the memory. Only the budget is still to be read.
    table.sheet.drop([name for name in table.sheet.columns if name != table.budget_column])
    runs = to_runs(table, rows, found.layout)
    if runs is None:
        return []
    _enter_in_ledger(table, runs, settings)
    return runs


def _wanted_rows(table: Table, rows: pd.DataFrame) -> pd.DataFrame:
    """``--where`` on the algorithm or function, where those are the names of columns."""
    for role, wanted in table.across_wanted.items():
        labels = natural(rows[role].unique()) if role in rows else []
        kept = [label for label in labels if narrowing.is_among(label, wanted)]
        if not kept:
            raise NothingLeft(
                f"{table.sheet.name}: has no {role} {listing(wanted)}; it has {listing(labels, 20)}"
            )
        rows = rows[rows[role].isin(kept).to_numpy()]
    return rows


def _enter_in_ledger(table: Table, runs: Runs, settings: dict[str, str]) -> None:
    sheet = table.sheet
    value = table.roles.get("value", "")

    def run_labels(cell: Cell) -> set[tuple[str, str]]:
        in_cell = runs.identity[(runs.table[CELL] == list(cell)).all(axis=1)]
        return set(zip(in_cell.instance, in_cell.label, strict=True))

    entry = Entry(
        name=sheet.name,
        book=sheet.name.removesuffix(f", sheet {sheet.title}") if sheet.title else "",
        title=sheet.title,
        settings=settings,
        measure=value if words.is_measure(value) else "",
        fingerprint=hash(np.sort(runs.traces.final_values).tobytes()),
        run_labels=run_labels,
    )
    cells = runs.table[CELL].drop_duplicates().to_numpy().tolist()
    table.ledger.enter(entry, map(tuple, cells), table.notes, pool_sheets=SHEET in table.options.ignore)
