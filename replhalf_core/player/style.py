"""The look of the two labs, in pictures made of marks."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from replhalf_core.player.marks import Points, Shape
from replhalf_core.player.palette import Role


@dataclass(frozen=True)
class RunStyle:
    name: str
    role: Role
    shape: Shape

    @property
    def title(self) -> str:
        return self.name[0].upper() + self.name[1:]

    def points(self, id: str, at: ArrayLike, **style: Any) -> Points:
        style = {"role": self.role, "shape": self.shape, "legend": self.name, **style}
        return Points(f"{id} {self.name}", at, **style)


RUNS = (
    RunStyle("lab A", "run1", "circle"),
    RunStyle("lab B", "run2", "triangle"),
)
