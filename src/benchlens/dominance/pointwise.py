"""The bootstrap band of Arza et al., which holds at each x on its own."""

import numpy as np

from benchlens.core.errors import InputError
from benchlens.dominance.bands import Band
from benchlens.dominance.curve import Curve

_MAX_HEIGHTS = 4_000_000_000  # grid points × resamples, at 4 bytes each
_MOST_POINTS = 2048  # a longer curve is resampled in this many blocks of neighbouring values
_CHUNK = 2**15  # numbers in one batch of resamples, so that a batch stays in the processor's cache
_LARGE_BLOCK = 8  # above this many values a block, drawing the blocks' counts beats drawing each value
_FLOAT32_DECIMALS = 6


def can_resample(curve: Curve) -> bool:
    """Whether resamples differ. They do not if all the values are equal, or the samples do not overlap."""
    all_equal = curve.x.size == 2
    apart = curve.probability in (0, 1)
    return not (all_equal or apart)


def pointwise_band(curve: Curve, confidence: float, resamples: int, rng: np.random.Generator) -> Band:
    """The percentile bootstrap, at each x on its own. Swapping the samples mirrors it exactly."""
    unequal = np.flatnonzero(curve.a != curve.b)
    if not unequal.size:
        # Identical samples are their own swap, so their band must be symmetric.
        band = _percentile_band(curve, confidence, resamples, rng)
        half_width = (band.upper - band.lower) / 2
        return Band(-half_width, half_width)

    # The sample that first has more values draws first, whichever of the two is called A.
    first = unequal[0]
    if curve.a[first] > curve.b[first]:
        return _percentile_band(curve, confidence, resamples, rng)
    swapped = _percentile_band(Curve(curve.b, curve.a), confidence, resamples, rng)
    return Band(lower=-swapped.upper, upper=-swapped.lower)


def _percentile_band(curve: Curve, confidence: float, resamples: int, rng: np.random.Generator) -> Band:
    points = _thinned(curve.x)
    grid = curve.x[points]
    most_resamples = _MAX_HEIGHTS // grid.size
    if resamples > most_resamples:
        raise InputError(
            f"{resamples:,} resamples of a curve with {grid.size:,} points are more than the limit of "
            f"{_MAX_HEIGHTS:,} numbers; give resamples={most_resamples} or fewer"
        )
    heights = _resampled_curves(curve, grid, resamples, rng)
    heights.sort(axis=1)

    def edge(share: float) -> np.ndarray:
        # Between the grid's points, interpolate the distance from the curve, and so keep the curve's detail.
        distance = _quantile_of_sorted(heights, share) - curve.difference[points]
        return curve.difference + np.interp(curve.x, grid, distance.round(_FLOAT32_DECIMALS))

    return Band(lower=edge((1 - confidence) / 2), upper=edge((1 + confidence) / 2))


def _quantile_of_sorted(rows: np.ndarray, share: float) -> np.ndarray:
    """Each row's quantile. One sort serves both edges, and is quicker than np.quantile's partitions."""
    last = rows.shape[1] - 1
    position, weight = divmod(share * last, 1)
    below = rows[:, int(position)].astype(float)
    above = rows[:, min(int(position) + 1, last)]
    return (1 - weight) * below + weight * above


def _resampled_curves(curve: Curve, grid: np.ndarray, resamples: int, rng: np.random.Generator) -> np.ndarray:
    """The heights of resampled curves, as grid points × resamples."""
    corners = _corners(curve)
    batch = _CHUNK // corners.size
    heights = np.empty((grid.size, resamples), dtype=np.float32)
    for start in range(0, resamples, batch):
        count = min(batch, resamples - start)
        shares_a = _resampled_shares(curve.a[corners], count, rng)
        shares_b = _resampled_shares(curve.b[corners], count, rng)
        curves = zip((shares_a + shares_b) / 2, shares_a - shares_b, strict=True)
        on_grid = [np.interp(grid, x, difference) for x, difference in curves]
        heights[:, start : start + count] = np.array(on_grid, dtype=np.float32).T
    return heights


def _corners(curve: Curve) -> np.ndarray:
    """Where the curve can turn. A stretch of one sample's values is straight in every resample."""
    only_a = np.diff(curve.b) == 0
    only_b = np.diff(curve.a) == 0
    straight_on = (only_a[:-1] & only_a[1:]) | (only_b[:-1] & only_b[1:])
    corners = np.flatnonzero(np.concatenate([[True], ~straight_on, [True]]))
    return corners[_thinned(curve.x[corners])]


def _thinned(x: np.ndarray) -> np.ndarray:
    """The positions of evenly spread points of ``x``; of all of them, if they are few."""
    if x.size <= _MOST_POINTS:
        return np.arange(x.size)
    return np.unique(np.searchsorted(x, np.linspace(0, 1, _MOST_POINTS)))


def _resampled_shares(cumulative: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """The distribution functions of ``count`` resamples of one sample, at the given cumulative counts."""
    size = int(cumulative[-1])
    if size > _LARGE_BLOCK * cumulative.size:
        block_shares = np.diff(cumulative, prepend=0) / size
        return rng.multinomial(size, block_shares, count).cumsum(axis=1) / size

    # Draw ranks from 1 to size. Each resample is shifted to a range of its own, so one tally serves them all.
    offsets = np.arange(0, count * size, size)[:, None]
    ranks = rng.integers(size, size=(count, size), dtype=np.int32) + (offsets + 1)
    drawn_up_to = np.bincount(ranks.ravel(), minlength=count * size + 1).cumsum()
    return (drawn_up_to[offsets + cumulative] - offsets) / size
