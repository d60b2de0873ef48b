"""The counted figures that stand beside the player, and a tile for each pair."""

from replhalf_core.learners.protocol import DELTA
from replhalf_core.measurement.count import Measurement
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.runtime.formatting import big_number, counted, number, percent

_AGREEMENT = "How often do two labs get exactly the same model?"
_ERROR = "Is the model accurate?"
_COUNTING = '<p class="rh-line"><b class="rh-card-value">…</b> Counting</p>'


def scoreboard_html(ours: Measurement | None, plain: Measurement | None, counting: bool) -> str:
    """Agreement, beside an ordinary solver's, and error. None is shown as not counted yet."""
    agreement = _agreement(ours, counting) + _plain(plain) if ours else _COUNTING
    cards = _card("agreement", _AGREEMENT, agreement)
    return _board(
        cards + _card("error", _ERROR, _error(ours, plain) if ours else _COUNTING), ours, counting
    )


def undersized_html(shown: Experiment, ours: Measurement | None, counting: bool) -> str:
    """For a run below its plan. The promise is not about such a run, so nothing is judged."""
    planned = shown.at_planned_size().plan
    lines = _COUNTING
    if ours:
        words = (
            f"measured, with only {big_number(shown.plan.samples)} samples (error {ours.error:.1%})"
        )
        lines = _line(f"{ours.agreement:.0%}", words, "so-far")
    words = f"predicted, with all {big_number(planned.samples)} samples"
    lines += _line(f"{planned.predicted_agreement:.0%}", words, "predicted")
    return _board(_card("agreement", _AGREEMENT, lines), ours, counting)


def _board(cards: str, ours: Measurement | None, counting: bool) -> str:
    state = f'data-counting="{str(counting).lower()}" data-pairs="{ours.pairs if ours else 0}"'
    if ours:
        rounding = " ".join(map(str, ours.experiment.averaging.recipe.rounding.parameters.values()))
        state += f' data-half-width="{ours.half_width:.4f}" data-grid="{rounding}"'
    return f'<div class="rh-board" {state}>{cards}</div>'


def _card(name: str, title: str, body: str) -> str:
    return f'<section class="rh-card" data-card="{name}"><h2>{title}</h2>{body}</section>'


def _line(value: str, words: str, name: str) -> str:
    figure = f'<b class="rh-card-value">{value}</b>'
    return f'<p class="rh-line" data-figure="{name}">{figure}<span>{words}</span></p>'


def _judged(ours: Measurement, is_met: bool, met: str, missed: str, undecided: str) -> str:
    if ours.verdict == "undecided":
        return f'<p class="rh-judged">{undecided}</p>'
    kind, words = ("good", f"✓ {met}") if is_met else ("bad", f"✗ {missed}")
    return f'<p class="rh-judged rh-{kind}">{words}</p>'


def _agreement(ours: Measurement, counting: bool) -> str:
    target = percent(1 - ours.experiment.settings.rho)
    pairs = counted(ours.pairs, "pair")
    unsure = f"Target {target}; {pairs} " + ("so far" if counting else "are too few to judge")
    met, missed = f"Meets the target of {target}", f"Below the target of {target}"
    judged = _judged(ours, ours.keeps_agreement, met, missed, unsure)
    return _line(f"{ours.agreement:.1%}", "measured, with this method", "agreement") + judged


def _plain(plain: Measurement | None) -> str:
    if plain is None:
        return ""
    agreed, solver = sum(pair.agree for pair in plain.results), _solver(plain)
    words = f"tries, with an ordinary classifier ({solver})"
    return _line(f"{agreed} of {plain.pairs}", words, "plain")


def _solver(plain: Measurement) -> str:
    return plain.experiment.learner.name.removeprefix("plain-").upper()


def _error(ours: Measurement, plain: Measurement | None) -> str:
    allowed = percent(ours.experiment.error_target)
    within = f"Error under {allowed} in {ours.share_within_eps:.1%} of labs"
    missed = f"{within}; the target is {1 - DELTA:.0%}"
    judged = _judged(ours, ours.keeps_error, within, missed, within)
    beside = f" ({_solver(plain)}: {plain.error:.1%})" if plain else ""
    return _line(f"{ours.error:.1%}", f"of new points wrong, on average{beside}", "error") + judged


def method_notes(ours: Measurement, plain: Measurement | None) -> list[str]:
    """How the figures were counted, a paragraph each."""
    (low, high), experiment = ours.interval, ours.experiment
    allowed = "ε" if experiment.population.has_margin else "the best linear error plus ε"
    notes = [
        f"Agreement is measured on {counted(ours.pairs, 'pair')} of labs, each lab with fresh "
        f"data. Every pair tries {ours.draws_per_pair:,} shared seeds, and its tile shows the "
        f"first. The 95% interval is {low:.1%} to {high:.1%}.",
        f"Error is measured on new points. The promise is that {1 - DELTA:.0%} of labs stay within "
        f"{allowed}.",
    ]
    if plain:
        angle = sum(pair.angle_degrees for pair in plain.results) / plain.pairs
        notes.append(
            f"The ordinary {_solver(plain)} is given {plain.experiment.plan.samples:,} samples. "
            f"Two labs' boundaries are {number(angle)}° apart. "
            "Two count as the same if they differ by less than the solver's tolerance."
        )
    return notes


def tiles_html(measurement: Measurement, shown_pair: int) -> str:
    """A button for each pair, marked with the outcome of its first draw of ξ."""
    differing = "unequal" if measurement.experiment.is_undersized else "bad"
    tiles = []
    for pair in measurement.results:
        kind, sign, outcome = (
            ("good", "=", "the same model") if pair.agree else (differing, "≠", "different models")
        )
        words = f"Pair {pair.index}: {outcome}"
        tiles.append(
            f'<button class="rh-pair-tile rh-{kind}" data-pair="{pair.index}" title="{words}" '
            f'aria-label="{words}" aria-pressed="{str(pair.index == shown_pair).lower()}">'
            f"{sign}</button>"
        )
    return (
        f'<p class="rh-pair-tiles-title">Pick a pair to watch. A tile is one try. The '
        f"percentage above counts {measurement.draws_per_pair:,} tries a pair.</p>"
        f'<div class="rh-pair-tiles" role="group" aria-label="Pairs of labs">{"".join(tiles)}</div>'
    )
