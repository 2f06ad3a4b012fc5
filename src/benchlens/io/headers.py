"""The search for a table's header, and with it the separator. Titles and remarks can stand above it."""

import statistics
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, TypeAlias

import pandas as pd

from benchlens.core.errors import InputError, listing
from benchlens.core.notes import Note
from benchlens.io import delimited
from benchlens.io.grid import Grid, Row, filled_width
from benchlens.io.header_rows import with_one_header_row
from benchlens.io.numerals import MISSING, DecimalMark, is_number, numerals_in
from benchlens.io.options import Options
from benchlens.io.sheet import Sheet
from benchlens.io.sources import Source
from benchlens.io.text import read_text
from benchlens.io.typed import frame_grid, typed_grids

HeaderScore: TypeAlias = Callable[[list[str]], int]  # how much a row looks like the header; 0 for not at all

MAX_ROWS_ABOVE = 50  # that are not blank
_SEPARATORS = ",;\t| "
_ROWS_TO_COMPARE = 5


class NotATable(InputError):
    """No header was found. In a folder of other things, such a file is passed over."""


class _Header(NamedTuple):
    """How good a header a row makes. Of two, the greater is the better."""

    fits_the_rows_below: bool
    score: int
    earliness: int


def _fits(grid: Grid, position: int) -> bool:
    """Whether most of the next rows are as wide as this one."""
    width = filled_width(grid.rows[position].cells)
    below = grid.rows[position + 1 : position + 1 + _ROWS_TO_COMPARE]
    fitting = [
        row for row in below if filled_width(row.cells) <= width and (grid.typed or len(row.cells) >= width)
    ]
    return bool(below) and 2 * len(fitting) >= len(below)


def _best_header(grid: Grid, score: HeaderScore, within: int = MAX_ROWS_ABOVE + 1) -> _Header | None:
    found = []
    for position, row in enumerate(grid.rows[:within]):
        if points := score(row.cells):
            fits = _fits(grid, position)
            is_prose = grid.separator == " " and not fits and 2 * points < len(row.cells)
            if not is_prose:
                found.append(_Header(fits, points, -position))
    return max(found, default=None)


def _share_of_numbers(grid: Grid) -> float:
    """How much of a grid's start is numbers in columns. The wrong separator leaves few."""
    rows = grid.rows[: MAX_ROWS_ABOVE + _ROWS_TO_COMPARE][-_ROWS_TO_COMPARE:]
    if not rows or statistics.mode(len(row.cells) for row in reversed(rows)) < 2:
        return 0
    filled = [cell for row in rows for cell in row.cells[:20] if cell.lower() not in MISSING]
    return sum(map(is_number, filled)) / max(len(filled), 1)


def _text_grid(text: str, name: str, score: HeaderScore, decimal: DecimalMark | None) -> Grid:
    """The text, split by the separator that gives the best header; failing any, the most numbers."""
    previews = {separator: delimited.preview(text, separator, name) for separator in _SEPARATORS}
    merit = {}
    for separator, preview in previews.items():
        header = _best_header(with_one_header_row(preview, MAX_ROWS_ABOVE), score)
        fits, points, _ = header or (False, 0, 0)
        splits_decimals = separator == "," and (decimal == "," or _share_of_numbers(previews[";"]) == 1)
        numbers = 0 if splits_decimals else _share_of_numbers(preview)
        merit[separator] = (points, 1, 0, True) if fits else (0, numbers, points, not splits_decimals)
    return delimited.delimited_grid(text, max(merit, key=merit.__getitem__), name)


def open_grids(
    table: Source | pd.DataFrame, score: HeaderScore, options: Options, notes: list[Note]
) -> list[Grid]:
    """The rows of each sheet of a file."""
    if isinstance(table, pd.DataFrame):
        return [frame_grid(table, "the DataFrame")]
    grids = typed_grids(table)
    if grids is None:
        grids = [_text_grid(read_text(table, notes, options.encoding), table.shown, score, options.decimal)]
    return [with_one_header_row(grid, MAX_ROWS_ABOVE) for grid in grids]


def from_header(grid: Grid, score: HeaderScore) -> Grid | None:
    """The grid from the row that looks most like a header; None if no row does."""
    header = _best_header(grid, score)
    if header is None:
        return None
    position = -header.earliness
    caption = " ".join(grid.rows[position - 1].cells).strip() if position else ""
    return replace(grid, rows=grid.rows[position:], caption=caption)


def first_row_of_numbers(grid: Grid) -> int | None:
    """Where the data starts in a table whose header has no known word, or which has no header."""

    def holds_data(row: Row) -> bool:
        filled = [cell for cell in row.cells if cell.lower() not in MISSING]
        numbers = sum(is_number(numerals_in(cell)[0]) for cell in filled)
        return numbers > 0 and 3 * numbers >= len(filled)

    for position, row in enumerate(grid.rows[: MAX_ROWS_ABOVE + 2]):
        if holds_data(row) and (position == len(grid.rows) - 1 or _fits(grid, position)):
            return position
    return None


def not_a_table(grids: list[Grid], name: object, score: HeaderScore, wanted: str) -> NotATable:
    """Why no header was found; ``wanted`` describes one."""
    for grid in grids:
        header = _best_header(grid, score, within=len(grid.rows[:1000]))
        if header and header.fits_the_rows_below:
            return NotATable(
                f"{grid.place(grid.rows[-header.earliness].line)}: the header has more than the limit of "
                f"{MAX_ROWS_ABOVE} rows above it; delete some of them"
            )
    seen = "it is empty"
    if first_rows := [grid.rows[0] for grid in grids if grid.rows]:
        seen = f"its first row is {listing((cell[:40] for cell in first_rows[0].cells), 12)!r}"
    return NotATable(f"{grids[0].name if grids else name}: no header with {wanted}; {seen}")


def sheet_not_read(grid: Grid) -> Note:
    return Note("sheet-not-read", f"{grid.name}: has no header that is recognised, and is not read")


def open_sheets(
    table: Source | pd.DataFrame, score: HeaderScore, wanted: str, options: Options, notes: list[Note]
) -> list[Sheet]:
    """The sheets of a file in which ``score`` finds a header; ``wanted`` describes one, for the error."""
    grids = open_grids(table, score, options, notes)
    headed = [from_header(grid, score) for grid in grids]
    if not any(headed):
        raise not_a_table(grids, table, score, wanted)
    notes += [
        sheet_not_read(grid) for grid, found in zip(grids, headed, strict=True) if grid.rows and not found
    ]
    return [Sheet(grid, options.decimal, notes, options.columns) for grid in headed if grid]
