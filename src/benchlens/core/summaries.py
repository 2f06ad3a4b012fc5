"""Summaries: what a paper's table keeps of an algorithm's runs on a function."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from benchlens.core.counts import CELL, refuse_rows
from benchlens.core.errors import InputError, listing
from benchlens.core.files import StrPath
from benchlens.core.labels import as_label, natural, natural_order
from benchlens.core.notes import Note, distinct

STATISTICS = ["mean", "sd", "median", "best", "worst"]


def _validated(table: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(table, pd.DataFrame) or not {"algorithm", "function"} <= set(table):
        raise InputError("a table of summaries is a DataFrame with the columns algorithm, function and mean")
    defaults = {"dimension": 0, "maximize": False} | dict.fromkeys(["runs", *STATISTICS], np.nan)
    table = table.assign(**{name: value for name, value in defaults.items() if name not in table})
    table = table[[*CELL, "runs", *STATISTICS, "maximize"]]
    refuse_rows(table, table[CELL].isna().any(axis=1), "has a blank algorithm, function or dimension")
    table = table.assign(algorithm=table.algorithm.map(as_label), function=table.function.map(as_label))
    types = {"algorithm": "str", "function": "str", "dimension": "int64", "maximize": "bool"}
    try:
        table = table.astype(types | dict.fromkeys(["runs", *STATISTICS], "float64"))
    except (TypeError, ValueError) as error:
        raise InputError(f"the dimension, the runs and the statistics must be numbers ({error})") from None

    table = table[table["mean"].notna() | table["median"].notna()]
    if table.empty:
        raise InputError("the table has no mean and no median")
    refuse_rows(table, table.sd < 0, "has the negative standard deviation {sd}")
    is_count = (table.runs >= 1) & (table.runs % 1 == 0)
    refuse_rows(table, table.runs.notna() & ~is_count, "has runs = {runs}, which is not a count")
    refuse_rows(table, table.duplicated(CELL), "is a duplicate: that cell appears more than once")
    both_ways = table.groupby("function").maximize.transform("nunique") > 1
    refuse_rows(table, both_ways, "is minimised in some rows, maximised in others")
    return table.iloc[natural_order(table, CELL)].reset_index(drop=True)


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Summaries:
    """The mean and spread of final values, for each algorithm, function and dimension.

    The runs behind them are not known, so a method that needs runs or successes refuses them.

    Parameters
    ----------
    table : pandas.DataFrame
        The columns ``algorithm``, ``function``, and ``mean`` or ``median``. Optionally ``dimension``,
        ``runs``, ``sd``, ``best``, ``worst`` and ``maximize``. What is not known is NaN.
    notes : iterable of Note
        Caveats to carry along.

    Examples
    --------
    >>> import pandas as pd
    >>> from benchlens import Summaries
    >>> table = pd.DataFrame({"algorithm": ["A", "B"], "function": 1, "mean": [0.5, 2], "sd": 1, "runs": 25})
    >>> Summaries(table)
    <Summaries: 2 algorithms, 1 functions>
    """

    _table: pd.DataFrame = field()
    notes: tuple[Note, ...] = ()

    def __init__(self, table: pd.DataFrame, *, notes: Iterable[Note] = ()) -> None:
        object.__setattr__(self, "_table", _validated(table))
        object.__setattr__(self, "notes", distinct(notes))

    @property
    def table(self) -> pd.DataFrame:
        """One row a cell."""
        return self._table.copy()

    @property
    def algorithms(self) -> list[str]:
        """The algorithms' names."""
        return natural(self._table.algorithm.unique())

    @property
    def functions(self) -> list[str]:
        """The functions' labels."""
        return natural(self._table.function.unique())

    @property
    def dimensions(self) -> list[int]:
        """The dimensions, in rising order; ``[0]`` if the table states none."""
        return sorted(self._table.dimension.unique().tolist())

    def with_notes(self, notes: Iterable[Note]) -> "Summaries":
        """The same summaries, with more notes.

        Parameters
        ----------
        notes : iterable of Note
            The notes to add.

        Returns
        -------
        Summaries
            A copy.

        Examples
        --------
        >>> import pandas as pd
        >>> from benchlens import Note, Summaries
        >>> summaries = Summaries(pd.DataFrame({"algorithm": ["A"], "function": 1, "mean": 0.5}))
        >>> summaries.with_notes([Note("copied", "typed in from a paper")]).notes[-1].code
        'copied'
        """
        return Summaries(self._table, notes=[*self.notes, *notes])

    def save(self, path: StrPath) -> None:
        """Store the summaries and their notes in one Parquet file, which :func:`benchlens.read` opens.

        Parameters
        ----------
        path : str or path
            The file to write. One that exists is replaced, and only once the new one is whole.

        Examples
        --------
        >>> import pandas as pd
        >>> import benchlens
        >>> table = pd.DataFrame({"algorithm": ["A"], "function": 1, "mean": 0.5})
        >>> benchlens.Summaries(table).save("summaries.parquet")
        >>> benchlens.read("summaries.parquet")
        <Summaries: 1 algorithms, 1 functions>
        """
        from benchlens.core.store import save_summaries  # the store imports this module

        save_summaries(self, path)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Summaries) and self._table.equals(other.table)

    def __repr__(self) -> str:
        parts = [f"{len(self.algorithms)} algorithms", f"{len(self.functions)} functions"]
        if self.dimensions != [0]:
            parts.append(f"dimensions {listing(self.dimensions)}")
        return f"<Summaries: {', '.join(parts)}>"


def refusal() -> InputError:
    """Why a method that needs runs or successes cannot take summaries."""
    return InputError(
        "the data holds only summaries of runs, such as means and standard deviations, and this needs the "
        "runs themselves or their successes; benchlens summarize (benchlens.summarize in Python) shows the "
        "summaries, with an interval for each mean"
    )
