"""Many batches in, one unit vector each out."""

from collections.abc import Callable
from dataclasses import dataclass

from replhalf_core.runtime.arrays import Floats
from replhalf_core.solvers.sgd import solve_sgd
from replhalf_core.solvers.svm import solve_svm, svm_passes


@dataclass(frozen=True)
class Solver:
    """Each function takes float32 signed points y·x of shape (count, m, d), and τ."""

    name: str
    #: Gives unit vectors, (count, d).
    solve: Callable[[Floats, float], Floats]
    #: How often it touches each point. Costs are counted, not timed, so that they are repeatable.
    passes: Callable[[Floats, float], float]


SVM = Solver("svm", solve_svm, svm_passes)
SGD = Solver("sgd", solve_sgd, lambda batches, tau: 2.0)
SOLVERS = {solver.name: solver for solver in (SVM, SGD)}
