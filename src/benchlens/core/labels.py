"""Labels of algorithms, functions and instances. They are always text, in natural order."""

import re
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
import pandas as pd

from benchlens.core.errors import InputError, listing

_DIGITS = re.compile(r"([0-9]{1,18})")


def as_label(value: object) -> str:
    """The text of a label; ``7``, ``7.0`` and ``"7"`` name the same function."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value)


def natural(labels: Iterable[str]) -> list[str]:
    """The distinct labels in the order people expect: f2 before f10, whatever the case."""

    def key(label: str) -> tuple[list[object], str]:
        parts: list[Any] = _DIGITS.split(label.casefold())  # text and digits in turn
        parts[1::2] = map(int, parts[1::2])
        return parts, label

    return sorted(set(labels), key=key)


def natural_order(table: pd.DataFrame, columns: list[str]) -> np.ndarray:
    """The row positions that sort a table by some columns, text in natural order."""
    keys = []
    for name in reversed(columns):
        column = table[name]
        if pd.api.types.is_numeric_dtype(column):
            keys.append(column.to_numpy())
            continue
        codes, labels = pd.factorize(column)
        place = {label: i for i, label in enumerate(natural(labels.tolist()))}
        keys.append(np.array([place[label] for label in labels.tolist()], dtype=np.int64)[codes])
    return np.lexsort(keys)


def problem_labels(suites: pd.Series, functions: pd.Series, in_full: Collection[str] = ()) -> pd.Series:
    """Each row's function, as ``suite/function`` if two suites share its name or it is in ``in_full``."""
    shared = suites.groupby(functions).transform("nunique") > 1
    return functions.mask(shared | functions.isin(in_full), suites + "/" + functions)


def one_dimension(present: Iterable[int], chosen: int | None) -> int:
    """The dimension to analyse: the chosen one if it is there, else the only one."""
    dimensions = sorted(set(present))
    if chosen is None:
        if len(dimensions) > 1:
            raise InputError(
                f"the data has several dimensions ({listing(dimensions, 20)}); choose one with --dimension "
                "(dimension= in Python)"
            )
        return int(dimensions[0])
    if chosen not in dimensions:
        has = "states no dimension" if dimensions == [0] else f"has {listing(dimensions, 20)}"
        raise InputError(f"unknown dimension {chosen}: the data {has}")
    return int(chosen)
