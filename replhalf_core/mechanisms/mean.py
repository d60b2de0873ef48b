"""The replicable mean of values in [0, 1] (Impagliazzo, Lei, Pitassi and Sorrell, 2022)."""

from dataclasses import dataclass

import numpy as np

from replhalf_core.mechanisms.streams import named, uniform
from replhalf_core.runtime.arrays import Floats, Keys


@dataclass(frozen=True)
class ReplicableMean:
    """Within `tolerance` of the true mean, and the same twice with probability 1 − `rho`."""

    tolerance: float
    rho: float

    @property
    def delta(self) -> float:
        """The chance that the sample mean strays further than was allowed for."""
        return self.rho / 4

    @property
    def cell_width(self) -> float:
        """2·tolerance / (1 + ρ − 2δ): half a cell and the sample's error make the tolerance."""
        return 2 * self.tolerance / (1 + self.rho - 2 * self.delta)

    def offsets(self, xi: Keys) -> Floats:
        """The shift of the cells, for each draw of ξ."""
        return self.cell_width * uniform(named(xi, "mean offset"), 1)[:, 0]

    def round(self, sample_means: Floats | float, offsets: Floats | float) -> Floats:
        """The midpoint of the cell that holds each sample mean."""
        cells = np.floor((np.asarray(sample_means) - offsets) / self.cell_width)
        midpoints: Floats = offsets + (cells + 0.5) * self.cell_width
        return midpoints
