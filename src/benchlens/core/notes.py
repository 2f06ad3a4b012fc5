"""Notes: the caveats that travel with data and results.

A check returns notes and does not warn. A public function puts them in its result's ``notes`` and passes
them to :func:`warn`, so a caller can show them again without catching a warning or matching its text.
"""

import warnings
from collections.abc import Iterable
from dataclasses import asdict, dataclass

from benchlens.core.errors import DataWarning, FitWarning, InputError

# The codes that more than one module knows.
ASSUMED_DIRECTION = "assumed-direction"
FAILED_DIAGNOSTICS = "failed-diagnostics"
UNEQUAL_BUDGETS = "unequal-budgets"
UNUSED_COLUMNS = "unused-columns"
# Columns that a tool always writes, and that cannot bear on the result. They are recorded, with no warning.
IDLE_COLUMNS = "idle-columns"


@dataclass(frozen=True)
class Note:
    """Something that a reader of a result should know.

    Attributes
    ----------
    code : str
        The kind of note, such as ``"unequal-budgets"``. Programs should test this.
    message : str
        The cause and, where there is one, the remedy. Its wording can change between releases.

    Examples
    --------
    >>> from benchlens import Note
    >>> note = Note("old-machine", "the runs of A were made on another machine")
    >>> print(note)
    the runs of A were made on another machine
    """

    code: str
    message: str

    def __str__(self) -> str:
        return self.message


def distinct(notes: Iterable[Note]) -> tuple[Note, ...]:
    """The notes in order, each once."""
    unique = tuple(dict.fromkeys(notes))
    if not all(isinstance(note, Note) for note in unique):
        raise InputError('give the notes as a list of Note, such as [Note("my-code", "my message")]')
    return unique


def to_json(notes: Iterable[Note]) -> list[dict[str, str]]:
    """The form in which stored files keep notes."""
    return [asdict(note) for note in notes]


def from_json(stored: Iterable[dict[str, str]]) -> tuple[Note, ...]:
    """Undo :func:`to_json`."""
    return tuple(Note(note["code"], note["message"]) for note in stored)


def warn(notes: Iterable[Note], *, known: Iterable[Note] = ()) -> None:
    """Warn once of each note. Call it from the public function itself, so that it names the user's line.

    ``known`` holds the notes that came in with the data, of which the user was warned already.
    """
    already_said = set(known)
    for note in distinct(notes):
        if note in already_said or note.code == IDLE_COLUMNS:
            continue
        category = FitWarning if note.code == FAILED_DIAGNOSTICS else DataWarning
        warnings.warn(note.message, category, stacklevel=3)  # noqa: TID251
