"""Sizes that would fill the memory are refused."""

import pytest

from benchlens import InputError, dominance
from benchlens.dominance import pointwise

A = [1, 3, 5, 7]
B = [2, 4, 6, 8]


def test_too_many_resamples_are_refused_with_a_number_that_is_allowed(monkeypatch):
    with pytest.raises(InputError, match="more than the limit"):
        dominance.cumulative_difference(A, B, band="pointwise", resamples=10**9)
    monkeypatch.setattr(pointwise, "_MAX_HEIGHTS", 900)  # the curve has 9 points
    with pytest.raises(InputError, match="resamples=100 or fewer"):
        dominance.cumulative_difference(A, B, band="pointwise", resamples=101)
    assert dominance.cumulative_difference(A, B, band="pointwise", resamples=100, rng=0).resamples == 100


def test_too_large_an_experiment_is_not_simulated():
    with pytest.raises(InputError, match="limit of 200,000,000 runs"):
        dominance.chance_of_verdict(A, B, sizes=[10, 10**9])
