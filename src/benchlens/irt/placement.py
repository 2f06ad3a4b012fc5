"""Place new algorithms on a calibration, without refitting it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax

from benchlens.core.counts import Counts
from benchlens.core.errors import InputError, listing
from benchlens.core.labels import natural, one_dimension
from benchlens.core.notes import Note, warn
from benchlens.core.randomness import Rng
from benchlens.core.runs import Runs
from benchlens.datasets.bundled import CALIBRATED, calibration_path
from benchlens.irt.draws import INTERVAL, Lookup, describe, thinned
from benchlens.irt.families import with_likelihood
from benchlens.irt.fitting import notes_of
from benchlens.irt.newcomers import comparable_counts
from benchlens.irt.result import Fit, load_fit, require_ability_alone
from benchlens.irt.suites import on_the_same_suite
from benchlens.measures import bbob_part

PLACEMENT_DRAWS = 1000
_GRID_POINTS = 601
_BBOB_RUNS = "runs of the suite bbob that minimise one of its 24 functions"
_OWN_CALIBRATION = "give your own with --calibration (irt.place in Python)"


@dataclass(frozen=True, eq=False, repr=False)
class Placement:
    """The abilities of new algorithms on the scale of a calibration.

    Attributes
    ----------
    calibration : Fit
        The fit that sets the scale.
    counts : Counts
        What the new algorithms did on the calibration's functions.
    draws : pandas.DataFrame
        One column a new algorithm. Each row belongs to one draw of the calibration.

    Examples
    --------
    >>> from benchlens import datasets, irt
    >>> runs = datasets.bbob_runs().select(algorithm="CMA-ES", function=[1, 8, 15], dimension=5)
    >>> placement = irt.place_on_bbob(runs, rng=0)
    >>> placement.counts
    <Counts: 1 algorithms, 3 functions, dimensions 5, target 1e-08, budget 10000>
    >>> placement.draws.shape
    (1000, 1)
    """

    calibration: Fit
    counts: Counts
    draws: pd.DataFrame

    @property
    def notes(self) -> tuple[Note, ...]:
        """The caveats of the new data, and what was left out of it. The calibration keeps its own."""
        return self.counts.notes

    def _field(self) -> np.ndarray:
        """The calibration's abilities, as draws × algorithms, in the draws that ``draws`` belongs to."""
        return thinned(self.calibration.posterior, PLACEMENT_DRAWS)["ability"].to_numpy()

    def summary(self) -> pd.DataFrame:
        """Each new algorithm's ability, and its rank among the calibration's algorithms and itself.

        Returns
        -------
        pandas.DataFrame
            By algorithm: the ability's ``median``, ``q5`` and ``q95``; the median ``rank``, where 1 is the
            ablest, with ``rank_q5`` and ``rank_q95``; and the number of ``functions`` that it ran.

        Examples
        --------
        >>> from benchlens import datasets, irt
        >>> runs = datasets.bbob_runs().select(algorithm="BFGS", dimension=5)
        >>> irt.place_on_bbob(runs, rng=0).summary()[["rank_q5", "rank_q95", "functions"]]
                   rank_q5  rank_q95  functions
        algorithm
        BFGS             5         7         24
        """
        field = self._field()

        def rank(ability: pd.Series) -> np.ndarray:
            is_abler = field > ability.to_numpy()[:, np.newaxis]
            return 1 + is_abler.sum(axis=1)

        ranks = self.draws.apply(rank)
        return describe(self.draws)[INTERVAL].assign(
            rank=ranks.quantile(0.5, interpolation="nearest"),
            rank_q5=ranks.quantile(0.05, interpolation="nearest"),
            rank_q95=ranks.quantile(0.95, interpolation="nearest"),
            functions=self.counts.table.groupby("algorithm").size(),
        )

    def probability_abler(self) -> pd.DataFrame:
        """The probability that each new algorithm is abler than each of the calibration's.

        Returns
        -------
        pandas.DataFrame
            The new algorithms down the index, and the calibration's across.

        Examples
        --------
        >>> from benchlens import datasets, irt
        >>> runs = datasets.bbob_runs().select(algorithm="BFGS", dimension=5)
        >>> irt.place_on_bbob(runs, rng=0).probability_abler()[["RS-4", "CMA-ES"]].round(1)
                   RS-4  CMA-ES
        algorithm
        BFGS        1.0     0.0
        """
        new = self.draws.to_numpy()[:, :, np.newaxis]
        known = self._field()[:, np.newaxis, :]
        chances = (new > known).mean(axis=0)
        return pd.DataFrame(chances, index=self.draws.columns, columns=self.calibration.counts.algorithms)

    def __repr__(self) -> str:
        return f"Placed among {len(self.calibration.counts.algorithms)} algorithms\n{self.summary().round(2)}"


class AbilityGrid:
    """A newcomer's prior and likelihood on evenly spaced abilities, for some draws of a calibration."""

    def __init__(self, calibration: Fit, *, points: int, draws: int) -> None:
        self._family = with_likelihood(calibration.model, "placement")
        require_ability_alone(calibration, "placement")
        self._lookup = Lookup(thinned(calibration.posterior, draws))

        # The grid covers the prior, and every algorithm of the calibration with room to spare.
        prior_sd = self._family.ability_sd(calibration.priors)
        farthest = calibration.estimates("ability").abs().max(axis=None)
        reach = max(4 * prior_sd, farthest + prior_sd)
        self.abilities = np.linspace(-reach, reach, points)
        self.log_prior = -0.5 * (self.abilities / prior_sd) ** 2

    def log_likelihood(self, cell: Any) -> np.ndarray:
        """One cell's log likelihood, as draws × abilities."""
        parameters = self._lookup.of_function(cell.function, self.abilities[np.newaxis])
        return self._family.log_likelihood(parameters, cell)

    def draw_abilities(self, cells: pd.DataFrame, rng: np.random.Generator) -> np.ndarray:
        """For each draw, one ability from the posterior that an algorithm's cells give."""
        log_posterior = self.log_prior
        for cell in cells.itertuples():
            log_posterior = log_posterior + self.log_likelihood(cell)
        cumulative = softmax(log_posterior, axis=1).cumsum(axis=1)
        n_draws = len(cumulative)

        # Invert the distribution function, and spread each grid point evenly over its step.
        quantile = rng.random((n_draws, 1))
        point = (cumulative[:, :-1] < quantile).sum(axis=1)
        step = self.abilities[1] - self.abilities[0]
        return self.abilities[point] + step * rng.uniform(-0.5, 0.5, n_draws)


def _place(calibration: Fit, data: Runs | Counts | pd.DataFrame, rng: Rng) -> Placement:
    grid = AbilityGrid(calibration, points=_GRID_POINTS, draws=PLACEMENT_DRAWS)
    if isinstance(data, Runs):
        data = on_the_same_suite(data, calibration)
    counts = comparable_counts(data, calibration.counts)
    generator = np.random.default_rng(rng)
    by_algorithm = counts.table.groupby("algorithm", sort=False)
    draws = {name: grid.draw_abilities(cells, generator) for name, cells in by_algorithm}
    return Placement(calibration, counts, pd.DataFrame(draws).rename_axis(columns="algorithm"))


def place(calibration: Fit, data: Runs | Counts | pd.DataFrame, *, rng: Rng = None) -> Placement:
    """Estimate new algorithms' abilities from the calibration's difficulties and discriminations.

    For each draw of the calibration an ability is drawn from its conditional posterior, so the
    calibration's uncertainty carries over, and the newcomers do not move the calibration.

    Parameters
    ----------
    calibration : Fit
        A fit at one target, or at one target for each function.
    data : Runs, Counts or pandas.DataFrame
        The new algorithms' results on any of the calibration's functions. Runs are counted at its
        dimension, targets and budget. ``bbob/1`` and ``1`` are the same function, unless another suite's
        function 1 is there too. Runs on another suite than the calibration's are left out, and an algorithm
        with no others is refused.
    rng : int or numpy.random.Generator, optional
        The seed.

    Returns
    -------
    Placement
        The abilities. Its ``notes`` name the functions that the calibration lacks, which are left out.

    Examples
    --------
    >>> import pandas as pd
    >>> from benchlens import datasets, irt
    >>> calibration = irt.load_fit(datasets.calibration_path(5))
    >>> mine = pd.DataFrame({"algorithm": "mine", "function": range(1, 25), "runs": 15, "successes": 15})
    >>> int(irt.place(calibration, mine, rng=0).summary().loc["mine", "rank"])
    1
    """
    placement = _place(calibration, data, rng)
    warn(placement.notes, known=notes_of(data))
    return placement


def _left_out_notes(runs: Runs, part: Runs) -> list[Note]:
    """Name the runs that are not in their BBOB part, by algorithm and function."""
    if len(part) == len(runs):
        return []
    keys = ["suite", "function"]  # a function has one direction, so these decide
    kept = pd.MultiIndex.from_frame(part.table[keys])
    is_kept = pd.MultiIndex.from_frame(runs.table[keys]).isin(kept)
    left_out = runs.identity[~is_kept]
    message = (
        f"{len(left_out):,} runs of {listing(natural(left_out.algorithm))} on function "
        f"{listing(natural(left_out.function))} are left out of the placement: it takes only {_BBOB_RUNS}"
    )
    return [Note("not-bbob", message)]


def _bbob_runs(runs: Runs) -> Runs:
    """The runs that are on BBOB, with a note that names the others."""
    part = bbob_part(runs)
    if part is None:
        raise InputError(f"the bundled calibration is for {_BBOB_RUNS}; {_OWN_CALIBRATION}")
    return part.with_notes(_left_out_notes(runs, part))


def _bundled_calibration(dimension: int) -> Fit:
    if dimension not in CALIBRATED:
        found = f"is in dimension {dimension}" if dimension else "states no dimension"
        raise InputError(
            f"the bundled calibrations are for the dimensions {listing(CALIBRATED)}, and the data {found}; "
            f"{_OWN_CALIBRATION}"
        )
    return load_fit(calibration_path(dimension))


def place_on_bbob(
    data: Runs | Counts | pd.DataFrame, *, dimension: int | None = None, rng: Rng = None
) -> Placement:
    """Place new algorithms among the 13 optimisers of :func:`benchlens.datasets.bbob_runs`.

    This is :func:`place` on the bundled calibration, whose target is 1e-8 and whose budget is
    2,000 × dimension evaluations.

    Parameters
    ----------
    data : Runs, Counts or pandas.DataFrame
        Of runs, only :func:`benchlens.measures.bbob_part` is used. Counts name no suite, so their functions
        1 to 24 are taken for BBOB's.
    dimension : {2, 5, 10}, optional
        Needed if the data has several.
    rng : int or numpy.random.Generator, optional
        The seed.

    Returns
    -------
    Placement
        The abilities. Its ``notes`` name the runs and functions that are left out.

    Examples
    --------
    >>> from benchlens import datasets, irt
    >>> runs = datasets.bbob_runs().select(algorithm="RS-4")
    >>> placement = irt.place_on_bbob(runs, dimension=5, rng=0)
    >>> bool(placement.summary().loc["RS-4", "rank"] > 7)
    True
    """
    usable: Runs | Counts
    if isinstance(data, Runs):
        usable = _bbob_runs(data)
    else:
        usable = data if isinstance(data, Counts) else Counts(data)
    calibration = _bundled_calibration(one_dimension(usable.dimensions, dimension))
    placement = _place(calibration, usable, rng)
    warn(placement.notes, known=notes_of(data))
    return placement
