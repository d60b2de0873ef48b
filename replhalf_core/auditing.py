"""`audit`: does your own learner give two labs the same model?"""

import textwrap
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from itertools import islice
from numbers import Integral
from typing import TYPE_CHECKING, Any

import pandas as pd

from replhalf_core.measurement.audit.count import Figures, count_size
from replhalf_core.measurement.audit.models import fit_of
from replhalf_core.measurement.audit.sources import TEST_ROWS, source_of
from replhalf_core.measurement.settings import PAIRS, SETTINGS, Setting
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.formatting import counted, percent

if TYPE_CHECKING:
    import plotly.graph_objects as go

_ROWS = Setting("rows", int, "Rows", "How many rows each lab has.", 1, 10**8)
_MOST_SIZES = 100
_MEANINGS = {
    "weights": "Identical means exactly equal weights.",
    "scores": f"Identical means exactly equal scores on every test row (up to {TEST_ROWS:,} a "
    "pair). Models that differ only where no test row fell count as identical.",
    "predictions": "This model gives no scores, so only its predictions were compared. Different "
    "models often predict alike, so the share that is truly identical may be far lower.",
}


@dataclass(frozen=True, repr=False)
class AuditReport(Figures):
    """What `audit` counted. Its own figures are those of the largest size."""

    sizes: tuple[Figures, ...]
    #: What must be said beside the figures, if the labs drew on one table.
    caveat: str | None

    @property
    def table(self) -> pd.DataFrame:
        """One row for each size."""
        return pd.DataFrame(map(asdict, self.sizes))

    def plot(self) -> "go.Figure":
        """Agreement and error against the size, with their 95% intervals."""
        from replhalf_core.player.audit_chart import audit_chart  # Plotly is slow to load.

        return audit_chart(self.sizes, self.caveat)

    def __repr__(self) -> str:
        lines = [
            f"With {counted(each.rows, 'row')} a lab, {percent(each.agreement)} of "
            f"{counted(each.pairs, 'pair')} got identical models (95% interval "
            f"{each.agreement_low:.1%} to {each.agreement_high:.1%}).\n"
            f"  The error was {percent(each.error)}, and two labs differed on "
            f"{percent(each.differing_predictions)} of predictions."
            for each in self.sizes
        ]
        notes = filter(None, (_MEANINGS[self.compared], self.caveat))
        return "\n".join([*lines, *(textwrap.fill(note, 100) for note in notes)])


def audit(
    learner: Any,
    sample: Any,
    *,
    rows: int | Iterable[int],
    pairs: int | None = None,
    seed: int = 0,
    n_jobs: int | None = None,
) -> AuditReport:
    """Count how often two labs, with different rows and a shared seed, get the identical model.

    `learner` is a scikit-learn classifier or pipeline, in which every `random_state` gets the
    shared seed, or a function `(X, y, seed)` that returns a fitted model or a weight vector whose
    positive side is the second class.

    `sample` is a function `(rows, seed)` that returns `X, y`; or `(X, y)`, which is dealt so that
    two labs and their test share no row; or `Settings`, for our own data.

    `rows` is each lab's size, or a list of sizes. Without `pairs`, each is counted until its
    interval is within ±0.02, or for 2,000 pairs. `n_jobs` is joblib's, and changes no result.
    """
    sizes, pairs, seed = _sizes(rows), PAIRS.checked(pairs), SETTINGS["seed"].checked(seed)
    if n_jobs is not None and not (isinstance(n_jobs, Integral) and n_jobs):
        raise InputError(f"n_jobs is {n_jobs!r}. Give a number of workers, or -1 for every core.")
    fit, source = fit_of(learner), source_of(sample, seed)
    for size in reversed(sizes):
        source.check(size)
    figures = []
    for size in sizes:
        figures.append(count_size(fit, source, size, seed, pairs, n_jobs))
    return AuditReport(**asdict(figures[-1]), sizes=tuple(figures), caveat=source.caveat or None)


def _sizes(rows: object) -> list[int]:
    listed = rows if isinstance(rows, Iterable) and not isinstance(rows, str) else [rows]
    sizes = [_ROWS.checked(each) for each in islice(listed, _MOST_SIZES + 1)]
    if not 1 <= len(sizes) <= _MOST_SIZES:
        raise InputError(f"rows must list from 1 to {_MOST_SIZES} sizes, such as [500, 2000].")
    return sorted(set(sizes))
