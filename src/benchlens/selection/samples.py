"""Checking a landscape sample."""

import numpy as np
from numpy.typing import ArrayLike

from benchlens.core.errors import InputError

MAX_POINTS = 35_000  # the distances between n points take about 18 n² bytes


def check_point_count(X: np.ndarray) -> None:
    """Refuse a design whose distances would fill the memory."""
    if len(X) > MAX_POINTS:
        raise InputError(
            f"X has {len(X):,} points, and the limit is {MAX_POINTS:,}; take a random part of the rows"
        )


def finite(values: ArrayLike, name: str, axes: int) -> np.ndarray:
    """An array of finite numbers with so many axes."""
    try:
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be a rectangular array of numbers ({error})") from None
    if array.ndim != axes or not array.size:
        kind = "matrix" if axes == 2 else "vector"
        raise InputError(f"{name} must be a {kind} that is not empty, not of shape {array.shape}")
    if not np.isfinite(array).all():
        where = np.argwhere(~np.isfinite(array))[0]
        value = array[tuple(where)]
        raise InputError(f"{name} has {value} at position {where.tolist()}; every value must be finite")
    return array


def on_design(X: ArrayLike, Y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """A design of n points, and one row of n values for each instance."""
    points = finite(X, "X", 2)
    values = finite(Y, "Y", 2)
    if values.shape[1] != len(points):
        raise InputError(f"X has {len(points)} points, but an instance has {values.shape[1]} values")
    return points, values
