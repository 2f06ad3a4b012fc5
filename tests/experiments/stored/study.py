"""The experiment behind the files in this folder. Its hash is stored in them, so never edit it."""

import os
import signal
from pathlib import Path

from benchlens.experiments import OPTIMIZERS, Experiment, Problem, bbob_problem


def guess(objective, rng):
    log = Path(os.environ["STARTS"])
    with log.open("a") as file:
        file.write("x")
    if log.stat().st_size == int(os.environ.get("KILL_AT", 0)):
        os.kill(os.getpid(), signal.SIGKILL)
    while True:
        objective(rng.uniform(objective.lower, objective.upper))


problems = [bbob_problem(1, 1, 2), Problem("corner", lambda x: ((x - 2) ** 2).sum(), [0, 0], [1, 1])]
optimizers = {"Nelder-Mead": OPTIMIZERS["Nelder-Mead"], "guess": guess}
experiment = Experiment("study", optimizers, problems, budget=60, repetitions=4, seed=7)
