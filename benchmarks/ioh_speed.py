"""Loading logs of ioh's own logger against IOHinspector: many short runs, and few that log every evaluation.

Usage: ioh_speed.py PYTHON_WITH_IOHINSPECTOR
"""

import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
from measure import seconds

warnings.simplefilter("ignore")  # the search leaves the box, which benchlens remarks on

if sys.argv[1] == "--as-peer":
    import iohinspector

    def load():
        manager = iohinspector.DataManager()
        manager.add_folder(sys.argv[2])
        return manager.load(monotonic=True, include_meta_data=True)

    print(load()["data_id"].n_unique(), seconds(load, 3))
    sys.exit()

import ioh  # noqa: E402 - the peer's environment has neither

import benchlens  # noqa: E402


def write_logs(folder, algorithms, dimensions, instances, budget, trigger):
    """A (1+1) search with a step of its own for each algorithm, on all of BBOB."""
    rng = np.random.default_rng(0)
    for algorithm in range(algorithms):
        name = f"search{algorithm}"
        logger = ioh.logger.Analyzer([trigger], root=str(folder), folder_name=name, algorithm_name=name)
        for problem in ioh.suite.BBOB(list(range(1, 25)), list(range(1, instances + 1)), dimensions):
            problem.attach_logger(logger)
            search(problem, rng, step=2.0**-algorithm, budget=budget)
            problem.reset()
            problem.detach_logger()
        logger.close()


def search(problem, rng, step, budget):
    x = rng.uniform(-4, 4, problem.meta_data.n_variables)
    best = problem(x)
    for move in rng.normal(size=(budget - 1, len(x))):
        y = x + step * move
        value = problem(y)
        if value < best:
            x, best, step = y, value, step * 1.5
        else:
            step *= 0.9


def compare(title, *design):
    with tempfile.TemporaryDirectory() as scratch:
        write_logs(scratch, *design)
        megabytes = sum(file.stat().st_size for file in Path(scratch).rglob("*.*")) / 1e6
        runs = len(benchlens.read(scratch))
        ours = seconds(lambda: benchlens.read(scratch), 3)
        printed = subprocess.check_output([sys.argv[1], Path(__file__).resolve(), "--as-peer", scratch])
    their_runs, theirs = map(float, printed.split()[-2:])
    assert their_runs == runs
    print(
        f"{title}, {runs:,} runs in {megabytes:.0f} MB: {ours:.2f} s; "
        f"IOHinspector: {theirs:.2f} s, so {theirs / ours:.1f} times as fast"
    )


compare("improvements", 5, [2, 5, 10], 15, 300, ioh.logger.trigger.ON_IMPROVEMENT)
compare("every evaluation", 2, [5], 5, 10_000, ioh.logger.trigger.ALWAYS)
