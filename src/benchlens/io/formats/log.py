"""The runs of a log, with what the log says of the algorithm besides its name."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from benchlens.core.notes import Note
from benchlens.core.runs import Run

#: The attribute that holds a log's free description of its algorithm.
INFO = "info"

AGAINST_DIRECTION = "against-direction"
UNDEFINED_VALUES = Note("undefined-values", "values logged as NaN or None are passed over")


class Entry(NamedTuple):
    """A run, the ``attributes`` that were logged for its whole experiment, and those logged for it alone."""

    run: Run
    attributes: Mapping[str, str]
    run_attributes: Mapping[str, str]

    def attribute(self, name: str) -> str | None:
        """The value of an attribute of either kind."""
        return self.run_attributes.get(name, self.attributes.get(name))


@dataclass(frozen=True)
class Log:
    """The runs of one index.

    Attributes
    ----------
    entries : list of Entry
        The runs, in the order in which they were logged.
    folder : tuple of str
        The parts of the path to the index's folder, through any archives.
    columns : tuple of str
        What the data files hold besides evaluations and values.
    """

    entries: list[Entry]
    folder: tuple[str, ...]
    columns: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.entries)
