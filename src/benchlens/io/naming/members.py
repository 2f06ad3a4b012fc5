"""A run whose algorithm is being named."""

from dataclasses import dataclass

from benchlens.io.formats.log import Entry


@dataclass
class Member:
    """A run, the ``folder`` of its index, and its algorithm's ``name`` so far."""

    entry: Entry
    folder: tuple[str, ...]
    name: str

    @property
    def problem(self) -> tuple[object, ...]:
        run = self.entry.run
        return run.suite, run.function, run.dimension

    @property
    def instance(self) -> tuple[object, ...]:
        return *self.problem, self.entry.run.instance
