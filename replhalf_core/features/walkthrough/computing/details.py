"""What the home page says around the scene: notices, the plan, the code and the count's method."""

from typing import Any

from replhalf_core.features.walkthrough.computing.counts import Counts
from replhalf_core.features.walkthrough.computing.opening_pair import RULE
from replhalf_core.features.walkthrough.computing.sizes import FEASIBLE_SECONDS, UNASKED_SECONDS
from replhalf_core.learners.protocol import DELTA
from replhalf_core.measurement.baseline import edge_turn, gain, step_helps, where_it_helps
from replhalf_core.measurement.controls import measured
from replhalf_core.measurement.count import Measurement
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.settings import PAIRS, SETTINGS
from replhalf_core.measurement.sharing import FULL, command, link_query, snippet
from replhalf_core.measurement.wording import data_sentence, plan_sentence
from replhalf_core.runtime.cache import cached
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.formatting import big_number, counted, duration
from replhalf_core.runtime.workers import Tick

_MOST_TILES = 200
_RESAMPLED = (
    "These labs resample your rows as often as the plan needs, so their agreement says nothing "
    "about two labs of your size. The Your data page answers that."
)


def _notice(words: str, button: str = "", **changes: str) -> dict[str, Any]:
    """A sentence, and the button that makes these changes to the settings."""
    return {"words": words, "button": button, "changes": changes}


def about_run(
    asked: Experiment, shown: Experiment, pair: int, in_full: bool, notices: list[str]
) -> dict[str, Any]:
    if shown.settings.table:
        notices = [*notices, _RESAMPLED]
    return {
        "pair": pair,
        "link": link_query(shown, pair, in_full=in_full),
        "notices": [*map(_notice, (*notices, *shown.warnings)), *_size_notices(asked, shown)],
        "details": [f"Plan: {plan_sentence(shown)}", f"Data: {data_sentence(shown)}"],
        "code": [snippet(shown, pair), command(shown, pair)],
        "measured": measured(shown),
    }


def _size_notices(asked: Experiment, shown: Experiment) -> list[dict[str, Any]]:
    """They follow from the run's size alone, so a link to a smaller run has them too."""
    full = asked.at_planned_size() if shown is asked else asked
    cost = f"In full, one pair takes about {duration(full.pair_seconds)}."
    if shown is asked and not shown.is_undersized:
        if shown.plan.seconds <= UNASKED_SECONDS:
            return []
        words = f"The full plan: {big_number(shown.plan.samples)} samples in each lab."
        return [_notice(f"{words} {cost}", "Back to the smaller run", full="off")]
    whole = "that a lab needs" if shown.is_undersized else "asked for"
    words = (
        f"A smaller run: {big_number(shown.plan.samples)} of the "
        f"{big_number(full.plan.samples)} samples {whole}."
    )
    if full.plan.predicted_agreement is not None:
        words += f" With all of them, {full.plan.predicted_agreement:.0%} agreement is predicted."
    try:
        full.check_size()
    except InputError:
        return [_notice(f"{words} There are not that many.")]
    if full.plan.seconds > FEASIBLE_SECONDS:
        return [_notice(f"{words} {cost} Raise τ, ε or ρ to bring it within reach.")]
    changes = {"batches": "auto", "samples": "auto"} if shown is asked else {}
    is_long = full.plan.seconds > UNASKED_SECONDS
    return [
        _notice(f"{words} {cost}" if is_long else words, FULL.label, **changes, full=str(is_long))
    ]


def about_count(counts: Counts, is_counting: bool, tick: Tick) -> dict[str, Any]:
    own = counts.own
    notices = _is_step_needed(own, counts.baseline, tick) if own and counts.baseline else []
    if own and counts.is_judged and own.verdict == "undecided" and not is_counting:
        notices.append(_count_on(own))
    return counts.fields() | {
        "counting": is_counting,
        "method": _method(own) if own else [],
        "edge": _edge(counts.experiment, tick),
        "tiles": [pair.agree for pair in own.results[:_MOST_TILES]] if own else [],
        "notices": notices,
    }


def _count_on(own: Measurement) -> dict[str, Any]:
    if own.agreement_verdict == "undecided":
        what, share, target = "agreement", own.agreement, 1 - own.experiment.settings.rho
    else:
        what, share, target = "labs within the allowed error", own.share_within_eps, 1 - DELTA
    words = (
        f"No verdict yet on {what}: {counted(own.pairs, 'pair')} of labs are too few to tell "
        f"{share:.1%} from the promised {100 * target:g}%."
    )
    more = min(5 * own.pairs, int(PAIRS.high))
    return _notice(words, "Count on" if more > own.pairs else "", pairs=str(more))


def _method(own: Measurement) -> list[str]:
    (low, high), experiment = own.interval, own.experiment
    seeds = f", each rounded under {own.draws_per_pair:,} shared seeds"
    allowed = "ε" if experiment.population.has_margin else "the best linear error plus ε"
    return [
        f"A pair is two labs, each with its own data. Agreement is counted on "
        f"{counted(own.pairs, 'pair')}{seeds * (own.draws_per_pair > 1)}. "
        + (experiment.population.caveat or f"Its 95% interval is {low:.1%} to {high:.1%}."),
        f"Error is measured on new points. The promise is that {1 - DELTA:.0%} of labs stay within "
        f"{allowed}. A ✓ or ✗ appears only once the count has decided.",
        "Each tile below is one pair under its first shared seed: = where the two models were "
        f"identical. Pick one to watch it. {RULE}",
    ]


def _is_step_needed(own: Measurement, baseline: Measurement, tick: Tick) -> list[dict[str, Any]]:
    """Where the step that is left out does little, says so, and offers a setting where it helps."""
    settings, helps = own.experiment.settings, step_helps(own, baseline)
    worth = 100 * gain(own, baseline).value
    if not settings.without or (helps is None and not own.is_precise) or (helps and worth >= 10):
        return []
    changes = _helpful_changes(own.experiment, tick)
    words = (
        f"At this setting the step is worth only {worth:.0f} points of agreement."
        if helps
        else "At this setting the count shows no gain from this step."
    )
    is_turn = changes.keys() == {"turn"}
    button = "Turn the problem onto an edge" if is_turn else "See a setting where it matters"
    return [_notice(words, button if changes else "", **changes)]


@cached(megabytes=1)
def _edge(experiment: Experiment, tick: Tick) -> float | None:
    return edge_turn(experiment, tick) if experiment.settings.without == "randomness" else None


@cached(megabytes=1)
def _helpful_changes(experiment: Experiment, tick: Tick) -> dict[str, str]:
    now, better = experiment.settings.spelled(), where_it_helps(experiment, tick).spelled()
    return {name: better[name] for name in SETTINGS if better[name] != now[name]}
