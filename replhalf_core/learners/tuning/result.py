"""`tune`: from pilot rows to an estimator that labs can share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_X_y

from replhalf_core.data.files.selection import MIN_ROWS
from replhalf_core.learners.estimator import ReplicableHalfspaceClassifier, plain_labels, signs_of
from replhalf_core.learners.row_checks import giveaway
from replhalf_core.learners.tuning.answer import Kind, answer_for
from replhalf_core.learners.tuning.frontier import Frontier, Point, find_frontier
from replhalf_core.mechanisms.catalogue import ROUNDINGS
from replhalf_core.runtime.errors import InputError

_MOST_ROWS = 10**15


@dataclass(frozen=True, repr=False)
class Tuning:
    """What `tune` found. Every figure is predicted from the pilot, and none is counted."""

    _frontier: Frontier
    _names: tuple[str, ...] | None
    #: The row of `frontier` that `estimator` and the predictions are for.
    point: int

    @property
    def estimator(self) -> ReplicableHalfspaceClassifier:
        """A new one each time, not fitted. Labs share it, and a `random_state`."""
        return estimator_for(self._point, self._names, self._frontier.eps)

    @property
    def answer(self) -> Kind:
        """Would two labs get one good model? As on the Your data page, in a word.

        It is "yes", "no", "inaccurate", "useless" or "too few rows".
        """
        return answer_for(self._frontier, self.point).kind

    @property
    def message(self) -> str:
        """The answer in sentences, with its figures and what would change it."""
        return answer_for(self._frontier, self.point).message

    @property
    def predicted_agreement(self) -> float:
        """The chance that two labs with `rows` rows each get the identical model."""
        return self._point.agreement

    @property
    def predicted_error(self) -> float:
        """The error of such models on new rows, on average over seeds."""
        return self._point.error

    @property
    def rows_needed(self) -> int | None:
        """In each lab, for an agreement of 1 − ρ within the error allowed: tune again with it.

        After `pick` of another point, the rows that its estimator needs. None if the model is not
        clearly better than always naming the commonest class.
        """
        return answer_for(self._frontier, self.point).rows_needed

    @property
    def frontier(self) -> pd.DataFrame:
        """The best agreement at each error, with the arguments that give it: one point a row."""
        return pd.DataFrame(map(described, self._frontier.points)).rename_axis("point")

    def pick(self, point: int) -> "Tuning":
        """The same findings, for another row of `frontier`."""
        return replace(self, point=checked_point(point, self._frontier))

    @property
    def _point(self) -> Point:
        return self._frontier.points[self.point]

    def __repr__(self) -> str:
        return f"<Tuning: {self.message}>"


def tune(
    X_pilot: ArrayLike,
    y_pilot: ArrayLike,
    *,
    rows: int,
    epsilon: float = 0.05,
    rho: float = 0.1,
    rounding: str | None = None,
) -> Tuning:
    """Choose a classifier's arguments, so that labs with `rows` rows each get the same model.

    It suggests the least error that agrees 1 − `rho` of the time. If that is out of reach, it
    suggests the best agreement that keeps the error, and `rows_needed` is above `rows`.

    Parameters
    ----------
    X_pilot, y_pilot
        Rows like those that the labs will have, in raw units, dense or sparse. Up to 4,000 are
        used. They fix the scaler and every argument, so keep them out of the labs' own samples.
    rows : int
        How many rows each lab will fit.
    epsilon : float, default=0.05
        How far the error may pass the best linear one, in 95% of fits.
    rho : float, default=0.1
        How often two labs may get different models.
    rounding : str, default=None
        The only rounding to try. With None, each point has the best.

    Examples
    --------
    >>> def sample(seed, rows):
    ...     generator = np.random.default_rng(seed)
    ...     y = generator.integers(2, size=rows)
    ...     return generator.normal(4 * y, 1, (3, rows)).T * [1, 10, 1000], y
    >>> found = tune(*sample(0, 600), rows=5000)
    >>> found.answer
    'yes'
    >>> ours, theirs = (found.estimator.fit(*sample(lab, 5000)) for lab in (1, 2))
    >>> ours.fingerprint_ == theirs.fingerprint_
    True
    """
    if isinstance(rows, Real) and abs(rows) > _MOST_ROWS:  # It may be too long to print.
        raise InputError("rows is out of range. Give the rows in each lab, from 1 to 10**15.")
    if not isinstance(rows, Integral) or isinstance(rows, bool) or rows < 1:
        raise InputError(f"rows is {rows!r}. Give the whole number of rows in each lab.")
    for name, value in (("epsilon", epsilon), ("rho", rho)):
        if not isinstance(value, Real) or not 1e-6 <= value < 1:
            raise InputError(f"{name} is {value!r}. Use a number between 0 and 1, such as 0.1.")
    if rounding not in (None, *ROUNDINGS):
        raise InputError(f"rounding is {rounding!r}. Use None or one of {', '.join(ROUNDINGS)}.")
    try:
        features, labels = check_X_y(
            X_pilot, plain_labels(y_pilot), "csr", dtype=np.float64, ensure_min_samples=MIN_ROWS
        )
    except ValueError as error:
        cause = str(error).splitlines()[0]
        raise InputError(
            f"The pilot must be complete rows of numbers, with labels. {cause}"
        ) from None
    columns = tuple(getattr(X_pilot, "columns", [None]))
    names = columns if all(isinstance(name, str) for name in columns) else None
    signs = signs_of(labels)[1]
    frontier = find_frontier(features, signs, int(rows), epsilon, rho, rounding)
    frontier = replace(frontier, giveaway=giveaway(features, signs, names))
    return Tuning(frontier, names, frontier.suggested)


def checked_point(point: Any, frontier: Frontier) -> int:
    if not isinstance(point, Integral) or not 0 <= int(point) < len(frontier.points):
        raise InputError(f"There is no point {point!r}. Use 0 to {len(frontier.points) - 1}.")
    return int(point)


def described(point: Point) -> dict[str, Any]:
    return {
        "error": point.error,
        "agreement": point.agreement,
        "rows_needed": point.rows_needed,
        **_arguments(point),
    }


def estimator_for(
    point: Point, names: Sequence[str] | None, epsilon: float
) -> ReplicableHalfspaceClassifier:
    """With names, it refuses columns in another order than its scaler's."""
    scaler: dict[str, Any] = {
        argument: dict(zip(names, numbers.tolist(), strict=True)) if names else numbers.tolist()
        for argument, numbers in (vars(point.scaler) if point.scaler else {}).items()
    }
    arguments = {name: value for name, value in _arguments(point).items() if value is not None}
    # The error was predicted from the pilot, and does not rest on a margin.
    return ReplicableHalfspaceClassifier(**arguments, **scaler, epsilon=epsilon, check_margin=False)


def _arguments(point: Point) -> dict[str, Any]:
    recipe, parameters = point.recipe, point.recipe.rounding.parameters
    return {
        "rounding": recipe.rounding.name,
        "grid_length": parameters.get("L"),
        "blocks": parameters.get("blocks"),
        "codebook_size": parameters.get("codebook_size"),
        "n_components": recipe.k,
        "batch_size": recipe.batch_size,
        "margin": point.margin,
        "fit_intercept": point.intercept,
    }
