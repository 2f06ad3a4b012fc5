"""The data files of COCO and IOHprofiler logs: rows of numbers, with a header before each run."""

import codecs
import math
from typing import NamedTuple

import numpy as np

from benchlens.core.errors import InputError
from benchlens.core.traces import Trace
from benchlens.io.sources import Source

BBOB_FINAL_TARGET = 1e-8
_LOGGED_AS_PRECISION = ("bbob", "sbox", "ma-bbob", "cec2013", "cec2022")
_MAX_EVALUATIONS = 1e18  # fits in 64 bits


def final_target(suite: str, maximize: bool) -> float:
    """The precision at which a run of an IOHprofiler log counts as solved; NaN if there is none."""
    return BBOB_FINAL_TARGET if suite in _LOGGED_AS_PRECISION and not maximize else math.nan


class _Block(NamedTuple):
    """The byte offsets between which the rows of one run lie."""

    start: int
    end: int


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

    A run's header starts with the ``marker``. The first of them is kept as ``header``.
    """

    def __init__(self, source: Source, marker: bytes) -> None:
        self.source = source
        self._data = source.read().removeprefix(codecs.BOM_UTF8)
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

    def is_empty(self, block: int) -> bool:
        """Whether a block has no rows."""
        start, end = self._blocks[block]
        return not self._data[start:end].strip()

    def trace(self, block: int, column: int) -> Trace:
        """A block's evaluations, and one of its columns."""
        start, end = self._blocks[block]
        rows = [line.split(None, column + 1) for line in self._data[start:end].split(b"\n")]
        try:
            times, values = np.array([(float(row[0]), float(row[column])) for row in rows if row]).T
        except (ValueError, IndexError):
            raise self._fault(block, column) from None
        in_order = times[0] >= 0 and times[-1] < _MAX_EVALUATIONS and (times[1:] >= times[:-1]).all()
        if not in_order or np.isnan(values).any():
            raise self._fault(block, column)
        return Trace(times.astype(np.int64), values)

    def _fault(self, block: int, column: int) -> InputError:
        """Go through a block that could not be read, row by row, to name the line."""
        offset, end = self._blocks[block]
        previous_time = 0.0
        for line in self._data[offset:end].split(b"\n"):
            if row := line.split():
                try:
                    time = float(row[0])
                    value = float(row[column])
                except (ValueError, IndexError):
                    text = line[:60].decode(errors="replace")
                    cause = f"{text!r} is not a row of numbers; the file is damaged"
                    return InputError(f"{self._place(offset)}: {cause}")
                if not previous_time <= time < _MAX_EVALUATIONS or math.isnan(value):
                    cause = "the evaluations go backwards, or the value is not a number"
                    return InputError(f"{self._place(offset)}: {cause}")
                previous_time = time
            offset += len(line) + 1
        return InputError(f"{self._place(end - 1)}: a run has no rows; the file is truncated or damaged")

    def last_evaluation(self, block: int) -> int:
        """The first number of a block's last row, without parsing the rest; 0 if it has no rows."""
        start, end = self._blocks[block]
        while end > start and self._data[end - 1] in b" \t\r\n":
            end -= 1
        if end == start:
            return 0
        row_start = max(self._data.rfind(b"\n", start, end) + 1, start)
        try:
            time = float(self._data[row_start:end].split(None, 1)[0])
        except (ValueError, IndexError):
            time = math.nan
        if not 0 <= time < _MAX_EVALUATIONS:
            place = self._place(row_start)
            raise InputError(f"{place}: the row does not start with an evaluation count; the file is damaged")
        return int(time)
