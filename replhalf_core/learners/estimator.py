"""The algorithm as a scikit-learn classifier."""

import math
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import replace
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, _fit_context
from sklearn.utils._param_validation import HasMethods, Interval, StrOptions
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, check_random_state, validate_data

from replhalf_core.data.files.wording import listed
from replhalf_core.data.table import Scaler
from replhalf_core.learners.averaging import worst_case
from replhalf_core.learners.averaging.choice import choice_of
from replhalf_core.learners.own_scaling import own_scaling
from replhalf_core.learners.recipe import Recipe
from replhalf_core.learners.row_checks import broken_margin
from replhalf_core.learners.row_fit import MIN_BATCHES_TO_PREDICT, RowFit, fit_rows
from replhalf_core.learners.saved.record import Columns, ModelSpec, Record, Summary, class_name
from replhalf_core.learners.sklearn_solver import sklearn_solver
from replhalf_core.mechanisms.catalogue import ROUNDINGS
from replhalf_core.mechanisms.codebook import MAX_SIZE
from replhalf_core.runtime.arrays import Floats, Ints
from replhalf_core.runtime.errors import (
    InputError,
    MarginWarning,
    ReplicabilityWarning,
    SmallSampleWarning,
)
from replhalf_core.runtime.formatting import big_number
from replhalf_core.solvers import SOLVERS

_AUTO = StrOptions({"auto"})
# A predicted agreement below the first brings a warning, which says how to reach the second.
_LOW_AGREEMENT, _GOOD_AGREEMENT = 0.75, 0.9
_TUNE = "let replhalf_core.tune choose the arguments for the rows that you have"


class ReplicableHalfspaceClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A linear classifier that is likely to be identical when fitted to an independent sample.

    It solves many batches, averages them, projects at random and rounds on a random grid
    (Kalavasis, Karbasi, Larsen, Velegkas and Zhou, 2024). Two fits must share all the arguments.
    "auto" depends on the arguments and the number of features alone, never on the sample. It plans
    for the worst case, so it needs many rows: `tune` finds arguments that need far fewer.

    Parameters
    ----------
    margin : float, default=0.3
        τ, the margin that the rows are assumed to have once scaled to length 1. With
        `fit_intercept`, a constant 1 is appended first and τ/√2 is planned for, which is what
        that leaves of the margin of unit rows.
    epsilon : float, default=0.05
        The error that "auto" plans for.
    solver : {"svm", "sgd"} or a scikit-learn linear classifier, default="svm"
        What solves each batch. A classifier such as ``Perceptron()`` is fitted through the origin,
        to rows of length 1, and takes the shared seed unless it has an int of its own. Such a model
        cannot be saved as JSON.
    rounding : {"alon-klartag", "box", "foams", "codebook"}, default="alon-klartag"
        "box" is this project's variant, and needs about half the samples. "foams" takes time
        exponential in `n_components`, and refuses more than 16. "codebook" is this project's
        addition, counted and not proved: it picks the nearest of many shared directions.
    batch_size : int or "auto", default="auto"
        "auto" is 1/(ετ²), and at least 20. There are ``n_samples // batch_size`` batches.
    n_components : int or "auto", default="auto"
        k, the number of coordinates that the projection keeps.
    grid_length : float or "auto", default="auto"
        L, for a grid. A larger one agrees more often, and errs more.
    fit_intercept : bool, default=True
        Whether the boundary may miss the origin.
    random_state : int, RandomState or None, default=0
        The shared randomness ξ. Only an int gives two fits the same ξ.
    blocks, codebook_size : int or "auto", default="auto"
        For "codebook": how many parts the coordinates are cut into, and among how many directions
        each part chooses. More of either errs less, and agrees less often.
    centre, scale : array-like or dict by column name, default=None
        Fixed numbers, one a feature: rows become ``(x - centre) / scale``. `tune` takes them from
        its pilot rows. The fingerprint covers them, and `coef_` is in the features' own units.
    check_margin : bool, default=True
        Whether to warn of a broken margin. `tune` turns it off, as its plans do not assume one.

    Attributes
    ----------
    coef_ : ndarray of shape (1, n_features)
    intercept_ : ndarray of shape (1,)
    classes_ : ndarray of shape (2,)
    fingerprint_ : str
        Equal for two fits exactly when they made the same model by the same recipe. Rows that
        went through a scaler fitted to those very rows get a fingerprint of their own.
    vertex_ : ndarray of shape (n_components_,) or (blocks_,)
        The grid vertex, or each block's direction, in whole numbers.
    batch_size_, n_batches_, n_components_, grid_length_, blocks_, codebook_size_
        The resolved values, and None for those that the rounding lacks.
    predicted_agreement_ : float
        The chance that an independent sample of this size gives the same model, predicted from
        the spread of the batch solutions. Copies of a row count once. NaN with fewer than 10
        batches or a RandomState, and 0 with ``random_state=None`` or such a scaler.

    Warns
    -----
    MarginWarning
        If the margin is broken by any of up to 2,000 rows, spread evenly through the data.
    SmallSampleWarning
        If there are fewer than 10 batches, many rows are copies, or agreement is under 75%.
    ReplicabilityWarning
        If `random_state` is not an int, or the rows were scaled by their own statistics.
        `SmallSampleWarning` is a kind of it.

    See Also
    --------
    tune : Choose the arguments from pilot rows.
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
        "solver": [StrOptions(set(SOLVERS)), HasMethods(["fit"])],
        "rounding": [StrOptions(set(ROUNDINGS))],
        "batch_size": [Interval(Integral, 1, None, closed="left"), _AUTO],
        "n_components": [Interval(Integral, 1, None, closed="left"), _AUTO],
        "grid_length": [Interval(Real, 1e-9, 1e9, closed="both"), _AUTO],
        "fit_intercept": ["boolean"],
        "random_state": ["random_state"],
        "blocks": [Interval(Integral, 1, None, closed="left"), _AUTO],
        "codebook_size": [Interval(Integral, 1, MAX_SIZE, closed="both"), _AUTO],
        "centre": ["array-like", dict, None],
        "scale": ["array-like", dict, None],
        "check_margin": ["boolean"],
    }

    def __init__(
        self,
        margin: float = 0.3,
        epsilon: float = 0.05,
        solver: Any = "svm",
        rounding: str = "alon-klartag",
        batch_size: int | str = "auto",
        n_components: int | str = "auto",
        grid_length: float | str = "auto",
        fit_intercept: bool = True,
        random_state: int | np.random.RandomState | None = 0,
        *,
        blocks: int | str = "auto",
        codebook_size: int | str = "auto",
        centre: Any = None,
        scale: Any = None,
        check_margin: bool = True,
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
        self.blocks = blocks
        self.codebook_size = codebook_size
        self.centre = centre
        self.scale = scale
        self.check_margin = check_margin

    @_fit_context(prefer_skip_nested_validation=True)  # type: ignore[untyped-decorator]
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to rows `X` with two classes in `y`. They may be sparse, and sorted by class."""
        features, targets = validate_data(
            self, X, plain_labels(y), accept_sparse="csr", dtype=[np.float64, np.float32]
        )
        self.classes_, signs = signs_of(targets)
        count = features.shape[1]
        intercept, seed = bool(self.fit_intercept), self._seed()
        recipe = self._recipe(count + intercept, seed)
        spec = ModelSpec(recipe, seed, intercept, self._shared_scaler(), own_scaling(features))
        self._label = name if isinstance(name := getattr(y, "name", None), str) and name else None
        fit = fit_rows(spec, self._columns(), features, signs)
        record, parameters = fit.record, recipe.rounding.parameters

        self.batch_size_, self.n_batches_ = recipe.batch_size, fit.n_batches
        self.n_components_, self.grid_length_ = recipe.k, parameters.get("L")
        self.blocks_ = parameters.get("blocks")
        self.codebook_size_ = parameters.get("codebook_size")
        self.vertex_ = record.vertex
        self.coef_ = record.weights[np.newaxis, :count]
        self.intercept_ = record.weights[-1:] if intercept else np.zeros(1)
        if spec.scaler is not None:
            self.coef_ = self.coef_ / spec.scaler.scale
            self.intercept_ = self.intercept_ - self.coef_ @ spec.scaler.centre
        self.fingerprint_ = record.fingerprint
        self.predicted_agreement_ = record.predicted_agreement
        if self.random_state is None or spec.own_scaling:
            self.predicted_agreement_ = 0.0
        elif not isinstance(self.random_state, Integral):
            self.predicted_agreement_ = math.nan
        breach = broken_margin(spec, features, signs) if self.check_margin else None
        # Plain values, so that a pickle names no internal class, and set_params changes no fit.
        self._fitted_settings, self._fitted_rows = spec.settings, record.rows
        self._fitted: dict[str, Any] = {
            "scaler": spec.scaler and vars(spec.scaler),
            "own_scaling": spec.own_scaling,
            "weights": record.weights,
            "agreement": record.predicted_agreement,
            "summary": vars(record.summary),
            "kept_margin": bool(self.check_margin and not breach),
        }
        for warning in self._warnings(fit, breach):
            warnings.warn(warning, stacklevel=3)
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """Positive for rows that are predicted to be ``classes_[1]``."""
        check_is_fitted(self)
        features = validate_data(self, X, reset=False, accept_sparse="csr")
        scores: Floats = features @ self.coef_[0] + self.intercept_[0]
        return scores

    def predict(self, X: ArrayLike) -> Any:
        """The class of each row."""
        is_second = self.decision_function(X) > 0
        return self.classes_[is_second.astype(np.intp)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.sparse = True
        return tags

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Complete a pickle from an earlier release. Nothing else knows what those lacked."""
        state = ReplicableHalfspaceClassifier().get_params() | state
        if "fingerprint_" in state:
            weights = np.append(state["coef_"], state["intercept_"])
            state["_fitted"] = {
                "scaler": None,
                "own_scaling": None,
                "weights": weights[: state["_fitted_settings"]["d"]],
                "agreement": state["predicted_agreement_"],
                "summary": None,
                "kept_margin": False,
            } | state.get("_fitted", {})
        super().__setstate__(state)

    @property
    def _record(self) -> Record:
        """The fit, as `ReplicableModel.from_estimator` takes it."""
        settings, rows, fitted = self._fitted_settings, self._fitted_rows, self._fitted
        if settings["solver"] not in SOLVERS:
            raise InputError(
                f"A model file cannot hold the solver {settings['solver']}: loading one never "
                "runs other code. Use solver='svm' or 'sgd', or share the arguments and compare "
                "fingerprint_."
            )
        scaler = Scaler(**fitted["scaler"]) if fitted["scaler"] else None
        summary = Summary(**fitted["summary"]) if fitted["summary"] else None
        spec = replace(ModelSpec.from_settings(settings, scaler), own_scaling=fitted["own_scaling"])
        weights, agreement = fitted["weights"], fitted["agreement"]
        return Record(
            spec,
            self._columns(),
            self.vertex_,
            weights,
            rows,
            agreement,
            summary,
            fitted["kept_margin"],
        )

    def _columns(self) -> Columns:
        names = getattr(self, "feature_names_in_", None)
        first, second = map(class_name, self.classes_)
        return Columns(None if names is None else tuple(names), self._label, (first, second))

    def _seed(self) -> int:
        if isinstance(self.random_state, Integral):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31))

    def _recipe(self, d: int, seed: int) -> Recipe:
        tau, eps = self.margin / math.sqrt(2) if self.fit_intercept else self.margin, self.epsilon
        m, k = _given(self.batch_size), _given(self.n_components)
        if k is not None and k > d:
            raise InputError(f"n_components is {k}, but d is only {d}. Use 1 to {d}, or 'auto'.")
        parameters = {
            "L": self.grid_length,
            "blocks": self.blocks,
            "codebook_size": self.codebook_size,
        }
        given = {name: _given(value) for name, value in parameters.items()}
        k, rounding = choice_of(self.rounding).auto(d, tau, eps, k, given)
        is_ours = isinstance(self.solver, str)
        solver = SOLVERS[self.solver] if is_ours else sklearn_solver(self.solver, seed)
        return Recipe(solver, rounding, d, float(tau), m or worst_case.safe_batch_size(tau, eps), k)

    def _shared_scaler(self) -> Scaler | None:
        if self.centre is None and self.scale is None:
            return None
        centre, scale = self._per_feature("centre", 0.0), self._per_feature("scale", 1.0)
        if not (scale > 0).all():
            raise InputError(f"scale holds {scale.min():g}. Give positive numbers.")
        return Scaler(centre, scale)

    def _per_feature(self, argument: str, default: float) -> Floats:
        values, count = getattr(self, argument), self.n_features_in_
        if isinstance(values, Mapping):
            columns = list(getattr(self, "feature_names_in_", values))
            if columns != list(values):
                raise InputError(
                    f"{argument} is for the columns {listed(list(values))}, and X has "
                    f"{listed(columns)}. Pass X[list(estimator.{argument})]."
                )
            values = list(values.values())
        numbers = np.array([default] * count if values is None else values, dtype=float)
        if numbers.shape != (count,) or not np.isfinite(numbers).all():
            raise InputError(f"X has {count} features. Give {argument} one finite number for each.")
        return numbers

    def _warnings(self, fit: RowFit, breach: str | None) -> Iterator[Warning]:
        if not isinstance(self.random_state, Integral):
            yield ReplicabilityWarning(
                "random_state is not an int, so each fit draws its own shared randomness and no "
                "two will match. Give both labs one number, such as random_state=7."
            )
        if fit.record.spec.own_scaling:
            yield ReplicabilityWarning(
                "X went through a scaler that was fitted to these very rows. Another lab's own "
                "scaler would differ, and its model with it, so no other fit gets this "
                "fingerprint_. Give both labs the same centre= and scale= with the raw rows, or "
                "send ReplicableModel.from_estimator(pipeline) for the other lab to replicate."
            )
        if shortage := _shortage(fit):
            yield SmallSampleWarning(shortage)
        if breach:
            yield MarginWarning(
                f"{breach} The error guarantee does not apply, though the model may still "
                "replicate. Lower margin, or scale the features with a scaler that both labs share."
            )


def plain_labels(y: Any) -> Any:
    """Labels in NumPy's types: scikit-learn would turn pandas's nullable ones into floats."""
    if isinstance(y, pd.DataFrame):
        return y.apply(plain_labels)
    if not isinstance(y, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        return y
    labels, is_missing = np.asarray(y), np.asarray(pd.isna(y))
    return np.where(is_missing, np.array(None), labels) if is_missing.any() else labels


def signs_of(targets: Any) -> tuple[Any, Ints]:
    """The two classes in order, and for each label −1 if it is the first and +1 if the second."""
    # Hashing first: sorting a million strings would take longer than the fit.
    codes, found = pd.factorize(targets)
    if (codes < 0).any():
        raise InputError(f"y has no label in row {np.argmin(codes)}. Drop that row.")
    check_classification_targets(found)
    if len(found) != 2:
        raise InputError(
            f"Only binary classification is supported. y has {len(found)} class(es): give "
            "it two, or wrap the classifier in OneVsRestClassifier."
        )
    classes = np.sort(found).astype(targets.dtype)
    return classes, np.where((found == classes[1])[codes], 1, -1).astype(np.int8)


def _given(value: Any) -> Any:
    """A plain Python number, as a fingerprint needs it, or None for "auto"."""
    return None if isinstance(value, str) else np.asarray(value).item()


def _shortage(fit: RowFit) -> str | None:
    """Why these rows are too few, with the remedy. None if they are enough."""
    record, recipe = fit.record, fit.record.spec.recipe
    rows, m = record.rows, recipe.batch_size
    if rows < m:
        return (
            f"{rows} rows do not fill one batch of {m}, so nothing is averaged and the model is "
            f"unlikely to replicate. Add rows, lower batch_size, or {_TUNE}."
        )
    if fit.spread is None:
        return (
            f"{rows:,} rows make fewer than {MIN_BATCHES_TO_PREDICT} batches of {m:,}: too few to "
            f"expect a match. Predicting its chance takes {MIN_BATCHES_TO_PREDICT * m:,} rows, and "
            f"a match usually far more. Add rows, lower batch_size, or {_TUNE}."
        )
    words = []
    if fit.independent_rows < rows:
        words.append(
            f"Only {fit.independent_rows:,} of the {rows:,} rows are distinct, and copies do not "
            "help a model replicate. Drop them."
        )
    if record.predicted_agreement < _LOW_AGREEMENT:
        needed = m * fit.spread.batches_for(_GOOD_AGREEMENT, recipe.rounding, recipe.k)
        words.append(
            f"Another lab is predicted to get this model only {record.predicted_agreement:.0%} of "
            f"the time. For {_GOOD_AGREEMENT:.0%}, each lab needs about "
            f"{big_number(float(f'{needed:.2g}'))} rows. Collect them, or {_TUNE}."
        )
    return " ".join(words) or None
