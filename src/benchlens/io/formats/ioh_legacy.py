"""IOHprofiler logs with an ``.info`` index."""

import re

from benchlens.core.errors import InputError
from benchlens.core.notes import Note
from benchlens.core.runs import Run
from benchlens.core.traces import Trace
from benchlens.io.formats import info
from benchlens.io.formats.data_file import DataFile, defined_part, final_target
from benchlens.io.formats.log import AGAINST_DIRECTION, UNDEFINED_VALUES, Entry
from benchlens.io.formats.protocol import Reading
from benchlens.io.options import Undecided
from benchlens.io.sources import Source

_RUN_HEADER = b'"function evaluation"'
_BEST_SO_FAR = b"best-so-far f(x)"
_SUITE_IS_MAXIMISED = {"pbo": True, "bbob": False}
_FLAGS = {"T": True, "1": True, "F": False, "0": False}
_AGAINST_THE_FLAG = Note(
    AGAINST_DIRECTION,
    "the best so far moves against the index's maximization flag, so the direction is taken from the runs",
)


def is_data_file(content: bytes) -> bool:
    """Whether a data file quotes its columns' names, as COCO's never do."""
    return content[:8].lstrip().startswith(b'"')


def read_runs(file: Source, content: bytes, batches: list[info.Batch], reading: Reading) -> list[Entry]:
    """The runs in one data file, which the ``batches`` of an index list."""
    data = DataFile(file, _RUN_HEADER, content)
    columns = re.findall(rb'"([^"]*)"', data.header)
    if _BEST_SO_FAR not in columns:
        raise InputError(f'{file}, line 1: has no column "{_BEST_SO_FAR.decode()}"')
    logged_runs = info.logged_runs(data, batches, reading)
    traces = [data.trace(logged.block, columns.index(_BEST_SO_FAR)) for logged in logged_runs]

    fields = {name.lower(): value for name, value in batches[0].fields.items()}
    suite = fields.get("suite", "").lower()
    maximize = _direction(file, traces, fields.get("maximization", ""), suite, reading)
    entries = []
    for logged, trace in zip(logged_runs, traces, strict=True):
        defined = defined_part(trace, maximize)
        if defined is not trace:
            reading.remark(UNDEFINED_VALUES, file)
        run = Run(
            algorithm=logged.fields["algId"],
            suite=suite,
            function=logged.fields["funcId"],
            dimension=int(logged.fields["DIM"]),
            instance=logged.instance,
            repetition=next(reading.places),
            maximize=maximize,
            times=defined.times,
            values=defined.values,
            evaluations=max(trace.times[-1], logged.evaluations),
            final_target=final_target(suite, maximize),
        )
        entries.append(Entry(run, logged.attributes, {}))
    return entries


def _direction(file: Source, traces: list[Trace], flag: str, suite: str, reading: Reading) -> bool:
    """Whether higher is better, from the first that says: the runs, the index, the suite, the user."""
    stated = _FLAGS.get(flag[:1].upper())
    rising = sum(trace.values[-1] > trace.values[0] for trace in traces)
    falling = sum(trace.values[-1] < trace.values[0] for trace in traces)
    if rising != falling:
        shown = bool(rising > falling)
        if stated not in (None, shown):
            reading.remark(_AGAINST_THE_FLAG, file)
        return shown
    for maximize in (stated, _SUITE_IS_MAXIMISED.get(suite), reading.options.maximize):
        if maximize is not None:
            return maximize
    raise Undecided(
        f"{file}: no run improves, so its direction is unknown; "
        "give --maximize or --minimize (maximize= in Python)"
    )
