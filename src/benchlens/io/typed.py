"""DataFrames, Parquet files and workbooks as grids. A DataFrame's numbers stay numbers."""

import numpy as np
import pandas as pd
import pyarrow as pa

from benchlens.core.errors import InputError
from benchlens.io import arrays
from benchlens.io.grid import PARQUET_START, PREVIEW_ROWS, Body, Grid, Row, filled_rows
from benchlens.io.sources import Source
from benchlens.io.workbooks import is_workbook, read_workbook


def typed_grids(source: Source, *, in_full: bool = False) -> list[Grid] | None:
    """The sheets of a workbook or a Parquet file; None for a text file. See :func:`frame_grid`."""
    if is_workbook(source):
        return [
            Grid(f"{source}, sheet {sheet.title}", filled_rows(sheet.rows), typed=True, title=sheet.title)
            for sheet in read_workbook(source)
        ]
    if not source.head(8).startswith(PARQUET_START):
        return None
    try:
        return [frame_grid(pd.read_parquet(source.path), source.shown, in_full=in_full)]
    except Exception as error:  # the library raises whatever its parsers meet
        raise InputError(f"{source}: truncated or damaged ({error})") from error


def frame_grid(frame: pd.DataFrame, name: str, *, in_full: bool = False) -> Grid:
    """A DataFrame as a grid. A named index counts as columns, and names in several levels are joined.

    Only its first rows are turned into text, unless it is wanted ``in_full``.
    """
    if any(level is not None for level in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    names = list(frame.columns)
    if frame.columns.nlevels > 1:
        names = [" ".join(map(arrays.as_text, levels)) for levels in names]

    def body(first_rows: list[Row]) -> Body:
        below = frame.iloc[first_rows[0].line - 1 :]
        lines = np.arange(first_rows[0].line, len(frame) + 1)
        fields = np.broadcast_to(np.int32(len(names)), len(lines))
        return Body([_cells(column) for _, column in below.items()], lines, fields)

    is_long = not in_full and len(frame) > PREVIEW_ROWS and frame.iloc[1:PREVIEW_ROWS].notna().any(axis=None)
    start = frame.iloc[:PREVIEW_ROWS] if is_long else frame
    rows = filled_rows(enumerate([names, *start.itertuples(index=False, name=None)]))
    return Grid(name, rows, typed=True, bulk=body if is_long else None)


def _cells(column: pd.Series) -> arrays.Cells:
    if column.dtype.kind in "iuf":
        return pa.chunked_array([pa.array(column.to_numpy(), from_pandas=True)])
    if column.dtype == object:  # its cells can be anything, even lists
        return arrays.of_text([arrays.as_text(value) for value in column])
    codes, values = pd.factorize(column, use_na_sentinel=False)
    texts = pa.array([arrays.as_text(value) for value in values], pa.string())
    return pa.chunked_array([pa.DictionaryArray.from_arrays(codes.astype(np.int32), texts)])
