"""What a kind of rounding must answer, for the planner, `tune` and the estimator to choose one."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Generic, TypeVar

from replhalf_core.mechanisms.rounding import Rounding
from replhalf_core.runtime.arrays import Floats

Kind = TypeVar("Kind", bound=Rounding)


class RoundingChoice(ABC, Generic[Kind]):
    """Each choice is k with a rounding. A k or a number of blocks that is given is kept."""

    #: The planner tries these in order.
    batch_sizes: ClassVar[tuple[int, ...]] = (20, 30, 50, 80, 125, 200, 400, 800, 1600, 3200, 6400)
    #: Whether it can do with so few samples that a lab's own average strays and costs accuracy.
    needs_few_samples: ClassVar[bool] = False
    #: What to do where no choice keeps the error low.
    remedy: ClassVar[str] = "Raise ε, k or the batch size."

    @abstractmethod
    def best(
        self,
        turns: Floats,
        length: float,
        d: int,
        k: int | None = None,
        blocks: int | None = None,
        *,
        slow: bool = False,
    ) -> tuple[int, Kind] | None:
        """The one that agrees most often at a given error, or None if all err more.

        The error is given as `turns`: for each of some directions, sorted, the tan θ by which an
        average of this `length` may turn that way. `slow` allows roundings that take long to apply.
        """

    @abstractmethod
    def fallback(
        self, d: int, tau: float, eps: float, k: int | None, blocks: int | None
    ) -> tuple[int, Kind]:
        """For a plan, where `best` finds none."""

    @abstractmethod
    def auto(
        self, d: int, tau: float, eps: float, k: int | None, given: Mapping[str, Any]
    ) -> tuple[int, Kind]:
        """The estimator's "auto", keeping the parameters that are `given` and not None.

        It never sees the sample, so two labs get the same. Fingerprints rest on it, so unlike
        `best` it must never change.
        """

    @abstractmethod
    def cosines(self, rounding: Kind, length: float, d: int, k: int) -> Floats:
        """The cosine between an average of this `length` and the output, for many draws of ξ."""

    @abstractmethod
    def has_gone_far_enough(self, best: Kind, latest: Kind, samples: tuple[int, int]) -> bool:
        """Whether larger batches than the latest are hopeless, given each one's samples."""
