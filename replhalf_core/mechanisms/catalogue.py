"""Every rounding that can be asked for by name."""

from replhalf_core.mechanisms.codebook import Codebook
from replhalf_core.mechanisms.rounding import GRIDS, Rounding

ROUNDINGS: dict[str, type[Rounding]] = {**GRIDS, Codebook.name: Codebook}


def settings_of_other_roundings(name: str) -> set[str]:
    """The fields of `Settings` that some rounding reads, and this one does not."""
    every = {each for kind in ROUNDINGS.values() for each in kind.setting_names()}
    return every - set(ROUNDINGS[name].setting_names())
