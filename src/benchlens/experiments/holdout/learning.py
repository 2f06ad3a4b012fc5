"""Small learning tasks, on data that scikit-learn ships.

The irises were measured by Edgar Anderson and published by R. A. Fisher. The diabetes data is that of
Efron, Hastie, Johnstone and Tibshirani.
"""

from functools import cache

import numpy as np
from scipy.linalg import lapack
from scipy.spatial.distance import cdist

from benchlens.experiments.holdout.entry import Entry


@cache
def _irises() -> np.ndarray:
    """Four lengths in centimetres, for 50 flowers of each of three species in turn."""
    from sklearn.datasets import load_iris

    return load_iris().data


@cache
def _patients() -> tuple[np.ndarray, np.ndarray]:
    """Ten measurements and the progress of the disease, all standardised."""
    from sklearn.datasets import load_diabetes

    measurements, progress = load_diabetes(return_X_y=True)
    return measurements / measurements.std(axis=0), (progress - progress.mean()) / progress.std()


_SPECIES = np.repeat([-1.0, 1.0], 50)
_CORNERS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], dtype=float)
_EITHER = np.array([-1, 1, 1, -1], dtype=float)


def _logistic(x: np.ndarray) -> float:
    weights = x[1:]
    margins = _SPECIES * (x[0] + _irises()[50:] @ weights)
    return np.logaddexp(0, -margins).sum() + weights @ weights / 2


def _lasso(weights: np.ndarray) -> float:
    measurements, progress = _patients()
    residuals = measurements @ weights - progress
    return residuals @ residuals / (2 * residuals.size) + 0.02 * np.abs(weights).sum()


def _k_means(centres: np.ndarray) -> float:
    return cdist(centres.reshape(3, 4), _irises(), "sqeuclidean").min(axis=0).sum()


def _mixture(x: np.ndarray) -> float:
    share, first_mean, first_spread, second_mean, second_spread = x.tolist()
    lengths = _irises()[:, 2]
    first = np.log(share / first_spread) - ((lengths - first_mean) / first_spread) ** 2 / 2
    second = np.log((1 - share) / second_spread) - ((lengths - second_mean) / second_spread) ** 2 / 2
    return lengths.size * np.log(2 * np.pi) / 2 - np.logaddexp(first, second).sum()


def _xor(weights: np.ndarray) -> float:
    hidden = np.tanh(_CORNERS @ weights[:4].reshape(2, 2) + weights[4:6])
    errors = np.tanh(hidden @ weights[6:8] + weights[8]) - _EITHER
    return errors @ errors + 0.01 * weights @ weights


def _gaussian_process(log_settings: np.ndarray) -> float:
    """The negative log evidence, but for a constant, of progress against one blood value in 30 patients."""
    length, signal, noise = np.exp(log_settings).tolist()
    measurements, progress = _patients()
    inputs = measurements[:30, 8] / length
    covariance = signal * np.exp(-(np.subtract.outer(inputs, inputs) ** 2) / 2) + noise * np.eye(30)
    factor, weights, _ = lapack.dposv(covariance, progress[:30])
    return progress[:30] @ weights / 2 + np.log(factor.diagonal()).sum()


ENTRIES = (
    Entry(
        "logistic regression",
        "learning",
        "Tells two species of iris apart from unscaled lengths, with a ridge penalty.",
        _logistic,
        [(-30, 30), *[(-10, 10)] * 4],
    ),
    Entry("lasso", "learning", "A sparse linear model of the diabetes data.", _lasso, [(-0.5, 1)] * 10),
    Entry(
        "k-means",
        "learning",
        "Three centres for the irises.",
        _k_means,
        [(4, 8), (2, 4.5), (1, 7), (0, 2.5)] * 3,
    ),
    Entry(
        "mixture",
        "learning",
        "Two normal distributions for the irises' petal lengths, by maximum likelihood.",
        _mixture,
        [(0.01, 0.99), *[(1, 7), (0.1, 3)] * 2],
    ),
    Entry("XOR network", "learning", "Two hidden units, with weight decay.", _xor, [(-6, 6)] * 9),
    Entry(
        "Gaussian process",
        "learning",
        "The logs of a kernel's length, signal and noise, on part of the diabetes data.",
        _gaussian_process,
        [(-4, 4), (-5, 3), (-6, 2)],
    ),
)
