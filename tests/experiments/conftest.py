"""Small experiments in files, as users write them, whose optimisers note each start."""

import subprocess
import sys
import textwrap
import time
from collections import Counter
from importlib.util import find_spec

import pytest

from benchlens.experiments import FIELD, Experiment, load_experiment, run_experiment

HEAD = """
import os, sys, time
import numpy as np
from benchlens.experiments import Experiment, Problem

def note(name):
    with open({log!r}, "a") as file:
        file.write(f"{{name}} {{os.getpid()}}\\n")

def wander(objective, rng):
    while True:
        objective(rng.uniform(objective.lower, objective.upper))

def sound(objective, rng):
    note("sound")
    wander(objective, rng)

problems = [Problem("bowl", lambda x: x @ x, [-1, -1], [1, 1])]
"""
FOOT = """
experiment = Experiment("own", {optimizers}, problems, budget=20, repetitions={repetitions}, seed=3)
"""


class Study:
    def __init__(self, folder):
        self.file = folder / "own.py"
        self.output = folder / "out"
        self.result = self.output / "own.parquet"
        self.log = folder / "starts"
        self.log.touch()
        self.processes = []

    def write(self, code="", optimizers='{"sound": sound, "mine": mine}', repetitions=10):
        foot = FOOT.format(optimizers=optimizers, repetitions=repetitions)
        self.file.write_text(HEAD.format(log=str(self.log)) + textwrap.dedent(code) + foot)

    def run(self, output=None, **options):
        options = options or {"jobs": 1}
        return run_experiment(
            load_experiment(str(self.file)), output or self.output, progress=False, **options
        )

    def undisturbed(self):
        return self.run(self.output.with_name("calm"), jobs=1)

    def notes(self):
        return [line.split() for line in self.log.read_text().splitlines()]

    def take_starts(self):
        """The starts of each optimiser since this was last asked."""
        starts = Counter(name for name, _ in self.notes())
        self.log.write_text("")
        return starts

    def launch(self, *options, **popen):
        command = [sys.executable, "-m", "benchlens", "run", self.file, "-o", self.output, *options]
        self.processes.append(subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **popen))
        return self.processes[-1]

    def wait_for_starts(self, count):
        while len(self.notes()) < count:
            assert self.processes[-1].poll() is None, self.processes[-1].stderr.read()
            time.sleep(0.005)


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))  # loading a file adds its folder
    study = Study(tmp_path)
    yield study
    for process in study.processes:
        process.kill()
        process.wait()
        process.stderr.close()


@pytest.fixture
def run_once(tmp_path_factory):
    """One run of an optimiser on a problem."""

    def run(optimizer, problem, budget):
        experiment = Experiment("e", {"mine": optimizer}, [problem], budget=budget)
        [made] = run_experiment(experiment, tmp_path_factory.mktemp("run"), jobs=1, progress=False)
        return made

    return run


@pytest.fixture(params=FIELD)
def built_in(request):
    optimizer = FIELD[request.param]
    if not find_spec(optimizer.library):
        pytest.skip(f"{optimizer.library} has no build for this Python or platform")
    return optimizer
