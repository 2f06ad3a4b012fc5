"""The table of performance, long or wide, as instances × algorithms."""

import shlex
from dataclasses import dataclass
from pathlib import PurePath

import pandas as pd

from benchlens.core.errors import InputError, listing
from benchlens.core.notes import Note
from benchlens.io import columns, words
from benchlens.io.categories import is_text
from benchlens.io.scenario_tables import rows
from benchlens.io.scenario_tables.table import (
    ALGORITHM_PREFIX,
    FEATURE_PREFIX,
    ROLES,
    Table,
    recur,
    with_prefix,
)

# A column with one of these roles is neither an algorithm nor, beside another, its performance.
_ABOUT_RUNS = (*ROLES, "runs", "target", "evaluations", "maximize", "best", "median", "worst")
_BASELINES = ("vbs", "sbs", "oracle", "virtualbest", "singlebest", "virtualbestsolver", "singlebestsolver")
_STATUSES = ("status", "runstatus", "state", "success", "solved")
_REPETITIONS = ("instance", "run")  # where the features do not tell them apart, they are averaged


@dataclass(frozen=True)
class Performance:
    """Instances × algorithms, and what in the table suggests that higher is better, if anything does."""

    values: pd.DataFrame
    hint_of_higher: str | None


def read_performance(
    table: Table, features: Table, keys: list[str], notes: list[Note], *, pools: bool, with_features: bool
) -> Performance:
    """Repetitions are averaged. A wide table has them if it numbers them, or if the user ``pools`` rows.

    A table that comes ``with_features`` has columns that the other side uses.
    """
    is_long = "algorithm" in table.roles
    measures = [_value_column(table)] if is_long else _algorithm_columns(table, features, keys)
    instances = table.names(keys).rename("instance")
    cells = table.names([*keys, "algorithm"]) if is_long else instances
    repetitions = [role for role in _REPETITIONS if role in table.roles and role not in keys]

    in_use = [table.roles[role] for role in (*keys, *repetitions, "algorithm") if role in table.roles]
    left_out = [name for name in table.columns if name not in in_use and name not in measures]
    _refuse_unlike_rows(table, cells, repetitions, left_out, [] if is_long or pools else measures)
    _refuse_failed_runs(table, [name for name in left_out if name not in table.chosen_by])
    used_otherwise = [*table.chosen_by, *(with_prefix(left_out, FEATURE_PREFIX) if with_features else [])]
    why = f"since the performance is {measures[0]}"
    if not is_long:
        why = f"since it is taken for no algorithm (if it is one, start its name with {ALGORITHM_PREFIX})"
    notes += table.unused([name for name in left_out if name not in used_otherwise], why)

    values = table.numbers(measures)
    if is_long:
        algorithms = table.labels("algorithm").rename(None)
        values = values[measures[0]].groupby([instances, algorithms]).mean(skipna=False).unstack()
    elif repetitions or pools:
        values = values.groupby(instances).mean(skipna=False)
    else:
        values = values.set_axis(instances)
    return Performance(values, _hint_of_higher(table, measures, left_out))


def _is_about_runs(name: str) -> bool:
    return any(role in _ABOUT_RUNS for role in columns.candidates([name], {}))


def _value_column(table: Table) -> str:
    """The one column of a long table that holds the performance."""
    possible = [name for name in table.others if name not in table.chosen_by]
    if len(possible) > 1:
        possible = [name for name in possible if _could_be_value(table, name)]
    if len(possible) > 1:
        possible = [name for name in possible if not _is_beside_a_value(name)] or possible
    named_as_value = columns.all_candidates(possible, {}).get("value", [])
    if len(possible) > 1 and len(named_as_value) == 1:
        return named_as_value[0]
    if len(possible) == 1:
        return possible[0]
    problem = f"{table.name}: a long table needs one column of performance"
    if not possible:
        raise InputError(f"{problem}, and this has none")
    flags = " ".join(f"--ignore {shlex.quote(name)}" for name in possible[1:])
    raise InputError(
        f"{problem}, and this has {listing(possible)}; leave out all but one, as with {flags} "
        f"(ignore={possible[1:]} in Python)"
    )


def _could_be_value(table: Table, name: str) -> bool:
    is_label = table.is_unnamed(name) or is_text(table.text(name)) or with_prefix([name], FEATURE_PREFIX)
    return not (is_label or words.is_spread(name))


def _is_beside_a_value(name: str) -> bool:
    """Whether a column of numbers is less likely to be the performance than one with another name."""
    roles = columns.candidates([name], {})
    is_label = any(role in (*ROLES, "runs", "target") for role in roles)
    return is_label or words.is_only_a_setting(name) or words.statistic(name) == "other"


def _algorithm_columns(table: Table, features: Table, keys: list[str]) -> list[str]:
    """The columns of a wide table that are algorithms."""
    marked = with_prefix(table.others, ALGORITHM_PREFIX)
    if marked and with_prefix(table.others, FEATURE_PREFIX):
        return marked
    found = [name for name in table.others if name in marked or _could_be_algorithm(table, name)]
    # "DE best" beside "DE mean" or "DE" is a statistic, but "DE/best" alone is an algorithm.
    subjects = {words.split_statistic(name)[0] for name in found if _statistic(name) in (None, "mean")}
    found = [name for name in found if name in marked or not _is_statistic_of(name, subjects)]
    copies = [name for name in found if _is_copy_of_feature(name, table, features, keys)]
    if not found:
        raise InputError(
            f"{table.name}: none of {listing(table.others, 20)} is taken for an algorithm; give each "
            f"algorithm a column of plain numbers, and start its name with {ALGORITHM_PREFIX} if need be"
        )
    return found if copies == found else [name for name in found if name not in copies]


def _could_be_algorithm(table: Table, name: str) -> bool:
    cells = table.text(name)
    if name in table.chosen_by or table.is_unnamed(name) or is_text(cells):
        return False
    if table.is_among_letters(name) and name.isupper():  # N and P are then no size and no p-value
        return True
    if words.squashed(name) == "lr":  # a learning rate, or logistic regression
        return not recur(cells)
    is_summary = words.is_aggregate(name) or words.is_spread(name) or words.statistic(name) is not None
    is_baseline = words.squashed(name) in _BASELINES
    describes_row = words.is_only_a_setting(name) or words.is_descriptor(name) or _is_about_runs(name)
    return not (is_summary or is_baseline or describes_row or with_prefix([name], FEATURE_PREFIX))


def _statistic(name: str) -> str | None:
    _, statistic = words.split_statistic(name)
    return statistic


def _is_statistic_of(name: str, subjects: set[str]) -> bool:
    subject, statistic = words.split_statistic(name)
    return statistic not in (None, "mean") and subject in subjects


def _is_copy_of_feature(name: str, table: Table, features: Table, keys: list[str]) -> bool:
    """Whether the table of features has this column too, with the same cells."""
    if name not in features.others:
        return False
    here = set(zip(table.names(keys), table.text(name), strict=True))
    return here <= set(zip(features.names(keys), features.text(name), strict=True))


def _refuse_unlike_rows(
    table: Table, cells: pd.Series, repetitions: list[str], left_out: list[str], algorithms: list[str]
) -> None:
    """Stop if a column divides the rows of a cell into groups that are not repetitions of each other."""
    if not cells.duplicated().any():
        return
    runs = cells + "/" + table.names(repetitions) if repetitions else cells
    runs_repeat = bool(runs.duplicated().any())

    def divides(name: str) -> bool:
        text = table.text(name)
        if name in table.roles.values() or (words.is_setting(name) and not words.is_outcome(name)):
            return rows.varies_within(text, cells)
        if table.is_unnamed(name) or words.is_spread(name) or words.is_aggregate(name):
            return False
        if words.is_outcome(name) and not runs_repeat:  # a status or a duration differs from run to run
            return False
        # A numbered run with several rows was measured at several points, which need not be alike in all.
        could_be_progress = _is_progress(name) or not words.is_outcome(name)
        if repetitions and could_be_progress and rows.varies_within(text, runs):
            return True
        is_category = not words.is_outcome(name) and is_text(text) and text.nunique() < cells.nunique()
        return rows.is_crossed(text, cells) or (is_category and rows.varies_within(text, cells))

    dividing = [name for name in left_out if divides(name)]
    if not dividing and runs_repeat:  # a setting of an unknown name can be among a wide table's algorithms
        dividing = [name for name in algorithms if rows.is_crossed(table.text(name), runs)][:1]
    if dividing:
        raise rows.refuse_to_pool(table, _fewest(table, dividing, cells), cells, can_pool=True)


def _is_progress(name: str) -> bool:
    return words.is_time(name) or "evaluations" in columns.all_candidates([name], {})


def _refuse_failed_runs(table: Table, left_out: list[str]) -> None:
    """Stop if runs ended in several ways, since a crash after a second would be the fastest."""
    for name in left_out:
        endings = table.text(name).unique()
        if words.squashed(name) in _STATUSES and len(endings) > 1:
            raise InputError(
                f"{table.name}: the runs differ in {name} ({listing(endings, 5)}), and a failed run must not "
                f"pass for a good one; see that each has a penalty as its value, and then give "
                f"--ignore {shlex.quote(name)} (ignore={name!r} in Python)"
            )


def _fewest(table: Table, dividing: list[str], cells: pd.Series) -> list[str]:
    """The dividing columns, without those that follow from others: a choice of both could fit few rows."""
    needed: list[str] = []
    groups = cells
    for name in sorted(dividing, key=lambda name: (not words.is_setting(name), table.text(name).nunique())):
        if rows.varies_within(table.text(name), groups):
            needed.append(name)
            groups = groups + "/" + table.text(name)
    return needed


def _hint_of_higher(table: Table, measures: list[str], left_out: list[str]) -> str | None:
    if any(table.has_percent(name) for name in measures):
        return "its percentages"
    for name in left_out:
        labels = table.text(name).unique()
        if "maximize" in columns.candidates([name], {}):
            if any(label.casefold().startswith(("max", "true", "yes", "high", "1")) for label in labels):
                return f"its column {name}"
        elif words.is_setting(name) and len(labels) == 1 and words.suggests_higher(labels[0]):
            return f"{name} = {labels[0]}"
    if all(map(words.suggests_higher, measures)):
        return f"the name {measures[0]}"
    file_name = PurePath(table.name).name
    if words.suggests_higher(file_name) and not any(map(words.suggests_lower, measures)):
        return "its name"
    return None
