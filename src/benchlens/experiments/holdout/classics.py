"""Classic test functions. Those on which BBOB builds, such as Rastrigin's and Rosenbrock's, are left out."""

import math

import numpy as np
from scipy import optimize

from benchlens.experiments.holdout.entry import Entry, shifted


def _from_one(x: np.ndarray) -> np.ndarray:
    return np.arange(1, x.size + 1)


def _beale(point: np.ndarray) -> float:
    x, y = point.tolist()
    return (1.5 - x + x * y) ** 2 + (2.25 - x + x * y**2) ** 2 + (2.625 - x + x * y**3) ** 2


def _brown(point: np.ndarray) -> float:
    x, y = point.tolist()
    return (x - 1e6) ** 2 + (y - 2e-6) ** 2 + (x * y - 2) ** 2


def _freudenstein_roth(point: np.ndarray) -> float:
    x, y = point.tolist()
    return (x - 13 + ((5 - y) * y - 2) * y) ** 2 + (x - 29 + ((y + 1) * y - 14) * y) ** 2


def _helical_valley(point: np.ndarray) -> float:
    x, y, z = point.tolist()
    turns = math.atan2(y, x) / (2 * math.pi)
    return 100 * ((z - 10 * turns) ** 2 + (math.hypot(x, y) - 1) ** 2) + z * z


def _powell_singular(x: np.ndarray) -> float:
    return sum(
        (a + 10 * b) ** 2 + 5 * (c - d) ** 2 + (b - 2 * c) ** 4 + 10 * (a - d) ** 4
        for a, b, c, d in x.reshape(-1, 4).tolist()
    )


def _zakharov(x: np.ndarray) -> float:
    weighted = _from_one(x) @ x / 2
    return x @ x + weighted**2 + weighted**4


def _trid(x: np.ndarray) -> float:
    return (x - 1) @ (x - 1) - x[1:] @ x[:-1]


def _dixon_price(x: np.ndarray) -> float:
    return (x[0] - 1) ** 2 + _from_one(x)[1:] @ (2 * x[1:] ** 2 - x[:-1]) ** 2


def _perm(x: np.ndarray) -> float:
    indices = _from_one(x)
    powers = indices[:, None]
    sums = ((indices**powers + 0.5) * ((x / indices) ** powers - 1)).sum(axis=1)
    return sums @ sums


def _broyden_equations(x: np.ndarray) -> np.ndarray:
    residuals = (3 - 2 * x) * x + 1
    residuals[1:] -= x[:-1]
    residuals[:-1] -= 2 * x[1:]
    return residuals


def _broyden(x: np.ndarray) -> float:
    residuals = _broyden_equations(x)
    return residuals @ residuals


def _branin(point: np.ndarray) -> float:
    x, y = point.tolist()
    valley = y - 5.1 / (4 * math.pi**2) * x * x + 5 / math.pi * x - 6
    return valley**2 + 10 * (1 - 1 / (8 * math.pi)) * math.cos(x) + 10


def _camel(point: np.ndarray) -> float:
    x, y = point.tolist()
    return (4 - 2.1 * x**2 + x**4 / 3) * x**2 + x * y + 4 * (y**2 - 1) * y**2


def _goldstein_price(point: np.ndarray) -> float:
    x, y = point.tolist()
    first = 1 + (x + y + 1) ** 2 * (19 - 14 * x + 3 * x * x - 14 * y + 6 * x * y + 3 * y * y)
    second = 30 + (2 * x - 3 * y) ** 2 * (18 - 32 * x + 12 * x * x + 48 * y - 36 * x * y + 27 * y * y)
    return first * second


def _easom(point: np.ndarray) -> float:
    x, y = point.tolist()
    return -math.cos(x) * math.cos(y) * math.exp(-((x - math.pi) ** 2) - (y - math.pi) ** 2)


_HARTMANN_DEPTHS = np.array([1, 1.2, 3, 3.2])
_HARTMANN_STEEPNESS = np.array(
    [
        [10, 3, 17, 3.5, 1.7, 8],
        [0.05, 10, 17, 0.1, 8, 14],
        [3, 3.5, 1.7, 10, 17, 8],
        [17, 8, 0.05, 10, 0.1, 14],
    ]
)
_HARTMANN_CENTRES = 1e-4 * np.array(
    [
        [1312, 1696, 5569, 124, 8283, 5886],
        [2329, 4135, 8307, 3736, 1004, 9991],
        [2348, 1451, 3522, 2883, 3047, 6650],
        [4047, 8828, 8732, 5743, 1091, 381],
    ]
)


def _hartmann(x: np.ndarray) -> float:
    return -_HARTMANN_DEPTHS @ np.exp(-(_HARTMANN_STEEPNESS * (x - _HARTMANN_CENTRES) ** 2).sum(axis=1))


_SHEKEL_CENTRES = np.array([[4, 4, 4, 4], [1, 1, 1, 1], [8, 8, 8, 8], [6, 6, 6, 6], [3, 7, 3, 7]])
_SHEKEL_WIDTHS = np.array([0.1, 0.2, 0.2, 0.4, 0.4])


def _shekel(x: np.ndarray) -> float:
    return -(1 / (((x - _SHEKEL_CENTRES) ** 2).sum(axis=1) + _SHEKEL_WIDTHS)).sum()


def _ackley(x: np.ndarray) -> float:
    funnel = 20 * math.exp(-0.2 * math.sqrt(x @ x / x.size))
    ripples = math.exp(np.cos(2 * np.pi * x).sum() / x.size)
    return 20 + math.e - funnel - ripples


def _levy(x: np.ndarray) -> float:
    w = (x + 3) / 4
    first = math.sin(math.pi * w[0]) ** 2
    middle = (w[:-1] - 1) ** 2 @ (1 + 10 * np.sin(np.pi * w[:-1] + 1) ** 2)
    last = (w[-1] - 1) ** 2 * (1 + math.sin(2 * math.pi * w[-1]) ** 2)
    return first + middle + last


def _michalewicz(x: np.ndarray) -> float:
    return -np.sin(x) @ np.sin(_from_one(x) * x * x / np.pi) ** 20


def _styblinski_tang(x: np.ndarray) -> float:
    return sum(v**4 - 16 * v * v + 5 * v for v in x.tolist()) / 2


def _shubert(x: np.ndarray) -> float:
    return math.prod(sum(i * math.cos((i + 1) * v + i) for i in range(1, 6)) for v in x.tolist())


def _eggholder(point: np.ndarray) -> float:
    x, y = point.tolist()
    y += 47
    return -y * math.sin(math.sqrt(abs(y + x / 2))) - x * math.sin(math.sqrt(abs(x - y)))


def _salomon(x: np.ndarray) -> float:
    radius = math.sqrt(x @ x)
    return 1 - math.cos(2 * math.pi * radius) + radius / 10


def _trefethen(point: np.ndarray) -> float:
    x, y = point.tolist()
    along_x = math.exp(math.sin(50 * x)) + math.sin(70 * math.sin(x))
    along_y = math.sin(60 * math.exp(y)) + math.sin(math.sin(80 * y))
    return along_x + along_y - math.sin(10 * (x + y)) + (x * x + y * y) / 4


def _bukin(point: np.ndarray) -> float:
    x, y = point.tolist()
    return 100 * math.sqrt(abs(y - x * x / 100)) + abs(x + 10) / 100


def _largest(x: np.ndarray) -> float:
    return np.abs(x).max()


def _chained_lq(x: np.ndarray) -> float:
    left = x[:-1]
    right = x[1:]
    return (np.maximum(left * left + right * right - 1, 0) - left - right).sum()


def _happy_cat(x: np.ndarray) -> float:
    square = x @ x
    return abs(square - x.size) ** 0.25 + (square / 2 + x.sum()) / x.size + 0.5


def _alpine(x: np.ndarray) -> float:
    return np.abs(x * (np.sin(x) + 0.1)).sum()


_VALLEY = "classic, valley"
_FEW = "classic, few minima"
_MANY = "classic, many minima"
_KINKED = "classic, kinks"
_TRID_SOLUTION = [i * (16 - i) for i in range(1, 16)]
_BROYDEN_SOLUTION = optimize.root(_broyden_equations, -np.ones(20), tol=1e-14).x
_DIXON_PRICE_SOLUTION = [2 ** (2 ** (1 - i) - 1) for i in range(1, 9)]

_AS_DEFINED = (
    Entry(
        "Beale", _VALLEY, "Flat curved valleys between steep corners.", _beale, [(-4.5, 4.5)] * 2, [3, 0.5]
    ),
    Entry(
        "Brown", _VALLEY, "Variables 12 orders of magnitude apart.", _brown, [(0, 5e6), (0, 1)], [1e6, 2e-6]
    ),
    Entry("Perm", _VALLEY, "Near-solutions at each permutation.", _perm, [(-4, 5)] * 4, [1, 2, 3, 4]),
    Entry(
        "Broyden", _VALLEY, "A tridiagonal system of equations.", _broyden, [(-2, 2)] * 20, _BROYDEN_SOLUTION
    ),
    Entry("Freudenstein-Roth", _FEW, "A false valley.", _freudenstein_roth, [(-15, 15)] * 2, [5, 4]),
    Entry(
        "Branin", _FEW, "Three equal minima in one valley.", _branin, [(-5, 10), (0, 15)], [math.pi, 2.275]
    ),
    Entry("six-hump camel", _FEW, "Six minima, two of them global.", _camel, [(-3, 3), (-2, 2)]),
    Entry("Goldstein-Price", _FEW, "Four minima, and steep walls.", _goldstein_price, [(-2, 2)] * 2, [0, -1]),
    Entry("Hartmann 6", _FEW, "Four overlapping wells.", _hartmann, [(0, 1)] * 6),
    Entry("Michalewicz", _MANY, "Narrow grooves in a plain.", _michalewicz, [(0, math.pi)] * 5),
    Entry("Styblinski-Tang", _MANY, "Two wells along each axis.", _styblinski_tang, [(-5, 5)] * 8),
    Entry("Shubert", _MANY, "Hundreds of minima, 18 of them global.", _shubert, [(-10, 10)] * 2),
    Entry("eggholder", _MANY, "Deep folds, with the lowest on the edge.", _eggholder, [(-512, 512)] * 2),
    Entry("Bukin 6", _KINKED, "A curved crack, almost level.", _bukin, [(-14, -4), (-3, 3)], [-10, 1]),
)
_CENTRED = (
    Entry("helical valley", _VALLEY, "A valley that winds up.", _helical_valley, [(-10, 10)] * 3, [1, 0, 0]),
    Entry("Powell singular", _VALLEY, "Flat to fourth order.", _powell_singular, [(-5, 5)] * 12, [0] * 12),
    Entry("Zakharov", _VALLEY, "A bowl cut by a steep slanted trough.", _zakharov, [(-8, 8)] * 10, [0] * 10),
    Entry("Trid", _VALLEY, "A quadratic that couples neighbours.", _trid, [(-225, 225)] * 15, _TRID_SOLUTION),
    Entry(
        "Dixon-Price", _VALLEY, "A chain with a trap.", _dixon_price, [(-10, 10)] * 8, _DIXON_PRICE_SOLUTION
    ),
    Entry("Easom", _FEW, "One small hole in a plain.", _easom, [(-100, 100)] * 2, [math.pi] * 2),
    Entry("Shekel 5", _FEW, "Five narrow wells.", _shekel, [(-1, 9)] * 4),
    Entry("Ackley", _MANY, "A rippled funnel in a plain.", _ackley, [(-32, 32)] * 8, [0] * 8),
    Entry("Levy", _MANY, "Waves that grow with the distance.", _levy, [(-10, 10)] * 10, [1] * 10),
    Entry("Salomon", _MANY, "Concentric ridges.", _salomon, [(-20, 20)] * 4, [0] * 4),
    Entry("Trefethen", _MANY, "Fine ripples at several scales.", _trefethen, [(-1, 1)] * 2),
    Entry(
        "largest coordinate",
        _KINKED,
        "Only one variable matters at a time.",
        _largest,
        [(-9, 9)] * 12,
        [0] * 12,
    ),
    Entry(
        "chained LQ",
        _KINKED,
        "Convex, with a kink for each pair.",
        _chained_lq,
        [(-5, 5)] * 10,
        [0.5**0.5] * 10,
    ),
    Entry("happy cat", _KINKED, "A sharp groove around a sphere.", _happy_cat, [(-5, 5)] * 5, [-1] * 5),
    Entry("alpine", _KINKED, "Many pointed minima of equal depth.", _alpine, [(-10, 10)] * 7, [0] * 7),
)

ENTRIES = (*_AS_DEFINED, *(shifted(entry) for entry in _CENTRED))
