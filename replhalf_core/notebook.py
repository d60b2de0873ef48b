"""One pair of labs for a notebook: every intermediate value as an array, and the player."""

import html
from functools import cached_property

import numpy as np

from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import PAIR, Settings
from replhalf_core.measurement.trace import Trace, trace_pair
from replhalf_core.mechanisms.projection import lift
from replhalf_core.mechanisms.rounding import ThresholdRounding
from replhalf_core.mechanisms.streams import numbered
from replhalf_core.runtime.arrays import Floats, Ints
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.workers import no_tick

# 400 MB.
_MOST_NUMBERS = 100_000_000


class RunArrays:
    """What one lab computed. The arrays are copies, so changing one changes no later result.

    Attributes
    ----------
    average : (d,)
        w̄, the mean of `solutions`.
    projected : (k,)
        z = A w̄.
    vertex : (k,), or one entry a block for codebook rounding
        The whole numbers that z is rounded to. Two models are identical exactly when these are.
    rounded : (k,)
        The point b that `vertex` names.
    weights : (d,)
        The model, Aᵀb scaled to length 1.
    fingerprint : str
    error : float
        On fresh test points.
    """

    def __init__(self, traced: Trace, number: int) -> None:
        run = traced.runs[number]
        self._trace, self._key = traced, traced.experiment.sample_key(traced.pair, number)
        self.average, self.projected = run.record.average.copy(), run.projected.copy()
        self.vertex, self.rounded = run.vertex.copy(), run.rounded.copy()
        self.weights, self.fingerprint, self.error = run.weights.copy(), run.fingerprint, run.error

    @cached_property
    def sample(self) -> tuple[Floats, Ints]:
        """The points (B, m, d) and their labels (B, m), which are ±1. Drawn when asked for."""
        count, m, d = self._trace.n_batches, self._trace.recipe.batch_size, self._trace.recipe.d
        _check_fits("sample", count * m * d)
        drawn = self._trace.experiment.population.labelled(numbered(self._key, count), m)
        return drawn.points.reshape(count, m, d), drawn.labels.reshape(count, m)

    @cached_property
    def solutions(self) -> Floats:
        """Every batch's unit solution, (B, d). Solved when asked for."""
        count, recipe = self._trace.n_batches, self._trace.recipe
        _check_fits("solutions", count * recipe.d)
        population = self._trace.experiment.population
        batches = population.batches(self._key, count, recipe.batch_size, no_tick)
        return np.concatenate([*batches.map(lambda chunk: recipe.solver.solve(chunk, recipe.tau))])

    def __repr__(self) -> str:
        return f"<fingerprint {self.fingerprint}, error {self.error:.4f}>"


class TraceArrays:
    """Two labs' `runs`, and the randomness that they share. In a notebook it shows as the player.

    Attributes
    ----------
    projection : (k, d)
        A, with its scale √(d/k).
    L : float, or None for codebook rounding
    offsets : (k,), or None for codebook rounding
        The grid's shift.
    thresholds : (k,), or None for foams and codebook rounding
        A coordinate is rounded up if its place within the cell is above its threshold.
    tau : float
        The margin that each batch was solved for.
    agree : bool
    """

    def __init__(self, traced: Trace) -> None:
        self._trace, recipe, rounding = traced, traced.recipe, traced.recipe.rounding
        self.runs = (RunArrays(traced, 0), RunArrays(traced, 1))
        self.agree, self.tau = traced.agree, recipe.tau
        self.projection: Floats = lift(traced.xi, np.eye(recipe.k)[np.newaxis], recipe.d)[0]
        self.L: float | None = rounding.parameters.get("L")
        self.offsets = traced.offsets if self.L else None
        self.thresholds: Floats | None = None
        if isinstance(rounding, ThresholdRounding):
            self.thresholds = rounding.thresholds(traced.xi, recipe.k)[0]

    def __repr__(self) -> str:
        models = "the same model" if self.agree else "different models"
        return f"<Pair {self._trace.pair}, with {models}: {self.runs[0]} and {self.runs[1]}>"

    def _repr_html_(self) -> str:
        # Imported here: the arrays do without the pictures.
        from replhalf_core.features.walkthrough.pictures import walkthrough_deck
        from replhalf_core.player import standalone_html

        # A frame keeps the player's keys and styles apart from the notebook's.
        page = html.escape(standalone_html(walkthrough_deck(self._trace)))
        size = "width:100%;height:620px;border:0"
        return (
            f'<iframe title="The algorithm, step by step" style="{size}" srcdoc="{page}"></iframe>'
        )


def trace(settings: Settings | None = None, pair: int = 0) -> TraceArrays:
    """Run one pair of labs, as `run_pair` does, and keep every step.

    >>> t = trace(Settings(d=10, tau=0.5))
    >>> lab = t.runs[0]
    >>> np.allclose(t.projection @ lab.solutions.mean(axis=0), lab.projected, atol=1e-5)
    True
    """
    return TraceArrays(trace_pair(prepare(settings or Settings()), PAIR.checked(pair)))


def _check_fits(name: str, numbers: int) -> None:
    if numbers > _MOST_NUMBERS:
        raise InputError(
            f"This lab's {name} would be {numbers:,} numbers, and the most is {_MOST_NUMBERS:,}. "
            "Set fewer batches, or a lower d."
        )
