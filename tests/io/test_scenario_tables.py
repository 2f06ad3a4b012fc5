"""A user's own tables as a scenario: every column is used or named, and nothing is pooled unasked."""

import gzip
import json
import re
import shlex
import warnings

import pandas as pd
import pytest

from benchlens import DataWarning, InputError, selection
from benchlens.io import read_scenario

FEATURES = "instance,size a,1 b,2 c,3 d,4"
WIDE = "instance,DE,PSO a,1,5 b,2,6 c,3,7 d,4,8"
EXPECTED = {"DE": [1, 2, 3, 4], "PSO": [5, 6, 7, 8]}
MATILDA = "Instances,feature_size,feature_noise,algo_X,algo_Y " + " ".join(
    f"i{row},{row / 100},{row * 7 % 12 / 100},{'0.2,0.5' if row < 6 else '0.6,0.3'}" for row in range(12)
)


@pytest.fixture
def write(tmp_path):
    """Write a table, given as a DataFrame or with a space between its rows."""

    def table(content, name="performance.csv", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        text = (
            content.to_csv(index=False) if isinstance(content, pd.DataFrame) else content.replace(" ", "\n")
        )
        path.write_text(text, encoding=encoding)
        return path

    return table


@pytest.fixture
def features(write):
    return write(FEATURES, "features.csv")


@pytest.fixture
def select(cli, monkeypatch):
    """The command, with one quick selector."""
    monkeypatch.setattr(selection, "standard_selectors", lambda *_, **__: {"knn": selection.KNNSelector(1)})
    return lambda *arguments: cli("select", *arguments, "--folds", 2)


def wide(**more):
    return pd.DataFrame({"instance": list("abcd"), **EXPECTED, **more})


def long(value="value", **more):
    return wide().melt("instance", var_name="algorithm", value_name=value).assign(**more)


def read(*tables, **options):
    """The scenario, and its notes' messages by code."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DataWarning)
        scenario = read_scenario(*tables, **options)
    return scenario, {note.code: note.message for note in scenario.notes}


def performance_of(scenario):
    return scenario.performance.to_dict("list")


def suggested(errors, flag):
    """The arguments that an error suggests with a flag."""
    return shlex.split(" ".join(re.findall(rf"{flag} (?:'[^']*'|\S+)", errors)))


@pytest.mark.parametrize("times", [1, 2])
def test_one_table_holds_features_and_algorithms(write, select, times):
    paths = [write(MATILDA, "metadata.csv")] * times
    scenario = read_scenario(*paths)
    assert (list(scenario.features), list(scenario.performance)) == (["size", "noise"], ["X", "Y"])
    status, output, _ = select(*paths, "--format", "json")
    result = json.loads(output)
    assert (status, result["single_best"], result["virtual_best"]) == pytest.approx((0, 0.4, 0.25))


def test_a_copy_of_the_one_table_gives_the_same(write):
    scenario = read_scenario(write(MATILDA, "a.csv"), write(MATILDA, "b.csv"))
    assert (list(scenario.features), list(scenario.performance)) == (["size", "noise"], ["X", "Y"])


def test_other_columns_of_the_one_table_are_named_and_can_choose_rows(write):
    path = write("Instances,Source,feature_n,algo_X,algo_Y,year a,old,1,2,3,9 b,new,2,3,4,9 c,new,3,4,5,9")
    scenario, notes = read(path, where={"source": "new"})
    assert performance_of(scenario) == {"X": [3, 4], "Y": [4, 5]}
    assert list(scenario.features) == ["n"]
    assert "the column year is" in notes["unused-columns"]


def test_the_one_table_can_repeat_runs_and_be_compressed(tmp_path):
    text = "instance,run,feature_n,algo_X,algo_Y\na,1,7,1,2\na,2,7,3,2\nb,1,8,5,6\n"
    (tmp_path / "all.csv.gz").write_bytes(gzip.compress(text.encode()))
    scenario = read_scenario(tmp_path / "all.csv.gz")
    assert performance_of(scenario) == {"X": [2, 5], "Y": [2, 6]}
    assert scenario.features["n"].tolist() == [7, 8]


@pytest.mark.parametrize("times", [1, 2])
def test_one_table_without_the_prefixes_is_refused(write, times):
    with pytest.raises(InputError, match="start their names with feature_ and algo_"):
        read_scenario(*[write(wide(size=1))] * times)


@pytest.mark.parametrize(
    "name",
    [
        "Total",
        "Average",
        "Mean rank",
        "DE std",
        "PSO best",
        "budget",
        "optimum",
        "n_features",
        "runs",
        "Best",
        "VBS",
    ],
)
def test_what_is_no_algorithm_is_left_out_and_named(features, write, name):
    path = write(wide(**{name: [9, 8, 7, 6]}))
    scenario, notes = read(features, path)
    assert performance_of(scenario) == EXPECTED
    assert name in notes["unused-columns"]
    assert read_scenario(features, path, ignore=name).notes == ()
    marked = read_scenario(features, write(wide(**{f"algo_{name}": [9, 8, 7, 6]})))
    assert marked.performance[f"algo_{name}"].tolist() == [9, 8, 7, 6]


@pytest.mark.parametrize(
    "more", [{"remark": list("wxyz")}, {"D": 10}, {"": range(4)}, {"rugged": [3, 1, 4, 1]}]
)
def test_text_dimensions_row_numbers_and_copied_features_are_no_algorithms(write, more):
    features = write("instance,rugged a,3 b,1 c,4 d,1", "features.csv")
    table = wide(**more)
    scenario, notes = read(features, write(table[[*more, "instance", *EXPECTED]]))
    assert performance_of(scenario) == EXPECTED
    assert list(notes) == ["unused-columns"]


@pytest.mark.parametrize(
    "name", ["D", "task", "model", "fold", "accuracy", "dataset", "DE/best", "LR", "DE pop 50"]
)
def test_an_algorithm_or_a_feature_can_have_a_name_that_might_be_a_role(write, features, name):
    scenario = read_scenario(features, write(wide(**{name: [9, 8, 7, 6]}).drop(columns="DE")))
    assert scenario.performance[name].tolist() == [9, 8, 7, 6]
    table = pd.DataFrame({"instance": list("abcd"), name: [1, 1, 2, 2]})
    assert read_scenario(table, write(WIDE)).features.to_dict("list") == {name: [1, 1, 2, 2]}


def test_d_is_an_algorithm_among_letters_and_a_dimension_where_both_tables_agree(write, features):
    letters = write("instance,C,D a,1,5 b,2,5 c,3,5 d,4,5")
    assert list(read_scenario(features, letters).performance) == ["C", "D"]
    features = write("function,D,size f,2,7 f,5,8", "features.csv")
    scenario = read_scenario(features, write("function,D,A,B f,5,1,2 f,2,3,4"))
    assert scenario.performance.to_dict("index") == {"f/2": {"A": 3, "B": 4}, "f/5": {"A": 1, "B": 2}}


def test_the_words_of_machine_learning(write):
    features = write("dataset,instances iris,150 wine,178", "features.csv")
    path = write(
        "model,dataset,fold,accuracy svm,iris,1,0.5 svm,iris,2,1 svm,wine,1,0.5 knn,iris,1,0.25 knn,wine,1,1"
    )
    scenario = read_scenario(features, path, maximize=True)
    assert performance_of(scenario) == {"knn": [0.25, 1], "svm": [0.75, 0.5]}
    assert scenario.features.to_dict() == {"instances": {"iris": 150, "wine": 178}}


def test_features_can_be_categories_and_what_is_no_feature_is_named(write):
    path = write(",instance,kind,file,seed 0,a,x,a.cnf,1 1,b,y,b.cnf,1 2,c,x,c.cnf,1 3,d,x,d.cnf,1", "f.csv")
    scenario, notes = read(path, write(WIDE))
    assert scenario.features.to_dict("list") == {"kind=x": [1, 0, 1, 1], "kind=y": [0, 1, 0, 0]}
    assert "column 1, file, seed" in notes["unused-columns"]


def test_a_word_among_an_algorithms_numbers_is_an_error(write, features):
    with pytest.raises(InputError, match="line 3: PSO is 'timeout'"):
        read_scenario(features, write(WIDE.replace("6", "timeout")))


@pytest.mark.parametrize("name", ["Total", "Mean rank", "Wins", "std"])
def test_a_row_of_totals_is_no_instance(write, features, name):
    foot = pd.DataFrame({"instance": [name], "DE": [1], "PSO": [2]})
    scenario, notes = read(features, write(pd.concat([wide(), foot])))
    assert performance_of(scenario) == EXPECTED
    assert list(notes) == ["footer-not-read"]


def test_an_instance_or_an_algorithm_can_be_called_average(write):
    features = write(FEATURES.replace("b,", "average,"), "features.csv")
    scenario = read_scenario(features, write(long().replace({"b": "average", "PSO": "Average"})))
    assert scenario.performance.loc["average"].to_dict() == {"Average": 6, "DE": 2}


@pytest.mark.parametrize("shape", [long, wide])
@pytest.mark.parametrize("seeds", [None, (1, 1), (1, 2)])
@pytest.mark.parametrize(
    ("name", "first", "second"),
    [("budget", 10, 1000), ("indicator", "IGD plus", "EP"), ("dim", 2, 5), ("weather", "dry", "wet")],
)
def test_rows_that_differ_in_a_setting_are_not_averaged(
    write, features, select, shape, seeds, name, first, second
):
    halves = [shape(**{name: first}), shape(**{name: second})]
    for column in {"value", *EXPECTED} & set(halves[1]):
        halves[1][column] += 10
    if seeds:
        halves = [half.assign(seed=seed) for half, seed in zip(halves, seeds, strict=True)]
    path = write(pd.concat(halves))
    status, _, errors = select(features, path)
    assert status == 2

    for flag, single_best in (("--where", 2.5), ("--ignore", 7.5)):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DataWarning)
            status, output, _ = select(features, path, *suggested(errors, flag), "--format", "json")
        assert (status, json.loads(output)["single_best"]) == (0, single_best)
    assert read(features, path, where={name: second})[0].performance["DE"].tolist() == [11, 12, 13, 14]


def test_a_setting_of_an_unknown_name_is_no_algorithm(write, features):
    path = write(pd.concat([wide(heat=0.1, run=1), wide(heat=0.9, run=1)]))
    with pytest.raises(InputError, match=r"--where heat=0\.1"):
        read_scenario(features, path)
    assert performance_of(read(features, path, where={"heat": 0.1})[0]) == EXPECTED


def test_several_settings_are_chosen_together(write, features, select):
    parts = [long(budget=budget, metric=metric) for budget in (10, 20) for metric in ("gap", "time")]
    path = write(pd.concat(parts))
    _, _, errors = select(features, path)
    assert suggested(errors, "--where") == ["--where", "budget=10", "--where", "metric=gap"]


def test_repetitions_are_averaged_and_further_columns_named(write, features):
    first = long(seed=1, seconds=range(8), host="x")
    second = long(seed=2, seconds=range(8, 16), host="y").assign(value=lambda table: table.value + 2)
    scenario, notes = read(features, write(pd.concat([first, second])))
    assert scenario.performance["DE"].tolist() == [2, 3, 4, 5]
    assert "seconds, host" in notes["unused-columns"]


def test_two_measures_need_a_choice(write, features, select):
    path = write(long("runtime", memory=1))
    status, _, errors = select(features, path)
    assert (status, suggested(errors, "--ignore")) == (2, ["--ignore", "memory"])
    assert performance_of(read_scenario(features, path, ignore="memory")) == EXPECTED


def test_several_rows_of_features_need_a_choice(write):
    features = write("function,dim,size f,2,1 f,5,2 g,2,3 g,5,4", "features.csv")
    path = write("function,A,B f,1,2 g,3,4")
    with pytest.raises(InputError, match="--where dim=2"):
        read_scenario(features, path)
    assert read_scenario(features, path, where={"dim": 2}).features["size"].tolist() == [1, 3]
    stated = read_scenario(features, path, set={"dimension": 5}, where={"dimension": 5})
    assert stated.features["size"].to_dict() == {"f/5": 2, "g/5": 4}


def test_where_on_one_table_narrows_the_other(write, features):
    scenario, notes = read(features, write(WIDE), where={"size": [1, 4]})
    assert performance_of(scenario) == {"DE": [1, 4], "PSO": [5, 8]}
    assert "b, c" in notes["instances-left-out"]


@pytest.mark.parametrize(
    ("table", "name"),
    [
        (long("accuracy"), "a.csv"),
        (long("Score"), "a.csv"),
        (long(indicator="HV"), "a.csv"),
        (long(direction="max"), "a.csv"),
        (wide(), "accuracy.csv"),
        (wide(DE=["1%", "2%", "3%", "4%"], PSO="50%"), "a.csv"),
    ],
)
def test_a_hint_of_the_other_direction_is_noted_until_the_user_says(write, features, table, name):
    path = write(table, name)
    scenario, notes = read(features, path)
    assert scenario.maximize is False
    assert "--maximize or --minimize" in notes["assumed-direction"]
    for maximize in (True, False):
        scenario, notes = read(features, path, maximize=maximize)
        assert (scenario.maximize, "assumed-direction" in notes) == (maximize, False)


def test_the_command_repeats_an_assumed_direction(write, features, select):
    path = write(long("accuracy"))
    assert "Lower was taken as better" in select(features, path)[1]
    for style in ("csv", "json"):
        assert "lower is better (assumed)" in select(features, path, "--format", style)[1]
    for flag, best in (("--minimize", "DE"), ("--maximize", "PSO")):
        result = json.loads(select(features, path, flag, "--format", "json")[1])
        assert (result["single_best_algorithm"], "direction" in result) == (best, False)


def test_a_file_an_algorithm(write, features, tmp_path, select):
    write("instance,time a,1 b,2 c,3 d,4", "DE.csv")
    write("instance,time d,8 c,7 b,6 a,5", "PSO.csv")
    status, _, errors = select(features, tmp_path)
    assert (status, "--names, as in '{algorithm}.csv'" in errors) == (2, True)
    assert select(features, tmp_path, "--names", "{algorithm}.csv")[0] == 0
    assert performance_of(read_scenario(features, tmp_path, names="{algorithm}.csv")) == EXPECTED


def test_the_encoding_can_be_named(write, features, select):
    path = write(WIDE.replace("DE", "Žluťoučký"), encoding="cp1250")
    _, output, _ = select(features, path, "--encoding", "cp1250", "--format", "json")
    assert json.loads(output)["single_best_algorithm"] == "Žluťoučký"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--where", "colour=red"], "no column colour for --where"),
        (["--where", "size=9"], "no row has size = 9; it has 1, 2, 3, 4"),
        (["--ignore", "colour"], "no column colour for --ignore"),
        (["--set", "algorithm=A"], "cannot give a scenario its algorithm"),
        (["--set", "instance=a"], "which the tables have already"),
        (["--names", "{function}.txt"], "does not fit --names"),
    ],
)
def test_a_flag_that_cannot_apply_is_refused(write, features, select, flags, cause):
    status, _, errors = select(features, write(WIDE), *flags)
    assert (status, cause in errors) == (2, True)


@pytest.mark.parametrize("flags", [["--set", "dimension=2"], ["--names", "{algorithm}.csv"]])
def test_an_aslib_scenario_takes_no_names(tmp_path, select, flags):
    status, _, errors = select(tmp_path, *flags)
    assert (status, f"{flags[0]} does not apply to an ASlib scenario" in errors) == (2, True)


def test_a_trace_is_not_averaged_over_its_evaluations(write, features):
    path = write(pd.concat([long(run=1, evals=range(8)), long(run=1, evals=100)]))
    with pytest.raises(InputError, match="--where evals=100"):
        read_scenario(features, path)
    assert performance_of(read_scenario(features, path, where={"evals": 100})) == EXPECTED


def test_algorithms_can_be_named_by_letters(write, features):
    path = write("instance,M,N,P a,1,2,3 b,1,2,3 c,1,2,3 d,1,2,3")
    assert list(read_scenario(features, path).performance) == ["M", "N", "P"]


def test_a_table_without_plain_numbers_is_refused(write, features):
    with pytest.raises(InputError, match="none of DE, PSO is taken for an algorithm"):
        read_scenario(features, write(wide(DE="1 ± 0.1", PSO="2 ± 0.1")))


def test_a_category_that_divides_a_single_cell_is_not_averaged(write, features):
    path = write(pd.concat([long(weather="dry"), long(weather="wet").head(1)]))
    with pytest.raises(InputError, match="--where weather=dry"):
        read_scenario(features, path)


def test_a_crashed_run_does_not_pass_for_a_quick_one(write, features):
    path = write(long(status=["crash", *["ok"] * 7]))
    with pytest.raises(InputError, match=r"differ in status \(crash, ok\).*--ignore status"):
        read_scenario(features, path)
    assert performance_of(read_scenario(features, path, ignore="status")) == EXPECTED
