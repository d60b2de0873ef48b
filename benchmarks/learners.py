"""Every learner on the same problems: the samples and the time it needs to keep the promise.

Run `python -m benchmarks.learners`. It counts exactly as the Compare page does. All but the last
column is seeded, and so repeats.
"""

from threadpoolctl import threadpool_limits

from benchmarks.harness import print_table
from replhalf_core.features.compare.computing.entries import ENTRIES, with_rounding
from replhalf_core.features.compare.computing.search import search_sizes
from replhalf_core.measurement.settings import Settings
from replhalf_core.runtime.formatting import short_time
from replhalf_core.runtime.workers import no_tick

BUDGET = 1_000_000
PROBLEMS = {
    "lopsided, d = 4, τ = 0.6, ρ = 0.2": Settings(d=4, tau=0.6, rho=0.2),
    "lopsided, d = 50, τ = 0.4, ρ = 0.1": Settings(),
    "near-margin, d = 8, τ = 0.35, ρ = 0.1": Settings(data="near-margin", d=8, tau=0.35),
}
COMPARED = list(ENTRIES.values())
COMPARED.insert(1, with_rounding("svm", "box"))
HEADER = ["Problem", "Learner", "Enough samples", "Agreement", "Mean error", "Within ε", "Time"]


def cells(result):
    """The count at the size that was enough, or else at the largest size that was missed."""
    count = result.decisive
    if count is None:
        return [result.samples_in_words, "–", "–", "–", "–"]
    agreement = count.agreement
    return [
        result.samples_in_words,
        f"{agreement.value:.2f} ({agreement.low:.2f} to {agreement.high:.2f})",
        f"{count.error.value:.3f}",
        f"{count.share_within_eps.value:.1%}",
        short_time(result.timing.median) if result.timing else "–",
    ]


def rows():
    for problem, settings in PROBLEMS.items():
        for number, entry in enumerate(COMPARED):
            *_, result = search_sizes(entry, settings, BUDGET, no_tick)
            learner, rounding = entry.learner, entry.rounding
            name = f"`{learner}`" if rounding == Settings.rounding else f"`{learner}`, {rounding}"
            yield ["" if number else problem, name, *cells(result)]


if __name__ == "__main__":
    with threadpool_limits(1):
        print_table(HEADER, rows())
