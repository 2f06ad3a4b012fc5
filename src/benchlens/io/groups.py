"""Rows that agree in some columns, numbered. Comparing the numbers of groups tells what divides what."""

from typing import TypeAlias

import numpy as np
import pandas as pd

Key: TypeAlias = pd.Series | np.ndarray


def group_ids(first: Key, *others: Key) -> np.ndarray:
    """For each row, the number of its combination of keys, from 0 in the order of first appearance."""
    ids = np.zeros(len(first), dtype=np.int64)
    combinations = 1
    for key in (first, *others):
        if isinstance(key.dtype, pd.CategoricalDtype):
            codes, levels = pd.Series(key).cat.codes.to_numpy(), key.dtype.categories
        else:
            codes, levels = pd.factorize(key, size_hint=1000, use_na_sentinel=False)
        if combinations * len(levels) >= 2**63:
            ids, present = pd.factorize(ids)
            combinations = len(present)
        ids *= len(levels)
        ids += codes
        combinations *= len(levels)
    return pd.factorize(ids, size_hint=1000)[0]


def ids_of(rows: pd.DataFrame, columns: list[str]) -> np.ndarray:
    """The same for those of some columns that a table has. With none, all rows are one group."""
    keys = [rows[name] for name in columns if name in rows]
    return group_ids(*keys) if keys else np.zeros(len(rows), dtype=np.int64)


def count(ids: np.ndarray) -> int:
    """The number of groups."""
    return int(ids.max(initial=-1)) + 1


def splits(ids: np.ndarray, key: Key) -> bool:
    """Whether a key varies within some group."""
    return count(group_ids(ids, key)) > count(ids)


def first_rows(ids: np.ndarray) -> np.ndarray:
    """The position of each group's first row."""
    highest_so_far = np.maximum.accumulate(ids)
    return np.searchsorted(highest_so_far, np.arange(count(ids)))
