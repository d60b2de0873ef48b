"""The puzzle and the hard questions: what is counted, and how long each takes from a cold cache."""

import time

from threadpoolctl import threadpool_limits

from benchmarks.harness import print_table
from replhalf_core.features.lesson.pictures import CHAPTERS, passage
from replhalf_core.features.puzzle.computing.doctoring import COUNTED_ROUNDS, count_rounds
from replhalf_core.features.puzzle.pictures import puzzle_record
from replhalf_core.runtime.cache import clear_caches
from replhalf_core.runtime.workers import no_tick


def seconds_of(work, *arguments, **options):
    started = time.perf_counter()
    work(*arguments, **options)
    return f"{time.perf_counter() - started:.2f}"


if __name__ == "__main__":
    threadpool_limits(1, "blas")  # As in the app and the commands.
    print_table(
        ["the sneaker", "test", f"cheats caught of {COUNTED_ROUNDS}", "honest accused", "error"],
        [
            [sneaker, test, each.cheats_caught, f"{each.honest_accused:.1%}", f"{each.error:.2%}"]
            for sneaker, is_typical in (("near the boundary", False), ("typical", True))
            for test, each in zip(
                ("angle", "match"), count_rounds(no_tick, is_typical), strict=True
            )
        ],
    )
    clear_caches()
    rows = [
        ["the puzzle's picture", seconds_of(puzzle_record, is_counted=False), ""],
        ["its counts", seconds_of(puzzle_record), ""],
        *(
            [id, seconds_of(passage, 9, id), passage(9, id).figure.numbers]
            for id in CHAPTERS[9].texts
        ),
    ]
    print_table(["", "seconds", "numbers"], rows)
