"""The rows that count: no totals, only those that ``--where`` asks for, and none that must not be pooled."""

import shlex
from collections.abc import Mapping, Sequence

import pandas as pd

from benchlens.core.errors import InputError, listing
from benchlens.core.labels import natural
from benchlens.core.notes import Note
from benchlens.io import words
from benchlens.io.narrowing import is_among
from benchlens.io.scenario_tables.opening import column_called, no_such_column
from benchlens.io.scenario_tables.table import Table


def drop_totals(tables: list[Table], notes: list[Note]) -> None:
    """Leave out rows such as "Mean rank": those at the foot, and those that the other table lacks."""
    first_cells = [_instance_cells(table) for table in tables]
    for table, cells, of_other in zip(tables, first_cells, first_cells[::-1], strict=True):
        totals = [cell for cell in cells.unique() if words.is_aggregate(cell) or words.statistic(cell)]
        could_be_total = cells.isin(totals)
        is_at_foot = could_be_total[::-1].cummin()[::-1]
        is_instance_of_other = cells.isin(of_other) & (not cells.equals(of_other) or ~is_at_foot)
        is_total = could_be_total & ~is_instance_of_other
        if is_total.any() and not is_total.all():
            message = (
                f"{table.name}: the row {listing(cells[is_total].unique())} is no instance, and is not read"
            )
            notes.append(Note("footer-not-read", message))
            table.keep(~is_total)


def _instance_cells(table: Table) -> pd.Series:
    """The leftmost column that names the instances, which is where a total has its name."""
    naming = [table.roles[role] for role in ("function", "instance") if role in table.roles]
    return table.text(min(naming, key=table.columns.index))


def keep_wanted(tables: list[Table], where: Mapping[str, Sequence[str]]) -> None:
    """Apply ``--where`` to each table that has the column, by its role or by its name."""
    for name, wanted in where.items():
        found = [(table, table.roles.get(name.casefold()) or column_called(table, name)) for table in tables]
        if not any(column for _, column in found):
            raise no_such_column(tables, name, "where")
        for table, column in found:
            if column:
                _keep_among(table, column, wanted)


def _keep_among(table: Table, column: str, wanted: Sequence[str]) -> None:
    cells = table.text(column)
    marked = cells.isin([label for label in cells.unique() if is_among(label, wanted)])
    if not marked.any():
        present = listing(natural(cells.unique()), 20)
        raise InputError(f"{table.name}: no row has {column} = {listing(wanted)}; it has {present}")
    table.keep(marked)
    table.chosen_by.append(column)


def follow(table: Table, leader: Table, keys: list[str], notes: list[Note]) -> None:
    """Leave out the instances that the other table lacks, now that ``--where`` has narrowed it."""
    instances = table.names(keys)
    is_kept = instances.isin(leader.names(keys))
    if is_kept.any() and not is_kept.all():
        message = (
            f"{table.name}: {listing(instances[~is_kept].unique())} is left out, "
            f"since {leader.name} has no such row that meets --where"
        )
        notes.append(Note("instances-left-out", message))
        table.keep(is_kept)


def varies_within(cells: pd.Series, groups: pd.Series) -> bool:
    """Whether some group has unlike cells."""
    return bool((cells.groupby(groups).nunique() > 1).any())


def is_crossed(cells: pd.Series, groups: pd.Series) -> bool:
    """Whether most groups run through the same few levels, as for a setting and not for an outcome."""
    levels_in_group = cells.groupby(groups).nunique()
    return bool((levels_in_group > 1).mean() >= 0.5 and cells.nunique() < 2 * levels_in_group.max())


def refuse_to_pool(table: Table, dividing: list[str], groups: pd.Series, can_pool: bool) -> InputError:
    """The error for columns that divide the rows of a group. It suggests the labels that most groups have."""
    labels = pd.DataFrame({column: table.text(column) for column in dividing})
    groups_with = groups.groupby([labels[column] for column in dividing], sort=False).nunique()
    commonest = groups_with.idxmax()
    role_of = {column: role for role, column in table.roles.items() if column.endswith("(stated)")}
    names = [role_of.get(column, column) for column in dividing]
    chosen = dict(zip(names, commonest if len(dividing) > 1 else [commonest], strict=True))
    flags = " ".join(f"--where {shlex.quote(f'{name}={label}')}" for name, label in chosen.items())
    remedy = f"choose with {flags} (where={chosen} in Python)"
    if can_pool and not any(column in role_of for column in dividing):
        flags = " ".join(f"--ignore {shlex.quote(column)}" for column in dividing)
        remedy += f", or average over them with {flags} (ignore={dividing} in Python)"
    found = " and ".join(f"{column} ({listing(natural(labels[column]), 5)})" for column in dividing)
    return InputError(f"{table.name}: the rows of an instance differ in {found}; {remedy}")
