"""What holds for every format: the registry, notes, the identity of runs, and stored files."""

import ioh
import numpy as np
import pandas as pd
import pytest

from benchlens import Counts, DataWarning, InputError, Note, Run, read
from benchlens.io import formats

CELLS = pd.DataFrame({"algorithm": ["A", "B"], "function": 1, "runs": 5, "successes": [4, 1]})
VALUES = pd.DataFrame({"algorithm": "A", "function": 1, "seed": [1, 2], "value": [0.5, 0.25]})
OLD_MACHINE = Note("old-machine", "made on another machine")


class ToyFormat:
    """The word TOY, an algorithm's name, and the final value of each run."""

    def matches(self, file):
        return file.head.startswith(b"TOY")

    def read(self, file, reading):
        _, algorithm, *values = file.read().decode().split()
        reading.remark(Note("toy", "toys have one function"), file)
        about = {"algorithm": algorithm, "function": 1, "times": [1]}
        return [[Run(**about, values=[float(value)], repetition=next(reading.places)) for value in values]]


def test_a_format_needs_only_its_line_in_the_registry(tmp_path, monkeypatch):
    (tmp_path / "b.toy").write_text("TOY B 3 1 2")
    (tmp_path / "c.toy").write_text("TOY C 7")
    VALUES.to_csv(tmp_path / "a.csv", index=False)
    with pytest.warns(DataWarning, match=r"b\.toy"):
        assert read(tmp_path).algorithms == ["A"]

    monkeypatch.setattr(formats, "FORMATS", [ToyFormat(), *formats.FORMATS])
    with pytest.warns(DataWarning, match=r"toys have one function: .*b\.toy and 1 more"):
        runs = read(tmp_path)
    assert runs.table.algorithm.tolist() == list("AABBBC")
    assert runs.table.best.tolist() == [0.5, 0.25, 3, 1, 2, 7]
    assert [note.code for note in runs.notes] == ["toy"]


def test_each_note_is_kept_and_warned_once_at_the_callers_line(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("algorithm,function,value\nA,1,2\nA,2,\nTotal,,2\n")
    with pytest.warns(DataWarning) as caught:
        runs = read(path, path)
    assert [note.code for note in runs.notes] == ["footer-not-read", "blank-values", "copied-runs"]
    assert [str(warning.message) for warning in caught] == [note.message for note in runs.notes]
    assert {warning.filename for warning in caught} == {__file__}


def test_a_note_is_warned_before_the_error_that_it_explains(tmp_path):
    (tmp_path / "a.csv").write_text("function,A\nMean,2.5\n")
    with pytest.warns(DataWarning, match="'Mean' is not read"), pytest.raises(InputError, match="no rows"):
        read(tmp_path / "a.csv")


@pytest.mark.parametrize("table", [VALUES, CELLS], ids=["runs", "counts"])
def test_notes_in_memory_are_carried_quietly_and_stored_ones_are_warned(table, tmp_path):
    data = read(table).with_notes([OLD_MACHINE])
    others = table.assign(function=2)
    assert read(data).notes == (OLD_MACHINE,)  # the tests turn any warning into an error
    assert read(others, data).notes == (OLD_MACHINE,)

    data.save(tmp_path / "saved.parquet")
    with pytest.warns(DataWarning, match="another machine"):
        assert read(tmp_path / "saved.parquet", others).notes == (OLD_MACHINE,)
    already_warned = read(others).with_notes([OLD_MACHINE])
    assert read(tmp_path / "saved.parquet", already_warned).notes == (OLD_MACHINE,)


@pytest.mark.parametrize("target", [None, 1e-8, {1: 0.5}])
def test_stored_counts_keep_their_target_and_budget(tmp_path, target):
    Counts(CELLS, target=target, budget=500).save(tmp_path / "counts.parquet")
    for source in (tmp_path / "counts.parquet", tmp_path):
        assert read(source) == Counts(CELLS, target=target, budget=500)
    with pytest.raises(InputError, match="not for the same target and budget"):
        read(tmp_path, Counts(CELLS.assign(function=2), target=target, budget=900))


def test_counts_in_a_plain_parquet_table_keep_their_target(tmp_path):
    Counts(CELLS).table.assign(target=1e-8).to_parquet(tmp_path / "counts.parquet", index=False)
    assert read(tmp_path / "counts.parquet") == Counts(CELLS, target=1e-8)


@pytest.mark.parametrize(
    "text",
    [
        "algorithm,function,seed,value\nA,1,10,0.1\nA,1,9,0.7\nA,1,30,0.4\n",
        "function,seed,A\n1,10,0.1\n1,9.0,0.7\n1,30,0.4\n",
        "algorithm,function,run,evals,value\nA,1,10,1,5\nA,1,10,8,0.1\nA,1,9,1,0.7\nA,1,30,1,0.4\n",
    ],
    ids=["long", "wide", "traces"],
)
def test_a_tables_runs_are_labelled_and_ordered_by_their_seeds(tmp_path, text):
    (tmp_path / "a.csv").write_text(text)
    runs = read(tmp_path / "a.csv")
    assert runs.identity.label.tolist() == ["9", "10", "30"]
    assert runs.table.best.tolist() == [0.7, 0.1, 0.4]


@pytest.mark.parametrize("dropped", [[], ["seed"], ["seed", "evaluations"]], ids=str)
def test_the_order_of_a_tables_rows_changes_nothing(dropped):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "algorithm": rng.choice(["A", "B"], 40),
            "function": 1,
            "seed": range(40),
            "evaluations": rng.choice([10, 20], 40),
            "value": rng.choice([0.0, 0.5, 2.0], 40),  # with many ties
        }
    ).drop(columns=dropped)
    runs = read(table, layout="values")
    for seed in range(3):
        shuffled = read(table.sample(frac=1, random_state=seed), layout="values")
        assert shuffled == runs
        assert shuffled.identity.equals(runs.identity)
    assert not runs.select(algorithm="A").table.best.is_monotonic_increasing


def test_a_shuffled_copy_is_a_copy_but_other_seeds_are_other_runs():
    with pytest.warns(DataWarning, match="read once"):
        assert len(read(VALUES, VALUES[::-1])) == 2
    assert len(read(VALUES, VALUES.assign(seed=[3, 4]))) == 4


def append_batch(folder, values, run_header):
    """Add runs on one instance to an .info log, as its logger does when it is started again."""
    folder.mkdir(exist_ok=True)
    listed = ", ".join(f"1:9|{value}" for value in values)
    rows = "".join(f"{run_header}\n1 99 99\n9 {value} {value}\n" for value in values)
    index = f"funcId = 1, DIM = 2, algId = 'A'\n%\na.dat, {listed}\n"
    for name, text in {"a.info": index, "a.dat": rows, "a.tdat": rows}.items():
        with (folder / name).open("a") as file:
            file.write(text)


@pytest.mark.parametrize(
    "run_header", ["%", '"function evaluation" "current f(x)" "best-so-far f(x)"'], ids=["coco", "legacy"]
)
def test_runs_on_one_instance_keep_the_logs_order_over_batches_and_folders(tmp_path, run_header):
    append_batch(tmp_path / "run-2", [5, 1, 7], run_header)
    append_batch(tmp_path / "run-2", [3, 8], run_header)
    append_batch(tmp_path / "run-10", [2, 6, 4], run_header)
    runs = read(tmp_path)
    assert runs.table.best.tolist() == [5, 1, 7, 3, 8, 2, 6, 4]
    assert read(tmp_path / "run-10", tmp_path / "run-2") == runs


def test_runs_on_one_instance_keep_the_order_of_iohs_logger(tmp_path):
    problem = ioh.get_problem(1, 1, 2)
    seen = []
    for batch in ([3, -4, 0], [1, 5, -2]):
        logger = ioh.logger.Analyzer(root=str(tmp_path), folder_name="run", algorithm_name="A")
        problem.attach_logger(logger)
        for x in batch:
            seen.append(problem([x, x]) - problem.optimum.y)
            problem.reset()
        problem.detach_logger()
        logger.close()
    assert read(tmp_path).table.best.tolist() == pytest.approx(seen)
