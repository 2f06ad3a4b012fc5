"""A row that is one run, with a column for each of its steps: Iter1, Iter2, Iter3."""

import re

import numpy as np

from benchlens.io import checkpoints
from benchlens.io.dividing import flags, is_counter
from benchlens.io.formats.table.context import Table

_STEP = re.compile(r"(?:iter|iteration|gen|generation|epoch|step|fes?|evals?)[ ._#=-]*(\d+)", re.IGNORECASE)
_ENOUGH_STEPS = 5  # so many runs fall into order by chance once in 120 times


def take_the_last(table: Table) -> None:
    """Make the last step the value. Columns with bare numbers may be runs, so for those the user decides."""
    if "value" in table.roles or not table.has("algorithm"):
        return
    numbers = {name: int(found[1]) for name in table.leftovers if (found := _STEP.fullmatch(name))}
    if len(numbers) > 1:
        last = max(numbers, key=numbers.__getitem__)
        table.roles["value"] = last
        table.used.update(numbers)
        table.remark("last-checkpoint", f"each row is read as a run, and {last} as its final value")
    elif table.has("function") and table.options.layout is None:
        _refuse_bare_checkpoints(table, [name for name in table.leftovers if name.isdecimal()])


def _refuse_bare_checkpoints(table: Table, names: list[str]) -> None:
    is_too_few = len(names) < (_ENOUGH_STEPS if is_counter(names) else 2)
    if is_too_few or table.sheet.has_sign(names, "/o") or "target" in table.roles:
        return
    table.sheet.numeric = names
    steps = table.sheet.numbers(names).to_numpy().reshape(len(names), -1)
    go_one_way = any(checkpoints.improves(steps, maximize=maximize) for maximize in (False, True))
    if go_one_way and np.any(steps[0] != steps[-1]):
        raise table.undecided(
            f"the columns {names[0]} to {names[-1]} could be budgets or runs, since each row goes one way; "
            f"choose a budget with {flags('--column', [f'value={names[-1]}'])} (columns= in Python), or if "
            "each is a run, give --layout values (layout= in Python)"
        )
