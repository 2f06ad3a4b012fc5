"""From a file to the sheets that hold results, cut down to the rows and columns that the user wants."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import pandas as pd

from benchlens.core.errors import listing
from benchlens.core.labels import natural
from benchlens.core.notes import Note
from benchlens.io import columns, headers, narrowing, words
from benchlens.io.dividing import flags
from benchlens.io.formats.table import dialects, sections
from benchlens.io.formats.table.context import Table
from benchlens.io.grid import Grid, Row, filled_width
from benchlens.io.ledger import Ledger
from benchlens.io.numerals import is_number
from benchlens.io.options import STATABLE, Options, Undecided
from benchlens.io.sheet import Sheet, column_names
from benchlens.io.sources import Source

SHEET = "sheet"  # stands for a sheet's title, as if it were a column
_SET_BOTH = "say what it holds with --set algorithm=NAME --set function=NAME (set= in Python)"


class NothingLeft(Undecided):
    """``--where`` leaves no row of a table. Another table may have some."""


@dataclass
class Opener:
    """Opens the tables of one file. ``stated`` has the roles that its name or the user gives."""

    options: Options
    stated: dict[str, str]
    notes: list[Note]
    ledger: Ledger

    def tables(self, source: Source | pd.DataFrame) -> Iterator[Table]:
        """Each sheet that has a header, or needs none, and has rows that ``--where`` keeps."""
        grids = headers.open_grids(source, self._header_score, self.options, self.notes)
        chosen = self._chosen_sheets(grids)
        headed = [self._headed(grid) for grid in chosen]
        if not any(headed):
            raise self._not_a_table(source, chosen)

        refusals = []
        for grid, found in zip(chosen, headed, strict=True):
            if found is None:
                self.notes.extend([headers.sheet_not_read(grid)] if grid.rows else [])
                continue
            table = self._table(source, *found, is_one_of_several=len(grids) > 1)
            try:
                _narrow(table)
            except NothingLeft as refusal:
                refusals.append(refusal)
                continue
            yield table
        if len(refusals) == sum(found is not None for found in headed):
            raise refusals[0]

    def _header_score(self, row: list[str]) -> int:
        if sum(cell != "" for cell in row) < 2:
            return 0
        if dialects.is_optuna(row):
            return len(row)
        names = row if row[0] else column_names(row)
        if not self.options.columns:  # no known name starts with a digit, and a wide table has many numbers
            names = [name for name in names if not name[:1].isdigit()]
        with_titles = [*names, sections.SECTION]  # --column may name it before it is made
        roles = columns.all_candidates(with_titles, self.options.columns)
        return len(roles) if "algorithm" in roles or "function" in roles else 0

    def _chosen_sheets(self, grids: list[Grid]) -> list[Grid]:
        wanted = self.options.where.get(SHEET)
        titles = [grid.title for grid in grids if grid.title]
        if wanted is None or not titles:
            return grids
        if chosen := [grid for grid in grids if grid.title in wanted]:
            return chosen
        raise NothingLeft(
            f"{grids[0].name}: no sheet is called {listing(wanted)}; it has {listing(titles, 20)}"
        )

    def _stated_for(self, grid: Grid) -> dict[str, str]:
        from_title = [
            role for role, name in self.options.columns.items() if name == SHEET and role in STATABLE
        ]
        return self.stated | dict.fromkeys(from_title if grid.title else [], grid.title)

    def _headed(self, grid: Grid) -> tuple[Grid, bool] | None:
        """The grid from its header on, and whether that is the file's own; None if it holds no results."""
        if found := headers.from_header(grid, self._header_score):
            return found, True
        start = headers.first_row_of_numbers(grid)
        if start is None or not {"algorithm", "function"} & set(self._stated_for(grid)):
            return None
        if _header_above(grid, start):
            return replace(grid, rows=grid.rows[start - 1 :]), True
        if start > 0:
            message = (
                f"{grid.place(grid.rows[start].line)}: the numbers start here, and the text above is not read"
            )
            self.notes.append(Note("guessed-header", message))
        width = max(filled_width(row.cells) for row in grid.rows[start : start + 2])
        return replace(grid, rows=[Row(0, column_names([""] * width)), *grid.rows[start:]]), False

    def _table(
        self, source: Source | pd.DataFrame, grid: Grid, has_header: bool, *, is_one_of_several: bool
    ) -> Table:
        stated = self._stated_for(grid)
        named = {
            role: name for role, name in self.options.columns.items() if not (grid.title and name == SHEET)
        }
        sheet = Sheet(grid, self.options.decimal, self.notes, named)
        sections.titles_to_column(sheet)
        in_title = words.dimension_of(grid.title)
        if in_title and is_one_of_several and "dimension" not in columns.all_candidates(sheet.columns, named):
            stated.setdefault("dimension", in_title)
        if not stated.get("dimension", "0").isdecimal():
            raise Undecided(f"{grid.name}: its title is not a dimension")
        stem = source.path.stem if isinstance(source, Source) else ""
        options = replace(self.options, columns=named)
        return Table(sheet, options, self.notes, self.ledger, stem, stated, has_header, sheet.columns)

    def _not_a_table(self, source: Source | pd.DataFrame, grids: list[Grid]) -> headers.NotATable:
        remedy = columns.NAME_THEM
        filled = [grid for grid in grids if grid.rows]
        if filled and (start := headers.first_row_of_numbers(filled[0])) is not None:
            remedy = _remedy_without_labels(source, filled[0], start)
        wanted = f"a column for the algorithm or the function ({remedy})"
        return headers.not_a_table(grids, source, self._header_score, wanted)


def _header_above(grid: Grid, start: int) -> bool:
    """Whether the row above the first numbers has a name for each of their columns."""
    return start > 0 and filled_width(grid.rows[start - 1].cells) >= filled_width(grid.rows[start].cells)


def _remedy_without_labels(source: Source | pd.DataFrame, grid: Grid, start: int) -> str:
    """What to give for a table whose labels are in its name, in no place, or under an unknown heading."""
    ending = source.path.suffix if isinstance(source, Source) else ""
    if not _header_above(grid, start):
        has_three_parts = isinstance(source, Source) and re.fullmatch(r".+_.+_\d+", source.path.stem)
        if has_three_parts:
            pattern = flags("--names", ["{algorithm}_{function}_{dimension}" + ending])
            return f"if the file's name says what it holds, give {pattern}, or names= in Python"
        return _SET_BOTH

    names = column_names(grid.rows[start - 1].cells)
    in_words = [
        name
        for name, cell in zip(names, grid.rows[start].cells, strict=False)
        if cell and not is_number(cell)
    ]
    if len(in_words) == 1:
        choices = " or ".join(
            flags("--column", [f"{role}={in_words[0]}"]) for role in ("function", "algorithm")
        )
        return f"say what the rows are with {choices}; columns= in Python"
    if in_words:
        return columns.NAME_THEM
    if "value" in columns.all_candidates(names, {}):
        return _SET_BOTH
    of_the_algorithm = flags("--names", ["{algorithm}" + ending]) if ending else "--set algorithm=NAME"
    return (
        f"if each column is an algorithm, give --set function=NAME, and if each is a function, "
        f"{of_the_algorithm}; set= or names= in Python"
    )


def _narrow(table: Table) -> None:
    """Apply ``--where`` and ``--ignore``. A column that this table lacks may be in another."""
    sheet = table.sheet
    for name, wanted in table.options.where.items():
        column = table.options.columns.get(name) or name
        found = narrowing.column_called(sheet, column)
        label = table.stated.get(name.casefold())
        is_across = found is None and label is None and name.casefold() in ("algorithm", "function")
        _record(table, name, "--where", is_known=found is not None or label is not None or is_across)
        if found is not None:
            _keep_rows(table, found, wanted)
        elif label is not None and not narrowing.is_among(label, wanted):
            raise NothingLeft(f"{sheet.name}: its {name} is {label}, not {listing(wanted)}")
        elif is_across:
            table.across_wanted[name.casefold()] = wanted

    for name in table.options.ignore:
        found = narrowing.column_called(sheet, name)
        sheet.drop([found] if found else [])
        _record(table, name, "--ignore", found is not None)
    if not sheet.columns:
        raise table.undecided("--ignore leaves no column")


def _record(table: Table, name: str, flag: str, is_known: bool) -> None:
    sheet = table.sheet
    is_the_title = name == SHEET and bool(sheet.title)
    if is_known or is_the_title:
        table.ledger.present.add(name)
        return
    complaint = f"{sheet.name}: has no column {name} for {flag}; it has {listing(table.given_columns, 20)}"
    table.ledger.miss_column(name, sheet.name, complaint)


def _keep_rows(table: Table, column: str, wanted: tuple[str, ...]) -> None:
    marked = narrowing.rows_with(table.sheet, column, wanted)
    if not marked.any():
        present = listing(natural(table.sheet.coded(column).unique()), 20)
        raise NothingLeft(f"{table.sheet.name}: no row has {column} = {listing(wanted)}; it has {present}")
    table.narrow(column, marked)
