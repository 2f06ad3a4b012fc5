import io
import json
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from benchlens import datasets


def test_importing_and_help_load_nothing_heavy():
    code = (
        "import sys, benchlens.cli\n"
        "try: benchlens.cli.main(['--help'])\n"
        "finally: print({'cmdstanpy', 'stanli', 'arviz', 'matplotlib', 'pandas'} & set(sys.modules))"
    )
    out = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "usage: benchlens" in out and out.endswith("set()\n")


def test_summarize(cli, ioh_logs):
    status, out, _ = cli("summarize", ioh_logs[0], "--target", "-1", "--budget", "1e2", "--format", "csv")
    header, first, *_ = out.splitlines()
    assert (status, header) == (0, "algorithm,function,dimension,target,runs,successes,ert")
    assert first == "bold,1,2,-1.0,3,0,inf"


def test_summarize_names_unequal_budgets_in_every_dimension(cli, tmp_path):
    rows = [
        f"{name},1,{dimension},{length},5" for name, length in (("A", 10), ("B", 900)) for dimension in (2, 3)
    ]
    (tmp_path / "runs.csv").write_text("\n".join(["algorithm,function,dimension,evaluations,value", *rows]))
    status, _, err = cli("summarize", tmp_path / "runs.csv", "--target", "1")
    assert status == 0 and re.findall(r"unequal budgets in dimension (\d)", err) == ["2", "3"]


def test_summarize_lists_counts_and_describes_runs_without_a_target(cli, tmp_path, ioh_logs):
    (tmp_path / "counts.csv").write_text("algorithm,function,runs,successes\nA,1,15,4\n")
    assert cli("summarize", tmp_path / "counts.csv", "--format", "csv")[1].endswith("A,1,0,,15,4,\n")
    status, out, _ = cli("summarize", ioh_logs[0])
    assert status == 0 and "bold" in out and "successes" not in out


def test_irt_then_place_in_a_folder_with_spaces(cli, simulate, tmp_path, engine):
    (folder := tmp_path / "my project").mkdir()
    simulate(1)[0].table.to_csv(folder / "counts.csv", index=False)
    status, out, err = cli(
        "irt", folder / "counts.csv", "--engine", engine, "--format", "csv", "--save", folder / "fit"
    )
    assert status == 0 and f"on {engine}" in err
    assert out.splitlines()[0] == "parameter,label,mean,median,sd,mad,q5,q95,rhat,ess_bulk,ess_tail"
    assert pd.read_csv(io.StringIO(out)).parameter.value_counts().to_dict() == {
        "discrimination": 10,
        "difficulty": 10,
        "ability": 8,
    }
    assert "compiles" not in cli("irt", folder / "counts.csv", "--engine", engine)[2]
    status, out, _ = cli("place", folder / "counts.csv", "--calibration", folder / "fit", "--format", "json")
    assert status == 0 and len(json.loads(out)) == 8


def test_a_failed_fit_has_status_3(cli, ioh_logs):
    status, out, err = cli("irt", ioh_logs[0], "--draws", "20", "--engine", "stanli")
    assert status == 3 and "failed its diagnostics" in err and "ability" in out


def test_compare_files_and_logs(cli, tmp_path, ioh_logs):
    np.savetxt(a := tmp_path / "a.csv", range(30))
    np.savetxt(b := tmp_path / "b.csv", range(30, 50))
    result = json.loads(
        cli("compare", a, b, "--maximize", "--format", "json", "--plot", tmp_path / "p.svg")[1]
    )
    assert {
        "probability": 0,
        "dominance_rate": 0,
        "n_a": 30,
        "n_b": 20,
        "verdict": "b",
    }.items() <= result.items()
    assert b"<svg" in (tmp_path / "p.svg").read_bytes()
    which = ["--algorithms", "bold", "timid", "--function", 1, "--dimension", 2, "--budget", 100]
    assert "Runs: 3 of bold, 3 of timid" in cli("compare", ioh_logs[0], *which)[1]


def test_select_on_own_tables(cli, tmp_path):
    scenario = datasets.portfolio(2)
    scenario.features.iloc[::12].to_csv(tmp_path / "features.csv")
    (performance := scenario.performance.iloc[::12, :2]).to_csv(tmp_path / "scores.csv")
    options = ["--maximize", "--folds", 2, "--format", "json"]
    result = json.loads(cli("select", tmp_path / "features.csv", tmp_path / "scores.csv", *options)[1])
    assert result["single_best"] == pytest.approx(performance.mean().max())
    assert result["virtual_best"] == pytest.approx(performance.max(axis=1).mean())
    assert {"score", "accuracy", "gap_closed"} <= result["selectors"]["forest"].keys()


@pytest.mark.parametrize(
    "command",
    ["irt X", "summarize X --target 1", "compare X X", "select X", "run X", "report X -o Y", "place X"],
)
def test_bad_input_is_one_line_with_status_2(cli, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, out, err = cli(*command.split())
    assert (status, out) == (2, "") and err.splitlines()[-1].startswith("error: ") and "X" in err
    assert not list(tmp_path.iterdir())


def test_a_missing_extra_is_named(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    status, _, err = cli("run", "mnist", "-o", tmp_path, "--scheduler", "unused")
    assert status == 2 and "'dask' extra" in err
