"""IOHprofiler logs with a JSON index (ioh 0.3 and 0.4)."""

import json
import math
from collections import deque
from typing import Any, NamedTuple

import numpy as np

from benchlens.core.errors import InputError
from benchlens.core.notes import Note
from benchlens.core.runs import Run
from benchlens.core.traces import Trace
from benchlens.io.formats import ioh_problems
from benchlens.io.formats.data_file import DataFile, final_target
from benchlens.io.formats.protocol import Candidate, Part, Reading
from benchlens.io.sources import Source
from benchlens.io.text import read_text

_RUN_HEADER = b"evaluations "
_VALUE = b"raw_y"
_ROUNDING = 1e-10  # the data files have ten decimals
_UNLISTED = Note("unlisted-runs", "runs that the index lacks are kept, with the instance 'unknown'")


class _Logged(NamedTuple):
    """A run of the data file, with what the index adds to it."""

    trace: Trace
    instance: str
    evaluations: int


def matches(file: Candidate) -> bool:
    """Whether the file is JSON, with the name or the fields of ioh's index."""
    is_json = file.ending == ".json" or (file.named and file.head.startswith(b"{"))
    return is_json and (b'"function_id"' in file.head or file.source.path.name.startswith("IOHprofiler"))


def read(file: Source, reading: Reading) -> list[Part]:
    """The runs of one index."""
    reading.has_logs = True
    text = read_text(file, reading.notes)
    text = text.replace('"y": inf', '"y": Infinity').replace('"y": -inf', '"y": -Infinity')
    runs = []
    try:
        index = json.loads(text)
        for scenario in index["scenarios"]:  # one for each dimension
            runs += _runs(file, index, scenario, reading)
    except InputError:
        raise
    except json.JSONDecodeError as error:
        place = f"{file}, line {error.lineno}"
        raise InputError(f"{place}: the index is truncated or damaged ({error.msg})") from None
    except KeyError as error:
        raise InputError(f"{file}: the index has no field {error}") from None
    except (TypeError, ValueError, AttributeError, OverflowError, RecursionError) as error:
        raise InputError(f"{file}: a field of the index has the wrong type ({error})") from None
    return [runs]


def _runs(index_file: Source, index: dict[str, Any], scenario: dict[str, Any], reading: Reading) -> list[Run]:
    file = index_file.beside(scenario["path"])
    reading.indexed.add(file.path)
    data = DataFile(file, _RUN_HEADER)
    records = list(scenario["runs"])
    if _VALUE not in data.header.split():
        raise InputError(f"{file}, line 1: has no column {_VALUE.decode()}")
    if len(data) < len(records):
        raise InputError(
            f"{data.last_place()}: ends after {len(data)} runs, but {index_file} lists {len(records)}; "
            "the file is truncated"
        )
    if len(data) > len(records):
        reading.remark(_UNLISTED, file)

    problem = ioh_problems.problem(
        index["function_id"], str(index["function_name"]), str(index.get("suite", ""))
    )
    maximize = index["maximization"]
    dimension = int(scenario["dimension"])
    if not isinstance(maximize, bool) or not 0 <= dimension < 2**31:
        raise InputError(f"{index_file}: maximization must be true or false, and the dimension a count")
    return [
        Run(
            algorithm=str(index["algorithm"]["name"]),
            suite=problem.suite,
            function=problem.function,
            dimension=dimension,
            instance=logged.instance,
            repetition=next(reading.places),
            maximize=maximize,
            times=logged.trace.times,
            values=logged.trace.values,
            evaluations=logged.evaluations,
            final_target=final_target(problem.suite, maximize),
        )
        for logged in _logged_runs(data, records, maximize, index_file)
    ]


def _logged_runs(
    data: DataFile, records: list[dict[str, Any]], maximize: bool, index_file: Source
) -> list[_Logged]:
    """Pair the data file's blocks with the index's records, which can lack some of them."""
    column = data.header.split().index(_VALUE)
    waiting = deque(records)
    logged = []
    for block in range(len(data)):
        trace = data.trace(block, column)
        last_time = trace.times[-1]
        all_the_rest_are_listed = len(waiting) == len(data) - block
        is_listed = all_the_rest_are_listed or (bool(waiting) and _has_best(trace, waiting[0]))
        if not is_listed:
            logged.append(_Logged(trace, "unknown", last_time))
            continue
        record = waiting.popleft()
        best_time = int(record["best"]["evals"])
        best_value = float(record["best"]["y"])
        if best_time > last_time or math.isnan(best_value):
            raise InputError(
                f"{data.last_place()}: run {block + 1} ends before the best value in {index_file}; "
                "the file is truncated"
            )
        exact_trace = _ending_at(trace, best_time, best_value, maximize)
        evaluations = int(max(last_time, np.int64(record["evals"])))  # NumPy refuses a count beyond 64 bits
        logged.append(_Logged(exact_trace, str(record["instance"]), evaluations))
    return logged


def _has_best(trace: Trace, record: dict[str, Any]) -> bool:
    """Whether a trace has a record's best value, at the same evaluation."""
    values_then = trace.values[trace.times == record["best"]["evals"]]
    return bool(np.isclose(values_then, record["best"]["y"], rtol=1e-12, atol=_ROUNDING).any())


def _ending_at(trace: Trace, best_time: int, best_value: float, maximize: bool) -> Trace:
    """A trace up to the index's best value. That one is not rounded, so no earlier value may beat it."""
    is_earlier = trace.times < best_time
    worse_of = np.minimum if maximize else np.maximum
    earlier_values = worse_of(trace.values[is_earlier], best_value)
    return Trace(np.append(trace.times[is_earlier], best_time), np.append(earlier_values, best_value))
