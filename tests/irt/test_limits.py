"""Counts of very many runs, and sizes that would fill the memory."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logsumexp
from scipy.stats import binom

from benchlens import Counts, FitWarning, InputError, irt
from benchlens.irt import sampling
from benchlens.irt.families import censoring, family_of


def table_with(runs, at_least, at_most):
    cells = [("A", 1, runs, at_least, at_most), ("B", 1, 15, 3, 3), ("A", 2, 15, 4, 4), ("B", 2, 15, 9, 9)]
    return pd.DataFrame(cells, columns=["algorithm", "function", "runs", "successes", "at_most"])


def test_bounds_too_far_apart_are_refused_by_the_command(cli, tmp_path):
    table_with(2_000_000_000, 1, 1_000_000_000).to_csv(tmp_path / "counts.csv", index=False)
    status, _, errors = cli("irt", tmp_path / "counts.csv", "--engine", "stanli")
    assert status == 2
    assert re.search("A on function 1 .* limit .* 10,000 runs apart; give exact counts or closer", errors)


def test_too_many_censored_counts_are_refused(monkeypatch):
    monkeypatch.setattr(censoring, "MAX_TERMS", 4)
    with pytest.raises(InputError, match="up to 5 runs apart, and the limit for a fit is 4"):
        irt.fit(table_with(15, 1, 6), engine="stanli")


def test_a_wide_range_has_the_posterior_of_importance_sampling():
    """Under the scaling that suits narrow ranges, every term of this one underflows."""
    table = table_with(3000, 1200, 2400).assign(runs=[3000, 5, 5, 5], successes=[1200, 1, 2, 3])
    table = table.assign(at_most=[2400, 3, 2, 3])
    low, high, runs = (table[name].to_numpy() for name in ("successes", "at_most", "runs"))
    rng = np.random.default_rng(0)
    a, b, theta = (rng.normal(0, 1.5, (200_000, 2)) for _ in range(3))
    function, algorithm = [0, 0, 1, 1], [0, 1, 0, 1]
    chance = expit(abs(a)[:, function] * (theta[:, algorithm] - b[:, function]))
    weights = (binom.cdf(high, runs, chance) - binom.cdf(low - 1, runs, chance)).prod(axis=1)
    expected = np.average(np.hstack([abs(a), b, theta]), axis=0, weights=weights)

    priors = irt.Priors(discrimination=1.5, location=1.5)
    fit = sampling.sample_family(
        family_of("2pl"),
        [Counts(table)],
        priors,
        rng=0,
        draws=600,
        warmup=200,
        adapt_delta=0.9,
        engine="stanli",
    )
    np.testing.assert_allclose(fit.summary()["mean"], expected, atol=0.2)


@pytest.mark.parametrize(("at_least", "at_most"), [(0, 150), (300, 600), (850, 1000), (0, 1000), (7, 9)])
def test_the_probability_of_a_range_is_the_sum_over_its_counts(at_least, at_most):
    logit = np.linspace(-12, 12, 97)
    counts = np.arange(at_least, at_most + 1)[:, None]
    expected = logsumexp(binom.logpmf(counts, 1000, expit(logit)), axis=0)
    found = censoring.log_probability(logit, 1000, at_least, at_most)
    is_representable = expected > -690
    np.testing.assert_allclose(found[is_representable], expected[is_representable], atol=1e-7)
    np.testing.assert_allclose(found, expected, rtol=1e-3, atol=1e-7)


def test_the_probability_of_a_billion_counts_needs_no_sum():
    found = censoring.log_probability(np.array([-1.0, 0.0]), 2_000_000_000, 1, 1_000_000_000)
    np.testing.assert_allclose(np.exp(found), [1, 0.5], atol=1e-4)


def test_a_billion_draws_are_refused(cli, tmp_path):
    table_with(15, 5, 5).to_csv(tmp_path / "counts.csv", index=False)
    status, _, errors = cli("irt", tmp_path / "counts.csv", "--draws", "1e9", "--engine", "stanli")
    # 700 million numbers, over 4 chains and 6 parameters with 10 statistics
    assert (status, "take at most 10,937,500 with --draws" in errors) == (2, True)
    with pytest.raises(InputError, match="take fewer chains"):
        irt.fit(table_with(15, 5, 5), chains=10**9, engine="stanli")


def test_the_suggested_draws_are_allowed(monkeypatch):
    monkeypatch.setattr(sampling, "MAX_NUMBERS", 4 * 16 * 20)
    with pytest.raises(InputError, match="take at most 20 with"):
        irt.fit(table_with(15, 5, 5), engine="stanli")
    with pytest.warns(FitWarning):
        fit = irt.fit(table_with(15, 5, 5), draws=20, engine="stanli", rng=0)
    assert fit.posterior.sizes["draw"] == 20


def test_a_billion_random_suites_are_refused(small_fit):
    with pytest.raises(InputError, match="random_suites=1250000 or fewer"):  # 100 million over 80 cells
        irt.shortening_error(small_fit, random_suites=10**9)
