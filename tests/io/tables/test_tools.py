"""The files that the field's tools and competitions write."""

import bz2
import json

import numpy as np
import pandas as pd
import pytest

from benchlens import DataWarning, InputError, read, summarize
from benchlens.io import read_values

CEC = "{algorithm}_{function}_{dimension}.txt"


def checkpoints(final):
    """Four checkpoints of eight runs."""
    return np.array([100, 50, 20, final])[:, np.newaxis] + np.arange(8) / 10


def successes(data, target=None):
    table = summarize(data, target)
    return {(row.algorithm, row.function): (row.successes, row.runs) for row in table.itertuples()}


@pytest.mark.parametrize("delimiter", [" ", "\t", ",", "   "])
@pytest.mark.parametrize(
    "shaped",
    [
        lambda matrix: matrix,
        lambda matrix: matrix.T,
        lambda matrix: np.vstack([matrix, np.full(8, 200_000)]),
        lambda matrix: np.column_stack([[10, 100, 1000, 10_000], matrix]),
    ],
    ids=["plain", "transposed", "with-lengths", "with-evaluations"],
)
def test_a_cec_matrix_gives_each_runs_last_checkpoint(tmp_path, quietly, shaped, delimiter):
    np.savetxt(tmp_path / "L_SHADE_1_10.txt", shaped(checkpoints(1)), delimiter=delimiter)
    np.savetxt(tmp_path / "B_1_10.txt", shaped(checkpoints(6)), delimiter=delimiter)
    runs = quietly(tmp_path, names=CEC)
    assert successes(runs, 2) == {("L_SHADE", "1"): (8, 8), ("B", "1"): (0, 8)}
    assert runs.dimensions == [10]
    with pytest.warns(DataWarning, match="last checkpoint"):
        assert read_values(tmp_path / "B_1_10.txt").tolist() == checkpoints(6)[-1].tolist()


def test_two_cec_matrices_are_compared_by_their_last_checkpoints(tmp_path, cli):
    np.savetxt(tmp_path / "A_1_10.txt", checkpoints(1))
    np.savetxt(tmp_path / "B_1_10.txt", checkpoints(6))
    np.savetxt(tmp_path / "B_2_10.txt", checkpoints(6))
    _, out, _ = cli(
        "compare", tmp_path / "A_1_10.txt", tmp_path / "B_1_10.txt", "--names", CEC, "--format", "json"
    )
    assert [json.loads(out)[key] for key in ("a", "probability", "n_a")] == ["A", 1, 8]
    _, _, error = cli("compare", tmp_path / "A_1_10.txt", tmp_path / "B_2_10.txt", "--names", CEC)
    assert "different problems" in error


def test_a_matrix_that_is_not_one_of_checkpoints_is_not_guessed_at(saved):
    path = saved("1.5 7.5 3.5 / 4.5 2.5 6.5 / 0.5 8.5 1.5", "A_1_10.txt")
    with pytest.raises(InputError, match=r"no checkpoints.*--layout values"):
        read(path, names=CEC)
    assert len(read(path, names=CEC, layout="values")) == 9


def test_one_runs_curve_does_not_become_runs(saved):
    for text, names in (
        ("9.5 / 7.5 / 4.5 / 2.5 / 0.5", CEC),
        ("F1 / 9.5 / 7.5 / 4.5 / 2.5 / 0.5", "{algorithm}_*"),
    ):
        with pytest.raises(InputError, match="could be the steps of one run"):
            read(saved(text, "A_1_10.txt"), names=names)
    assert len(read(saved("0.5 / 7.5 / 4.5", "A_1_10.txt"), names=CEC)) == 3


def test_a_file_for_each_algorithm(saved):
    saved("F1,F2 / 0.5,12.5 / 2.5,11.5", "A_best_fit.csv")
    folder = saved("F1,F2 / 0.25,0.5 / 0.75,3.5", "B_best_fit.csv").parent
    assert successes(read(folder, names="{algorithm}_best_fit.csv"), 1) == {
        ("A", "F1"): (1, 2),
        ("A", "F2"): (0, 2),
        ("B", "F1"): (2, 2),
        ("B", "F2"): (1, 2),
    }


def test_a_folder_for_each_algorithm(saved, finals):
    saved("seed,error / 1,0.5 / 2,0.7", "DE/sphere.csv")
    folder = saved("seed,error / 1,3.5", "PSO/sphere.csv").parent.parent
    expected = {("DE", "sphere"): [0.5, 0.7], ("PSO", "sphere"): [3.5]}
    assert finals(read(folder, names="{algorithm}/{function}.csv")) == expected
    assert finals(read(folder, names="{algorithm}/**", set={"function": "sphere"})) == expected


def test_a_header_with_spaces_is_not_split_on_them(saved):
    path = saved("F1: Tilted Function,F2: Bumpy Function / 0.5,12.5 / 0.25,11.5 / 0.75,13.5")
    assert list(successes(read(path, set={"algorithm": "A"}), 1).values()) == [(3, 3), (0, 3)]


def test_columns_of_algorithms_and_nothing_else(saved):
    runs = read(saved("A,B,C / 0.5,0.6,0.7 / 0.4,0.65,0.3 / 0.45,0.7,0.9"), set={"function": "f"})
    assert successes(runs, 0.5) == {("A", "f"): (3, 3), ("B", "f"): (0, 3), ("C", "f"): (1, 3)}


def test_columns_of_runs(saved, finals):
    runs = read(saved("algorithm,function,run1,run2 / A,f,0.5,0.7 / B,f,2.5,1.5"))
    assert finals(runs) == {("A", "f"): [0.5, 0.7], ("B", "f"): [1.5, 2.5]}
    with pytest.raises(InputError, match="is recognised as the algorithm"):
        read(saved("function,run 1,run 2 / f,0.5,0.7"))


def test_an_optuna_study_is_one_run(saved, quietly):
    text = (
        "number,value,params_x,state / 0,9.0,3,COMPLETE / 1,,1.5,FAIL / 2,0.25,0.5,COMPLETE / 3,0.01,0,PRUNED"
    )
    [run] = quietly(saved(text), set={"algorithm": "TPE"})
    assert (run.algorithm, run.evaluations) == ("TPE", 4)
    assert (run.times.tolist(), run.values.tolist()) == ([1, 3], [9, 0.25])
    with pytest.raises(InputError, match="multi-objective"):
        read(saved("number,values_0,values_1,state / 0,1.5,2.5,COMPLETE"))


def test_nevergrads_descriptors_tell_its_problems_apart(quietly, finals):
    table = pd.DataFrame(
        {
            "loss": [1.0, 2.0, 30.0, 40.0],
            "elapsed_time": [0.1, 0.2, 0.3, 0.4],
            "error": None,
            "seed": -1,
            "name": "sphere",
            "function_class": "ArtificialFunction",
            "dimension": 5,
            "rotation": [False, False, True, True],
            "optimizer_name": "CMA",
            "budget": 100,
        }
    )
    runs = quietly(table)
    assert finals(runs) == {
        ("CMA", "sphere rotation=False"): [1, 2],
        ("CMA", "sphere rotation=True"): [30, 40],
    }
    assert set(runs.table.evaluations) == {100}


def test_jmetals_indicators_are_chosen_and_their_direction_is_noticed(saved, quietly, said):
    path = saved(
        "Algorithm,Problem,ExecutionId,IndicatorName,IndicatorValue / NSGAII,ZDT1,0,HV,0.66 / "
        "NSGAII,ZDT1,1,HV,0.65 / NSGAII,ZDT1,0,IGD,0.01 / NSGAII,ZDT1,1,IGD,0.02"
    )
    with pytest.raises(InputError, match=r"IndicatorName \(HV, IGD\) divides"):
        read(path)
    assert read(path, where={"IndicatorName": "IGD"}).table.best.tolist() == [0.01, 0.02]
    assert "HV suggests" in said(quietly(path, where={"IndicatorName": "HV"}), "assumed-direction")


def test_success_and_evaluations_give_an_ert(saved, tmp_path):
    counts = read(
        saved("method,problem,seed,success,nfev / A,f1,0,True,10 / A,f1,1,True,30 / A,f1,2,False,100")
    )
    assert summarize(counts)[["runs", "successes", "ert"]].to_numpy().tolist() == [[3, 2, 70]]
    counts.save(tmp_path / "counts.parquet")
    assert read(tmp_path / "counts.parquet") == counts


def test_iohanalyzers_running_times(saved, quietly):
    path = saved(
        "DIM,funcId,ID,target,run.1,run.2,run.3 / 2,1,A,0.01,10,30,NA / 2,1,B,0.01,50,70,90 / 2,1,A,1,1,2,3"
    )
    table = summarize(quietly(path, target=0.01), 0.01)
    assert table[["runs", "successes"]].to_numpy().tolist() == [[3, 2], [3, 3]]
    assert table.ert.tolist() == pytest.approx([np.nan, 70], nan_ok=True)


def test_an_iohinspector_frame_keeps_a_failed_runs_length(saved, quietly):
    path = saved(
        "data_id,algorithm_name,algorithm_info,suite,function_name,function_id,dimension,instance,run_id,"
        "evals,best_y,evaluations,raw_y / "
        "1,A,x,unknown_suite,Sphere,1,2,1,1,100,0.5,1,9.0 / "
        "1,A,x,unknown_suite,Sphere,1,2,1,1,100,0.5,10,0.5 / "
        "2,A,x,unknown_suite,Sphere,1,2,1,2,100,3.0,1,8.0 / "
        "2,A,x,unknown_suite,Sphere,1,2,1,2,100,3.0,20,3.0 / "
        "3,A,y,unknown_suite,Sphere,1,2,1,1,100,3.0,1,8.0"
    )
    runs = quietly(path)
    assert summarize(runs, 1)[["algorithm", "function", "ert"]].to_numpy().tolist() == [
        ["A (x)", "1", 110],
        ["A (y)", "1", np.inf],
    ]
    assert set(runs.table.suite) == {"bbob"}


@pytest.mark.parametrize("preamble", ["--- / algname: A / success: ok / --- / ", ""])
def test_a_profiles_crashes_are_not_its_fastest_runs(saved, cli, preamble):
    a = saved(preamble + " / ".join(f"p{i} crash 0.0{i + 1}" for i in range(8)), "a.table")
    b = saved(preamble + " / ".join(f"p{i} ok {i}.5" for i in range(8)), "b.table")
    _, out, error = cli("compare", a, b, "--format", "json")
    assert json.loads(out)["probability"] == 0
    assert "status is crash" in error


def test_nothing_beside_results_is_lost_without_a_word(saved, quietly, said, tmp_path):
    (tmp_path / "a.csv.bz2").write_bytes(bz2.compress(b"algorithm,function,value\nA,f,0.5\n"))
    saved("algorithm\tfunction\tvalue / B\tf\t1.5", "b.tab")
    saved("algorithm,function,value / C,f,1.5", "c.res")
    saved("This model solves each task of the problem. / It is fast.", "README.txt")
    runs = quietly(tmp_path)
    assert runs.algorithms == ["A", "B"]
    assert [note.code for note in runs.notes] == ["file-not-read"]
    assert "c.res" in said(runs, "file-not-read")


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1250", "Rój cząstek"), ("gbk", "粒子群"), ("shift_jis", "粒子群")]
)
def test_an_encoding_is_suggested_and_obeyed(saved, quietly, said, encoding, name):
    path = saved(f"algorithm,function,runs,successes / {name},f1,15,3 / DE,f1,15,9", encoding=encoding)
    assert "--encoding" in said(quietly(path), "guessed-encoding")
    assert set(read(path, encoding=encoding).algorithms) == {name, "DE"}
    with pytest.raises(InputError, match="is not utf-8 text"):
        read(path, encoding="utf-8")


def test_the_limit_of_rows_above_the_header(saved):
    table = "algorithm,function,value / A,f,0.5"
    assert len(read(saved("a title / " * 50 + table))) == 1
    with pytest.raises(InputError, match="line 52: the header has more than the limit of 50 rows above"):
        read(saved("a title / " * 51 + table))
