"""Headers that a paper spreads over two rows: an algorithm above its mean and its standard deviation."""

from dataclasses import replace

from benchlens.io import words
from benchlens.io.grid import Grid, Row, filled_width
from benchlens.io.numerals import is_number


def with_one_header_row(grid: Grid, within: int) -> Grid:
    """The grid with such a header as one row, of names like "DE mean". Any other grid is left as it is."""
    rows = grid.rows
    for position, row in enumerate(rows[:within]):
        statistics = [cell for cell in row.cells[:12] if words.statistic(cell)]
        if len(statistics) < 2 or any(map(is_number, row.cells)):
            continue
        repeats = len(set(map(words.without_copy_number, statistics))) < len(statistics)
        stands_alone = all(words.statistic(cell) for cell in row.cells if cell) and not row.cells[0]
        if repeats and stands_alone and _has_subjects_below(rows[position:]):
            in_usual_order = [rows[position + 1], row, *rows[position + 2 :]]
            return replace(grid, rows=[*rows[:position], *_merged(in_usual_order)])
        if repeats and _follow_their_subjects(row.cells):
            merged = [Row(row.line, _with_subjects(row.cells))]
            return replace(grid, rows=[*rows[:position], *merged, *rows[position + 1 :]])
        if position > 0 and (repeats or stands_alone):
            return replace(grid, rows=[*rows[: position - 1], *_merged(rows[position - 1 :])])
    return grid


def _has_subjects_below(rows: list[Row]) -> bool:
    """Whether a name stands under each statistic, as in pandas' pivot table with several of them."""
    if len(rows) < 2 or len(rows[1].cells) != len(rows[0].cells):
        return False
    below = [under for cell, under in zip(rows[0].cells, rows[1].cells, strict=True) if cell]
    return all(cell and not is_number(cell) for cell in below) and len(set(below)) < len(below)


def _follow_their_subjects(cells: list[str]) -> bool:
    """Whether a row is like "function, DE, std, PSO, std"."""
    first = next(position for position, cell in enumerate(cells) if words.statistic(cell))
    names_after = [cell for cell in cells[first:] if cell and not words.statistic(cell)]
    return first > 0 and bool(names_after) and words.statistic(cells[first]) != "mean"


def _with_subjects(cells: list[str]) -> list[str]:
    names = []
    subject = ""
    for cell in cells:
        if words.statistic(cell):
            names.append(f"{subject} {cell}")
        else:
            subject = cell
            names.append(cell)
    return names


def _merged(rows: list[Row]) -> list[Row]:
    """Rows whose first two are the header. A merged cell has its text only in its first column."""
    upper, lower, *below = rows
    width = max(len(upper.cells), len(lower.cells))
    names = []
    subject = ""
    for above, cell in zip(_padded(upper, width), _padded(lower, width), strict=True):
        subject = above or subject
        names.append(f"{subject} {cell}".strip() if words.statistic(cell) else cell or above)

    # pandas puts the names of the row labels in a third row.
    first_statistic = next(position for position, cell in enumerate(lower.cells) if words.statistic(cell))
    if below and filled_width(below[0].cells) <= first_statistic and not any(lower.cells[1:first_statistic]):
        names[:first_statistic] = _padded(below.pop(0), width)[:first_statistic]
    return [Row(lower.line, names), *below]


def _padded(row: Row, width: int) -> list[str]:
    return row.cells + [""] * (width - len(row.cells))
