"""``--where`` and ``--ignore`` on results that are not tables. A table applies them to its own columns."""

import dataclasses
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from benchlens.core.errors import listing
from benchlens.core.labels import natural
from benchlens.core.notes import Note
from benchlens.core.runs import Runs
from benchlens.io import columns
from benchlens.io.formats.log import INFO, Entry, Log
from benchlens.io.formats.protocol import Results
from benchlens.io.formats.table.opening import NothingLeft
from benchlens.io.narrowing import is_among
from benchlens.io.options import STATABLE, Undecided
from benchlens.io.relabelling import with_table

Conditions = Mapping[str, Sequence[str]]


def role_called(name: str) -> str | None:
    """The role that a name stands for, as ``DIM`` does for the dimension."""
    return next((role for role in columns.all_candidates([name], {}) if role in STATABLE), None)


def attribute_names(logs: list[Log]) -> list[str]:
    """The attributes that any run was logged with."""
    entries = (entry for log in logs for entry in log.entries)
    return natural({name for entry in entries for name in (*entry.attributes, *entry.run_attributes)})


def attribute_called(name: str, attributes: list[str]) -> str | None:
    """The attribute that a condition means. A role's own name is the role, but for the run's."""
    if name in STATABLE and name != "run":
        return None
    if name in attributes:
        return name
    return next((attribute for attribute in attributes if attribute.casefold() == name.casefold()), None)


def is_logged(name: str, logs: list[Log]) -> bool:
    """Whether some log has an attribute or a column of this name."""
    if not logs:
        return False
    logged = (INFO, *attribute_names(logs), *(column for log in logs for column in log.columns))
    return name.casefold() in {known.casefold() for known in logged}


def require_ignorable(ignore: Sequence[str], logs: list[Log]) -> None:
    """Refuse to ignore what is not there, which is most often a slip of the pen."""
    if unknown := [name for name in ignore if not is_logged(name, logs)]:
        attributes = attribute_names(logs)
        present = f"the attributes are {listing(attributes, 20)}" if attributes else "there are no attributes"
        raise Undecided(f"there is no {listing(unknown)} for --ignore (ignore= in Python); {present}")


def with_attribute(logs: list[Log], attribute: str, wanted: Sequence[str], notes: list[Note]) -> list[Log]:
    """The logs with only the runs that have a wanted value. An algorithm that has no such attribute stays."""
    entries = [entry for log in logs for entry in log.entries]
    having = [entry for entry in entries if entry.attribute(attribute) is not None]
    values = {entry.attribute(attribute) or "" for entry in having}
    kept_values = {value for value in values if is_among(value, wanted)}
    if not kept_values:
        raise Undecided(
            f"no run has {attribute} = {listing(wanted)}; the logs have {listing(natural(values), 20)}"
        )
    others = {entry.run.algorithm for entry in entries} - {entry.run.algorithm for entry in having}
    if others:
        notes.append(not_applied(attribute, listing(natural(others))))

    def is_kept(entry: Entry) -> bool:
        return entry.run.algorithm in others or entry.attribute(attribute) in kept_values

    return [dataclasses.replace(log, entries=list(filter(is_kept, log.entries))) for log in logs]


def not_applied(name: str, place: str) -> Note:
    """The note for results that a condition cannot be asked of."""
    return Note("where-not-applied", f"{place}: has no {name} for --where, which leaves out none of it")


def has_role(data: Results, role: str | None) -> bool:
    """Counts and summaries know only the algorithm, the function and the dimension."""
    return role is not None and (isinstance(data, Runs) or role in data.table)


def with_labels(data: Results, where: Conditions, name: str, aliases: Mapping[str, str]) -> Results:
    """The results that meet all the conditions, which are on roles that the results have.

    ``aliases`` gives the name that an algorithm was logged under, which will do as well as its own.
    """
    for condition, wanted in where.items():
        role = role_called(condition) or condition
        labels = _labels(data, role)
        present = labels.unique().tolist()
        others = _other_labels(data, role, aliases)
        kept = [x for x in present if is_among(x, wanted) or is_among(others.get(x, x), wanted)]
        if not kept:
            raise NothingLeft(
                f"{name}: nothing has {role} = {listing(wanted)}; it has {listing(natural(present), 20)}"
            )
        if len(kept) < len(present):
            marked = labels.isin(kept).to_numpy()
            data = data.where(marked) if isinstance(data, Runs) else with_table(data, data.table[marked])
    return data


def _labels(data: Results, role: str) -> pd.Series:
    if not isinstance(data, Runs):
        return data.table[role].astype("str")
    identity = data.identity
    if role == "run":  # one with no label of its own goes by its number
        return pd.Series(np.where(identity.label == "", identity.repetition.astype("str"), identity.label))
    return identity[role].astype("str")


def _other_labels(data: Results, role: str, aliases: Mapping[str, str]) -> Mapping[str, str]:
    """A second label that picks the same results: ``1`` for ``bbob/1``."""
    if role == "function" and isinstance(data, Runs):
        return dict(zip(data.identity.function, data.table.function, strict=True))
    return aliases if role == "algorithm" else {}
