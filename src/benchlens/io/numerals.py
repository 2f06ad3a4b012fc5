"""Numbers in their local spellings."""

import math
import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import Literal, TypeAlias

from benchlens.core.errors import InputError

DecimalMark: TypeAlias = Literal[".", ","]

DECIMAL_MARKS: tuple[DecimalMark, ...] = (".", ",")
MISSING = frozenset(["", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "?"])

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|[+-]?inf(inity)?", re.ASCII | re.IGNORECASE)
_GROUPED_BY = {
    ",": re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?"),  # 1,234,567.8
    ".": re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),  # 1.234.567,8
}
_SPACE_BETWEEN_THOUSANDS = re.compile(r"(?<=\d)[ \u00a0\u202f\u2009'’](?=\d{3}(?!\d))")
# "1.2 ± 0.3" or "1.2 (0.3)", and then perhaps the mark of a significance test.
MEAN_AND_SPREAD = re.compile(
    r"(?P<mean>[^±(]*[\d%])\s*(?:\(?(?:±|\+/-|\+-|\$?\\pm\$?)|\()\s*(?P<sd>[^±()]*[\d%])\)?"
    r"\s*\(?[-+−–=≈~*†‡↑↓]*\)?"
)
_FULL_WIDTH = re.compile("[！-～]")


def _in_ascii(cell: str) -> str:
    """A number without its typography: full-width digits, real minus signs and spaced thousands."""
    cell = _FULL_WIDTH.sub(lambda match: unicodedata.normalize("NFKC", match[0]), cell)
    cell = cell.replace("−", "-").replace("∞", "inf")
    return _SPACE_BETWEEN_THOUSANDS.sub("", cell)


def parse_number(cell: str, decimal: DecimalMark) -> float | None:
    """The number in a cell: NaN if it is blank, None if it is something else."""
    if decimal == "." and _NUMBER.fullmatch(cell):
        return float(cell)
    if cell.lower() in MISSING:
        return math.nan
    cell = _in_ascii(cell)
    if cell.endswith("%") and cell.count("%") == 1:
        return _hundredths(parse_number(cell[:-1].rstrip(), decimal))
    thousands = "," if decimal == "." else "."
    if thousands in cell and not _GROUPED_BY[thousands].fullmatch(cell):
        return None
    cell = cell.replace(thousands, "").replace(",", ".")
    return float(cell) if _NUMBER.fullmatch(cell) else None


def _hundredths(number: float | None) -> float | None:
    if number is None or math.isnan(number):
        return None
    return float(Decimal(repr(number)) / 100)  # in decimal, so that 57% is exactly what 0.57 is


def numerals_in(cell: str) -> list[str]:
    """The cell itself, or the two numbers of a mean with its spread."""
    both = MEAN_AND_SPREAD.fullmatch(cell)
    return [both["mean"], both["sd"]] if both else [cell]


def is_number(cell: str) -> bool:
    """Whether a cell is a number with either decimal mark."""
    if cell.lower() in MISSING:
        return False
    return any(parse_number(cell, mark) is not None for mark in DECIMAL_MARKS)


def has_fraction(cell: str) -> bool:
    """Whether a cell is a number that is not whole, with either decimal mark."""
    numbers = (parse_number(cell, mark) for mark in DECIMAL_MARKS)
    return any(number is not None and math.isfinite(number) and number % 1 != 0 for number in numbers)


def decimal_mark(cells: Iterable[tuple[str, str]], *, trust_point: bool) -> DecimalMark:
    """The decimal mark that some (place, text) cells use. 1,234 alone is ambiguous, and is refused.

    So is 1.234, unless ``trust_point`` says that the file's separator rules out decimal commas.
    """
    first_doubt = None
    for place, cell in cells:
        if "," not in cell and "." not in cell:
            continue
        fitting = [mark for mark in DECIMAL_MARKS if parse_number(cell, mark) is not None]
        if len(fitting) == 1:
            return fitting[0]
        is_ambiguous = len(fitting) == 2 and ("," in cell or not trust_point)
        if is_ambiguous and first_doubt is None:
            first_doubt = f"{place}: {cell}"
    if first_doubt:
        raise InputError(
            f"{first_doubt} could have a decimal mark or a thousands separator; "
            "name the decimal mark with --decimal (decimal= in Python)"
        )
    return "."
