"""Engineering design. A constraint is a ratio that must not exceed 1, and enters as a penalty."""

import math

import numpy as np

from benchlens.experiments.holdout.clusters import pair_distances
from benchlens.experiments.holdout.entry import Entry

_PENALTY = 10  # steep enough that the minimum is the constrained one


def _penalised(cost: float, *ratios: float) -> float:
    """A design that breaks a constraint by 1% costs about 20% more."""
    excess = sum(ratio - 1 for ratio in ratios if ratio > 1)
    return cost * (1 + _PENALTY * excess) ** 2


def _truss(areas: np.ndarray) -> float:
    outer, middle = areas.tolist()
    stiffness = math.sqrt(2) * outer * outer + 2 * outer * middle
    return _penalised(
        100 * (2 * math.sqrt(2) * outer + middle),
        (math.sqrt(2) * outer + middle) / stiffness,
        middle / stiffness,
        1 / (outer + math.sqrt(2) * middle),
    )


def _spring(x: np.ndarray) -> float:
    wire, coil, turns = x.tolist()
    deflection = 71785 * wire**4 / (coil**3 * turns)
    shear = (4 * coil**2 - wire * coil) / (12566 * wire**3 * (coil - wire)) + 1 / (5108 * wire**2)
    surge = coil**2 * turns / (140.45 * wire)
    diameter = (wire + coil) / 1.5
    return _penalised((turns + 2) * coil * wire**2, deflection, shear, surge, diameter)


def _vessel(x: np.ndarray) -> float:
    shell, head, radius, length = x.tolist()
    material = 0.6224 * shell * radius * length + 1.7781 * head * radius**2
    welding = 3.1661 * shell**2 * length + 19.84 * shell**2 * radius
    volume = math.pi * radius**2 * (length + 4 / 3 * radius)
    return _penalised(material + welding, 0.0193 * radius / shell, 0.00954 * radius / head, 1296000 / volume)


def _cantilever(widths: np.ndarray) -> float:
    deflection = np.array([61, 37, 19, 7, 1]) @ widths**-3
    return _penalised(0.0624 * widths.sum(), deflection)


def _spread(x: np.ndarray) -> float:
    return -pair_distances(x.reshape(-1, 2)).min()


_PASS_BAND = np.linspace(0, 0.3 * np.pi, 25)
_STOP_BAND = np.linspace(0.5 * np.pi, np.pi, 40)
_RESPONSES = np.cos(np.outer(np.concatenate([_PASS_BAND, _STOP_BAND]), np.arange(8)))
_WANTED = np.concatenate([np.ones(_PASS_BAND.size), np.zeros(_STOP_BAND.size)])


def _ripple(coefficients: np.ndarray) -> float:
    return np.abs(_RESPONSES @ coefficients - _WANTED).max()


ENTRIES = (
    Entry("truss", "design", "The lightest three-bar truss that bears its load.", _truss, [(0.01, 1)] * 2),
    Entry(
        "spring",
        "design",
        "The lightest coil spring within limits on deflection, stress, surge and size.",
        _spring,
        [(0.05, 0.2), (0.25, 1.3), (2, 15)],
    ),
    Entry(
        "pressure vessel",
        "design",
        "The cheapest tank of a given volume, with walls of any thickness.",
        _vessel,
        [(0.0625, 6.1875), (0.0625, 6.1875), (10, 200), (10, 200)],
    ),
    Entry("cantilever", "design", "The lightest stiff beam of five sections.", _cantilever, [(0.5, 30)] * 5),
    Entry("packing", "design", "Six points in a square, as far apart as can be.", _spread, [(0, 1)] * 12),
    Entry("low-pass filter", "design", "A filter of 15 taps with the least ripple.", _ripple, [(-1, 1)] * 8),
)
