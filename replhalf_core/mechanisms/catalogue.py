"""Every rounding that can be asked for by name."""

from replhalf_core.mechanisms.codebook import Codebook
from replhalf_core.mechanisms.rounding import GRIDS, Rounding

ROUNDINGS: dict[str, type[Rounding]] = {**GRIDS, Codebook.name: Codebook}
