"""pycma's own log. Its ``fit.dat`` has the best value of each iteration, but does not name the function."""

import numpy as np

from benchlens.core.errors import InputError
from benchlens.core.notes import Note
from benchlens.core.runs import Run
from benchlens.core.traces import Trace
from benchlens.io.formats.data_file import DataFile, defined_part
from benchlens.io.formats.log import Entry, Log
from benchlens.io.formats.protocol import Part, Reading
from benchlens.io.options import Undecided
from benchlens.io.sources import Source

#: How each of pycma's files starts.
HEADER = b'% # columns="iter'
_EVALUATIONS = 1
_BEST_EVER = 4
_NAME_THE_FUNCTION = (
    "name it with --set function=NAME, or take it from the path with --names (set= and names= in Python)"
)
_NO_FUNCTION = Note("pycma-log", f"pycma's log is not read, as it names no function; {_NAME_THE_FUNCTION}")


def read(file: Source, reading: Reading) -> list[Part]:
    """The run in a ``fit.dat``, with its restarts. pycma's other files describe the search, and give none."""
    data_has_values = b"bestever" in file.head()
    if not data_has_values:
        reading.refusals.append(InputError(f"{file}: is pycma's own log; its values are in fit.dat"))
        return []
    stated = reading.stated(file)
    if stated is None:
        reading.unfit.append(file)
        return []
    if "function" not in stated:
        reading.remark(_NO_FUNCTION, file)
        refusal = Undecided(f"{file}: is pycma's own log, which names no function; {_NAME_THE_FUNCTION}")
        reading.refusals.insert(0, refusal)
        return []

    data = DataFile(file, b"%")
    entries = []
    for trace in _runs(data):
        defined = defined_part(trace, maximize=False)
        run = Run(
            algorithm="pycma",
            function=stated["function"],
            repetition=next(reading.places),
            times=defined.times,
            values=defined.values,
            evaluations=trace.times[-1],
        )
        entries.append(Entry(run, {}, {}))
    return [Log(entries, reading.folder_of(file))]


def _runs(data: DataFile) -> list[Trace]:
    """A restart goes on counting evaluations, even below a new header. A new run counts from the start."""
    runs: list[Trace] = []
    for block in range(len(data)):
        if data.is_empty(block):
            continue
        trace = data.trace(block, _BEST_EVER, _EVALUATIONS)
        if runs and trace.times[0] > runs[-1].times[-1]:
            earlier = runs.pop()
            trace = Trace(np.append(earlier.times, trace.times), np.append(earlier.values, trace.values))
        runs.append(trace)
    return runs
