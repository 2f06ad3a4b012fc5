"""From loose runs to a table and flat traces: checked, labelled, and in an order of their own."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchlens.core.errors import InputError
from benchlens.core.labels import as_label, natural_order, problem_labels
from benchlens.core.run import Run, checked_point, checked_trace
from benchlens.core.traces import Traces

#: Runs that agree in these columns are repetitions of each other.
INSTANCE = ["algorithm", "suite", "function", "dimension", "instance"]
TYPES = {
    "algorithm": "str",
    "suite": "str",
    "function": "str",
    "dimension": "int64",
    "instance": "str",
    "repetition": "int64",
    "maximize": "bool",
    "evaluations": "int64",
    "final_target": "float64",
    "traced": "bool",
}
#: What only benchlens's own runner records, with what stands in for it elsewhere.
DETAILS = {"best_point": None, "outside": 0, "undefined": 0}


class Packed(NamedTuple):
    """Valid runs in order. The columns are those of ``TYPES`` and ``DETAILS``, ``label`` and ``problem``."""

    rows: pd.DataFrame
    traces: Traces


def pack(runs: Iterable[Run], labelled_in_full: Collection[str] = ()) -> Packed:
    """Check the runs, sort them, and number the repetitions."""
    records = []
    traces = []
    for run in runs:
        trace, length = checked_trace(run)
        traces.append(trace)
        records.append(_record(run, length))
    if not records:
        raise InputError("there are no runs")
    return _in_order(pd.DataFrame(records), Traces.of(traces), labelled_in_full)


def pack_steps(about: pd.DataFrame, steps: np.ndarray, times: np.ndarray, values: np.ndarray) -> Packed:
    """The same for runs that are laid end to end already, each forwards in time and with no NaN.

    ``about`` has a row for each run, and ``steps`` its number of times and values. A run is at least as long
    as its last time, whatever ``about.evaluations`` says.
    """
    ends = np.cumsum(steps)
    lengths = np.maximum(about.evaluations, times[ends - 1].astype(np.int64))
    rows = about.assign(repetition=0, evaluations=lengths, **DETAILS)[[*TYPES, *DETAILS, "label"]]

    starts = ends - steps
    is_maximised = about.maximize.to_numpy()
    improves = np.ones(len(values), dtype=bool)
    improves[1:] = values[1:] != values[:-1]
    improves[starts] = True
    # That will do for a best so far. A run of current values, which also get worse, needs its own pass.
    worsens = improves.copy()
    worsens[1:] &= (values[1:] > values[:-1]) != np.repeat(is_maximised, steps)[1:]
    worsens[starts] = False
    for run in np.flatnonzero(np.logical_or.reduceat(worsens, starts)).tolist():
        start, end = starts[run], ends[run]
        best_so_far = (np.maximum if is_maximised[run] else np.minimum).accumulate(values[start:end])
        improves[start + 1 : end] = best_so_far[1:] != best_so_far[:-1]
    if not improves.all():
        steps = np.add.reduceat(improves, starts, dtype=np.int64)
        times, values = times[improves], values[improves]
    return _in_order(rows, Traces(steps, times.astype(np.int64, copy=False), values), ())


def _in_order(rows: pd.DataFrame, traces: Traces, labelled_in_full: Collection[str]) -> Packed:
    rows = rows.astype(TYPES | {"label": "str"})
    _check_together(rows)

    by_identity = [*INSTANCE, "label", "repetition"]
    lots = _lots(rows, traces, tied=rows.duplicated(by_identity, keep=False))
    order = natural_order(rows.assign(lot=lots), [*by_identity, "lot"])
    rows = rows.iloc[order].reset_index(drop=True)
    rows["repetition"] = rows.groupby(INSTANCE).cumcount()
    rows["problem"] = problem_labels(rows.suite, rows.function, labelled_in_full)
    return Packed(rows, traces.take(order))


def _record(run: Run, length: int) -> dict[str, object]:
    return {
        "algorithm": as_label(run.algorithm),
        "suite": as_label(run.suite),
        "function": as_label(run.function),
        "dimension": run.dimension,
        "instance": as_label(run.instance),
        "repetition": run.repetition,
        "maximize": run.maximize,
        "evaluations": length,
        "final_target": run.final_target,
        "traced": run.traced,
        "best_point": checked_point(run),
        "outside": run.outside,
        "undefined": run.undefined,
        "label": as_label(run.label),
    }


def _check_together(rows: pd.DataFrame) -> None:
    if (rows.dimension < 0).any():
        raise InputError(f"a run has the negative dimension {rows.dimension.min()}")
    directions = rows.groupby(["suite", "function"]).maximize.nunique()
    if (directions > 1).any():
        _, function = directions.idxmax()
        raise InputError(f"function {function} is minimised in some runs, maximised in others")


def _lots(rows: pd.DataFrame, traces: Traces, tied: pd.Series) -> np.ndarray:
    """A number that orders the runs which neither a label nor a place in a log tells apart.

    The order of the input must not decide, and nor may merit, or "the first half of the runs" would be
    the better half. So each draws a lot: a hash of all that it holds. Equal runs draw different lots.
    """
    lots = np.zeros(len(rows), dtype=np.uint64)
    copies: Counter[bytes] = Counter()
    descriptions = rows.loc[tied, [*TYPES, "label"]].to_numpy().tolist()
    for position, description in zip(np.flatnonzero(tied).tolist(), descriptions, strict=True):
        trace = traces[position]
        content = ascii(description).encode() + trace.times.tobytes() + trace.values.tobytes()
        copies[content] += 1
        digest = hashlib.blake2b(content + copies[content].to_bytes(8), digest_size=8).digest()
        lots[position] = int.from_bytes(digest)
    return lots
