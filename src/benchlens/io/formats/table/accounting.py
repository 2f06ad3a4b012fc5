"""Every column is accounted for: it is used, or it is named, or it stops the reading."""

import pandas as pd

from benchlens.core.errors import listing
from benchlens.core.notes import UNUSED_COLUMNS
from benchlens.io import dividing, groups, words
from benchlens.io.dividing import Structure, flags
from benchlens.io.formats.table.context import CELL, RUN, LongTable, Table
from benchlens.io.options import Undecided

_SIZES = ("n", "size", "problemsize")


def account_for_columns(table: Table, found: LongTable) -> None:
    """Stop at columns that divide a cell's rows, and name the others that are not used."""
    sheet = table.sheet
    leftovers = [name for name in table.leftovers if not dividing.is_row_number(sheet, name)]
    suspects = [
        name for name in leftovers if name not in table.harmless and dividing.could_divide(sheet, name)
    ]
    rows_are_cells = found.layout in ("counts", "summaries")
    if rows_are_cells:  # such a row stands for all the instances and runs of its cell
        suspects += [table.roles[role] for role in ("instance", "run", "evaluations") if role in table.roles]
    if suspects:
        structure = _structure(found, rows_are_cells)
        if columns := [name for name in suspects if dividing.divides(sheet, name, structure)]:
            raise _not_pooled(table, found.about, columns, structure)

    gives_the_length = table.budget_column if found.layout in (None, "values") else None
    unused = [
        name for name in leftovers if name not in table.narrowed | table.idle and name != gives_the_length
    ]
    if unnamed := [name for name in unused if name in sheet.unnamed]:
        table.remark("unnamed-column", f"{listing(unnamed)} has no name, and is not read")
    if named := [name for name in unused if name not in unnamed]:
        table.remark(UNUSED_COLUMNS, dividing.not_used(named))


def _structure(found: LongTable, rows_are_cells: bool) -> Structure:
    about = found.about
    cell = [*CELL, "target"] if found.layout in ("counts", "pass-fail") else CELL
    cells = groups.ids_of(about, cell)
    if rows_are_cells:
        return Structure(cells, keys=groups.ids_of(about, [*cell, "statistic"]))
    runs = groups.ids_of(about, [*cell, *RUN])
    has_labels = "run" in found.rows
    has_steps = "evaluations" in about and found.layout != "values" and groups.splits(runs, about.evaluations)
    if has_steps and (has_labels or found.layout == "traces" or _has_shared_steps(about)):
        return Structure(cells, keys=groups.group_ids(runs, about.evaluations), runs=runs)
    return Structure(cells, keys=runs if has_labels else None)


def _has_shared_steps(about: pd.DataFrame) -> bool:
    """Whether the evaluations are checkpoints that recur, and not the length of each run."""
    return bool(about.evaluations.nunique() <= len(about) / 2)


def _not_pooled(table: Table, about: pd.DataFrame, columns: list[str], structure: Structure) -> Undecided:
    sheet = table.sheet
    remedies = [f"choose one group with {dividing.choose_one_group(sheet, columns)} (where= in Python)"]
    apart = [
        flags("--column", [f"{role}={'+'.join([table.roles[role], *columns])}"])
        for role in ("algorithm", "function")
        if role in table.roles
    ]
    [first, *others] = columns
    is_a_size = words.squashed(first) in _SIZES and all(cell.isdecimal() for cell in sheet.sample(first))
    if is_a_size and not others and not table.has("dimension"):
        apart.insert(0, flags("--column", [f"dimension={first}"]))
    if apart:
        remedies.append(f"keep the groups apart with {' or '.join(apart)} (columns= in Python)")
    can_be_pooled = structure.keys is None or groups.count(structure.keys) == len(sheet)
    runs = structure.runs
    if can_be_pooled and runs is not None and all(groups.splits(runs, sheet.coded(name)) for name in columns):
        # A choice of rows would then cut each run short, and so it must not be the first advice.
        as_it_goes = f"if it changes as a run goes, give {flags('--ignore', columns)} (ignore= in Python)"
        remedies.insert(0, as_it_goes)
    elif can_be_pooled:
        remedies.append(f"pool them with {flags('--ignore', columns)} (ignore= in Python)")

    these = listing(dividing.described(sheet, name) for name in columns)
    verb = "divide" if others else "divides"
    same = " and ".join(role for role in ("algorithm", "function") if role in about)
    advice = "; or ".join(remedies)
    return table.undecided(
        f"{these} {verb} the rows of one {same or 'cell'} into unlike groups, which are not pooled. "
        f"{advice[0].upper()}{advice[1:]}"
    )


def settings(table: Table) -> dict[str, str]:
    """The settings that all of a table's rows share. Another file may have other ones."""
    shared = {}
    for name in table.leftovers:
        if words.is_setting(name) and len(levels := table.sheet.coded(name).unique()) == 1:
            shared[name] = levels[0]
    return shared
