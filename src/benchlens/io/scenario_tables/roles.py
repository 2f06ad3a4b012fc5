"""Which columns say what a row is about, and on which of them the two tables are matched."""

from collections.abc import Mapping

import pandas as pd

from benchlens.core.errors import InputError, listing
from benchlens.io import columns
from benchlens.io.categories import is_text
from benchlens.io.scenario_tables.opening import state
from benchlens.io.scenario_tables.table import KEYS, ROLES, Table, recur

_STATABLE = ("function", "instance", "dimension")
_MATILDA_KEY = "instances"


def assign(features: Table, performance: Table, stated: Mapping[str, str]) -> None:
    """Fill in the roles of both tables. ``stated`` is the user's ``--set``."""
    tables = [features, performance]
    for table in tables:
        _assign_usual(table)
    _assign_named_algorithms(performance)
    first_columns = [_first_column(table) for table in tables]
    for table, first_column in zip(tables, first_columns, strict=True):
        if first_column:
            table.roles["instance"] = first_column
    for role in ("function", "dimension"):
        _assign_less_sure_key(features, performance, role)
    for table, other, first_column in zip(tables, tables[::-1], first_columns, strict=True):
        # A first column such as "dataset" or "name" is whatever the other table calls it.
        if first_column and "function" not in table.roles and "instance" not in other.roles:
            table.roles["function"] = table.roles.pop("instance")
    _assign_repetitions(performance)
    for role, label in stated.items():
        _assign_stated(tables, role, label)


def shared_keys(features: Table, performance: Table) -> list[str]:
    """The roles on which rows are matched."""
    keys = [role for role in KEYS if role in features.roles and role in performance.roles]
    if "function" not in keys and "instance" not in keys:
        raise InputError(
            f"{features.name} and {performance.name} have no function or instance column in common; "
            "give the column that names the instances the same name in both"
        )
    if "suite" in keys and features.labels("suite").nunique() == performance.labels("suite").nunique() == 1:
        keys.remove("suite")
    return keys


def _assign_usual(table: Table) -> None:
    found = columns.candidates(table.others, {})
    for role in ROLES:
        if role in found:
            table.roles.setdefault(role, found[role][0])
    for name in table.others:
        # With numbers, and further to the right, it is more likely the size of a data set.
        if name.casefold() == _MATILDA_KEY and (name == table.columns[0] or is_text(table.text(name))):
            table.roles.setdefault("instance", name)


def _less_sure(table: Table, role: str) -> list[str]:
    """The columns that only might fill a vacant role: "task" can be a feature, and "D" an algorithm."""
    if role in table.roles:
        return []
    return columns.less_sure_candidates(table.others).get(role, [])


def _assign_named_algorithms(table: Table) -> None:
    """A column of text called "model" or the like makes the table long."""
    for name in _less_sure(table, "algorithm"):
        if is_text(table.text(name)):
            table.roles.setdefault("algorithm", name)


def _first_column(table: Table) -> str | None:
    """The column that names the instances of a table that has no usual one."""
    if "function" in table.roles or "instance" in table.roles:
        return None
    if not table.others:
        raise InputError(f"{table.name}: has no column that names the instances; add one called instance")
    first = table.others[0]
    named = [name for name in _less_sure(table, "function") if is_text(table.text(name))]
    if named and (table.is_unnamed(first) or not is_text(table.text(first))):
        return named[0]
    return first


def _are_levels(cells: pd.Series) -> bool:
    """Whether cells are a few whole numbers that recur, as dimensions and folds are."""
    return all(level.isdecimal() for level in cells.unique()) and recur(cells)


def _have_the_same_labels(first: pd.Series, second: pd.Series) -> bool:
    """Whether one column's labels are among the other's. A table can cover more than its partner."""
    fewer, more = sorted([set(first.unique()), set(second.unique())], key=len)
    return fewer <= more


def _assign_less_sure_key(features: Table, performance: Table, role: str) -> None:
    """Such a column is a key if the other table agrees with it, or if it names functions in words."""

    def possible(table: Table) -> list[str]:
        return [table.roles[role]] if role in table.roles else _less_sure(table, role)

    for of_features in possible(features):
        for of_performance in possible(performance):
            if _have_the_same_labels(features.text(of_features), performance.text(of_performance)):
                features.roles[role] = of_features
                performance.roles[role] = of_performance
                return
    if role == "function":
        for table in (features, performance):
            for name in _less_sure(table, role):
                if is_text(table.text(name)):
                    table.roles.setdefault(role, name)
        return
    for name in _less_sure(performance, role):
        if _are_levels(performance.text(name)) and not performance.is_among_letters(name):
            performance.roles.setdefault(role, name)


def _assign_repetitions(table: Table) -> None:
    """Numbers under "model" or "fold" are labels if rows repeat without them, or if folds recur."""
    for role in ("algorithm", "run"):
        for name in _less_sure(table, role):
            rows = pd.DataFrame({column: table.text(column) for column in table.roles.values()})
            cells = table.text(name)
            is_whole = all(cell.isdecimal() for cell in cells.unique())
            tells_rows_apart = rows.duplicated().any() and (is_text(cells) or is_whole)
            if tells_rows_apart or (role == "run" and _are_levels(cells)):
                table.roles.setdefault(role, name)


def _assign_stated(tables: list[Table], role: str, label: str) -> None:
    if role not in _STATABLE:
        raise InputError(
            f"--set (set= in Python) cannot give a scenario its {role}, but only its {listing(_STATABLE)}; "
            "for a file an algorithm, give their folder and --names '{algorithm}.csv'"
        )
    lacking = [table for table in tables if role not in table.roles]
    if not lacking:
        raise InputError(
            f"--set (set= in Python) gives the {role}, which the tables have already; "
            f"to choose one, give --where {role}={label} instead (where= in Python)"
        )
    for table in lacking:
        for sheet in table.sheets:
            table.roles[role] = state(sheet, role, label)
