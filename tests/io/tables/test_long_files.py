"""A long table is parsed by pyarrow, and must read as a short one does."""

import numpy as np
import pandas as pd
import pytest

from benchlens import InputError, Run, Runs, read
from benchlens.io import delimited

ROWS = 6000


def traces(seed=0):
    rng = np.random.default_rng(seed)
    run = np.arange(ROWS) // 20
    return pd.DataFrame(
        {
            "algorithm": np.array(["NA", "007", "Å, b", 'DE "x"', "two\nlines"])[run % (2 + seed % 4)],
            "function": run // 5 % 3,
            "run": run,
            "evaluations": rng.integers(1, 9, size=ROWS).cumsum(),
            "value": rng.normal(size=ROWS).round(6),
        }
    )


def run_by_run(table, maximize):
    return Runs(
        Run(
            algorithm=name,
            function=f,
            label=run,
            times=steps.evaluations,
            values=steps.value,
            maximize=maximize,
        )
        for (name, f, run), steps in table.sort_values("evaluations").groupby(
            ["algorithm", "function", "run"]
        )
    )


@pytest.mark.parametrize("seed", range(4))
def test_text_frames_and_parquet_give_the_runs_that_were_written(tmp_path, seed):
    table = traces(seed).sample(frac=1, random_state=seed)
    maximize = seed % 2 == 1
    table.to_csv(tmp_path / "t.csv", index=False)
    table.to_csv(tmp_path / "german.csv", sep=";", decimal=",", lineterminator="\r\n", encoding="utf-16")
    table.to_parquet(tmp_path / "t.parquet")
    expected = run_by_run(table, maximize)
    for source in (table, table.astype({"algorithm": "category", "run": "Int64"}), *tmp_path.iterdir()):
        assert read(source, maximize=maximize) == expected


def outcome(quietly, path):
    try:
        runs = quietly(path)
    except InputError as error:
        return str(error)
    return runs, runs.notes


@pytest.mark.parametrize("seed", [0, 3])
@pytest.mark.parametrize(
    "line",
    [
        "",
        "  ",
        ",,,,",
        "algorithm,function,run,evaluations,value",
        " A , 1 , 1 , 5 , 0.5 ",
        'A, "1", 1, 5, 0.5',
        "A,1,1,5,0.5,,",
        "A,1,1,5,NA",
        "A,1,1,5,−0.5",
        "A,1,1,5,oops",
        "A,1,1,5.5,0.5",
        "A,,1,5,0.5",
        "A,1,1",
        "A,1,1,5,0.5,9",
        "A,1,1,5,0.5\nA,1,1,5,0.7",
        "# made by my script",
    ],
)
def test_both_parsers_agree_on_the_result_or_on_the_line(tmp_path, monkeypatch, quietly, line, seed):
    table = traces(seed)
    start = "Title\n\n" + table[:4000].to_csv(index=False)
    rest = table[4000:].to_csv(index=False, header=False)
    for text in (f"{start}{line}\n{rest}", f"{start}{rest}{line}"):
        (tmp_path / "t.csv").write_text(text, encoding="utf-8")
        fast = outcome(quietly, tmp_path / "t.csv")
        with monkeypatch.context() as patch:
            patch.setattr(delimited, "_SMALL", np.inf)
            assert fast == outcome(quietly, tmp_path / "t.csv")


def test_an_error_deep_in_a_long_table_gives_its_line(tmp_path):
    table = traces().astype({"value": object})
    table.loc[4321, "value"] = "oops"
    table.to_csv(tmp_path / "t.csv", index=False)
    with pytest.raises(InputError, match="line 4323: value is 'oops'"):
        read(tmp_path / "t.csv")
    with pytest.raises(InputError, match="row 4322: value is 'oops'"):
        read(table)


def test_aligned_columns(tmp_path):
    table = traces()
    (tmp_path / "t.txt").write_text(table.to_string(index=False))
    assert read(tmp_path / "t.txt") == run_by_run(table, False)


def test_names_in_any_script_survive_the_ends_of_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr("benchlens.io.bulk._BLOCK", 2**9)
    names = ["(μ+λ)-ES", "差分進化", "𝒜"]
    rows = [f"{name},f,{run},{run + 0.5}" for name in names for run in range(3000)]
    text = "\n".join(["Résultats", "algorithm,function,run,value", *rows])
    (tmp_path / "long.csv").write_text(text, encoding="utf-8")
    runs = read(tmp_path / "long.csv")
    assert runs.table.algorithm.value_counts().to_dict() == dict.fromkeys(names, 3000)
