"""The forms that ASlib scenarios take: steps, presolving, unknown cutoffs and categories."""

import numpy as np
import pytest
import yaml

from benchlens import DataWarning, InputError
from benchlens.io import read_aslib

STEPS = {"basic": {"provides": ["size"]}, "probe": {"requires": ["basic"], "provides": ["depth"]}}
DESCRIPTION = {
    "performance_measures": ["runtime"],
    "maximize": [False],
    "performance_type": ["runtime"],
    "algorithm_cutoff_time": 100,
    "default_steps": ["basic"],
    "feature_steps": STEPS,
}
RUNS = ["algorithm STRING", "runtime NUMERIC", "runstatus {ok,timeout}"]
STATUSES = ["basic {ok,presolved}", "probe {ok,presolved}"]
SOLVED = "i1,1,A,10,ok i1,1,B,11,ok i2,1,A,10,ok i2,1,B,12,ok"
UNSOLVED = "i1,1,A,100,timeout i1,1,B,100,timeout i2,1,A,10,ok i2,1,B,12,ok"
FILES = {
    "algorithm_runs": (RUNS, SOLVED),
    "feature_values": (["size NUMERIC", "depth NUMERIC"], "i1,1,1,3 i2,1,2,4"),
    "feature_costs": (["basic NUMERIC", "probe NUMERIC"], "i1,1,5,1 i2,1,5,1"),
    "feature_runstatus": (STATUSES, "i1,1,ok,ok i2,1,ok,ok"),
}


@pytest.fixture
def write(tmp_path):
    """Write the scenario above, with other files or other fields of its description."""

    def scenario(encoding="utf-8", **changes):
        fields = {name: value for name, value in changes.items() if name not in FILES}
        (tmp_path / "description.txt").write_text(yaml.safe_dump(DESCRIPTION | fields))
        for name, usual in FILES.items():
            attributes, rows = changes.get(name, usual)
            declared = [
                f"@ATTRIBUTE {text}" for text in ["instance_id STRING", "repetition REAL", *attributes]
            ]
            lines = ["@RELATION r", *declared, "@DATA", *rows.split()]
            (tmp_path / f"{name}.arff").write_text("\n".join(lines), encoding=encoding)
        return tmp_path

    return scenario


def read_with_note(path, code):
    with pytest.warns(DataWarning):
        scenario = read_aslib(path)
    assert [note.code for note in scenario.notes] == [code]
    return scenario


def charged(scenario):
    return scenario.charged.to_numpy().tolist()


def test_a_step_of_algorithm_features_is_named_and_not_used(write):
    path = write(default_steps=["basic", "code"], algorithm_feature_steps={"code": {"provides": ["lines"]}})
    scenario = read_with_note(path, "algorithm-features")
    assert list(scenario.features) == ["size"]
    assert charged(scenario) == [[15, 16], [15, 17]]


def test_an_unknown_step_is_refused(write):
    with pytest.raises(InputError, match="names the step code, but feature_steps has only basic, probe"):
        read_aslib(write(default_steps=["basic", "code"]))


@pytest.mark.parametrize("default_steps", [["probe"], ["basic", "probe"], "probe"])
def test_a_required_step_is_charged_once(write, default_steps):
    assert charged(read_aslib(write(default_steps=default_steps))) == [[16, 17], [16, 18]]


def test_requirements_are_followed_to_their_end(write):
    steps = {
        "pre": {"provides": None, "requires": "probe"},
        "basic": {"provides": ["size"], "requires": "pre"},
        "probe": STEPS["probe"],
    }
    costs = (["pre NUMERIC", "basic NUMERIC", "probe NUMERIC"], "i1,1,20,5,1 i2,1,20,5,?")
    scenario = read_aslib(write(default_steps=["probe"], feature_steps=steps, feature_costs=costs))
    assert list(scenario.features) == ["depth"]
    assert charged(scenario) == [[36, 37], [35, 37]]


def test_a_step_without_a_cost_is_named(write):
    path = write(default_steps=["probe"], feature_costs=(["probe NUMERIC"], "i1,1,1 i2,1,1"))
    assert charged(read_with_note(path, "step-without-cost")) == [[11, 12], [11, 13]]


@pytest.mark.parametrize(
    ("default_steps", "statuses", "cost"),
    [
        (["basic"], "presolved,ok", 5),
        (["basic", "probe"], "presolved,ok", 6),
        (["probe"], "presolved,ok", 6),
        (["basic"], "ok,presolved", 1000),  # that step is not run
    ],
)
def test_a_presolved_instance_costs_only_its_features(write, default_steps, statuses, cost):
    path = write(
        default_steps=default_steps,
        algorithm_runs=(RUNS, UNSOLVED),
        feature_runstatus=(STATUSES, f"i1,1,{statuses} i2,1,ok,ok"),
    )
    scenario = read_aslib(path)
    assert charged(scenario)[0] == [cost, cost]
    assert scenario.performance.loc["i1"].tolist() == [1000, 1000]  # the baselines compute no features


def test_repetitions_are_charged_one_by_one(write):
    scenario = read_aslib(write(algorithm_runs=(RUNS, f"{SOLVED} i1,2,A,100,timeout i1,2,B,97,ok")))
    assert scenario.performance.loc["i1"].tolist() == [(10 + 1000) / 2, (11 + 97) / 2]
    assert charged(scenario)[0] == [(15 + 1000) / 2, (16 + 1000) / 2]


@pytest.mark.parametrize("cutoff", ["?", None, 0])
def test_without_a_cutoff_no_run_is_pushed_past_one(write, cutoff):
    assert charged(read_aslib(write(algorithm_cutoff_time=cutoff))) == [[15, 16], [15, 17]]


def test_without_a_cutoff_a_failure_costs_ten_of_the_longest_run(write):
    runs = (RUNS, SOLVED.replace("i1,1,A,10,ok", "i1,1,A,1,crash"))
    scenario = read_with_note(write(algorithm_cutoff_time="?", algorithm_runs=runs), "assumed-cutoff")
    assert scenario.performance.loc["i1"].tolist() == [120, 11]
    assert charged(scenario)[0] == [120, 16]
    assert read_aslib(write(algorithm_runs=runs)).performance.loc["i1", "A"] == 1000


@pytest.mark.parametrize("declared", ["{small, large}", "STRING"])
def test_a_category_becomes_columns_of_one_and_zero(write, declared):
    values = ([f"size {declared}", "depth {1,2}"], "i1,1,large,1 i2,1,small,2")
    scenario = read_aslib(write(default_steps=["basic", "probe"], feature_values=values))
    assert scenario.features.to_dict("list") == {"size=large": [1, 0], "size=small": [0, 1], "depth": [1, 2]}


def test_a_missing_category_is_missing_but_none_is_a_category(write):
    scenario = read_aslib(write(feature_values=(["size {none,2,many}"], "i1,1,none i1,2,many i2,1,?")))
    np.testing.assert_array_equal(scenario.features, [[0.5, 0.5], [np.nan, np.nan]])


def test_text_in_a_numeric_feature_is_still_damage(write):
    with pytest.raises(InputError, match=r"feature_values\.arff, line 6: size is 'large'"):
        read_aslib(write(feature_values=(["size NUMERIC"], "i1,1,large i2,1,small")))


def test_a_direction_in_quotes_is_respected(write):
    assert read_aslib(write(maximize=["True"], performance_type=["solution_quality"])).maximize
    with pytest.raises(InputError, match="maximize is 'up'; make it true or false"):
        read_aslib(write(maximize=["up"]))


def test_algorithms_instances_and_features_can_be_left_out(write):
    runs = (RUNS, f"{SOLVED} i1,1,C,1,ok i2,1,C,1,ok i3,1,A,1,ok")
    path = write(default_steps=["basic", "probe"], algorithm_runs=runs)
    scenario = read_aslib(path, where={"algorithm": ["A", "C"], "instance": ["i1", "i2"]}, ignore="size")
    assert list(scenario.features) == ["depth"]
    assert scenario.charged.to_dict("list") == {"A": [16, 16], "C": [7, 7]}
    with pytest.raises(InputError, match="has no column colour"):
        read_aslib(write(), ignore="colour")


def test_the_encoding_can_be_named(write):
    path = write(encoding="cp1250", algorithm_runs=(RUNS, SOLVED.replace("B", "Žluťoučký")))
    assert list(read_aslib(path, encoding="cp1250").performance) == ["A", "Žluťoučký"]
