"""Tables of results, long or wide: counts, passes and failures, final values, or traces.

``layout`` works out what a sheet holds and makes it long; ``counts`` and ``runs`` turn that into data.
"""

import pandas as pd

from benchlens.core import store
from benchlens.core.notes import Note
from benchlens.io import columns, workbooks
from benchlens.io.formats.protocol import Candidate, Part, Reading
from benchlens.io.formats.table.counts import to_counts
from benchlens.io.formats.table.layout import COUNTED, long_table
from benchlens.io.formats.table.runs import to_runs
from benchlens.io.grid import PARQUET_START
from benchlens.io.headers import NotATable, open_sheets
from benchlens.io.ledger import Ledger
from benchlens.io.options import Options
from benchlens.io.sources import Source

_ENDINGS = (".csv", ".tsv", ".txt", ".parquet", *workbooks.ENDINGS)
_AMONG_LOGS = Note("table-among-logs", "tables among logs are read only if named")
_NO_HEADER = Note("table-not-read", "tables with no recognised header are not read")


def matches(file: Candidate) -> bool:
    """Whether the file might be a table. Only the search for its header can tell."""
    if not file.named and file.ending != ".parquet":
        return file.ending in _ENDINGS
    if file.head.startswith(PARQUET_START):
        return store.stored_kind(file.source.path) is None  # not a fit or a table that benchlens derived
    is_json = file.ending == ".json" or file.head.startswith(b"{")
    return not is_json


def read(file: Source, reading: Reading) -> list[Part]:
    """The runs or counts in each sheet. A file among logs, or one with no header, is passed over."""
    if reading.has_logs:  # a table there is most often a summary of the same runs
        _pass_over(file, _AMONG_LOGS, reading)
        return []
    try:
        return _read_sheets(file, reading.options, reading.notes)
    except NotATable as error:
        _pass_over(file, _NO_HEADER, reading)
        reading.refusals.append(error)
        return []


def read_frame(frame: pd.DataFrame, options: Options, notes: list[Note], ledger: Ledger) -> Part:
    """The runs or counts in a DataFrame."""
    [part] = _read_sheets(frame, options, notes)
    return part


def _pass_over(file: Source, note: Note, reading: Reading) -> None:
    if file.path.suffix != ".txt":  # most often a README
        reading.remark(note, file)


def _read_sheets(table: Source | pd.DataFrame, options: Options, notes: list[Note]) -> list[Part]:
    def header_score(row: list[str]) -> int:
        roles = columns.candidates(row, options.columns)
        has_two_cells = sum(cell != "" for cell in row) > 1
        is_possible = has_two_cells and ("algorithm" in roles or "function" in roles)
        return len(roles) if is_possible else 0

    wanted = f"a column for the algorithm or the function ({columns.NAME_THEM})"
    parts: list[Part] = []
    for sheet in open_sheets(table, header_score, wanted, options, notes):
        rows, layout = long_table(sheet, options, notes)
        if layout in COUNTED:
            parts.append(to_counts(sheet, rows, layout, options, notes))
        else:
            parts.append(to_runs(sheet, rows, layout, options, notes))
    return parts
