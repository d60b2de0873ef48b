"""Three ways to round a point to a vertex of a shared, shifted grid.

All are unbiased over ξ. Each stands here with its variance and its chance of agreement.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass, fields, replace
from typing import Any, ClassVar, Self

import numpy as np

from replhalf_core.mechanisms.streams import named, uniform, unit_interval, word
from replhalf_core.runtime.arrays import Floats, Ints, Keys
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.jit import kernel
from replhalf_core.runtime.round_numbers import round_numbers_around


@dataclass(frozen=True)
class Parameter:
    """The one field of a rounding that trades agreement against error, and changes no run."""

    #: Its name as a field, of the rounding and of `Settings` alike.
    attribute: str
    symbol: str
    label: str

    @property
    def name(self) -> str:
        """Its flag and its URL parameter."""
        return self.attribute.replace("_", "-")


@dataclass(frozen=True)
class Rounding(ABC):
    """Its fields are settings too. Every array has one row for each draw of ξ."""

    name: ClassVar[str]
    label: ClassVar[str]
    parameter: ClassVar[Parameter]
    #: What each of a vertex's whole numbers stands for.
    parts: ClassVar[str]
    #: Whether it draws on ξ itself. Otherwise the projection is the only randomness.
    is_random: ClassVar[bool] = True
    #: Whether a theorem covers it, or only a count.
    is_proved: ClassVar[bool] = True
    #: The most coordinates that it can round, where its cost is exponential.
    max_k: ClassVar[int | None] = None

    @abstractmethod
    def round(self, xi: Keys, z: Floats) -> tuple[Ints, Floats]:
        """The whole numbers that name what `z` is rounded to, and that point."""

    @abstractmethod
    def point(self, xi: Keys, vertex: Ints, k: int) -> Floats:
        """The point in k coordinates that these whole numbers name."""

    @abstractmethod
    def predicted_agreement(self, distance: float, k: int, length: float = 1.0) -> float:
        """The chance of one result for two points of this `length`, so far apart at random."""

    @abstractmethod
    def offered(self, k: int) -> list[Any]:
        """Every value of `parameter` that is worth offering where this one was planned, rising."""

    @property
    @abstractmethod
    def in_words(self) -> str:
        """An instruction, for a reader who holds the projected average."""

    @property
    def parameters(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def setting_names(cls) -> tuple[str, ...]:
        """The fields of `Settings` that belong to it."""
        return tuple(field.name for field in fields(cls))

    @property
    def value(self) -> Any:
        """Of `parameter`."""
        return getattr(self, self.parameter.attribute)

    def with_value(self, value: float) -> Self:
        changed: dict[str, Any] = {self.parameter.attribute: value}
        return replace(self, **changed)

    def ladder(self, k: int) -> list[Any]:
        """This value among some twenty round ones, from far too fine to far too coarse."""
        offered = self.offered(k)
        kind, low, high = type(offered[0]), offered[0], offered[-1]
        around = round_numbers_around(self.value, low, high, step=low if kind is float else 1)
        return sorted({self.value, *map(kind, around)})

    def for_length(self, length: float) -> Self:
        """The rounding that does to an average of this length what this one does at length 1."""
        return self

    @classmethod
    def check(cls, k: int) -> None:
        """Refuse a k that would take too long."""
        if cls.max_k is not None and k > cls.max_k:
            raise InputError(
                f"Rounding by {cls.name} takes 2^k draws, so it stops at k = {cls.max_k}, and "
                f"this needs k = {k}. Lower k or d, widen the margin, or use another rounding."
            )

    def cost(self, k: int) -> float:
        """The work of one rounding, in numbers drawn."""
        return 10.0 * k


@dataclass(frozen=True)
class GridRounding(Rounding):
    """To a vertex of the grid o + L·ℤᵏ, where ξ draws each offset oᵢ from [0, L)."""

    L: float
    #: The variance of one rounded coordinate, in units of L².
    variance: ClassVar[float]
    parameter = Parameter("L", "L", "Grid length L")
    parts = "coordinates"

    def offered(self, k: int) -> list[float]:
        return [hundredths / 100 for hundredths in range(1, 201)]

    @property
    def in_words(self) -> str:
        return f"Round it on a shared grid of spacing {self.L:g}"

    def for_length(self, length: float) -> Self:
        return self.with_value(float(f"{max(self.L * length, 1e-6):.3g}"))

    def offsets(self, xi: Keys, k: int) -> Floats:
        return self.L * uniform(named(xi, "offsets"), k)

    def round(self, xi: Keys, z: Floats) -> tuple[Ints, Floats]:
        self.check(z.shape[1])
        offsets = self.offsets(xi, z.shape[1])
        vertex = self.vertex(xi, (z - offsets) / self.L)
        return vertex, offsets + self.L * vertex

    def point(self, xi: Keys, vertex: Ints, k: int) -> Floats:
        return self.offsets(xi, k) + self.L * vertex

    @abstractmethod
    def vertex(self, xi: Keys, s: Floats) -> Ints:
        """The vertex for each row of `s`, a position measured in cells from the offsets."""


class ThresholdRounding(GridRounding):
    """Rounds up where the position within the cell exceeds that coordinate's threshold."""

    @abstractmethod
    def thresholds(self, xi: Keys, k: int) -> Floats:
        """Where each coordinate's cut lies within a cell, in [0, 1): shape (draws, k)."""

    def vertex(self, xi: Keys, s: Floats) -> Ints:
        below = np.floor(s)
        vertex: Ints = below.astype(np.int64) + (self.thresholds(xi, s.shape[1]) < s - below)
        return vertex

    def predicted_agreement(self, distance: float, k: int, length: float = 1.0) -> float:
        """(1 − E|zᵢ − z′ᵢ| / L)ᵏ, with each coordinate's gap taken as normal."""
        mean_gap = distance / self.L * math.sqrt(2 / (math.pi * k))
        return max(0.0, 1 - mean_gap) ** k


class AlonKlartag(ThresholdRounding):
    """Picks a corner of the cell, the nearer the likelier (Alon and Klartag, 2017).

    vertexᵢ = ⌊sᵢ⌋ + [uᵢ < sᵢ − ⌊sᵢ⌋], where s = (z − o) / L and ξ draws each uᵢ from [0, 1).

    >>> xi = np.arange(10_000, dtype=np.uint64)
    >>> _, points = AlonKlartag(L=1.0).round(xi, np.full((len(xi), 1), 0.3))
    >>> print(f"mean {points.mean():.1f}, variance {points.var():.2f}")
    mean 0.3, variance 0.17
    """

    name, label, variance = "alon-klartag", "Alon–Klartag (the paper's)", 1 / 6

    def thresholds(self, xi: Keys, k: int) -> Floats:
        return uniform(named(xi, "thresholds"), k)


class Box(ThresholdRounding):
    """Picks the nearest vertex, ⌊s + ½⌋: the same agreement with half the variance."""

    name, label, variance = "box", "Box (this project's variant)", 1 / 12

    def thresholds(self, xi: Keys, k: int) -> Floats:
        return np.full((len(xi), k), 0.5)


class Foams(GridRounding):
    """After Kindler, O'Donnell, Rao and Wigderson: cells that are nearly round.

    ξ gives shifts Z and heights H until ∏ sin²(π(s + Z)) > H, and the vertex is ⌊s + Z⌋.
    """

    name, label = "foams", "Foams (after Kindler et al.)"
    variance = 1 / 6 - 1 / (2 * math.pi**2)
    max_k = 16

    def vertex(self, xi: Keys, s: Floats) -> Ints:
        vertex = np.empty(s.shape, dtype=np.int64)
        _foam_vertices(named(xi, "foams"), np.ascontiguousarray(s, dtype=np.float64), vertex)
        return vertex

    def cost(self, k: int) -> float:
        return 25.0 * 2.0**k

    def predicted_agreement(self, distance: float, k: int, length: float = 1.0) -> float:
        # The chance that both accept the same draw, with the log-ratio of the two densities
        # taken as normal. Failing that, two separate draws may still give one vertex.
        variation = math.erf(math.pi * distance / self.L / math.sqrt(2))
        same_draw = (1 - variation) / (1 + variation)
        by_luck = (2 / 3 + 5 / (4 * math.pi**2)) ** k * Box(self.L).predicted_agreement(distance, k)
        return same_draw + (1 - same_draw) * by_luck


@kernel(exact=True)
def _foam_vertices(keys: Keys, s: Floats, vertex: Ints) -> None:
    k = s.shape[1]
    for row in range(len(keys)):
        attempt, accepted = 0, False
        while not accepted:
            key = word(keys[row], attempt)
            height, density = unit_interval(key, k), 1.0
            attempt, accepted = attempt + 1, True
            for i in range(k):
                shifted = s[row, i] + unit_interval(key, i)
                vertex[row, i] = math.floor(shifted)
                density *= math.sin(math.pi * shifted) ** 2
                if density <= height:  # The product only shrinks from here.
                    accepted = False
                    break


GRIDS: dict[str, type[GridRounding]] = {each.name: each for each in (AlonKlartag, Box, Foams)}
