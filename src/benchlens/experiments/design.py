"""What an experiment is."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field

import pandas as pd

from benchlens.core.errors import InputError
from benchlens.core.runs import Runs
from benchlens.experiments.fingerprint import Fingerprints
from benchlens.experiments.optimizers import Optimizer
from benchlens.experiments.problems import Problem
from benchlens.experiments.task import identity


@dataclass(frozen=True)
class Script:
    """The Python file that defined an experiment, as it was when it was loaded.

    Attributes
    ----------
    digest
        The start of the file's hash.
    sources
        The hash of each of the user's own modules that it imported, by name.
    beside
        The names of those that lie in its folder.
    fingerprints
        Taken before a run could change any of its variables.
    """

    digest: str
    sources: Mapping[str, str]
    beside: tuple[str, ...]
    fingerprints: Fingerprints


@dataclass(frozen=True, eq=False)
class Experiment:
    """Every optimiser on every problem, some number of times.

    Parameters
    ----------
    name
        Names the result files.
    optimizers
        By name. Each is called as ``optimizer(objective, rng)``, and again if it returns with budget left.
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
    script: Script | None = field(default=None, repr=False)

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
        if min(budgets_by_dimension(self).values()) < 1:
            raise InputError(f"experiment {self.name} needs a budget of at least 1 evaluation")


def budgets_by_dimension(experiment: Experiment) -> dict[int, int]:
    """The evaluations that a run is allowed."""
    budget = experiment.budget
    dimensions = sorted({problem.dimension for problem in experiment.problems})
    return {d: int(budget(d) if callable(budget) else budget) for d in dimensions}
