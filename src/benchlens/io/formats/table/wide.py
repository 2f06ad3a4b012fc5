"""A wide table: a column for each algorithm, each function or each run."""

import re

import numpy as np
import pandas as pd

from benchlens.core.errors import InputError, listing
from benchlens.io import checkpoints, groups, words
from benchlens.io.columns import NAME_THEM
from benchlens.io.dividing import flags, is_size
from benchlens.io.formats.table import measures, summaries
from benchlens.io.formats.table.cells import is_response, percentages_as_counts, with_successes
from benchlens.io.formats.table.context import CELL, COUNTED, LongTable, Table
from benchlens.io.formats.table.long import no_label
from benchlens.io.formats.table.stacking import stacked
from benchlens.io.numerals import MEAN_AND_SPREAD, MISSING, has_fraction, is_number
from benchlens.io.options import Layout, Undecided

_RUN = re.compile(r"(?:run|trial|seed|fold|rep|repetition|execution)[ ._#-]*(\d+)", re.IGNORECASE)
_LEARNING_RATE = re.compile(r"0[.,]0+\d|0[.,]1|\d(\.0+)?[eE]-\d+")
_SUMMARY_ROLES = ("best", "median", "worst", "worst_recorded")
_ENOUGH_STEPS = 5  # so many runs fall into order by chance once in 120 times


def columns_of_runs(table: Table) -> dict[str, str]:
    """Column → label, for columns such as run.1 and run.2. Bare numbers do, if they can be nothing else."""
    labels = {name: found[1] for name in table.leftovers if (found := _RUN.fullmatch(name))}
    if not labels and table.has("algorithm") and table.has("function"):
        labels = {name: name for name in table.leftovers if name.isdecimal()}
    return {} if "run" in table.roles else labels


def result_columns(table: Table) -> list[str]:
    """The columns that hold results, and do not describe the row or sum it up."""
    candidates = [name for name in table.leftovers if name not in table.harmless | table.narrowed]
    results = [name for name in candidates if name not in table.sheet.unnamed and _holds_results(table, name)]
    has_average = any(map(words.is_aggregate, candidates))
    return [name for name in results if not _describes_the_row(table, name, has_average)]


def _holds_results(table: Table, column: str) -> bool:
    """False for a column of text. One that is empty is an algorithm with no results."""
    filled = [cell for cell in table.sheet.sample(column) if cell.lower() not in MISSING]
    is_error = [cell.startswith("#") for cell in filled]
    is_result = (is_number(cell) or is_response(cell) or MEAN_AND_SPREAD.fullmatch(cell) for cell in filled)
    return all(is_error) or any(is_result)


def _describes_the_row(table: Table, name: str, has_average: bool) -> bool:
    if name == "LR":
        return all(_LEARNING_RATE.fullmatch(cell) for cell in table.sheet.sample(name))
    if name in words.ALSO_ALGORITHMS:
        return has_average
    if is_size(table.sheet, name):
        return True
    is_spread = words.is_spread(name) and words.statistic(name) is not None
    return is_spread or words.is_aggregate(name) or words.is_descriptor(name) or words.is_only_a_setting(name)


def _without_a_hidden_setting(table: Table, about: pd.DataFrame, results: list[str]) -> list[str]:
    """Drop leading columns that have the same few whole numbers under each label, as a size does."""
    sheet = table.sheet
    cells = groups.ids_of(about, CELL)
    while len(results) > 1 and 1 < groups.count(cells) < len(sheet):
        first, *others = results
        if any(map(has_fraction, sheet.sample(first))) or not any(
            map(has_fraction, sheet.sample(others[-1]))
        ):
            break
        levels = sheet.coded(first)
        is_crossed = groups.count(groups.group_ids(cells, levels)) == groups.count(cells) * levels.nunique()
        if not is_crossed or levels.nunique() == 1 or "0" in levels.unique():  # 0 is a result: solved
            break
        results = others
    return results


def from_wide(table: Table, about: pd.DataFrame) -> LongTable:
    """The columns of results, one below the other."""
    sheet = table.sheet
    for role in (*_SUMMARY_ROLES, "at_most"):
        table.roles.pop(role, None)
    if runs := columns_of_runs(table):
        return _from_columns_of_runs(table, about, runs)

    across = "function" if table.has("algorithm") else "algorithm"
    results = _without_a_hidden_setting(table, about, result_columns(table))
    if not results:
        raise table.undecided(f"has no column of results, only {listing(sheet.columns)}; {NAME_THEM}")
    results = measures.of_one_measure(table, results, across)
    sheet.numeric = results
    if len(results) > 2 and (in_doubt := sorted(words.ALSO_ALGORITHMS.intersection(results))):
        table.remark(
            "guessed-column",
            f"{listing(in_doubt)} is read as one more {across}; if it is a spread or a setting, give "
            f"{flags('--ignore', in_doubt)} (ignore= in Python)",
        )
    if found := summaries.from_wide(table, about, results, across):
        return found

    table.used.update(results)
    try:
        rows = with_successes(stacked(about, across, results), sheet, results)
    except InputError as error:
        raise InputError(
            f"{error}. The table is read as wide, with one column for each {across}; "
            f"if it is not, {NAME_THEM}"
        ) from None
    layout = table.options.layout or _guessed_layout(table, rows, results)
    if layout in COUNTED:
        return LongTable(about, percentages_as_counts(rows, sheet, results), layout, results)
    _refuse_a_convergence_curve(table, results, layout)
    return LongTable(about, rows.rename(columns={"successes": "value"}), layout, results)


def _from_columns_of_runs(table: Table, about: pd.DataFrame, labels: dict[str, str]) -> LongTable:
    if not table.has("algorithm"):
        raise no_label(table, "algorithm")
    names = list(labels)
    table.used.update(names)
    table.sheet.numeric = names
    rows = stacked(about.drop(columns="runs", errors="ignore"), "run", list(labels.values()))
    numbers = with_successes(rows, table.sheet, names).successes.to_numpy()
    layout = table.options.layout
    are_times = "target" in rows and not (numbers[np.isfinite(numbers)] % 1).any() and (numbers > 1).any()
    if are_times and layout is None:
        return _from_running_times(table, about, rows, numbers, names)
    if layout in COUNTED:
        return LongTable(about, rows.assign(successes=numbers), "pass-fail", names)
    table.roles.pop("target", None)
    return LongTable(about, rows.assign(value=numbers), layout, names)


def _from_running_times(
    table: Table, about: pd.DataFrame, rows: pd.DataFrame, times: np.ndarray, names: list[str]
) -> LongTable:
    """IOHanalyzer's samples: the evaluations that each run took to reach the target, or else NA."""
    has_reached = np.isfinite(times)
    if not has_reached.all():
        table.remark(
            "missing-times",
            "a missing running time is read as a run that did not reach the target. Its length is not known, "
            "so its cell has no ERT",
        )
    rows = rows.assign(successes=has_reached.astype(float), spent=np.where(has_reached, times, np.nan))
    return LongTable(about, rows, "pass-fail", names)


def _guessed_layout(table: Table, rows: pd.DataFrame, results: list[str]) -> Layout | None:
    """Guess from the cells, since no column's name says what they are. None means values or traces."""
    if "runs" in rows:
        return "counts"
    numbers = rows.successes.dropna()
    all_whole = (numbers == numbers.round()).all()
    if "evaluations" in rows or not all_whole or table.sheet.has_percent(results):
        return None
    if numbers.isin([0, 1]).all():
        table.remark(
            "guessed-pass-fail",
            "1 and 0 are read as pass and fail; --layout (layout= in Python) says otherwise",
        )
        return "pass-fail"
    raise table.undecided(
        f"the responses are whole numbers from {numbers.min():g} to {numbers.max():g}, "
        "not just pass (1) or fail (0); for counts give the runs in a column or with --runs N "
        "(runs= in Python), and for final values give --layout values (layout= in Python)"
    )


def _refuse_a_convergence_curve(table: Table, results: list[str], layout: Layout | None) -> None:
    """With no column to say what a row is, rows that only ever improve are more likely steps than runs."""
    if table.roles or layout is not None or len(table.sheet) < _ENOUGH_STEPS:
        return
    values = table.sheet.numbers(results).to_numpy().reshape(len(results), -1).T
    if (values[0] != values[-1]).all() and checkpoints.improves(
        values, maximize=bool(table.options.maximize)
    ):
        raise steps_or_runs(table)


def steps_or_runs(table: Table) -> Undecided:
    return table.undecided(
        "every row is at least as good as the one above, so the rows could be the steps of one run. If they "
        "are, add a column of evaluations; if each is a run, give --layout values (layout= in Python)"
    )
