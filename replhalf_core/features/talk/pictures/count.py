"""The count as a slide: a tile for each pair of labs, and a claim that is read from the count."""

import math

from replhalf_core.measurement.count import Measurement
from replhalf_core.player.deck import Panel, Readout
from replhalf_core.player.marks import Badge, Boxes, Mark, Text
from replhalf_core.player.palette import Role
from replhalf_core.runtime.formatting import counted, percent

_MOST_TILES = 24
# A tile's width and height, and the side of each of its two badges.
_ACROSS, _DOWN, _SIDE = 2.9, 2.25, 1.05


def count_headline(count: Measurement) -> str:
    who = "With too few samples, two labs" if count.experiment.is_undersized else "Two labs"
    trials = counted(count.pairs * count.draws_per_pair, "trial")
    return f"{who} got the same model in {count.agreement:.0%} of {trials}"


def count_notes(count: Measurement) -> list[str]:
    experiment = count.experiment
    outcome = {
        "kept": "Both aims were met.",
        "missed": "This run fell short.",
        "undecided": "So few pairs do not settle whether both aims were met.",
    }
    return [
        f"One pair proves little, so we count {count.pairs:,}, each on fresh samples and under "
        f"{counted(count.draws_per_pair, 'shared seed')}.",
        f"The aims were {1 - experiment.settings.rho:.0%} agreement, and an error of at most "
        f"{percent(experiment.error_target)} in 95% of runs. {outcome[count.verdict]}",
    ]


def count_figures(count: Measurement) -> list[Readout]:
    """One that misses its aim is marked, unless the run was too small to be judged."""
    is_missed = count.verdict == "missed" and not count.experiment.is_undersized
    low, high = count.interval
    trials = f"{counted(count.pairs, 'pair')} of labs, {counted(count.draws_per_pair, 'seed')} each"
    return [
        Readout(
            "Same model",
            f"{count.agreement:.1%}",
            f"{trials}; 95% interval {low:.1%} to {high:.1%}",
            "bad" if is_missed and not count.keeps_agreement else "ink",
        ),
        Readout(
            "Mean error",
            percent(count.error),
            "of new points are misclassified",
            "bad" if is_missed and not count.keeps_error else "ink",
        ),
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
