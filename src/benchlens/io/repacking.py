"""Runs that are valid already, joined or relabelled without going through them one by one."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchlens.core.labels import natural_order, problem_labels
from benchlens.core.packing import DETAILS, INSTANCE, TYPES, Packed
from benchlens.core.run import Run
from benchlens.core.runs import Runs
from benchlens.core.traces import Traces

_IDENTITY = [*INSTANCE, "label", "repetition"]


def unpacked(runs: Runs) -> Packed:
    """The runs' rows, which may be changed, and their traces."""
    rows = runs.table[list(TYPES)].join(runs.details[list(DETAILS)])
    return Packed(rows.assign(label=runs.identity.label), runs.traces)


def repacked(parts: list[Packed]) -> Runs:
    """The runs of all the parts, as ``Runs`` would order, number and label them."""
    rows = pd.concat([part.rows for part in parts], ignore_index=True).astype(TYPES | {"label": "str"})
    traces = Traces(
        np.concatenate([part.traces.lengths for part in parts]),
        np.concatenate([part.traces.times for part in parts]),
        np.concatenate([part.traces.values for part in parts]),
    )
    has_ties = rows.duplicated(_IDENTITY).any()
    has_both_directions = rows.groupby(["suite", "function"]).maximize.nunique().max() > 1
    if has_ties or has_both_directions:  # Runs draws lots for the first, and refuses the second
        return Runs(_one_by_one(rows, traces))

    order = natural_order(rows, _IDENTITY)
    rows = rows.iloc[order].reset_index(drop=True)
    rows["repetition"] = rows.groupby(INSTANCE).cumcount()
    rows["problem"] = problem_labels(rows.suite, rows.function)
    return Runs(Packed(rows, traces.take(order)))


def _one_by_one(rows: pd.DataFrame, traces: Traces) -> Iterator[Run]:
    for position, row in enumerate(rows.to_dict("records")):
        trace = traces[position]
        yield Run(**row, times=trace.times, values=trace.values)
