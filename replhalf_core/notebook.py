"""One pair of labs for a notebook: every intermediate value as an array, and the scene."""

import html
from functools import cached_property

import numpy as np

from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.settings import PAIR, Settings
from replhalf_core.mechanisms.projection import lift
from replhalf_core.mechanisms.rounding import GridRounding, ThresholdRounding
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

    def __init__(self, experiment: Experiment, pair: int, run: int) -> None:
        self._plan, self._key = experiment.averaging, experiment.sample_key(pair, run)
        self._population = experiment.lab_population(pair, run)
        self.average: Floats = experiment.summary(pair, run, no_tick).copy()
        decision = self._plan.steps.decide(self.average, experiment.xi(pair, run=run))
        self.projected, self.vertex = decision.projected[0].copy(), decision.vertex[0].copy()
        self.rounded, self.weights = decision.rounded[0].copy(), decision.weights[0]
        self.fingerprint = experiment.fingerprint(self.vertex, pair, run)
        self.error = float(experiment.errors(decision.weights, pair, run)[0])

    @cached_property
    def sample(self) -> tuple[Floats, Ints]:
        """The points (B, m, d) and their labels (B, m), which are ±1. Drawn when asked for."""
        count, m, d = self._plan.n_batches, self._plan.recipe.batch_size, self._plan.recipe.d
        _check_fits("sample", count * m * d)
        drawn = self._population.labelled(numbered(self._key, count), m)
        return drawn.points.reshape(count, m, d), drawn.labels.reshape(count, m)

    @cached_property
    def solutions(self) -> Floats:
        """Every batch's unit solution, (B, d), solved when asked for. Without batches, one row."""
        if self._plan.without == "batches":
            return self.average[np.newaxis].copy()
        count, recipe = self._plan.n_batches, self._plan.recipe
        _check_fits("solutions", count * recipe.d)
        batches = self._population.batches(self._key, count, recipe.batch_size, no_tick)
        return np.concatenate([*batches.map(lambda chunk: recipe.solver.solve(chunk, recipe.tau))])

    def __repr__(self) -> str:
        return f"<fingerprint {self.fingerprint}, error {self.error:.4f}>"


class TraceArrays:
    """Two labs' `runs`, and the randomness that they share. In a notebook it shows as the scene.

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

    def __init__(self, experiment: Experiment, pair: int) -> None:
        self._experiment, self._pair, xi = experiment, pair, experiment.xi(pair)
        steps, recipe = experiment.averaging.steps, experiment.averaging.recipe
        self.runs = (RunArrays(experiment, pair, 0), RunArrays(experiment, pair, 1))
        self.agree, self.tau = self.runs[0].fingerprint == self.runs[1].fingerprint, recipe.tau
        rows = np.eye(steps.k)
        self.projection = lift(xi, rows[np.newaxis], recipe.d)[0] if steps.has_matrix else rows
        self.L: float | None = None
        self.offsets: Floats | None = None
        self.thresholds: Floats | None = None
        rounding = recipe.rounding
        if steps.without == "randomness":
            self.L, self.offsets = rounding.value, np.zeros(steps.k)
            self.thresholds = np.full(steps.k, 0.5)
        elif steps.without != "rounding" and isinstance(rounding, GridRounding):
            self.L, self.offsets = rounding.L, rounding.offsets(xi, steps.k)[0]
            if isinstance(rounding, ThresholdRounding):
                self.thresholds = rounding.thresholds(xi, steps.k)[0]

    def __repr__(self) -> str:
        models = "the same model" if self.agree else "different models"
        return f"<Pair {self._pair}, with {models}: {self.runs[0]} and {self.runs[1]}>"

    def _repr_html_(self) -> str:
        # Imported here: the arrays do without the pictures.
        from replhalf_core.features.walkthrough.pictures import scene_deck
        from replhalf_core.player import standalone_html

        # A frame keeps the player's keys and styles apart from the notebook's.
        page = html.escape(standalone_html(scene_deck(self._experiment, self._pair)))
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
    return TraceArrays(prepare(settings or Settings()), PAIR.checked(pair))


def _check_fits(name: str, numbers: int) -> None:
    if numbers > _MOST_NUMBERS:
        raise InputError(
            f"This lab's {name} would be {numbers:,} numbers, and the most is {_MOST_NUMBERS:,}. "
            "Set fewer batches, or a lower d."
        )
