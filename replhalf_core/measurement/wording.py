"""Sentences that the command and the pages share."""

from replhalf_core.data.catalogue import DATA_LABELS, DISTRIBUTIONS
from replhalf_core.data.table_population import TablePopulation
from replhalf_core.measurement.experiment import Experiment, population_of
from replhalf_core.measurement.settings import Settings
from replhalf_core.runtime.formatting import big_number, counted


def plan_sentence(experiment: Experiment) -> str:
    named = experiment.plan.parameters
    words = f"{big_number(experiment.plan.samples)} samples a lab"
    if "n_batches" in named:
        batches = counted(named.pop("n_batches"), "batch", "batches")
        words += f": {batches} of {named.pop('batch_size'):,}"
    words += "".join(f", {name.replace('_', ' ')} = {value:g}" for name, value in named.items())
    if experiment.theorem_samples is not None:
        words += (
            f". The theorem's bound is {big_number(experiment.theorem_samples)}, with constants "
            "and logarithms dropped"
        )
    return words + "."


def settings_line(settings: Settings) -> str:
    """The problem in a few words, for the foot of a projected page."""
    population = population_of(settings)
    parts = [
        *([] if settings.data in DISTRIBUTIONS else [DATA_LABELS[settings.data]]),
        f"dimensions d = {population.d}",
        f"margin τ = {population.tau:g}",
        f"error allowed ε = {settings.eps:g}",
        f"disagreement allowed ρ = {settings.rho:g}",
    ]
    return " · ".join(parts + ([] if settings.L is None else [f"grid L = {settings.L:g}"]))


def data_sentence(experiment: Experiment) -> str:
    population = experiment.population
    if not isinstance(population, TablePopulation):
        return f"{experiment.settings.data}, d = {population.d}, τ = {population.tau:g}."
    table = population.table
    margin = "measured τ" if population.has_margin else "no margin, working τ"
    return (
        f"{table.name}, {' against '.join(table.class_names)}: d = {population.d}, {margin} = "
        f"{population.tau:g}. {population.sampling}"
    )
