"""What calamine leaves out of an .ods sheet: which cells are percentages, errors or uncalculated formulas."""

import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

from benchlens.io.workbook_cells import NumberedRow, as_percent, uncalculated

_MEDIA_TYPE = b"application/vnd.oasis.opendocument.spreadsheet"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
_LAST_ROW = 2**20
_LAST_COLUMN = 2**14


def is_spreadsheet(archive: zipfile.ZipFile) -> bool:
    """Whether a zip file is an OpenDocument spreadsheet."""
    if "mimetype" not in archive.namelist():
        return False
    with archive.open("mimetype") as file:
        return file.read(len(_MEDIA_TYPE)) == _MEDIA_TYPE


def with_text_cells(
    rows: Iterator[NumberedRow], archive: zipfile.ZipFile, title: str
) -> Iterator[NumberedRow]:
    """Calamine's rows of a sheet, with text in the cells of those three kinds."""
    stored = dict(rows)
    for number, element in _row_elements(archive, title):
        cells = stored.pop(number, [])
        for column, text in _text_cells(element, number):
            cells += [None] * (column - len(cells))  # calamine's rows can end before such a cell
            cells[column - 1] = text
        yield number, cells


def _row_elements(archive: zipfile.ZipFile, title: str) -> Iterator[tuple[int, ElementTree.Element]]:
    """The rows of a sheet that hold anything, with their numbers. Equal rows are stored once."""
    current_title = None
    number = 1
    with archive.open("content.xml") as file:
        for event, element in ElementTree.iterparse(file, events=("start", "end")):
            if event == "start" and element.tag == f"{_TABLE}table":
                current_title = element.get(f"{_TABLE}name")
            elif event == "end" and element.tag == f"{_TABLE}table-row":
                if current_title == title:
                    after = number + int(element.get(f"{_TABLE}number-rows-repeated", 1))
                    if any(map(_is_filled, element)):
                        yield from ((row, element) for row in range(number, min(after, _LAST_ROW + 1)))
                    number = after
                element.clear()


def _is_filled(cell: ElementTree.Element) -> bool:
    return len(cell) > 0 or f"{_OFFICE}value-type" in cell.attrib or f"{_TABLE}formula" in cell.attrib


def _text_cells(row: ElementTree.Element, number: int) -> Iterator[tuple[int, str]]:
    first = 1
    for cell in row:
        after = first + int(cell.get(f"{_TABLE}number-columns-repeated", 1))
        if _is_filled(cell):
            for column in range(first, min(after, _LAST_COLUMN + 1)):
                if text := _text(cell, number, column):
                    yield column, text
        first = after


def _text(cell: ElementTree.Element, row: int, column: int) -> str | None:
    kind = cell.get(f"{_OFFICE}value-type")
    shown = cell.findtext(f"{_TEXT}p")
    if cell.get(f"{_CALC}value-type") == "error":
        return shown or "#ERROR"
    if kind == "percentage":
        return as_percent(float(cell.attrib[f"{_OFFICE}value"]))
    if kind is None and f"{_TABLE}formula" in cell.attrib:
        return uncalculated(row, column) if shown is None else shown
    return None
