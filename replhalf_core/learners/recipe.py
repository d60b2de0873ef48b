"""What two labs must agree on beforehand, beside ξ, to get the same model."""

from dataclasses import dataclass

from replhalf_core.algorithm import Decision, project_and_round
from replhalf_core.mechanisms.fingerprint import fingerprint
from replhalf_core.mechanisms.rounding import GridRounding, Rounding
from replhalf_core.runtime.arrays import Floats, Ints, Keys
from replhalf_core.runtime.errors import InputError
from replhalf_core.solvers import Solver


@dataclass(frozen=True)
class Recipe:
    """B is no part of it: two labs may differ in size."""

    solver: Solver
    rounding: Rounding
    d: int
    tau: float
    batch_size: int
    k: int

    @property
    def grid(self) -> GridRounding:
        """The rounding, for code that needs its L or its offsets."""
        if not isinstance(self.rounding, GridRounding):
            raise InputError(f"Rounding by {self.rounding.name} has no grid. Use alon-klartag.")
        return self.rounding

    def decide(self, average: Floats, xi: Keys) -> Decision:
        return project_and_round(average, self.k, self.rounding, xi)

    @property
    def terms(self) -> tuple[int | float | str, ...]:
        """What gives a vertex its meaning, beside ξ."""
        numbers = (self.d, self.tau, self.batch_size, self.k, *self.rounding.parameters.values())
        return (self.solver.name, self.rounding.name, *numbers)

    def fingerprint(self, vertex: Ints, xi: int, *preprocessing: int | float | str) -> str:
        return fingerprint(vertex, xi, *self.terms, *preprocessing)
