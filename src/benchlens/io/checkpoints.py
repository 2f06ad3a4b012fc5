"""A bare matrix of numbers, as the CEC competitions ask for: a row a checkpoint and a column a run."""

from typing import NamedTuple

import numpy as np

_NEARLY_ALL = 0.98  # of the steps; a few files have a best so far that rises once
_ROWS_IN_CEC_2022 = 17  # 16 checkpoints, and then the evaluations that each run used


class FinalValues(NamedTuple):
    """Each run's last checkpoint, and how it was found, in words."""

    values: np.ndarray
    explanation: str


def final_values(matrix: np.ndarray, *, maximize: bool) -> FinalValues | None:
    """The runs' final values, if the matrix holds a best so far down its columns or along its rows."""
    for steps, step, run in ((matrix, "row", "column"), (matrix.T, "column", "row")):
        remarks = ""
        is_timed = counts_evaluations(steps[:, 0]) or _are_shares_of_the_budget(steps[:, 0])
        if is_timed and steps.shape[1] > 1 and not maximize:
            steps = steps[:, 1:]
            remarks += f"; the first {run} counts evaluations or checkpoints, and is no run"
        if _ends_with_lengths(steps, maximize):
            steps = steps[:-1]
            remarks += f"; the last {step} holds the evaluations used, and is no checkpoint"
        # Two columns are more often a value and a time than a start and an end.
        could_be_steps = step == "row" or len(steps) > 2
        if could_be_steps and improves(steps, maximize=maximize):
            last_seen = len(steps) - 1 - np.argmax(~np.isnan(steps[::-1]), axis=0)
            values = steps[last_seen, np.arange(steps.shape[1])]
            said = f"each {run} is read as a run, and its last checkpoint as its final value{remarks}"
            return FinalValues(values, said)
    return None


def improves(steps: np.ndarray, *, maximize: bool) -> bool:
    """Whether there are several rows, and each is at least as good as the one above."""
    got_worse = steps[1:] < steps[:-1] if maximize else steps[1:] > steps[:-1]
    return len(steps) > 1 and 1 - got_worse.mean() >= _NEARLY_ALL


def counts_evaluations(column: np.ndarray) -> bool:
    """Whether a column is of whole numbers that rise."""
    return len(column) > 2 and _are_whole(column) and bool((np.diff(column) > 0).all())


def _are_shares_of_the_budget(column: np.ndarray) -> bool:
    return len(column) > 2 and column[0] >= 0 and column[-1] == 1 and bool((np.diff(column) > 0).all())


def _are_whole(numbers: np.ndarray) -> bool:
    return bool((np.isfinite(numbers) & (numbers == np.round(numbers))).all())


def _ends_with_lengths(steps: np.ndarray, maximize: bool) -> bool:
    if len(steps) < 3 or not _are_whole(steps[-1]) or (steps[-1] < 1).any():
        return False
    breaks_the_trend = not improves(steps[-2:], maximize=maximize)
    return breaks_the_trend or (len(steps) == _ROWS_IN_CEC_2022 and not _are_whole(steps[-2]))
