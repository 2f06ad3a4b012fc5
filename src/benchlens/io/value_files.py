"""A file of values as a sheet. It need not have a header, and its numbers can stand in a row."""

import re
from dataclasses import replace
from typing import NamedTuple

from benchlens.core.errors import InputError
from benchlens.core.notes import Note
from benchlens.io.grid import Grid, Row, filled_width, text_grid
from benchlens.io.numerals import MISSING, DecimalMark, is_number
from benchlens.io.options import Options
from benchlens.io.sheet import Sheet, column_names
from benchlens.io.sources import Source
from benchlens.io.text import read_text
from benchlens.io.typed import typed_grids

_COMMENT = re.compile(r"#(?![A-Z/0]+[!?]$|N/A$)")  # but not a spreadsheet's error, such as #DIV/0!
_SEPARATORS = ";\t, "
_ONE_COLUMN = "\t"  # a separator that leaves a number whole
_PROFILE_COLUMNS = ["problem name", "status", "time"]


class ValueFile(NamedTuple):
    """A sheet, and what its file says about it.

    ``is_profile`` marks perprof's table for performance profiles, whose preamble lists the ``good_states``.
    """

    sheet: Sheet
    has_header: bool
    starts_with_row_numbers: bool = False
    is_profile: bool = False
    good_states: tuple[str, ...] = ()


def open_values(source: Source, options: Options, notes: list[Note]) -> ValueFile:
    """The file's one sheet."""
    grid = _only_grid(source, options, notes)
    if profile := _as_profile(grid, options, notes):
        return profile
    header, body = _header_and_body(source, grid, notes)
    is_single_row = header is None and len(body) == 1
    if is_single_row and "value" not in options.columns:
        [row] = body
        body = [Row(row.line, [cell]) for cell in row.cells if cell]

    width = max(filled_width(row.cells) for row in body) if body else 1
    is_named = header is not None and len(header) >= width  # a narrower row is a title
    names = column_names(header[:width] if header and is_named else [""] * width)
    if not is_named:
        names = _with_status(names, body)
    sheet = Sheet(replace(grid, rows=[Row(0, names), *body]), options.decimal, notes)
    starts_with_row_numbers = header is not None and not (is_named and header[0])  # from pandas or R
    return ValueFile(sheet, is_named, starts_with_row_numbers, is_profile="status" in names and not is_named)


def _with_status(names: list[str], body: list[Row]) -> list[str]:
    """With no header, a problem, a word and a number are a performance profile's name, status and time."""
    has_words = all(len(row.cells) == 3 and row.cells[1].replace("_", "").isalpha() for row in body)
    return [names[0], "status", names[2]] if len(names) == 3 and has_words else names


def _as_profile(grid: Grid, options: Options, notes: list[Note]) -> ValueFile | None:
    """The rows below a preamble between two lines of dashes; None if there is no such preamble."""
    fences = [position for position, row in enumerate(grid.rows) if row.cells == ["---"]]
    if len(fences) != 2 or fences[0] != 0:
        return None
    body = grid.rows[fences[1] + 1 :]
    if not body or any(len(row.cells) < 3 for row in body):
        return None
    good_states = ["c"]  # perprof's default, for converged
    for row in grid.rows[1 : fences[1]]:
        if row.cells[0] == "success:":
            good_states = re.findall(r"[^\s,'\"\[\]]+", " ".join(row.cells[1:]))
    rows = [Row(0, _PROFILE_COLUMNS), *(Row(row.line, row.cells[:3]) for row in body)]
    sheet = Sheet(replace(grid, rows=rows), options.decimal, notes)
    return ValueFile(
        sheet, False, starts_with_row_numbers=True, is_profile=True, good_states=tuple(good_states)
    )


def _only_grid(source: Source, options: Options, notes: list[Note]) -> Grid:
    if source.path.is_dir():
        raise InputError(f"{source}: a folder, not a file of values")
    if not source.path.is_file():
        raise InputError(f"{source}: no such file")
    grids = typed_grids(source, in_full=True)
    if not grids:
        text = _without_nul_bytes(source, read_text(source, notes, options.encoding), notes)
        grids = [text_grid(text, _separator(text, options.decimal), source.shown)]
    filled = [grid for grid in grids if grid.rows]
    if not filled:
        raise InputError(f"{source}: is empty")
    if len(filled) > 1:
        raise InputError(f"{source}: has several sheets")
    return filled[0]


def _without_nul_bytes(source: Source, text: str, notes: list[Note]) -> str:
    if "\0" not in text:
        return text
    for number, line in enumerate(text.split("\n"), start=1):
        place = f"{source}, line {number}"
        if "\0" in line.strip("\0"):
            raise InputError(f"{place}: has NUL bytes inside it, so the value is damaged")
        if "\0" in line:
            message = f"{place}: NUL bytes, as an interrupted write leaves, are passed over"
            notes.append(Note("nul-bytes", message))
    return text.replace("\0", "")


def _separator(text: str, decimal: DecimalMark | None) -> str:
    """The separator, judged from the last line, since the first can be a title."""
    lines = text.strip().split("\n")
    if _has_one_number_a_line(lines, decimal):
        return _ONE_COLUMN
    for separator in _SEPARATORS:
        if separator in lines[-1].strip():
            return separator
    return _ONE_COLUMN


def _has_one_number_a_line(lines: list[str], decimal: DecimalMark | None) -> bool:
    first = lines[0].strip()
    last = lines[-1].strip()
    if not is_number(last):
        return False
    if decimal == "," or "," not in last:
        return True
    # 3,14 is one number or two. It is one if it ends a column, unless a header names two.
    ends_a_column = last.count(",") == 1 and len(lines) > 1
    names_two_columns = decimal is None and "," in first and not is_number(first)
    return ends_a_column and not names_two_columns


def _is_value(cell: str) -> bool:
    """Whether a cell is a number, or a word that stands for a missing one."""
    return is_number(cell) or (cell != "" and cell.lower() in MISSING)


def _header_and_body(source: Source, grid: Grid, notes: list[Note]) -> tuple[list[str] | None, list[Row]]:
    """The row above the first value, if there is one, and the rows from that value on."""
    rows = [row for row in grid.rows if not _COMMENT.match(row.cells[0])]
    with_values = (position for position, row in enumerate(rows) if any(map(_is_value, row.cells)))
    start = next(with_values, None)
    if start is None:
        example = grid.rows[0].cells[0][:40]
        raise InputError(f"{source}: has no numbers, only text such as {example!r}")
    if rows[start].line == 0:  # a DataFrame's columns are its header, even if they are numbers
        return rows[start].cells, rows[start + 1 :]
    if start == 0:
        return None, rows

    header = rows[start - 1]
    could_be_a_damaged_value = start > 1 or header.cells[0].startswith("#")
    if could_be_a_damaged_value:
        message = (
            f"{grid.place(header.line)}: {header.cells[0][:40]!r} is taken as the header, "
            "and the values start below it"
        )
        notes.append(Note("guessed-header", message))
    return header.cells, rows[start:]
