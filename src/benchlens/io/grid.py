"""Any table file as rows of text, each with its line number."""

import csv
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from benchlens.core.errors import InputError
from benchlens.core.labels import as_label
from benchlens.io.sources import Source
from benchlens.io.workbooks import is_workbook, read_workbook

PARQUET_START = b"PAR1"
_INVISIBLE = "\N{ZERO WIDTH SPACE}\N{BYTE ORDER MARK}"


class Row(NamedTuple):
    """The cells of a row, and its place in the file from 1. A DataFrame's column names are row 0."""

    line: int
    cells: list[str]


@dataclass(frozen=True)
class Grid:
    """The rows of a file that are not blank. ``typed`` means that its numbers were stored as numbers."""

    name: str
    rows: list[Row]
    separator: str = ""
    typed: bool = False

    @property
    def unit(self) -> Literal["line", "row"]:
        """What messages call a row."""
        return "row" if self.typed else "line"

    def place(self, line: object) -> str:
        """The file and line, for a message."""
        return f"{self.name}, {self.unit} {line}"


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return value.strip().strip(_INVISIBLE)
    is_missing = pd.isna(value)  # an array, if the cell holds a list
    if np.isscalar(is_missing) and is_missing:
        return ""
    if isinstance(value, float) and abs(value) < 1e15:
        return as_label(value)
    return str(value)


def _filled_rows(numbered: Iterable[tuple[int, Iterable[Any]]]) -> list[Row]:
    rows = (Row(line, [_as_text(value) for value in values]) for line, values in numbered)
    return [row for row in rows if any(row.cells)]


def frame_grid(frame: pd.DataFrame, name: str) -> Grid:
    """A DataFrame as a grid. A named index counts as columns."""
    if any(level is not None for level in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    rows = [frame.columns, *frame.itertuples(index=False, name=None)]
    return Grid(name, _filled_rows(enumerate(rows)), typed=True)


def text_grid(text: str, separator: str, name: str, preview_lines: int | None = None) -> Grid:
    """Delimited text as a grid. A preview stops after so many lines, or at any damage."""
    if separator == " ":  # aligned columns: any run of spaces and tabs separates
        text = re.sub(r"(?m)^[ \t]+|[ \t]+$", "", text).replace("\t", " ")
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    numbered = []
    line = 1
    try:
        for cells in reader:
            numbered.append((line, cells))
            line = reader.line_num + 1  # a quoted cell can span lines
            if preview_lines and line > preview_lines:
                break
    except csv.Error as error:
        if not preview_lines:
            raise InputError(f"{name}, line {line}: the file is damaged ({error})") from None
    return Grid(name, _filled_rows(numbered), separator)


def typed_grids(source: Source) -> list[Grid] | None:
    """The sheets of a workbook or a Parquet file; None for a text file."""
    if is_workbook(source):
        return [
            Grid(f"{source}, sheet {sheet.title}", _filled_rows(sheet.rows), typed=True)
            for sheet in read_workbook(source)
        ]
    if not source.head(8).startswith(PARQUET_START):
        return None
    try:
        return [frame_grid(pd.read_parquet(source.path), source.shown)]
    except Exception as error:  # the library raises whatever its parsers meet
        raise InputError(f"{source}: truncated or damaged ({error})") from error
