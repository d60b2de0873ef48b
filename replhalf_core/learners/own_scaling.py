"""Noticing rows that went through a scaler which was fitted to those very rows.

Each lab then has a scaler of its own, so equal weights mean different boundaries. The scaler is out
of sight, but it leaves statistics that are exact, where a shared scaler leaves sampling noise.
"""

import hashlib
import math

import numpy as np
import pandas as pd

from replhalf_core.learners.features import Features, dense_chunks, dense_column
from replhalf_core.runtime.arrays import Bools, Floats

# Statistics count as exact if sampling would bring them so close less often than this.
_BY_CHANCE = 1e-8
# Values with few digits can hit a statistic exactly, so one hit is never rarer than this.
_ONE_HIT = 5e-5
_FEWEST_DISTINCT, _MOST_COLUMNS = 100, 100


def own_scaling(features: Features) -> str | None:
    """A name for the scaler that was fitted to these rows, or None if they show none.

    >>> rows = np.random.default_rng(0).normal(size=(1000, 3))
    >>> print(own_scaling(rows))
    None
    >>> len(own_scaling((rows - rows.mean(axis=0)) / rows.std(axis=0)))
    64
    """
    with np.errstate(all="ignore"):
        if not (_has_exact_moments(features) or _has_exact_range(features)):
            return None
        # These do not depend on the order of the rows, and two labs' are all but never equal.
        moments = [_mean_of_powers(features, power) for power in (1, 2, 3)]
    return hashlib.sha256((np.round(moments, 6) + 0.0).astype("<f8").tobytes()).hexdigest()


def _mean_of_powers(features: Features, power: int) -> Floats:
    subscripts = ",".join(["ij"] * power) + "->j"
    chunks = (chunk.astype(np.float64, copy=False) for chunk in dense_chunks(features))
    total = sum(np.einsum(subscripts, *[chunk] * power) for chunk in chunks)
    return np.asarray(total / features.shape[0])


def _has_exact_moments(features: Features) -> bool:
    """A mean of 0 or a variance of 1, as `StandardScaler` and `PCA` leave."""
    count, mean = features.shape[0], _mean_of_powers(features, 1)
    variance = _mean_of_powers(features, 2) - mean**2
    columns = np.flatnonzero(variance > 1e-12 * mean**2)
    mean, variance = mean[columns], variance[columns]
    # In standard errors. A small number of those is about the chance of coming so close.
    off_centre = np.clip(np.abs(mean) * np.sqrt(count / variance), _ONE_HIT, 1)
    divided_by_n_or_one_less = np.abs([variance - 1, variance - (count - 1) / count]).min(axis=0)
    off_scale = np.minimum(divided_by_n_or_one_less * math.sqrt(count / 2), 1)

    def everywhere(off: Floats) -> bool:
        return bool((off < 0.01).all() and np.prod(np.maximum(off, _ONE_HIT)) < _BY_CHANCE)

    is_exact: Bools = off_centre * off_scale < _BY_CHANCE
    is_everywhere = is_exact.all() or everywhere(off_centre) or everywhere(off_scale)
    for index in columns if is_everywhere else columns[is_exact]:
        values = dense_column(features, index)
        # A balanced design, such as −1 and +1, is centred with no scaler. And under a shared
        # scaler, one column of two values is exact whenever two labs count them equally often.
        if values.min() != -values.max() and (is_everywhere or len(pd.unique(values)) > 2):
            return True
    return False


def _has_exact_range(features: Features) -> bool:
    """Extremes or quartiles, as `MinMaxScaler`, `MaxAbsScaler` and `RobustScaler` leave them.

    Only columns whose values hardly repeat can tell: a score out of ten reaches ten in every lab.
    """
    count, width = features.shape
    witnesses = 0
    for index in range(min(width, _MOST_COLUMNS)):
        values = dense_column(features, index)
        spans = [np.abs(values).max()]
        if abs(np.sign(values).sum()) <= 1 + count / 100:  # Its median is 0.
            spans.append(np.ptp(np.quantile(values, [0.25, 0.75])))
        if not any(abs(span - 1) < 4 * np.finfo(values.dtype).eps for span in spans):
            return False
        witnesses += len(pd.unique(values)) >= max(_FEWEST_DISTINCT, 0.95 * count)
        if witnesses == 2:
            return True
    return False
