"""The binomial probability of a range of counts, in Python and as data for ``irt_fast.stan``."""

from typing import Any

import numpy as np
from scipy.special import betainc, betaincc, expit, gammaln, logsumexp

from benchlens.core.counts import Counts, refuse_rows
from benchlens.core.errors import InputError
from benchlens.irt.families.responses import Responses

MAX_RANGE = 10_000  # from a cell's lower bound to its upper: the program sums a term for each count
MAX_TERMS = 30_000_000  # censored cells × the widest range; a term takes about 500 bytes

_NEVER = -1e9  # the log weight of padding; Stan's data cannot hold an infinity on every engine
_NEAR_UNDERFLOW = 600  # exp(−745) is 0
_MOST_SUMMED = 100  # in Python, a wider range comes from the distribution function
_REMEDY = "give exact counts or closer bounds, or count fewer runs"


def log_ways(runs: np.ndarray | int, successes: np.ndarray | int) -> np.ndarray:
    """The log binomial coefficient."""
    return gammaln(runs + 1) - gammaln(successes + 1) - gammaln(runs - successes + 1)


def log_probability(logit: np.ndarray, runs: int, at_least: int, at_most: int) -> np.ndarray:
    """The log probability that the number of successes lies within bounds, which can be equal."""
    if at_most - at_least < _MOST_SUMMED:
        return _log_sum(logit, runs, list(range(at_least, at_most + 1)))
    # Count whichever outcome is the rarer, since a chance near 1 has lost its digits.
    counts_failures = logit > 0
    fewest = np.where(counts_failures, runs - at_most, at_least)
    most = np.where(counts_failures, runs - at_least, at_most)
    probability = _within(expit(-np.abs(logit)), runs, fewest, most)
    # Far out in a tail that underflows, and nearly all of the sum is then the term of the nearer bound.
    of_bounds = _log_sum(logit, runs, [at_least, at_most])
    with np.errstate(divide="ignore"):
        return np.maximum(np.log(probability), of_bounds)


def _log_sum(logit: np.ndarray, runs: int, counts: list[int]) -> np.ndarray:
    # P(count) is the ways to get it, times the odds to the power of the count, times P(no success).
    log_weights = [log_ways(runs, count) + count * logit for count in counts]
    log_weight = log_weights[0] if len(counts) == 1 else logsumexp(log_weights, axis=0)
    log_no_success = -runs * np.logaddexp(0, logit)
    return log_weight + log_no_success


def _within(chance: np.ndarray, runs: int, fewest: np.ndarray, most: np.ndarray) -> np.ndarray:
    """P(fewest ≤ count ≤ most), as the difference of the two tails that are small, and so precise."""

    def at_least(count: np.ndarray) -> np.ndarray:
        is_inside = (count > 0) & (count <= runs)
        return np.where(is_inside, betainc(count, runs - count + 1, chance), count <= 0)

    def below(count: np.ndarray) -> np.ndarray:
        is_inside = (count > 0) & (count <= runs)
        return np.where(is_inside, betaincc(count, runs - count + 1, chance), count > runs)

    lies_above_mean = fewest > runs * chance
    difference = np.where(
        lies_above_mean, at_least(fewest) - at_least(most + 1), below(most + 1) - below(fewest)
    )
    return np.maximum(difference, 0)


def check_ranges(counts: Counts) -> None:
    """Refuse censored counts that the program has no room for."""
    table = counts.table
    ranges = table.at_most - table.successes
    refuse_rows(
        table,
        ranges > MAX_RANGE,
        "has {successes:,} to {at_most:,} successes in {runs:,} runs, "
        f"and the limit for a fit is bounds that are {MAX_RANGE:,} runs apart; {_REMEDY}",
    )
    censored = int((ranges > 0).sum())
    if censored * ranges.max() > MAX_TERMS:
        raise InputError(
            f"{censored:,} counts are known only within bounds, up to {ranges.max():,} runs apart, "
            f"and the limit for a fit is {MAX_TERMS:,} for the product of the two; {_REMEDY}"
        )


def censored_data(responses: Responses) -> dict[str, Any]:
    """One row a censored cell, with each count that it allows, padded to the widest range."""
    function, algorithm = np.nonzero(responses.censored)
    at_least = responses.at_least[function, algorithm, None]
    at_most = responses.at_most[function, algorithm, None]
    runs = responses.runs[function, algorithm, None]

    width = int((at_most - at_least).max(initial=0)) + 1
    candidates = at_least + np.arange(width)
    is_padding = candidates > at_most
    allowed = np.minimum(candidates, at_most)
    ways = log_ways(runs, allowed)
    relative_ways = ways - ways.max(axis=1, keepdims=True)

    # The program scales a row's terms by its first and last count, and in a wide range all then underflow.
    # Between padding at 0 and at the number of runs, the terms are instead the counts' own probabilities.
    depth = np.maximum(-relative_ways.min(axis=1, keepdims=True), np.log(2) * (at_most - at_least))
    is_wide = depth > _NEAR_UNDERFLOW
    weights = np.where(is_padding, _NEVER, np.where(is_wide, ways, relative_ways))
    if is_wide.any():
        allowed = np.hstack([np.where(is_wide, 0, at_least), allowed, np.where(is_wide, runs, at_most)])
        weights = np.pad(weights, [(0, 0), (1, 1)], constant_values=_NEVER)
    return {
        "C": function.size,
        "W": allowed.shape[1],
        "censored_function": function + 1,
        "censored_algorithm": algorithm + 1,
        "allowed": allowed.astype(float),
        "log_ways": weights.round(10),  # rounded for the cache key
    }
