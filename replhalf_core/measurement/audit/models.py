"""Fitting someone's learner, and reading off the model what two labs are compared by."""

import copy
import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from joblib import parallel_config
from scipy import sparse
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from replhalf_core.measurement.audit.sources import Rows
from replhalf_core.runtime.errors import InputError, blamed_on

#: Takes X, y and the shared seed, and gives a model or a weight vector.
Fit: TypeAlias = Callable[[Any, Any, int], Any]
Evidence: TypeAlias = Literal["weights", "scores", "predictions"]


@dataclass(frozen=True)
class Reading:
    """A copy of what one model shows, because a learner may reuse the model for the next lab."""

    predictions: Any
    evidence: Evidence
    #: The weights and scores that it has.
    numbers: tuple[Any, ...]

    def is_close(self, other: "Reading") -> bool:
        pairs = zip(self.numbers[:1], other.numbers[:1], strict=False)
        return any(a.shape == b.shape and np.allclose(a, b) for a, b in pairs)

    def is_identical(self, other: "Reading") -> bool:
        ours, theirs = (self.predictions, *self.numbers), (other.predictions, *other.numbers)
        return len(ours) == len(theirs) and all(map(np.array_equal, ours, theirs))


def fit_of(learner: Any) -> Fit:
    if isinstance(learner, type):
        raise InputError(f"learner is a class. Give one of its kind: {learner.__name__}().")
    if hasattr(learner, "fit") and hasattr(learner, "get_params"):
        return _Estimator(learner)
    if not callable(learner):
        raise InputError(
            f"learner is a {type(learner).__name__}. Give a scikit-learn classifier or pipeline, "
            "or a function (X, y, seed) that returns a fitted model or a weight vector."
        )
    function: Fit = learner
    return function


class _Estimator:
    """Fits a new copy, with the shared seed in every `random_state`: a splitter's too."""

    def __init__(self, estimator: Any) -> None:
        self._unfitted = clone(estimator)
        parts = (self._unfitted, *self._unfitted.get_params(deep=True).values())
        self._seeded = [part for part in parts if "random_state" in getattr(part, "__dict__", ())]

    def __call__(self, X: Any, y: Any, seed: int) -> Any:
        # Several times quicker than `clone` and `set_params`, which would show beside a quick fit.
        estimator, seeded = copy.deepcopy((self._unfitted, self._seeded))
        for part in seeded:
            part.random_state = seed
        estimator.fit(X, y)
        return estimator


def read_model(model: Any, test: Rows, labels: Any, place: str) -> Reading:
    """`labels` are those that the lab trained on, and `place` says which lab it is."""
    score = getattr(model, "decision_function", None) or getattr(model, "predict_proba", None)
    if not hasattr(model, "decision_function") and not hasattr(model, "predict"):
        weights = _weight_vector(model, test, place)
        X = test.X if sparse.issparse(test.X) else np.asarray(test.X)
        predictions = _by_side(X @ weights, test, labels)
        return Reading(predictions, "weights", (weights,))
    # A forest's threads add up its scores in any order, which changes their last bits.
    with blamed_on(f"Your model failed on the test rows {place}"), parallel_config("sequential"):
        scores = [] if score is None else [np.array(score(test.X))]
        predicted = _predicted(model, test, scores)
    predictions = _by_side(scores[0], test, labels) if predicted is None else predicted
    if predictions.size != test.y.size:
        raise InputError(
            f"Your model gave {predictions.size:,} predictions for {test.y.size:,} rows {place}. "
            "Return one class for each row."
        )
    said, known = set(predictions.ravel().tolist()), {*test.y.tolist(), *labels.tolist()}
    if said - known and known - said:
        raise InputError(
            f"Your model predicts {reprlib.repr(said)} {place}, but the classes in y are "
            f"{reprlib.repr(known)}. Predict the classes by their names in y."
        )
    if any(each.dtype.kind == "f" and np.isnan(each).any() for each in scores):
        raise InputError(f"Your model's scores include NaN {place}. Make every score a number.")
    # Equal weights are not enough, since a model may scale its input first.
    found = (getattr(model, name) for name in ("coef_", "intercept_") if hasattr(model, name))
    linear = [each.toarray() if sparse.issparse(each) else np.array(each) for each in found]
    return Reading(predictions.ravel(), "scores" if scores else "predictions", (*scores, *linear))


def _predicted(model: Any, test: Rows, scores: list[Any]) -> Any:
    last = model.steps[-1][1] if type(model) is Pipeline else model
    if not hasattr(last, "predict"):
        return None
    # These predict by the sign of the score, and asking again would double an audit's own cost.
    is_linear = getattr(last.predict, "__module__", "").startswith("sklearn.linear_model")
    if is_linear and scores and scores[0].ndim == 1:
        return last.classes_[(scores[0] > 0).astype(np.intp)]
    return np.array(model.predict(test.X))


def _weight_vector(returned: Any, test: Rows, place: str) -> Any:
    what = "None" if returned is None else f"a {type(returned).__name__}"
    try:
        weights = np.array(returned, dtype=np.float64).squeeze()
    except (TypeError, ValueError):
        pass
    else:
        if returned is not None and np.atleast_1d(weights).shape == test.X.shape[1:]:
            if np.isfinite(weights).all():
                return np.atleast_1d(weights)
            what = "weights that are not all finite"
        elif weights.ndim:
            what += f" of shape {weights.shape}"
    raise InputError(
        f"Your learner returned {what} {place}. Return a fitted model with a predict method, or "
        f"one finite weight for each of the {test.X.shape[-1]:,} columns."
    )


def _by_side(scores: Any, test: Rows, labels: Any) -> Any:
    classes = np.unique(test.y)
    if len(classes) < 2:
        classes = np.union1d(classes, labels)
    if len(classes) != 2:
        raise InputError(
            f"A weight vector or a score separates two classes, and y has {len(classes):,}. Give "
            "two, or return a fitted model with a predict method."
        )
    return np.where(scores > 0, classes[1], classes[0])
