"""Two files of values, for ``compare``."""

import argparse
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchlens.cli import options as flags
from benchlens.core.errors import InputError
from benchlens.core.notes import ASSUMED_DIRECTION, Note, warn
from benchlens.io.formats.table.direction import minimised_despite
from benchlens.io.names import NamePattern
from benchlens.io.options import Options, conditions
from benchlens.io.sources import Source
from benchlens.io.values import read_sample

_FOR_LOGS = "--algorithms X Y"


class Samples(NamedTuple):
    """The values of each file, what to call the two, and the notes from reading them."""

    a: np.ndarray
    b: np.ndarray
    names: tuple[str, str]
    notes: list[Note]


def read_samples(args: argparse.Namespace) -> Samples:
    """The two files that the command line names."""
    if args.rename or args.skip_damaged or args.instances_as_problems or "algorithm" in dict(args.set):
        raise InputError(
            "--rename, --skip-damaged, --instances-as-problems and --set algorithm do not apply to two files "
            f"of values; leave them out, or give {_FOR_LOGS}"
        )
    options = Options(
        columns=dict(args.column),
        decimal=args.decimal,
        maximize=args.maximize,
        where=conditions(flags.common_reading_options(args).get("where")),
        ignore=tuple(args.ignore),
        encoding=args.encoding,
    )
    notes: list[Note] = []
    try:
        a, b = (read_sample(Source.given(path), options, notes) for path in args.paths)
        if args.maximize is None and (doubt := a.doubt or b.doubt):
            notes.append(Note(ASSUMED_DIRECTION, minimised_despite(doubt)))
    finally:
        warn(notes)  # before an error too, which a note can explain
    return Samples(a.values, b.values, _names(args.paths, args.names), notes)


def _names(paths: list[str], pattern: str | None) -> tuple[str, str]:
    """The algorithms in ``--names``, or the files' stems, or their whole paths if those are the same."""
    first, second = (Path(path).stem for path in paths)
    if pattern is not None:
        roles_a, roles_b = (_roles(path, NamePattern(pattern)) for path in paths)
        first, second = roles_a.pop("algorithm", first), roles_b.pop("algorithm", second)
        if any(roles_a.get(role) != roles_b.get(role) for role in ("function", "dimension", "suite")):
            raise InputError(f"by their names, {paths[0]} and {paths[1]} hold runs on different problems")
    return (paths[0], paths[1]) if first == second else (first, second)


def _roles(path: str, pattern: NamePattern) -> dict[str, str]:
    *folders, name = Path(path).absolute().parts[1:]
    roles = pattern.match(folders, [name])
    if roles is None:
        raise InputError(f"{path}: does not fit the pattern {pattern.text}")
    return roles
