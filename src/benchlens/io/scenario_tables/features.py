"""The table of features, as instances × features."""

import pandas as pd

from benchlens.core.notes import Note
from benchlens.io import categories, words
from benchlens.io.scenario_tables import rows
from benchlens.io.scenario_tables.table import ALGORITHM_PREFIX, FEATURE_PREFIX, KEYS, Table, with_prefix


def read_features(
    table: Table, keys: list[str], notes: list[Note], *, with_performance: bool
) -> tuple[pd.DataFrame, pd.Series | None]:
    """The features, and each instance's function if the table names it.

    A table that comes ``with_performance`` repeats an instance's features for each of its runs.
    """
    instances = table.names(keys).rename("instance")
    names = _feature_columns(table, instances)
    if not with_performance:  # or else the other side accounts for the columns
        _refuse_several_rows(table, keys, instances)
        used = [*names, *table.chosen_by, *(table.roles[role] for role in KEYS if role in table.roles)]
        notes += table.unused([name for name in table.columns if name not in used], "since it is no feature")

    categorical = [name for name in names if categories.is_text(table.text(name))]
    numeric = [name for name in names if name not in categorical]
    if "dimension" in table.roles:  # it names an instance, and describes it too
        numeric.append(table.roles["dimension"])
    parts = [table.numbers(numeric)]
    for name in categorical:
        parts.append(pd.DataFrame(categories.indicators(name, table.text(name), table.name, notes)))
    features = pd.concat(parts, axis=1)

    is_repeat = pd.Series(False, index=instances.index)
    if with_performance:
        is_repeat = pd.concat([instances, features], axis=1, ignore_index=True).duplicated()
    kept_instances = instances[~is_repeat]
    groups = None
    if "function" in table.roles:
        groups = table.labels("function")[~is_repeat].set_axis(kept_instances)
    return features[~is_repeat].set_axis(kept_instances), groups


def _feature_columns(table: Table, instances: pd.Series) -> list[str]:
    marked = with_prefix(table.others, FEATURE_PREFIX)
    if marked and with_prefix(table.others, ALGORITHM_PREFIX):
        return marked

    def is_second_name(column: str) -> bool:
        cells = table.text(column)
        return categories.is_text(cells) and cells.nunique() == instances.nunique() > 2

    return [name for name in table.others if not table.is_unnamed(name) and not is_second_name(name)]


def _refuse_several_rows(table: Table, keys: list[str], instances: pd.Series) -> None:
    """Say which column to choose by, where an instance has several rows and some column tells them apart."""
    if not instances.duplicated().any():
        return
    labelling = [column for role, column in table.roles.items() if role not in keys]
    labelling += [name for name in table.others if words.is_only_a_setting(name)]
    dividing = [name for name in labelling if rows.varies_within(table.text(name), instances)]
    if dividing:
        raise rows.refuse_to_pool(table, dividing, instances, can_pool=False)
