"""Every picture that a talk can show, drawn by the feature that it comes from."""

from collections.abc import Sequence
from dataclasses import replace

from replhalf_core.data.catalogue import DISTRIBUTIONS
from replhalf_core.features.compare.computing.comparison import compare_all
from replhalf_core.features.compare.pictures import slides as compare
from replhalf_core.features.lesson.pictures import chapter_stage, step_names
from replhalf_core.features.talk.computing.budget import sized
from replhalf_core.features.talk.computing.mistakes import Message
from replhalf_core.features.talk.computing.shows import OF_AN_EXPERIMENT, Show, picked_steps
from replhalf_core.features.talk.pictures.experiment import ExperimentPictures, Picture
from replhalf_core.features.tradeoffs.computing.curves import base_of, stream_curve
from replhalf_core.features.tradeoffs.computing.questions import symbol_of, title_of
from replhalf_core.features.tradeoffs.pictures.charts import curve_step
from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.settings import UNALTERED, Settings, without_overrides
from replhalf_core.measurement.wording import data_sentence
from replhalf_core.player.bounds import bounds_step, bounds_table_step, problem_of
from replhalf_core.player.deck import Stage
from replhalf_core.runtime.formatting import percent
from replhalf_core.runtime.workers import Tick

_REPLICABLE = ("svm", "sgd", "boost-box", "boost-foams", "net", "private")


class Gallery:
    def __init__(self, tick: Tick) -> None:
        self.tick = tick
        self.experiments: dict[tuple[Settings, float], ExperimentPictures] = {}
        #: What the speaker should know before giving the talk.
        self.remarks: list[Message] = []

    def check(self, show: Show) -> None:
        """Refuse what cannot be shown. Planning is quick, and no experiment is counted yet."""
        if show.kind in OF_AN_EXPERIMENT:
            self._remark_on_numbers(show, show.scene_steps)
            self.experiment(show)
        elif show.kind == "lesson":
            self._remark_on_numbers(show, self._lesson_steps(show))
        elif show.kind == "bounds":
            self.picture(show)
        elif show.kind != "lab":
            self._problem(show)

    def _remark_on_numbers(self, show: Show, ids: Sequence[str]) -> None:
        if show.kind in ("walkthrough", "lesson") and any(part[0].isdigit() for part in show.steps):
            remark = (
                "numbers count the steps of an earlier version, and the nearest are shown. Name "
                f"them instead, as in steps: {', '.join(ids)}."
            )
            self.remarks.append(Message(show.line("steps"), remark))

    def experiment(self, show: Show) -> ExperimentPictures:
        key = (show.settings, show.budget)
        if key not in self.experiments:
            planned = prepare(show.settings, self.tick)
            planned.averaging  # noqa: B018 (refuses a learner that has other steps)
            run = sized(planned, show.budget, self.tick)
            self.experiments[key] = ExperimentPictures(run, len(self.experiments) + 1, self.tick)
            # A speaker who leaves a step out need not be told that they have.
            remarks = list(
                prepare(replace(run.experiment.settings, **UNALTERED), self.tick).warnings
            )
            if run.is_smaller:
                remarks.append(
                    f"The full plan does not fit a budget of {show.budget:g} seconds, so a smaller "
                    f"run is shown, and its slides say so. It needs budget: {run.budget_needed}."
                )
            self.remarks += [Message(show.line(), remark) for remark in remarks]
        return self.experiments[key]

    def picture(self, show: Show) -> Picture:
        if show.kind in OF_AN_EXPERIMENT:
            return self.experiment(show).picture(show)
        others = {
            "lesson": self._lesson,
            "bounds": self._bounds,
            "compare": self._compare,
            "tradeoffs": self._tradeoffs,
        }
        return others[show.kind](show)

    def _lesson_steps(self, show: Show) -> list[str]:
        return picked_steps(show, step_names(show.chapter, guesses=show.guesses))

    def _lesson(self, show: Show) -> Picture:
        picked = self._lesson_steps(show) or None
        stage = chapter_stage(show.chapter, self.tick, steps=picked, guesses=show.guesses)
        return Picture(
            [stage if show.controls else Stage(stage.id, stage.title, stage.usual_steps())]
        )

    def _problem(self, show: Show) -> Experiment:
        """The constant learner has nothing to plan, so this only resolves data and targets."""
        plain = replace(
            without_overrides(show.settings), learner="constant", rounding=Settings.rounding
        )
        return replace(prepare(plain, self.tick), settings=show.settings)

    def _bounds(self, show: Show) -> Picture:
        base = self._problem(show) if show.view == "chart" else None
        learners = show.learners
        step = bounds_step(problem_of(base), learners) if base else bounds_table_step(learners)
        stage = Stage("bounds", "The published bounds", [step])
        return Picture([stage], True, caveats=_conditions(base) if base else ())

    def _compare(self, show: Show) -> Picture:
        base, most = self._problem(show), show.most_samples
        results = compare_all(show.settings, most, self.tick, show.learners or _REPLICABLE)
        if show.view == "samples":
            step = compare.samples_step(results, base)
        else:
            step = compare.curves_step(results, base, most)
        stage = Stage("compare", "The measured comparison", [step])
        return Picture([stage], True, caveats=_conditions(base))

    def _tradeoffs(self, show: Show) -> Picture:
        base = base_of(show.settings, self.tick)
        *_, curve = stream_curve(show.question, base, show.budget, self.tick)
        stage = Stage("tradeoffs", title_of(curve.name), [curve_step(curve)])
        held, *warnings = _conditions(curve.base)
        varied = f"{held} From there, {symbol_of(curve.name)} is varied."
        return Picture([stage], True, caveats=[varied, *warnings])


def _conditions(base: Experiment) -> list[str]:
    """A measured claim holds for one problem, so the slide names it."""
    aims = f"{1 - base.settings.rho:.0%} agreement, error within {percent(base.error_target)}"
    data = data_sentence(base)
    if base.settings.data in DISTRIBUTIONS:
        data = f"synthetic, in {base.population.d} dimensions, with margin {base.population.tau:g}."
    return [f"Data: {data} Aims: {aims}.", *base.warnings]
