"""Sentences and numbers that the command and the pages share."""

from replhalf_core.data.table_population import TablePopulation
from replhalf_core.measurement.experiment import Experiment

_UNITS = (("years", 365.25 * 86400), ("days", 86400), ("hours", 3600), ("minutes", 60))
_SCALES = (("trillion", 1e12), ("billion", 1e9), ("million", 1e6))


def big_number(value: float) -> str:
    """Exact below a million, and in words or powers of ten above."""
    if value >= 1e15:
        mantissa, exponent = f"{value:.1e}".split("e+")
        return f"{mantissa} × 10{exponent.translate(str.maketrans('0123456789', '⁰¹²³⁴⁵⁶⁷⁸⁹'))}"
    for name, scale in _SCALES:
        if value >= scale:
            return f"{float(f'{value / scale:.3g}'):g} {name}"
    return f"{value:,.0f}"


def duration(seconds: float) -> str:
    for name, length in _UNITS:
        if seconds >= 2 * length:
            return f"{big_number(seconds / length)} {name}"
    return f"{seconds:.0f} seconds" if seconds >= 2 else f"{seconds:.1f} seconds"


def plan_sentence(experiment: Experiment) -> str:
    plan = experiment.plan
    words = f"{big_number(plan.samples)} samples a run"
    if plan.n_batches and plan.batch_size:
        words += f": {big_number(plan.n_batches)} batches of {plan.batch_size:,}"
    named = [("k", plan.k), ("L", plan.L), *plan.tuning]
    words += "".join(f", {name} = {value:g}" for name, value in named if value is not None)
    if experiment.theorem_samples is not None:
        words += (
            f". The theorem's bound is {big_number(experiment.theorem_samples)}, with constants "
            "and logarithms dropped"
        )
    return words + "."


def data_sentence(experiment: Experiment) -> str:
    population = experiment.population
    if not isinstance(population, TablePopulation):
        return f"{experiment.settings.data}, d = {population.d}, τ = {population.tau:g}."
    table = population.table
    margin = "measured τ" if population.has_margin else "no margin, working τ"
    jitter = f"each moved by {population.jitter:g} at random" if population.jitter else "unmoved"
    return (
        f"{table.name}, {' against '.join(table.class_names)}: d = {population.d}, {margin} = "
        f"{population.tau:g}. Samples are its {len(table.labels):,} rows, drawn with replacement, "
        f"{jitter}."
    )
