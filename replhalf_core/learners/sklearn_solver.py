"""Any scikit-learn linear classifier as the solver of each batch."""

import inspect
import threading
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import BaseEstimator, clone, is_classifier

from replhalf_core.mechanisms.projection import unit
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.errors import InputError
from replhalf_core.solvers import Solver

# LIBLINEAR and LIBSVM each keep one random generator for the whole process.
_one_at_a_time = threading.Lock()
_REMEDY = "Use 'svm', 'sgd' or a linear classifier such as Perceptron()."
# These change how a fit is run or reported, and never a fresh fit's weights through the origin.
_NO_EFFECT = (
    "n_jobs", "verbose", "warm_start", "copy_X", "cache_size", "intercept_scaling", "probability",
    "decision_function_shape", "break_ties", "store_covariance",
)  # fmt: skip


def sklearn_solver(classifier: Any, seed: int) -> Solver:
    """Its name spells out the classifier's arguments, so that a fingerprint covers them."""
    if not isinstance(classifier, BaseEstimator) or not is_classifier(classifier):
        raise InputError(f"solver is {classifier!r}, which is not a classifier. {_REMEDY}")
    template, arguments = clone(classifier), classifier.get_params(deep=False)
    defaults = {
        name: each.default for name, each in inspect.signature(type(classifier)).parameters.items()
    }
    template.set_params(**{name: defaults[name] for name in _NO_EFFECT if name in arguments})
    if arguments.get("class_weight") is not None:
        raise InputError("The solver sees each row as y·x, with no class. Drop its class_weight.")
    if not isinstance(arguments.get("random_state", 0), Integral):
        template.set_params(random_state=seed)
    # The rows already hold a constant, if the model is to have an intercept.
    omits_intercept = "fit_intercept" in arguments
    if omits_intercept:
        template.set_params(fit_intercept=False)

    def solve_one(signed: Floats) -> Any:
        # Through the origin only y·x matters, so labels can be made up and no batch has just one.
        labels = np.resize([1, -1], len(signed))
        if not omits_intercept or len(signed) == 1:  # With its mirror image, the intercept is 0.
            signed, labels = np.vstack([signed, signed]), np.repeat([1, -1], len(signed))
        with _one_at_a_time:
            fitted = clone(template).fit(signed * labels[:, np.newaxis], labels)
        if not hasattr(fitted, "coef_"):
            raise InputError(f"solver is {classifier!r}, which has no coef_. {_REMEDY}")
        return np.ravel(fitted.coef_)

    def solve(batches: Floats, tau: float) -> Floats:
        return unit(np.array([solve_one(batch) for batch in batches]))

    return Solver(_name(template, defaults), solve, passes=lambda batches, tau: 1.0)


def _name(classifier: Any, defaults: dict[str, Any]) -> str:
    arguments = classifier.get_params(deep=False).items()
    spelled = {name: _one_spelling(value, defaults.get(name)) for name, value in arguments}
    # Defaults are left out, because every release of scikit-learn adds some.
    with config_context(print_changed_only=True):
        return " ".join(type(classifier)(**spelled).__repr__(N_CHAR_MAX=10**6).split())


def _one_spelling(value: Any, default: Any) -> Any:
    """Equal values become the same: a number takes the type of its default, where it can.

    >>> _one_spelling(10, 1.0), _one_spelling(np.float64(10), 1.0), _one_spelling(2.0, None)
    (10.0, 10.0, 2)
    """
    if isinstance(value, np.generic | np.ndarray | list | tuple):
        value = np.asarray(value).tolist()
    if isinstance(value, bool) or not isinstance(value, Real):
        return value
    is_whole = float(value).is_integer() and not isinstance(default, float)
    return int(float(value)) if is_whole else float(value)
