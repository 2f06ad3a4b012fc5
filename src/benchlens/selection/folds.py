"""Splitting instances into folds, and choosing for each fold with a selector that never saw it."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import get_tags

from benchlens.core.errors import InputError, listing
from benchlens.core.randomness import Rng
from benchlens.selection.pipelines import fit_selector


def deal(units: np.ndarray, folds: int, rng: Rng, strata: np.ndarray | None = None) -> np.ndarray:
    """Each row's fold. Rows of one unit stay together, and each stratum is spread evenly."""
    unit_of_row, distinct = pd.factorize(units, sort=True)
    if folds < 2 or distinct.size < 2:
        raise InputError(
            f"cross-validation needs at least 2 folds and 2 things to split, not {folds} and {distinct.size}"
        )
    # Shuffle the units like cards, sort them by stratum, and deal them out to the folds in turn.
    sort_key = np.random.default_rng(rng).permutation(distinct.size)[unit_of_row]
    if strata is not None:
        stratum_of_row, _ = pd.factorize(strata, sort=True)
        sort_key += distinct.size * stratum_of_row
    _, place_in_deck = np.unique(sort_key, return_inverse=True)
    return place_in_deck % min(folds, len(units))


def takes_distances(estimator: Any) -> bool:
    """Whether an estimator, or a pipeline's first step, takes precomputed distances or kernels."""
    return get_tags(estimator).input_tags.pairwise


def rows(X: Any, wanted: np.ndarray, train: np.ndarray, selector: Any) -> Any:
    """Some instances' inputs. Of distances, only those to the training instances."""
    if takes_distances(selector):
        return np.asarray(X)[np.ix_(wanted, train)]
    if isinstance(X, pd.DataFrame):
        return X[wanted]
    return np.asarray(X)[wanted]


def held_out_choices(
    selector: Any, X: Any, cost: pd.DataFrame, fold: np.ndarray, groups: np.ndarray | None
) -> np.ndarray:
    """For each instance, the position of the algorithm that a selector fitted on the other folds picks."""
    chosen = np.empty(len(cost), dtype=int)
    for held_out in np.unique(fold):
        test = fold == held_out
        train = ~test
        train_groups = None if groups is None else groups[train]
        fitted = fit_selector(selector, rows(X, train, train, selector), cost[train], train_groups)
        names = fitted.predict(rows(X, test, train, selector))
        chosen[test] = _positions(names, cost.columns, selector)
    return chosen


def _positions(names: Any, algorithms: pd.Index, selector: Any) -> np.ndarray:
    if np.ndim(names) == 1:
        positions = algorithms.get_indexer(names)
        if (positions >= 0).all():
            return positions
    raise InputError(
        f"{type(selector).__name__}.predict must name one algorithm for each instance, "
        f"out of {listing(algorithms)}"
    )
