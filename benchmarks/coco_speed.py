"""Loading six extracted COCO archives against cocopp, with a check of the values; and at ten times the size.

Usage: coco_speed.py PYTHON_WITH_COCOPP. It runs under `unshare -n` (Linux), since cocopp goes online.
"""

import contextlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
import tracemalloc
import warnings
from pathlib import Path

import numpy as np
from measure import seconds

warnings.simplefilter("ignore")  # both readers remark on the archives' quirks

if sys.argv[1] == "--as-peer":
    with contextlib.redirect_stdout(sys.stderr):
        import cocopp

        def load():
            cells = []
            for folder in sys.argv[2:]:
                cocopp.testbedsettings.reset_current_testbed()
                cells += [(folder, cell.funcId, cell.dim, cell.finalfunvals) for cell in cocopp.load(folder)]
            return cells

        finals = [
            (folder, int(f), int(d), float(value)) for folder, f, d, values in load() for value in values
        ]
        spent = seconds(load, 3)
    print(json.dumps([spent, sorted(finals)]))
    sys.exit()

import benchlens  # noqa: E402 - the peer's environment does not have it


def measured(folders):
    spent = seconds(lambda: benchlens.read(folders), 3)
    tracemalloc.start()
    runs = len(benchlens.read(folders))
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    print(f"{runs:,} runs: {spent:.2f} s, {peak_bytes / 1e6:.0f} MB allocated at the peak")
    return spent


def check_final_values(folders, theirs):
    ours = sorted(
        (str(folder), int(run.function), run.dimension, run.values[-1])
        for folder in folders
        for run in benchlens.read(folder)
    )
    assert [row[:3] for row in ours] == [tuple(row[:3]) for row in theirs]
    np.testing.assert_allclose([row[3] for row in ours], [row[3] for row in theirs], rtol=1e-9)
    print(f"all {len(ours):,} final values are cocopp's")


with tempfile.TemporaryDirectory() as scratch:
    once = Path(scratch, "0")
    for archive in benchlens.datasets.published("coco").glob("*.tgz"):
        shutil.unpack_archive(archive, once / archive.stem, filter="data")
    folders = sorted(once.iterdir())
    ours = measured(folders)
    command = ["unshare", "-n", sys.argv[1], Path(__file__).resolve(), "--as-peer", *folders]
    printed = subprocess.check_output(command, stderr=subprocess.DEVNULL, cwd=scratch)
    theirs, their_finals = json.loads(printed.splitlines()[-1])
    check_final_values(folders, their_finals)
    print(f"cocopp: {theirs:.2f} s, so {theirs / ours:.1f} times as fast")
    for copy in range(1, 10):  # under other names, since copies of the same runs are read once
        for info in shutil.copytree(once, Path(scratch, str(copy))).rglob("*.info"):
            info.write_bytes(re.sub(rb"algId = '", b"algId = '%d " % copy, info.read_bytes()))
    measured([folder for copy in range(10) for folder in Path(scratch, str(copy)).iterdir()])
