"""The data files of logs. They are read through their index, so one that has none is named."""

import re

from benchlens.core.errors import InputError
from benchlens.core.notes import Note
from benchlens.io.formats import pycma
from benchlens.io.formats.protocol import Candidate, Part, Reading
from benchlens.io.sources import Source

# A table can be called .dat too, and start with a comment or a column of evaluations.
_RUN_HEADER = re.compile(
    rb"""
    %\s*(f|function)\ evaluations?\ \|          # COCO
    | %[ \r]*\n\s*([0-9]|%\ (index|instance)\ =)  # COCO, with a bare header or with two objectives
    | %\ Artificial\ instance                   # COCO's best algorithm
    | evaluations\ raw_y\b                      # ioh
    | "function\ evaluation"                    # the legacy IOHprofiler
    """,
    re.VERBOSE,
)
_LOGGERS_NAME = re.compile(r"_f\d+_DIM\d+")
_NO_INDEX = Note("unindexed-data", "data files that no index refers to are not read (was the logger closed?)")


def matches(file: Candidate) -> bool:
    """Whether the file looks like the data of a log. A logger that is killed can leave it empty."""
    if file.ending != ".dat" and not (file.named and file.ending == ".tdat"):
        return False
    if _is_pycmas(file.source, file.head) or _RUN_HEADER.match(file.head):
        return True
    return bool(_LOGGERS_NAME.search(file.source.path.name)) and file.head[:1] in (b"", b"%")


def read(file: Source, reading: Reading) -> list[Part]:
    """Nothing, but for pycma's log: without its index, a data file does not say whose runs it holds."""
    if _is_pycmas(file, file.head()):
        return pycma.read(file, reading)
    if any(index.path.parent in file.path.parents for index in reading.unfit):  # its index is named already
        return []
    reading.remark(_NO_INDEX, file)
    if not reading.has_logs:
        message = (
            f"{reading.source}: has .dat files but no .info or .json index, so the logger was probably not "
            "closed; if the index is in a folder above, give that folder"
        )
        reading.refusals.append(InputError(message))
    return []


def _is_pycmas(file: Source, head: bytes) -> bool:
    """Some of pycma's files have no header, or a starting point before it."""
    return pycma.HEADER in head or (file.path.name == "x0.dat" and file.path.with_name("fit.dat").exists())
