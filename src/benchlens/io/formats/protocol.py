"""What a format is, and what the reader hands to it."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Protocol, TypeAlias

from benchlens.core.counts import Counts
from benchlens.core.errors import InputError, listing
from benchlens.core.notes import Note
from benchlens.core.runs import Run, Runs
from benchlens.core.summaries import Summaries
from benchlens.io.formats.log import Log
from benchlens.io.ledger import Ledger
from benchlens.io.options import Options, Undecided
from benchlens.io.sources import Source

Results: TypeAlias = Runs | Counts | Summaries
Part: TypeAlias = list[Run] | Log | Results  # the results in a file, or in one sheet of it

_SPLIT_NAME = "names can be split in several ways, and the earlier role takes more"


@dataclass(frozen=True)
class Candidate:
    """A file whose format is to be found.

    One that the user ``named`` is judged by its content. One that was found in a folder or an archive should
    be opened only if it has a likely ending, since it can be one of thousands. One that is ``in_pattern`` has
    the ending that ``--names`` asks for.
    """

    source: Source
    named: bool
    in_pattern: bool = False
    ending: str = field(init=False)  # the name's suffix, in lower case

    def __post_init__(self) -> None:
        object.__setattr__(self, "ending", self.source.path.suffix.lower())

    @cached_property
    def head(self) -> bytes:
        """The start of the content, without a byte-order mark or white space before it."""
        try:
            return self.source.head(4096).removeprefix(codecs.BOM_UTF8).lstrip()
        except OSError as error:
            raise InputError(f"{self.source}: cannot be read ({error.strerror})") from error


@dataclass
class Reading:
    """What the formats share while one source is read: a file, a folder or an archive.

    Attributes
    ----------
    source : Source
        The source, as the user gave it.
    options : Options
        What the user said.
    notes : list of Note
        A format adds its notes here.
    places : iterator of int
        A log takes each run's ``repetition`` from here. The count goes on over files and sources.
    ledger : Ledger
        What earlier tables said about their cells. It too goes on over files and sources.
    wrapper : str
        The one folder in which an archive has all its files, if it has one. Patterns start inside it.
    files : dict of str to Source
        The source's files, by the names that messages give them.
    has_logs : bool
        Whether the index of a log has been read.
    indexed : set of Path
        The data files that those indexes refer to.
    refusals : list of InputError
        Why files were passed over. If the source holds no results, the first is the error.
    damage : list of InputError
        Why files could not be read. The reader raises the first, unless the user lets it go on.
    unfit : list of Source
        The files that are not read because they do not fit ``--names``.
    """

    source: Source
    options: Options
    notes: list[Note]
    places: Iterator[int]
    ledger: Ledger
    wrapper: str = ""
    has_logs: bool = False
    indexed: set[Path] = field(default_factory=set)
    refusals: list[InputError] = field(default_factory=list)
    damage: list[InputError] = field(default_factory=list)
    unfit: list[Source] = field(default_factory=list)
    files: dict[str, Source] = field(default_factory=dict)
    _remarks: dict[Note, list[object]] = field(default_factory=dict)

    @contextmanager
    def collecting_damage(self) -> Iterator[None]:
        """Record the error of a file that cannot be read, and go on after the block."""
        try:
            yield
        except Undecided:
            raise
        except InputError as error:
            self.damage.append(error)

    def stated(self, file: Source) -> dict[str, str] | None:
        """The roles that ``--set`` and ``--names`` give a file; None if its path does not fit the pattern."""
        pattern = self.options.names
        if pattern is None:
            return dict(self.options.stated)
        above, inside = self._path_parts(file)
        found = pattern.match(above, inside)
        if found is None:
            return None
        if pattern.other_match(above, inside):
            taken = ", ".join(f"{role} {label}" for role, label in found.items())
            self.remark(Note("split-name", _SPLIT_NAME), f"{file} is {taken}")
        return {**self.options.stated, **found}

    def beside(self, index: Source, relative: str, line: int | None = None) -> Source:
        """As ``index.beside``, but without asking the file system about a file that was found already."""
        folder, _, _ = index.shown.rpartition("/")
        found = self.files.get(folder + "/" + relative.replace("\\", "/"))
        return found or index.beside(relative, line)

    def folder_of(self, file: Source) -> tuple[str, ...]:
        """The parts of the path to a file's folder, through any archives."""
        above, inside = self._path_parts(file)
        return (*above, *inside[:-1])

    @cached_property
    def _source_parts(self) -> tuple[str, ...]:
        return self.source.path.resolve().parts[1:]

    def _path_parts(self, file: Source) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """A file's path: the parts above the source's content, and those inside it."""
        source = self._source_parts
        below_source = file.shown.removeprefix(self.source.shown.rstrip("/")).lstrip("/")
        if not below_source:  # the source is the file
            return source[:-1], (self.source.path.name,)
        inside = tuple(below_source.split("/"))
        if self.wrapper:
            return (*source, self.wrapper), inside[1:]
        return source, inside

    def remark(self, note: Note, place: object) -> None:
        """Record a note that can apply to hundreds of places, so that it is made once."""
        places = self._remarks.setdefault(note, [])
        if places[-1:] != [place]:
            places.append(place)

    def remarks(self) -> list[Note]:
        """Each kind of remark, with its first place and the number of the others."""
        return [
            Note(note.code, f"{note.message}: {listing(places, 1)}") for note, places in self._remarks.items()
        ]


class Format(Protocol):
    """A kind of file that holds results. A module with these two functions is one."""

    def matches(self, file: Candidate) -> bool:
        """Whether the file is of this format, even if it is damaged."""

    def read(self, file: Source, reading: Reading) -> list[Part]:
        """The results in the file. Damage is an ``InputError`` that names the file and the line."""
