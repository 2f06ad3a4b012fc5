"""IOHprofiler logs with a JSON index (ioh 0.3 and 0.4)."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from benchlens.core.errors import InputError
from benchlens.core.labels import as_label
from benchlens.core.runs import Run
from benchlens.io.formats import ioh_index, ioh_problems
from benchlens.io.formats.data_file import final_target
from benchlens.io.formats.ioh_runs import RunFile
from benchlens.io.formats.log import INFO, Entry, Log
from benchlens.io.formats.protocol import Candidate, Part, Reading
from benchlens.io.sources import Source
from benchlens.io.text import read_text

_DEFAULT_INFO = "algorithm_info"
_USUAL_RUN_FIELDS = ("instance", "evals", "best")


class _Experiment(NamedTuple):
    """What an index says of all its runs."""

    algorithm: str
    attributes: dict[str, str]
    problem: ioh_problems.Problem
    maximize: bool


def matches(file: Candidate) -> bool:
    """Whether the file is JSON, with the name or the fields of ioh's index."""
    is_json = file.ending == ".json" or (file.named and file.head.startswith(b"{"))
    return is_json and (b'"function_id"' in file.head or file.source.path.name.startswith("IOHprofiler"))


def read(file: Source, reading: Reading) -> list[Part]:
    """The runs of one index."""
    reading.has_logs = True
    text = read_text(file, reading.notes, reading.options.encoding)
    with _blaming_the_index(file):
        index = ioh_index.parse(text)
        experiment = _experiment(file, index)
        scenarios = list(index["scenarios"])  # one for each dimension

    entries: list[Entry] = []
    columns: list[str] = []
    for scenario in scenarios:
        with reading.collecting_damage(), _blaming_the_index(file):
            data_file = reading.beside(file, scenario["path"])
            reading.indexed.add(data_file.path)
            run_file = RunFile(data_file, file, experiment.maximize, reading)
            entries += _entries(file, experiment, scenario, run_file, reading)
            columns += run_file.columns
    return [Log(entries, reading.folder_of(file), tuple(dict.fromkeys(columns)))]


@contextmanager
def _blaming_the_index(file: Source) -> Iterator[None]:
    """Turn what goes wrong with the index's content into an error that names the file."""
    try:
        yield
    except InputError:
        raise
    except json.JSONDecodeError as error:
        place = f"{file}, line {error.lineno}"
        raise InputError(f"{place}: the index is truncated or damaged ({error.msg})") from None
    except KeyError as error:
        raise InputError(f"{file}: the index has no field {error}") from None
    except UnicodeEncodeError as error:
        raise InputError(f"{file}: {error.object!a} is not valid text; the index is damaged") from None
    except (TypeError, ValueError, AttributeError, OverflowError, RecursionError) as error:
        raise InputError(f"{file}: a field of the index has the wrong type ({error})") from None


def _text(value: object) -> str:
    """A field as a label. JSON can spell half of a character, which fails here and not when it is stored."""
    return as_label(value).encode().decode()


def _experiment(file: Source, index: dict[str, Any]) -> _Experiment:
    problem = ioh_problems.problem(
        index["function_id"], _text(index["function_name"]), _text(index.get("suite", ""))
    )
    maximize = index["maximization"]
    if not isinstance(maximize, bool):
        raise InputError(f"{file}: maximization must be true or false")
    if problem.suite == ioh_problems.CEC2013:
        maximize = False
    return _Experiment(_text(index["algorithm"]["name"]), _attributes(index), problem, maximize)


def _attributes(index: dict[str, Any]) -> dict[str, str]:
    listed = index.get("experiment_attributes") or []
    if isinstance(listed, dict):
        listed = [listed]
    attributes = {_text(name): _text(value) for pair in listed for name, value in pair.items()}
    info = _text(index["algorithm"].get("info", ""))
    if info not in ("", _DEFAULT_INFO):
        attributes.setdefault(INFO, info)
    return attributes


def _entries(
    file: Source, experiment: _Experiment, scenario: dict[str, Any], run_file: RunFile, reading: Reading
) -> list[Entry]:
    dimension = int(scenario["dimension"])
    if not 0 <= dimension < 2**31:
        raise InputError(f"{file}: the dimension must be a count")
    entries = []
    for trace, evaluations, record in run_file.runs(list(scenario["runs"])):
        run = Run(
            algorithm=experiment.algorithm,
            suite=experiment.problem.suite,
            function=experiment.problem.function,
            dimension=dimension,
            instance=_text(record["instance"]) if record else "unknown",
            repetition=next(reading.places),
            maximize=experiment.maximize,
            times=trace.times,
            values=trace.values,
            evaluations=evaluations,
            final_target=final_target(experiment.problem.suite, experiment.maximize),
        )
        own = {_text(name): _text(value) for name, value in record.items() if name not in _USUAL_RUN_FIELDS}
        entries.append(Entry(run, experiment.attributes, own))
    return entries
