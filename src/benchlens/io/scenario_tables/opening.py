"""From the user's paths and DataFrames to two tables, with ``--names`` and ``--ignore`` applied."""

import tempfile
from pathlib import Path, PurePosixPath
from typing import TypeAlias

import pandas as pd

from benchlens.core.errors import InputError, listing
from benchlens.core.files import StrPath
from benchlens.core.notes import Note
from benchlens.io import columns
from benchlens.io.categories import is_numeral
from benchlens.io.containers import Unpacker
from benchlens.io.headers import open_sheets
from benchlens.io.names import NamePattern
from benchlens.io.numerals import MISSING
from benchlens.io.options import Options
from benchlens.io.scenario_tables.table import Table
from benchlens.io.sheet import Sheet
from benchlens.io.sources import Source

Given: TypeAlias = StrPath | pd.DataFrame

_WANTED = "an instance column and at least one more"


def is_same(features: Given, performance: Given) -> bool:
    """Whether one table was given twice."""
    if isinstance(features, pd.DataFrame) and isinstance(performance, pd.DataFrame):
        return features.equals(performance)
    return _real_path(features) == _real_path(performance)


def open_tables(features: Given, performance: Given, options: Options, notes: list[Note]) -> list[Table]:
    """The table of features and that of performance."""
    pattern = options.names
    of_features = None if pattern is None or "algorithm" in pattern.roles else pattern
    tables = [
        _open(features, _real_path(performance), of_features, options, notes),
        _open(performance, _real_path(features), pattern, options, notes),
    ]
    if pattern and not any(table.roles for table in tables):
        raise InputError(
            f"{tables[1].name}: its path does not fit --names {pattern.text!r} (names= in Python)"
        )
    for name in options.ignore:
        _ignore(tables, name)
    for table in tables:
        _check_alike(table)
    return tables


def column_called(table: Table, name: str) -> str | None:
    """The column with this name, in any case."""
    found = [column for column in table.columns if column.casefold() == name.strip().casefold()]
    return name if name in found else next(iter(found), None)


def no_such_column(tables: list[Table], name: str, keyword: str) -> InputError:
    """The error for an option that names a column which neither table has."""
    present = dict.fromkeys(f"{table.name} has {listing(table.columns, 20)}" for table in tables)
    return InputError(
        f"there is no column {name} for --{keyword} ({keyword}= in Python): {'; '.join(present)}"
    )


def state(sheet: Sheet, role: str, label: str) -> str:
    """Give a sheet a column that has one label throughout, and return its name."""
    column = f"{role} (stated)"
    sheet.put(column, pd.Series(label, index=sheet.lines))
    return column


def _real_path(given: Given) -> Path | None:
    return None if isinstance(given, pd.DataFrame) else Source.given(given).path.resolve()


def _header_score(row: list[str]) -> int:
    """The names in a row, of which those with a known role count most."""
    has_two_cells = sum(cell != "" for cell in row) > 1
    starts_with_unnamed_index = len(row) > 1 and not row[0]
    if not (has_two_cells or starts_with_unnamed_index):
        return 0
    names = [cell for cell in row if cell.lower() not in MISSING and not is_numeral(cell)]
    return len(names) + 2 * len(columns.candidates(row, {})) + starts_with_unnamed_index


def _with_instances(frame: pd.DataFrame) -> pd.DataFrame:
    """A DataFrame whose index counts as the instances, if no column can name them."""
    names = [str(name) for name in frame]
    is_text = {name: kind in ("str", object) for name, kind in zip(names, frame.dtypes, strict=True)}
    roles = columns.candidates(names, {})
    has_key = any(frame.index.names) or any(key in roles for key in ("function", "instance", "dimension"))
    could_be_key = [*names[:1], *columns.less_sure_candidates(names).get("function", [])]
    if has_key or any(is_text[name] for name in could_be_key):
        return frame
    return frame.rename_axis("instance")


def _sheet(table: Source | pd.DataFrame, options: Options, notes: list[Note]) -> Sheet:
    sheet, *other_sheets = open_sheets(table, _header_score, _WANTED, options, notes)
    if other_sheets:
        raise InputError(f"{table}: has several sheets; give one table a file")
    return sheet


def _open(
    given: Given, other_side: Path | None, pattern: NamePattern | None, options: Options, notes: list[Note]
) -> Table:
    if isinstance(given, pd.DataFrame):
        sheet = _sheet(_with_instances(given), options, notes)
        return Table(sheet.name, [sheet])
    source = Source.given(given)
    if not source.path.exists():
        raise InputError(f"{source}: no such file")
    with tempfile.TemporaryDirectory(prefix="benchlens-") as scratch:
        files = list(Unpacker(Path(scratch), notes, skip_damaged=True).files(source))
        if len(files) > 1:  # the other table can lie in this one's folder
            files = [file for file in files if file.path.resolve() != other_side] or files
        labelled = _labelled_files(source, files, pattern, notes)
        sheets = [_sheet(file, options, notes) for file in labelled]
    table = Table(sheets[0].name if len(sheets) == 1 else source.shown, sheets)
    for sheet, labels in zip(sheets, labelled.values(), strict=True):
        table.roles = {role: state(sheet, role, label) for role, label in labels.items()}
    return table


def _labelled_files(
    source: Source, files: list[Source], pattern: NamePattern | None, notes: list[Note]
) -> dict[Source, dict[str, str]]:
    """The files to read, each with the labels that its path gives it."""
    fitting = {}
    for file in files:
        if pattern and (labels := pattern.match(*_path_parts(source, file))):
            fitting[file] = labels
    if not fitting and len(files) != 1:
        none_fits = f", of which none fits {pattern.text!r}" if pattern else ""
        raise InputError(
            f"{source}: holds {len(files)} files{none_fits}; give one table, or say what each file holds "
            "with --names, as in '{algorithm}.csv' for performance or '{function}.csv' (names= in Python)"
        )
    if not fitting:
        return {files[0]: {}}
    if unfitting := [file for file in files if file not in fitting]:
        notes.append(Note("table-not-read", f"{listing(unfitting)}: does not fit --names, and is not read"))
    return fitting


def _path_parts(source: Source, file: Source) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """A file's path: the parts above the source's content, and those inside it."""
    above = source.path.resolve().parts[1:]
    inside = PurePosixPath(file.shown.removeprefix(source.shown.rstrip("/")).lstrip("/")).parts
    if not inside:  # the source is the file
        return above[:-1], (file.path.name,)
    return above, (*inside[:-1], file.path.name)


def _ignore(tables: list[Table], name: str) -> None:
    """Drop a column, given by its name or its usual role, from each sheet that has it."""
    is_found = False
    for sheet in (sheet for table in tables for sheet in table.sheets):
        by_name = [column for column in sheet.columns if column.casefold() == name.strip().casefold()]
        found = [name] if name in by_name else by_name
        found = found or columns.candidates(sheet.columns, {}).get(name.casefold(), [])
        is_found = is_found or bool(found)
        sheet.drop(found)
    if not is_found:
        raise no_such_column(tables, name, "ignore")


def _check_alike(table: Table) -> None:
    first, *others = table.sheets
    for sheet in others:
        if different := sorted(set(first.columns) ^ set(sheet.columns)):
            raise InputError(
                f"only one of {first.name} and {sheet.name} has the column {listing(different)}; "
                "give them the same columns, or leave those out with --ignore (ignore= in Python)"
            )
