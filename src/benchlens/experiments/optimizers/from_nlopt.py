"""NLopt's optimisers."""

import weakref
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from benchlens.core.errors import InputError, require
from benchlens.experiments.optimizers.builtin import BuiltIn, PerDimension, draw_seed
from benchlens.experiments.optimizers.frame import Frame

_LOCAL = {"initial_step": 1.0, "xtol_abs": 1e-11, "ftol_abs": 1e-14}


def _solver(frame: Frame, method: str, **options: Any) -> Any:
    nlopt = require("nlopt", "experiments")
    solver = nlopt.opt(getattr(nlopt, method), frame.dimension)
    if frame.keeps_box:
        solver.set_lower_bounds(frame.lower)
        solver.set_upper_bounds(frame.upper)
    for name, value in options.items():
        getattr(solver, f"set_{name}")(value)
    return solver


def _minimize(frame: Frame, rng: np.random.Generator, method: str, **options: Any) -> None:
    nlopt = require("nlopt", "experiments")
    if method == "LN_NEWUOA" and frame.dimension < 2:
        raise InputError("NEWUOA needs at least two variables; BOBYQA is its nearest relative")
    nlopt.srand(draw_seed(rng))
    solver = _solver(frame, method, **options)
    running = weakref.proxy(solver)  # the solver holds the callback from C, where a cycle is never freed
    raised: list[BaseException] = []

    def evaluate(z: np.ndarray, gradient: np.ndarray) -> float:
        if not raised:
            try:
                if not gradient.size:
                    return frame.evaluate(z)
                value, gradient[:] = frame.value_and_gradient(z)
                return value
            except BaseException as error:  # it would not survive the way through NLopt's C code
                raised.append(error)
        running.force_stop()
        return 0.0

    solver.set_min_objective(evaluate)
    # These are NLopt's ways to say that a start can get no further.
    with suppress(nlopt.RoundoffLimited, nlopt.ForcedStop, nlopt.runtime_error):
        solver.optimize(frame.start(rng))
    if raised:
        raise raised.pop()  # left in the list, its traceback would close that cycle


def _multi_level(frame: Frame, rng: np.random.Generator, method: str, local: str, **options: Any) -> None:
    _minimize(frame, rng, method, local_optimizer=_solver(frame, local, **options))


_nlopt = partial(BuiltIn, library="nlopt", driver=_minimize)

ENTRIES = (
    _nlopt(
        "COBYLA",
        "model-based local search",
        "Fits a plane to the corners of a simplex, and steps downhill within a shrinking trust region.",
        settings={"method": "LN_COBYLA", **_LOCAL},
    ),
    _nlopt(
        "BOBYQA",
        "model-based local search",
        "Fits a quadratic to 2d + 1 points, and minimises it within a trust region and the box.",
        settings={"method": "LN_BOBYQA", **_LOCAL},
        keeps_box=True,
    ),
    _nlopt(
        "NEWUOA",
        "model-based local search",
        "The forerunner of BOBYQA: the same quadratic models, with no bounds.",
        settings={"method": "LN_NEWUOA", **_LOCAL},
    ),
    _nlopt(
        "Nelder-Mead (NLopt)",
        "direct local search",
        "Nelder-Mead from a large first simplex, a tenth of the box wide.",
        settings={"method": "LN_NELDERMEAD", **_LOCAL},
    ),
    _nlopt(
        "Subplex",
        "direct local search",
        "Runs Nelder-Mead on a few variables at a time, grouped by how much they last moved.",
        settings={"method": "LN_SBPLX", **_LOCAL},
    ),
    _nlopt(
        "PRAXIS",
        "direct local search",
        "Searches along conjugate directions, and resets them to the principal axes of the curvature.",
        settings={"method": "LN_PRAXIS", **_LOCAL},
    ),
    _nlopt(
        "MMA",
        "gradient method",
        "Minimises a separable convex model, built from the gradient, that lies above the function.",
        settings={"method": "LD_MMA", "xtol_abs": 1e-11, "ftol_abs": 1e-14},
        keeps_box=True,
    ),
    _nlopt(
        "MLSL",
        "multistart",
        "Samples the box, and starts BOBYQA from each point that has no better one nearby.",
        driver=_multi_level,
        settings={"method": "G_MLSL", "local": "LN_BOBYQA", **_LOCAL},
        keeps_box=True,
    ),
    _nlopt(
        "CRS",
        "random search",
        "Controlled random search: replaces the worst of a population by reflecting a random simplex of it.",
        settings={"method": "GN_CRS2_LM", **_LOCAL},
        keeps_box=True,
    ),
    _nlopt(
        "ISRES",
        "evolution strategy",
        "Gives each member its own step sizes, which evolve with it, and adds steps towards the best.",
        # The default of 20 × (dimension + 1) leaves under a hundred generations.
        settings={"method": "GN_ISRES", "population": PerDimension(7, least=28), "ftol_abs": 1e-14},
        keeps_box=True,
    ),
    _nlopt(
        "ESCH",
        "genetic algorithm",
        "Crosses parents at one point, redraws a variable from a Cauchy distribution, keeps the best.",
        settings={"method": "GN_ESCH"},
        keeps_box=True,
    ),
    _nlopt(
        "DIRECT",
        "space partitioning",
        "Cuts the box into thirds, and again each part that is large or good enough to hide the optimum.",
        settings={"method": "GN_DIRECT"},
        keeps_box=True,
    ),
    _nlopt(
        "DIRECT-L",
        "space partitioning",
        "DIRECT that cuts fewer large parts in each round, and so closes in sooner.",
        settings={"method": "GN_DIRECT_L"},
        keeps_box=True,
    ),
)
