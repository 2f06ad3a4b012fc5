"""The search for a table's header, and with it the separator. Titles and remarks can stand above it."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import pandas as pd

from benchlens.core.errors import InputError, listing
from benchlens.core.notes import Note
from benchlens.io.grid import Grid, frame_grid, text_grid, typed_grids
from benchlens.io.options import Options
from benchlens.io.sheet import Sheet
from benchlens.io.sources import Source
from benchlens.io.text import read_text

HeaderScore: TypeAlias = Callable[[list[str]], int]  # how much a row looks like the header; 0 for not at all

_HEADER_WITHIN = 50  # rows that are not blank
_PREVIEW_LINES = 4 * _HEADER_WITHIN
_PREVIEW_CHARACTERS = 2**20
_SEPARATORS = ",;\t| "


class NotATable(InputError):
    """No header was found. In a folder of other things, such a file is passed over."""


def _row_scores(grid: Grid, score: HeaderScore) -> list[int]:
    return [score(row.cells) for row in grid.rows[:_HEADER_WITHIN]]


def _from_header(grid: Grid, score: HeaderScore) -> Grid | None:
    """The grid from the row that looks most like a header; None if no row does."""
    scores = _row_scores(grid, score)
    if not any(scores):
        return None
    position = scores.index(max(scores))
    return replace(grid, rows=grid.rows[position:])


def _grids(
    table: Source | pd.DataFrame, score: HeaderScore, encoding: str | None, notes: list[Note]
) -> list[Grid]:
    if isinstance(table, pd.DataFrame):
        return [frame_grid(table, "the DataFrame")]
    grids = typed_grids(table)
    if grids is not None:
        return grids
    text = read_text(table, notes, encoding)

    def best_header_score(separator: str) -> int:
        preview = text_grid(text[:_PREVIEW_CHARACTERS], separator, table.shown, _PREVIEW_LINES)
        return max(_row_scores(preview, score), default=0)

    separator = max(_SEPARATORS, key=best_header_score)
    return [text_grid(text, separator, table.shown)]


def _what_was_seen(grids: list[Grid]) -> str:
    for grid in grids:
        if grid.rows:
            first_row = listing((cell[:40] for cell in grid.rows[0].cells), 12)
            return f"its first row is {first_row!r}"
    return "it is empty"


def open_sheets(
    table: Source | pd.DataFrame,
    score: HeaderScore,
    wanted: str,
    options: Options,
    notes: list[Note],
) -> list[Sheet]:
    """The sheets of a file in which ``score`` finds a header; ``wanted`` describes one, for the error."""
    grids = _grids(table, score, options.encoding, notes)
    with_header = []
    without_header = []
    for grid in grids:
        if headed := _from_header(grid, score):
            with_header.append(headed)
        elif grid.rows:
            without_header.append(grid)
    if not with_header:
        name = grids[0].name if grids else table
        raise NotATable(f"{name}: no header with {wanted}; {_what_was_seen(grids)}")
    for grid in without_header:
        notes.append(
            Note("sheet-not-read", f"{grid.name}: has no header that is recognised, and is not read")
        )
    return [Sheet(grid, options.decimal, notes) for grid in with_header]
