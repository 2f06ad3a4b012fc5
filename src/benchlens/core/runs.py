"""Runs: the one data model that every reader returns and every method starts from."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from benchlens.core.errors import InputError, listing
from benchlens.core.labels import as_label, natural, natural_order

KEY = ["algorithm", "suite", "function", "dimension", "instance", "repetition"]
_TEXT = ["algorithm", "suite", "function", "instance"]
_TYPES = dict.fromkeys(KEY, "str") | {
    "dimension": "int64",
    "repetition": "int64",
    "maximize": "bool",
    "evaluations": "int64",
    "final_target": "float64",
    "traced": "bool",
}
# What only benchlens's own runner records, with what stands in for it elsewhere.
DETAILS = {"best_point": None, "outside": 0, "undefined": 0}


@dataclass(frozen=True, kw_only=True, eq=False)
class Run:
    """One run of one algorithm on one problem.

    Attributes
    ----------
    times, values
        The trace: ``values[i]`` was seen at evaluation ``times[i]``. It may hold current values;
        :class:`Runs` turns it into the best so far. For BBOB the value is the precision, f − f_opt.
    evaluations
        The length of the run; by default the last of ``times``.
    dimension
        0 if it is not known.
    final_target
        The value at which the run counts as solved and may be stopped; NaN if there is none.
    traced
        False if only the final value is known, so that no hitting time can be given.
    best_point
        Where the best value was found; None if that is not known.
    outside
        The evaluations that were charged but did not count, because the point lay outside the box.
    undefined
        Those that did not count because the point or its value was not a number.
    """

    algorithm: str
    function: str | int
    times: ArrayLike
    values: ArrayLike
    dimension: int = 0
    instance: str | int = "1"
    repetition: int = 0
    suite: str = ""
    maximize: bool = False
    evaluations: int | None = None
    final_target: float = math.nan
    traced: bool = True
    best_point: ArrayLike | None = None
    outside: int = 0
    undefined: int = 0

    def __str__(self) -> str:
        return (
            f"the run of {self.algorithm} on function {self.function}, "
            f"instance {self.instance}, dimension {self.dimension}"
        )


def _best_so_far(run: Run) -> tuple[np.ndarray, np.ndarray, int]:
    times, values = np.asarray(run.times, dtype=np.int64), np.asarray(run.values, dtype=float)
    if times.ndim != 1 or times.shape != values.shape or not times.size:
        raise InputError(f"{run} needs as many times as values, and at least one")
    if times[0] < 0 or (times[1:] < times[:-1]).any():
        raise InputError(f"{run} has evaluation counts that are negative or go backwards")
    best = np.minimum.accumulate(-values if run.maximize else values)
    if math.isnan(best[-1]):
        raise InputError(f"{run} has a value that is not a number")
    used = int(times[-1]) if run.evaluations is None else int(run.evaluations)
    if used < times[-1]:
        raise InputError(f"{run} has a value at evaluation {times[-1]} but a length of {used}")
    keep = np.ones(best.size, dtype=bool)
    keep[1:] = best[1:] < best[:-1]
    return times[keep], values[keep], used


def _frozen_point(run: Run) -> np.ndarray | None:
    if run.best_point is None:
        return None
    point = np.array(run.best_point, dtype=float)
    if point.ndim != 1 or run.dimension not in (0, point.size):
        raise InputError(f"{run} has a best point of shape {point.shape}; give one number for each variable")
    point.flags.writeable = False
    return point


class Runs:
    """A validated, immutable collection of runs, in an order that does not depend on the input's.

    Runs that share algorithm, problem and instance are numbered as repetitions 0, 1, … Two
    collections are equal if their :attr:`table` and traces are; :attr:`details` are not compared.

    Parameters
    ----------
    runs
        Any iterable of :class:`Run`. A ``Runs`` is one too, so ``Runs([*a, *b])`` joins two.
    """

    def __init__(self, runs: Iterable[Run]) -> None:
        rows, traces = [], []
        for run in runs:
            times, values, used = _best_so_far(run)
            row = {name: getattr(run, name) for name in _TYPES} | {"evaluations": used}
            row |= {"best_point": _frozen_point(run), "outside": run.outside, "undefined": run.undefined}
            rows.append(row | {name: as_label(row[name]) for name in _TEXT})
            traces.append((times, values))
        if not rows:
            raise InputError("there are no runs")
        table = pd.DataFrame(rows).astype(_TYPES)
        if (table.dimension < 0).any():
            raise InputError(f"a run has the negative dimension {table.dimension.min()}")
        directions = table.groupby(["suite", "function"]).maximize.nunique()
        if (directions > 1).any():
            raise InputError(
                f"function {directions.idxmax()[1]} is minimised in some runs, maximised in others"
            )
        table["last"] = [values[-1] for _, values in traces]
        order = natural_order(table, [*KEY, "last", "evaluations"])
        table = table.iloc[order].drop(columns="last").reset_index(drop=True)
        table["repetition"] = table.groupby(KEY[:-1]).cumcount()
        times, values = (np.concatenate([traces[i][part] for i in order]) for part in (0, 1))
        self._set(table, np.array([traces[i][0].size for i in order]), times, values)

    def _set(self, table: pd.DataFrame, lengths: np.ndarray, times: np.ndarray, values: np.ndarray) -> None:
        self._table = table[list(_TYPES)].astype(_TYPES).reset_index(drop=True)
        absent = {name: default for name, default in DETAILS.items() if name not in table}
        self._details = table.assign(**absent)[list(DETAILS)].reset_index(drop=True)
        self._lengths, self._times, self._values = lengths, times, values
        self._starts = np.cumsum(lengths) - lengths
        times.flags.writeable = values.flags.writeable = False

    @classmethod
    def _from_arrays(
        cls, table: pd.DataFrame, lengths: np.ndarray, times: np.ndarray, values: np.ndarray
    ) -> "Runs":
        """Wrap flat traces that are known to be valid and in order."""
        runs = cls.__new__(cls)
        runs._set(table, lengths, times, values)
        return runs

    @property
    def table(self) -> pd.DataFrame:
        """One row a run: what it is, how long it ran, and the ``best`` value that it found."""
        return self._table.assign(best=self._values[self._starts + self._lengths - 1])

    @property
    def details(self) -> pd.DataFrame:
        """One row a run: its ``best_point``, and the evaluations that were ``outside`` or ``undefined``.

        The runner records these. Runs from other sources have None and zeros.
        """
        return self._keys().join(self._details)

    @property
    def algorithms(self) -> list[str]:
        """The algorithms' names."""
        return natural(self._table.algorithm.unique())

    @property
    def functions(self) -> list[str]:
        """The functions' labels. One that two suites share is written ``suite/function``."""
        return natural(self._keys().function.unique())

    @property
    def dimensions(self) -> list[int]:
        """The dimensions, in rising order."""
        return sorted(self._table.dimension.unique().tolist())

    def _keys(self) -> pd.DataFrame:
        table = self._table
        shared = table.groupby("function").suite.transform("nunique") > 1
        return table[KEY].assign(function=table.function.mask(shared, table.suite + "/" + table.function))

    def __len__(self) -> int:
        return len(self._table)

    def __iter__(self) -> Iterator[Run]:
        rows = self._table.join(self._details).to_dict("records")
        for row, start, length in zip(rows, self._starts, self._lengths, strict=True):
            trace = slice(start, start + length)
            yield Run(**row, times=self._times[trace], values=self._values[trace])

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Runs)
            and self._table.equals(other._table)
            and np.array_equal(self._lengths, other._lengths)
            and np.array_equal(self._times, other._times)
            and np.array_equal(self._values, other._values)
        )

    def __repr__(self) -> str:
        return (
            f"<Runs: {len(self):,} runs, {len(self.algorithms)} algorithms, "
            f"{len(self.functions)} functions, dimensions {listing(self.dimensions)}>"
        )

    def select(
        self,
        *,
        algorithm: Any = None,
        suite: Any = None,
        function: Any = None,
        dimension: Any = None,
        instance: Any = None,
    ) -> "Runs":
        """Keep the runs that match. Each argument is one value or several; an unknown one is an error."""
        asked = {"suite": suite, "algorithm": algorithm, "dimension": dimension}
        keys, keep = self._keys(), np.ones(len(self), dtype=bool)
        for name, wanted in (asked | {"function": function, "instance": instance}).items():
            if wanted is None:
                continue
            values = [wanted] if np.isscalar(wanted) else list(wanted)
            values = [as_label(value) for value in values]
            column = keys[name].astype("str")
            known = natural(column.unique())
            if unknown := [value for value in values if value not in known]:
                raise InputError(f"unknown {name} {listing(unknown)}: the data has {listing(known, 30)}")
            keep &= column.isin(values).to_numpy()
        if not keep.any():
            raise InputError("no run has that combination of algorithm, function, dimension and instance")
        points = np.repeat(keep, self._lengths)
        table = self._table.join(self._details)[keep]
        return Runs._from_arrays(table, self._lengths[keep], self._times[points], self._values[points])

    def _check_budget(self, budget: float | None) -> float:
        if budget is None:
            return math.inf
        if not budget >= 1:
            raise InputError(f"the budget must be at least 1 evaluation, not {budget}")
        table = self._table
        blind = ~table.traced & ((table.evaluations > budget) | (table.evaluations == 0))
        if blind.any():
            raise InputError(
                f"only final values are known for {listing(table.algorithm[blind].unique())}, "
                f"so their runs cannot be cut at a budget of {budget:g}"
            )
        return budget

    def _first_hits(self, target: float) -> np.ndarray:
        """For each run, the evaluation at which it reached the target; infinite if it never did."""
        if math.isnan(target):
            raise InputError("the target is not a number")
        maximize = np.repeat(self._table.maximize.to_numpy(), self._lengths)
        short = np.where(maximize, self._values < target, self._values > target)
        misses = np.add.reduceat(short, self._starts, dtype=np.int64)
        first = self._starts + np.minimum(misses, self._lengths - 1)
        return np.where(misses < self._lengths, self._times[first], np.inf)

    def hitting_times(self, target: float, *, budget: float | None = None) -> pd.DataFrame:
        """When each run first reached ``target``, within ``budget`` evaluations.

        Returns
        -------
        pandas.DataFrame
            One row a run. ``success`` says whether it got there. ``time`` is the evaluation at which
            it did, and infinite for a run that did not (it is censored). ``spent`` is what the run
            cost: its time, or else its length cut at the budget. Both are NaN where only a final
            value is known.
        """
        limit, time = self._check_budget(budget), self._first_hits(target)
        success = np.isfinite(time) & (time <= limit)
        spent = np.where(success, time, np.minimum(self._table.evaluations, limit))
        traced = self._table.traced.to_numpy()
        time = np.where(success, np.where(traced, time, np.nan), np.inf)
        return self._keys().assign(success=success, time=time, spent=np.where(traced, spent, np.nan))

    def values_at(self, budget: float | None = None) -> pd.DataFrame:
        """The best ``value`` of each run after ``budget`` evaluations (by default, at its end).

        A run that ended sooner keeps its last value, and one with no value yet gets the worst, an
        infinity. Runs that passed their final target tie at it: how far a last step overshoots is luck.
        """
        limit = self._check_budget(budget)
        seen = np.add.reduceat(self._times <= limit, self._starts, dtype=np.int64)
        sign = np.where(self._table.maximize, -1.0, 1.0)
        loss = np.where(seen > 0, sign * self._values[self._starts + np.maximum(seen, 1) - 1], np.inf)
        loss = np.fmax(loss, sign * self._table.final_target.to_numpy())
        return self._keys().assign(maximize=self._table.maximize, value=sign * loss)
