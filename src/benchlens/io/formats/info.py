"""The ``.info`` index, which COCO and the legacy IOHprofiler format share."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from benchlens.core.errors import InputError
from benchlens.core.notes import Note
from benchlens.io.formats.data_file import DataFile
from benchlens.io.formats.log import INFO
from benchlens.io.formats.protocol import Reading
from benchlens.io.sources import Source
from benchlens.io.text import read_text

_FIELD = re.compile(
    r"""
    (?P<name>\w+) \s* = \s*
    (?: '(?P<single>.*?)' | "(?P<double>.*?)" | (?P<bare>[^,]*?) )
    \s* (?= ,\s*\w+\s*= | ,?\s*$ )  # up to the next field, since a quoted name can hold commas and quotes
    """,
    re.VERBOSE,
)
_RUN = re.compile(r"(?P<instance>\d{1,18})(?::\s*(?P<evaluations>\d{1,18})\s*\|\s*[-+.\w#()]+(?:;.*)?)?")
_HEADER_START = re.compile(r"(?:suite|funcId)\s*=")
_TWO_OBJECTIVES = re.compile(r"suite\s*=\s*'[^']*biobj|indicator\s*=\s*'hyp'")
# The fields that describe the problem or the logger. Any other describes the algorithm.
_USUAL_FIELD = re.compile(
    "suite|funcId|funcName|DIM|Precision|algId|algInfo|maximization|coco_version|logger|data_format",
    re.IGNORECASE,
)
_LONGEST_HEADER = 10_000

_UNFINISHED = Note("unfinished-runs", "unfinished runs count as far as they got")
_EMPTY = Note("empty-runs", "unfinished runs with no evaluation are left out")


class Listed(NamedTuple):
    """A run in the index. One that is unfinished has no ``evaluations``."""

    instance: str
    evaluations: int | None


@dataclass(frozen=True)
class Batch:
    """One ``line`` that names a data file and its runs, with the ``fields`` of the header above it."""

    fields: dict[str, str]
    attributes: dict[str, str]
    path: str
    runs: list[Listed]
    line: int
    place: str


class Logged(NamedTuple):
    """A run that both files have: its ``block`` in the data file, and what the index says (or 0) of it."""

    block: int
    fields: dict[str, str]
    attributes: dict[str, str]
    instance: str
    evaluations: int


def _header_fields(line: str, place: str) -> dict[str, str]:
    fields = {}
    for match in _FIELD.finditer(line[:_LONGEST_HEADER]):
        fields[match["name"]] = match["single"] or match["double"] or match["bare"] or ""
    absent = [name for name in ("funcId", "DIM") if not fields.get(name)]
    if "algId" not in fields:  # it may be blank
        absent.append("algId")
    if absent:
        raise InputError(f"{place}: the header has no {' or '.join(absent)}")
    if not re.fullmatch(r"[0-9]{1,9}", fields["DIM"]):
        raise InputError(f"{place}: the dimension {fields['DIM']!r} is not a whole number")
    return fields


def _attributes(fields: dict[str, str], comment: str) -> dict[str, str]:
    """What a header and the comment below it say of the algorithm."""
    attributes = {name: value for name, value in fields.items() if not _USUAL_FIELD.fullmatch(name)}
    attributes[INFO] = fields.get("algInfo") or comment
    return {name: value for name, value in attributes.items() if value}


def _listed(item: str, place: str) -> Listed:
    match = _RUN.fullmatch(item)
    if not match:
        raise InputError(
            f"{place}: {item[:60]!r} is not instance:evaluations|value; the file is truncated or damaged"
        )
    instance = str(int(match["instance"]))
    evaluations = int(match["evaluations"]) if match["evaluations"] else None
    return Listed(instance, evaluations)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers.

    An index ends without a line break, so where two were joined, a header follows a list of runs.
    """
    for number, whole_line in enumerate(text.split("\n"), start=1):
        line = whole_line.strip()
        header = None if line.startswith("%") else _HEADER_START.search(line)
        if header and "dat," in line[: header.start()]:
            yield number, line[: header.start()]
            yield number, line[header.start() :]
        elif line:
            yield number, line


def batches(index: Source, reading: Reading) -> Iterator[Batch]:
    """The batches of runs that an index lists, in its order."""
    fields: dict[str, str] = {}
    comment = ""
    awaiting_data: int | None = 1  # the line of a header that no data file has followed yet
    for number, line in _lines(read_text(index, reading.notes, reading.options.encoding)):
        if line.startswith("%"):
            comment = line.lstrip("% ")
            continue
        place = f"{index}, line {number}"
        if _TWO_OBJECTIVES.search(line):
            raise InputError(
                f"{place}: the log is multi-objective (bbob-biobj), and benchlens handles one objective; "
                "give a table of each run's indicator instead"
            )
        if "funcId" in line and "=" in line:
            fields = _header_fields(line, place)
            comment = ""
            awaiting_data = number
            continue
        path, *items = (part.strip() for part in line.rstrip(", ").split(","))
        if not fields or not path.endswith("dat"):
            raise InputError(
                f"{place}: expected a header with funcId, or a .dat file and its runs, not {line[:60]!r}"
            )
        runs = [_listed(item, place) for item in items]
        awaiting_data = None
        yield Batch(fields, _attributes(fields, comment), path, runs, number, place)
    if awaiting_data is not None:
        raise InputError(
            f"{index}, line {awaiting_data}: no data file is listed; the file is truncated or damaged"
        )


def _check_run_counts(data: DataFile, runs: list[Listed], index_place: str) -> None:
    """Refuse files that disagree by more than an interrupted experiment explains."""
    beyond_the_data = runs[len(data) :]
    if any(run.evaluations is not None for run in beyond_the_data):
        raise InputError(
            f"{data.last_place()}: ends after {len(data)} runs, but {index_place} lists {len(runs)}; "
            "the file is truncated"
        )
    if len(data) > len(runs) + 1:  # the index lacks at most the run that was interrupted
        raise InputError(
            f"{index_place}: lists {len(runs)} runs, but {data.source} has {len(data)}; "
            "the index is truncated"
        )


def logged_runs(data: DataFile, file_batches: list[Batch], reading: Reading) -> list[Logged]:
    """Pair the index's runs with the data file's blocks. An unfinished run counts as far as it got."""
    last_batch = file_batches[-1]
    listed = [(batch, run) for batch in file_batches for run in batch.runs]
    _check_run_counts(data, [run for _, run in listed], last_batch.place)
    if len(data) > len(listed):
        listed.append((last_batch, Listed(instance="unknown", evaluations=None)))

    logged = []
    for block, (batch, run) in enumerate(listed):
        if run.evaluations is None:
            if block >= len(data) or data.is_empty(block):
                reading.remark(_EMPTY, batch.place)
                continue
            reading.remark(_UNFINISHED, batch.place)
        logged.append(Logged(block, batch.fields, batch.attributes, run.instance, run.evaluations or 0))
    return logged
