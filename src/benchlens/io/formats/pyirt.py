"""The JSON lines of py-irt: a subject a line, with its response to each item.

A subject is an algorithm, an item is a function, and a response is one run that passed or failed.
"""

import codecs
import json
from collections import Counter
from typing import Any

import pandas as pd

from benchlens.core.counts import Counts
from benchlens.core.errors import InputError
from benchlens.core.labels import as_label
from benchlens.core.notes import Note
from benchlens.io.formats.protocol import Candidate, Part, Reading
from benchlens.io.sources import Source
from benchlens.io.text import read_text

_ENDINGS = (".jsonlines", ".jsonl", ".ndjson")
_FORM = '{"subject_id": "A", "responses": {"item": 1}}'
_NOT_ASCII = b"\0" + codecs.BOM_UTF16_LE  # without these bytes, the keys in UTF-16 can be found too


def matches(file: Candidate) -> bool:
    """Whether the file starts with an object that has py-irt's keys."""
    if not (file.named or file.in_pattern or file.ending in _ENDINGS):
        return False
    head = file.head.translate(None, _NOT_ASCII).lstrip()
    first_line, _, _ = head.partition(b"\n")
    # One key is enough, since the other can lie beyond a long first value.
    return first_line.startswith(b"{") and (b'"subject_id"' in first_line or b'"responses"' in first_line)


def read(file: Source, reading: Reading) -> list[Part]:
    """The counts. A subject on several lines has a run on each."""
    runs: Counter[tuple[str, str]] = Counter()
    successes: Counter[tuple[str, str]] = Counter()
    blanks = 0
    text = read_text(file, reading.notes, reading.options.encoding)
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.strip():
            continue
        place = f"{file}, line {number}"
        subject, responses = _subject(line, place)
        for item, response in responses.items():
            if response is None:
                blanks += 1
                continue
            runs[subject, item] += 1
            successes[subject, item] += _passed(response, item, place)
    if not runs:
        raise InputError(f"{file}: has no responses")
    if blanks:
        reading.notes.append(Note("blank-values", f"{file}: {blanks:,} null responses are left out"))
    rows = [(*cell, count, successes[cell]) for cell, count in runs.items()]
    return [Counts(pd.DataFrame(rows, columns=["algorithm", "function", "runs", "successes"]))]


def _subject(line: str, place: str) -> tuple[str, dict[str, Any]]:
    """A line's subject and responses."""

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = dict(pairs)
        if len(found) < len(pairs):  # the parser would keep the last without a word
            repeated, _ = Counter(key for key, _ in pairs).most_common(1)[0]
            raise InputError(f"{place}: {repeated!r} appears twice; give each run a line of its own")
        return found

    try:
        record = json.loads(line, object_pairs_hook=without_repeats)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", error)
        raise InputError(f"{place}: is not JSON ({cause}); the file is truncated or damaged") from None
    if not isinstance(record, dict):
        record = {}
    subject = record.get("subject_id")
    responses = record.get("responses")
    if not isinstance(subject, str | int | float) or subject == "" or not isinstance(responses, dict):
        raise InputError(f"{place}: lacks a subject or its responses; each line must be like {_FORM}")
    return as_label(subject), responses


def _passed(response: Any, item: str, place: str) -> int:
    if response not in (0, 1):  # false and true are among these
        raise InputError(
            f"{place}: the response to {item} is {json.dumps(response)[:60]}, and must be 1 or 0; "
            "give scores in a table with the columns algorithm, function and value"
        )
    return int(response)
