"""What landscape features need to know of the sample's points, whatever function is sampled on them."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import linalg
from scipy.spatial.distance import pdist, squareform

from benchlens.core.errors import InputError
from benchlens.selection.samples import check_point_count


class Tour(NamedTuple):
    """A walk through the points."""

    order: np.ndarray
    step_lengths: np.ndarray


class Regression(NamedTuple):
    """A linear model's centred terms, and their pseudo-inverse, which turns values into coefficients."""

    terms: np.ndarray
    inverse: np.ndarray


class Design:
    """All that depends on the points alone, computed once for every function sampled on them."""

    def __init__(self, X: np.ndarray) -> None:
        if len(X) < 4:
            raise InputError(f"landscape features need at least 4 points, not {len(X)}")
        check_point_count(X)
        self.X = X
        pair_distances = pdist(X)
        self.distances = squareform(pair_distances)
        np.fill_diagonal(self.distances, np.inf)  # a point is not its own neighbour
        self.to_nearest = self.distances.min(axis=1)
        if not self.to_nearest.all():
            row = self.to_nearest.argmin()
            twin = self.distances[row].argmin()
            raise InputError(f"rows {row} and {twin} of X are the same point; keep one of them")
        self.average_distance = {"mean": pair_distances.mean(), "median": np.median(pair_distances)}

    @cached_property
    def tour(self) -> Tour:
        """The greedy nearest-neighbour walk from row 0."""
        order = np.zeros(len(self.X), dtype=int)
        barred = np.zeros(len(self.X))  # infinite for the points that the walk has visited
        for step in range(1, order.size):
            here = order[step - 1]
            barred[here] = np.inf
            order[step] = (self.distances[here] + barred).argmin()
        return Tour(order, step_lengths=self.distances[order[:-1], order[1:]])

    @cached_property
    def regressions(self) -> dict[str, Regression]:
        """The four meta-models, under flacco's names. Centring changes no fit, and steadies it."""
        linear = self.X - self.X.mean(axis=0)
        first, second = np.triu_indices(linear.shape[1], 1)
        products = linear[:, first] * linear[:, second]
        squares = linear**2
        return {
            "lin_simple": _regression(linear),
            "lin_w_interact": _regression(linear, products),
            "quad_simple": _regression(linear, squares),
            "quad_w_interact": _regression(linear, squares, products),
        }


def _regression(*blocks: np.ndarray) -> Regression:
    terms = np.hstack(blocks)
    terms -= terms.mean(axis=0)
    # Invert terms of unit length, so that those in small units are not mistaken for rounding error.
    lengths = np.maximum(np.linalg.norm(terms, axis=0), np.finfo(float).tiny)
    return Regression(terms, inverse=linalg.pinv(terms / lengths) / lengths[:, None])
