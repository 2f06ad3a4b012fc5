"""Long delimited text. Its start is read row by row, to find the header, and pyarrow parses the body."""

import re
from dataclasses import replace

from benchlens.core.errors import InputError
from benchlens.io.bulk import BulkParser
from benchlens.io.grid import PREVIEW_ROWS, Grid, text_grid, without_margins

_PREVIEW_CHARACTERS = 2**20
MAX_ROW_BY_ROW = 2**28  # characters, each of which then takes about 30 bytes
_FEWEST_ROWS = 60  # in a preview, for it to hold the header and some of the body
_SMALL = 2**16  # characters


def preview(text: str, separator: str, name: str) -> Grid:
    """The first rows."""
    lines = text[:_PREVIEW_CHARACTERS].split("\n", 3 * PREVIEW_ROWS)[: 3 * PREVIEW_ROWS]  # some may be blank
    return text_grid("\n".join(lines), separator, name, preview=True)


def delimited_grid(text: str, separator: str, name: str) -> Grid:
    """All of a text, with a long body left for pyarrow."""
    start = preview(text, separator, name)
    is_long = (
        len(text) > _SMALL and len(start.rows) > _FEWEST_ROWS and text.count("\n", 0, 2**24) > PREVIEW_ROWS
    )
    if is_long and not _has_space_before_a_quote(text, separator):
        if separator == " ":
            text = re.sub("  +", " ", without_margins(text))
        return replace(start, bulk=BulkParser(text, separator, name))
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
