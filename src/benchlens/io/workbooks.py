"""The sheets of a workbook, as rows of cells."""

import io
import zipfile
from collections.abc import Iterator
from typing import Any, NamedTuple

from benchlens.core.errors import InputError
from benchlens.io import opendocument, xlsx
from benchlens.io.sources import Source
from benchlens.io.workbook_cells import NumberedRow, without_trailing_blanks

ENDINGS = (".xlsx", ".xlsm", ".xls", ".ods")
MAX_CELLS = 100_000_000  # over all the sheets, with the blanks to the left of a value
MAX_UNPACKED_BYTES = 4 * 2**30

_ZIP_START = b"PK\x03\x04"
_XLS_START = b"\xd0\xcf\x11\xe0"


class Worksheet(NamedTuple):
    """A sheet's title, and its rows, each with its number from 1. Blank rows may be absent."""

    title: str
    rows: list[tuple[int, list[Any]]]


def is_workbook(source: Source) -> bool:
    """Whether a file starts as a workbook does."""
    return source.head(8).startswith((_ZIP_START, _XLS_START))


def holds_workbook(archive: zipfile.ZipFile) -> bool:
    """Whether a zip file is a workbook, and so not an archive of other files."""
    return xlsx.is_xlsx(archive) or opendocument.is_spreadsheet(archive)


def read_workbook(source: Source) -> list[Worksheet]:
    """Every sheet, hidden or not. A blank cell is None, and a row ends at its last value.

    Cells are as they are stored, but for three kinds that come as text: a percentage ("80%"), an error
    ("#DIV/0!") and a formula that was never calculated. In an .xls file the first is a plain number and the
    others are blank, since calamine does not tell them apart.
    """
    content = source.read()
    try:
        return _within_limit(source, _sheets(source, content))
    except (InputError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # whatever the parsers meet; a panic in calamine is no Exception
        raise _refusal(source, error) from error


def _sheets(source: Source, content: bytes) -> Iterator[tuple[str, Iterator[NumberedRow]]]:
    if content.startswith(_XLS_START):
        yield from _calamine_sheets(source, content, ".xls")
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"{source}: unpacks to more than the limit of {MAX_UNPACKED_BYTES / 2**30:g} GB for a "
                "workbook; save its sheets as CSV"
            )
        if opendocument.is_spreadsheet(archive):
            for title, rows in _calamine_sheets(source, content, ".ods"):
                yield title, opendocument.with_text_cells(rows, archive, title)
        else:
            yield from xlsx.sheets(content)


def _calamine_sheets(
    source: Source, content: bytes, ending: str
) -> Iterator[tuple[str, Iterator[NumberedRow]]]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum

    # From a path calamine takes the format on trust, and says why it fails. From bytes it finds the format.
    file = source.path if source.path.suffix == ending else io.BytesIO(content)
    with CalamineWorkbook.from_object(file) as book:
        for about in book.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet:
                rows = book.get_sheet_by_name(about.name).to_python(skip_empty_area=False)
                yield about.name, enumerate(rows, start=1)


def _within_limit(source: Source, sheets: Iterator[tuple[str, Iterator[NumberedRow]]]) -> list[Worksheet]:
    """The sheets without their blank rows."""
    worksheets = []
    cell_count = 0
    for title, rows in sheets:
        filled_rows = []
        for number, row in rows:
            cells = without_trailing_blanks(row)
            cell_count += len(cells)
            if cell_count > MAX_CELLS:
                raise _too_many_cells(f"{source}, sheet {title}, row {number}")
            if cells:
                filled_rows.append((number, cells))
        worksheets.append(Worksheet(title, filled_rows))
    return worksheets


def _too_many_cells(place: object) -> InputError:
    return InputError(
        f"{place}: the workbook spans more than the limit of {MAX_CELLS:,} cells; "
        "delete any stray values far from the table, or save the table as CSV"
    )


def _refusal(source: Source, error: BaseException) -> InputError:
    from python_calamine import PasswordError

    if isinstance(error, PasswordError):
        return InputError(f"{source}: the workbook has a password; save a copy without it")
    if "Cell limit exceeded" in str(error):  # calamine's own limit, which has no class of its own
        return _too_many_cells(source)
    return InputError(f"{source}: truncated or damaged ({error})")
