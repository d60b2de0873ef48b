"""The algorithm as a scikit-learn classifier."""

import math
import warnings
from collections.abc import Iterator
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, _fit_context
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, check_random_state, validate_data

from replhalf_core.data.table import signed_on_sphere
from replhalf_core.learners.averaging import worst_case
from replhalf_core.learners.recipe import Recipe
from replhalf_core.learners.row_fit import fit_rows
from replhalf_core.learners.saved.record import Columns, ModelSpec, Record
from replhalf_core.mechanisms.rounding import GRIDS
from replhalf_core.runtime.arrays import Floats, Ints
from replhalf_core.runtime.errors import InputError, MarginWarning, SmallSampleWarning
from replhalf_core.solvers import SOLVERS
from replhalf_core.solvers.svm import solve_svm

_MARGIN_ROWS = 2000
# Room for the solver's tolerance.
_MARGIN_SLACK = 0.98
_AUTO = StrOptions({"auto"})


class ReplicableHalfspaceClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A linear classifier that is likely to be identical when fitted to an independent sample.

    It solves many batches, averages them, projects at random and rounds on a random grid
    (Kalavasis, Karbasi, Larsen, Velegkas and Zhou, 2024). Two fits must share all the arguments.
    "auto" depends on the arguments and the number of features alone, never on the sample.

    Parameters
    ----------
    margin : float, default=0.3
        τ, the margin that the rows are assumed to have once scaled to length 1. With
        `fit_intercept`, a constant 1 is appended first and τ/√2 is planned for, which is what
        that leaves of the margin of unit rows.
    epsilon : float, default=0.05
        The error that "auto" plans for.
    solver : {"svm", "sgd"}, default="svm"
        What solves each batch.
    rounding : {"alon-klartag", "box", "foams"}, default="alon-klartag"
        "box" is this project's variant, and needs about half the samples. "foams" takes time
        exponential in `n_components`, and refuses more than 16.
    batch_size : int or "auto", default="auto"
        "auto" is 1/(ετ²), and at least 20. There are ``n_samples // batch_size`` batches.
    n_components : int or "auto", default="auto"
        k, the number of coordinates that the projection keeps.
    grid_length : float or "auto", default="auto"
        L. A larger one agrees more often, and errs more.
    fit_intercept : bool, default=True
        Whether the boundary may miss the origin.
    random_state : int, RandomState or None, default=0
        The shared randomness ξ. Only an int gives two fits the same ξ.

    Attributes
    ----------
    coef_ : ndarray of shape (1, n_features)
    intercept_ : ndarray of shape (1,)
    classes_ : ndarray of shape (2,)
    fingerprint_ : str
        Equal for two fits exactly when they made the same model by the same recipe.
    vertex_ : ndarray of shape (n_components_,)
        The grid vertex, in whole numbers.
    batch_size_, n_batches_, n_components_, grid_length_
        The resolved values.
    predicted_agreement_ : float
        The chance that an independent sample of this size gives the same model, predicted from
        the spread of the batch solutions. NaN with fewer than 10 batches.

    Warns
    -----
    MarginWarning
        If the margin is broken by any of up to 2,000 rows, spread evenly through the data.
    SmallSampleWarning
        If the rows do not fill one batch.

    See Also
    --------
    ReplicableModel : Save a fit as JSON, and replicate it in another lab.

    Examples
    --------
    >>> import numpy as np
    >>> from replhalf_core import ReplicableHalfspaceClassifier
    >>> def sample(seed):
    ...     generator = np.random.default_rng(seed)
    ...     y = generator.choice([-1, 1], 50_000)
    ...     return generator.uniform(-0.4, 0.4, (50_000, 3)) + np.outer(y, [1, 0, 0]), y
    >>> ours = ReplicableHalfspaceClassifier(margin=0.5, random_state=7).fit(*sample(1))
    >>> theirs = ReplicableHalfspaceClassifier(margin=0.5, random_state=7).fit(*sample(2))
    >>> ours.fingerprint_ == theirs.fingerprint_
    True
    >>> ours.score(*sample(3))
    1.0
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "margin": [Interval(Real, 1e-6, 1, closed="both")],
        "epsilon": [Interval(Real, 1e-6, 1, closed="left")],
        "solver": [StrOptions(set(SOLVERS))],
        "rounding": [StrOptions(set(GRIDS))],
        "batch_size": [Interval(Integral, 1, None, closed="left"), _AUTO],
        "n_components": [Interval(Integral, 1, None, closed="left"), _AUTO],
        "grid_length": [Interval(Real, 1e-9, 1e9, closed="both"), _AUTO],
        "fit_intercept": ["boolean"],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        margin: float = 0.3,
        epsilon: float = 0.05,
        solver: str = "svm",
        rounding: str = "alon-klartag",
        batch_size: int | str = "auto",
        n_components: int | str = "auto",
        grid_length: float | str = "auto",
        fit_intercept: bool = True,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.margin = margin
        self.epsilon = epsilon
        self.solver = solver
        self.rounding = rounding
        self.batch_size = batch_size
        self.n_components = n_components
        self.grid_length = grid_length
        self.fit_intercept = fit_intercept
        self.random_state = random_state

    @_fit_context(prefer_skip_nested_validation=True)  # type: ignore[untyped-decorator]
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to rows `X` with two classes in `y`. They may be sorted by class."""
        features, targets = validate_data(self, X, y, dtype=[np.float64, np.float32])
        intercept = bool(self.fit_intercept)
        signed = signed_on_sphere(features, self._signs(targets), None, intercept)
        recipe = self._recipe(features.shape[1] + intercept)
        spec = ModelSpec(recipe, self._seed(), intercept, scaler=None)
        fit = fit_rows(signed, recipe, spec.seed)
        for warning in _voided_guarantees(signed, recipe):
            warnings.warn(warning, stacklevel=3)

        self.batch_size_, self.n_batches_ = recipe.batch_size, fit.n_batches
        self.n_components_, self.grid_length_ = recipe.k, recipe.grid.L
        self.vertex_ = fit.vertex
        self.coef_ = fit.weights[np.newaxis, : features.shape[1]]
        self.intercept_ = fit.weights[-1:] if intercept else np.zeros(1)
        self.fingerprint_ = spec.fingerprint(fit.vertex)
        self.predicted_agreement_ = fit.predicted_agreement
        # Plain values, so that a pickle holds no solver and set_params cannot rewrite the past.
        self._fitted_settings, self._fitted_rows = spec.settings, len(features)
        self._label = y.name if isinstance(y, pd.Series) and isinstance(y.name, str) else None
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """Positive for rows that are predicted to be ``classes_[1]``."""
        check_is_fitted(self)
        scores: Floats = validate_data(self, X, reset=False) @ self.coef_[0] + self.intercept_[0]
        return scores

    def predict(self, X: ArrayLike) -> Any:
        """The class of each row."""
        is_second = self.decision_function(X) > 0
        return self.classes_[is_second.astype(np.intp)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    @property
    def _record(self) -> Record:
        """The fit, as `ReplicableModel.from_estimator` takes it."""
        spec = ModelSpec.from_settings(self._fitted_settings, scaler=None)
        names = getattr(self, "feature_names_in_", None)
        first, second = self.classes_.tolist()
        columns = Columns(None if names is None else tuple(names), self._label, (first, second))
        weights = np.append(self.coef_, self.intercept_)[: spec.recipe.d]
        rows, agreement = self._fitted_rows, self.predicted_agreement_
        return Record(spec, columns, self.vertex_, weights, rows, agreement)

    def _signs(self, targets: Any) -> Ints:
        # Hashing first: sorting a million strings would take longer than the fit.
        codes, found = pd.factorize(targets)
        if (codes < 0).any():
            raise InputError(f"y has no label in row {np.argmin(codes)}. Drop that row.")
        check_classification_targets(found)
        if len(found) != 2:
            raise InputError(
                f"Only binary classification is supported. y has {len(found)} class(es): give "
                "it two, or wrap this in OneVsRestClassifier."
            )
        self.classes_ = np.sort(found).astype(targets.dtype)
        return np.where((found == self.classes_[1])[codes], 1, -1).astype(np.int8)

    def _seed(self) -> int:
        if isinstance(self.random_state, Integral):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31))

    def _recipe(self, d: int) -> Recipe:
        tau = self.margin / math.sqrt(2) if self.fit_intercept else self.margin
        rounding, eps = GRIDS[self.rounding], self.epsilon
        m, k, grid_length = self.batch_size, self.n_components, self.grid_length
        m = worst_case.safe_batch_size(tau, eps) if isinstance(m, str) else m
        k = worst_case.safe_components(d, tau, eps) if isinstance(k, str) else k
        if k > d:
            raise InputError(f"n_components is {k}, but d is only {d}. Use 1 to {d}, or 'auto'.")
        rounding.check(k)
        if isinstance(grid_length, str):
            grid_length = worst_case.safe_grid_length(d, tau, eps, k, rounding)
        return Recipe(
            SOLVERS[self.solver], rounding(float(grid_length)), d, float(tau), int(m), int(k)
        )


def _voided_guarantees(signed: Floats, recipe: Recipe) -> Iterator[Warning]:
    count = len(signed)
    if count < recipe.batch_size:
        yield SmallSampleWarning(
            f"{count} rows do not fill one batch of {recipe.batch_size}, so nothing is averaged "
            "and the model is unlikely to replicate. Add rows, or lower batch_size."
        )
    # If the rows have the margin, this soft-margin solution has it too.
    points = signed[np.linspace(0, count - 1, min(count, _MARGIN_ROWS)).astype(np.intp)]
    margins = points @ solve_svm(points[np.newaxis], recipe.tau)[0]
    if inside := np.count_nonzero(margins < _MARGIN_SLACK * recipe.tau):
        yield MarginWarning(
            f"The data lacks the margin of {recipe.tau:.3g} that was planned for: of "
            f"{len(points):,} rows checked, {inside:,} lie closer to the best boundary, "
            f"{np.count_nonzero(margins <= 0):,} of them on its wrong side. The error guarantee "
            "does not apply, though the model may still replicate. Lower margin, or scale the "
            "features with a scaler that both labs share."
        )
