"""Replicable learning of large-margin halfspaces.

The names in `__all__` are public, and later releases keep them. Every submodule is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from replhalf_core.runtime.errors import (
    AuditError,
    InputError,
    MarginWarning,
    ReplicabilityWarning,
    SmallSampleWarning,
)

if TYPE_CHECKING:
    from replhalf_core.auditing import audit
    from replhalf_core.data.files.reading import read_table
    from replhalf_core.learners.estimator import ReplicableHalfspaceClassifier
    from replhalf_core.learners.saved.model import ReplicableModel
    from replhalf_core.learners.tuning.result import tune
    from replhalf_core.measurement.reports import measure, run_pair
    from replhalf_core.measurement.settings import Settings
    from replhalf_core.notebook import trace

__all__ = [
    "AuditError",
    "InputError",
    "MarginWarning",
    "ReplicabilityWarning",
    "ReplicableHalfspaceClassifier",
    "ReplicableModel",
    "Settings",
    "SmallSampleWarning",
    "audit",
    "measure",
    "read_table",
    "run_pair",
    "trace",
    "tune",
]

# Loaded on first use, so that the dashboard does not wait for scikit-learn.
_HOMES = {
    "ReplicableHalfspaceClassifier": "learners.estimator",
    "ReplicableModel": "learners.saved.model",
    "Settings": "measurement.settings",
    "audit": "auditing",
    "measure": "measurement.reports",
    "read_table": "data.files.reading",
    "run_pair": "measurement.reports",
    "trace": "notebook",
    "tune": "learners.tuning.result",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
