"""The stored form of runs and tables: Parquet, stamped with a format name and version."""

import json
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from benchlens.core.errors import InputError
from benchlens.core.files import StrPath, atomic
from benchlens.core.runs import Runs

VERSIONS = {"runs": 2, "table": 1, "fit": 1, "manifest": 2, "report": 1}
REPORT_MANIFEST = ".benchlens-report.json"  # lists the files of a report, in its folder
_STAMP = b"benchlens"


def stamp(kind: str) -> dict[str, Any]:
    """The two fields that every stored file starts with."""
    return {"format": kind, "version": VERSIONS[kind]}


def check_stamp(found: dict[str, Any], kind: str, path: StrPath) -> None:
    """Refuse a file of another kind, or one from a later release."""
    if found.get("format") != kind:
        raise InputError(f"{path}: not a benchlens {kind} file")
    if found.get("version") not in range(1, VERSIONS[kind] + 1):
        raise InputError(
            f"{path}: {kind} format version {found.get('version')} is not known to this release, "
            f"which reads up to {VERSIONS[kind]}; upgrade benchlens"
        )


def stored_kind(path: StrPath) -> str | None:
    """The format of a Parquet file that benchlens wrote; None for any other file."""
    try:
        return json.loads((pq.read_schema(path).metadata or {})[_STAMP])["format"]
    except (pa.ArrowException, OSError, KeyError, ValueError, TypeError):
        return None


def write_parquet(table: pa.Table, path: StrPath, kind: str, about: dict[str, Any], **options: Any) -> None:
    """Write a stamped Parquet file atomically."""
    stamped = table.replace_schema_metadata({_STAMP: json.dumps(stamp(kind) | about)})
    with atomic(path) as draft:
        pq.write_table(stamped, draft, compression="zstd", write_page_checksum=True, **options)


def read_parquet(path: StrPath, kind: str) -> tuple[pa.Table, dict[str, Any]]:
    """Read a stamped Parquet file: its table, and what was stored about it."""
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            table = file.read()
        about = json.loads((table.schema.metadata or {}).get(_STAMP, "{}"))
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(f"{path}: damaged, or not a Parquet file ({error})") from error
    check_stamp(about, kind, path)
    return table, about


def save_runs(runs: Runs, path: StrPath) -> None:
    """Store runs, one a row, with each trace in two list columns and the best point in a third."""
    offsets = pa.array(np.append(runs._starts, runs._times.size), pa.int64())
    table = pa.Table.from_pandas(runs._table, preserve_index=False)
    table = table.append_column("times", pa.LargeListArray.from_arrays(offsets, runs._times))
    table = table.append_column("values", pa.LargeListArray.from_arrays(offsets, runs._values))
    details = runs.details
    table = table.append_column("best_point", pa.array(details.best_point, pa.large_list(pa.float64())))
    for name in ("outside", "undefined"):
        table = table.append_column(name, pa.array(details[name], pa.int64()))
    encodings = {f"{name}.list.element": "BYTE_STREAM_SPLIT" for name in ("times", "values", "best_point")}
    write_parquet(
        table, path, "runs", {}, use_dictionary=False, column_encoding=encodings, compression_level=15
    )


def load_runs(path: StrPath) -> Runs:
    """Open what :func:`save_runs` wrote. Version 1 lacks the columns of :attr:`Runs.details`."""
    table, _ = read_parquet(path, "runs")
    try:
        times, values = (table[name].combine_chunks() for name in ("times", "values"))
        return Runs._from_arrays(
            table.drop_columns(["times", "values"]).to_pandas(),
            times.value_lengths().to_numpy(),
            times.flatten().to_numpy(),
            values.flatten().to_numpy(),
        )
    except (KeyError, ValueError, pa.ArrowException) as error:
        raise InputError(f"{path}: damaged runs file ({error})") from error


def save_table(table: pd.DataFrame, path: StrPath) -> None:
    """Store a table derived from runs."""
    write_parquet(pa.Table.from_pandas(table, preserve_index=False), path, "table", {}, compression_level=15)


def load_table(path: StrPath) -> pd.DataFrame:
    """Open what :func:`save_table` wrote."""
    return read_parquet(path, "table")[0].to_pandas()
