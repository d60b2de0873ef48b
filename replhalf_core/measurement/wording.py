"""Sentences that the command and the pages share."""

from dataclasses import replace

from replhalf_core.data.catalogue import DATA_LABELS, DISTRIBUTIONS
from replhalf_core.data.table_population import TablePopulation
from replhalf_core.learners.protocol import DELTA
from replhalf_core.measurement.baseline import gain, step_helps, where_it_helps
from replhalf_core.measurement.count import Measurement
from replhalf_core.measurement.experiment import Experiment, population_of
from replhalf_core.measurement.settings import Settings
from replhalf_core.runtime.formatting import big_number, counted

# A step that is worth less agreement than this is better shown at another setting.
_SMALL_GAIN = 0.1
_USUAL = Settings().spelled()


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
    parts += [] if settings.L is None else [f"grid L = {settings.L:g}"]
    return " · ".join(parts + alterations(settings))


def alterations(settings: Settings) -> list[str]:
    """A few words for each way in which this is not the whole algorithm on the usual problem."""
    words = {
        f"without {settings.without}": settings.without,
        f"{settings.noise * 100:g}% of labels flipped": settings.noise,
        f"labs {settings.drift:g}° apart": settings.drift,
        f"turned by {settings.turn:g}°": settings.turn,
    }
    return [each for each, is_set in words.items() if is_set]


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


def count_lines(count: Measurement, baseline: Measurement | None = None) -> dict[str, str]:
    """What `replhalf measure` prints of a count, by heading."""
    experiment, predicted = count.experiment, count.experiment.plan.predicted_agreement
    settings = experiment.settings
    agreement = _agreement_words(count)
    error = (
        f"{count.error:.4f} on average{' against the true labels' if settings.noise else ''}, and "
        f"at most {experiment.error_target:.3g} in {count.share_within_eps:.1%} of runs"
    )
    if settings.is_promised:
        agreement += f", target {1 - settings.rho:g}"
        agreement += "" if predicted is None else f", predicted {predicted:.3f}"
        error += f", target {1 - DELTA:.0%}"
    draws = f", each under {count.draws_per_pair} draws of the shared randomness"
    lines = {
        "Counted": f"{counted(count.pairs, 'pair')} of samples{draws * (count.draws_per_pair > 1)}",
        "Agreement": agreement,
        "Error": error,
        **({} if baseline is None else _baseline_lines(count, baseline)),
        "Promise": verdict_words(count),
    }
    return lines | ({"Note": experiment.population.caveat} if experiment.population.caveat else {})


def verdict_words(count: Measurement) -> str:
    """The verdict and, where there is none, why."""
    if count.verdict is None:
        return f"does not apply: {', '.join(alterations(count.experiment.settings))}"
    if count.verdict != "undecided":
        return count.verdict
    if count.keeps_agreement and count.keeps_error:
        return (
            "undecided: both figures meet their targets, but it takes more pairs to rule out "
            "rare ones that do far worse"
        )
    return "undecided: a figure is short of its target, but it takes more pairs to rule out luck"


def gain_sentence(count: Measurement, baseline: Measurement) -> str:
    """What the step that was left out is worth at this setting."""
    without, found = count.experiment.settings.without, gain(count, baseline)
    points = counted(round(abs(found.value) * 100), "percentage point")
    helps = step_helps(count, baseline)
    if helps is None:
        return f"These pairs are too few to tell what leaving out {without} costs here."
    if helps:
        return f"Leaving out {without} costs {points} of agreement here."
    if found.high < 0:
        return f"On this problem, labs agree {points} more often without {without}."
    return f"Leaving out {without} costs no agreement to speak of here."


def _agreement_words(count: Measurement) -> str:
    low, high = count.interval
    return f"{count.agreement:.3f} measured (95% interval {low:.3f} to {high:.3f})"


def _baseline_lines(count: Measurement, baseline: Measurement) -> dict[str, str]:
    settings = count.experiment.settings
    figures = f"agreement {_agreement_words(baseline)}, error {baseline.error:.4f}"
    if not settings.without:
        return {"Undisturbed": figures}
    lines = {"Whole algorithm": figures, "The step": gain_sentence(count, baseline)}
    if gain(count, baseline).value < _SMALL_GAIN:
        better = where_it_helps(count.experiment)
        if better.turn and better == replace(settings, turn=better.turn):
            lines["Try"] = f"--turn {better.turn:g}, which puts the labs on the edge of a cell"
        elif better != settings:
            given = (item for item in better.spelled().items() if item not in _USUAL.items())
            lines["Try"] = " ".join(["replhalf measure", *(f"--{a} {b}" for a, b in given)])
    return lines
