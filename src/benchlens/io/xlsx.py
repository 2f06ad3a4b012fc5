"""The cells of an .xlsx workbook, by openpyxl: unlike calamine, it shows number formats and errors."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import closing
from functools import lru_cache
from typing import Any

from benchlens.io.workbook_cells import NumberedRow, as_percent, uncalculated

_WORKBOOK = "xl/workbook.xml"
_ASKS_FOR_CALCULATION = re.compile(rb"""fullCalcOnLoad=["'](1|true)""")
# The parts of a number format in which a percent sign scales nothing: "text", [Red], \x, _x and *x.
_LITERALS = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')
_FORMULA = "f"  # openpyxl's data types
_FORMULA_OF_EMPTY_TEXT = "str"


def is_xlsx(archive: zipfile.ZipFile) -> bool:
    """Whether a zip file is an Excel workbook."""
    return _WORKBOOK in archive.namelist()


def sheets(content: bytes) -> Iterator[tuple[str, Iterator[NumberedRow]]]:
    """Each sheet's title and rows."""
    with closing(_open(content, results=False)) as book:
        for sheet in book.worksheets:
            yield sheet.title, _rows(sheet, _Results(content, sheet.title))


def _open(content: bytes, *, results: bool) -> Any:
    """The workbook, with either its formulas or their stored results: openpyxl gives only one."""
    import openpyxl  # slow to import, and seldom needed

    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=results)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # the declared range can be too small, or be the whole sheet
    return book


class _Results:
    """The stored results of a sheet's formulas. A sheet without formulas is not read a second time."""

    def __init__(self, content: bytes, title: str) -> None:
        self._content = content
        self._title = title
        self._values: dict[tuple[int, int], Any] | None = None

    def of(self, cell: Any) -> Any:
        if self._values is None:
            self._values = self._read()
        return self._values[cell.row, cell.column]

    def _read(self) -> dict[tuple[int, int], Any]:
        results = {}
        all_zero = True
        with (
            closing(_open(self._content, results=False)) as with_formulas,
            closing(_open(self._content, results=True)) as with_results,
        ):
            pairs = zip(with_formulas[self._title].rows, with_results[self._title].rows, strict=True)
            for formula_row, result_row in pairs:
                for formula, result in zip(formula_row, result_row, strict=True):
                    if formula.data_type == _FORMULA:
                        results[result.row, result.column] = _result(result)
                        all_zero = all_zero and result.value == 0
        # XlsxWriter stores 0 for every formula, and asks the next program to calculate them.
        if all_zero and self._asks_for_calculation():
            return {place: uncalculated(*place) for place in results}
        return results

    def _asks_for_calculation(self) -> bool:
        with zipfile.ZipFile(io.BytesIO(self._content)) as archive:
            return bool(_ASKS_FOR_CALCULATION.search(archive.read(_WORKBOOK)))


def _rows(sheet: Any, results: _Results) -> Iterator[NumberedRow]:
    for number, row in enumerate(sheet.rows, start=1):
        if row:
            yield number, [results.of(cell) if cell.data_type == _FORMULA else _value(cell) for cell in row]


def _result(cell: Any) -> Any:
    if cell.value is None and cell.data_type != _FORMULA_OF_EMPTY_TEXT:
        return uncalculated(cell.row, cell.column)
    return _value(cell)


def _value(cell: Any) -> Any:
    value = cell.value
    is_number = type(value) in (int, float)  # and not a boolean
    if is_number and cell.has_style and _is_percent(cell.number_format):
        return as_percent(value)
    return value


@lru_cache
def _is_percent(number_format: str) -> bool:
    return "%" in _LITERALS.sub("", number_format)
