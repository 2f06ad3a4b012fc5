"""How many runs do I need?"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from benchlens.core.errors import InputError, listing
from benchlens.core.randomness import Rng
from benchlens.dominance.checks import as_sample, check_confidence
from benchlens.dominance.curve import Curve
from benchlens.dominance.significance import VERDICTS, Verdict, decide

_MAX_SIZE = 200_000_000  # a simulated run takes about 100 bytes


def chance_of_verdict(
    a: ArrayLike,
    b: ArrayLike,
    sizes: Sequence[int] = (10, 20, 50, 100, 200, 500, 1000),
    *,
    maximize: bool = False,
    confidence: float = 0.95,
    trials: int = 400,
    rng: Rng = None,
) -> pd.DataFrame:
    """The chance of each verdict in a new experiment with so many runs of each algorithm.

    The pilot samples stand in for the truth. A small pilot exaggerates the difference, since its noise
    is taken as real, so read the answer as the least that you will need.

    Parameters
    ----------
    a : array_like
        The pilot sample of A.
    b : array_like
        The pilot sample of B.
    sizes : sequence of int
        The numbers of runs to try, for each algorithm.
    maximize : bool
        Whether higher values are better.
    confidence : float
        The confidence of each verdict.
    trials : int
        How many experiments to simulate at each size.
    rng : int or numpy.random.Generator, optional
        The seed of the simulation.

    Returns
    -------
    pandas.DataFrame
        One row a size: the shares of ``a``, ``b``, ``cross`` and ``undecided``, and ``decided``, the
        sum of the first three.

    Examples
    --------
    Even if A always wins, two runs of each cannot show it, and five can.

    >>> from benchlens import dominance
    >>> dominance.chance_of_verdict([1, 2, 3], [7, 7], sizes=[2, 5], rng=0)
            a    b  cross  undecided  decided
    runs
    2     0.0  0.0    0.0        1.0      0.0
    5     1.0  0.0    0.0        0.0      1.0
    """
    check_confidence(confidence)
    sizes_are_whole = all(size >= 1 and size == int(size) for size in sizes)
    if trials < 1 or not len(sizes) or not sizes_are_whole:
        given = f"{listing(sizes)} and {trials}"
        raise InputError(f"sizes and trials must be positive whole numbers, not {given}")
    if max(sizes) > _MAX_SIZE:
        raise InputError(
            f"the size {max(sizes):,} is more than the limit of {_MAX_SIZE:,} runs; give smaller sizes"
        )
    # Sorted, so that the order of the values does not change what a seed draws.
    pilot_a = np.sort(as_sample(a, "A"))
    pilot_b = np.sort(as_sample(b, "B"))
    generator = np.random.default_rng(rng)

    def experiment(size: int) -> Verdict:
        new_a = generator.choice(pilot_a, size)
        new_b = generator.choice(pilot_b, size)
        return decide(Curve.of(new_a, new_b, maximize), 1 - confidence).verdict

    rows = []
    for size in sizes:
        tally = Counter(experiment(int(size)) for _ in range(trials))
        rows.append({verdict: tally[verdict] / trials for verdict in VERDICTS})
    table = pd.DataFrame(rows, index=pd.Index(sizes, name="runs"))
    return table.assign(decided=1 - table.undecided)
