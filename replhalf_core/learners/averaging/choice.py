"""How each rounding is chosen."""

from typing import Any

from replhalf_core.learners.averaging.codebook_choice import CodebookChoice
from replhalf_core.learners.averaging.grid_choice import GridChoice
from replhalf_core.learners.averaging.rounding_choice import RoundingChoice
from replhalf_core.mechanisms.codebook import Codebook
from replhalf_core.mechanisms.rounding import GRIDS

_CHOICES: dict[str, RoundingChoice[Any]] = {
    **{name: GridChoice(kind) for name, kind in GRIDS.items()},
    Codebook.name: CodebookChoice(),
}


def choice_of(name: str) -> RoundingChoice[Any]:
    return _CHOICES[name]
