"""An ARFF file as a sheet of text."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

import arff

from benchlens.core.errors import InputError, listing
from benchlens.core.notes import Note
from benchlens.io.grid import Grid, Row
from benchlens.io.sheet import Sheet
from benchlens.io.sources import Source
from benchlens.io.text import read_text

_RELATION = re.compile(r"@relation\b", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""@attribute\s+(?P<name>'[^']*'|"[^"]*"|\S+)\s*(?P<type>.*)""", re.IGNORECASE)
_CAUSES = {
    arff.BadAttributeName: "an attribute is declared twice",
    arff.BadDataFormat: "the row does not have one value for each attribute",
    arff.BadLayout: "@RELATION, @ATTRIBUTE or @DATA is missing, or a value is not quoted as it should be",
}


class Arff(NamedTuple):
    """The rows of an ARFF file, and each attribute's declared type in lower case, as in ``{a,b}``."""

    sheet: Sheet
    types: dict[str, str]


class _Lines:
    """The lines of a file, for the parser, and the ``number`` of the last one that it took.

    Every attribute is declared as text. A label such as 007 then stays as it is, and neither an NA among
    numbers nor a run status that the declaration forgot stops the file.
    """

    def __init__(self, text: str) -> None:
        self._lines = text.rstrip().split("\n")
        self.number = 0
        self.types: list[str] = []

    def __iter__(self) -> Iterator[str]:
        for line in map(str.strip, self._lines):
            self.number += 1
            if _RELATION.match(line):
                yield "@RELATION unused"  # its name is often not quoted as it should be
            elif attribute := _ATTRIBUTE.match(line):
                self.types.append(attribute["type"].lower())
                yield f"@ATTRIBUTE {attribute['name']} STRING"
            else:
                yield line


def read_arff(source: Source, needed: list[str], notes: list[Note], encoding: str | None = None) -> Arff:
    """The rows of an ARFF file that has the ``needed`` attributes."""
    lines = _Lines(read_text(source, notes, encoding))
    rows = []
    try:
        content = arff.load(lines, return_type=arff.DENSE_GEN)
        for values in content["data"]:
            cells = ["" if value is None else value.strip() for value in values]
            rows.append(Row(lines.number, cells))
    except (arff.ArffException, csv.Error, ValueError) as error:
        cause = _CAUSES.get(type(error), "is not valid ARFF")
        place = f"{source}, line {lines.number}"
        raise InputError(f"{place}: {cause}; the file is truncated or damaged") from None

    header = [name for name, _ in content["attributes"]]
    if absent := [name for name in needed if name not in header]:
        raise InputError(f"{source}: has no attribute {listing(absent)}")
    sheet = Sheet(Grid(source.shown, [Row(1, header), *rows]), ".", notes)
    return Arff(sheet, dict(zip(header, lines.types, strict=False)))
