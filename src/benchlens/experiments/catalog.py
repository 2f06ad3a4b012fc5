"""The experiments behind ``data/``, and the loading of a user's own."""

from collections.abc import Callable
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pandas as pd

from benchlens.core.errors import InputError, listing
from benchlens.core.measures import area_under_ecdf
from benchlens.core.runs import Runs
from benchlens.experiments.design import Experiment
from benchlens.experiments.holdout import holdout_problems
from benchlens.experiments.mnist import mnist
from benchlens.experiments.optimizers import FIELD, OPTIMIZERS
from benchlens.experiments.problems import Problem, bbob_problem, mixture_problem
from benchlens.experiments.script import load_script

STUDY = tuple(name for name in OPTIMIZERS if name not in ("CRS", "Nelder-Mead (NLopt)"))
PORTFOLIO = ("CMA-ES", "CRS", "L-BFGS-B", "Nelder-Mead (NLopt)", "Powell")
HOLDOUT_PORTFOLIO = (*PORTFOLIO, "BOBYQA", "DE1220", "Dual annealing")


def _suite(dimensions: tuple[int, ...], instances: int) -> list[Problem]:
    return [bbob_problem(f, i, d) for d in dimensions for i in range(1, instances + 1) for f in range(1, 25)]


def _bbob() -> Experiment:
    field = {name: OPTIMIZERS[name] for name in STUDY}
    return Experiment("bbob", field, _suite((2, 5, 10), 15), budget=lambda d: 2000 * d, seed=2019, thin=True)


def _field() -> Experiment:
    """It shares the study's seed, so the thirteen that are in both make the same runs."""
    return replace(_bbob(), name="field", optimizers=FIELD)


def _areas(runs: Runs) -> pd.DataFrame:
    """Each run's area under the ECDF, as it is and after paying for a sample of 100 × dimension points."""
    parts = []
    for d in runs.dimensions:
        part = runs.select(dimension=d)
        charged = area_under_ecdf(part, 1000 * d, head_start=100 * d).area
        parts.append(area_under_ecdf(part, 1000 * d).assign(area_charged=charged))
    return pd.concat(parts, ignore_index=True)


def _portfolio() -> Experiment:
    return Experiment(
        "portfolio",
        {name: OPTIMIZERS[name] for name in PORTFOLIO},
        _suite((2, 10), 30),
        budget=lambda d: 1000 * d,
        repetitions=5,
        seed=2021,
        thin=True,
        tabulate=_areas,
    )


def _mixtures() -> Experiment:
    """Every pair of functions, mixed 3:1 and 1:3, on instances that the portfolio experiment does not use."""
    pairs = list(combinations(range(1, 25), 2))
    problems = [
        mixture_problem(first, second, weight, 101 + 2 * i + j, d)
        for d in (2, 10)
        for i, (first, second) in enumerate(pairs)
        for j, weight in enumerate((0.75, 0.25))
    ]
    return replace(_portfolio(), name="mixtures", problems=problems, repetitions=1)


def _holdout() -> Experiment:
    return Experiment(
        "holdout",
        {name: FIELD[name] for name in HOLDOUT_PORTFOLIO},
        holdout_problems(),
        budget=lambda d: 2000 * d,
        repetitions=10,
        seed=2026,
        thin=True,
    )


_BUILT_IN: dict[str, Callable[[], Experiment]] = {
    "bbob": _bbob,
    "field": _field,
    "holdout": _holdout,
    "mnist": mnist,
    "portfolio": _portfolio,
    "mixtures": _mixtures,
}


def load_experiment(name: str) -> Experiment:
    """A built-in experiment by name, or the variable ``experiment`` of a Python file, which is executed."""
    if name in _BUILT_IN:
        return _BUILT_IN[name]()
    path = Path(name)
    if path.suffix != ".py" or not path.is_file():
        raise InputError(
            f"unknown experiment {name!r}: give {listing(_BUILT_IN)}, or the path of a Python file"
        )
    return load_script(path)
