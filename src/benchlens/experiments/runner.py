"""Run an experiment to its end, from wherever it last stopped."""

import errno
import sqlite3
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import filelock
import loky
from tqdm import tqdm

from benchlens.core import store
from benchlens.core.errors import BenchlensError, InputError
from benchlens.core.files import StrPath
from benchlens.core.runs import Runs
from benchlens.experiments import notices, resuming, workers
from benchlens.experiments.cluster import on_cluster
from benchlens.experiments.design import Experiment, Script
from benchlens.experiments.folder import Folder
from benchlens.experiments.journal import Entry, Journal, remove_journal
from benchlens.experiments.optimizers import require_libraries
from benchlens.experiments.plan import Plan, make_plan
from benchlens.experiments.task import Failure, Outcome, Task

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

Maker = Callable[[list[Task]], workers.Finished]


class StorageError(BenchlensError, OSError):
    """The output folder cannot take what the experiment writes."""


def run_experiment(
    experiment: Experiment,
    output: StrPath = "results",
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
    wait: float = 30,
) -> Runs:
    """Make the runs that are missing or outdated, and write ``NAME.parquet`` and ``NAME.manifest.json``.

    Finished runs go to a journal in ``output`` at once, so the same call resumes after a kill. The
    result does not depend on interruptions, or on where and in what order the runs were made.

    Parameters
    ----------
    experiment
        What to run.
    output
        The folder of the results.
    jobs
        Processes on this machine; by default one a core. With 1 the runs are made in this process.
    scheduler
        The address of a Dask scheduler, to use instead.
    progress
        Whether to show a progress bar.
    wait
        The seconds to wait for a cluster that has no workers.

    Returns
    -------
    Runs
        All the runs. A ``DataWarning`` names any evaluations that did not count.

    Raises
    ------
    FailedRunsError
        If some runs failed, once all the others have finished.
    """
    make = _choose_maker(experiment, jobs, scheduler, wait)
    plan = make_plan(experiment)
    folder = Folder(Path(output), plan)
    try:
        folder.path.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(folder.lock, timeout=0):
            runs = _bring_up_to_date(plan, folder, make, progress)
    except filelock.Timeout:
        raise InputError(f"experiment {experiment.name} is already running in {folder.path}") from None
    except (OSError, sqlite3.OperationalError) as error:
        if isinstance(error, OSError) and error.errno not in _NO_ROOM:
            raise
        raise StorageError(
            f"cannot write to {folder.path}: the disk is full, or refuses the write ({error}). The finished "
            "runs are kept; free some space or move the folder, and run this again"
        ) from error
    notices.warn_of_discarded(runs)
    return runs


def _choose_maker(experiment: Experiment, jobs: int | None, scheduler: str | None, wait: float) -> Maker:
    if jobs is not None and scheduler is not None:
        raise InputError("give either a number of jobs or a scheduler, not both")
    if jobs is not None and jobs < 1:
        raise InputError(f"the number of jobs must be at least 1, not {jobs}")
    if not wait >= 0:
        raise InputError(f"the wait for workers must be 0 seconds or more, not {wait}")
    if scheduler:
        return partial(on_cluster, address=scheduler, patience=wait, script=experiment.script)
    return partial(_locally, jobs=jobs or loky.cpu_count(), script=experiment.script)


def _locally(tasks: list[Task], jobs: int, script: Script | None) -> workers.Finished:
    require_libraries(task.optimizer for task in tasks)  # now, and not after hours of other runs
    return workers.in_this_process(tasks) if jobs == 1 else workers.in_workers(tasks, jobs, script)


def _bring_up_to_date(plan: Plan, folder: Folder, make: Maker, progress: bool) -> Runs:
    earlier = None
    mended = []
    if manifest := folder.read_manifest():
        resuming.check_manifest(manifest, plan, folder)
        earlier = folder.read_result(manifest)
        if earlier and resuming.is_up_to_date(manifest, plan, folder):
            folder.write_description(earlier, manifest)  # the manifest keeps the versions that made the runs
            _remove_finished_journal(plan, folder)
            return earlier
        mended = resuming.mended_algorithms(manifest, plan)

    tasks = plan.tasks
    with closing(Journal(folder.journal)) as journal:
        resuming.open_for(journal, plan, folder)
        if earlier and mended:
            resuming.warn_of_mended(mended, folder)
        if earlier:
            resuming.adopt(journal, earlier, tasks, mended)
        outcomes = resuming.still_valid(journal, tasks)
        with tqdm(
            total=len(tasks),
            initial=len(outcomes),
            desc=plan.experiment.name,
            unit="run",
            disable=not progress,
        ) as bar:
            failures = _make_missing(tasks, outcomes, journal, make, bar)
        finished = [task.record(outcomes[task.key]) for task in tasks if task.key in outcomes]
        if failures:
            raise _leave_unfinished(Runs(finished) if finished else None, failures, folder)
        resuming.keep_dropped_runs(journal, tasks, folder)

    runs = Runs(finished)
    if earlier and mended:
        folder.keep_old_result()
    folder.write_result(runs)
    remove_journal(folder.journal)
    return runs


def _remove_finished_journal(plan: Plan, folder: Folder) -> None:
    """A kill after the manifest leaves a journal behind, and so does an addition that was taken back."""
    if folder.journal.exists():
        with closing(Journal(folder.journal)) as journal:
            resuming.keep_dropped_runs(journal, plan.tasks, folder)
        remove_journal(folder.journal)
    folder.partial.unlink(missing_ok=True)


def _make_missing(
    tasks: list[Task], outcomes: dict[str, Outcome], journal: Journal, make: Maker, bar: tqdm
) -> list[tuple[Task, Failure]]:
    """Add to ``outcomes`` and to the journal, and return the failures in the order of the tasks."""
    missing = [task for task in tasks if task.key not in outcomes]
    if not missing:
        return []
    failures = {}
    with closing(make(missing)) as results:
        for task, result in results:
            if isinstance(result, Failure):
                failures[task] = result
            else:
                journal.add([(task.key, Entry(task.code, result))])
                outcomes[task.key] = result
            bar.update()
    return [(task, failures[task]) for task in missing if task in failures]


def _leave_unfinished(
    runs: Runs | None, failures: list[tuple[Task, Failure]], folder: Folder
) -> notices.FailedRunsError:
    """The finished runs are no fair sample of the experiment, so they do not get its result's name."""
    if runs:
        store.save_runs(runs, folder.partial)
    else:
        folder.partial.unlink(missing_ok=True)
    return notices.failed_runs(failures, runs, folder.partial)
