"""The runs of one data file of ioh, paired with the records that its JSON index has of them."""

import math
import re
from collections import deque
from typing import Any, NamedTuple

import numpy as np

from benchlens.core.errors import InputError, listing
from benchlens.core.notes import Note
from benchlens.core.traces import Trace
from benchlens.io.formats.data_file import DataFile, defined_part
from benchlens.io.formats.log import AGAINST_DIRECTION, UNDEFINED_VALUES
from benchlens.io.formats.protocol import Reading
from benchlens.io.options import Undecided
from benchlens.io.sources import Source

_RUN_HEADER = b"evaluations "
_VALUE = "raw_y"
_PENALTIES = ("penalty", "violation")
_FURTHER_OBJECTIVE = re.compile(r"(f|y|raw_y|obj|objective|fitness)_?[2-9]", re.IGNORECASE)
_ROUNDING = 1e-10  # the data files have ten decimals
_TELLING_STEPS = 3  # so many steps for the worse in a row, and none for the better, are no accident

_UNLISTED = Note("unlisted-runs", "runs that the index lacks are kept, with the instance 'unknown'")
_CORRECT_IT = 'if the direction is wrong, correct "maximization" in the index'
_BEATS_THE_BEST = Note(
    AGAINST_DIRECTION,
    "values that beat the index's best are left out. Either their points broke a constraint or a bound, "
    "whose penalty raw_y lacks, so that other values can be too good as well; or the trace runs against its "
    f"stated direction; {_CORRECT_IT}",
)
_ONLY_WORSENS = Note(
    AGAINST_DIRECTION, f"the values only get worse, against their stated direction; {_CORRECT_IT}"
)
_PENALISED = Note(
    "penalised-values",
    "some points broke a constraint, and raw_y can lack their penalty, so they may count as successes; "
    "add the penalty in the function itself",
)


class Logged(NamedTuple):
    """A run of the data file, and the index's ``record`` of it, which is empty if there is none."""

    trace: Trace
    evaluations: int
    record: dict[str, Any]


class RunFile:
    """A data file. ``columns`` has the names in its header."""

    def __init__(self, file: Source, index_file: Source, maximize: bool, reading: Reading) -> None:
        self._data = DataFile(file, _RUN_HEADER)
        self._index_file = index_file
        self._maximize = maximize
        self._sign = -1.0 if maximize else 1.0  # turns values into losses
        self._reading = reading
        self.columns = self._data.header.decode(errors="replace").split()
        if _VALUE not in self.columns:
            raise InputError(f"{file}, line 1: has no column {_VALUE}")
        self._require_one_objective()

    def _require_one_objective(self) -> None:
        ignored = {name.casefold() for name in self._reading.options.ignore}
        further = [name for name in self.columns if _FURTHER_OBJECTIVE.fullmatch(name)]
        if further := [name for name in further if name.casefold() not in ignored]:
            flags = " ".join(f"--ignore {name}" for name in further)
            raise Undecided(
                f"{self._data.source}, line 1: the log is multi-objective, with {listing(further)} beside "
                f"{_VALUE}, and benchlens handles one objective; to read {_VALUE} alone, give {flags} "
                "(ignore= in Python)"
            )

    def runs(self, records: list[dict[str, Any]]) -> list[Logged]:
        """Pair the file's blocks with the index's records, which can lack some of them."""
        data = self._data
        if len(data) < len(records):
            raise InputError(
                f"{data.last_place()}: ends after {len(data)} runs, but {self._index_file} lists "
                f"{len(records)}; the file is truncated"
            )
        column = self.columns.index(_VALUE)
        traces = [data.trace(block, column) for block in range(len(data))]
        waiting = deque(records)
        logged = []
        for block, trace in enumerate(traces):
            defined = defined_part(trace, self._maximize)
            if defined is not trace:
                self._remark(UNDEFINED_VALUES)
            last_time = int(trace.times[-1])
            all_the_rest_are_listed = len(waiting) == len(data) - block
            if all_the_rest_are_listed or (waiting and _has_best(trace, waiting[0])):
                logged.append(self._listed(block, defined, last_time, waiting.popleft()))
            else:
                self._remark(_UNLISTED)
                logged.append(Logged(defined, last_time, {}))
        if self._only_worsens(traces):
            self._remark(_ONLY_WORSENS)
        if self._has_penalties():
            self._remark(_PENALISED)
        return logged

    def _remark(self, note: Note) -> None:
        self._reading.remark(note, self._data.source)

    def _listed(self, block: int, trace: Trace, last_time: int, record: dict[str, Any]) -> Logged:
        best_time = int(record["best"]["evals"])
        best_value = float(record["best"]["y"])
        if best_time > last_time:
            raise InputError(
                f"{self._data.last_place()}: run {block + 1} ends before the best value in "
                f"{self._index_file}; the file is truncated"
            )
        evaluations = max(last_time, int(np.int64(record["evals"])))  # NumPy refuses a count beyond 64 bits
        if not math.isnan(best_value):
            trace = self._ending_at(trace, best_time, best_value)
        return Logged(trace, evaluations, record)

    def _ending_at(self, trace: Trace, best_time: int, best_value: float) -> Trace:
        """A trace up to the index's best value. That one is not rounded, so no earlier value may beat it."""
        losses = self._sign * trace.values
        least_loss = self._sign * best_value
        # Some versions of ioh give the index six digits only.
        rounding = _ROUNDING + 1e-5 * abs(best_value) if math.isfinite(best_value) else 0
        beats_the_best = losses < least_loss - rounding
        if beats_the_best.any():
            self._remark(_BEATS_THE_BEST)
        kept = (trace.times < best_time) & ~beats_the_best
        earlier_values = self._sign * np.maximum(losses[kept], least_loss)
        times = np.concatenate([trace.times[kept], [best_time]])
        return Trace(times, np.concatenate([earlier_values, [best_value]]))

    def _only_worsens(self, traces: list[Trace]) -> bool:
        most_steps = 0
        for trace in traces:
            losses = self._sign * trace.values
            if (losses[1:] < losses[:-1]).any():
                return False
            most_steps = max(most_steps, int((losses[1:] > losses[:-1]).sum()))
        return most_steps >= _TELLING_STEPS

    def _has_penalties(self) -> bool:
        columns = [self.columns.index(name) for name in _PENALTIES if name in self.columns]
        blocks = range(len(self._data))
        return any(self._data.trace(block, column).values.any() for column in columns for block in blocks)


def _has_best(trace: Trace, record: dict[str, Any]) -> bool:
    """Whether a trace has a record's best value, at the same evaluation."""
    values_then = trace.values[trace.times == record["best"]["evals"]]
    best_value = record["best"]["y"]
    if math.isinf(best_value):  # the data file has None for it, as for any infinity
        return bool((~np.isfinite(values_then)).any() and trace.times[-1] == record["evals"])
    return bool(np.isclose(values_then, best_value, rtol=1e-12, atol=_ROUNDING).any())
