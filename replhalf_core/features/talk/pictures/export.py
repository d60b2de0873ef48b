"""A talk in one file: chapters of the lesson around the walkthrough of the speaker's settings."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from replhalf_core.data.catalogue import OWN
from replhalf_core.features.lesson.pictures import CHAPTER, CHAPTERS, SCRIPTS, chapter_stage
from replhalf_core.features.lesson.pictures.theorem import AUTHORS, TITLE
from replhalf_core.features.lesson.pictures.tradeoff import (
    grid_control,
    grid_length,
    measured_figures,
    tradeoff_panels,
    verdict,
)
from replhalf_core.features.walkthrough.pictures import walkthrough_deck
from replhalf_core.measurement.count import Measurement
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.grid_lengths import count_each_grid_length, grid_lengths
from replhalf_core.measurement.prediction import deciding_seconds
from replhalf_core.measurement.trace import trace_pair
from replhalf_core.measurement.wording import data_sentence
from replhalf_core.player import standalone_html
from replhalf_core.player.deck import Control, Deck, Frame, Panel, Readout, Stage, Step
from replhalf_core.player.marks import Text
from replhalf_core.runtime.formatting import big_number
from replhalf_core.runtime.workers import Tick, no_tick

OWN_ROWS_NOTICE = (
    "This file contains your data: pictures of its rows, and its names. Share it only with people "
    "who may see them."
)
_Variants = dict[tuple[int, ...], list[Step]]
_CLOSING_CHAPTER = 8
_AFTER_THE_GRID = ("rounding", "verdict")
# The count's budget, in predicted seconds on one core, so that it is the same on every machine.
_COUNT_SECONDS = 20
_FEWEST_PAIRS, _MOST_PAIRS = 8, 150


def talk_html(
    experiment: Experiment,
    chapters: Iterable[int] | None = None,
    pair: int = 0,
    tick: Tick = no_tick,
) -> str:
    """A page that needs no network. `chapters` are numbers from 1 to 8; None means all."""
    deck = talk_deck(experiment, chapters, pair, tick)
    return standalone_html(deck, presenter=True, scripts=SCRIPTS)


def talk_deck(
    planned: Experiment,
    chapters: Iterable[int] | None = None,
    pair: int = 0,
    tick: Tick = no_tick,
) -> Deck:
    numbers = sorted(CHAPTERS if chapters is None else set(map(CHAPTER.checked, chapters)))
    experiment = planned.live(tick)
    trace_pair(experiment, pair, tick)  # A learner with no walkthrough is refused before the count.
    counts = count_each_grid_length(experiment, _affordable_pairs(experiment), tick)
    control = grid_control("L", counts, experiment.averaging.recipe.grid.L)
    figures = [[*measured_figures(count), *_size(planned, experiment)] for count in counts]
    stages = [
        _opening(experiment),
        *(chapter_stage(number, tick) for number in numbers if number != _CLOSING_CHAPTER),
        _setting(planned, experiment, pair),
        *_walkthrough(counts, figures, control, pair, tick),
        _count(counts, figures, control),
        *_failure(counts[control.default], tick),
        *(chapter_stage(number, tick) for number in numbers if number == _CLOSING_CHAPTER),
    ]
    return Deck(TITLE, stages)


def _affordable_pairs(experiment: Experiment) -> int:
    rounding = len(grid_lengths(experiment)) * deciding_seconds(experiment)
    pairs = int(_COUNT_SECONDS / (2 * experiment.plan.seconds + rounding))
    return max(_FEWEST_PAIRS, min(_MOST_PAIRS, pairs))


def _size(planned: Experiment, experiment: Experiment) -> list[Readout]:
    """A smaller run says so wherever its count is shown."""
    if experiment is planned:
        return []
    samples, needed = (big_number(each.plan.samples) for each in (experiment, planned))
    return [Readout("A smaller run", samples, f"samples, of {needed} planned", "bad")]


def _opening(experiment: Experiment) -> Stage:
    marks = [
        Text("title", (0.5, 0.62), TITLE, bold=True, size=2.4),
        Text("promise", (0.5, 0.2), "Two samples, one classifier", role="accent", size=1.5),
    ]
    caption = f"{TITLE}, by {AUTHORS}. ICML 2024."
    notices = [OWN_ROWS_NOTICE] if experiment.settings.data == OWN else []
    slide = Step(caption, [Frame([Panel("title", marks, (0, 1), (0, 1))])], prose=notices)
    return Stage("title", "Title", [slide])


def _setting(planned: Experiment, experiment: Experiment, pair: int) -> Stage:
    settings, plan = experiment.settings, experiment.averaging
    recipe = plan.recipe
    prose = [
        f"Data: {data_sentence(experiment)}",
        "Here d is the number of dimensions, and the margin τ is how far the points stay from the "
        "best boundary.",
        f"Aim: two runs disagree with chance at most ρ = {settings.rho:g}, and the error is at "
        f"most {experiment.error_target:.3g}.",
        f"Plan: each run averages B = {plan.n_batches:,} batches of {recipe.batch_size:,} samples, "
        f"keeps k = {recipe.k:,} coordinates, and rounds to cells of L = {recipe.grid.L:g}.",
    ]
    steps = [Step(f"The algorithm at work, on two samples (pair {pair})", prose=prose)]
    caveats = list(experiment.warnings)
    if experiment is not planned:
        caveats.append(
            f"This is a smaller run. The full plan needs {big_number(planned.plan.samples)} "
            f"samples a run, and this has {big_number(experiment.plan.samples)}. Every picture and "
            "count that follows is its own, so expect less agreement than was aimed for."
        )
    if caveats:
        steps.append(Step("Before we start", prose=caveats))
    return Stage("setting", "The setting", steps)


def _walkthrough(
    counts: Sequence[Measurement],
    figures: Sequence[Sequence[Readout]],
    control: Control,
    pair: int,
    tick: Tick,
) -> list[Stage]:
    """From the rounding on, each L has its own steps, with its own count beside them."""
    decks = [walkthrough_deck(trace_pair(count.experiment, pair, tick)) for count in counts]
    stages = list(decks[control.default].stages)
    for place, stage in enumerate(stages):
        if stage.id in _AFTER_THE_GRID:
            variants: _Variants = {
                (option,): [
                    replace(step, figures=figures[option]) for step in deck.stages[place].steps
                ]
                for option, deck in enumerate(decks)
            }
            stages[place] = Stage(stage.id, stage.title, controls=[control], variants=variants)
    return stages


def _count(
    counts: Sequence[Measurement], figures: Sequence[Sequence[Readout]], control: Control
) -> Stage:
    def step(option: int, count: Measurement) -> Step:
        return Step(
            f"One pair proves little, so we count {count.pairs:,}, each under "
            f"{count.draws_per_pair:,} shared seeds. With L = {grid_length(count):g}, "
            f"{verdict(count)}",
            [Frame(tradeoff_panels(counts, option))],
            figures=figures[option],
        )

    variants: _Variants = {(option,): [step(option, count)] for option, count in enumerate(counts)}
    return Stage("count", "How often it works", controls=[control], variants=variants)


def _failure(count: Measurement, tick: Tick) -> list[Stage]:
    """The first counted pair that failed: the cut that parted it, and its two fingerprints."""
    failed = [result.index for result in count.results if not result.agree]
    if not failed:
        return []
    deck = walkthrough_deck(trace_pair(count.experiment, failed[0], tick))
    rounding, judged = (stage.steps for stage in deck.stages if stage.id in _AFTER_THE_GRID)
    introduction = Step(
        "It does not always work",
        prose=[
            f"With L = {grid_length(count):g} and one shared seed each, {len(failed):,} of the "
            f"{count.pairs:,} pairs ended with two different classifiers.",
            f"Here is the first of them, pair {failed[0]}.",
        ],
    )
    return [Stage("failure", "A pair that failed", [introduction, *rounding[-2:], judged[-1]])]
