"""The theorem's bound as a product, beside what the planner chose. It is our reconstruction."""

from dataclasses import dataclass

from replhalf_core.measurement.experiment import Experiment


@dataclass(frozen=True)
class Factor:
    name: str
    formula: str
    #: The formula's value, with no constant or logarithm.
    bound: float
    planned: float


def factors(experiment: Experiment) -> list[Factor]:
    """k, L, the number of batches and their size. The last two multiply to the samples."""
    tau, eps, rho = experiment.population.tau, experiment.settings.eps, experiment.settings.rho
    plan, recipe = experiment.averaging, experiment.averaging.recipe
    k, L = 1 / tau**2, tau
    sizes = {"svm": ("1 / (ετ³)", 1 / (eps * tau**3)), "sgd": ("1 / (ετ)²", 1 / (eps * tau) ** 2)}
    return [
        Factor("Coordinates kept", "k = 1 / τ²", k, recipe.k),
        Factor("Grid length", "L = τ", L, recipe.grid.L),
        Factor("Batches", "B = k / (ρL)² = 1 / (τ⁴ρ²)", k / (rho * L) ** 2, plan.n_batches),
        Factor("Points in a batch", *sizes[recipe.solver.name], recipe.batch_size),
    ]
