"""Rows that agree in some columns, numbered. Comparing the numbers of groups tells what divides what."""

from typing import TypeAlias

import numpy as np
import pandas as pd

Key: TypeAlias = pd.Series | np.ndarray


def group_ids(first: Key, *others: Key) -> np.ndarray:
    """For each row, the number of its combination of keys, from 0 in the order of first appearance."""
    keys = [_as_integers(key) for key in (first, *others)]
    # The rows of a trace mostly follow each other, so only the first of each stretch is looked up.
    is_start = np.zeros(len(first), dtype=bool)
    is_start[:1] = True
    for key in keys:
        is_start[1:] |= key[1:] != key[:-1]
    if is_start.sum() > len(first) / 10:
        return _numbered(keys)
    starts = np.flatnonzero(is_start)
    ids = _numbered([key[starts] for key in keys])
    return np.repeat(ids, np.diff(starts, append=len(first)))


def _as_integers(key: Key) -> np.ndarray:
    if isinstance(key.dtype, pd.CategoricalDtype):
        return pd.Series(key).cat.codes.to_numpy()
    if isinstance(key.dtype, np.dtype) and key.dtype.kind == "i":
        return np.asarray(key)
    return pd.factorize(key, size_hint=1000)[0]


def _numbered(keys: list[np.ndarray]) -> np.ndarray:
    ids = np.zeros(len(keys[0]), dtype=np.int64)
    combinations = 1
    for key in keys:
        codes, levels = pd.factorize(key, size_hint=1000)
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
    is_sorted = (ids[1:] >= ids[:-1]).all()
    highest_so_far = ids if is_sorted else np.maximum.accumulate(ids)
    return np.searchsorted(highest_so_far, np.arange(count(ids)))
