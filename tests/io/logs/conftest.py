"""Small logs, written by the real loggers."""

import contextlib
import warnings
from pathlib import Path

import cocoex
import ioh
import pytest

from benchlens import DataWarning, read


@pytest.fixture(scope="session")
def cases():
    """Made-up logs of the kinds that today's loggers do not write, or whose figures are known by hand."""
    return Path(__file__).with_name("cases")


@pytest.fixture(scope="session")
def noted():
    """Read, and return the results with the codes of their notes. Each note must have been warned of."""

    def run(*sources, **options):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", DataWarning)
            data = read(*sources, **options)
        assert [str(warning.message) for warning in caught] == [note.message for note in data.notes]
        return data, [note.code for note in data.notes]

    return run


@pytest.fixture
def coco(tmp_path):
    """Log one evaluation a run, at the point (x, x), into a folder. Returns the folder that COCO took."""

    def log(folder, x, *, name=None, info=None, functions="1", instances="1,2", suite="bbob", dimension=2):
        options = f"outer_folder: . result_folder: {folder}"
        options += f" algorithm_name: {name}" if name else ""
        options += f' algorithm_info: "{info}"' if info else ""
        with contextlib.chdir(tmp_path):
            cocoex.log_level("error")
            observer = cocoex.Observer("bbob-biobj" if "biobj" in suite else "bbob", options)
            chosen = f"dimensions: {dimension} function_indices: {functions}"
            problems = cocoex.Suite(suite, f"instances: {instances}", chosen)
            for problem in problems:
                problem.observe_with(observer)
                problem([x] * dimension)
            problems.free()
        return tmp_path / observer.result_folder

    return log


@pytest.fixture
def ioh_log(tmp_path):
    """Log runs on a problem into a folder. A run is a list of points."""

    def log(folder, problem, runs, *, name="ES", attributes=None, per_run=None, **settings):
        logger = ioh.logger.Analyzer(root=str(tmp_path), folder_name=folder, algorithm_name=name, **settings)
        logger.set_experiment_attributes(attributes or {})
        for attribute in per_run or {}:
            logger.add_run_attribute(attribute, 0)
        problem.attach_logger(logger)
        for number, points in enumerate(runs):
            for point in points:
                problem(point)
            for attribute, values in (per_run or {}).items():
                logger.set_run_attribute(attribute, values[number])
            problem.reset()
        problem.detach_logger()
        logger.close()
        return Path(logger.output_directory)

    return log


@pytest.fixture
def sphere(ioh_log):
    """Log one evaluation a run, at the point (x, x) for each x."""

    def log(folder, xs, *, function=1, instance=1, dimension=2, **settings):
        problem = ioh.get_problem(function, instance, dimension)
        return ioh_log(folder, problem, [[[x] * dimension] for x in xs], **settings)

    return log


@pytest.fixture
def own(ioh_log):
    """Log runs on a function of the user's, which returns the values that are given for each run."""

    def log(folder, runs, *, function="own", maximize=False, constraint=None, **settings):
        values = iter([value for run in runs for value in run])
        direction = ioh.OptimizationType.MAX if maximize else ioh.OptimizationType.MIN
        problem = ioh.wrap_problem(
            lambda _: next(values), function, ioh.ProblemClass.REAL, 1, optimization_type=direction
        )
        if constraint:
            problem.add_constraint(constraint)
        return ioh_log(
            folder, problem, [[[float(step)] for step in range(len(run))] for run in runs], **settings
        )

    return log
