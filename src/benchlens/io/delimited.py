"""Long delimited text. Its start is read row by row, to find the header, and pyarrow parses the body."""

import re
import statistics
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from tqdm import tqdm

from benchlens.core.errors import InputError
from benchlens.io import arrays
from benchlens.io.grid import PREVIEW_ROWS, Body, Grid, Row, text_grid, without_margins

PREVIEW_CHARACTERS = 2**20
MAX_ROW_BY_ROW = 2**28  # characters, each of which then takes about 30 bytes
_SMALL = 2**16  # characters
_BLOCK = 2**20  # bytes


def preview(text: str, separator: str, name: str) -> Grid:
    """The first rows."""
    return text_grid(text[:PREVIEW_CHARACTERS], separator, name, preview=True)


def delimited_grid(text: str, separator: str, name: str) -> Grid:
    """All of a text, with a long body left for pyarrow."""
    start = preview(text, separator, name)
    is_long = len(text) > _SMALL and len(start.rows) == PREVIEW_ROWS
    if is_long and not _has_space_before_a_quote(text, separator):
        if separator == " ":
            text = re.sub("  +", " ", without_margins(text))
        return replace(start, bulk=_Parser(text.encode(), separator, name))
    if len(text) > MAX_ROW_BY_ROW:
        raise InputError(
            f"{name}: a table with spaces before its quotes, or with very long rows, has a limit of "
            f"{MAX_ROW_BY_ROW / 2**20:g} MB; save it as plain CSV or as Parquet"
        )
    return text_grid(text, separator, name)


def _has_space_before_a_quote(text: str, separator: str) -> bool:
    """pyarrow would take such a quote for a part of the cell."""
    if '"' not in text:
        return False
    return separator == " " or any(f'{before} "' in text for before in (separator, " ", "\n"))


class _Parser:
    """Parses the body once, and then lets go of the text."""

    def __init__(self, content: bytes, separator: str, name: str) -> None:
        self._content = content
        self._separator = separator
        self._name = name
        self._has_quotes = b'"' in content
        self._ragged: dict[int, str] = {}  # the rows with another number of cells, by their number from 0

    def __call__(self, first_rows: list[Row]) -> Body:
        content, self._content = self._content, b""
        first_line = first_rows[0].line
        offset = 0
        for _ in range(first_line - 1):
            offset = content.index(b"\n", offset) + 1
        try:
            columns = self._parse(pa.py_buffer(content)[offset:], first_rows)
        except pa.ArrowInvalid as error:
            raise InputError(f"{self._name}: the file is damaged; is a quote left open? ({error})") from None
        del content

        lines, ragged_lines = self._lines(columns, first_line)
        fields = np.broadcast_to(np.int32(len(columns)), len(lines))
        for position, cells in enumerate(columns):
            columns[position] = _trimmed(cells)
        return self._with_ragged(Body(columns, lines, fields), ragged_lines)

    def _parse(self, content: pa.Buffer, first_rows: list[Row]) -> list[arrays.Cells]:
        width = statistics.mode(len(row.cells) for row in first_rows)
        sample = zip(*(row.cells for row in first_rows if len(row.cells) == width), strict=True)
        types = {str(position): _compact_type(cells) for position, cells in enumerate(sample)}
        reader = pyarrow.csv.open_csv(
            pa.BufferReader(content),
            pyarrow.csv.ReadOptions(column_names=list(types), block_size=_BLOCK, use_threads=False),
            pyarrow.csv.ParseOptions(
                delimiter=self._separator,
                newlines_in_values=self._has_quotes,
                ignore_empty_lines=False,  # they count as lines
                invalid_row_handler=self._set_aside,
            ),
            pyarrow.csv.ConvertOptions(column_types=types, check_utf8=False),
        )
        blocks = -(-content.size // _BLOCK)
        progress = tqdm(reader, self._name, total=blocks, unit="MB", delay=1, disable=None, leave=False)
        return pa.Table.from_batches(progress, reader.schema).columns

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
                breaks[is_regular] += pc.count_substring(arrays.plain(cells), "\n").to_numpy()
            breaks[list(self._ragged)] = [text.count("\n") for text in self._ragged.values()]
            lines[1:] += np.cumsum(breaks[:-1], dtype=np.int32)
        return lines[is_regular], lines[~is_regular]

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
        columns = [
            pa.chunked_array(first.chunks + second.cast(first.type).chunks).take(order)
            for first, second in zip(regular, ragged.columns, strict=True)
        ]
        return Body(columns, all_lines[order], np.concatenate([body.fields, ragged.fields])[order])


def _compact_type(sample: tuple[str, ...]) -> pa.DataType:
    """Labels repeat, so a dictionary holds them in a fraction of the memory."""
    repeats = len(set(sample)) <= len(sample) / 2
    has_fractions = any(re.match(r"-?\d+[.,]\d\d", cell) for cell in sample)
    return pa.dictionary(pa.int32(), pa.string()) if repeats and not has_fractions else pa.string()


def _trimmed(cells: arrays.Cells) -> arrays.Cells:
    def trim(texts: pa.Array) -> pa.Array:
        trimmed = pc.utf8_trim(pc.utf8_trim_whitespace(texts), arrays.INVISIBLE)
        return texts if trimmed.nbytes == texts.nbytes else trimmed

    if not pa.types.is_dictionary(cells.type):
        return pa.chunked_array([trim(chunk) for chunk in cells.chunks], cells.type)
    chunks = [pa.DictionaryArray.from_arrays(chunk.indices, trim(chunk.dictionary)) for chunk in cells.chunks]
    return pa.chunked_array(chunks, cells.type)
