"""From a wide table's rows to one row for each of its cells."""

import numpy as np
import pandas as pd


def stacked(about: pd.DataFrame, across: str, labels: list[str]) -> pd.DataFrame:
    """The rows once for each label, in the order in which a sheet lays its columns end to end."""
    rows = about.iloc[np.tile(np.arange(len(about)), len(labels))]
    which = np.repeat(np.arange(len(labels)), len(about))
    return rows.assign(**{across: pd.Categorical(labels)[which]})
