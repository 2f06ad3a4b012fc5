"""Features that are categories, as columns of numbers that a selector can take."""

import pandas as pd

from benchlens.core.labels import natural
from benchlens.core.notes import UNUSED_COLUMNS, Note
from benchlens.io.numerals import MISSING, is_number

MAX_CATEGORIES = 100

_BLANK = ("", "?")  # "none" and "NA" can be categories


def is_numeral(cell: str) -> bool:
    """Whether a cell is a number or a percentage."""
    return is_number(cell.removesuffix("%").rstrip())


def has_words(cells: pd.Series) -> bool:
    """Whether some cell is neither a number nor missing."""
    return any(cell.lower() not in MISSING and not is_numeral(cell) for cell in cells.unique())


def is_text(cells: pd.Series) -> bool:
    """Whether a column has words and no numbers. A spreadsheet's errors, which start with #, are no words."""
    distinct = cells.unique()
    if any(is_numeral(cell) for cell in distinct):
        return False
    return any(cell.lower() not in MISSING and not cell.startswith("#") for cell in distinct)


def indicators(name: str, cells: pd.Series, place: str, notes: list[Note]) -> dict[str, pd.Series]:
    """A column of 1 and 0 for each category, named as in ``size=large``. A blank cell is NaN in all."""
    is_known = ~cells.isin(_BLANK)
    found = natural(cells[is_known].unique())
    if len(found) > MAX_CATEGORIES:
        message = f"{place}: {name} has more than {MAX_CATEGORIES} categories, and is not used"
        notes.append(Note(UNUSED_COLUMNS, message))
        return {}
    return {f"{name}={category}": (cells == category).astype(float).where(is_known) for category in found}
