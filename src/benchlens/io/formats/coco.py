"""COCO's logs of the single-objective suites, in the old layout and the new."""

import math
import re

import numpy as np

from benchlens.core.errors import InputError
from benchlens.core.notes import Note
from benchlens.core.runs import Run
from benchlens.core.traces import Trace
from benchlens.io.formats import info
from benchlens.io.formats.data_file import BBOB_FINAL_TARGET, DataFile, Points, defined_part
from benchlens.io.formats.log import AGAINST_DIRECTION, UNDEFINED_VALUES, Entry
from benchlens.io.formats.protocol import Reading
from benchlens.io.sources import Source

_RUN_HEADER = b"%"
_PRECISION = 2  # the column of the best precision so far, in both layouts
_NOISY_FUNCTIONS = frozenset(str(number) for number in range(101, 131))
_REFERENCE_HEADER = re.compile(rb"(?:%[^\n]*\n){0,5}?%[^\n]*algorithm type = best")
_ROUND_TARGETS = frozenset(float(f"1e{power}") for power in range(-8, 9))

_NO_TDAT = Note(
    "no-tdat", "with no .tdat file, run lengths come from the index, and values lag between targets"
)
_RISING = Note(
    AGAINST_DIRECTION,
    "COCO's values are minimised, but here the best so far only rises; negate the values of a maximiser",
)


def read_runs(file: Source, content: bytes, batches: list[info.Batch], reading: Reading) -> list[Entry]:
    """The runs in one data file, which the ``batches`` of an index list."""
    data = DataFile(file, _RUN_HEADER, content)
    if data.starts_with(_REFERENCE_HEADER):
        raise InputError(
            f"{data.source}: is COCO's artificial best algorithm, whose rows are expected running times and "
            "not runs; give the archives of the algorithms themselves"
        )
    fields = batches[0].fields
    logged_runs = info.logged_runs(data, batches, reading)
    timed = _timed_file(data, logged_runs, reading)
    constrained = _counts_constraints(data, fields)

    suite = _suite(fields)
    entries = []
    rises = []
    for logged in logged_runs:
        at_targets = data.points(logged.block, _PRECISION, with_repeats=False, adding_next=constrained)
        rises.append(at_targets.values[-1] > at_targets.values[0])
        at_budgets = Points([], [])
        if timed is not None and not timed.is_empty(logged.block):
            at_budgets = timed.points(logged.block, _PRECISION, with_repeats=False, adding_next=constrained)
        trace = _merged(at_targets, at_budgets)
        length = max(trace.times[-1], logged.evaluations) if timed is None else trace.times[-1]
        if any(map(math.isnan, at_targets.values + at_budgets.values)):
            reading.remark(UNDEFINED_VALUES, data.source)
            trace = defined_part(trace, maximize=False)
        run = Run(
            algorithm=logged.fields["algId"],
            suite=suite,
            function=logged.fields["funcId"],
            dimension=int(logged.fields["DIM"]),
            instance=logged.instance,
            repetition=next(reading.places),
            times=trace.times,
            values=trace.values,
            evaluations=length,
            final_target=BBOB_FINAL_TARGET,
        )
        entries.append(Entry(run, logged.attributes, {}))
    if rises and all(rises):
        reading.remark(_RISING, data.source)
    return entries


def _suite(fields: dict[str, str]) -> str:
    """Old logs name no suite. There were two then, whose functions have different numbers."""
    return fields.get("suite") or ("bbob-noisy" if fields["funcId"] in _NOISY_FUNCTIONS else "bbob")


def _counts_constraints(data: DataFile, fields: dict[str, str]) -> bool:
    """Whether the second column counts constraint evaluations, which cocopp adds to the running time."""
    has_new_layout = fields.get("data_format", "").startswith("bbob-new")
    return b"g evaluations" in data.header or (has_new_layout and "constrained" in _suite(fields))


def _timed_file(data: DataFile, logged_runs: list[info.Logged], reading: Reading) -> DataFile | None:
    """The ``.tdat`` file, which has the values at fixed budgets, and goes on to each run's end."""
    shown = data.source.shown.removesuffix("dat") + "tdat"
    file = reading.files.get(shown)
    if file is None:  # the source can be the index alone
        file = Source(data.source.path.with_suffix(".tdat"), shown)
        if not file.path.is_file():
            reading.remark(_NO_TDAT, data.source)
            return None
    timed = DataFile(file, _RUN_HEADER)
    if any(logged.block >= len(timed) for logged in logged_runs):
        raise InputError(
            f"{timed.last_place()}: ends after {len(timed)} of {len(data)} runs; the file is truncated"
        )
    return timed


def _merged(at_targets: Points, at_budgets: Points) -> Trace:
    """The rows of both files in one trace, which hits COCO's targets when the ``.dat`` file says so.

    A ``.tdat`` value can be printed as 10 exactly when the logger did not find it below 10. So such a value
    is raised to the next float. Where the target was hit, the ``.dat`` file has a row that says so.
    """
    timed_values = at_budgets.values
    if not _ROUND_TARGETS.isdisjoint(timed_values):
        timed_values = [math.nextafter(v, math.inf) if v in _ROUND_TARGETS else v for v in timed_values]
    times = np.array(at_targets.times + at_budgets.times, dtype=float).astype(np.int64)
    values = np.array(at_targets.values + timed_values, dtype=float)
    order = times.argsort(kind="stable")
    return Trace(times[order], values[order])
