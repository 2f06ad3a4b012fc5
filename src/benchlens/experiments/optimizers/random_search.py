"""Uniform random search. It has no steps or tolerances, so it needs no frame."""

import numpy as np

from benchlens.experiments.objective import Objective
from benchlens.experiments.optimizers.builtin import BuiltIn
from benchlens.experiments.optimizers.frame import require_finite_box


def _sample(objective: Objective, rng: np.random.Generator, share_of_box: float) -> None:
    require_finite_box(objective)
    if objective.bounded:
        share_of_box = min(share_of_box, 1.0)
    centre = (objective.upper + objective.lower) / 2
    half_width = (objective.upper - objective.lower) / 2
    points = centre + share_of_box * half_width * rng.uniform(-1, 1, (1000, objective.dimension))
    if objective.bounded:
        points = np.clip(points, objective.lower, objective.upper)  # against rounding
    for point in points:
        objective(point)


def _entry(name: str, share_of_box: float, region: str) -> BuiltIn:
    return BuiltIn(
        name,
        "random search",
        f"Draws points uniformly from {region}.",
        library="numpy",
        driver=_sample,
        settings={"share_of_box": share_of_box},
        keeps_box=share_of_box <= 1,
        framed=False,
    )


ENTRIES = (
    _entry("RS-4", 0.8, "the inner 80% of the box"),
    _entry("RS-5", 1.0, "the box"),
    _entry("RS-6", 1.2, "a box 20% wider, where the problem allows it"),
)
