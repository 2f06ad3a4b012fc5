"""A selection scenario from a user's own tables of features and performance."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from benchlens.core.errors import InputError, listing
from benchlens.core.files import StrPath
from benchlens.core.notes import Note, distinct, warn
from benchlens.core.scenario import Scenario
from benchlens.io import columns
from benchlens.io.headers import open_sheets
from benchlens.io.numerals import MISSING, DecimalMark, is_number
from benchlens.io.options import Options
from benchlens.io.sheet import Sheet
from benchlens.io.sources import Source

_KEYS = ("function", "instance", "dimension")


def read_scenario(
    features: StrPath | pd.DataFrame,
    performance: StrPath | pd.DataFrame,
    *,
    maximize: bool = False,
    decimal: DecimalMark | None = None,
) -> Scenario:
    """Line up a table of features with a table of performance.

    Rows are matched on the ``function``, ``instance`` and ``dimension`` columns that both tables have,
    or else on their first columns. A ``function`` column also groups the instances.

    Parameters
    ----------
    features : str, path-like or pandas.DataFrame
        A row an instance and a column a feature. Features can be missing or infinite.
    performance : str, path-like or pandas.DataFrame
        A column for each algorithm, or a long table with ``algorithm`` and one column of values.
        Repetitions are averaged.
    maximize : bool, default False
        Whether higher performance is better.
    decimal : {".", ","}, optional
        The decimal mark, where the numbers leave it open.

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
    """
    notes: list[Note] = []
    try:
        feature_table = _open(features, decimal, notes)
        performance_table = _open(performance, decimal, notes)
        return _lined_up(feature_table, performance_table, maximize, notes)
    finally:
        warn(notes)  # before an error too, which a note can explain


@dataclass(frozen=True)
class _Table:
    """A sheet, and the columns (by role) that say what a row is about. All the others hold numbers."""

    sheet: Sheet
    roles: dict[str, str]

    def labels(self, role: str) -> pd.Series:
        return self.sheet.labels(self.roles[role])

    def by_instance(self, keys: list[str], names: list[str]) -> pd.DataFrame:
        """Some columns as numbers, with the labels of the ``keys`` joined into each instance's name."""
        labels = pd.concat([self.labels(key) for key in keys], axis=1)
        instances = labels.agg("/".join, axis=1).rename("instance")
        numbers = pd.DataFrame({name: self.sheet.numbers(name) for name in names}, index=labels.index)
        return numbers.set_axis(instances)


def _header_score(row: list[str]) -> int:
    """The names in a row, of which those with a known role count most."""
    has_two_cells = sum(cell != "" for cell in row) > 1
    starts_with_unnamed_index = len(row) > 1 and not row[0]
    if not (has_two_cells or starts_with_unnamed_index):
        return 0
    names = [cell for cell in row if cell.lower() not in MISSING and not is_number(cell)]
    return len(names) + 2 * len(columns.candidates(row, {}))


def _with_instances(frame: pd.DataFrame) -> pd.DataFrame:
    """A DataFrame whose index counts as the instances, if no column can name them."""
    roles = columns.candidates(map(str, frame), {})
    has_key = any(frame.index.names) or any(key in roles for key in _KEYS)
    if has_key or frame.dtypes.iloc[0] in ("str", object):
        return frame
    return frame.rename_axis("instance")


def _open(table: StrPath | pd.DataFrame, decimal: DecimalMark | None, notes: list[Note]) -> _Table:
    if isinstance(table, pd.DataFrame):
        source = _with_instances(table)
    else:
        source = Source.given(table)
        if not source.path.is_file():
            raise InputError(f"{source}: no such file")
    wanted = "an instance column and at least one more"
    sheet, *other_sheets = open_sheets(source, _header_score, wanted, Options(decimal=decimal), notes)
    if other_sheets:
        raise InputError(f"{source}: has several sheets; give one table a file")

    found = columns.candidates(sheet.columns, {})
    roles = {role: found[role][0] for role in (*_KEYS, "algorithm", "run") if role in found}
    if "function" not in roles and "instance" not in roles:
        roles["instance"] = sheet.columns[0]
    sheet.numeric = [name for name in sheet.columns if name not in roles.values()]
    return _Table(sheet, roles)


def _features(table: _Table, keys: list[str]) -> pd.DataFrame:
    names = list(table.sheet.numeric)
    if "dimension" in table.roles:  # it names an instance, and describes it too
        names.append(table.roles["dimension"])
    return table.by_instance(keys, names)


def _performance(table: _Table, keys: list[str]) -> pd.DataFrame:
    """Instances × algorithms, averaged over repetitions."""
    values = table.by_instance(keys, list(table.sheet.numeric))
    if "algorithm" in table.roles:
        if len(values.columns) != 1:
            found = listing(values.columns) or "none"
            raise InputError(
                f"{table.sheet.name}: a long table needs one column of performance, and this has {found}"
            )
        algorithms = table.labels("algorithm").to_numpy()
        repetitions = values.iloc[:, 0].groupby([values.index, algorithms])
        return repetitions.mean(skipna=False).unstack()
    if "run" in table.roles:
        return values.groupby("instance").mean(skipna=False)
    return values


def _lined_up(
    feature_table: _Table, performance_table: _Table, maximize: bool, notes: list[Note]
) -> Scenario:
    both = f"{feature_table.sheet.name} and {performance_table.sheet.name}"
    keys = [role for role in _KEYS if role in feature_table.roles and role in performance_table.roles]
    if "function" not in keys and "instance" not in keys:
        raise InputError(f"{both} have no function or instance column in common")

    features = _features(feature_table, keys)
    performance = _performance(performance_table, keys)
    groups = None
    if "function" in feature_table.roles:
        groups = feature_table.labels("function").set_axis(features.index)
    name = Path(performance_table.sheet.name).stem
    try:
        return Scenario(
            features, performance, maximize=maximize, groups=groups, name=name, notes=distinct(notes)
        )
    except InputError as error:
        raise InputError(f"{both}: {error}") from None
