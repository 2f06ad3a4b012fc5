"""Sizes that would fill the memory, or overflow."""

import numpy as np
import pytest

from benchlens import InputError, selection
from benchlens.selection.folds import deal


@pytest.mark.parametrize("describe", [selection.ela_features, lambda X, y: selection.mmd_matrix(X, [y, -y])])
def test_too_many_points_are_refused(describe):
    X = np.random.default_rng(0).normal(size=(100_000, 2))
    with pytest.raises(InputError, match="100,000 points, and the limit is 35,000"):
        describe(X, X[:, 0])


def test_any_number_of_folds_beyond_the_rows_leaves_one_out():
    assert sorted(deal(np.arange(3), 10**30, rng=0)) == [0, 1, 2]
