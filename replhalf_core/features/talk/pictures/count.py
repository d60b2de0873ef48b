"""The count as a slide: a tile for each pair of labs, and a claim that is read from the count."""

import math
from collections.abc import Sequence
from dataclasses import replace

from replhalf_core.data.catalogue import DISTRIBUTIONS
from replhalf_core.measurement.count import Measurement
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.wording import alterations, gain_sentence, settings_line
from replhalf_core.player.deck import Frame, Panel, Readout, Step
from replhalf_core.player.marks import Badge, Boxes, Mark, Text
from replhalf_core.player.palette import Role
from replhalf_core.runtime.formatting import big_number, counted, percent

_MOST_TILES = 24
# A tile's width and height, and the side of each of its two badges.
_ACROSS, _DOWN, _SIDE = 2.9, 2.25, 1.05


def count_step(count: Measurement, baseline: Measurement | None, panels: Sequence[Panel]) -> Step:
    """`baseline` is the count with nothing left out or disturbed, where this one has."""
    prose, figures = _explanation(count), _figures(count)
    if baseline:
        is_a_step_out = count.experiment.settings.without
        name = "The whole algorithm" if is_a_step_out else "With no noise or drift"
        error = f"at {percent(baseline.error)} error"
        figures.append(Readout(name, f"{baseline.agreement:.1%}", error))
        prose += [gain_sentence(count, baseline)] if is_a_step_out else []
    return Step(_headline(count), [Frame(panels)], prose=prose, figures=figures)


def count_settings(experiment: Experiment, *, with_value: bool) -> str:
    """A count holds for one problem and one plan, so its slide names them."""
    settings, rounding = experiment.settings, experiment.averaging.recipe.rounding
    parts = [f"Synthetic data ({settings.data})"] if settings.data in DISTRIBUTIONS else []
    parts += [
        settings_line(replace(settings, L=None)),
        f"{settings.learner.upper()}, {big_number(experiment.plan.samples)} samples a lab",
    ]
    if settings.without != "rounding":
        value = f", {rounding.parameter.symbol} = {rounding.value:g}" if with_value else ""
        name = "fixed grid" if settings.without == "randomness" else rounding.label
        parts.append(f"rounding: {name}{value}")
    return " · ".join(parts)


def _headline(count: Measurement) -> str:
    experiment = count.experiment
    changes = [] if experiment.settings.is_promised else alterations(experiment.settings)
    changes += ["with too few samples"] * experiment.is_undersized
    start = ", ".join([*changes, "two labs"])
    trials = counted(count.pairs * count.draws_per_pair, "trial")
    return f"{start[0].upper()}{start[1:]} got the same model in {count.agreement:.0%} of {trials}"


def _explanation(count: Measurement) -> list[str]:
    experiment = count.experiment
    outcome = {
        "kept": "Both aims were met.",
        "missed": "This run fell short.",
        "undecided": "So few pairs do not settle whether both aims were met.",
        None: "The theorem promises neither here.",
    }
    samples = "a fresh deal of the rows" if experiment.population.caveat else "fresh samples"
    return [
        f"One pair proves little, so we count {count.pairs:,}, each on {samples} and under "
        f"{counted(count.draws_per_pair, 'shared seed')}.",
        f"The aims were {1 - experiment.settings.rho:.0%} agreement, and an error of at most "
        f"{percent(experiment.error_target)} in 95% of runs. {outcome[count.verdict]}",
    ]


def _figures(count: Measurement) -> list[Readout]:
    """One that misses its aim is marked, unless the run was not one to be judged."""
    is_judged = count.verdict is not None and not count.experiment.is_undersized
    low, high = count.interval
    trials = f"{counted(count.pairs, 'pair')} of labs, {counted(count.draws_per_pair, 'seed')} each"
    if not count.experiment.population.caveat:
        trials += f"; 95% interval {low:.1%} to {high:.1%}"
    return [
        Readout(label, value, note, "bad" if is_judged and verdict == "missed" else "ink")
        for label, value, note, verdict in (
            ("Same model", f"{count.agreement:.1%}", trials, count.agreement_verdict),
            ("Mean error", percent(count.error), "of new points are wrong", count.error_verdict),
        )
    ]


def pair_tiles(count: Measurement) -> Panel:
    """The first pairs in order, each under its first shared seed."""
    results = count.results[:_MOST_TILES]
    columns = math.ceil(math.sqrt(1.4 * len(results)))
    marks: list[Mark] = []
    for result in results:
        row, column = divmod(result.index, columns)
        x, y, id = column * _ACROSS, -row * _DOWN, f"pair {result.index}"
        if not result.agree:
            corners = (x - 0.2, y + 0.2), (x + 2 * _SIDE + 0.3, y - _SIDE - 0.8)
            marks.append(Boxes(f"{id} frame", *corners, role="bad", fill=0.1, outline=True))
        for lab, fingerprint in enumerate(result.fingerprints):
            left = x + lab * (_SIDE + 0.1)
            marks.append(Badge(f"{id} {lab}", (left, y), (left + _SIDE, y - _SIDE), fingerprint))
        words = "same" if result.agree else "different"
        role: Role = "muted" if result.agree else "bad"
        at = (x + _SIDE + 0.05, y - _SIDE - 0.4)
        marks.append(Text(id, at, words, role=role, size=0.75, bold=not result.agree))
    rows = math.ceil(len(results) / columns)
    title = f"Just {len(results)} of the trials. A badge is a model; each seed picks its own."
    view = (-0.3, columns * _ACROSS - 0.4), (0.3 - rows * _DOWN, 0.3)
    return Panel("pairs", marks, *view, equal=True, title=title)
