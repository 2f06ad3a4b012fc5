from pathlib import Path

import pytest

import benchlens
from benchlens import InputError, Run, Runs, irt
from benchlens.core import store
from benchlens.core.files import atomic

STORED = Path(__file__).with_name(
    "stored"
)  # written by the release that introduced each version; never remade


def test_runs_survive_storage(make_runs, tmp_path):
    store.save_runs(make_runs(["NA", "(1+λ)"]), tmp_path / "runs.parquet")
    assert benchlens.read(tmp_path / "runs.parquet") == make_runs(["NA", "(1+λ)"])


def test_version_1_of_runs_opens():
    [run] = benchlens.read(STORED / "runs-v1.parquet")
    assert (run.algorithm, run.function, run.dimension, run.evaluations) == ("(1+λ)", "7", 2, 90)
    assert (list(run.times), list(run.values)) == ([1, 40], [3.5, 0.25])


def test_version_2_of_runs_opens():
    known, unknown = benchlens.read(STORED / "runs-v2.parquet")
    assert (list(known.best_point), known.outside, known.undefined) == ([0.5, -2], 3, 1)
    assert (list(known.times), list(known.values), known.evaluations) == ([1, 40], [3.5, 0.25], 90)
    assert (unknown.best_point, unknown.outside, unknown.undefined) == (None, 0, 0)


def test_details_stay_with_their_runs_through_sorting_selecting_and_storage(tmp_path):
    runs = Runs(
        Run(algorithm=name, function=1, times=[1], values=[x], best_point=[x], outside=x)
        for name, x in (("c", 3), ("a", 1), ("b", 2))
    )
    store.save_runs(runs.select(algorithm=["b", "c"]), tmp_path / "runs.parquet")
    details = Runs(benchlens.read(tmp_path / "runs.parquet")).details
    assert [(row.algorithm, *row.best_point, row.outside) for row in details.itertuples()] == [
        ("b", 2, 2),
        ("c", 3, 3),
    ]


def test_version_1_of_a_table_opens():
    assert store.load_table(STORED / "table-v1.parquet").to_dict("list") == {
        "algorithm": ["A"],
        "area": [0.5],
    }


def test_version_1_of_a_fit_opens():
    fit = irt.load_fit(STORED / "fit-v1.parquet")
    assert fit.counts.matrix().to_numpy().tolist() == [[9, 6], [4, 1]]
    assert (fit.counts.target, fit.draws("ability").shape) == (0.01, (40, 2))
    assert irt.probability_abler(fit).loc["A", "B"] > 0.9


def test_a_file_from_a_later_release_is_refused(make_runs, tmp_path, monkeypatch):
    with monkeypatch.context() as later:
        later.setitem(store.VERSIONS, "runs", 99)
        store.save_runs(make_runs(), tmp_path / "runs.parquet")
    with pytest.raises(InputError, match=r"version 99.*upgrade"):
        benchlens.read(tmp_path / "runs.parquet")


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path):
    (path := tmp_path / "kept").write_text("old")
    with pytest.raises(ZeroDivisionError), atomic(path) as draft:
        draft.write_text("new")
        raise ZeroDivisionError
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
