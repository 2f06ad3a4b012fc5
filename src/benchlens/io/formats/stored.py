"""The runs, counts and summaries that benchlens itself stores."""

from collections.abc import Callable
from pathlib import Path

from benchlens.core import store
from benchlens.io.formats.protocol import Candidate, Part, Reading, Results
from benchlens.io.grid import PARQUET_START
from benchlens.io.sources import Source

_LOADERS: dict[str | None, Callable[[Path], Results]] = {
    "runs": store.load_runs,
    "counts": store.load_counts,
    "summaries": store.load_summaries,
}


def matches(file: Candidate) -> bool:
    """Whether the file is Parquet, and stamped as results."""
    is_parquet = (file.named or file.ending == ".parquet") and file.head.startswith(PARQUET_START)
    return is_parquet and store.stored_kind(file.source.path) in _LOADERS


def read(file: Source, reading: Reading) -> list[Part]:
    """What was stored. Its notes are made again, since this user may not have seen them."""
    load = _LOADERS[store.stored_kind(file.path)]
    data = load(file.path)
    reading.notes.extend(data.notes)
    return [data]
