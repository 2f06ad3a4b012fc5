"""The rows of a grid that hold data: none that is blank, ragged, a footer or the header again."""

from collections.abc import Mapping

import numpy as np

from benchlens.core.errors import InputError
from benchlens.core.notes import Note
from benchlens.io import arrays, columns, words
from benchlens.io.grid import Body, Grid, filled_width


def checked_body(grid: Grid, named: Mapping[str, str], notes: list[Note]) -> Body:
    """The rows below the first, which is the header. ``named`` has the columns that the user gave roles."""
    header = grid.rows[0]
    names = header.cells[: filled_width(header.cells)]
    body = grid.body()
    body = body.where(~_rows_equal_to(body, []))
    body = body.where(~_rows_equal_to(body, names))  # files joined end to end repeat the header

    roles = columns.all_candidates(names, named)
    label_positions = [names.index(roles[role][0]) for role in ("algorithm", "function") if role in roles]
    end = len(body.lines)
    while end and _is_footer((footer := body.row(end - 1)).cells, len(names), label_positions):
        filled = [cell for cell in footer.cells if cell]
        label = next(filter(words.sums_up_rows, filled), filled[0])
        message = f"{grid.place(footer.line)}: the note or total {label[:40]!r} is not read"
        notes.append(Note("footer-not-read", message))
        end -= 1
    body = body.where(np.arange(len(body.lines)) < end)

    if not end:
        raise InputError(f"{grid.place(header.line)}: there are no rows below the header")
    _refuse_ragged_rows(grid, body, len(names))
    blank = arrays.of_text([""] * end) if len(body.columns) < len(names) else None
    return body._replace(columns=(body.columns + [blank] * len(names))[: len(names)])


def _rows_equal_to(body: Body, texts: list[str]) -> np.ndarray:
    """Mark the rows that have these cells, and only blanks after them."""
    marked = np.ones(len(body.lines), dtype=bool)
    for position, cells in enumerate(body.columns):
        marked &= arrays.equal_to(cells, texts[position] if position < len(texts) else "")
        if not marked.any():
            break
    return marked


def _is_footer(cells: list[str], width: int, label_positions: list[int]) -> bool:
    """Whether a last row is a total or a rank, or a remark that stands alone in its row."""
    first = next(cell for cell in cells if cell)
    labels = [cells[position] for position in label_positions if position < len(cells)]
    if len(labels) == 2 and all(labels):
        algorithm, function = labels  # an algorithm can be called Average, and then it has a function
        is_of_all = words.is_aggregate(algorithm) and function in ("-", "all")
        is_a_sum = words.squashed(algorithm) in ("total", "totals", "grandtotal")  # even of function ids
        return words.is_aggregate(function) or is_of_all or is_a_sum
    if words.sums_up_rows(first) and (first == cells[0] or first in labels):
        return True
    stands_alone = (width > 2 or first == "```") and not any(cells[1:])
    is_remark = first.startswith(("#", "```")) or first.count(" ") >= 2 or ": " in first
    return stands_alone and is_remark


def _refuse_ragged_rows(grid: Grid, body: Body, width: int) -> None:
    is_ragged = (body.fields < width) & (not grid.typed)  # a workbook stores no blanks at a row's end
    for beyond_the_header in body.columns[width:]:
        is_ragged |= ~arrays.equal_to(beyond_the_header, "")
    if is_ragged.any():
        first = is_ragged.argmax()
        if grid.typed:
            raise InputError(
                f"{grid.place(body.lines[first])}: has a cell to the right of the header's {width} columns; "
                "give its column a name, or delete it"
            )
        if body.fields[first] == 1 and first + 1 < len(body.lines):
            raise InputError(
                f"{grid.place(body.lines[first])}: has 1 field, but the header has {width}; if it is the "
                "title of a further table, save each table in a file of its own, and else mend the line"
            )
        raise InputError(
            f"{grid.place(body.lines[first])}: has {body.fields[first]} fields, but the header has {width}; "
            "the file is truncated, or a separator is missing or not quoted"
        )
