"""A whole run, and the home page's count, in this checkout and in an earlier one.

    python -m benchmarks.counts [--against COMMIT_OR_FOLDER] [--limit SECONDS] [--cpu] [--runs-only]

The count is the page's own job, with no browser. Each figure comes from a new process, and the two
checkouts take turns. On a busy machine, --cpu gives processor time in place of the wait.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SETTINGS = [{}, {"tau": 0.2}, {"rho": 0.02}, {"d": 1000}]
HERE = Path(__file__).resolve().parents[1]


def measure(changes, limit, clock):
    """It runs under either checkout, so it uses only what both have."""
    from threadpoolctl import threadpool_limits

    from replhalf_core import Settings
    from replhalf_core.features.walkthrough.computing.home_run import home_run
    from replhalf_core.measurement.experiment import prepare
    from replhalf_core.runtime.workers import no_tick, on_pool

    threadpool_limits(1, "blas")
    list(home_run(Settings(d=5, tau=0.6, rho=0.3), 0, False, tick=no_tick))  # Loads the kernels.
    settings = Settings(**changes)
    if not limit:
        experiment, seconds = prepare(settings), []
        for pair in range(9):
            started = time.process_time()
            on_pool(lambda pair=pair: experiment.models(pair, 0, 1, no_tick))
            seconds.append(time.process_time() - started)
        return {"one run, processor time": min(seconds)}
    marks, started = {"to ±3 points": None, "to a ✓": None}, clock()
    for parts in home_run(settings, None, False, tick=no_tick):
        waited, counts = clock() - started, parts.get("count", {}).get("counts", {})
        for own in (each for each in counts.values() if "verdicts" in each):
            if max(own["agreement"] - own["low"], own["high"] - own["agreement"]) <= 0.03:
                marks["to ±3 points"] = marks["to ±3 points"] or waited
            if "kept" in own["verdicts"]:
                return marks | {"to a ✓": waited}
        if waited > limit:
            break
    return marks


def measured_in(folder, caches, *arguments):
    command = [sys.executable, "-P", __file__, json.dumps(arguments)]
    env = {"PYTHONPATH": str(folder), "NUMBA_CACHE_DIR": str(caches)}
    return json.loads(subprocess.check_output(command, env=os.environ | env))


def main():
    from benchmarks.harness import print_table
    from benchmarks.waits import checkout

    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--against", default="00e7f7e", help="A commit, or a checkout's folder.")
    parser.add_argument("--limit", type=float, default=90, help="Seconds for each count.")
    parser.add_argument("--cpu", action="store_true")
    parser.add_argument("--runs-only", action="store_true")
    arguments, table = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as temporary:
        caches = os.environ.get("NUMBA_CACHE_DIR", temporary)
        folders = checkout(arguments.against, Path(temporary) / "checkout"), HERE
        for limit in [0] if arguments.runs_only else [0, arguments.limit]:
            for changes in SETTINGS:
                then, now = (
                    measured_in(each, caches, changes, limit, arguments.cpu) for each in folders
                )
                name = ", ".join(f"{name} = {value}" for name, value in changes.items())
                for what in then:
                    both = then[what], now[what]
                    shown = [f"{each:.3g} s" if each else "none" for each in both]
                    ratio = f"{both[1] / both[0]:.2f}" if all(both) else ""
                    table.append([name or "the default", what, *shown, ratio])
                    print(*table[-1], file=sys.stderr, flush=True)
    print_table(["setting", "", arguments.against, "now", "ratio"], table)


if __name__ == "__main__":
    if __package__:
        main()
    else:
        changes, limit, cpu = json.loads(sys.argv[1])
        print(json.dumps(measure(changes, limit, time.process_time if cpu else time.perf_counter)))
