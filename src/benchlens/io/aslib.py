"""ASlib scenarios (Bischl et al., 2016)."""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from benchlens.core.errors import InputError, listing
from benchlens.core.files import StrPath
from benchlens.core.notes import Note, distinct, warn
from benchlens.core.scenario import Scenario
from benchlens.io.arff_file import read_arff
from benchlens.io.containers import Unpacker
from benchlens.io.sheet import Sheet
from benchlens.io.sources import Source
from benchlens.io.text import read_text

_DESCRIPTION = "description.txt"
_PENALTY = 10  # a run that is not ok costs this many cutoffs


def read_aslib(path: StrPath) -> Scenario:
    r"""Read an ASlib scenario.

    Runtimes become PAR10: a run that is not ``ok`` costs ten times the cutoff. The features are those of
    the default steps, and their cost is charged in ``Scenario.charged``. An instance that lacks a run is
    left out, with a note.

    Parameters
    ----------
    path : str or path-like
        The scenario's folder, or an archive of it.

    Returns
    -------
    Scenario
        The features, the first performance measure and, if there is a ``cv.arff``, its first split.

    References
    ----------
    Bischl, B. et al. (2016). ASlib: A benchmark library for algorithm selection. arXiv:1506.02465.

    Examples
    --------
    >>> from pathlib import Path
    >>> from benchlens.io import read_aslib
    >>> Path("toy").mkdir()
    >>> _ = Path("toy/description.txt").write_text('''
    ... performance_measures: [runtime]
    ... performance_type: [runtime]
    ... maximize: [false]
    ... algorithm_cutoff_time: 100
    ... feature_steps: {basic: {provides: [size]}}
    ... ''')
    >>> def write_arff(name, attributes, rows):
    ...     declared = [f"@ATTRIBUTE {attribute} STRING" for attribute in attributes.split()]
    ...     lines = ["@RELATION toy", *declared, "@DATA", *rows.split()]
    ...     Path("toy", name).write_text("\n".join(lines))
    >>> write_arff("feature_values.arff", "instance_id size", "x,10 y,30")
    >>> write_arff(
    ...     "algorithm_runs.arff",
    ...     "instance_id algorithm runtime runstatus",
    ...     "x,A,5,ok x,B,100,timeout y,A,60,ok y,B,2,ok",
    ... )
    >>> read_aslib("toy").performance.loc["x"].to_dict()
    {'A': 5.0, 'B': 1000.0}
    """
    source = Source.given(path)
    notes: list[Note] = []
    try:
        with tempfile.TemporaryDirectory(prefix="benchlens-") as scratch:
            files = Unpacker(Path(scratch), notes).files(source)
            found = [file for file in files if file.path.name == _DESCRIPTION]
            if len(found) != 1:
                raise InputError(
                    f"{source}: an ASlib scenario has one {_DESCRIPTION}, and this has {len(found)}"
                )
            description = _description(found[0], source.path.name, notes)
            return _scenario(description, notes)
    finally:
        warn(notes)  # before an error too, which a note can explain


@dataclass(frozen=True)
class _Description:
    """What ``description.txt`` says. Only a scenario of runtimes has a ``cutoff``."""

    file: Source
    name: str
    measure: str
    maximize: bool
    cutoff: float | None
    feature_steps: list[str]
    features: list[str]

    def has(self, name: str) -> bool:
        """Whether the scenario has an optional file."""
        return self.file.path.with_name(name).exists()

    def sheet(self, name: str, attributes: list[str], notes: list[Note]) -> Sheet:
        """One of the scenario's ARFF files, which must have ``instance_id`` and the ``attributes``."""
        return read_arff(self.file.beside(name), ["instance_id", *attributes], notes)


def _first(value: Any) -> Any:
    return value[0] if isinstance(value, list) else value


def _description(file: Source, default_name: str, notes: list[Note]) -> _Description:
    text = read_text(file, notes)
    try:
        fields = yaml.safe_load(text)
        steps = fields.get("default_steps") or list(fields["feature_steps"])
        features = [str(name) for step in steps for name in fields["feature_steps"][step]["provides"]]
        is_runtime = _first(fields["performance_type"]) == "runtime"
        return _Description(
            file=file,
            name=str(fields.get("scenario_id", default_name)),
            measure=str(_first(fields["performance_measures"])),
            maximize=_first(fields["maximize"]) is True,
            cutoff=float(fields["algorithm_cutoff_time"]) if is_runtime else None,
            feature_steps=steps,
            features=features,
        )
    except (yaml.YAMLError, KeyError, TypeError, ValueError, AttributeError, IndexError) as error:
        raise InputError(f"{file}: a field is missing or damaged ({error})") from None


def _instances(sheet: Sheet) -> pd.Series:
    return sheet.labels("instance_id").rename("instance")


def _by_instance(sheet: Sheet, wanted: list[str]) -> pd.DataFrame:
    """Those of the ``wanted`` attributes that the sheet has, averaged over repetitions."""
    names = [name for name in sheet.columns if name in wanted and name not in ("instance_id", "repetition")]
    table = pd.DataFrame({name: sheet.numbers(name) for name in names}, index=_instances(sheet).index)
    return table.groupby(_instances(sheet)).mean()


def _performance(runs: Sheet, description: _Description) -> pd.DataFrame:
    """Instances × algorithms, averaged over repetitions, with NaN for a missing run."""
    values = runs.numbers(description.measure)
    if description.cutoff is not None:
        values = values.where(runs.text("runstatus") == "ok", _PENALTY * description.cutoff)
    return values.groupby([_instances(runs), runs.labels("algorithm")]).mean().unstack()


def _missing_runs(runs: Sheet, performance: pd.DataFrame, left_out: list[str]) -> Note:
    is_missing = performance.isna().stack()
    missing = listing(f"{algorithm} on {instance}" for instance, algorithm in is_missing.index[is_missing])
    message = (
        f"{runs.name}: the run of {missing} is missing, "
        f"so {len(left_out)} of {len(performance)} instances are left out"
    )
    return Note("incomplete-instances", message)


def _first_split(splits: Sheet) -> pd.Series:
    """Each instance's fold, in the first repetition of the cross-validation."""
    repetitions = splits.numbers("repetition")
    is_first = repetitions == repetitions.min()
    folds = splits.numbers("fold")[is_first]
    return folds.set_axis(splits.labels("instance_id")[is_first])


def _charged(performance: pd.DataFrame, feature_cost: pd.Series, cutoff: float) -> pd.DataFrame:
    """The runtimes after paying for the features, which can push a run past the cutoff."""
    with_cost = performance.index.intersection(feature_cost.index)
    total = performance.add(feature_cost, axis=0).loc[with_cost]
    return total.where(total <= cutoff, _PENALTY * cutoff)


def _scenario(description: _Description, notes: list[Note]) -> Scenario:
    runs = description.sheet("algorithm_runs.arff", ["algorithm", "runstatus", description.measure], notes)
    performance = _performance(runs, description)
    left_out = list(performance.index[performance.isna().any(axis=1)])
    if left_out:
        notes.append(_missing_runs(runs, performance, left_out))
    performance = performance.drop(left_out)

    feature_values = description.sheet("feature_values.arff", [], notes)
    features = _by_instance(feature_values, description.features).drop(left_out, errors="ignore")

    folds = None
    if description.has("cv.arff"):
        splits = description.sheet("cv.arff", ["repetition", "fold"], notes)
        folds = _first_split(splits).drop(left_out, errors="ignore")

    charged = None
    if description.cutoff is not None and description.has("feature_costs.arff"):
        step_costs = _by_instance(
            description.sheet("feature_costs.arff", [], notes), description.feature_steps
        )
        charged = _charged(performance, step_costs.sum(axis=1), description.cutoff)

    try:
        return Scenario(
            features,
            performance,
            maximize=description.maximize,
            folds=folds,
            charged=charged,
            name=description.name,
            notes=distinct(notes),
        )
    except InputError as error:
        folder = description.file.shown.removesuffix(f"/{_DESCRIPTION}")
        raise InputError(f"{folder}: {error}") from None
