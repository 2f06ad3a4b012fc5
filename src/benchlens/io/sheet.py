"""A grid under its header: named columns, which are read as numbers or as labels."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import pandas as pd

from benchlens.core.errors import InputError, listing
from benchlens.core.notes import Note
from benchlens.io.grid import Grid, Row
from benchlens.io.numerals import DecimalMark, decimal_mark, is_number, parse_number

_TOTALS = ("total", "totals", "grand total", "mean", "average")


def _is_footer(cells: list[str], width: int) -> bool:
    """Whether a last row is a total, or a remark that stands alone in its row."""
    first = cells[0]
    if first.casefold().rstrip(":") in _TOTALS:
        return True
    stands_alone = width > 2 and not any(cells[1:])
    is_remark = first.startswith(("#", "```")) or first.count(" ") >= 2 or ": " in first
    return stands_alone and is_remark


def _body(grid: Grid, width: int, notes: list[Note]) -> list[Row]:
    """The rows between the header and any footer, checked against the header's width."""
    header, *below = grid.rows
    body = [row for row in below if row.cells != header.cells]  # files joined end to end repeat it
    while body and _is_footer(body[-1].cells, width):
        footer = body.pop()
        message = f"{grid.place(footer.line)}: the note or total {footer.cells[0][:40]!r} is not read"
        notes.append(Note("footer-not-read", message))
    for line, cells in body:
        is_short = len(cells) < width and not grid.typed  # a workbook stores no blanks at a row's end
        if is_short or any(cells[width:]):
            raise InputError(
                f"{grid.place(line)}: has {len(cells)} fields, but the header has {width}; "
                "the file is truncated, or a separator is missing or not quoted"
            )
    if not body:
        raise InputError(f"{grid.place(header.line)}: there are no rows below the header")
    return body


def filled_width(cells: list[str]) -> int:
    """The number of cells up to the last that is not blank."""
    return max((position for position, cell in enumerate(cells, start=1) if cell), default=0)


def column_names(header: list[str]) -> list[str]:
    """A header's names, with the position for a blank one."""
    return [name or f"column {position}" for position, name in enumerate(header, start=1)]


class Sheet:
    """A table of text, from a grid whose first row is the header. A footer is added to ``notes``.

    Attributes
    ----------
    cells : pandas.DataFrame
        The text. The index is each row's line in the file.
    unnamed : list of str
        The columns that have cells but a blank name.
    numeric : sequence of str
        The columns from which the decimal mark is judged: all, unless the caller narrows them
        before it asks for numbers.
    """

    def __init__(self, grid: Grid, decimal: DecimalMark | None, notes: list[Note]) -> None:
        self.name = grid.name
        self._grid = grid
        self._given_decimal = decimal

        header = grid.rows[0]
        width = filled_width(header.cells)
        body = _body(grid, width, notes)
        names = column_names(header.cells[:width])
        if repeated := sorted({name for name in names if names.count(name) > 1}):
            place = self.place(header.line)
            raise InputError(f"{place}: the column {listing(repeated)} appears more than once")

        padding = [""] * width
        padded = [(row.cells + padding)[:width] for row in body]
        lines = pd.Index([row.line for row in body], name=grid.unit)
        cells = pd.DataFrame(padded, index=lines, columns=names, dtype=object)
        nameless = [name for name, given in zip(names, header.cells, strict=False) if not given]
        self.unnamed = [name for name in nameless if cells[name].any()]
        self.cells = cells.drop(columns=[name for name in nameless if name not in self.unnamed])
        self.numeric: Sequence[str] = list(self.cells)

    @property
    def columns(self) -> list[str]:
        """The columns' names."""
        return list(self.cells)

    def text(self, column: str) -> pd.Series:
        """A column as text, with blanks. The index is each row's line in the file."""
        return self.cells[column]

    def keep(self, marked: pd.Series) -> None:
        """Go on with the marked rows only."""
        self.cells = self.cells[marked]

    def drop(self, columns: list[str]) -> None:
        """Go on without some columns."""
        self.cells = self.cells.drop(columns=columns)
        self.numeric = [name for name in self.numeric if name not in columns]
        self.unnamed = [name for name in self.unnamed if name not in columns]

    def place(self, line: object) -> str:
        """The file and line, for a message."""
        return self._grid.place(line)

    def first_place(self, marked: pd.Series) -> str:
        """The file and line of the first marked row."""
        return self.place(marked.idxmax())

    @cached_property
    def decimal(self) -> DecimalMark:
        """The decimal mark, judged from all the ``numeric`` columns together."""
        if self._grid.typed:
            return "."
        if self._given_decimal:
            return self._given_decimal
        cells = (
            (self.place(line), cell)
            for name in self.numeric
            for line, cell in self.cells[name].drop_duplicates().items()
        )
        return decimal_mark(cells, trust_point=self._grid.separator != ";")

    def numbers(self, column: str, words: Mapping[str, float] | None = None) -> pd.Series:
        """A column as floats, with NaN for blanks. Text is an error, but for the lower-case ``words``."""
        cells = self.cells[column]
        parsed = {}
        for cell in cells.unique():
            number = parse_number(cell, self.decimal)
            if number is None and words:
                number = words.get(cell.lower())
            if number is None:
                place = self.first_place(cells == cell)
                hint = f" with the decimal mark {self.decimal!r}" if is_number(cell) else ""
                raise InputError(f"{place}: {column} is {cell[:60]!r}, which is not a number{hint}")
            parsed[cell] = number
        return cells.map(parsed).astype(float)

    def labels(self, column: str) -> pd.Series:
        """A column as text, exactly as it is. A blank is an error."""
        cells = self.cells[column]
        blank = cells == ""
        if blank.any():
            raise InputError(f"{self.first_place(blank)}: {column} is blank")
        return cells
