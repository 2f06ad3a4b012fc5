"""What the tables that have been read say about their cells, so that two files are not pooled blindly."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from benchlens.core.errors import listing
from benchlens.core.notes import Note
from benchlens.io import words
from benchlens.io.dividing import flags
from benchlens.io.options import Undecided

Cell = tuple[object, ...]


@dataclass(frozen=True)
class Entry:
    """One table of runs.

    Attributes
    ----------
    name : str
        What messages call it.
    book : str
        The workbook that it is a sheet of; blank for any other table.
    title : str
        The sheet's title.
    settings : mapping of str to str
        The settings that hold for all its rows, such as a budget.
    measure : str
        The name of its values, if that is a measure's, such as accuracy; or else blank.
    fingerprint : object
        Equal for two copies of a table.
    run_labels : callable
        Gives the instance and label of each of its runs in a cell.
    """

    name: str
    book: str
    title: str
    settings: Mapping[str, str]
    measure: str
    fingerprint: object
    run_labels: Callable[[Cell], set[tuple[str, str]]]


@dataclass
class Absence:
    """The tables that lack a column which an option names, and what to say if nothing else has it."""

    complaint: str
    tables: list[str] = field(default_factory=list)


@dataclass
class Ledger:
    """Shared by all the sources of one call."""

    _first_in_cell: dict[Cell, Entry] = field(default_factory=dict)
    _remarks: dict[Note, list[str]] = field(default_factory=dict)
    _first_with_measure: dict[str, Entry] = field(default_factory=dict)
    absent: dict[str, Absence] = field(default_factory=dict)  # by the names in --where and --ignore
    present: set[str] = field(default_factory=set)  # those of the names that some table has

    def remark(self, note: Note, place: str, notes: list[Note]) -> None:
        """Add a note that can apply to hundreds of files. It stands once, with the first and their number."""
        places = self._remarks.setdefault(note, [])
        position = len(notes)
        if places:
            position = notes.index(_placed(note, places))
        places.append(place)
        notes[position : position + 1] = [_placed(note, places)]

    def miss_column(self, name: str, table: str, complaint: str) -> None:
        """Record that a table lacks a column that the user named. Another source may have it."""
        self.absent.setdefault(name, Absence(complaint)).tables.append(table)

    def enter(self, entry: Entry, cells: Iterable[Cell], notes: list[Note], *, pool_sheets: bool) -> None:
        """Record a table, and object if it adds unlike runs to a cell of an earlier one."""
        self._enter_measure(entry, notes)
        shared_cells: dict[str, tuple[Entry, Cell]] = {}
        for cell in cells:
            earlier = self._first_in_cell.setdefault(cell, entry)
            if earlier is not entry:
                shared_cells.setdefault(earlier.name, (earlier, cell))
        for earlier, cell in shared_cells.values():
            _refuse_other_settings(earlier, entry)
            are_further_runs = not earlier.run_labels(cell) & entry.run_labels(cell)
            dimensions = [words.dimensions_in(earlier.name), words.dimensions_in(entry.name)]
            dimensions_differ = all(dimensions) and dimensions[0] != dimensions[1]
            if (are_further_runs and not dimensions_differ) or earlier.fingerprint == entry.fingerprint:
                continue
            if not entry.book or entry.book != earlier.book:
                self.remark(_POOLED, f"{earlier.name} with {entry.name}", notes)
            elif not pool_sheets:
                raise _sheets_differ(earlier, entry)

    def _enter_measure(self, entry: Entry, notes: list[Note]) -> None:
        if not entry.measure or words.squashed(entry.measure) in self._first_with_measure:
            return
        if first := next(iter(self._first_with_measure.values()), None):
            message = (
                f"{first.name} has {first.measure} and {entry.name} has {entry.measure}, which are compared "
                "as one measure; if they are not, read the files one at a time"
            )
            notes.append(Note("different-measures", message))
        self._first_with_measure[words.squashed(entry.measure)] = entry


_POOLED = Note(
    "pooled-files",
    "runs of the same algorithm and function are pooled as repetitions; if the "
    "files differ in something that only their names say, give --names, as in 'results_{dimension}D.csv' "
    "(names= in Python)",
)


def _placed(note: Note, places: list[str]) -> Note:
    return Note(note.code, f"{listing(places, 1)}: {note.message}")


def _refuse_other_settings(earlier: Entry, later: Entry) -> None:
    differing = [name for name, value in earlier.settings.items() if later.settings.get(name, value) != value]
    if not differing:
        return
    contrasts = [f"{name} ({earlier.settings[name]}, {later.settings[name]})" for name in differing]
    where = flags("--where", (f"{name}={earlier.settings[name]}" for name in differing))
    raise Undecided(
        f"{earlier.name} and {later.name} have runs of the same algorithm and function that differ in "
        f"{listing(contrasts)}, so they are not pooled. Choose one group with {where} (where= in Python), "
        f"or pool them with {flags('--ignore', differing)} (ignore= in Python)"
    )


def _sheets_differ(earlier: Entry, later: Entry) -> Undecided:
    where = flags("--where", [f"sheet={earlier.title}"])
    return Undecided(
        f"{earlier.book}: the sheets {earlier.title} and {later.title} have runs of the same algorithm and "
        f"function, and may hold unlike results. Choose one with {where} "
        "(where= in Python), or pool them with --ignore sheet (ignore= in Python)"
    )
