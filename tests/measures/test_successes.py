import numpy as np
import pandas as pd
import pytest

from benchlens import Counts, InputError, Run, Runs, count_successes, measures, summarize
from benchlens.measures.successes import success_rates


def run(times, values, **about):
    return Run(**{"algorithm": "A", "function": 1} | about, times=times, values=values)


TWO_HITS = Runs([run([1, 50], [9, 0]), run([1, 5000], [9, 0], instance=2)])
PROBLEMS = Runs(run([1, 10, 20], [9, 5, 1], function=f, dimension=d) for f in (2, 10) for d in (2, 5))
COUNTS = pd.DataFrame({"algorithm": ["A", "B"], "function": 1, "runs": 10, "successes": [3, 0]})


def test_a_budget_cuts_a_late_hit_into_a_failure():
    assert summarize(TWO_HITS, 1, budget=100).iloc[0][["successes", "ert"]].tolist() == [1, 150]
    assert summarize(TWO_HITS, 1).iloc[0][["successes", "ert"]].tolist() == [2, 2525]
    assert summarize(TWO_HITS, -1).ert[0] == np.inf


def test_one_run_without_a_trace_makes_the_ert_unknown():
    runs = Runs([run([1, 50], [9, 0]), run([70], [9], instance=2, traced=False)])
    assert summarize(runs, 1).successes[0] == 1 and np.isnan(summarize(runs, 1).ert[0])


def test_each_problem_can_have_its_own_target():
    table = summarize(PROBLEMS, {2: 5, "10": 0, (10, 5): 1})
    assert table[["function", "dimension", "target", "ert"]].to_numpy().tolist() == [
        ["2", 2, 5, 10],
        ["2", 5, 5, 10],
        ["10", 2, 0, np.inf],
        ["10", 5, 1, 20],
    ]
    counts = count_successes(PROBLEMS, pd.Series({2: 5, 10: 0}), budget=20)
    assert counts.table.successes.tolist() == [1, 1, 0, 0]
    assert (counts.target, counts.budget) == ({"2": 5, "10": 0}, 20)


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        (np.nan, "not a number"),
        ("low", "not a number: 'low'"),
        ([1, 2], "not a ladder of 2"),
        ({2: 1}, "no target is given for function 10; there are targets for 2"),
        ({(2, "five"): 1}, r"or to a \(function, dimension\)"),
    ],
)
def test_a_target_that_cannot_be_used_is_named(target, cause):
    with pytest.raises(InputError, match=cause):
        summarize(PROBLEMS, target)


def test_counting_needs_a_target():
    with pytest.raises(InputError, match=r"need a target.*--target \(target= in Python\)"):
        count_successes(PROBLEMS, None)


def test_counts_are_summarised_as_they_are():
    table = summarize(Counts(COUNTS, target=0.1, budget=50), 0.1, budget=50)
    assert list(table) == list(summarize(TWO_HITS, 1))
    np.testing.assert_array_equal(table[["target", "successes", "ert"]], [[0.1, 3, np.nan], [0.1, 0, np.inf]])
    bounded = summarize(Counts(COUNTS.assign(at_most=[3, 1])))
    assert bounded.at_most.tolist() == [3, 1] and bounded[["target", "ert"]].isna().all(axis=None)


@pytest.mark.parametrize("other", [{"target": 0.2}, {"budget": 49}, {"target": {1: 0.1}}])
def test_counts_cannot_be_counted_again(other):
    counts = Counts(COUNTS, target=0.1, budget=50)
    with pytest.raises(InputError, match=f"cannot be recounted at the {next(iter(other))}"):
        summarize(counts, **other)
    with pytest.raises(InputError, match="cannot be recounted"):
        measures.as_counts(counts, other.get("target"), other.get("budget"), None)


def test_a_count_within_bounds_has_the_rate_of_its_midpoint():
    assert success_rates(Counts(COUNTS.assign(at_most=[6, 0])))["1"].tolist() == [0.45, 0]


def test_counts_of_one_dimension_come_from_runs_or_from_a_table():
    assert (
        measures.as_counts(PROBLEMS, 5, 9, 2).table[["dimension", "successes"]].to_numpy().tolist()
        == [[2, 0]] * 2
    )
    assert measures.as_counts(COUNTS, None, None, None) == Counts(COUNTS)
    assert repr(Counts(COUNTS, target=0.5, budget=9)).endswith("target 0.5, budget 9>")


def test_a_series_of_targets_is_read_by_the_names_of_its_levels():
    targets = pd.Series({(2, 2): 9, (5, 2): 5, (2, 10): 1, (5, 10): 0}).rename_axis(["dimension", "function"])
    assert summarize(PROBLEMS, targets).target.tolist() == [9, 5, 1, 0]


@pytest.mark.parametrize(
    "measure",
    [
        measures.bbob_part,
        measures.common_budget,
        measures.final_target,
        measures.held_out_gain,
        measures.median_targets,
        measures.quantile_ladders,
        measures.single_best,
        measures.unequal_budgets,
    ],
)
def test_counts_are_refused_by_name_where_they_will_not_do(measure):
    with pytest.raises(InputError, match="not Counts"):
        measure(Counts(COUNTS))
