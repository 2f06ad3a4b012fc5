"""Rows and columns that look like results and are none, and the reverse."""

import pandas as pd
import pytest

from benchlens import InputError, Summaries, describe, read

TWO = {("DE", "f"): [0.1], ("DE", "g"): [0.3], ("PSO", "f"): [0.2], ("PSO", "g"): [0.4]}


@pytest.mark.parametrize("label", ["Mean", "avg", "Std", "min", "median"])
def test_a_statistic_among_the_folds_is_no_run(saved, quietly, finals, said, label):
    runs = quietly(saved(f"dataset,fold,RF / a,1,0.8 / a,2,0.9 / a,{label},0.05 / b,1,0.6"))
    assert finals(runs) == {("RF", "a"): [0.8, 0.9], ("RF", "b"): [0.6]}
    assert label in said(runs, "footer-not-read")


@pytest.mark.parametrize("label", ["#best", "Best count", "p-value", "Total time", "All", "Worst"])
def test_a_footer_is_no_function(saved, quietly, finals, said, label):
    runs = quietly(saved(f"function,DE,PSO / f,0.1,0.2 / g,0.3,0.4 / {label},1.5,2.5"))
    assert finals(runs) == TWO
    assert label in said(runs, "footer-not-read")


@pytest.mark.parametrize("name", ["f*", "Global minimum", "σ", "StdDev.1", "DE_err", "DE (time)", "All", "M"])
def test_a_descriptor_is_no_algorithm(saved, quietly, finals, said, name):
    runs = quietly(saved(f"function,DE,{name},PSO / f,0.1,3,0.2 / g,0.3,5,0.4"))
    assert finals(runs) == TWO
    assert name in said(runs, "unused-columns")


@pytest.mark.parametrize("name", ["LR", "SD", "VAR"])
def test_an_abbreviation_that_can_be_an_algorithm_is_one_and_is_named(saved, quietly, finals, said, name):
    runs = quietly(saved(f"function,DE,{name},PSO / f,0.1,0.95,0.2 / g,0.3,0.85,0.4"))
    assert finals(runs) == TWO | {(name, "f"): [0.95], (name, "g"): [0.85]}
    assert f"--ignore {name}" in said(runs, "guessed-column")


def test_a_learning_rate_is_no_algorithm(saved, quietly):
    with pytest.raises(InputError, match=r"LR \(.*\) divides"):
        quietly(saved("dataset,LR,Adam,SGD / a,0.1,0.35,0.45 / a,0.01,0.25,0.65"))


def test_sizes_before_the_results_of_a_multi_objective_table(saved, quietly):
    table = quietly(saved("Problem,N,M,D,FE,A,B / DTLZ1,100,3,7,9000,1.5e-3 (3e-4) +,2.5e-3 (1e-4)")).table
    assert table[["algorithm", "dimension", "mean"]].to_numpy().tolist() == [
        ["A", 7, 1.5e-3],
        ["B", 7, 2.5e-3],
    ]


@pytest.mark.parametrize(
    "text",
    [
        "function,DE,PSO / D=10,, / f,0.1,0.2 / D=30,, / f,1.5,2.5",
        "10D,, / function,DE,PSO / f,0.1,0.2 / 30D,, / function,DE,PSO / f,1.5,2.5",
    ],
)
def test_titles_between_the_rows_give_the_dimension(saved, text):
    table = read(saved(text)).table
    assert table[["dimension", "best"]].to_numpy().tolist() == [[10, 0.1], [30, 1.5], [10, 0.2], [30, 2.5]]


def test_a_function_without_results_is_no_title(saved, quietly, finals, said):
    runs = quietly(saved("function,DE,PSO / f,0.1,0.2 / h,, / g,0.3,0.4"))
    assert finals(runs) == TWO
    assert said(runs, "blank-values")


def test_the_last_of_a_rows_iterations_is_its_value(saved, quietly, finals):
    path = saved(
        "Optimizer,objfname,ExecutionTime,Iter1,Iter2,Iter10 / DE,f,0.5,90,50,10 / DE,f,0.6,80,40,12"
    )
    assert finals(quietly(path)) == {("DE", "f"): [10, 12]}


def test_columns_of_seeds_stay_runs(saved, finals):
    path = saved("algorithm,function,42,123,2024 / DE,f,0.5,0.1,0.3")
    assert finals(read(path)) == {("DE", "f"): [0.1, 0.3, 0.5]}


def test_shares_of_the_budget_are_no_run(saved, quietly, finals):
    path = saved("0.01 9.5 8.5 / 0.5 5.5 6.5 / 1.0 2.5 3.5", "A_f.txt")
    assert finals(quietly(path, names="{algorithm}_{function}.txt")) == {("A", "f"): [2.5, 3.5]}


def test_a_value_and_a_time_are_no_checkpoints(saved, quietly, finals):
    path = saved("50.5 1.1 / 20.5 1.3 / 70.5 1.2", "A_f.txt")
    with pytest.raises(InputError, match="--column 'value=column 1'"):
        quietly(path, names="{algorithm}_{function}.txt")
    runs = quietly(path, names="{algorithm}_{function}.txt", columns={"value": "column 1"})
    assert finals(runs) == {("A", "f"): [20.5, 50.5, 70.5]}


@pytest.mark.parametrize(
    "text",
    [
        "function,DE,PSO / f_mean,1.5,2.5 / f_std,0.1,0.2",
        "function,DE,PSO / f,1.5,2.5 / f (std),0.1,0.2",
        "function,DE,DE ±,PSO,PSO ± / f,1.5,0.1,2.5,0.2",
        "function,DE,Std,PSO,Std.1 / f,1.5,0.1,2.5,0.2",
        ",mean,mean,std,std / algorithm,DE,PSO,DE,PSO / function,,,, / f,1.5,2.5,0.1,0.2",
    ],
)
def test_further_forms_of_means_and_spreads(saved, text):
    table = read(saved(text)).table[["algorithm", "function", "mean", "sd"]]
    assert table.to_numpy().tolist() == [["DE", "f", 1.5, 0.1], ["PSO", "f", 2.5, 0.2]]


def test_ranks_in_brackets_are_no_spreads(saved, quietly, said):
    summaries = quietly(saved("function,DE,PSO / f,0.1 (1),0.2 (2) / g,0.5 (1.5),0.5 (1.5)"))
    assert isinstance(summaries, Summaries)
    assert summaries.table["mean"].tolist() == [0.1, 0.5, 0.2, 0.5]
    assert summaries.table.sd.isna().all()
    assert said(summaries, "ranks-not-read")


@pytest.mark.parametrize("name", ["budget_used", "evals_to_target", "archive_size", "split_seed"])
def test_an_outcome_with_a_settings_word_divides_nothing(quietly, name):
    frame = pd.DataFrame({"solver": "A", "problem": "f", "run": range(8), "error": 0.5})
    assert len(quietly(frame.assign(**{name: [213, 887, 222, 229, 129, 128, 641, 90]}))) == 8


def test_a_step_size_that_adapts_divides_nothing(quietly):
    frame = pd.DataFrame({"solver": "A", "problem": "f", "run": 1, "evals": range(1, 9)})
    [run] = quietly(frame.assign(y=1 / frame.evals, step_size=0.9**frame.evals))
    assert run.values[-1] == 1 / 8


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("Table 2: test accuracy / dataset,RF,SVM / iris,0.9,0.8", {}),
        ("model,dataset,f1 / RF,iris,0.9", {"value": "f1"}),
        ("model,dataset,PSNR / A,set5,30.5", {"value": "PSNR"}),
        ("model,dataset,precision,recall / RF,iris,0.9,0.8", {"value": "precision"}),
        ("solver,problem,metric,value / A,f,IGD,0.1 / A,f,HV,0.8", {"function": "problem+metric"}),
    ],
)
def test_further_hints_that_higher_is_better(saved, quietly, said, text, columns):
    assert said(quietly(saved(text), columns=columns), "assumed-direction")


@pytest.mark.parametrize("text", ["algorithm,F1 / DE,0.5", "algorithm,function,precision / DE,f,0.5"])
def test_the_function_f1_and_cocos_precision_are_no_such_hints(saved, text):
    assert read(saved(text, "DE_F1.csv")).notes == ()


def test_files_with_different_measures_are_named(saved, quietly, said):
    first = saved("solver,problem,error / A,f,0.1", "a.csv")
    second = saved("solver,problem,accuracy / B,f,0.9", "b.csv")
    assert "has accuracy" in said(quietly(first, second, maximize=False), "different-measures")


def test_files_whose_names_differ_in_the_dimension_are_named(saved, quietly, said):
    first = saved("solver,problem,seed,error / A,f,1,0.1", "A_D10.csv")
    second = saved("solver,problem,seed,error / A,f,2,0.9", "A_D30.csv")
    assert "--names" in said(quietly(first, second), "pooled-files")


def test_an_exponent_that_the_mean_may_share_is_named(saved, quietly, said):
    summaries = quietly(saved("function,DE,PSO / f,1.2±0.3e-5,2.5±0.5"))
    assert "1.2±0.3e-5" in said(summaries, "one-exponent")


@pytest.mark.parametrize(("cell", "mean"), [("1.2e-5±0.3e-5", 1.2e-5), ("1.2±3e-6", 1.2)])
def test_an_exponent_of_the_spread_alone_needs_no_note(saved, cell, mean):
    table = read(saved(f"function,DE,PSO / f,{cell},2.5±0.5")).table
    assert table.loc[0, ["mean", "sd"]].tolist() == [mean, 3e-6]


def test_a_total_that_also_adds_up_the_function_numbers_is_no_algorithm(saved, quietly, finals, said):
    runs = quietly(saved("algorithm,function,error / DE,1,0.25 / DE,2,0.5 / Total,3,0.75"))
    assert finals(runs) == {("DE", "1"): [0.25], ("DE", "2"): [0.5]}
    assert "Total" in said(runs, "footer-not-read")


def test_a_lone_column_of_errors_is_neither_an_algorithm_nor_a_function(saved, finals):
    path = saved("error / 0.25 / 0.5")
    with pytest.raises(InputError, match="--set algorithm=NAME --set function=NAME"):
        read(path)
    assert finals(read(path, set={"algorithm": "DE", "function": "f"})) == {("DE", "f"): [0.25, 0.5]}


def test_a_name_with_a_comma_is_described_as_one(saved):
    runs = read(saved('algorithm,function,error / "DE, restarts",f,0.25 / PSO,f,0.5'))
    assert '2: "DE, restarts", PSO' in describe(runs)
