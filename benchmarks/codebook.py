"""Is codebook rounding as live as the paper's, and is its memory bounded?"""

import time
import tracemalloc

from threadpoolctl import threadpool_limits

from benchmarks.harness import print_table
from replhalf_core import Settings, measure
from replhalf_core.measurement.count import count_agreement
from replhalf_core.measurement.experiment import prepare
from replhalf_core.runtime.cache import clear_caches


def seconds_to_a_verdict(rounding):
    clear_caches()
    started = time.perf_counter()
    count_agreement(prepare(Settings(rounding=rounding)), needs_verdict=False)
    return time.perf_counter() - started


def peak_megabytes(settings):
    clear_caches()
    tracemalloc.start()
    measure(settings, pairs=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main():
    names = ("alon-klartag", "codebook")
    rounds = [[seconds_to_a_verdict(name) for name in names] for _ in range(5)]
    best = [min(times) for times in zip(*rounds, strict=True)]
    peaks = [peak_megabytes(Settings(d=1000, rounding=name)) for name in names]
    rows = zip(names, best, peaks, strict=True)
    print_table(
        ["rounding", "plan and count to ±0.02, at the default", "peak memory at d = 1,000"],
        [(name, f"{seconds:.2f} s", f"{peak:.0f} MB") for name, seconds, peak in rows],
    )
    print(f"\nCodebook rounding takes {best[1] / best[0]:.2f} of the time. The target is 1.")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
