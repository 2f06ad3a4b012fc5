"""Results under other labels: ``--set``, ``--names``, ``--rename`` and ``--instances-as-problems``."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import pandas as pd

from benchlens.core.counts import CELL, Counts
from benchlens.core.errors import InputError, listing
from benchlens.core.packing import Packed
from benchlens.core.run import Run
from benchlens.core.runs import Runs
from benchlens.core.summaries import Summaries
from benchlens.io.formats.log import Log
from benchlens.io.formats.protocol import Part, Results
from benchlens.io.options import Undecided
from benchlens.io.repacking import repacked, unpacked


def with_table(data: Counts | Summaries, table: pd.DataFrame) -> Counts | Summaries:
    """Counts or summaries with other cells."""
    if isinstance(data, Counts):
        return Counts(table, target=data.target, budget=data.budget)
    return Summaries(table)


def with_roles(part: Part, stated: Mapping[str, str], name: str) -> Part:
    """A part in which every run or cell has the ``stated`` labels. Messages call it by its ``name``."""
    if not stated:
        return part
    fields: dict[str, Any] = {"label" if role == "run" else role: label for role, label in stated.items()}
    if "dimension" in fields:
        fields["dimension"] = int(fields["dimension"])

    def relabelled(run: Run) -> Run:
        return dataclasses.replace(run, **fields)

    if isinstance(part, Log):
        entries = [entry._replace(run=relabelled(entry.run)) for entry in part.entries]
        return dataclasses.replace(part, entries=entries)
    if isinstance(part, list):
        return [relabelled(run) for run in part]
    if not isinstance(part, Runs) and (absent := [role for role in stated if role not in CELL]):
        raise Undecided(
            f"{name}: holds {type(part).__name__.lower()}, which have no {listing(absent)}; "
            "leave it out of --set or --names (set= and names= in Python)"
        )
    try:
        if isinstance(part, Runs):
            rows, traces = unpacked(part)
            return repacked([Packed(rows.assign(**fields), traces)])
        return with_table(part, part.table.assign(**fields))
    except InputError as error:
        raise Undecided(f"{name}: with the {listing(stated)} that --set or --names gives, {error}") from None


def renamed(data: Results, new_names: Mapping[str, str]) -> Results:
    """The results with some algorithms renamed. Those that then share a name are merged."""
    if not new_names:
        return data
    present = data.algorithms
    if unknown := [name for name in new_names if name not in present]:
        raise InputError(
            f"--rename (rename= in Python) names the unknown algorithm {listing(unknown)}: "
            f"the data has {listing(present, 30)}"
        )
    if blank := [old for old, new in new_names.items() if not new.strip()]:
        raise InputError(f"--rename (rename= in Python) gives {listing(blank)} a blank name")
    names = {name: new_names.get(name, name) for name in present}

    if isinstance(data, Runs):
        rows, traces = unpacked(data)
        return repacked([Packed(rows.assign(algorithm=rows.algorithm.map(names)), traces)])
    table = data.table
    table["algorithm"] = table.algorithm.map(names)
    if isinstance(data, Counts):
        return with_table(data, table.groupby(CELL, as_index=False).sum())
    if (twice := table.duplicated(CELL)).any():
        cell = table[twice].iloc[0]
        raise InputError(
            f"--rename (rename= in Python) gives {cell.algorithm} two summaries on function {cell.function}, "
            "and summaries cannot be merged; keep one with --where algorithm=NAME (where= in Python)"
        )
    return with_table(data, table)


def with_instances_as_problems(data: Results) -> Runs:
    """The runs, with instance 7 of the function f as the function ``f-i7``."""
    if not isinstance(data, Runs):
        raise InputError(
            f"{type(data).__name__.lower()} have no instances; "
            "leave out --instances-as-problems (instances_as_problems= in Python)"
        )
    rows, traces = unpacked(data)
    return repacked([Packed(rows.assign(function=rows.function + "-i" + rows.instance), traces)])
