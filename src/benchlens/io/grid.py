"""Any table file as rows of text, each with its line number."""

import csv
import io
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from benchlens.core.errors import InputError
from benchlens.io import arrays

PARQUET_START = b"PAR1"
PREVIEW_ROWS = 200


class Row(NamedTuple):
    """The cells of a row, and its place in the file from 1. A DataFrame's column names are row 0."""

    line: int
    cells: list[str]


class Body(NamedTuple):
    """Rows, by column. Short ones are padded with blanks; ``fields`` says how many cells each had."""

    columns: list[arrays.Cells]
    lines: np.ndarray
    fields: np.ndarray

    @classmethod
    def of(cls, rows: list[Row], width: int = 0) -> "Body":
        width = max(width, *(len(row.cells) for row in rows), 0)
        padded = [row.cells + [""] * (width - len(row.cells)) for row in rows]
        columns = [arrays.of_text(cells) for cells in zip(*padded, strict=True)]
        lines = np.array([row.line for row in rows], dtype=np.int64)
        return cls(columns, lines, np.array([len(row.cells) for row in rows], dtype=np.int32))

    def where(self, keep: np.ndarray) -> "Body":
        if keep.all():
            return self
        return Body([cells.filter(keep) for cells in self.columns], self.lines[keep], self.fields[keep])

    def row(self, position: int) -> Row:
        cells = [arrays.as_text(column[position].as_py()) for column in self.columns]
        return Row(int(self.lines[position]), cells)


@dataclass(frozen=True)
class Grid:
    """The rows of a file that are not blank.

    Attributes
    ----------
    typed : bool
        Whether its numbers were stored as numbers.
    title : str
        The title of a workbook's sheet.
    caption : str
        The text of the row above the header, once that is found.
    bulk : callable, optional
        In a long table, ``rows`` holds just the start. Given the first rows of the body, this parses all.
    """

    name: str
    rows: list[Row]
    separator: str = ""
    typed: bool = False
    title: str = ""
    caption: str = ""
    bulk: Callable[[list[Row]], Body] | None = None

    @property
    def unit(self) -> Literal["line", "row"]:
        """What messages call a row."""
        return "row" if self.typed else "line"

    def place(self, line: object) -> str:
        """The file and line, for a message."""
        return f"{self.name}, {self.unit} {line}"

    def body(self) -> Body:
        """Everything below the first row."""
        below = self.rows[1:]
        return self.bulk(below) if self.bulk and below else Body.of(below)


def filled_rows(numbered: Iterable[tuple[int, Iterable[Any]]]) -> list[Row]:
    """The rows that are not blank, as text."""
    rows = (Row(line, [arrays.as_text(value) for value in values]) for line, values in numbered)
    return [row for row in rows if any(row.cells)]


def filled_width(cells: list[str]) -> int:
    """The number of cells up to the last that is not blank."""
    return max((position for position, cell in enumerate(cells, start=1) if cell), default=0)


def without_margins(text: str) -> str:
    """Aligned columns, with spaces only, and only between the cells."""
    return re.sub(r"(?m)^[ \t]+|[ \t]+$", "", text).replace("\t", " ")


def text_grid(text: str, separator: str, name: str, *, preview: bool = False) -> Grid:
    """Delimited text as a grid. A preview stops after ``PREVIEW_ROWS``, or at any damage."""
    if separator == " ":  # any run of spaces and tabs separates
        text = without_margins(text)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows = []
    line = 1
    try:
        for cells in reader:
            rows += filled_rows([(line, cells)])
            line = reader.line_num + 1  # a quoted cell can span lines
            if preview and len(rows) == PREVIEW_ROWS:
                break
    except csv.Error as error:
        if not preview:
            raise InputError(f"{name}, line {line}: the file is damaged ({error})") from None
    return Grid(name, rows, separator)
