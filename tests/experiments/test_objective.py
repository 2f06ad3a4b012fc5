"""What counts in a run, and how a run ends."""

import math
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchlens import DataWarning, InputError
from benchlens.experiments import OPTIMIZERS, Objective, Problem, bbob_problem

FAR_BOWL = Problem("bowl", lambda x: ((x - 5) ** 2).sum(), [-1, -1], [1, 1])


def visit(*points):
    def optimizer(objective, rng):
        for point in points:
            objective(point)

    return optimizer


def test_a_point_outside_is_charged_never_counts_and_is_named(run_once):
    with pytest.warns(DataWarning, match=r"mine \(2 of 4\) lay outside the box"):
        run = run_once(visit([0, 0], [5, 5], [1, 1], [1, 1 + 1e-12]), FAR_BOWL, 4)
    assert (list(run.times), list(run.values)) == ([1, 3], [50, 32])
    assert (list(run.best_point), run.evaluations, run.outside) == ([1, 1], 4, 2)


def test_the_remedy_for_points_outside_makes_them_count(run_once):
    run = run_once(visit([0, 0], [5, 5]), replace(FAR_BOWL, bounded=False), 2)
    assert (list(run.values), list(run.best_point), run.outside) == ([50, 0], [5, 5], 0)


def test_bbobs_box_is_only_where_to_start():
    objective = Objective(bbob_problem(1, 1, 2), 9)
    assert math.isfinite(objective([7, 7])) and objective.outside == 0


def test_an_optimiser_cannot_widen_the_box():
    objective = Objective(FAR_BOWL, 9)
    objective.upper += 10
    assert objective([5, 5]) == math.inf and objective.best_point is None


@pytest.mark.parametrize("bounded", [True, False])
@pytest.mark.parametrize(
    ("function", "point"),
    [(lambda x: x @ x, [math.nan, 0]), (lambda x: math.nan, [0, 0]), (np.nansum, [math.nan, 0])],
    ids=["point", "value", "point with a value"],
)
def test_what_is_not_a_number_never_counts_and_is_named(run_once, function, point, bounded):
    with pytest.warns(DataWarning, match=r"mine \(3 of 3\).*not a number"):
        run = run_once(visit(point), Problem("p", function, [-1, -1], [1, 1], bounded=bounded), 3)
    assert (list(run.values), run.best_point, run.undefined, run.outside) == ([math.inf], None, 3, 0)


def test_the_best_point_survives_code_that_reuses_its_arrays(run_once):
    def shifting(x):
        x -= 0.5
        return x @ x

    def reusing(objective, rng):
        point = np.array([0.5, 0.25])
        objective(point)
        point[:] = -1
        objective(point)

    run = run_once(reusing, Problem("p", shifting, [-1, -1], [1, 1]), 2)
    assert (list(run.best_point), list(run.values)) == ([0.5, 0.25], [0.0625])


@given(st.lists(st.tuples(st.floats(-2, 2), st.floats(-2, 2)), min_size=1, max_size=30))
def test_the_best_is_the_least_value_among_the_points_inside(points):
    objective = Objective(FAR_BOWL, 30)
    for point in points:
        objective(point)
    inside = [np.array(point) for point in points if max(map(abs, point)) <= 1]
    assert objective.best_value == min(map(FAR_BOWL.function, inside), default=math.inf)
    assert (objective.evaluations, objective.outside) == (len(points), len(points) - len(inside))
    if inside:
        assert FAR_BOWL.function(objective.best_point) == objective.best_value


def swallowing(point, kind):
    def optimizer(objective, rng):
        while True:
            try:
                objective(point)
            except kind:
                continue

    return optimizer


@pytest.mark.parametrize("kind", [Exception, BaseException])
def test_a_run_ends_though_its_optimiser_swallows_exceptions(run_once, kind):
    tracer = sys.gettrace()
    run = run_once(swallowing([0, 0], kind), FAR_BOWL, 20)
    assert (run.evaluations, list(run.values)) == (20, [50])
    assert sys.gettrace() is tracer


@pytest.mark.parametrize(
    "optimizer", [visit([0.5]), swallowing([0.5], Exception)], ids=["plain", "swallowed"]
)
def test_a_point_of_the_wrong_length_is_an_error(run_once, optimizer):
    with pytest.raises(InputError, match="length 1, and needs 2"):
        run_once(optimizer, FAR_BOWL, 20)


def test_a_problem_of_one_variable_takes_a_plain_number(run_once):
    run = run_once(visit(0.5), Problem("square", lambda x: x**2, [-1], [1]), 1)
    assert (list(run.values), list(run.best_point)) == ([0.25], [0.5])


def test_an_objective_used_by_hand_always_ends_with_an_ordinary_exception():
    objective = Objective(FAR_BOWL, 1)
    objective([0, 0])
    for _ in range(500):
        with pytest.raises(Exception, match=r"^$"):
            objective([0, 0])
    assert objective.finished and objective.evaluations == 1


def test_a_built_in_optimiser_asks_for_a_finite_box(run_once):
    with pytest.raises(InputError, match="finite box"):
        run_once(OPTIMIZERS["BFGS"], Problem("p", sum, [0], [math.inf]), 9)
