"""The pictures of one experiment: its labs, its overview, its walkthrough, its count, a failure."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from replhalf_core.features.lesson.pictures.tradeoff import (
    grid_control,
    measured_figures,
    tradeoff_panels,
)
from replhalf_core.features.talk.computing.budget import Sized, has_grid
from replhalf_core.features.talk.computing.shows import KINDS, Show
from replhalf_core.features.talk.pictures.count import (
    count_figures,
    count_headline,
    count_notes,
    pair_tiles,
)
from replhalf_core.features.talk.pictures.stages import (
    under_control,
    usual_steps,
    with_each_step,
    with_picked_steps,
)
from replhalf_core.features.walkthrough.computing.opening_pair import RULE, opening_pair
from replhalf_core.features.walkthrough.pictures import walkthrough_deck
from replhalf_core.features.walkthrough.pictures.opening import opening_steps
from replhalf_core.features.walkthrough.pictures.overview import overview_step, overview_steps
from replhalf_core.measurement.count import Measurement
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.trace import trace_pair, train_labs
from replhalf_core.measurement.wording import data_sentence, plan_sentence
from replhalf_core.mechanisms.codebook import Codebook
from replhalf_core.player.cells import CODEBOOK_LABEL
from replhalf_core.player.deck import Control, Frame, Panel, Readout, Stage, Step
from replhalf_core.runtime.formatting import big_number
from replhalf_core.runtime.workers import Tick, thread_count

_AFTER_THE_GRID = ("rounding", "verdict")


class ExperimentPictures:
    """Slides with equal settings share one of these, and so one count."""

    def __init__(self, sized: Sized, tick: Tick) -> None:
        self.sized, self.experiment, self.tick = sized, sized.experiment, tick

    @cached_property
    def own_count(self) -> Measurement:
        return self.sized.count(self.tick)

    @cached_property
    def counts(self) -> list[Measurement]:
        return self.sized.count_each_length(self.tick)

    @property
    def failed_pairs(self) -> list[int]:
        return [result.index for result in self.own_count.results if not result.agree]

    @property
    def slider(self) -> Control:
        return grid_control("L", self.counts, self.experiment.averaging.recipe.grid.L)

    @property
    def facts(self) -> list[str]:
        """For the speaker, who will be asked."""
        experiment = self.experiment
        return [f"Data: {data_sentence(experiment)}", f"Plan: {plan_sentence(experiment)}"]

    @property
    def caveats(self) -> list[str]:
        """For the room, on every slide of this experiment."""
        caveats = list(self.experiment.warnings)
        if self.experiment.settings.rounding == Codebook.name:
            caveats.append(f"With codebook rounding, {CODEBOOK_LABEL}.")
        if self.sized.is_smaller or self.experiment.is_undersized:
            full = max(self.sized.planned.plan.samples, self.experiment.planned_samples)
            caveats.append(
                f"A smaller run, with {big_number(self.experiment.plan.samples)} samples a lab. "
                f"The full plan needs {big_number(full)}, so expect "
                "less agreement than was aimed for."
            )
        return caveats

    def facts_of(self, show: Show) -> list[str]:
        if "pair" not in KINDS[show.kind]:
            return self.facts
        return [*self.facts, f"This is pair {self._pair(show)}. {RULE * (show.pair is None)}"]

    def labs(self, show: Show) -> list[Stage]:
        wait = self.sized.budget / thread_count()
        labs = train_labs(self.experiment, self._pair(show), self.tick, wait)
        return [with_picked_steps(Stage("labs", "Many labs", opening_steps(labs)), show)]

    def overview(self, show: Show) -> list[Stage]:
        trace = trace_pair(self.experiment, self._pair(show), self.tick)
        steps = overview_steps(trace) if show.steps else [overview_step(trace)]
        return [with_picked_steps(Stage("overview", "The whole algorithm", steps), show)]

    def walkthrough(self, show: Show) -> list[Stage]:
        pair = self._pair(show)
        own = self._stages(self.experiment, pair)
        stages = {id: with_picked_steps(own[id], show) for id in show.stages}
        sliding = [id for id in show.stages if id in _AFTER_THE_GRID and show.L_slider]
        if sliding and has_grid(self.experiment):
            each = [(self._stages(count.experiment, pair), count) for count in self.counts]
            for id in sliding:
                variants = [
                    _beside(with_picked_steps(its[id], show), measured_figures(count))
                    for its, count in each
                ]
                stages[id] = under_control(self.slider, variants)
        return list(stages.values())

    def count(self, show: Show) -> list[Stage]:
        def stage(count: Measurement, panels: Sequence[Panel]) -> Stage:
            step = Step(
                count_headline(count),
                [Frame(panels)],
                prose=count_notes(count),
                figures=count_figures(count),
            )
            return Stage("count", "How often it works", [step])

        if not (show.L_slider and has_grid(self.experiment)):
            return [stage(self.own_count, [pair_tiles(self.own_count)])]
        counts = self.counts
        each = [stage(count, tradeoff_panels(counts, at)) for at, count in enumerate(counts)]
        return [under_control(self.slider, each)]

    def failure(self, show: Show) -> list[Stage]:
        """The first counted pair that failed: where it parted, and its two models."""
        count, failed = self.own_count, self.failed_pairs
        if not failed:
            words = f"None of the {count.pairs:,} pairs that were counted failed."
            return [Stage("failure", "No pair failed", [Step(words)])]
        stages = self._stages(self.experiment, failed[0])
        rounding, judged = (usual_steps(stages[id]) for id in _AFTER_THE_GRID)
        how_often = (
            f"With one shared seed each, {len(failed):,} of the {count.pairs:,} pairs ended with "
            f"two different models. This is the first of them, pair {failed[0]}."
        )
        steps = [
            replace(step, prose=[how_often, *step.prose])
            for step in (*rounding, *judged)
            if step.id in ("cut", "snap", "verdict")
        ]
        return [with_picked_steps(Stage("failure", "A pair that failed", steps), show)]

    def _pair(self, show: Show) -> int:
        if show.pair is None:
            return opening_pair(show.preset, self.experiment, self.tick)
        return show.pair

    def _stages(self, experiment: Experiment, pair: int) -> dict[str, Stage]:
        deck = walkthrough_deck(trace_pair(experiment, pair, self.tick))
        return {stage.id: stage for stage in deck.stages}


def _beside(stage: Stage, figures: Sequence[Readout]) -> Stage:
    return with_each_step(stage, lambda step: replace(step, figures=[*step.figures, *figures]))
