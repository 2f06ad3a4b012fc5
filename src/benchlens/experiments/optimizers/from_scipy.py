"""SciPy's optimisers."""

from functools import partial
from typing import Any

import numpy as np
from scipy import optimize

from benchlens.experiments.optimizers.builtin import BuiltIn
from benchlens.experiments.optimizers.frame import Frame


def _box(frame: Frame) -> optimize.Bounds:
    return optimize.Bounds(frame.lower, frame.upper)


def _direct_search(frame: Frame, rng: np.random.Generator, method: str, **options: Any) -> None:
    options["maxfev"] = frame.budget + 1
    optimize.minimize(frame.evaluate, frame.start(rng), method=method, options=options)


def _gradient(frame: Frame, rng: np.random.Generator, method: str, **options: Any) -> None:
    bounds = _box(frame) if frame.keeps_box else None
    optimize.minimize(
        frame.value_and_gradient, frame.start(rng), jac=True, method=method, bounds=bounds, options=options
    )


def _differential_evolution(frame: Frame, rng: np.random.Generator, **options: Any) -> None:
    def evaluate_columns(population: np.ndarray) -> np.ndarray:
        return np.array([frame.evaluate(z) for z in population.T.copy()])

    try:
        optimize.differential_evolution(
            evaluate_columns, _box(frame), maxiter=frame.budget, vectorized=True, rng=rng, **options
        )
    except RuntimeError as error:  # SciPy takes the function's ValueError for a wrong signature
        raise (error.__cause__ or error) from None


def _basin_hopping(frame: Frame, rng: np.random.Generator, method: str, ftol: float, **options: Any) -> None:
    local = {"method": method, "jac": True, "bounds": _box(frame), "options": {"ftol": ftol, "gtol": 1e-9}}
    optimize.basinhopping(
        frame.value_and_gradient, frame.start(rng), frame.budget, minimizer_kwargs=local, rng=rng, **options
    )


def _dual_annealing(frame: Frame, rng: np.random.Generator, **options: Any) -> None:
    optimize.dual_annealing(frame.evaluate, _box(frame), x0=frame.start(rng), rng=rng, **options)


_scipy = partial(BuiltIn, library="scipy")

ENTRIES = (
    _scipy(
        "Nelder-Mead",
        "direct local search",
        "Reflects the worst corner of a simplex through the others, and stretches or shrinks the simplex.",
        driver=_direct_search,
        settings={"method": "Nelder-Mead", "xatol": 1e-11, "fatol": 1e-11},
    ),
    _scipy(
        "Adaptive Nelder-Mead",
        "direct local search",
        "Nelder-Mead that stretches and shrinks its simplex less as the dimension grows.",
        driver=_direct_search,
        settings={"method": "Nelder-Mead", "xatol": 1e-11, "fatol": 1e-11, "adaptive": True},
    ),
    _scipy(
        "Powell",
        "direct local search",
        "Searches along each axis in turn, and swaps an axis for the direction of the overall move.",
        driver=_direct_search,
        settings={"method": "Powell", "xtol": 1e-8, "ftol": 1e-11},
    ),
    _scipy(
        "BFGS",
        "gradient method",
        "Learns the curvature from successive gradients, and searches along the Newton direction.",
        driver=_gradient,
        settings={"method": "BFGS", "gtol": 1e-9},
    ),
    _scipy(
        "CG",
        "gradient method",
        "Searches along the gradient plus a share of the last direction, so as not to undo earlier steps.",
        driver=_gradient,
        settings={"method": "CG", "gtol": 1e-9},
    ),
    _scipy(
        "L-BFGS-B",
        "gradient method",
        "BFGS that remembers only its last ten steps, and keeps to the box.",
        driver=_gradient,
        settings={"method": "L-BFGS-B", "ftol": 1e-15, "gtol": 1e-9},
        keeps_box=True,
    ),
    _scipy(
        "TNC",
        "gradient method",
        "Finds a rough Newton step with a few conjugate gradient iterations, and keeps to the box.",
        driver=_gradient,
        settings={"method": "TNC", "ftol": 1e-15, "gtol": 1e-9, "maxfun": 10**6},
        keeps_box=True,
    ),
    _scipy(
        "SLSQP",
        "gradient method",
        "Minimises a quadratic model inside the box at each step, with BFGS's estimate of the curvature.",
        driver=_gradient,
        settings={"method": "SLSQP", "ftol": 1e-14, "maxiter": 10**6},
        keeps_box=True,
    ),
    _scipy(
        "DE",
        "differential evolution",
        "Crosses each member of a population with the best one plus the difference of two others.",
        driver=_differential_evolution,
        settings={
            "strategy": "best1bin",
            "popsize": 15,  # for each dimension
            "tol": 0,
            "atol": 1e-11,
            "polish": False,
            "updating": "deferred",
        },
        keeps_box=True,
    ),
    _scipy(
        "Basin hopping",
        "multistart",
        "Jumps at random from a local minimum, descends with L-BFGS-B, and accepts by the Metropolis rule.",
        driver=_basin_hopping,
        # The step should be the distance between minima; the default of 0.5 is a twentieth of the box.
        settings={"method": "L-BFGS-B", "ftol": 1e-15, "stepsize": 1.0, "T": 1.0, "interval": 10},
        keeps_box=True,
    ),
    _scipy(
        "Dual annealing",
        "annealing",
        "Anneals with heavy-tailed jumps, of all variables and of one at a time, and polishes with L-BFGS-B.",
        driver=_dual_annealing,
        settings={"initial_temp": 5230.0, "visit": 2.62, "accept": -5.0},
        keeps_box=True,
    ),
)
