"""The wide field: complete, true to its descriptions, and in line with what is known of its members."""

import json
import subprocess
import sys

import numpy as np
import pytest

import benchlens
from benchlens import datasets
from benchlens.core.files import shipped
from benchlens.experiments import bbob_problem


@pytest.fixture(scope="module")
def field():
    return datasets.field_runs()


def test_every_optimiser_ran_every_instance_to_the_target_or_the_budget(field):
    table = field.table
    assert table.groupby(["algorithm", "function", "dimension"]).instance.nunique().tolist() == [15] * 49 * 72
    assert ((table.best <= 1e-8) | (table.evaluations == 2000 * table.dimension)).all()


def test_the_studys_thirteen_are_in_it_with_the_same_runs(field):
    study = datasets.bbob_runs()
    described = datasets.field_optimizers()
    assert described.index[described.in_study].tolist() == study.algorithms and len(study.algorithms) == 13
    assert field.select(algorithm=study.algorithms) == study


def test_the_descriptions_are_of_the_optimisers_that_ran(field):
    described = datasets.field_optimizers()
    assert described.index.tolist() == field.algorithms
    assert described.family.nunique() == 11 and described.description.is_unique
    manifest = json.loads((shipped("data") / "field.manifest.json").read_text(encoding="utf-8"))
    assert manifest["built_in_optimizers"] == (described.library + ": " + described.settings).to_dict()


def test_those_said_to_keep_to_the_box_did(field):
    details = field.details
    furthest = details.best_point.map(lambda point: np.abs(point).max()).groupby(details.algorithm).max()
    keeps_box = datasets.field_optimizers().keeps_box
    assert ((furthest <= 5 + 1e-12) == keeps_box.loc[furthest.index]).all()


def test_a_best_point_has_the_best_value(field):
    for run in field.select(instance=7, function=[2, 21]):
        function = bbob_problem(int(run.function), 7, run.dimension).function
        assert function(run.best_point) == pytest.approx(run.values[-1], rel=1e-9, abs=1e-11)


def test_only_esch_in_two_dimensions_loses_to_random_search(field):
    for dimension, expected in ((2, ["ESCH"]), (5, []), (10, [])):
        reached = benchlens.ecdf(field.select(dimension=dimension), budgets=[2000 * dimension]).iloc[0]
        blind = reached.index.str.startswith("RS-")
        assert reached.index[~blind & (reached <= reached["RS-5"])].tolist() == expected


def test_rotation_hurts_those_that_work_along_the_axes_and_not_the_others(field):
    """Functions 2 and 10 are the same ellipsoid, along the axes and rotated."""
    solved = benchlens.count_successes(field.select(dimension=5), 1e-8).matrix()[["2", "10"]]
    for name in ("sep-CMA-ES", "Compass search", "Bee colony"):
        assert solved.loc[name].tolist() == [15, 0]
    for name in ("CMA-ES", "CMA-ES (pycma)", "MA-ES", "xNES"):
        assert solved.loc[name].tolist() == [15, 15]


def test_our_direct_reaches_what_the_published_one_does(field, shared):
    published = benchlens.read(shared / "published/coco/DIRECT_posik_noiseless.tgz")
    for dimension in field.dimensions:
        budgets = [100 * dimension, 2000 * dimension]
        theirs = benchlens.ecdf(published.select(dimension=dimension), budgets=budgets)
        ours = benchlens.ecdf(field.select(algorithm="DIRECT", dimension=dimension), budgets=budgets)
        assert (ours.to_numpy() > 0.85 * theirs.to_numpy()).all()


def test_reading_needs_none_of_the_optimisers_libraries():
    code = (
        "import sys\n"
        "sys.modules.update(dict.fromkeys(['ioh', 'nlopt', 'modcma', 'cma', 'pygmo']))\n"
        "from benchlens.datasets import *\n"
        "print(len(field_runs()), len(holdout_runs()), len(holdout_table()))\n"
        "print(field_optimizers().library['CMA-ES'])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == [
        "52920",
        "4960",
        "62",
        "modcma",
    ]
