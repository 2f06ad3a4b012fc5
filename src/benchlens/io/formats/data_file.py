"""The data files of COCO and IOHprofiler logs: rows of numbers, with a header before each run."""

import codecs
import io
import math
import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import csv

from benchlens.core.errors import InputError
from benchlens.core.traces import Trace
from benchlens.io.sources import Source

BBOB_FINAL_TARGET = 1e-8
_LOGGED_AS_PRECISION = ("bbob", "sbox", "ma-bbob", "cec2013", "cec2022")
_MAX_EVALUATIONS = 1e18  # fits in 64 bits
_LONG_BLOCK_BYTES = 10_000  # from here on, pyarrow makes up for the time that it takes to start
_NOT_SPACE = re.compile(rb"\S")
# How C prints on Windows, and ioh's word for a value that is infinite either way.
_INFINITY = re.compile(rb"(?P<sign>[-+]?)1\.#INF0*(e\+0+)?")
_NOT_A_NUMBER = re.compile(rb"None|[-+]?(1\.#(IND|[QS]NAN)0*(e\+0+)?|nan\(\w*\))")


def final_target(suite: str, maximize: bool) -> float:
    """The precision at which a run of an IOHprofiler log counts as solved; NaN if there is none."""
    return BBOB_FINAL_TARGET if suite in _LOGGED_AS_PRECISION and not maximize else math.nan


def defined_part(trace: Trace, maximize: bool) -> Trace:
    """A trace without its NaN values. If it has no other, the run ends with the worst value there is."""
    is_undefined = np.isnan(trace.values)
    if not is_undefined.any():
        return trace
    if is_undefined.all():
        return Trace(trace.times[-1:], np.array([-math.inf if maximize else math.inf]))
    return Trace(trace.times[~is_undefined], trace.values[~is_undefined])


class Points(NamedTuple):
    """A trace as lists, which are quicker than arrays while they are short."""

    times: list[float]
    values: list[float]


class _Block(NamedTuple):
    """The byte offsets between which the rows of one run lie."""

    start: int
    end: int


def _number(field: bytes) -> float:
    if infinity := _INFINITY.fullmatch(field):
        return -math.inf if infinity["sign"] == b"-" else math.inf
    return math.nan if _NOT_A_NUMBER.fullmatch(field) else float(field)


def _regular_trace(rows: bytes, column: int, time_column: int) -> Trace | None:
    """The trace in rows of plain numbers with single spaces between them; None if they are anything else."""
    types = {f"f{time_column}": pa.int64(), f"f{column}": pa.float64()}
    try:
        table = csv.read_csv(
            pa.BufferReader(rows),
            csv.ReadOptions(autogenerate_column_names=True, use_threads=False),
            csv.ParseOptions(delimiter=" ", quote_char=False),
            csv.ConvertOptions(column_types=types, include_columns=list(types), null_values=[]),
        )
    except pa.ArrowException:
        return None
    has_blank_field = b"  " in rows[: rows.find(b"\n")]  # which shifts the columns of every row
    times, values = (numbers.to_numpy() for numbers in table.columns)
    in_order = times[0] >= 0 and times[-1] < _MAX_EVALUATIONS and (times[1:] >= times[:-1]).all()
    return Trace(times, values) if in_order and not has_blank_field else None


def _digits_after_point(number: bytes) -> int:
    _, _, after_point = number.partition(b".")
    return len(after_point)


def _is_cut_short(row: bytes, row_before: bytes) -> bool:
    """Whether a row lacks fields, or digits of its last field. A logger writes all rows alike."""
    fields = row.split()
    fields_before = row_before.split()
    if not fields or not fields_before:
        return False
    lacks_fields = len(fields) < len(fields_before)
    lacks_digits = _digits_after_point(fields[-1]) < _digits_after_point(fields_before[-1])
    return lacks_fields or lacks_digits


class DataFile:
    """A ``.dat`` or ``.tdat`` file, cut into one block of rows for each run.

    A run's header starts with the ``marker``. The first of them is kept as ``header``. A caller that has
    read the file already passes its ``content``.
    """

    def __init__(self, source: Source, marker: bytes, content: bytes | None = None) -> None:
        self.source = source
        self._data = (source.read() if content is None else content).removeprefix(codecs.BOM_UTF8)
        first_header = self._data.find(marker)
        if first_header < 0 or self._data[:first_header].strip():
            raise InputError(
                f"{source}, line 1: does not start with a run's header; the file is empty or damaged"
            )
        self._blocks = self._find_blocks(marker, first_header)
        self.header = self._data[first_header : self._blocks[0].start]
        self._check_last_row()

    def _find_blocks(self, marker: bytes, header: int) -> list[_Block]:
        blocks = []
        while header < len(self._data):
            start = min(self._find(b"\n", header) + 1, len(self._data))
            header = self._find(marker, start)
            blocks.append(_Block(start, end=header))
        return blocks

    def _find(self, text: bytes, start: int) -> int:
        """The offset at which some text next occurs, or else the end of the file."""
        offset = self._data.find(text, start)
        return offset if offset >= 0 else len(self._data)

    def _check_last_row(self) -> None:
        """Refuse a file that ends in the middle of a row. It may lack only its last line break."""
        if self._data.endswith(b"\n"):
            return
        last_run = self._data[self._blocks[-1].start :]
        earlier_rows, _, last_row = last_run.rpartition(b"\n")
        _, _, row_before = earlier_rows.rpartition(b"\n")
        if _is_cut_short(last_row, row_before):
            raise InputError(f"{self.last_place()}: the last row is cut short; the file is truncated")

    def __len__(self) -> int:
        return len(self._blocks)

    def _place(self, offset: int) -> str:
        line = self._data.count(b"\n", 0, offset) + 1
        return f"{self.source}, line {line}"

    def last_place(self) -> str:
        """The file and its last line, for a message."""
        return self._place(len(self._data) - 1)

    def starts_with(self, pattern: re.Pattern[bytes]) -> bool:
        """Whether the file's start matches a pattern."""
        return pattern.match(self._data) is not None

    def is_empty(self, block: int) -> bool:
        """Whether a block has no rows."""
        return _NOT_SPACE.search(self._data, *self._blocks[block]) is None

    def trace(self, block: int, column: int, time_column: int = 0) -> Trace:
        """A block's evaluations, and a later column's values."""
        start, end = self._blocks[block]
        if end - start > _LONG_BLOCK_BYTES:
            trace = _regular_trace(self._data[start:end], column, time_column)
            if trace is not None:
                return trace
        times, values = self.points(block, column, time_column, with_repeats=True)
        return Trace(np.array(times).astype(np.int64), np.array(values))

    def points(
        self, block: int, column: int, time_column: int = 0, *, with_repeats: bool, adding_next: bool = False
    ) -> Points:
        """The same as lists. ``adding_next`` adds the column after the ``time_column`` to the evaluations.

        Most rows of a best-so-far column repeat the value before, and turning text into numbers is slow.
        So unless ``with_repeats``, those rows are passed over, but for the last.
        """
        start, end = self._blocks[block]
        lines = io.BytesIO(self._data[start:end].rstrip()).readlines()  # faster than split, on long lines
        times = []
        values = []
        fields = column + 1  # the rest of a row is mostly the point, which is never split
        previous_field = None
        try:
            last_line = lines[-1]
            for line in lines:
                row = line.split(None, fields)
                if row and (row[column] != previous_field or with_repeats or line is last_line):
                    previous_field = row[column]
                    time = float(row[time_column])
                    times.append(time + float(row[time_column + 1]) if adding_next else time)
                    try:
                        values.append(float(previous_field))
                    except ValueError:
                        values.append(_number(previous_field))
            in_order = times[0] >= 0 and times[-1] < _MAX_EVALUATIONS and times == sorted(times)
        except (ValueError, IndexError):
            in_order = False
        if not in_order or math.isnan(sum(times)):
            raise self._fault(block, column, range(time_column, time_column + 1 + adding_next))
        return Points(times, values)

    def _fault(self, block: int, column: int, time_columns: range) -> InputError:
        """Go through a block that could not be read, row by row, to name the line."""
        offset, end = self._blocks[block]
        previous_time = 0.0
        for line in self._data[offset:end].split(b"\n"):
            if row := line.split():
                try:
                    time = sum(float(row[position]) for position in time_columns)
                    _number(row[column])
                except (ValueError, IndexError):
                    text = line[:60].decode(errors="replace")
                    cause = f"{text!r} is not a row of numbers; the file is damaged"
                    return InputError(f"{self._place(offset)}: {cause}")
                if not previous_time <= time < _MAX_EVALUATIONS:
                    cause = "the evaluations go backwards, or are not a count; the file is damaged"
                    return InputError(f"{self._place(offset)}: {cause}")
                previous_time = time
            offset += len(line) + 1
        return InputError(f"{self._place(end - 1)}: a run has no rows; the file is truncated or damaged")
