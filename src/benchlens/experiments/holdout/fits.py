"""Fitting curves and differential equations. The observations are simulated from the stated parameters."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import ndtri

from benchlens.experiments.holdout.entry import Box, Entry, uniform_numbers
from benchlens.experiments.holdout.ode import integrate

Model = Callable[..., np.ndarray]


def _fit(
    name: str,
    family: str,
    description: str,
    model: Model,
    *,
    truth: Sequence[float],
    noise: float,
    box: Box,
    power: int = 2,
) -> Entry:
    """The sum of the residuals' powers, with normal noise of standard deviation ``noise`` in the data."""
    exact = model(*truth)
    observed = exact + noise * ndtri(uniform_numbers(name, exact.size))

    def misfit(parameters: np.ndarray) -> float:
        residuals = model(*parameters.tolist()) - observed
        return residuals @ residuals if power == 2 else np.abs(residuals).sum()

    solution = None if noise else truth
    return Entry(name, family, f"{description} Simulated data.", misfit, box, solution)


_DOSES = np.geomspace(0.01, 100, 24)
_HOURS = np.linspace(0, 24, 40)
_CHANNELS = np.linspace(400, 700, 60)
_SECONDS = np.linspace(0, 10, 60)
_MASSES = np.geomspace(0.02, 500, 30)
_PHASES = np.arange(101) * 2 * np.pi / 100


def _dose_response(bottom: float, top: float, half_dose: float, slope: float) -> np.ndarray:
    return bottom + (top - bottom) / (1 + (half_dose / _DOSES) ** slope)


def _two_decays(fast: float, fast_rate: float, slow: float, slow_rate: float, floor: float) -> np.ndarray:
    return fast * np.exp(-fast_rate * _HOURS) + slow * np.exp(-slow_rate * _HOURS) + floor


def _peak(height: float, centre: float, width: float) -> np.ndarray:
    return height * np.exp(-(((_CHANNELS - centre) / width) ** 2) / 2)


def _spectrum(baseline: float, *peaks: float) -> np.ndarray:
    return baseline + _peak(*peaks[:3]) + _peak(*peaks[3:])


def _ringing(amplitude: float, damping: float, frequency: float, phase: float) -> np.ndarray:
    return amplitude * np.exp(-damping * _SECONDS) * np.cos(frequency * _SECONDS + phase)


def _growth(ceiling: float, delay: float, rate: float) -> np.ndarray:
    return ceiling * np.exp(-delay * np.exp(-rate * _HOURS))


def _power_law(factor: float, exponent: float, offset: float) -> np.ndarray:
    return factor * _MASSES**exponent + offset


def _modulated(a1: float, w1: float, a2: float, w2: float, a3: float, w3: float) -> np.ndarray:
    return a1 * np.sin(w1 * _PHASES + a2 * np.sin(w2 * _PHASES + a3 * np.sin(w3 * _PHASES)))


def _predators(birth: float, predation: float, death: float, conversion: float) -> np.ndarray:
    def change(prey: float, hunters: float) -> tuple[float, float]:
        return prey * (birth - predation * hunters), hunters * (conversion * prey - death)

    return np.ravel(integrate(change, (2.0, 1.0), step=0.3, steps=40))


def _epidemic(infection: float, recovery: float, first_cases: float) -> np.ndarray:
    def change(susceptible: float, infected: float) -> tuple[float, float]:
        new_cases = infection * susceptible * infected
        return -new_cases, new_cases - recovery * infected

    states = integrate(change, (1 - first_cases, first_cases), step=0.5, steps=30)
    return np.array([1000 * infected for _, infected in states])


def _neuron(offset: float, leak: float, speed: float) -> np.ndarray:
    def change(voltage: float, recovery: float) -> tuple[float, float]:
        drive = voltage - voltage * voltage * voltage / 3 + recovery
        return speed * drive, -(voltage - offset + leak * recovery) / speed

    return np.array([voltage for voltage, _ in integrate(change, (-1.0, 1.0), step=0.2, steps=60)])


def _drug(to_tissue: float, to_blood: float, most_cleared: float, half_level: float) -> np.ndarray:
    def change(blood: float, tissue: float) -> tuple[float, float]:
        exchange = to_tissue * blood - to_blood * tissue
        return -exchange - most_cleared * blood / (half_level + abs(blood)), exchange

    return np.array([blood for blood, _ in integrate(change, (10.0, 0.0), step=0.4, steps=30)])


ENTRIES = (
    _fit(
        "dose response",
        "curve fit",
        "A Hill curve through 24 doses.",
        _dose_response,
        truth=(5, 92, 1.7, 1.3),
        noise=3,
        box=[(0, 50), (50, 200), (0.01, 50), (0.2, 5)],
    ),
    _fit(
        "two decays",
        "curve fit",
        "Two exponential decays and a floor, whose rates are hard to tell apart.",
        _two_decays,
        truth=(6, 0.7, 3, 0.15, 0.4),
        noise=0.03,
        box=[(0, 20), (0, 5), (0, 20), (0, 5), (-2, 2)],
    ),
    _fit(
        "spectrum",
        "curve fit",
        "Two overlapping Gaussian peaks on a baseline.",
        _spectrum,
        truth=(0.1, 1.0, 480, 18, 0.45, 530, 25),
        noise=0.02,
        box=[(0, 1), *[(0, 3), (400, 700), (3, 80)] * 2],
    ),
    _fit(
        "ringing",
        "curve fit",
        "A damped oscillation, with a local minimum at each wrong frequency.",
        _ringing,
        truth=(2, 0.2, 4.3, 0.8),
        noise=0.1,
        box=[(0, 5), (0, 2), (0.1, 15), (-np.pi, np.pi)],
    ),
    _fit(
        "growth",
        "curve fit",
        "A Gompertz growth curve, with parameters of very different sizes.",
        _growth,
        truth=(4.2e5, 9, 0.25),
        noise=8e3,
        box=[(1e4, 2e6), (0.5, 50), (0.01, 2)],
    ),
    _fit(
        "power law",
        "curve fit",
        "A power law by least absolute deviations, which has kinks.",
        _power_law,
        truth=(3.4, 0.75, 2),
        noise=2,
        box=[(0, 20), (0, 2), (-20, 20)],
        power=1,
    ),
    _fit(
        "FM sound",
        "curve fit",
        "Three nested oscillators that must match a sound exactly.",
        _modulated,
        truth=(1, 5, -1.5, 4.8, 2, 4.9),
        noise=0,
        box=[(-6.4, 6.35)] * 6,
    ),
    _fit(
        "predators and prey",
        "ODE fit",
        "The four rates of the Lotka–Volterra equations.",
        _predators,
        truth=(1.1, 0.5, 0.8, 0.35),
        noise=0.2,
        box=[(0.2, 1.6), (0.2, 1.2), (0.2, 1.6), (0.2, 1.2)],
    ),
    _fit(
        "epidemic",
        "ODE fit",
        "The rates and first cases of an SIR epidemic, from the number infected.",
        _epidemic,
        truth=(1.7, 0.45, 0.002),
        noise=8,
        box=[(0.1, 4), (0.05, 2), (1e-5, 0.05)],
    ),
    _fit(
        "neuron",
        "ODE fit",
        "The FitzHugh–Nagumo equations, from the voltage of a spiking neuron.",
        _neuron,
        truth=(0.2, 0.2, 3),
        noise=0.2,
        box=[(-0.8, 0.8), (0, 1), (0.5, 3.5)],
    ),
    _fit(
        "drug clearance",
        "ODE fit",
        "Two compartments with saturating clearance, from the level in the blood.",
        _drug,
        truth=(0.6, 0.3, 1.2, 2.5),
        noise=0.05,
        box=[(0, 2), (0, 2), (0, 3), (1, 10)],
    ),
)
