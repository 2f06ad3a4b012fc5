"""Which column fills each role, where names alone leave a choice."""

import pandas as pd

from benchlens.core.errors import listing
from benchlens.io import columns, groups, words
from benchlens.io.dividing import flags, is_size
from benchlens.io.formats.table.context import RUN, Table
from benchlens.io.numerals import MEAN_AND_SPREAD, has_fraction, is_number
from benchlens.io.options import STATABLE

_NO_SEED = {"", "-1", "none", "nan", "null", "na"}
_OF_CLASSIFIERS = ("accuracy", "acc", "recall", "f1", "f1score")


def assign_roles(table: Table) -> None:
    """Fill ``table.roles``. What it holds already stays."""
    named = table.options.columns
    free = table.leftovers
    found = columns.candidates(free, named)
    if absent := [named[role] for role in named if role not in found]:
        raise table.undecided(f"has no column {listing(absent)}; it has {listing(table.sheet.columns, 20)}")
    for role in named:
        table.roles[role] = _joined(table, role, found.pop(role))

    _mind_other_meanings(table, found)
    run_columns = found.pop("run", [])
    for role, candidates in found.items():
        if role not in table.roles and (chosen := _one_of(table, role, candidates)):
            table.roles[role] = chosen
    _add_less_sure_roles(table, run_columns)
    _choose_run(table, run_columns)
    _check_stated(table)


def _mind_other_meanings(table: Table, found: dict[str, list[str]]) -> None:
    """In machine learning, FID and precision are two measures among others."""
    for name in list(found.get("function", [])):
        if words.squashed(name) == "fid" and any(map(has_fraction, table.sheet.sample(name))):
            found["function"].remove(name)
    if found.get("function") == []:
        del found["function"]
    if [words.squashed(name) for name in found.get("value", [])] == ["precision"]:
        found["value"] = measures_of_classifiers(table) + found["value"]


def measures_of_classifiers(table: Table) -> list[str]:
    """The columns such as accuracy and recall, beside which precision is better the higher it is."""
    return [name for name in table.leftovers if words.squashed(name) in _OF_CLASSIFIERS]


def _joined(table: Table, role: str, parts: list[str]) -> str:
    """A column whose labels are made of several, as in "DE popsize=50". One column stands for itself."""
    if len(parts) == 1:
        return parts[0]
    if role not in STATABLE or role == "dimension":
        raise table.undecided(f"the {role} is one column, and cannot be joined from {listing(parts)}")
    of_the_role = [part for part in parts if role in columns.all_candidates([part], {})]
    cells = pd.DataFrame({part: table.sheet.coded(part) for part in parts})
    ids = groups.ids_of(cells, parts)
    labels = []
    for first, *others in cells.iloc[groups.first_rows(ids)].itertuples(index=False):
        label = first
        for part, cell in zip(parts[1:], others, strict=True):
            if cell:
                label += f"/{cell}" if part in of_the_role else f" {part}={cell}"
        labels.append(label)
    name = "+".join(parts)
    table.sheet.put(name, pd.Series(pd.Categorical(labels)[ids]))
    table.used.update(parts)
    return name


def _holds_numbers(table: Table, column: str) -> bool:
    return any(is_number(cell) or MEAN_AND_SPREAD.fullmatch(cell) for cell in table.sheet.sample(column))


def _one_of(table: Table, role: str, candidates: list[str]) -> str | None:
    """The one column for a role. Where the choice matters, it is the user's."""
    if role == "value" and len(candidates) > 1:  # a column called error can be for messages
        candidates = [name for name in candidates if _holds_numbers(table, name)] or candidates
    if len(candidates) == 1:
        return candidates[0]
    if role in ("algorithm", "function") and _name_the_same_things(table, candidates):
        in_words = [name for name in candidates if not _holds_numbers(table, name)]
        return (in_words or candidates)[0]

    choices = candidates
    if role in ("algorithm", "function", "instance"):
        choices = ["+".join(candidates)]  # either alone would pool what the other tells apart
    remedies = " or ".join(flags("--column", [f"{role}={choice}"]) for choice in choices)
    raise table.undecided(
        f"{listing(candidates)} could each be the {role}; give {remedies} (columns= in Python)"
    )


def _name_the_same_things(table: Table, candidates: list[str]) -> bool:
    """Whether some columns go one to one, as a number and a name do."""
    labels = [table.sheet.coded(name) for name in candidates]
    together = groups.count(groups.group_ids(*labels))
    return all(column.nunique() == together for column in labels)


def _add_less_sure_roles(table: Table, run_columns: list[str]) -> None:
    free = [name for name in table.leftovers if name not in run_columns]
    found = columns.less_sure_candidates(free)
    for role in ("algorithm", "function", "dimension", "evaluations", "run", "value"):
        suitable = [name for name in found.get(role, []) if _suits(table, role, name, run_columns)]
        if role == "run":
            run_columns += suitable
        elif suitable and not table.has(role) and (chosen := _one_of(table, role, suitable)):
            table.roles[role] = chosen


def _suits(table: Table, role: str, column: str, run_columns: list[str]) -> bool:
    """Whether a column's cells and place fit a role, rather than the results of a wide table."""
    sample = table.sheet.sample(column)
    is_long = table.has("algorithm") and table.has("function")
    if role == "algorithm":
        return not all(is_number(cell) or MEAN_AND_SPREAD.fullmatch(cell) for cell in sample)
    if role == "value":
        others = [name for name in table.leftovers if name != column and name not in run_columns]
        stands_alone = all(words.is_outcome(name) or words.is_setting(name) for name in others)
        has_no_result = (
            table.has("algorithm") and "successes" not in table.roles and "best" not in table.roles
        )
        return has_no_result and (is_long or stands_alone) and _holds_numbers(table, column)
    if any(map(has_fraction, sample)):
        return False
    if role == "dimension":
        names = table.sheet.columns
        before = [name for name in names[: names.index(column)] if name in table.leftovers]
        results_before = [
            name
            for name in before
            if name not in run_columns + table.sheet.unnamed
            and not words.is_descriptor(name)
            and not is_size(table.sheet, name)
            and _holds_numbers(table, name)
        ]
        are_dimensions = all(is_number(cell) and cell != "0" for cell in sample)
        return are_dimensions and (is_long or "value" in table.roles or not results_before)
    return role != "evaluations" or all(map(is_number, sample))


def _choose_run(table: Table, candidates: list[str]) -> None:
    """A run's label is made of as many columns as it takes, such as a repetition and a fold."""
    table.harmless.update(candidates)
    if "run" in table.roles:
        return
    sheet = table.sheet
    seeds = [name for name in candidates if not {cell.casefold() for cell in sheet.sample(name)} <= _NO_SEED]
    needed = seeds[:1]
    if len(seeds) > 1:
        known = [table.roles[role] for role in RUN if role in table.roles]
        ids = groups.group_ids(*(sheet.coded(name) for name in known + needed))
        for name in seeds[1:]:
            if groups.splits(ids, sheet.coded(name)):
                needed.append(name)
                ids = groups.group_ids(ids, sheet.coded(name))
    if needed:
        table.roles["run"] = _joined(table, "run", needed)


def _check_stated(table: Table) -> None:
    """A stated label may replace a column's one label, but must not merge several."""
    for role, label in table.stated.items():
        column = table.roles.pop(role, None)
        if column is None:
            continue
        if table.sheet.coded(column).nunique() > 1:
            raise table.undecided(
                f"{column} has several labels, which would all become the {role} {label}; leave the {role} "
                "out of --set and --names (set= and names= in Python)"
            )
        table.harmless.add(column)
