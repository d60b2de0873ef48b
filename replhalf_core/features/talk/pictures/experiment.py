"""The pictures of one experiment: steps of its scene, its count, and a pair that failed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from replhalf_core.features.talk.computing.budget import Sized
from replhalf_core.features.talk.computing.shows import Show
from replhalf_core.features.talk.computing.steps import MAP
from replhalf_core.features.talk.pictures.count import count_settings, count_step, pair_tiles
from replhalf_core.features.talk.pictures.tradeoff import tradeoff_panels
from replhalf_core.features.walkthrough.computing.opening_pair import RULE, opening_pair
from replhalf_core.features.walkthrough.pictures import scene_stages
from replhalf_core.measurement.baseline import count_baseline
from replhalf_core.measurement.count import Measurement, count_agreement
from replhalf_core.measurement.ladder import Scope, ladder_of
from replhalf_core.measurement.wording import data_sentence, plan_sentence
from replhalf_core.player.deck import Control, Panel, Stage, Step
from replhalf_core.runtime.formatting import big_number
from replhalf_core.runtime.workers import Tick

_TITLES = {"overview": "The whole algorithm", "failure": "A pair that failed"}


@dataclass(frozen=True)
class Picture:
    stages: Sequence[Stage]
    #: Whether its captions are single claims, which can stand as headlines.
    has_claims: bool = False
    #: Sentences for the notes, and sentences that the room must see.
    facts: Sequence[str] = ()
    caveats: Sequence[str] = ()


class ExperimentPictures:
    """Slides with equal settings share one of these, and so one count and one record of a pair."""

    def __init__(self, sized: Sized, number: int, tick: Tick) -> None:
        #: Controls of one id share their value, which those of two experiments must not.
        self._suffix = f"-{number}" * (number > 1)
        self.sized, self.experiment, self.tick = sized, sized.experiment, tick
        self._scenes: dict[tuple[int, tuple[Scope, ...]], list[Stage]] = {}

    @cached_property
    def own_count(self) -> Measurement:
        return self.sized.count(self.tick)

    @property
    def failed_pairs(self) -> list[int]:
        return [result.index for result in self.own_count.results if not result.agree]

    @property
    def facts(self) -> list[str]:
        """For the speaker, who will be asked."""
        experiment = self.experiment
        return [f"Data: {data_sentence(experiment)}", f"Plan: {plan_sentence(experiment)}"]

    @property
    def caveats(self) -> list[str]:
        """For the room, on every slide of this experiment."""
        caveats, rounding = (
            list(self.experiment.warnings),
            self.experiment.averaging.recipe.rounding,
        )
        if not rounding.is_proved:
            caveats.append(
                f"Rounding by {rounding.name} is this project's addition: counted, not proved."
            )
        if self.sized.is_smaller or self.experiment.is_undersized:
            full = max(self.sized.planned.plan.samples, self.experiment.planned_samples)
            caveats.append(
                f"A smaller run, with {big_number(self.experiment.plan.samples)} samples a lab. "
                f"The full plan needs {big_number(full)}, so expect "
                "less agreement than was aimed for."
            )
        return caveats

    def picture(self, show: Show) -> Picture:
        facts = self.facts
        if show.kind == "count":
            settings = count_settings(self.experiment, with_value=not self._has_slider(show))
            caveats = [settings, self.experiment.population.caveat, *self.caveats]
            return Picture([self._count(show)], True, facts, caveats)
        if show.kind == "failure":
            stages = self._failure(show)
        else:
            stages = self._scene(show)
            facts.append(f"Labs A and B are pair {self._pair(show)}. {RULE * (show.pair is None)}")
        if show.kind in _TITLES:
            steps = [step for stage in stages for step in stage.steps]
            stages = [Stage(show.kind, _TITLES[show.kind], steps)]
        return Picture(stages, False, facts, self.caveats)

    def _scene(self, show: Show) -> list[Stage]:
        """With the count wherever that is the point: under a slider, or with a step left out."""
        scopes: tuple[Scope, ...] = ()
        if MAP in show.scene_steps:
            scopes = ("cell", "cross", "map")
        elif show.L_slider:
            scopes = ("cell", "cross")
        elif not show.settings.is_promised:
            scopes = ("cell",)
        pair = self._pair(show)
        if (pair, scopes) not in self._scenes:
            counted = [
                (scope, self.own_count.pairs if scope == "cell" else self.sized.pairs_for(scope))
                for scope in scopes
            ]
            self._scenes[pair, scopes] = scene_stages(
                self.experiment, pair, self.tick, counted=counted
            )

        def shown(step: Step) -> Step:
            widget = step.widget and replace(step.widget, sliders="cross" in scopes)
            # A talk's address counts the steps that it has picked.
            return replace(step, widget=widget, formerly=(), holds=False)

        steps = {
            step.id: (each, step) for each in self._scenes[pair, scopes] for step in each.steps
        }
        return [
            replace(stage, steps=[shown(steps[id][1]) for id in ids])
            for stage, ids in groupby(show.scene_steps, lambda id: steps[id][0])
        ]

    def _has_slider(self, show: Show) -> bool:
        return show.L_slider and len(ladder_of(self.experiment).values) > 1

    def _count(self, show: Show) -> Stage:
        def steps(count: Measurement, panels: Sequence[Panel]) -> list[Step]:
            return [count_step(count, count_baseline(count, self.tick), panels)]

        own, title = self.own_count, "How often it works"
        if not self._has_slider(show):
            return Stage("count", title, steps(own, [pair_tiles(own)]))
        ladder, pairs = ladder_of(self.experiment), self.sized.pairs_for("cross")
        batches, own_value = ladder.own
        counts = {
            value: own
            if value == own_value
            else count_agreement(self.experiment.at(batches, value), pairs, self.tick)
            for value in ladder.values
        }
        parameter = self.experiment.averaging.recipe.rounding.parameter
        options, usual = [f"{value:g}" for value in counts], ladder.values.index(own_value)
        slider = Control(parameter.name + self._suffix, parameter.label, options, default=usual)
        return Stage(
            "count",
            title,
            controls=[slider],
            variants={
                (option,): steps(counts[value], tradeoff_panels(counts, value))
                for option, value in enumerate(counts)
            },
        )

    def _failure(self, show: Show) -> list[Stage]:
        """The first counted pair that failed."""
        pairs, failed = self.own_count.pairs, self.failed_pairs
        if not failed:
            words = f"None of the {pairs:,} pairs that were counted failed."
            return [Stage("failure", "", [Step(words)])]
        how_often = (
            f"With one shared seed each, {len(failed):,} of the {pairs:,} pairs ended with two "
            f"different models. Labs A and B are the first of them, pair {failed[0]}."
        )
        return [
            replace(stage, steps=[replace(step, prose=[how_often]) for step in stage.steps])
            for stage in self._scene(replace(show, pair=failed[0]))
        ]

    def _pair(self, show: Show) -> int:
        if show.pair is None:
            return opening_pair(show.preset, self.experiment, self.tick)
        return show.pair
