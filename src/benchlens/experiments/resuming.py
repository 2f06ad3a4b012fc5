"""Which earlier runs still belong to an experiment. Runs of other settings or code are never mixed in."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from benchlens.core.errors import InputError, listing
from benchlens.core.runs import Runs
from benchlens.experiments.folder import Folder
from benchlens.experiments.journal import Entry, Journal
from benchlens.experiments.notices import warn
from benchlens.experiments.optimizers.builtin import BuiltIn
from benchlens.experiments.plan import Plan
from benchlens.experiments.task import Outcome, Task

_MENDED = (
    "its CMA-ES restarted from one point, and its optimisers kept neither to a problem's box nor its scale"
)


def _refuse_any(path: Path, differences: list[str]) -> None:
    if differences:
        named = dict.fromkeys(name.removesuffix("_sha256") for name in differences)
        raise InputError(
            f"{path} belongs to an experiment that differs in {', '.join(named)}; "
            "choose another output folder, or move that experiment's files away"
        )


def _count_by_algorithm(algorithms: Iterable[str]) -> str:
    return listing(f"{name} ({runs:,})" for name, runs in Counter(algorithms).items())


def _differences_from_version_1(stored: dict[str, Any], plan: Plan) -> list[str]:
    """Version 1 knows only the hash of the whole file, so after any edit no run can be vouched for."""
    settings = plan.settings | {"revision": plan.experiment.revision}
    return [name for name in stored if stored[name] != settings.get(name)]


def _searches_as_in_version_1(task: Task) -> bool:
    optimizer = task.optimizer
    if not isinstance(optimizer, BuiltIn) or optimizer.name in ("RS-4", "RS-5"):
        return True
    return optimizer.name != "CMA-ES" and not task.problem.bounded and task.problem.unit == 1


def check_manifest(manifest: dict[str, Any], plan: Plan, folder: Folder) -> None:
    """A finished experiment can gain optimisers, or have its code mended. Any other change is refused."""
    stored = manifest["settings"]
    if manifest["version"] == 1:
        _refuse_any(folder.manifest, _differences_from_version_1(stored, plan))
        return
    settings = plan.settings
    allowed = {"code_of_algorithms", "code_of_problems"}
    if set(stored["algorithms"]) <= set(settings["algorithms"]):
        allowed.add("algorithms")
    differences = [name for name in settings if name not in allowed and stored.get(name) != settings[name]]
    _refuse_any(folder.manifest, differences)


def is_up_to_date(manifest: dict[str, Any], plan: Plan, folder: Folder) -> bool:
    """Whether a result that passed :func:`check_manifest` needs no more runs."""
    if manifest["version"] > 1:
        return manifest["settings"] == plan.settings
    if flawed := [task.algorithm for task in plan.tasks if not _searches_as_in_version_1(task)]:
        warn(
            f"{folder.result} is from an earlier release: {_MENDED}. That concerns the runs of "
            f"{_count_by_algorithm(flawed)}; choose another output folder to make them anew"
        )
    return True


def mended_algorithms(manifest: dict[str, Any], plan: Plan) -> list[str]:
    """Those whose runs in the finished result were made by other code, of theirs or of a problem."""
    codes = plan.settings["code_of_algorithms"]
    stored = manifest["settings"].get("code_of_algorithms", {})
    if manifest["settings"].get("code_of_problems") != plan.settings["code_of_problems"]:
        return list(stored)
    return [name for name in stored if stored[name] != codes[name]]


def warn_of_mended(mended: list[str], folder: Folder) -> None:
    """Say so before the runs begin, since they may take long."""
    warn(
        f"the code or data of {listing(mended)} or of the problems has changed since {folder.result} was "
        f"written, so those runs are made again; it will be kept as {folder.spare_name(folder.result)}"
    )


def open_for(journal: Journal, plan: Plan, folder: Folder) -> None:
    """Make a journal the experiment's, or refuse one of other settings."""
    old_codes = {}
    if journal.settings and journal.version == 1:
        _refuse_any(folder.journal, _differences_from_version_1(journal.settings, plan))
        old_codes = _codes_for_version_1(journal, plan, folder)
    elif journal.settings:
        _refuse_any(folder.journal, _differences_from_journal(journal.settings, plan.settings))
    journal.begin(plan.settings, old_codes)


def _differences_from_journal(stored: dict[str, Any], settings: dict[str, Any]) -> list[str]:
    """Optimisers and problems may come and go: dropping one is a way to mend an experiment."""
    differences = [name for name in ("seed", "thin", "revision") if stored[name] != settings[name]]
    if any(settings["budgets"].get(d, budget) != budget for d, budget in stored["budgets"].items()):
        differences.append("budgets")
    return differences


def _codes_for_version_1(journal: Journal, plan: Plan, folder: Folder) -> dict[str, str]:
    """Keep the old runs, but for those of built-in optimisers that have been mended since."""
    keys = journal.keys()
    made = [task for task in plan.tasks if task.key in keys]
    caveats = []
    if flawed := [task.algorithm for task in made if not _searches_as_in_version_1(task)]:
        copy = folder.spare_name(folder.journal)
        journal.copy_to(copy)
        caveats.append(
            f"The runs of {_count_by_algorithm(flawed)} are made again, since {_MENDED}; the journal as it "
            f"was is kept as {copy}."
        )
    if unchecked := [task.algorithm for task in made if not isinstance(task.optimizer, BuiltIn)]:
        caveats.append(
            f"The runs of {_count_by_algorithm(unchecked)} are kept, though it counted points outside the "
            "box and took no note of imported modules. Choose another output folder if they left the box, "
            "call a built-in optimiser, or use a module that you have edited since."
        )
    if caveats:
        warn(" ".join([f"{folder.journal} is from an earlier release.", *caveats]))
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
            "the code of an optimiser or a problem, or a value that it uses, has changed, so these runs are "
            "made again: "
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
