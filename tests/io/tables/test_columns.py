"""Every column is used, named, or stops the reading."""

import numpy as np
import pandas as pd
import pytest

from benchlens import InputError, read, summarize
from benchlens.io import read_values

BUDGETS = (
    "budget,loss,optimizer_name,function_name,seed / 10,5.0,A,bowl,{} / 10,6.0,A,bowl,{} / "
    "1000,0.001,A,bowl,{} / 1000,0.002,A,bowl,{}"
)


@pytest.mark.parametrize(
    "text",
    [
        "algorithm,function,D,value / DE,f1,10,0.5 / DE,f1,30,90.5 / PSO,f1,10,0.1 / PSO,f1,30,50.1",
        "function,D,DE,PSO / f1,10,0.5,0.1 / f1,30,90.5,50.1",
        "D,function,DE,PSO / 10,f1,0.5,0.1 / 30,f1,90.5,50.1",
        "algorithm,n_var,f1 / DE,10,0.5 / DE,30,90.5 / PSO,10,0.1 / PSO,30,50.1",
    ],
)
def test_d_is_the_dimension(saved, text):
    table = read(saved(text)).table
    assert table[["algorithm", "dimension", "best"]].to_numpy().tolist() == [
        ["DE", 10, 0.5],
        ["DE", 30, 90.5],
        ["PSO", 10, 0.1],
        ["PSO", 30, 50.1],
    ]


def test_d_among_algorithms_is_an_algorithm(saved):
    assert read(saved("function,A,B,C,D / f1,1,2,3,4 / f2,5,6,7,8"), runs=9).algorithms == list("ABCD")
    assert read(saved("function,D,E / f1,1.5,2.5")).algorithms == ["D", "E"]


@pytest.mark.parametrize("seeds", [[0, 1, 2, 3], [-1] * 4, [0, 1, 0, 1]])
def test_budgets_are_never_pooled(saved, quietly, seeds):
    path = saved(BUDGETS.format(*seeds))
    with pytest.raises(InputError, match=r"budget \(10, 1000\) divides.*--where budget=10 \(where= in"):
        read(path)
    for budget, successes in ((10, 0), (1000, 2)):
        for choice in ({"where": {"budget": budget}}, {"budget": budget}):
            cell = summarize(quietly(path, **choice), 0.01, budget=budget).iloc[0]
            assert (cell.runs, cell.successes) == (2, successes)
    apart = summarize(quietly(path, columns={"algorithm": "optimizer_name+budget"}), 0.01)
    assert dict(zip(apart.algorithm, apart.successes, strict=True)) == {"A budget=10": 0, "A budget=1000": 2}


def experiment(extra, levels, *, labelled=True, steps=1):
    """Two algorithms on two functions, with four runs at each level of an extra column."""
    index = [["A", "B"], ["f1", "f2"], levels, range(4), range(1, steps + 1)]
    names = ["algorithm", "function", extra, "seed", "evaluations"]
    table = pd.MultiIndex.from_product(index, names=names).to_frame(index=False)
    table["value"] = np.random.default_rng(0).random(len(table)) + 10 / table.evaluations
    return table.drop(columns=([] if labelled else ["seed"]) + ([] if steps > 1 else ["evaluations"]))


@pytest.mark.parametrize(("labelled", "steps"), [(True, 1), (False, 1), (True, 3)])
@pytest.mark.parametrize(
    ("extra", "levels"),
    [("popsize", [20, 200]), ("F", [0.5, 0.9]), ("Strategie", ["a", "b"]), ("k", [1, 2]), ("time", [10, 60])],
)
def test_a_setting_divides_whatever_it_is_called(extra, levels, labelled, steps):
    table = experiment(extra, levels, labelled=labelled, steps=steps)
    with pytest.raises(InputError, match=rf"{extra} \(.*\) divides"):
        read(table)
    chosen = read(table, where={extra: levels[1]})
    expected = table[table[extra] == levels[1]].drop(columns=extra)
    assert len(chosen) == 16
    assert chosen == read(expected)


def test_a_setting_divides_though_every_run_has_a_seed_of_its_own():
    table = experiment("mu", [20, 200])
    with pytest.raises(InputError, match=r"mu \(20, 200\) divides"):
        read(table.assign(seed=range(len(table))))


def test_what_runs_leave_behind_is_named_and_divides_nothing(quietly, said):
    table = experiment("site", ["home"])
    rng = np.random.default_rng(1)
    noisy = table.assign(
        elapsed=rng.random(16),
        host=["a", "b"] * 8,
        x0=rng.random(16),
        zeta=rng.random(16),
        restarts=[0, 0, 1, 1] * 4,
    )
    runs = quietly(noisy)
    assert "site, elapsed, host, x0, zeta, restarts" in said(runs, "unused-columns")
    assert runs == read(table, ignore="site")


def test_the_state_that_a_trace_logs_divides_nothing(quietly):
    table = experiment("site", ["home"], steps=4)
    assert len(quietly(table.assign(sigma=[1, 1, 0.5, 0.5] * 16))) == 16


def test_counts_are_not_called_duplicates_when_a_column_tells_them_apart(saved):
    path = saved("algorithm,function,budget,runs,successes / A,1,10,5,0 / A,1,1000,5,4")
    with pytest.raises(InputError, match=r"budget \(10, 1000\) divides"):
        read(path)
    counts = read(path, budget=1000)
    assert (counts.table.successes.tolist(), counts.budget) == ([4], 1000)


@pytest.mark.parametrize("name", ["iteration", "Generation", "epoch"])
def test_iterations_make_traces(saved, quietly, said, name):
    rows = "DE,f1,1,9.5 / DE,f1,2,3.5 / DE,f1,3,0.1 / PSO,f1,1,8 / PSO,f1,2,0.1"
    text = f"algorithm,function,{name},value / {rows}"
    runs = quietly(saved(text))
    assert summarize(runs, 1)[["runs", "ert"]].to_numpy().tolist() == [[1, 3], [1, 2]]
    assert said(runs, "time-in-iterations")
    assert len(read(saved(text), ignore=name, layout="values")) == 5


@pytest.mark.parametrize(
    "column",
    [
        "Total",
        "Average",
        "Avg. rank",
        "Mean",
        "Std",
        "Optimum",
        "p-value",
        "n_features",
        "#",
        "DE rank",
        "Best",
        "W/T/L",
    ],
)
@pytest.mark.parametrize("first", ["function", "algorithm"])
def test_in_a_wide_table_only_results_become_algorithms_or_functions(saved, quietly, said, column, first):
    runs = quietly(saved(f"{first},DE,PSO,{column} / x,1.5,2.5,4.5 / y,3.5,0.5,7.5"))
    assert {*runs.algorithms, *runs.functions} == {"DE", "PSO", "x", "y"}
    assert column in said(runs, "unused-columns")


def test_totals_of_counts_and_descriptions_in_words_are_left_out(saved, quietly, said):
    counts = quietly(saved("function,shape,A,B,Total / f1,smooth,3,5,8 / f2,rugged,1,2,3"), runs=15)
    assert counts.matrix().to_numpy().tolist() == [[3, 1], [5, 2]]
    assert "shape, Total" in said(counts, "unused-columns")


@pytest.mark.parametrize("name", ["budget", "k"])
def test_a_setting_in_a_wide_table_divides_too(saved, name):
    path = saved(f"function,{name},DE,PSO / f1,10,5.5,6.5 / f1,99,0.5,0.6 / f2,10,7.5,8.5 / f2,99,0.7,0.8")
    with pytest.raises(InputError, match=rf"{name} \(10, 99\) divides"):
        read(path)
    assert read(path, where={name: 99}).table.best.tolist() == [0.5, 0.7, 0.6, 0.8]


@pytest.mark.parametrize("foot", ["Avg. rank,1.0,2.0", "Friedman rank,1,2 / Mean,2.5,4", "+/-/=,1/0/1,-"])
def test_ranks_at_the_foot_are_no_function(saved, quietly, said, foot):
    runs = quietly(saved(f"function,A,B / f1,3.5,5.5 / Sum of squares,1.5,2.5 / {foot}"))
    assert runs.functions == ["f1", "Sum of squares"]
    assert foot.split(",")[0] in said(runs, "footer-not-read")


def test_an_algorithm_called_average_stays_in_a_long_table(saved, quietly):
    assert read(saved("algorithm,function,value / DE,1,0.5 / Average,1,0.7")).algorithms == ["Average", "DE"]
    with_totals = "algorithm,function,value / A,f1,0.5 / A,Average,0.5 / B,f1,0.7 / B,Average,0.7"
    assert quietly(saved(with_totals)).functions == ["f1"]


@pytest.mark.parametrize(
    "header",
    ["model,dataset,fold,accuracy", "Classifier,Task,Fold,Test Accuracy", "learner,task_id,cv_fold,auc"],
)
def test_the_words_of_machine_learning(saved, finals, header):
    runs = read(saved(f"{header} / SVM,iris,0,0.9 / SVM,iris,1,0.8 / kNN,iris,0,0.7"), maximize=True)
    assert finals(runs) == {("SVM", "iris"): [0.8, 0.9], ("kNN", "iris"): [0.7]}
    assert runs.identity.label.tolist() == ["0", "0", "1"]


def test_a_run_is_labelled_by_as_many_columns_as_it_takes(saved):
    text = "model,dataset,repetition,fold,error / A,d,0,0,.1 / A,d,0,1,.2 / A,d,1,0,.3 / A,d,1,1,.4"
    assert read(saved(text)).identity.label.tolist() == ["0/0", "0/1", "1/0", "1/1"]


def test_a_sure_name_outranks_a_less_sure_one(saved, quietly, said):
    runs = quietly(saved("solver,model,problem,loss,accuracy / A,big,f,0.1,0.9"))
    assert (runs.algorithms, runs.table.best[0]) == (["A"], 0.1)
    assert "model, accuracy" in said(runs, "unused-columns")


def test_files_that_differ_in_a_setting_are_not_pooled(saved, quietly):
    small = saved("algorithm,function,popsize,seed,value / A,f,20,1,5.5 / B,f,20,1,6.5", "small.csv")
    saved("algorithm,function,popsize,seed,value / A,f,200,2,0.5", "large.csv")
    with pytest.raises(InputError, match=r"differ in popsize \(200, 20\)"):
        quietly(small.parent)
    assert quietly(small.parent, where={"popsize": 20}).table.best.tolist() == [5.5, 6.5]


def test_files_that_repeat_seeds_are_named_and_batches_are_not(saved, quietly, said):
    first = saved("algorithm,function,seed,value / A,f,1,5.5", "results_10D.csv")
    assert len(read(first, saved("algorithm,function,seed,value / A,f,2,0.5", "more/batch.csv"))) == 2
    second = saved("algorithm,function,seed,value / A,f,1,0.5", "results_30D.csv")
    assert "--names" in said(quietly(first, second), "pooled-files")
    assert read(first, second, names="results_{dimension}D.csv").dimensions == [10, 30]


def workbook(path, **sheets):
    with pd.ExcelWriter(path) as book:
        for title, table in sheets.items():
            pd.DataFrame(table).to_excel(book, sheet_name=title, index=False)
    return path


def test_sheets_are_dimensions_or_algorithms_or_a_choice(tmp_path, finals):
    one, other = {"function": ["f"], "A": [0.5]}, {"function": ["f"], "A": [7.5]}
    assert read(workbook(tmp_path / "d.xlsx", D10=one, D30=other)).dimensions == [10, 30]

    measures = workbook(tmp_path / "m.xlsx", errors=one, seconds=other)
    with pytest.raises(InputError, match=r"the sheets errors and seconds.*--where sheet=errors"):
        read(measures)
    assert finals(read(measures, where={"sheet": "seconds"})) == {("A", "f"): [7.5]}
    assert len(read(measures, ignore="sheet")) == 2

    algorithms = workbook(tmp_path / "a.xlsx", DE={"F1": [0.5, 1.5]}, PSO={"F1": [2.5]})
    assert finals(read(algorithms, columns={"algorithm": "sheet"})) == {
        ("DE", "F1"): [0.5, 1.5],
        ("PSO", "F1"): [2.5],
    }


def test_where_takes_columns_roles_and_numbers_in_any_spelling(saved, quietly, said):
    path = saved("solver,problem,noise,value / A,f1,0.10,1.5 / A,f2,0.10,2.5 / B,f1,0.5,3.5")
    assert read(path, where={"algorithm": "A", "NOISE": "1e-1"}).functions == ["f1", "f2"]
    assert "no row of B" in said(quietly(path, where={"noise": 0.1}), "algorithm-left-out")
    assert read(saved("function,A,B,C / f,.5,.6,.7"), where={"algorithm": ["A", "C"]}).algorithms == [
        "A",
        "C",
    ]


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"where": {"solver": "C"}}, "no row has solver = C; it has A, B"),
        ({"where": {"sovler": "A"}}, "has no column sovler for --where; it has solver, problem"),
        ({"ignore": "sovler"}, "has no column sovler for --ignore"),
        ({"set": {"algorithm": "X"}}, "solver has several labels"),
        ({"set": {"colour": "X"}}, "cannot give the colour"),
        ({"set": {"dimension": "ten"}}, "'ten', which is not a count"),
        ({"names": "{algorithm}.txt"}, "does not fit"),
        ({"names": "*.csv"}, "must name one role"),
        ({"encoding": "base64"}, "unknown encoding"),
        ({"where": "solver=A"}, "where= takes a dictionary"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(saved, quietly, keywords, cause):
    with pytest.raises(InputError, match=cause):
        quietly(saved("solver,problem,value / A,f1,1.5 / B,f1,3.5"), **keywords)


def test_a_table_that_lacks_the_column_of_where_is_kept_whole_and_named(quietly, said):
    noisy = pd.DataFrame({"solver": "A", "problem": "f", "noise": [0, 1], "value": [1.5, 2.5]})
    plain = pd.DataFrame({"solver": "B", "problem": "f", "value": [3.5, 4.5]})
    runs = quietly([noisy, plain], where={"noise": 1})
    assert sorted(run.values[-1] for run in runs) == [2.5, 3.5, 4.5]
    assert "has no noise for --where" in said(runs, "where-not-applied")


@pytest.mark.parametrize("other", ["de", "D E", "\uff24\uff25", "DE.", "D\u00adE"])
def test_names_that_look_alike_are_named(quietly, said, other):
    runs = quietly(pd.DataFrame({"solver": ["DE", other], "problem": "f", "value": [1.5, 2.5]}))
    assert "--rename" in said(runs, "similar-names")


def test_a_crash_is_no_result(saved, quietly, finals):
    path = saved("solver,problem,status,time / A,f,crash,0.1 / A,f,timeout,60 / A,f,ok,5.5")
    assert finals(quietly(path, columns={"value": "time"})) == {("A", "f"): [5.5, np.inf, np.inf]}
    assert finals(read(path, columns={"value": "time"}, ignore="status")) == {("A", "f"): [0.1, 5.5, 60]}
    values = saved("solver,problem,status,value / A,f,crash,99 / A,f,timeout,60.5")
    assert finals(quietly(values, maximize=True)) == {("A", "f"): [-np.inf, 60.5]}


def test_a_file_of_values_is_one_sample(saved):
    path = saved("function,error / f1,0.5 / f1,0.6 / f2,7.5")
    with pytest.raises(InputError, match=r"differ in function \(f1, f2\).*--where function=f1"):
        read_values(path)
    assert read_values(path, where={"function": "f1"}).tolist() == [0.5, 0.6]
    assert len(read_values(path, ignore="function")) == 3
