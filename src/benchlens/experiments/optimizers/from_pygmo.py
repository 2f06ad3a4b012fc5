"""pygmo's optimisers."""

import math
from functools import partial
from typing import Any

import numpy as np

from benchlens.core.errors import require
from benchlens.experiments.optimizers.builtin import BuiltIn, PerDimension, default_population, draw_seed
from benchlens.experiments.optimizers.frame import Frame

_TIGHT = {"ftol": 1e-11, "xtol": 1e-11}  # the default of 1e-6 stops short of the final target


class _Problem:
    """A frame in the form that pygmo asks for."""

    def __init__(self, frame: Frame) -> None:
        self._frame = frame

    def fitness(self, z: np.ndarray) -> tuple[float]:
        return (self._frame.evaluate(z),)

    def get_bounds(self) -> tuple[np.ndarray, np.ndarray]:
        return self._frame.lower, self._frame.upper

    def __deepcopy__(self, memo: object) -> "_Problem":
        return self  # pygmo copies its problems, and a copy would count its evaluations apart


def _evolve(frame: Frame, rng: np.random.Generator, method: str, size: int, **options: Any) -> None:
    pygmo = require("pygmo", "field")
    algorithm = pygmo.algorithm(getattr(pygmo, method)(**options))
    algorithm.evolve(pygmo.population(_Problem(frame), size, seed=draw_seed(rng)))


def _generations(
    frame: Frame, rng: np.random.Generator, method: str, population: int, **options: Any
) -> None:
    """Plan the generations to fill the budget, since some methods narrow their search by that plan."""
    each = 1 if method == "ihs" else population  # harmony search makes one point a generation
    generations = math.ceil(frame.budget / each)
    _evolve(frame, rng, method, population, gen=generations, seed=draw_seed(rng), **options)


def _xnes(frame: Frame, rng: np.random.Generator, **options: Any) -> None:
    _generations(frame, rng, population=max(default_population(frame.dimension), 5), **options)


def _genetic(frame: Frame, rng: np.random.Generator, mutated_variables: float, **options: Any) -> None:
    _generations(frame, rng, m=min(mutated_variables / frame.dimension, 0.5), **options)


def _annealing(frame: Frame, rng: np.random.Generator, method: str, **options: Any) -> None:
    """Cool once, over the whole budget."""
    each = options["n_range_adj"] * options["bin_size"] * frame.dimension
    temperatures = math.ceil(frame.budget / each)
    _evolve(frame, rng, method, 1, n_T_adj=temperatures, seed=draw_seed(rng), **options)


def _compass(frame: Frame, rng: np.random.Generator, method: str, **options: Any) -> None:
    _evolve(frame, rng, method, 1, max_fevals=frame.budget, **options)


_pygmo = partial(BuiltIn, library="pygmo", driver=_generations, keeps_box=True)
_DE_POPULATION = PerDimension(4, least=20)

ENTRIES = (
    _pygmo(
        "Compass search",
        "direct local search",
        "Tries a step along each axis in both directions, and halves the step when none helps.",
        driver=_compass,
        settings={"method": "compass_search", "start_range": 0.1, "stop_range": 1e-12},
    ),
    _pygmo(
        "xNES",
        "evolution strategy",
        "Moves and reshapes a normal distribution along the natural gradient of its expected rank.",
        driver=_xnes,
        settings={"method": "xnes", "sigma0": 0.2, **_TIGHT},  # sigma0 is a share of the box
        keeps_box=False,
    ),
    _pygmo(
        "DE/rand/1",
        "differential evolution",
        "The classic DE: crosses each member with a random one plus the difference of two others.",
        settings={"method": "de", "population": _DE_POPULATION, "variant": 7, "F": 0.6, "CR": 0.9, **_TIGHT},
    ),
    _pygmo(
        "jDE",
        "differential evolution",
        "DE/rand/1 in which each member carries its own step factor and crossover rate, redrawn at times.",
        settings={"method": "sade", "population": _DE_POPULATION, "variant": 7, "variant_adptv": 1, **_TIGHT},
    ),
    _pygmo(
        "DE1220",
        "differential evolution",
        "jDE in which each member also carries its own choice among eight rules of mutation.",
        settings={"method": "de1220", "population": _DE_POPULATION, "variant_adptv": 1, **_TIGHT},
    ),
    _pygmo(
        "PSO",
        "swarm",
        "Each particle is pulled towards its own best point and the best of its four neighbours on a ring.",
        settings={"method": "pso", "population": 30, "variant": 5, "neighb_type": 2, "neighb_param": 4},
    ),
    _pygmo(
        "Global-best PSO",
        "swarm",
        "Each particle is pulled towards its own best point and the best of the whole swarm.",
        settings={"method": "pso", "population": 30, "variant": 5, "neighb_type": 1},
    ),
    _pygmo(
        "Fully informed PSO",
        "swarm",
        "Each particle is pulled towards the best points of all of its four neighbours on a ring.",
        settings={"method": "pso", "population": 20, "variant": 6, "neighb_type": 2, "neighb_param": 4},
    ),
    _pygmo(
        "Bee colony",
        "swarm",
        "Changes one variable of a point at a time, more often of good points, and abandons stale ones.",
        # The default limit of 1 abandons a point at its first failure.
        settings={"method": "bee_colony", "population": 20, "limit": PerDimension(20)},
    ),
    _pygmo(
        "Grey wolf",
        "swarm",
        "Moves each point to around the three best, at a distance that falls to zero over the run.",
        settings={"method": "gwo", "population": 30},
    ),
    _pygmo(
        "Ant colony",
        "swarm",
        "Samples from normal distributions around an archive of the best points, weighted by their rank.",
        settings={"method": "gaco", "population": 40, "ker": 20, "q": 1.0, "oracle": 1e9, "acc": 0.0},
    ),
    _pygmo(
        "GA",
        "genetic algorithm",
        "Picks parents by tournament, blends them, mutates about one variable, and keeps the best.",
        driver=_genetic,
        # The defaults only swap variables between parents, and mutate across the whole box.
        settings={
            "method": "sga",
            "population": 50,
            "crossover": "sbx",
            "eta_c": 10.0,
            "mutation": "polynomial",
            "param_m": 20.0,
            "mutated_variables": 1,
        },
    ),
    _pygmo(
        "Harmony search",
        "genetic algorithm",
        "Builds a point from the variables of remembered ones, and nudges it by less and less over the run.",
        settings={"method": "ihs", "population": 10, "phmcr": 0.85, "bw_min": 1e-5, "bw_max": 1.0},
    ),
    _pygmo(
        "Simulated annealing",
        "annealing",
        "Changes one variable at a time, accepts worse points less as it cools, and tunes each step's range.",
        driver=_annealing,
        # The default final temperature of 0.1 leaves the search that far from the optimum.
        settings={"method": "simulated_annealing", "Ts": 100.0, "Tf": 1e-9, "n_range_adj": 2, "bin_size": 10},
    ),
)
