"""The sheets of a workbook, as rows of cells."""

import io
from typing import Any, NamedTuple

from benchlens.core.errors import InputError
from benchlens.io.sources import Source

ENDINGS = (".xlsx", ".xlsm", ".xls")
_XLSX_START = b"PK\x03\x04"
_XLS_START = b"\xd0\xcf\x11\xe0"


class Worksheet(NamedTuple):
    """A sheet's title, and its rows, each with its number from 1. Blank rows may be absent."""

    title: str
    rows: list[tuple[int, list[Any]]]


def is_workbook(source: Source) -> bool:
    """Whether a file starts as a workbook does."""
    return source.head(8).startswith((_XLSX_START, _XLS_START))


def read_workbook(source: Source) -> list[Worksheet]:
    """Every sheet, with its cells as they are stored."""
    import openpyxl  # slow to import, and seldom needed

    if source.head(8).startswith(_XLS_START):
        raise InputError(f"{source}: an old .xls workbook; save it as .xlsx or CSV")
    try:
        book = openpyxl.load_workbook(io.BytesIO(source.read()), read_only=True, data_only=True)
        return [
            Worksheet(sheet.title, [(line, list(cells)) for line, cells in enumerate(sheet.values, start=1)])
            for sheet in book.worksheets
        ]
    except Exception as error:  # the library raises whatever its parsers meet
        raise InputError(f"{source}: truncated or damaged ({error})") from error
