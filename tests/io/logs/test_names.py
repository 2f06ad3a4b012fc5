"""Different algorithms that share a name are kept apart, and one that is spread over folders stays one."""

import re
import shutil

import pytest

from benchlens import read, summarize
from benchlens.io.naming.bookkeeping import folder_without_bookkeeping, is_bookkeeping, without_bookkeeping

NEAR, FAR = 0.0, 5.0  # on the sphere's first two instances, the first is within 25 of the optimum


def runs_of(data):
    return data.table.groupby("algorithm").size().to_dict()


def test_cocos_default_name_gives_way_to_the_folders(coco, noted, tmp_path):
    good, bad = coco("good", NEAR), coco("bad", FAR)
    runs, codes = noted(tmp_path)
    assert codes == ["named-after-folders"]
    assert summarize(runs, 25).set_index("algorithm").successes.to_dict() == {"bad": 0, "good": 2}
    assert noted(good, bad)[0] == runs
    archives = [shutil.make_archive(folder, "gztar", tmp_path, folder.name) for folder in (good, bad)]
    assert noted(archives)[0] == runs
    assert noted(tmp_path, rename={"bad": "both", "good": "both"})[0].algorithms == ["both"]


def test_one_folder_keeps_the_default_name_but_a_blank_one_is_filled(coco, noted):
    folder = coco("mine", NEAR)
    assert read(folder).algorithms == ["ALG"]
    index = folder / "bbobexp_f1.info"
    index.write_text(index.read_text().replace("'ALG'", "''"))
    runs, codes = noted(folder)
    assert (runs.algorithms, codes) == (["mine"], ["named-after-folders"])


def test_iohs_default_name_gives_way_to_the_folders(sphere, noted, tmp_path):
    for folder, x in [("DE-10", 1), ("DE-50", 2), ("DE-50", 3)]:  # ioh calls the last DE-50-1
        sphere(folder, [x], name="algorithm_name")
    assert runs_of(noted(tmp_path)[0]) == {"DE-10": 1, "DE-50": 2}


@pytest.mark.parametrize(
    "layout",
    [
        "{name}",  # which COCO numbers
        "{name}_batch00{f}of2",
        "{name}/f{f}",
        "{name}_f{f}_2D",
        "f{f}/{name}",
        "{name}/exdata/{word}",
        "{word}/{name}",
    ],
)
def test_batches_of_unnamed_algorithms_are_sorted_out(coco, noted, tmp_path, layout):
    def log(name, x):
        for f, word in [(1, "sphere"), (2, "ellipsoid")]:
            coco(layout.format(name=name, f=f, word=word), x, functions=f)

    log("DE", NEAR)
    assert runs_of(noted(tmp_path)[0]) == {"ALG": 4}
    log("PSO", FAR)
    assert runs_of(noted(tmp_path)[0]) == {"DE": 4, "PSO": 4}


def test_a_folders_name_never_joins_an_algorithm_that_has_it(coco, noted, tmp_path):
    coco("DE", NEAR), coco("PSO", FAR), coco("third", 1, name="DE")
    assert runs_of(noted(tmp_path)[0]) == {"DE": 2, "DE (folder)": 2, "PSO": 2}


@pytest.mark.parametrize(
    ("name", "folders", "apart"),
    [
        (None, ["default", "default"], r"default(-0+1)?"),
        ("DE", ["old", "new"], "old|new"),
        ("DE", ["top/old/exdata/DE", "top/new/exdata/DE"], "old|new"),
    ],
)
def test_folders_that_could_be_two_algorithms_are_named(coco, noted, tmp_path, name, folders, apart):
    coco(folders[0], NEAR, name=name), coco(folders[1], FAR, name=name)
    runs, codes = noted(tmp_path)
    assert (len(runs.algorithms), codes) == (1, ["pooled-folders"])
    pattern = re.search("--names '(.*?)'", runs.notes[0].message)[1]
    algorithms = read(tmp_path, names=pattern).algorithms
    assert len(algorithms) == 2 and all(re.fullmatch(apart, algorithm) for algorithm in algorithms)


def test_configurations_are_told_apart_by_what_differs(sphere, noted, tmp_path):
    for variant, x in [("good", NEAR), ("bad", FAR)]:
        for dimension in (2, 3):
            size = dimension * len(variant)  # follows from the other two
            attributes = {"variant": variant, "size": str(size), "library": "mine", "seed": str(size)}
            sphere("run", [x], dimension=dimension, attributes=attributes)
    runs, _ = noted(tmp_path, where={"dimension": 2})
    assert summarize(runs, 25).set_index("algorithm").successes.to_dict() == {
        "ES (variant: bad)": 0,
        "ES (variant: good)": 1,
    }
    assert noted(sorted(tmp_path.iterdir()), where={"dimension": 2})[0] == runs
    suggested = re.findall(r"--ignore (\w+)", runs.notes[0].message)
    assert runs_of(read(tmp_path, ignore=suggested)) == {"ES": 4}
    assert noted(tmp_path, where={"variant": "good"})[0].algorithms == ["ES"]
    assert len(noted(tmp_path, where={"algorithm": "ES"})[0]) == 4


def test_a_description_tells_apart_and_the_command_can_rename_it(sphere, noted, cli, tmp_path):
    for seed, sigma in enumerate([1, 1, 2]):
        sphere("run", [seed], algorithm_info=f"sigma={sigma}, seed={seed}")
    runs, codes = noted(tmp_path)
    assert (runs_of(runs), codes) == ({"ES (sigma: 1)": 2, "ES (sigma: 2)": 1}, ["split-by-attributes"])
    status, printed, _ = cli("summarize", tmp_path, "--target", 1, "--rename", "ES (sigma: 2)=wide")
    assert status == 0 and "wide" in printed
    assert read(tmp_path, ignore="info").algorithms == ["ES"]


def test_cocos_comment_tells_apart_only_on_the_same_instances(coco, noted, tmp_path):
    coco("a", NEAR, name="DE", info="small")
    coco("b", NEAR, name="DE", info="the rest", instances="3,4")
    runs, codes = noted(tmp_path)
    assert (runs.algorithms, codes) == (["DE"], ["pooled-attributes"])
    coco("c", FAR, name="DE", info="large")
    assert noted(tmp_path / "a", tmp_path / "c")[0].algorithms == ["DE (large)", "DE (small)"]


@pytest.mark.parametrize("attribute", ["seed", "random_state", "batch", "run_id", "repetition", "timestamp"])
def test_bookkeeping_splits_nothing(sphere, tmp_path, attribute):
    for number in range(3):
        sphere("run", [number], attributes={attribute: str(number)}, algorithm_info=f"batch {number} of 3")
    assert runs_of(read(tmp_path)) == {"ES": 3}


def test_a_budget_that_follows_the_dimension_splits_nothing(sphere, noted, tmp_path):
    for dimension in (2, 3):
        sphere("run", [1], dimension=dimension, attributes={"budget": str(100 * dimension)})
    runs, codes = noted(tmp_path)
    assert (runs.algorithms, codes) == (["ES"], ["pooled-attributes"])
    assert read(tmp_path, ignore="budget") == runs
    assert read(tmp_path, where={"budget": 3e2}).dimensions == [3]


def test_a_runs_own_attribute_splits_if_it_is_a_setting_and_not_an_outcome(sphere, noted):
    per_run = {"mu": [5, 5, 9, 9], "restarts": [0, 2, 0, 0], "last_step": [0.1, 0.2, 0.3, 0.4]}
    runs, codes = noted(sphere("run", [1, 2, 3, 4], per_run=per_run))
    assert runs_of(runs) == {"ES (mu: 5)": 2, "ES (mu: 9)": 2}
    assert codes == ["split-by-attributes", "pooled-attributes"]
    first_two = read(sphere("alone", [1, 2])).table.best.tolist()
    assert runs.select(algorithm="ES (mu: 5)").table.best.tolist() == first_two


def test_configurations_with_equal_runs_are_no_copies(sphere, noted, tmp_path):
    for mu in "12":
        sphere("run", [1], attributes={"mu": mu})
    assert runs_of(noted(tmp_path)[0]) == {"ES (mu: 1)": 1, "ES (mu: 2)": 1}


@pytest.mark.parametrize("name", ["id", "restart_strategy", "time_limit", "batch_size", "F", "n", "name"])
def test_settings_are_not_taken_for_bookkeeping(name):
    assert not is_bookkeeping(name)


def test_only_bookkeeping_is_taken_out_of_a_text():
    assert without_bookkeeping("mu=5, seed=7, F=0.5") == "mu=5, F=0.5"
    assert without_bookkeeping("made 2024-05-17 10:11:12") == "made"
    for setting in ("prune 3", "20000000", "0.20240517"):
        assert without_bookkeeping(setting) == setting
    assert folder_without_bookkeeping("20D-instances41t45") == ""
    assert folder_without_bookkeeping("DE_f0.5") == "DE_f0.5"


def test_different_instances_are_named(sphere, noted, tmp_path):
    for name, instances in [("A", (1, 2)), ("B", (2, 71))]:
        for instance in instances:
            sphere(name, [1], name=name, instance=instance)
    runs, codes = noted(tmp_path)
    assert codes == ["different-instances"]
    assert "A ran 1, 2; B ran 2, 71" in runs.notes[0].message
    assert runs_of(read(tmp_path, where={"instance": 2})) == {"A": 1, "B": 1}
