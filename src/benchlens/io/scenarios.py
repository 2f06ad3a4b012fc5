"""A selection scenario from a user's own tables of features and performance."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import cast

import pandas as pd

from benchlens.core.errors import InputError, listing
from benchlens.core.files import StrPath
from benchlens.core.notes import ASSUMED_DIRECTION, Note, distinct, warn
from benchlens.core.scenario import Scenario
from benchlens.io.names import NamePattern
from benchlens.io.numerals import DecimalMark
from benchlens.io.options import Options, conditions, labels, several
from benchlens.io.scenario_tables import opening, roles, rows
from benchlens.io.scenario_tables.features import read_features
from benchlens.io.scenario_tables.performance import read_performance
from benchlens.io.scenario_tables.table import ALGORITHM_PREFIX, FEATURE_PREFIX, Table, with_prefix


class _Default(int):
    """False, as the default of ``maximize`` has always been, but not the user's own word."""

    def __repr__(self) -> str:
        return "False"


_NOT_SAID = cast(bool, _Default(False))


def read_scenario(
    features: StrPath | pd.DataFrame,
    performance: StrPath | pd.DataFrame | None = None,
    *,
    maximize: bool | None = _NOT_SAID,
    decimal: DecimalMark | None = None,
    where: Mapping[str, object] | None = None,
    ignore: str | Iterable[str] | None = None,
    set: Mapping[str, object] | None = None,
    names: str | None = None,
    encoding: str | None = None,
) -> Scenario:
    """Line up a table of features with a table of performance, or read one table that has both.

    Rows are matched on the ``function``, ``instance`` and ``dimension`` columns that both tables have,
    or else on their first columns. A ``function`` column also groups the instances. A column that is not
    used is named in a ``DataWarning``, which the scenario's ``notes`` repeat.

    Parameters
    ----------
    features : str, path-like or pandas.DataFrame
        A row an instance and a column a feature. Features can be missing, infinite or categories.
    performance : str, path-like or pandas.DataFrame, optional
        A column for each algorithm, or a long table with ``algorithm`` and one column of values.
        Repetitions are averaged. Without it, ``features`` holds both, in columns whose names start with
        ``feature_`` and ``algo_``, as for MATILDA.
    maximize : bool, default False
        Whether higher performance is better. If it is not given, and the table suggests so, a note says
        that lower is taken as better.
    decimal : {".", ","}, optional
        The decimal mark, where the numbers leave it open.
    where : mapping, optional
        Column or role → the value or values to keep, in each table that has it: ``{"budget": 1000}``.
    ignore : str or list of str, optional
        Columns to leave out. Rows of performance that differ only in them are averaged.
    set : mapping, optional
        The function, instance or dimension of a table that has no such column: ``{"dimension": 10}``.
    names : str, optional
        A pattern that takes roles from each file's path, such as ``"{algorithm}.csv"``. With it, a table
        can be a folder or an archive of files that have the same columns.
    encoding : str, optional
        The encoding of text files, such as ``"cp1250"``.

    Returns
    -------
    Scenario
        The two tables, with the same instances in the same order.

    Examples
    --------
    >>> import pandas as pd
    >>> from benchlens.io import read_scenario
    >>> features = pd.DataFrame({"instance": ["large", "small"], "size": [900, 10]})
    >>> seconds = pd.DataFrame({"instance": ["small", "large"], "exact": [1, 500], "greedy": [2, 30]})
    >>> scenario = read_scenario(features, seconds)
    >>> scenario.cost.idxmin(axis=1).to_dict()
    {'large': 'greedy', 'small': 'exact'}

    The same as one table:

    >>> both = pd.DataFrame({"feature_size": [900, 10], "algo_exact": [500, 1], "algo_greedy": [30, 2]})
    >>> read_scenario(both).cost.idxmin(axis=1).tolist()
    ['greedy', 'exact']
    """
    options = Options(
        maximize=None if maximize is _NOT_SAID else maximize,
        decimal=decimal,
        where=conditions(where),
        ignore=several(ignore),
        stated=labels(set, "set"),
        names=None if names is None else NamePattern(names),
        encoding=encoding,
    )
    notes: list[Note] = []
    try:
        return _read(features, features if performance is None else performance, options, notes)
    finally:
        warn(notes)  # before an error too, which a note can explain


def _read(
    features: opening.Given, performance: opening.Given, options: Options, notes: list[Note]
) -> Scenario:
    tables = opening.open_tables(features, performance, options, notes)
    feature_table, performance_table = tables
    roles.assign(feature_table, performance_table, options.stated)
    is_one_table = opening.is_same(features, performance) or _are_copies(feature_table, performance_table)
    if is_one_table:
        _check_both_kinds(feature_table)

    rows.drop_totals(tables, notes)
    keys = roles.shared_keys(feature_table, performance_table)
    feature_rows, performance_rows = len(feature_table), len(performance_table)
    rows.keep_wanted(tables, options.where)
    features_narrowed = len(feature_table) < feature_rows
    if len(performance_table) < performance_rows:
        rows.follow(feature_table, performance_table, keys, notes)
    if features_narrowed:
        rows.follow(performance_table, feature_table, keys, notes)
    return _lined_up(feature_table, performance_table, keys, is_one_table, options, notes)


def _are_copies(first: Table, second: Table) -> bool:
    if first.columns != second.columns:
        return False
    return all(first.text(name).equals(second.text(name)) for name in first.columns)


def _check_both_kinds(table: Table) -> None:
    if not (with_prefix(table.others, FEATURE_PREFIX) and with_prefix(table.others, ALGORITHM_PREFIX)):
        raise InputError(
            f"{table.name}: nothing tells its features from its algorithms ({listing(table.others, 20)}); "
            f"start their names with {FEATURE_PREFIX} and {ALGORITHM_PREFIX}, "
            "or give a table of features and another of performance"
        )


def _without_prefix(table: pd.DataFrame, prefix: str) -> pd.DataFrame:
    return table.rename(columns={name: name[len(prefix) :] for name in with_prefix(table, prefix)})


def _assumed_direction(table: Table, hint: str) -> Note:
    message = (
        f"{table.name}: lower is taken as better, though {hint} would suggest higher; "
        "say which with --maximize or --minimize (maximize=True or False in Python)"
    )
    return Note(ASSUMED_DIRECTION, message)


def _lined_up(
    feature_table: Table,
    performance_table: Table,
    keys: list[str],
    is_one_table: bool,
    options: Options,
    notes: list[Note],
) -> Scenario:
    features, groups = read_features(feature_table, keys, notes, with_performance=is_one_table)
    performance = read_performance(
        performance_table, feature_table, keys, notes, pools=bool(options.ignore), with_features=is_one_table
    )
    if performance.hint_of_higher and options.maximize is None:
        notes.append(_assumed_direction(performance_table, performance.hint_of_higher))
    values = performance.values
    if is_one_table:
        features = _without_prefix(features, FEATURE_PREFIX)
        values = _without_prefix(values, ALGORITHM_PREFIX)
    try:
        return Scenario(
            features,
            values,
            maximize=bool(options.maximize),
            groups=groups,
            name=Path(performance_table.name).stem,
            notes=distinct(notes),
        )
    except InputError as error:
        both = feature_table.name if is_one_table else f"{feature_table.name} and {performance_table.name}"
        raise InputError(f"{both}: {error}") from None
