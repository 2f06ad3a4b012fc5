"""How the cells of a workbook are handed on, whichever format they came from."""

from decimal import Decimal
from typing import Any, TypeAlias

NumberedRow: TypeAlias = tuple[int, list[Any]]  # a row's number from 1, and its cells


def as_percent(fraction: float) -> str:
    """A number as a percentage. The decimal point is moved, since 0.07 × 100 is 7.000000000000001."""
    percent = Decimal(repr(fraction)).scaleb(2).normalize()
    return f"{percent:f}%"


def uncalculated(row: int, column: int) -> str:
    """What stands for a formula with no stored result. A message that quotes the cell gives the remedy."""
    from openpyxl.utils import get_column_letter  # slow to import, and seldom needed

    return f"#{get_column_letter(column)}{row} is not calculated: open and save the workbook"


def without_trailing_blanks(row: list[Any]) -> list[Any]:
    """A row up to its last value, with None for the blanks before it."""
    blanks = row.count("") + row.count(None)
    if blanks == len(row):
        return []
    if not blanks:
        return row
    cells = [None if cell == "" else cell for cell in row]
    while cells[-1] is None:
        cells.pop()
    return cells
