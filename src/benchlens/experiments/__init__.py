"""Experiments: optimisers, problems, and a resumable runner. They produced everything in ``data/``."""

from benchlens.experiments.catalog import load_experiment
from benchlens.experiments.design import Experiment
from benchlens.experiments.holdout import holdout_problems
from benchlens.experiments.notices import FailedRunsError
from benchlens.experiments.objective import Objective
from benchlens.experiments.optimizers import FIELD, OPTIMIZERS
from benchlens.experiments.problems import Problem, bbob_problem
from benchlens.experiments.runner import run_experiment

__all__ = [
    "FIELD",
    "OPTIMIZERS",
    "Experiment",
    "FailedRunsError",
    "Objective",
    "Problem",
    "bbob_problem",
    "holdout_problems",
    "load_experiment",
    "run_experiment",
]
