"""A paper's table: means and standard deviations, side by side, one above the other, or as m ± s."""

import numpy as np
import pandas as pd

from benchlens.core.errors import InputError, listing
from benchlens.core.labels import problem_labels
from benchlens.core.summaries import STATISTICS, Summaries
from benchlens.io import groups, words
from benchlens.io.dividing import flags
from benchlens.io.formats.table.context import CELL, LongTable, Table, blank_values, placed
from benchlens.io.formats.table.stacking import stacked
from benchlens.io.numerals import MEAN_AND_SPREAD, parse_number

_CENTRES = {"mean", "median"}
_NUMBER_OF_RUNS = ("n", "count", "numruns", "samples", "nsamples")


def split_labels_of_statistics(table: Table) -> None:
    """Turn the labels F1_mean and F1_std into the label F1, and a column that says mean or std."""
    sheet = table.sheet
    for column in (table.roles[role] for role in ("function", "algorithm") if role in table.roles):
        if not any(map(words.is_spread, set(sheet.sample(column)))):
            continue
        parts = {label: words.split_statistic(label) for label in sheet.coded(column).unique()}
        with_spread = {subject for subject, statistic in parts.values() if subject and statistic == "sd"}
        with_centre = {subject for subject, statistic in parts.values() if statistic in (None, *_CENTRES)}
        if with_spread & with_centre:
            labels = sheet.text(column)
            rest = {label: label.replace(subject, "", 1) for label, (subject, _) in parts.items()}
            sheet.put("statistic", labels.map(rest).replace("", "mean"))
            sheet.put(column, labels.map({label: subject or label for label, (subject, _) in parts.items()}))
            return


def find_rows_of_statistics(table: Table) -> None:
    """Give a role to a column that says Mean, Std, Mean, Std. Its labels stand only beside the first."""
    sheet = table.sheet
    for name in table.leftovers:
        if not words.statistic(next(iter(sheet.sample(name)), "")):
            continue
        found = {words.statistic(cell) for cell in sheet.coded(name).unique()}
        if None in found or not found & _CENTRES:
            continue
        for role in CELL:
            if column := table.roles.get(role):
                labels = sheet.text(column)
                sheet.put(column, labels.mask(labels == "").ffill().fillna(""))
        is_other = sheet.text(name).map(words.statistic) == "other"
        if is_other.any():
            table.remark(
                "footer-not-read", f"the rows of {listing(sheet.text(name)[is_other].unique())} are not read"
            )
            sheet.keep(~is_other)
        table.roles["statistic"] = name
        return


def has_statistics(table: Table) -> bool:
    """Whether some column is called mean, median or best, and nothing more."""
    return any(words.statistic(name) in (*_CENTRES, "best") for name in table.sheet.columns)


def _has_spreads(table: Table, column: str) -> bool:
    return any(map(MEAN_AND_SPREAD.fullmatch, table.sheet.sample(column)))


def claim_columns(table: Table) -> bool:
    """Whether a long table holds summaries. If it does, their columns get their roles."""
    roles = table.roles
    layout = table.options.layout
    if layout not in (None, "summaries") or (layout is None and "successes" in roles):
        return False
    found = _columns_of_statistics(table)
    value = roles.get("value") or next((name for name in table.leftovers if _has_spreads(table, name)), None)
    is_per_run = "run" in roles or ("evaluations" in roles and not _has_one_row_a_cell(table))

    if (
        layout == "summaries"
        or "mean" in roles
        or "statistic" in roles
        or (value and _has_spreads(table, value))
    ):
        is_summary = True
    elif value and words.split_statistic(value)[1] in _CENTRES:  # the user asked for it by name
        table.remark("means-as-runs", f"each {value} is read as one run, though it may sum up several")
        is_summary = False
    elif value:
        is_summary = ("sd" in found or "runs" in roles) and not is_per_run and _has_one_row_a_cell(table)
    else:
        is_summary = bool(_CENTRES & set(found)) and not (is_per_run and "best" in roles)
    if not is_summary:
        return False
    table.harmless.discard(roles.get("run", ""))  # a summary for each run is not one for the cell

    if value and ("mean" not in found or "statistic" in roles):
        found["mean"] = value
    for role in (
        "value",
        "successes",
        "at_most",
        "target",
        "evaluations",
        "instance",
        "run",
        "worst_recorded",
    ):
        roles.pop(role, None)
    roles.update(found)
    counts = [name for name in table.leftovers if words.squashed(name) in _NUMBER_OF_RUNS]
    if (
        "runs" not in roles
        and counts
        and _has_one_row_a_cell(table)
        and _follows_a_statistic(table, counts[0])
    ):
        roles["runs"] = counts[0]
    table.holds_summaries = True
    return True


def _follows_a_statistic(table: Table, column: str) -> bool:
    """Among the labels, n is the size of the problem. After a statistic it is the number of runs."""
    names = table.sheet.columns
    statistics = [names.index(table.roles[role]) for role in STATISTICS if role in table.roles]
    return column != "n" or names.index(column) > min(statistics, default=0)


def _has_one_row_a_cell(table: Table) -> bool:
    sheet = table.sheet
    settings = [name for name in table.leftovers if words.is_setting(name)]
    labels = [table.roles[role] for role in CELL if role in table.roles]
    keys = [sheet.coded(name) for name in labels + settings]
    return groups.count(groups.group_ids(np.zeros(len(sheet), dtype=np.int8), *keys)) == len(sheet)


def _columns_of_statistics(table: Table) -> dict[str, str]:
    """Statistic → column, for one measure: mean and std, or mean_error and std_error."""
    by_subject: dict[str, dict[str, str]] = {}
    for name in table.leftovers:
        subject, statistic = words.split_statistic(name)
        if statistic in STATISTICS:
            by_subject.setdefault(subject.casefold(), {}).setdefault(str(statistic), name)
    given = {role: table.roles[role] for role in STATISTICS if role in table.roles}
    bare = by_subject.pop("", {})

    chosen = table.roles.get("mean") or table.roles.get("value")
    if chosen:
        return bare | by_subject.get(words.split_statistic(chosen)[0].casefold(), {}) | given
    measures = [found for found in by_subject.values() if _CENTRES & set(found)]
    if _CENTRES & set(bare) or not measures:
        return bare | given
    if len(measures) > 1:
        means = [found.get("mean") or found["median"] for found in measures]
        raise table.undecided(
            f"{listing(means)} could each be the mean; give {flags('--column', [f'mean={means[0]}'])} or "
            "another (columns= in Python)"
        )
    return bare | measures[0] | given


def _mean_and_spread(table: Table, columns: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """The two numbers of each cell like 1.2 ± 0.3. A cell with one number has no spread."""
    sheet = table.sheet
    cells = sheet.text(columns).tolist()
    numbers = np.full((len(cells), 2), np.nan)
    for position, cell in enumerate(cells):
        both = MEAN_AND_SPREAD.fullmatch(cell)
        parts = [both["mean"], both["sd"]] if both else [cell, ""]
        if parts[1].endswith("%") and not parts[0].endswith("%"):  # 80 ± 5%
            parts[0] += "%"
        elif both and parts[0].endswith("%") and not parts[1].endswith("%"):
            parts[1] += "%"
        parsed = [parse_number(part.strip(), sheet.decimal) for part in parts]
        if None in parsed:
            raise sheet.bad_cell(columns, np.arange(len(cells)) == position, "is not a mean ± a spread")
        numbers[position] = parsed
    if doubtful := next(filter(_has_one_exponent, cells), None):
        table.remark(
            "one-exponent",
            f"in cells like {doubtful!r} the exponent is taken as the spread's alone; "
            "if it is the mean's too, write it after both numbers",
        )
    return numbers[:, 0], numbers[:, 1]


def _has_one_exponent(cell: str) -> bool:
    """Whether a cell is like 1.2 ± 0.3e-5. A spread with an exponent of its own would be written 3e-6."""
    both = MEAN_AND_SPREAD.fullmatch(cell.lower())
    if both is None or "e" in both["mean"]:
        return False
    return both["sd"].startswith(("0.", "0,")) and "e" in both["sd"]


def _with_means(table: Table, rows: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """Add what the cells hold: a mean, a mean with its spread, or the statistic that the row names."""
    means, spreads = _mean_and_spread(table, columns)
    if "statistic" not in rows:
        return rows.assign(mean=means, sd=spreads)
    statistics = rows.statistic.astype("str").map(words.statistic).to_numpy()
    return rows.assign(**{name: np.where(statistics == name, means, np.nan) for name in STATISTICS})


def from_long(table: Table, about: pd.DataFrame) -> LongTable:
    """The rows with their statistics."""
    found = {role: table.roles[role] for role in STATISTICS if role in table.roles}
    centres = [found[role] for role in ("mean", "median") if role in found]
    if not centres:
        raise table.undecided("has no column of means; give --column mean=NAME (columns= in Python)")
    rows = _with_means(table, about, [found.pop("mean")]) if "mean" in found else about
    rows = rows.assign(**{role: table.sheet.numbers(name).to_numpy() for role, name in found.items()})
    return LongTable(about, rows, "summaries", centres[:1])


def from_wide(table: Table, about: pd.DataFrame, results: list[str], across: str) -> LongTable | None:
    """The summaries in a table with columns for each algorithm or function; None if it holds none."""
    layout = table.options.layout
    by_subject = _by_subject(results)
    has_spreads = any("sd" in found for found in by_subject.values())
    all_have_centres = all(
        found.keys() & _CENTRES and name not in results for name, found in by_subject.items()
    )
    if layout in (None, "summaries") and (has_spreads or all_have_centres):
        return _side_by_side(table, about, by_subject, across)

    # "DE rank" and "DE std" describe DE. Without DE beside it, "DE best" is an algorithm.
    for subject, found in by_subject.items():
        for statistic, name in found.items():
            if subject in results and statistic in ("sd", "other"):
                results.remove(name)
    has_signs = table.sheet.has_sign(results, "±(+\\")
    in_one_cell = has_signs and any(_has_spreads(table, name) for name in results)
    if layout == "summaries" or "statistic" in about or in_one_cell:
        table.used.update(results)
        rows = _with_means(table, stacked(about, across, results), results)
        if _are_ranks(rows.sd.to_numpy().reshape(len(results), -1)):
            table.remark("ranks-not-read", "the numbers in brackets are ranks, and are not read as spreads")
            rows["sd"] = np.nan
        return LongTable(about, rows, "summaries", results)
    return None


def _are_ranks(numbers: np.ndarray) -> bool:
    """Whether the numbers of each row, or of each column, rank themselves."""
    table = pd.DataFrame(numbers)
    return numbers.size > 1 and any((table.rank(axis=axis) == table).all(axis=None) for axis in (0, 1))


def _by_subject(names: list[str]) -> dict[str, dict[str, str]]:
    """Algorithm → statistic → column. A column with the bare name is the mean."""
    by_subject: dict[str, dict[str, str]] = {}
    for name in names:
        subject, statistic = words.split_statistic(name)
        if name in words.ALSO_ALGORITHMS and len(names) > 2:
            statistic = None
        found = by_subject.setdefault(subject or name, {})
        if (statistic or "mean") in found and statistic != "other":
            by_subject[name] = {"mean": name}
        else:
            found[statistic or "mean"] = name
    return by_subject


def _side_by_side(
    table: Table, about: pd.DataFrame, by_subject: dict[str, dict[str, str]], across: str
) -> LongTable:
    with_centre = {name: found for name, found in by_subject.items() if found.keys() & _CENTRES}
    blocks = []
    for subject, found in with_centre.items():
        read = {statistic: name for statistic, name in found.items() if statistic in STATISTICS}
        numbers = {statistic: table.sheet.numbers(name).to_numpy() for statistic, name in read.items()}
        blocks.append(about.assign(**{across: subject}, **numbers))
        table.used.update(read.values())
    if not blocks:
        raise table.undecided("has standard deviations, but no means")
    centres = [found.get("mean") or found["median"] for found in with_centre.values()]
    return LongTable(about, pd.concat(blocks), "summaries", centres)


def to_summaries(table: Table, rows: pd.DataFrame) -> Summaries:
    """The summaries of rows that are cells, or one statistic of a cell each."""
    if "value" in rows:
        rows = rows.rename(columns={"value": "mean"})
    rows = rows.astype({role: "str" for role in ("algorithm", "function", "suite") if role in rows})
    defaults = {"function": "problem", "maximize": bool(table.options.maximize)}
    rows = rows.assign(**{role: default for role, default in defaults.items() if role not in rows})
    if "statistic" in rows:
        cells = groups.ids_of(rows, CELL)
        is_repeat = pd.Series(groups.group_ids(cells, rows.statistic), index=rows.index).duplicated()
        if is_repeat.any():
            raise InputError(
                f"{table.sheet.first_place(is_repeat)}: is a duplicate of an earlier row's statistic"
            )
        rows = rows.groupby(cells).first().set_axis(rows.index[groups.first_rows(cells)])
    is_blank = rows.reindex(columns=["mean", "median"]).isna().all(axis=1)
    if is_blank.any():
        table.notes.append(blank_values(table.sheet, is_blank))
    if "suite" in rows:
        rows = rows.assign(function=problem_labels(rows.suite, rows.function))
    try:
        return Summaries(rows)
    except InputError as error:
        raise placed(table.sheet, error) from None
