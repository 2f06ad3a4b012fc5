"""The formats that :func:`benchlens.read` knows.

To add one, write a module with ``matches`` and ``read`` (see :class:`Format`), and list it in ``FORMATS``.
"""

from benchlens.io.formats import info_logs, ioh_json, pyirt, stored, table, unindexed
from benchlens.io.formats.protocol import Format
from benchlens.io.formats.table import read_frame

__all__ = ["FORMATS", "Format", "read_frame"]

# A file goes to the first format that matches it, and the files of a source are read in this order too.
FORMATS: list[Format] = [
    stored,
    pyirt,  # before ioh's index, which is JSON too
    ioh_json,
    info_logs,  # COCO and the legacy IOHprofiler
    unindexed,  # after the logs, whose indexes say which data files have been read
    table,  # last, since any text might be a table
]
