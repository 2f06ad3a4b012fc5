"""An experiment spelled out: its runs, and the settings that decide them."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from benchlens.experiments.design import Experiment, budgets_by_dimension
from benchlens.experiments.fingerprint import Fingerprints
from benchlens.experiments.task import Task, identity


@dataclass(frozen=True, eq=False)
class Plan:
    """What an experiment came to at one moment, before any of its code had run.

    Attributes
    ----------
    tasks
        Every run.
    settings
        All that decides the result, as far as it can be written down.
    """

    experiment: Experiment
    tasks: list[Task]
    settings: dict[str, Any]


def _digest(items: list[Any]) -> str:
    return hashlib.sha256(json.dumps(items).encode()).hexdigest()


def make_plan(experiment: Experiment) -> Plan:
    """Take the fingerprints, and list the runs."""
    script = experiment.script
    fingerprints = script.fingerprints if script else Fingerprints(with_state=False)
    optimizer_codes = {name: fingerprints.of(optimizer) for name, optimizer in experiment.optimizers.items()}
    problem_codes = [fingerprints.of(problem) for problem in experiment.problems]
    budgets = budgets_by_dimension(experiment)
    seed = int(experiment.seed) if isinstance(experiment.seed, np.integer) else experiment.seed
    tasks = [
        Task(
            algorithm=name,
            optimizer=optimizer,
            problem=problem,
            repetition=repetition,
            budget=budgets[problem.dimension],
            experiment_seed=seed,
            thin=experiment.thin,
            code=optimizer_codes[name] + problem_code,
        )
        for problem, problem_code in zip(experiment.problems, problem_codes, strict=True)
        for name, optimizer in experiment.optimizers.items()
        for repetition in range(experiment.repetitions)
    ]
    # A file's hash is its default revision, but the fingerprints tell its edits apart more finely.
    has_default_revision = script is not None and experiment.revision == script.digest
    settings = {
        "algorithms": sorted(experiment.optimizers),
        "problems": len(experiment.problems),
        "problems_sha256": _digest(sorted(identity(problem) for problem in experiment.problems)),
        "budgets": {str(dimension): budget for dimension, budget in budgets.items()},
        "repetitions": int(experiment.repetitions),
        "seed": seed,
        "thin": bool(experiment.thin),
        "revision": "" if has_default_revision else experiment.revision,
        "code_of_problems": _digest(sorted(problem_codes)),
        "code_of_algorithms": dict(sorted(optimizer_codes.items())),
    }
    return Plan(experiment, tasks, settings)
