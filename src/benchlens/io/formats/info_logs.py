"""Logs with an ``.info`` index. COCO and the legacy IOHprofiler share the index, and differ in their data."""

from benchlens.io.formats import coco, info, ioh_legacy
from benchlens.io.formats.log import Entry, Log
from benchlens.io.formats.protocol import Candidate, Part, Reading
from benchlens.io.sources import Source


def matches(file: Candidate) -> bool:
    """Whether the file is an ``.info`` index."""
    if file.ending == ".info":
        return True
    return file.named and b"funcId = " in file.head and b"DIM = " in file.head


def read(file: Source, reading: Reading) -> list[Part]:
    """The runs in all the data files of an index."""
    reading.has_logs = True
    by_file: dict[Source, list[info.Batch]] = {}
    for batch in info.batches(file, reading):  # a file that was appended to is listed for each batch
        with reading.collecting_damage():
            by_file.setdefault(reading.beside(file, batch.path, batch.line), []).append(batch)
    entries: list[Entry] = []
    for data_file, batches in by_file.items():
        reading.indexed.add(data_file.path)
        with reading.collecting_damage():
            content = data_file.read()
            layout = ioh_legacy if ioh_legacy.is_data_file(content) else coco
            entries += layout.read_runs(data_file, content, batches, reading)
    return [Log(entries, reading.folder_of(file))]
