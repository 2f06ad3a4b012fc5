"""Runs that did not finish. Whatever number stands beside a crash, it is not a result."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from benchlens.core.errors import listing
from benchlens.io import words
from benchlens.io.dividing import flags
from benchlens.io.sheet import Sheet

_COLUMNS = ("status", "state", "runstatus", "exitstatus", "exit", "exitflag", "outcome", "termination")
_VERDICTS = ("success", "solved", "converged")
_BROKEN = ("crash", "error", "exception", "killed", "abort", "segfault", "memout", "oom", "outofmemory")
# Such a run has a value, the best that it found. But its time is not the time that solving takes.
_UNSOLVED = (
    "timeout",
    "timedout",
    "timelimit",
    "fail",
    "unsolved",
    "diverged",
    "maxiter",
    "maxtime",
    "false",
)


class Failures(NamedTuple):
    """The rows that count as the worst result, the column that says so, and a message for the user."""

    marked: np.ndarray
    column: str
    message: str


def failures(
    sheet: Sheet, among: Collection[str], *, values_are_times: bool, good: Collection[str] = ()
) -> Failures | None:
    """The failed runs, according to one of the columns ``among``; None if there are none.

    Where the file lists its ``good`` states, every other one is a failure.
    """
    names = _COLUMNS + _VERDICTS if values_are_times else _COLUMNS
    bad_starts = _BROKEN + _UNSOLVED if values_are_times else _BROKEN
    for column in among:
        if words.squashed(column) not in names:
            continue
        states = sheet.coded(column)
        bad = [state for state in states.unique() if words.squashed(state).startswith(bad_starts)]
        if good:
            bad = [state for state in states.unique() if state not in good]
        elif words.squashed(column) in _VERDICTS:
            bad += [state for state in states.unique() if state.casefold() in ("0", "no")]
        if bad:
            marked = states.isin(bad).to_numpy()
            message = (
                f"runs whose {column} is {listing(bad)} count as worse than any other; to take their values "
                f"as they stand, give {flags('--ignore', [column])} (ignore= in Python)"
            )
            return Failures(marked, column, message)
    return None
