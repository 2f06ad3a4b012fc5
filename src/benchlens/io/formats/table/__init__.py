"""Tables of results, long or wide: counts, passes and failures, final values, traces, or summaries.

``opening`` finds the sheets, ``roles`` says what their columns are, and ``layout`` makes each long.
``accounting`` looks at the columns that are left. ``counts``, ``runs`` and ``summaries`` make the data.
"""

import string

import pandas as pd

from benchlens.core import store
from benchlens.core.notes import Note
from benchlens.io import workbooks
from benchlens.io.formats.protocol import Candidate, Part, Reading
from benchlens.io.formats.table.opening import NothingLeft, Opener
from benchlens.io.formats.table.results import results_of
from benchlens.io.grid import PARQUET_START
from benchlens.io.headers import NotATable
from benchlens.io.ledger import Ledger
from benchlens.io.options import Options
from benchlens.io.sources import Source

_ENDINGS = (".csv", ".tsv", ".tab", ".psv", ".dat", ".txt", ".parquet", *workbooks.ENDINGS)
# What lies beside results and holds none: code, documents, pictures, settings, and the output of jobs.
_NEVER_TABLES = """py pyc ipynb r m jl c cpp h java sh bat md rst tex bib pdf html css js png jpg jpeg gif svg
    eps json yml yaml toml ini cfg lock log out err tdat journal old"""
_AMONG_LOGS = Note("table-among-logs", "tables among logs are read only if named")
_NO_HEADER = Note("table-not-read", "tables with no recognised header are not read")
_OTHER_ENDING = Note("file-not-read", "files with other endings than those of tables are read only if named")


def matches(file: Candidate) -> bool:
    """Whether the file might be a table. Only the search for its header can tell."""
    if not (file.named or file.in_pattern) and file.ending != ".parquet":
        kind = file.ending[1:].rstrip(string.digits)  # an experiment sets earlier results aside as .old1
        return bool(file.ending) and kind not in _NEVER_TABLES.split()
    if file.head.startswith(PARQUET_START):
        return store.stored_kind(file.source.path) is None  # not a fit or a table that benchlens derived
    is_json = file.ending == ".json" or file.head.startswith(b"{")
    return not is_json


def read(file: Source, reading: Reading) -> list[Part]:
    """The results in each sheet. A file among logs, or one with no header, is passed over."""
    pattern = reading.options.names
    ending = file.path.suffix.lower()
    is_named = file.shown == reading.source.shown
    if not is_named and ending not in _ENDINGS and not (pattern and pattern.ending == ending):
        if not reading.has_logs:
            reading.remark(_OTHER_ENDING, file)
        return []
    if reading.has_logs:  # a table there is most often a summary of the same runs
        _pass_over(file, _AMONG_LOGS, reading)
        return []
    stated = reading.stated(file)
    if stated is None:
        reading.unfit.append(file)
        return []

    try:
        return _read(file, Opener(reading.options, stated, reading.notes, reading.ledger))
    except NotATable as error:
        _pass_over(file, _NO_HEADER, reading)
        reading.refusals.append(error)
    except NothingLeft as error:
        reading.refusals.insert(0, error)
    return []


def read_frame(frame: pd.DataFrame, options: Options, notes: list[Note], ledger: Ledger) -> Part:
    """The results in a DataFrame."""
    [part] = _read(frame, Opener(options, dict(options.stated), notes, ledger))
    return part


def _pass_over(file: Source, note: Note, reading: Reading) -> None:
    is_about_the_folder = file.path.stem.casefold().startswith(("readme", "licen", "requirements", "notes"))
    if not is_about_the_folder and not (reading.has_logs and file.path.suffix == ".txt"):
        reading.remark(note, file)


def _read(source: Source | pd.DataFrame, opener: Opener) -> list[Part]:
    return [results_of(table) for table in opener.tables(source)]
