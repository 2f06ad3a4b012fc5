"""The definition of one held-out problem."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

Function = Callable[[np.ndarray], float]
Box = Sequence[tuple[float, float]]


@dataclass(frozen=True, eq=False)
class Entry:
    """A function to minimise in a box.

    Attributes
    ----------
    family
        Problems of one family share their structure, so they are no independent evidence.
    box
        The lower and upper bound of each variable.
    solution
        A minimiser, where one is known without a search.
    """

    name: str
    family: str
    description: str
    function: Function
    box: Box
    solution: ArrayLike | None = None

    @property
    def lower(self) -> np.ndarray:
        return np.array([low for low, _ in self.box], dtype=float)

    @property
    def upper(self) -> np.ndarray:
        return np.array([high for _, high in self.box], dtype=float)


def uniform_numbers(name: str, size: int) -> np.ndarray:
    """Numbers in [0, 1) that depend on the name alone. NumPy keeps this stream stable."""
    return np.random.default_rng(zlib.crc32(name.encode())).random(size)


def shifted(entry: Entry) -> Entry:
    """Move the function by 10% to 30% of the box along each axis, so that the centre gives nothing away."""
    sides, lengths = uniform_numbers(entry.name, 2 * len(entry.box)).reshape(2, -1)
    shift = np.where(sides < 0.5, -1, 1) * (0.1 + 0.2 * lengths) * (entry.upper - entry.lower)
    return replace(
        entry,
        description=f"{entry.description} Shifted.",
        function=lambda x: entry.function(x - shift),
        solution=None if entry.solution is None else np.asarray(entry.solution) + shift,
    )
