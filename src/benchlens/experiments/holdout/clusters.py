"""The arrangements of atoms and charges with the least energy."""

from functools import cache

import numpy as np
from scipy.spatial.distance import cdist

from benchlens.experiments.holdout.entry import Box, Entry

_CLOSEST = 0.1  # nearer particles count as this near, so that the energy is finite everywhere


_pairs = cache(np.triu_indices)


def pair_distances(points: np.ndarray) -> np.ndarray:
    """As SciPy's ``pdist``, whose checks take several times as long as the rest of an evaluation."""
    return cdist(points, points)[_pairs(len(points), 1)]


def _atom_distances(x: np.ndarray) -> np.ndarray:
    """Moving or turning a cluster changes nothing, so three atoms are pinned to a point, line and plane."""
    atoms = np.zeros(x.size + 6)
    atoms[3] = x[0]
    atoms[6:8] = x[1:3]
    atoms[9:] = x[3:]
    return np.maximum(pair_distances(atoms.reshape(-1, 3)), _CLOSEST)


def _atom_box(atoms: int) -> Box:
    return [(0, 2), (-2, 2), (0, 2), *[(-2, 2)] * (3 * atoms - 9)]


def _lennard_jones(x: np.ndarray) -> float:
    attraction = _atom_distances(x) ** -6
    return 4 * attraction @ (attraction - 1)


def _morse(x: np.ndarray) -> float:
    attraction = np.exp(6 * (1 - _atom_distances(x)))
    return attraction @ (attraction - 2)


def _coulomb(x: np.ndarray) -> float:
    """One charge sits at the pole, and a second on the prime meridian; ``x`` has the remaining angles."""
    angles = np.concatenate([[0, 0, 0], x])
    longitude = angles[0::2]
    from_pole = angles[1::2]
    radius = np.sin(from_pole)
    charges = np.array([radius * np.cos(longitude), radius * np.sin(longitude), np.cos(from_pole)])
    return (1 / np.maximum(pair_distances(charges.T), _CLOSEST)).sum()


def _lennard_jones_cluster(atoms: int) -> Entry:
    description = f"{atoms} atoms of a noble gas, which repel steeply and attract weakly."
    return Entry(f"Lennard-Jones {atoms}", "cluster", description, _lennard_jones, _atom_box(atoms))


def _charges(number: int) -> Entry:
    box = [(0, np.pi), *[(0, 2 * np.pi), (0, np.pi)] * (number - 2)]
    return Entry(f"Thomson {number}", "cluster", f"{number} equal charges on a sphere.", _coulomb, box)


ENTRIES = (
    _lennard_jones_cluster(5),
    _lennard_jones_cluster(7),
    Entry("Morse 6", "cluster", "6 atoms with a short-ranged Morse potential (ρ = 6).", _morse, _atom_box(6)),
    _charges(5),
    _charges(10),
)
