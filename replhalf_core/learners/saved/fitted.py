"""The model inside a fitted scikit-learn object, however it is wrapped."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.frozen import FrozenEstimator
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from replhalf_core.data.table import Scaler
from replhalf_core.learners.estimator import ReplicableHalfspaceClassifier
from replhalf_core.learners.saved.record import Record, class_name
from replhalf_core.runtime.errors import InputError


def record_of(fitted: Any) -> Record:
    if isinstance(fitted, ReplicableHalfspaceClassifier):
        _check_fitted(fitted, "fingerprint_")
        return fitted._record
    if isinstance(fitted, FrozenEstimator):
        return record_of(fitted.estimator)
    if isinstance(fitted, Pipeline):
        *before, last = (step for _, step in fitted.steps if step not in (None, "passthrough"))
        return _after_scaler(before, record_of(last)) if before else record_of(last)
    if isinstance(fitted, OneVsRestClassifier | OneVsOneClassifier):
        return _only_model_of(fitted)
    if hasattr(fitted, "refit"):  # A search over parameters.
        if not fitted.refit:
            raise InputError("This search kept no model. Fit it with refit=True.")
        _check_fitted(fitted, "best_estimator_")
        return record_of(fitted.best_estimator_)
    raise InputError(
        f"A model file cannot hold a {type(fitted).__name__}. Give a fitted "
        "ReplicableHalfspaceClassifier, alone or in a pipeline or a search."
    )


def _check_fitted(estimator: Any, attribute: str) -> None:
    if not hasattr(estimator, attribute):
        raise InputError(f"This {type(estimator).__name__} is not fitted. Call fit first.")


def _only_model_of(wrapper: Any) -> Record:
    _check_fitted(wrapper, "estimators_")
    if len(wrapper.estimators_) > 1:
        raise InputError(
            f"This {type(wrapper).__name__} holds {len(wrapper.estimators_)} models, and a file "
            "holds one. Save each of its estimators_ on its own."
        )
    record = _named_by(wrapper, record_of(wrapper.estimators_[0]))
    first, second = map(class_name, wrapper.classes_)
    return replace(record, columns=replace(record.columns, classes=(first, second)))


def _after_scaler(steps: list[Any], record: Record) -> Record:
    scaler = steps[0].estimator if isinstance(steps[0], FrozenEstimator) else steps[0]
    if len(steps) > 1 or not isinstance(scaler, StandardScaler):
        raise InputError(
            "A model file can hold one StandardScaler before the classifier, and nothing else. "
            "Apply the other steps yourself, in the same way in both labs."
        )
    if record.spec.scaler is not None:
        raise InputError(
            "A model file holds one scaler, and this classifier has its own centre and scale. "
            "Take the StandardScaler out of the pipeline."
        )
    count = record.spec.n_features
    centre = scaler.mean_ if scaler.with_mean else np.zeros(count)
    scale = scaler.scale_ if scaler.with_std else np.ones(count)
    shared = Scaler(np.array(centre, dtype=float), np.array(scale, dtype=float))
    return _named_by(
        scaler, replace(record, spec=replace(record.spec, scaler=shared, own_scaling=None))
    )


def _named_by(outer: Any, record: Record) -> Record:
    """An inner estimator is often handed a bare array."""
    names = getattr(outer, "feature_names_in_", None)
    features = record.columns.features if names is None else tuple(names)
    return replace(record, columns=replace(record.columns, features=features))
