"""The replicable mean, on a coin: pairs of runs that each estimate its chance of heads."""

from dataclasses import dataclass

import numpy as np

from replhalf_core.mechanisms.mean import ReplicableMean
from replhalf_core.mechanisms.streams import key_of, numbered, shared_randomness, uniform
from replhalf_core.runtime.arrays import Bools, Floats

PAIRS = 400
#: Its cells are 0.1 wide.
MECHANISM = ReplicableMean(tolerance=0.0525, rho=0.1)


@dataclass(frozen=True)
class Reports:
    """What each pair's two runs found, and what they reported: both (pairs, 2)."""

    truth: float
    sample_means: Floats
    reported: Floats
    #: Where each pair's grid has an edge.
    offsets: Floats

    @property
    def same(self) -> Bools:
        same: Bools = self.reported[:, 0] == self.reported[:, 1]
        return same

    @property
    def agreement(self) -> float:
        return float(self.same.mean())

    @property
    def error(self) -> float:
        """The mean distance from a report to the truth."""
        return float(np.abs(self.reported - self.truth).mean())


def flip(truths: Floats, flips: int) -> Floats:
    """For each true mean, the share of heads in every run: (truths, pairs, 2)."""
    draws = uniform(numbered(key_of("lesson", "coin"), 2 * PAIRS), flips)
    heads = [np.count_nonzero(draws < truth, axis=1) for truth in truths]
    return np.reshape(heads, (len(truths), PAIRS, 2)) / flips


def report(truth: float, sample_means: Floats, *, shifted: bool) -> Reports:
    """Round each run's mean. A shifted grid takes each pair's offset from that pair's ξ."""
    offsets = MECHANISM.offsets(shared_randomness(0, draws=PAIRS)) if shifted else np.zeros(PAIRS)
    reported = MECHANISM.round(sample_means, offsets[:, np.newaxis])
    return Reports(truth, sample_means, reported, offsets)
