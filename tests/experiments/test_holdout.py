"""The problems from outside BBOB, against minima that were found elsewhere or in another way."""

import math

import numpy as np
import pytest
from scipy import integrate, optimize
from sklearn.cluster import KMeans
from sklearn.datasets import load_diabetes, load_iris
from sklearn.gaussian_process import GaussianProcessRegressor, kernels
from sklearn.linear_model import Lasso, LogisticRegression
from sklearn.mixture import GaussianMixture

from benchlens import datasets
from benchlens.experiments import holdout_problems
from benchlens.experiments.holdout import ENTRIES, ode

TABLE = datasets.holdout_table()
PROBLEMS = {problem.name: problem for problem in holdout_problems()}

# As commonly tabulated, to their last digit.
TABULATED = {
    "Lennard-Jones 5": "-9.103852",
    "Lennard-Jones 7": "-16.505384",
    "Thomson 5": "6.474691495",
    "Thomson 10": "32.716949460",
    "truss": "263.895843",
    "spring": "0.012665233",
    "pressure vessel": "5885.3328",
    "cantilever": "1.339956",
    "k-means": "78.851441",
    "Branin": "0.397887",
    "six-hump camel": "-1.0316285",
    "Hartmann 6": "-3.32237",
    "Shekel 5": "-10.1532",
    "Michalewicz": "-4.687658",
    "Shubert": "-186.7309",
    "eggholder": "-959.6407",
    "Trefethen": "-3.306868647",
}


@pytest.mark.parametrize("name", TABULATED)
def test_the_minimum_is_the_tabulated_one(name):
    digits = len(TABULATED[name].partition(".")[2])
    assert TABLE.minimum[name] == pytest.approx(float(TABULATED[name]), abs=0.6 * 10**-digits)


def test_minima_in_closed_form():
    root = min(np.roots([4, 0, -32, 5]).real)
    expected = {
        "Goldstein-Price": 3,
        "Easom": -1,
        "Trid": -15 * 19 * 14 / 6,
        "chained LQ": -9 * math.sqrt(2),
        "packing": -math.sqrt(13) / 6,
        "Styblinski-Tang": 4 * (root**4 - 16 * root**2 + 5 * root),
    }
    for name in TABLE.index[TABLE.exact].difference([*expected, "Branin"]):
        expected[name] = 0
    assert TABLE.minimum[list(expected)].to_dict() == pytest.approx(expected, abs=1e-9)


def test_six_morse_atoms_form_an_octahedron():
    def pair(distance):
        return math.exp(12 * (1 - distance)) - 2 * math.exp(6 * (1 - distance))

    octahedron = optimize.minimize_scalar(lambda edge: 12 * pair(edge) + 3 * pair(edge * 2**0.5), (0.9, 1))
    assert TABLE.minimum["Morse 6"] == pytest.approx(octahedron.fun, abs=1e-10)


def test_the_slide_is_a_little_slower_than_the_cycloid():
    angle = optimize.brentq(lambda t: (t - math.sin(t)) / (1 - math.cos(t)) - 2, 1, 6)
    cycloid = angle * math.sqrt(1 / (1 - math.cos(angle)) / 9.81)
    assert cycloid < TABLE.minimum["fastest slide"] < 1.02 * cycloid


def test_parking_costs_what_the_riccati_recursion_says():
    motion, push, state_cost = np.array([[1, 0.25], [0, 1]]), np.array([[0], [0.25]]), np.diag([1, 0.1])
    to_go = np.zeros((2, 2))
    for _ in range(20):
        after = to_go + state_cost
        gain = np.linalg.solve(0.05 + push.T @ after @ push, push.T @ after @ motion)
        to_go = motion.T @ after @ (motion - push @ gain)
    assert TABLE.minimum["parking"] == pytest.approx(to_go[0, 0], abs=1e-10)


def test_the_filters_ripple_is_that_of_a_linear_programme():
    frequencies = np.pi * np.r_[np.linspace(0, 0.3, 25), np.linspace(0.5, 1, 40)]
    responses, wanted = np.cos(np.outer(frequencies, range(8))), 1.0 * (frequencies < 1)
    limits = np.c_[np.r_[responses, -responses], -np.ones(130)]
    solved = optimize.linprog([0] * 8 + [1], limits, np.r_[wanted, -wanted], bounds=(None, None))
    assert TABLE.minimum["low-pass filter"] == pytest.approx(solved.fun, abs=1e-10)


def test_the_learning_tasks_agree_with_scikit_learn():
    lengths, species = load_iris(return_X_y=True)
    logistic = LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(lengths[50:], species[50:])
    np.testing.assert_allclose(
        TABLE.point["logistic regression"], np.r_[logistic.intercept_, logistic.coef_[0]], atol=1e-4
    )
    assert TABLE.minimum["k-means"] == pytest.approx(
        KMeans(3, n_init=20, random_state=0).fit(lengths).inertia_
    )
    mixture = GaussianMixture(2, reg_covar=0, tol=1e-10, random_state=0).fit(lengths[:, [2]])
    assert TABLE.minimum["mixture"] == pytest.approx(-150 * mixture.score(lengths[:, [2]]))

    X, y = load_diabetes(return_X_y=True)
    X, y = X / X.std(axis=0), (y - y.mean()) / y.std()
    lasso = Lasso(0.02, fit_intercept=False, tol=1e-12, max_iter=10**5).fit(X, y)
    np.testing.assert_allclose(TABLE.point["lasso"], lasso.coef_, atol=1e-5)
    length, signal, noise = np.exp(TABLE.point["Gaussian process"])
    kernel = signal * kernels.RBF(length) + kernels.WhiteKernel(noise)
    process = GaussianProcessRegressor(kernel, optimizer=None).fit(X[:30, [8]], y[:30])
    evidence = process.log_marginal_likelihood_value_ + 15 * math.log(2 * math.pi)
    assert TABLE.minimum["Gaussian process"] == pytest.approx(-evidence)


@pytest.mark.parametrize(
    ("name", "planted"),
    [
        ("ringing", [2, 0.2, 4.3, 0.8]),
        ("growth", [4.2e5, 9, 0.25]),
        ("predators and prey", [1.1, 0.5, 0.8, 0.35]),
        ("epidemic", [1.7, 0.45, 0.002]),
    ],
)
def test_a_fit_recovers_the_planted_parameters(name, planted):
    np.testing.assert_allclose(TABLE.point[name], planted, rtol=0.2)
    assert TABLE.minimum[name] < ENTRIES[name].function(np.array(planted))


def test_the_integrator_agrees_with_scipys():
    def change(u, v):
        return v, -math.sin(u)

    times = 0.1 * np.arange(1, 51)
    exact = integrate.solve_ivp(lambda _, y: change(*y), (0, 5), [1, 0], t_eval=times, rtol=1e-10, atol=1e-12)
    np.testing.assert_allclose(ode.integrate(change, (1, 0), step=0.1, steps=50), exact.y.T, atol=1e-5)


@pytest.mark.parametrize("name", PROBLEMS)
def test_each_is_finite_in_its_box_and_lowest_at_its_point_which_is_off_centre(name):
    problem, point = PROBLEMS[name], TABLE.point[name]
    width = problem.upper - problem.lower
    assert problem.bounded and (problem.lower <= point).all() and (point <= problem.upper).all()
    assert problem.function(point) == pytest.approx(0, abs=1e-10)
    assert np.abs((point - problem.lower) / width - 0.5).max() > 0.05
    rng = np.random.default_rng(0)
    steps = rng.normal(size=(300, point.size)) * np.geomspace(1e-7, 3, 300)[:, None]
    values = [problem.function(x) for x in np.clip(point + steps * width, problem.lower, problem.upper)]
    assert np.isfinite(values).all() and min(values) > -1e-10


def test_the_set_is_wide():
    assert len(TABLE) >= 60 and (TABLE.dimension.min(), TABLE.dimension.max()) == (2, 20)
    assert (~TABLE.family.str.startswith("classic")).sum() >= 20


def test_the_runs_are_complete_kept_the_box_and_never_beat_a_minimum():
    runs = datasets.holdout_runs()
    table = runs.table
    assert table.groupby(["algorithm", "function"]).size().tolist() == [10] * 8 * len(TABLE)
    assert ((table.best <= 1e-8) | (table.evaluations == 2000 * table.dimension)).all()
    assert table.best.min() > -1e-10 and not runs.details[["outside", "undefined"]].any(axis=None)
    for run in runs:
        # The happy cat takes a fourth root, which turns a last bit that differs by processor into 2e-4.
        rounding = 5e-4 if run.function == "happy cat" else 1e-10
        assert PROBLEMS[run.function].function(run.best_point) == pytest.approx(
            run.values[-1], rel=1e-6, abs=rounding
        )
