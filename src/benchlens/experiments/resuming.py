"""Which earlier runs still belong to an experiment. Runs of other settings or code are never mixed in."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from benchlens.core.errors import InputError, listing
from benchlens.core.runs import Runs
from benchlens.experiments.design import Experiment
from benchlens.experiments.folder import Folder
from benchlens.experiments.journal import Entry, Journal
from benchlens.experiments.notices import warn
from benchlens.experiments.optimizers.builtin import BuiltIn
from benchlens.experiments.task import Outcome, Task

_MENDED = (
    "its CMA-ES restarted from one point, and its optimisers kept neither to a problem's box nor its scale"
)


def _refuse(path: Path, differences: list[str]) -> None:
    if differences:
        raise InputError(
            f"{path} belongs to an experiment that differs in {', '.join(differences)}; "
            "choose another output folder, or move that experiment's files away"
        )


def _count_by_algorithm(algorithms: Iterable[str]) -> str:
    return listing(f"{name} ({runs:,})" for name, runs in Counter(algorithms).items())


def _differences_from_version_1(stored: dict[str, Any], experiment: Experiment) -> list[str]:
    """Version 1 knows only the hash of the whole file, so after any edit no run can be vouched for."""
    settings = experiment.settings() | {"revision": experiment.revision}
    return [name for name in stored if stored[name] != settings.get(name)]


def _searches_as_in_version_1(task: Task) -> bool:
    optimizer = task.optimizer
    if not isinstance(optimizer, BuiltIn) or optimizer.name in ("RS-4", "RS-5"):
        return True
    return optimizer.name != "CMA-ES" and not task.problem.bounded and task.problem.unit == 1


def check_manifest(manifest: dict[str, Any], experiment: Experiment, folder: Folder) -> None:
    """A finished experiment can gain optimisers, or have some mended. Any other change is refused."""
    stored = manifest["settings"]
    if manifest["version"] == 1:
        _refuse(folder.manifest, _differences_from_version_1(stored, experiment))
        return
    settings = experiment.settings()
    allowed = {"code_of_algorithms"}
    if set(stored["algorithms"]) <= set(settings["algorithms"]):
        allowed.add("algorithms")
    differences = [name for name in settings if name not in allowed and stored.get(name) != settings[name]]
    _refuse(folder.manifest, differences)


def is_up_to_date(manifest: dict[str, Any], experiment: Experiment, folder: Folder) -> bool:
    """Whether a result that passed :func:`check_manifest` needs no more runs."""
    if manifest["version"] > 1:
        return manifest["settings"] == experiment.settings()
    if flawed := [task.algorithm for task in experiment.tasks() if not _searches_as_in_version_1(task)]:
        warn(
            f"{folder.result} is from an earlier release: {_MENDED}. That concerns the runs of "
            f"{_count_by_algorithm(flawed)}; choose another output folder to make them anew"
        )
    return True


def mended_algorithms(manifest: dict[str, Any], experiment: Experiment) -> list[str]:
    """Those whose code is no longer what made the finished result."""
    codes = experiment.settings()["code_of_algorithms"]
    stored = manifest["settings"].get("code_of_algorithms", {})
    return [name for name in stored if stored[name] != codes[name]]


def open_for(journal: Journal, experiment: Experiment, folder: Folder) -> None:
    """Make a journal the experiment's, or refuse one of other settings."""
    old_codes = {}
    if journal.settings and journal.version == 1:
        _refuse(folder.journal, _differences_from_version_1(journal.settings, experiment))
        old_codes = _codes_for_version_1(journal, experiment, folder)
    elif journal.settings:
        _refuse(folder.journal, _differences_from_journal(journal.settings, experiment.settings()))
    journal.begin(experiment.settings(), old_codes)


def _differences_from_journal(stored: dict[str, Any], settings: dict[str, Any]) -> list[str]:
    """Optimisers and problems may come and go: dropping one is a way to mend an experiment."""
    differences = [name for name in ("seed", "thin", "revision") if stored[name] != settings[name]]
    if any(settings["budgets"].get(d, budget) != budget for d, budget in stored["budgets"].items()):
        differences.append("budgets")
    return differences


def _codes_for_version_1(journal: Journal, experiment: Experiment, folder: Folder) -> dict[str, str]:
    """Vouch for the old runs, but for those of built-in optimisers that have been mended since."""
    keys = journal.keys()
    made = [task for task in experiment.tasks() if task.key in keys]
    if flawed := [task.algorithm for task in made if not _searches_as_in_version_1(task)]:
        copy = folder.spare_name(folder.journal)
        journal.copy_to(copy)
        warn(
            f"{folder.journal} is from an earlier release: {_MENDED}. The runs of "
            f"{_count_by_algorithm(flawed)} are made again; the journal as it was is kept as {copy}"
        )
    return {task.key: task.code for task in made if _searches_as_in_version_1(task)}


def adopt(journal: Journal, runs: Runs, tasks: list[Task], mended: list[str]) -> None:
    """Put the runs of a finished result back into the journal, but for those of mended optimisers."""
    codes = {task.key: task.code for task in tasks}
    seed = tasks[0].experiment_seed
    present = journal.keys()
    entries = []
    for run in runs:
        key = json.dumps(
            [seed, run.algorithm, run.suite, run.function, run.dimension, run.instance, run.repetition]
        )
        if run.algorithm in mended or key in present or key not in codes:
            continue
        point = None if run.best_point is None else np.asarray(run.best_point)
        trace = (np.asarray(run.times), np.asarray(run.values))
        outcome = Outcome(*trace, run.evaluations or 0, point, run.outside, run.undefined)
        entries.append((key, Entry(codes[key], outcome)))
    journal.add(entries)


def still_valid(journal: Journal, tasks: list[Task]) -> dict[str, Outcome]:
    """The journal's runs that today's code would make, by key."""
    entries = journal.entries()
    valid = {}
    outdated = []
    for task in tasks:
        entry = entries.get(task.key)
        if entry and entry.code == task.code:
            valid[task.key] = entry.outcome
        elif entry and entry.code:
            outdated.append(task.algorithm)
    if outdated:
        warn(
            f"the optimiser or the problem has changed since these runs were made, so they are made again: "
            f"{_count_by_algorithm(outdated)}"
        )
    return valid


def keep_dropped_runs(journal: Journal, tasks: list[Task], folder: Folder) -> None:
    """Before the journal goes, save it if it has runs that the result will not."""
    dropped = journal.keys() - {task.key for task in tasks}
    if dropped:
        copy = folder.spare_name(folder.journal)
        journal.copy_to(copy)
        warn(f"{len(dropped):,} finished runs are no longer part of the experiment; they are kept in {copy}")
