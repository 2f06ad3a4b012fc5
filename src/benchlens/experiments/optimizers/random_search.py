"""Uniform random search. It has no steps or tolerances, so it needs no frame."""

import numpy as np

from benchlens.experiments.objective import Objective
from benchlens.experiments.optimizers.builtin import BuiltIn
from benchlens.experiments.optimizers.frame import is_bounded, require_finite_box


def _sample(objective: Objective, rng: np.random.Generator, scale: float) -> None:
    require_finite_box(objective)
    if is_bounded(objective):
        scale = min(scale, 1.0)
    centre = (objective.upper + objective.lower) / 2
    half_width = (objective.upper - objective.lower) / 2
    points = centre + scale * half_width * rng.uniform(-1, 1, (1000, objective.dimension))
    if is_bounded(objective):
        points = np.clip(points, objective.lower, objective.upper)  # against rounding
    for point in points:
        objective(point)


def _entry(name: str, scale: float, region: str) -> BuiltIn:
    return BuiltIn(
        name,
        "random search",
        f"Draws points uniformly from {region}.",
        library="numpy",
        driver=_sample,
        settings={"scale": scale},
        keeps_box=scale <= 1,
        framed=False,
    )


ENTRIES = (
    _entry("RS-4", 0.8, "the inner 80% of the box"),
    _entry("RS-5", 1.0, "the box"),
    _entry("RS-6", 1.2, "a box 20% wider, where the problem allows it"),
)
