"""What the loggers write is read, with the values, times and direction that the optimiser saw."""

import contextlib
import math
import shutil
import types

import cocoex
import ioh
import numpy as np
import pytest

from benchlens import InputError, read, summarize

ALWAYS = [ioh.logger.trigger.ALWAYS]


def cell(runs, target):
    """The first cell's successes, runs and ERT."""
    return summarize(runs, target).loc[0, ["successes", "runs", "ert"]].tolist()


@pytest.mark.parametrize("budget", [10, 20, 100, 200, 250])
def test_cocos_values_at_budgets_are_what_the_optimiser_saw(coco_logs, budget):
    folder, seen = coco_logs
    for row in read(folder).values_at(budget).itertuples():
        best = seen[row.algorithm, row.function, row.instance][:budget].min()
        assert row.value == pytest.approx(max(best, 1e-8), rel=1e-8, abs=1e-12)


def test_a_value_between_two_targets_comes_from_the_tdat_file(cases):
    assert read(cases / "coco-tdat").values_at(20).value[0] == pytest.approx(0.761, abs=5e-4)


def test_a_tdat_value_that_is_printed_as_a_target_is_no_hit(tmp_path):
    (tmp_path / "a.info").write_text("funcId = 5, DIM = 2, algId = 'A'\na.dat, 1:19|0.5, 2:19|10\n")
    (tmp_path / "a.dat").write_text("%\n1 30 30\n13 1 1\n%\n1 30 30\n")
    (tmp_path / "a.tdat").write_text("%\n11 10 10\n14 1 1\n19 0.5 0.5\n%\n11 10 10\n19 10 10\n")
    runs = read(tmp_path)
    assert runs.hitting_times(10).time.tolist() == [13, math.inf]
    assert runs.hitting_times(1).spent.tolist() == [13, 19]
    assert runs.values_at(11).value.tolist() == pytest.approx([10, 10], rel=1e-15)
    assert runs.table.best.tolist() == pytest.approx([0.5, 10], rel=1e-15)


@pytest.mark.filterwarnings("ignore::benchlens.DataWarning")
def test_a_final_value_of_a_published_archive(shared):
    runs = read(shared / "published/coco/DIRECT_posik_noiseless.tgz")
    assert runs.select(function=3, dimension=5, instance=5).table.best[0] == pytest.approx(12.997, abs=5e-4)


def test_constrained_times_count_both_kinds_of_evaluation(cases, tmp_path):
    assert cell(read(cases / "coco-constrained"), 1e-8) == [2, 2, 24]
    with contextlib.chdir(tmp_path):
        observer = cocoex.Observer("bbob", "algorithm_name: A")
        suite = cocoex.Suite("bbob-constrained", "instances: 1", "dimensions: 2 function_indices: 1")
        for problem in suite:
            problem.observe_with(observer)
            for _ in range(7):
                for _ in range(3):
                    problem.constraint(problem.initial_solution)
                problem(problem.initial_solution)
        suite.free()
    assert read(tmp_path).table.evaluations.tolist() == [28]


@pytest.mark.parametrize(
    ("case", "target", "expected"),
    [
        ("coco-windows-inf", 1e-8, [2, 2, 20]),
        ("coco-glued-info", 1e-8, [2, 2, 20]),
        ("legacy-capital-flag", 3, [1, 2, 51]),
        ("ioh-nan-first", 1, [2, 2, 7]),
    ],
)
def test_the_quirks_of_other_loggers(cases, noted, case, target, expected):
    runs, _ = noted(cases / case)
    assert cell(runs, target) == expected
    assert runs.dimensions == {"coco-glued-info": [2, 3], "legacy-capital-flag": [5]}.get(case, [2])


def test_a_noisy_function_with_no_suite_is_of_bbob_noisy(cases):
    assert read(cases / "coco-noisy-no-suite").table.suite.tolist() == ["bbob-noisy"]


def test_cec2013_is_a_falling_precision(ioh_log, tmp_path):
    for name, last in [("good", [3, 2]), ("bad", [1, 1])]:  # Himmelblau's function has an optimum at (3, 2)
        problem = ioh.get_problem(1104, 1, 2, ioh.ProblemClass.CEC2013)
        ioh_log(name, problem, [[[0, 0], last, [0, 0]]], name=name)
    runs = read(tmp_path)
    assert runs.values_at(200).set_index("algorithm").value.to_dict() == {"bad": 106, "good": 1e-8}
    assert not runs.table.maximize.any()


@pytest.mark.parametrize(
    "make",
    [
        lambda: ioh.problem.ManyAffine(1, 2),
        lambda: ioh.get_problem(1001, 1, 2, ioh.ProblemClass.CEC2022),
        lambda: ioh.get_problem(1, 1, 2, ioh.ProblemClass.SBOX),
    ],
    ids=["ManyAffine", "CEC2022", "SBOX"],
)
def test_precisions_get_their_final_target(ioh_log, make):
    problem = make()
    table = read(ioh_log("run", problem, [[[1, 1], problem.optimum.x]])).table
    assert table.best[0] < table.final_target[0] == 1e-8


def test_a_users_function_has_no_final_target(own):
    assert read(own("run", [[3, 2]], function="CEC2022mine")).table.final_target.isna().all()


@pytest.mark.parametrize("maximize", [False, True])
def test_values_that_are_not_finite(own, noted, maximize):
    sign = -1 if maximize else 1
    logged = [[math.nan, 4, 0.5, math.nan], [math.inf, 2], [math.nan, math.nan], [3, -math.inf, 1]]
    folder = own("run", [[sign * value for value in run] for run in logged], maximize=maximize)
    runs, codes = noted(folder)
    found = {(sign * row.best, row.evaluations) for row in runs.table.itertuples()}
    assert found == {(0.5, 4), (2, 2), (math.inf, 2), (-math.inf, 3)}
    assert codes == ["undefined-values", "unlisted-runs"]


@pytest.mark.parametrize("value", [math.nan, -math.nan, math.inf, -math.inf])
def test_an_attribute_that_is_not_finite(sphere, value):
    assert read(sphere("run", [1], name="inf nan", per_run={"sigma": [value]})).algorithms == ["inf nan"]


@pytest.mark.parametrize("text", ['DE "best/1"', r"$\beta$-ES", r"a\z", '{"a": "b", "c": 1}', "λ, μ"])
def test_ioh_escapes_nothing(own, noted, tmp_path, text):
    function = text.replace("/", "").replace("\\", "")
    for other in ("", "2"):
        attributes = {"a": text + other, "b": text}
        own("run", [[7, 0.25]], name=text, function=function, algorithm_info=text, attributes=attributes)
    runs, _ = noted(tmp_path, where={"a": text})
    assert (runs.algorithms, runs.functions, cell(runs, 1)) == ([text], [function], [1, 1, 2])


def test_half_a_character_is_an_error(cases):
    with pytest.raises(InputError, match=r"f1_Sphere\.json: .* is not valid text"):
        read(cases / "ioh-surrogate")


def test_a_long_trace_with_every_evaluation(own, noted):
    values = np.random.default_rng(0).uniform(1, 2, 3000).round(6)
    with_a_gap = [math.inf, *values[1:]]
    runs, _ = noted(own("run", [values, with_a_gap], triggers=ALWAYS))
    for budget in (1, 10, 700, 3000):
        assert runs.values_at(budget).value.tolist() == [values[:budget].min(), min(with_a_gap[:budget])]


def test_damage_in_a_long_trace_is_named_with_its_line(own):
    folder = own("run", [np.linspace(2, 1, 3000)], triggers=ALWAYS)
    [file] = folder.rglob("*.dat")
    file.write_text(file.read_text().replace("\n2000 ", "\n20 "))
    with pytest.raises(InputError, match="line 2001: the evaluations go backwards"):
        read(folder)


def test_infeasible_values_that_beat_the_best_are_left_out_and_named(own, noted):
    from_two_on = ioh.RealConstraint(
        lambda x: max(0, 2 - x[0]), weight=100, enforced=ioh.ConstraintEnforcement.SOFT
    )
    runs, codes = noted(own("run", [[0, 0.25, 0.81]], constraint=from_two_on))
    assert codes == ["against-direction"]
    assert (cell(runs, 0.5)[0], cell(runs, 1)) == (0, [1, 1, 3])


def test_a_logged_violation_is_named(own, noted):
    never = ioh.RealConstraint(lambda _: 1, weight=100, enforced=ioh.ConstraintEnforcement.SOFT)
    folder = own("run", [[3, 2]], constraint=never, additional_properties=[ioh.logger.property.VIOLATION])
    assert noted(folder)[1] == ["penalised-values"]


def test_a_trace_against_its_stated_direction_is_named(own, noted):
    assert noted(own("climbs", [[1, 2, 3, 4]], triggers=ALWAYS))[1] == ["against-direction"]
    folder = own("falls", [[9, 4, 1]])
    [index] = folder.glob("*.json")
    sound = index.read_text()
    assert read(folder).table.best.tolist() == [1]
    index.write_text(sound.replace('"maximization": false', '"maximization": true'))
    assert noted(folder)[1] == ["against-direction"]


@pytest.mark.parametrize("header", ["%", '"function evaluation" "current f(x)" "best-so-far f(x)"'])
def test_an_info_log_against_its_direction_is_named(noted, tmp_path, header):
    (tmp_path / "a.info").write_text("funcId = 1, DIM = 2, maximization = 'F', algId = 'A'\na.dat, 1:9|7\n")
    for name in ("a.dat", "a.tdat"):
        (tmp_path / name).write_text(f"{header}\n1 2 2\n9 7 7\n")
    assert noted(tmp_path)[1] == ["against-direction"]


def test_two_objectives_are_refused(coco, tmp_path):
    with pytest.raises(InputError, match="multi-objective"):
        read(coco("two", 1, suite="bbob-biobj"))
    logger = ioh.logger.Analyzer(root=str(tmp_path), folder_name="ioh", algorithm_name="A")
    watched = types.SimpleNamespace(F2=0.5)
    logger.watch(watched, "F2")
    problem = ioh.get_problem(1, 1, 2)
    problem.attach_logger(logger)
    problem([0, 0])
    problem.reset()
    logger.close()
    with pytest.raises(InputError, match=r"multi-objective.*--ignore F2"):
        read(tmp_path / "ioh", skip_damaged=True)
    assert len(read(tmp_path / "ioh", ignore="F2")) == 1


def test_cocos_best_algorithm_is_named_for_what_it_is(cases):
    with pytest.raises(InputError, match="artificial best algorithm"):
        read(cases / "coco-reference")


def test_pycmas_log_is_read_once_its_function_is_named(cases):
    with pytest.raises(InputError, match=r"pycma's own log.*--set function=NAME"):
        read(cases / "pycma-log")
    assert cell(read(cases / "pycma-log", set={"function": "f"}), 1) == [1, 1, 12]


def test_the_log_of_pycma_itself(noted, tmp_path):
    cma = pytest.importorskip("cma")
    seen = []

    def bowl(x):
        seen.append(float(x @ x))
        return seen[-1]

    options = {"verbose": -1, "verb_disp": 0, "maxiter": 5, "seed": 1, "eval_final_mean": False}
    with contextlib.chdir(tmp_path):
        cma.fmin2(bowl, [1, 1], 1, options, restarts=1)
    runs, _ = noted(shutil.move(tmp_path / "outcmaes", tmp_path / "bowl"), names="{function}/*")
    assert runs.table[["function", "evaluations", "best"]].to_numpy().tolist() == [
        ["bowl", len(seen), min(seen)]
    ]


def test_iohs_experiment_with_its_zip_beside_it(noted, tmp_path):
    def search(problem):
        problem([problem.meta_data.instance] * 2)

    ioh.Experiment(search, [1, 2], [1, 2], [2], reps=2, output_directory=str(tmp_path), algorithm_name="A")()
    runs, codes = noted(tmp_path)
    assert (len(runs), codes) == (8, ["copied-runs"])
