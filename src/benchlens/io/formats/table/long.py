"""A long table: one result a row."""

import numpy as np
import pandas as pd

from benchlens.core.errors import listing
from benchlens.core.notes import IDLE_COLUMNS
from benchlens.io import groups, status, words
from benchlens.io.columns import NAME_THEM
from benchlens.io.dividing import flags, is_row_number
from benchlens.io.formats.table import overview, summaries
from benchlens.io.formats.table.cells import percentages_as_counts, with_successes
from benchlens.io.formats.table.context import COUNTED, RUN, LongTable, Table
from benchlens.io.numerals import has_fraction, is_number
from benchlens.io.options import Layout, Undecided


def has_steps(table: Table, column: str) -> bool:
    """Whether a column such as iteration varies within what would else be one run."""
    if table.options.layout not in (None, "traces") or "successes" in table.roles:
        return False
    known = [table.sheet.coded(table.roles[role]) for role in RUN if role in table.roles]
    runs = groups.group_ids(np.zeros(len(table.sheet), dtype=np.int8), *known)
    return groups.splits(runs, table.sheet.coded(column))


def settle_roles(table: Table) -> None:
    """Decide which columns hold the results, and give back the roles that those make idle."""
    roles = table.roles
    layout = table.options.layout
    if layout != "summaries" and _bounds_the_counts(table):
        roles.pop("value", None)
        return
    if summaries.claim_columns(table):
        return
    is_best_of_one_run = "best" in roles and "value" not in roles and "worst" not in roles
    if is_best_of_one_run:
        roles["value"] = roles.pop("best")
    _take_the_only_column(table)

    if _holds_values(roles, layout):
        idle = ["successes", "at_most", "runs", "target"]
    else:
        idle = ["value"] if "successes" in roles else []
        if "evaluations" in roles and "runs" not in roles and table.options.runs is None:
            roles["spent"] = roles.pop("evaluations")
    for role in [*idle, "best", "median", "worst", "worst_recorded"]:
        roles.pop(role, None)


def _bounds_the_counts(table: Table) -> bool:
    return overview.is_overview(table.roles) and (
        table.options.target is not None or "successes" in table.roles
    )


def _take_the_only_column(table: Table) -> None:
    """In a file whose name says whose results it holds, one column of numbers needs no known name."""
    has_result = "value" in table.roles or "successes" in table.roles
    numeric = _numeric_leftovers(table)
    if not has_result and "algorithm" in table.stated and len(numeric) == 1:
        table.roles["value"] = numeric[0]


def _numeric_leftovers(table: Table) -> list[str]:
    sheet = table.sheet
    named = [name for name in table.leftovers if not (table.has_header and is_row_number(sheet, name))]
    return [name for name in named if name not in table.harmless and any(map(is_number, sheet.sample(name)))]


def _holds_values(roles: dict[str, str], given_layout: Layout | None) -> bool:
    """Whether a long table's results are values of the objective, rather than successes."""
    if given_layout is not None:
        return given_layout not in COUNTED
    has_counts = "runs" in roles and "successes" in roles
    return "value" in roles and not has_counts


def unrecognised(table: Table, wanted: str, remedy: str = NAME_THEM) -> Undecided:
    return table.undecided(f"none of {listing(table.sheet.columns, 20)} is recognised as {wanted}; {remedy}")


def no_label(table: Table, role: str) -> Undecided:
    remedy = f"{NAME_THEM}, or if the file is about one {role}, give --set {role}=NAME (set= in Python)"
    return unrecognised(table, f"the {role}", remedy)


def _no_result(table: Table, wanted: str) -> Undecided:
    choices = [flags("--column", [f"value={name}"]) for name in _numeric_leftovers(table)[:3]]
    return unrecognised(
        table, wanted, f"give {' or '.join(choices)} (columns= in Python)" if choices else NAME_THEM
    )


def _check_labels(table: Table) -> None:
    """A long table names the algorithm and the function, unless it plainly has values on just one."""
    if not table.has("algorithm"):
        raise no_label(table, "algorithm")
    explained = table.harmless | table.narrowed | set(table.sheet.unnamed)
    unknown = [name for name in table.leftovers if name not in explained and not _is_outcome(table, name)]
    is_of_one_function = ("value" in table.roles or "mean" in table.roles) and not unknown
    if not table.has("function") and not is_of_one_function:
        raise no_label(table, "function")


def _is_outcome(table: Table, column: str) -> bool:
    """Whether a column records how the runs went, and so cannot be what names their functions."""
    is_another_measure = "value" in table.options.columns and any(
        map(has_fraction, table.sheet.sample(column))
    )
    return words.is_outcome(column) or words.is_measure(column) or is_another_measure


def from_long(table: Table, about: pd.DataFrame) -> LongTable:
    """The rows with their results."""
    sheet, roles, options = table.sheet, table.roles, table.options
    _check_labels(table)
    if table.holds_summaries:
        return summaries.from_long(table, about)
    is_overview = overview.is_overview(roles)
    if is_overview:
        _set_aside_the_rest_of_an_overview(table)
    if is_overview and options.target is not None:
        return LongTable(about, overview.with_bounds(about, sheet, roles, options, table.notes), "counts", [])

    if _holds_values(roles, options.layout):
        if "value" not in roles:
            raise _no_result(table, "a value")
        return LongTable(about, _with_values(table, about), options.layout, [roles["value"]])

    result_column = roles.get("successes") or roles.get("value")
    if result_column is None:
        raise _no_result(table, "successes or a value")
    if is_overview:
        table.notes.append(overview.succ_counts_ties(sheet))
    rows = percentages_as_counts(with_successes(about, sheet, [result_column]), sheet, [result_column])
    if "at_most" in roles:
        at_most = sheet.numbers(roles["at_most"]).to_numpy()
        rows["at_most"] = np.where(np.isnan(at_most), rows.successes, at_most)
    guessed_layout: Layout = "counts" if "runs" in rows else "pass-fail"
    return LongTable(about, rows, options.layout or guessed_layout, [result_column])


def _set_aside_the_rest_of_an_overview(table: Table) -> None:
    """Every overview has these, so a warning about them would tell the user nothing."""
    idle = [name for name in table.leftovers if words.squashed(name) in ("meanreached", "budget")]
    if table.options.target is not None and "successes" in table.roles:
        idle.append(table.roles["successes"])
    if idle:
        table.idle.update(idle)
        table.remark(IDLE_COLUMNS, f"these columns of an overview are not used: {listing(idle)}")


def _with_values(table: Table, about: pd.DataFrame) -> pd.DataFrame:
    column = table.roles["value"]
    values = table.sheet.numbers(column).to_numpy()
    if failed := status.failures(table.sheet, table.leftovers, values_are_times=words.is_time(column)):
        maximize = about.get("maximize", bool(table.options.maximize))
        values = np.where(failed.marked, np.where(maximize, -np.inf, np.inf), values)
        table.used.add(failed.column)
        table.remark("failed-runs", failed.message)
    return about.assign(value=pd.Series(values, index=about.index, copy=False))
