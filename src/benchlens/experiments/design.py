"""What an experiment is."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from benchlens.core.errors import InputError
from benchlens.core.runs import Runs
from benchlens.experiments.fingerprint import Fingerprints
from benchlens.experiments.optimizers import Optimizer
from benchlens.experiments.problems import Problem
from benchlens.experiments.task import Task, identity


@dataclass(frozen=True)
class Script:
    """The Python file that defined an experiment."""

    digest: str
    modules: tuple[str, ...]  # the user's own modules that it imported


@dataclass(frozen=True, eq=False)
class Experiment:
    """Every optimiser on every problem, some number of times.

    Parameters
    ----------
    name
        Names the result files.
    optimizers
        Name → ``optimizer(objective, rng)``. One that returns with budget left is called again.
    problems
        The problems.
    budget
        Evaluations a run: a number, or a function of the dimension.
    seed
        Each run's own seed comes from this one and from what the run is, never from its position.
    thin
        Keep only the improvements that decide BBOB's 51 targets and round budgets.
    tabulate
        Turns the runs into a table that is stored beside them.
    revision
        Edits to the code of optimisers and problems are noticed. Change this for anything else that
        makes old runs invalid, such as a file that the function reads; they are then never mixed with new.
    script
        Set by :func:`load_experiment` for an experiment from a file.
    """

    name: str
    optimizers: Mapping[str, Optimizer]
    problems: Sequence[Problem]
    _: KW_ONLY
    budget: int | Callable[[int], int]
    repetitions: int = 1
    seed: int = 0
    thin: bool = False
    tabulate: Callable[[Runs], pd.DataFrame] | None = None
    revision: str = ""
    script: Script | None = None

    def __post_init__(self) -> None:
        if not self.name or self.name.startswith(".") or set(self.name) & set('/\\:*?"<>|'):
            raise InputError(f"the experiment's name {self.name!r} cannot be used as a file name")
        if not self.optimizers or not self.problems or self.repetitions < 1:
            raise InputError(f"experiment {self.name} needs at least one optimiser, problem and repetition")
        (_, name, dimension, instance), times = Counter(
            tuple(identity(p)) for p in self.problems
        ).most_common(1)[0]
        if times > 1:
            raise InputError(
                f"function {name}, instance {instance}, dimension {dimension} is listed {times} times"
            )
        if min(self._budgets().values()) < 1:
            raise InputError(f"experiment {self.name} needs a budget of at least 1 evaluation")

    def _budgets(self) -> dict[int, int]:
        dimensions = sorted({problem.dimension for problem in self.problems})
        return {d: int(self.budget(d) if callable(self.budget) else self.budget) for d in dimensions}

    @cached_property
    def _code(self) -> tuple[dict[str, str], list[str]]:
        """The fingerprints of the optimisers and of the problems, taken before any of them has run."""
        fingerprints = Fingerprints(with_state=self.script is not None)
        optimizers = {name: fingerprints.of(optimizer) for name, optimizer in self.optimizers.items()}
        return optimizers, [fingerprints.of(problem) for problem in self.problems]

    def tasks(self) -> list[Task]:
        """Every run that the experiment consists of.

        :meta private:
        """
        budgets = self._budgets()
        optimizer_codes, problem_codes = self._code
        return [
            Task(
                algorithm=name,
                optimizer=optimizer,
                problem=problem,
                repetition=repetition,
                budget=budgets[problem.dimension],
                experiment_seed=self.seed,
                thin=self.thin,
                code=optimizer_codes[name] + problem_code,
            )
            for problem, problem_code in zip(self.problems, problem_codes, strict=True)
            for name, optimizer in self.optimizers.items()
            for repetition in range(self.repetitions)
        ]

    def settings(self) -> dict[str, Any]:
        """All that decides the result, as far as it can be written down.

        :meta private:
        """
        problems = sorted(identity(problem) for problem in self.problems)
        optimizer_codes, problem_codes = self._code
        # A file's hash is its default revision, but the fingerprints tell its edits apart more finely.
        is_default = self.script is not None and self.revision == self.script.digest
        return {
            "algorithms": sorted(self.optimizers),
            "problems": len(problems),
            "problems_sha256": _digest(problems),
            "budgets": {str(d): budget for d, budget in self._budgets().items()},
            "repetitions": self.repetitions,
            "seed": self.seed,
            "thin": self.thin,
            "revision": "" if is_default else self.revision,
            "code_of_problems": _digest(sorted(problem_codes)),
            "code_of_algorithms": dict(sorted(optimizer_codes.items())),
        }


def _digest(items: list[Any]) -> str:
    return hashlib.sha256(json.dumps(items).encode()).hexdigest()
