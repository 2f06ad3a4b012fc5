"""A grid under its header: named columns, which are read as numbers or as labels."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from benchlens.core.errors import InputError, listing
from benchlens.core.notes import Note
from benchlens.io import arrays
from benchlens.io.body import checked_body
from benchlens.io.grid import Grid, filled_width
from benchlens.io.numerals import DecimalMark, decimal_mark, is_number, numerals_in, parse_number

_SAMPLE = 200  # cells


def column_names(header: list[str]) -> list[str]:
    """A header's names, with the position for a blank one."""
    return [name or f"column {position}" for position, name in enumerate(header, start=1)]


class Sheet:
    """A table, from a grid whose first row is the header. A footer is added to ``notes``.

    Columns come as Series, whose index is each row's line in the file. Where a method takes a list of
    columns, it lays them end to end.

    Attributes
    ----------
    lines : pandas.Index
        Each row's line in the file.
    unnamed : list of str
        The columns that have cells but a blank name.
    numeric : sequence of str
        The columns from which the decimal mark is judged: all, unless the caller narrows them
        before it asks for numbers.
    """

    def __init__(
        self,
        grid: Grid,
        decimal: DecimalMark | None,
        notes: list[Note],
        named: Mapping[str, str] | None = None,
    ) -> None:
        self.name = grid.name
        self.title = grid.title
        self.caption = grid.caption
        self._grid = grid
        self._given_decimal = decimal

        header = grid.rows[0]
        body = checked_body(grid, named or {}, notes)
        names = column_names(header.cells[: filled_width(header.cells)])
        if repeated := sorted(name for name, count in Counter(names).items() if count > 1):
            place = self.place(header.line)
            raise InputError(
                f"{place}: the column {listing(repeated)} appears more than once; give each its own name, or "
                "if tables stand side by side, save each in a file of its own"
            )

        self.lines = pd.Index(body.lines, name=grid.unit, copy=False)
        self._cells = dict(zip(names, body.columns, strict=True))
        self._samples: dict[str, list[str]] = {}
        self.numeric: Sequence[str] = names
        self.unnamed = [name for name, given in zip(names, header.cells, strict=False) if not given]
        self.drop([name for name in self.unnamed if arrays.equal_to(self._cells[name], "").all()])

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def columns(self) -> list[str]:
        """The columns' names."""
        return list(self._cells)

    def keep(self, marked: pd.Series | np.ndarray) -> None:
        """Go on with the marked rows only."""
        mask = np.asarray(marked, dtype=bool)
        if not mask.all():
            self.lines = self.lines[mask]
            self._samples.clear()
            self._cells = {name: cells.filter(mask) for name, cells in self._cells.items()}

    def drop(self, columns: Sequence[str]) -> None:
        """Go on without some columns."""
        self._cells = {name: cells for name, cells in self._cells.items() if name not in columns}
        self.numeric = [name for name in self.numeric if name in self._cells]
        self.unnamed = [name for name in self.unnamed if name in self._cells]

    def put(self, column: str, cells: pd.Series) -> None:
        """Add or replace a column, with text or numbers."""
        self._samples.pop(column, None)
        if cells.dtype.kind in "iuf":
            self._cells[column] = pa.chunked_array([cells.to_numpy()])
            return
        coded = cells.astype("category").cat
        texts = pa.array(coded.categories.tolist(), pa.string())
        codes = coded.codes.to_numpy(np.int32)
        self._cells[column] = pa.chunked_array([pa.DictionaryArray.from_arrays(codes, texts)])

    def place(self, line: object) -> str:
        """The file and line, for a message."""
        return self._grid.place(line)

    def first_place(self, marked: pd.Series) -> str:
        """The file and line of the first marked row."""
        return self.place(marked.index[marked.to_numpy().argmax()])

    def sample(self, column: str) -> list[str]:
        """Some cells from all over a column, without the blanks. It is enough to tell what kind it is."""
        if column not in self._samples:
            self._samples[column] = self._sampled(column)
        return self._samples[column]

    def _sampled(self, column: str) -> list[str]:
        cells = self._cells[column]
        if len(cells) > _SAMPLE:
            is_blank = arrays.equal_to(cells, "")
            filled = np.flatnonzero(~is_blank) if is_blank.any() else range(len(cells))
            chosen = filled[:: max(1, len(filled) // _SAMPLE)]
            values = [cells[int(position)].as_py() for position in chosen]
        else:
            values = cells.to_pylist()
        return [text for text in map(arrays.as_text, values) if text]

    def has_sign(self, columns: str | list[str], signs: str) -> bool:
        """Whether some cell has one of these characters."""
        cells, _ = self._joined(columns)
        return next(arrays.containing(cells, signs), None) is not None

    def has_percent(self, columns: str | list[str]) -> bool:
        """Whether some cell is a percentage. ``numbers`` gives 80% as 0.8."""
        return self.has_sign(columns, "%")

    def text(self, columns: str | list[str]) -> pd.Series:
        """A column as text, with blanks."""
        cells, lines = self._joined(columns)
        return pd.Series(pd.array(arrays.plain(cells), dtype="str"), index=lines)

    def coded(self, columns: str | list[str]) -> pd.Series:
        """The same as categories, which suits a long column of labels."""
        cells, lines = self._joined(columns)
        return pd.Series(arrays.categorical(cells), index=lines)

    def labels(self, column: str) -> pd.Series:
        """A column as text, exactly as it is. A blank is an error."""
        self.refuse_blanks(column)
        return self.text(column)

    def is_blank(self, column: str) -> np.ndarray:
        """Mark a column's empty cells."""
        return arrays.equal_to(self._cells[column], "")

    def refuse_blanks(self, column: str) -> None:
        blank = self.is_blank(column)
        if blank.any():
            place = self.place(self.lines[blank.argmax()])
            raise InputError(f"{place}: {column} is blank; fill it in, or delete the row if it is no result")

    @cached_property
    def decimal(self) -> DecimalMark:
        """The decimal mark, judged from all the ``numeric`` columns together."""
        if self._grid.typed:
            return "."
        if self._given_decimal:
            return self._given_decimal
        cells = (
            (self.place(self.lines[position]), numeral)
            for name in self.numeric
            for position, cell in arrays.containing(self._cells[name], ".,")
            for numeral in numerals_in(cell)
        )
        return decimal_mark(cells, trust_point=self._grid.separator != ";")

    def numbers(self, columns: str | list[str], words: Mapping[str, float] | None = None) -> pd.Series:
        """A column as floats, with NaN for blanks. Text is an error, but for the lower-case ``words``."""
        cells, lines = self._joined(columns)
        numbers = arrays.plain_numbers(cells, self.decimal)
        if numbers is not None:
            return pd.Series(numbers, index=lines, copy=False)

        codes, texts = pd.factorize(arrays.categorical(cells))
        parsed = np.empty(len(texts))
        for code, cell in enumerate(texts):
            number = parse_number(cell, self.decimal)
            if number is None and words:
                number = words.get(cell.lower())
            if number is None:
                hint = f" with the decimal mark {self.decimal!r}" if is_number(cell) else ""
                raise self.bad_cell(columns, codes == code, f"is not a number{hint}")
            parsed[code] = number

        is_percentage = np.array([cell.endswith("%") for cell in texts])
        lacks_the_sign = ~is_percentage & np.isfinite(parsed) & (np.abs(parsed) > 1)
        if is_percentage.any() and lacks_the_sign.any():
            raise self.bad_cell(columns, lacks_the_sign[codes], "lacks the % that the other cells have")
        return pd.Series(parsed[codes], index=lines, copy=False)

    def bad_cell(self, columns: str | list[str], marked: pd.Series | np.ndarray, fault: str) -> InputError:
        """An error that quotes the first marked cell, and ends in "which" and the ``fault``."""
        which, row = divmod(int(np.asarray(marked).argmax()), len(self))
        column = columns if isinstance(columns, str) else columns[which]
        cell = arrays.as_text(self._cells[column][row].as_py())
        return InputError(f"{self.place(self.lines[row])}: {column} is {cell[:60]!r}, which {fault}")

    def _joined(self, columns: str | list[str]) -> tuple[arrays.Cells, pd.Index]:
        if isinstance(columns, str):
            return self._cells[columns], self.lines
        parts = [self._cells[name] for name in columns]
        if all(map(arrays.is_typed, parts)):
            parts = [cells.cast(pa.float64(), safe=False) for cells in parts]
        else:
            parts = [arrays.plain(cells) for cells in parts]
        joined = pa.chunked_array([chunk for cells in parts for chunk in cells.chunks], parts[0].type)
        lines = pd.Index(np.tile(self.lines, len(parts)), name=self.lines.name)
        return pa.chunked_array([joined.combine_chunks()]), lines
