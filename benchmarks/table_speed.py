"""Time and memory of reading a CSV of traces, against pandas.read_csv; and the time of a wide table.

Leave OMP_NUM_THREADS unset. Both readers use every core, and it would hold back pyarrow but not pandas.

python benchmarks/table_speed.py [--rows 500000 5000000] [--shuffle]
"""

import argparse
import resource
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from measure import in_fresh_process, seconds

STEPS = 100  # of each run
ROUNDS = 7


def write_traces(path, rows, shuffle):
    """Ten algorithms on 25 functions, with as many runs as it takes. Every step is an improvement."""
    rng = np.random.default_rng(0)
    run = np.arange(rows) // STEPS
    gains = rng.exponential(0.1, size=(rows // STEPS, STEPS))
    table = pd.DataFrame(
        {
            "algorithm": np.array([f"optimiser-{number}" for number in range(10)])[run % 10],
            "function": run // 10 % 25 + 1,
            "dimension": 10,
            "run": run // 250,
            "evaluations": rng.integers(1, 200, size=gains.shape).cumsum(axis=1).ravel(),
            "value": (100 * np.exp(-gains.cumsum(axis=1))).ravel(),
        }
    )
    if shuffle:
        table = table.sample(frac=1, random_state=0)
    table.to_csv(path, index=False)


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def measured(reader, path):
    """The seconds of one read, and how far it raised the peak memory. Imports do not count."""
    import benchlens

    function = benchlens.read if reader == "benchlens" else pd.read_csv
    before = peak_megabytes()
    start = time.perf_counter()
    function(path)
    return time.perf_counter() - start, peak_megabytes() - before


def compare(path, rows):
    results = {"pandas": [], "benchlens": []}
    for _ in range(ROUNDS):  # in turns, so that a busy machine slows both
        for reader, found in results.items():
            found.append(in_fresh_process(measured, reader, path)[0])
    pandas_time, our_time = (statistics.median(took for took, _ in found) for found in results.values())
    added = max(megabytes for _, megabytes in results["benchlens"])
    size = path.stat().st_size / 1e6
    print(
        f"{rows:>9,} rows, {size:.0f} MB: {our_time:.2f} s, {our_time / pandas_time:.1f} times pandas; "
        f"{added:.0f} MB added, {added / size:.1f} times the file"
    )


def time_wide(folder):
    import benchlens

    values = np.random.default_rng(0).random((50, 2000))
    table = pd.DataFrame(values).rename(index="A{}".format, columns="f{}".format).rename_axis("algorithm")
    for shaped in (table, table.T.rename_axis("function")):
        shaped.to_csv(folder / "wide.csv")
        took = seconds(lambda: benchlens.read(folder / "wide.csv"), ROUNDS)
        print(f"wide, {shaped.shape[0]:,} rows and {shaped.shape[1]:,} columns: {took:.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[500_000, 5_000_000])
    parser.add_argument("--shuffle", action="store_true", help="put the rows in random order")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "traces.csv"
        for rows in args.rows:
            # Linux hands a process's peak memory on to its children, so this one must stay small.
            in_fresh_process(write_traces, path, rows, args.shuffle)
            compare(path, rows)
        time_wide(Path(folder))


if __name__ == "__main__":
    main()
