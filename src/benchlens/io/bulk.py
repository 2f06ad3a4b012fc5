"""The body of a long delimited text, parsed by pyarrow into compact columns, with each row's line."""

import io
import re
import statistics
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from tqdm import tqdm

from benchlens.core.errors import InputError
from benchlens.io import arrays
from benchlens.io.grid import Body, Row, text_grid

_BLOCK = 2**22  # bytes
_DICTIONARY = pa.dictionary(pa.int32(), pa.string())
# Such numbers are measured or counted. Others may be labels, which must stay as they are: 007, or 1.10.
_MEASURED = re.compile(r"-?\d+(\.\d{4,}|(\.\d*)?[eE][+-]?\d+)")
_COUNTED = re.compile(r"0|[1-9]\d{0,17}")


class _Utf8Blocks(io.RawIOBase):
    """A text from some line on, as the bytes that pyarrow needs. Encoding it whole would copy it."""

    def __init__(self, text: str, first_line: int) -> None:
        self._text = text
        self._position = 0
        for _ in range(first_line - 1):
            self._position = text.index("\n", self._position) + 1

    def readable(self) -> bool:
        return True

    def read(self, size: int = _BLOCK) -> bytes:
        start = self._position
        self._position += size // 4  # a character takes up to four bytes
        return self._text[start : self._position].encode()


class BulkParser:
    """Parses the body once, and then lets go of the text, which has plain line ends."""

    def __init__(self, text: str, separator: str, name: str) -> None:
        self._text = text
        self._separator = separator
        self._name = name
        self._has_quotes = '"' in text
        self._ragged: dict[int, str] = {}  # the rows with another number of cells, by their number from 0

    def __call__(self, first_rows: list[Row]) -> Body:
        columns = self._columns(first_rows)
        self._text = ""
        for position, cells in enumerate(columns):
            columns[position] = arrays.compacted(cells)
        lines, ragged_lines = self._lines(columns, first_rows[0].line)
        for position, cells in enumerate(columns):
            columns[position] = arrays.trimmed(cells)
        pa.default_memory_pool().release_unused()  # NumPy cannot use what pyarrow holds in reserve
        fields = np.broadcast_to(np.int32(len(columns)), len(lines))
        return self._with_ragged(Body(columns, lines, fields), ragged_lines)

    def _columns(self, first_rows: list[Row]) -> list[arrays.Cells]:
        """A clean body is parsed on all cores, straight to numbers. Any other stays text."""
        width = statistics.mode(len(row.cells) for row in first_rows)
        samples = list(zip(*(row.cells for row in first_rows if len(row.cells) == width), strict=True))
        first_line = first_rows[0].line
        try:
            return self._parse(
                first_line, [_number_type(cells) or _text_type(cells) for cells in samples], None
            )
        except pa.ArrowInvalid:
            pass
        try:
            return self._parse(first_line, [_text_type(cells) for cells in samples], self._set_aside)
        except pa.ArrowInvalid as error:
            raise InputError(f"{self._name}: the file is damaged; is a quote left open? ({error})") from None

    def _parse(self, first_line: int, types: list[pa.DataType], on_ragged_row: Any) -> list[arrays.Cells]:
        file = _Utf8Blocks(self._text, first_line)
        names = [str(position) for position in range(len(types))]
        # Only with one thread does pyarrow know the number of a ragged row.
        reading = pyarrow.csv.ReadOptions(
            column_names=names, block_size=_BLOCK, use_threads=not on_ragged_row
        )
        parsing = pyarrow.csv.ParseOptions(
            delimiter=self._separator,
            newlines_in_values=self._has_quotes,
            ignore_empty_lines=False,  # they count as lines
            invalid_row_handler=on_ragged_row,
        )
        converting = pyarrow.csv.ConvertOptions(
            column_types=dict(zip(names, types, strict=True)), null_values=[""], check_utf8=False
        )
        bar = {"total": len(self._text), "desc": self._name, "delay": 1, "disable": None, "leave": False}
        with tqdm.wrapattr(file, "read", **bar) as watched:
            return pyarrow.csv.read_csv(watched, reading, parsing, converting).columns

    def _set_aside(self, row: pyarrow.csv.InvalidRow) -> str:
        self._ragged[row.number - 1] = row.text
        return "skip"

    def _lines(self, columns: list[arrays.Cells], first_line: int) -> tuple[np.ndarray, np.ndarray]:
        """The line on which each regular row starts, and each ragged one."""
        is_regular = np.ones(len(columns[0]) + len(self._ragged), dtype=bool)
        is_regular[list(self._ragged)] = False
        lines = np.arange(first_line, first_line + len(is_regular), dtype=np.int32)
        if self._has_quotes:  # a quoted cell can span lines
            breaks = np.zeros(len(lines), dtype=np.int32)
            for cells in columns:
                if any(arrays.containing(cells, "\n")):
                    breaks[is_regular] += pc.count_substring(arrays.plain(cells), "\n").to_numpy()
            breaks[list(self._ragged)] = [text.count("\n") for text in self._ragged.values()]
            lines[1:] += np.cumsum(breaks[:-1], dtype=np.int32)
        regular_lines = lines[is_regular] if self._ragged else lines
        return regular_lines, lines[~is_regular]

    def _with_ragged(self, body: Body, lines: np.ndarray) -> Body:
        rows = []
        for line, text in zip(lines.tolist(), self._ragged.values(), strict=True):
            rows += [Row(line, row.cells) for row in text_grid(text, self._separator, self._name).rows]
        if not rows:
            return body
        ragged = Body.of(rows, len(body.columns))
        blank = pa.chunked_array([pa.repeat("", len(body.lines))])
        regular = body.columns + [blank] * (len(ragged.columns) - len(body.columns))
        all_lines = np.concatenate([body.lines, ragged.lines])
        order = np.argsort(all_lines, kind="stable")
        columns = []
        for first, second in zip(regular, ragged.columns, strict=True):
            kind = _DICTIONARY if pa.types.is_dictionary(first.type) else first.type
            columns.append(pa.chunked_array(first.cast(kind).chunks + second.cast(kind).chunks).take(order))
        return Body(columns, all_lines[order], np.concatenate([body.fields, ragged.fields])[order])


def _repeats(sample: tuple[str, ...]) -> bool:
    return len(set(sample)) <= len(sample) / 2


def _are_measured(sample: tuple[str, ...]) -> bool:
    return sum(_MEASURED.fullmatch(cell) is not None for cell in sample) > len(sample) / 4


def _number_type(sample: tuple[str, ...]) -> pa.DataType | None:
    if _are_measured(sample):
        return pa.float64()
    return pa.int64() if not _repeats(sample) and all(map(_COUNTED.fullmatch, sample)) else None


def _text_type(sample: tuple[str, ...]) -> pa.DataType:
    """Labels repeat, so a dictionary holds them in a fraction of the memory."""
    has_fractions = any(re.match(r"-?\d+[.,]\d\d", cell) for cell in sample)
    return _DICTIONARY if _repeats(sample) and not has_fractions else pa.string()
