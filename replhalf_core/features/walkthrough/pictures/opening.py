"""The opening: many labs train on their own data. Ordinary boundaries fan out, ours coincide."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from replhalf_core.data.table_population import TablePopulation
from replhalf_core.features.walkthrough.pictures.space import most_spread
from replhalf_core.features.walkthrough.pictures.words import error_range
from replhalf_core.measurement.trace import MOST_LABS, Labs, Model, plain_sample_cap
from replhalf_core.mechanisms.projection import unit
from replhalf_core.mechanisms.rounding import AlonKlartag
from replhalf_core.player.deck import Frame, Panel, Step
from replhalf_core.player.marks import Badge, Boxes, Line, Mark, Points, Text
from replhalf_core.player.palette import Role
from replhalf_core.player.style import class_points
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.formatting import big_number, counted, number, percent

_POINTS_A_CLASS = 30
_SECONDS = 3.6
# A panel is 2 wide. The data fill ±1 upward, and the badges and the tally stand below.
_BOTTOM, _BADGES, _TALLY, _ERRORS = -2.16, (-1.08, -1.44), -1.68, -2.0
# The boundaries' strip is stretched to this half-width, by a factor of at most so much.
_STRIP, _MOST_MAGNIFIED = 0.36, 100_000
# No point: this only puts its words in the legend.
_TURNED = Points(
    "turned", np.empty((0, 2)), role="paper", legend="each plot is turned so its lines stand up"
)


def opening_steps(labs: Labs, invitation: str = "") -> list[Step]:
    """One step, in which the labs arrive one by one. `invitation` ends its caption."""
    count = len(labs.samples)
    ordinary = _Fan(labs, labs.ordinary, "An ordinary classifier (SVM)")
    rounding = labs.experiment.averaging.recipe.rounding
    title = "This paper’s replicable learner"
    if not isinstance(rounding, AlonKlartag):
        title = f"Replicable, by {rounding.name} (not the paper’s)"
    ours = _Fan(labs, labs.replicable, title, ordinary) if labs.replicable else None
    frames = [
        Frame(
            [ordinary.panel(done), ours.panel(done) if ours else _still_training(labs, title)],
            min(0.7, _SECONDS / count) if done > 1 else 0.5,
        )
        for done in range(1, count + 1)
    ]
    return [Step(_caption(labs) + invitation, frames, id="surprise", holds=True)]


def _distinct(models: Sequence[Model]) -> int:
    return len({model.fingerprint for model in models})


def _caption(labs: Labs) -> str:
    count, experiment = len(labs.samples), labs.experiment
    # A table's labs draw the same rows again and again, and in the end even their SVMs match.
    is_table = isinstance(experiment.population, TablePopulation)
    data = "draws from one table" if is_table else "fresh data"
    start = (
        f"{count} labs train on their own {data}. Each line is one lab’s boundary, and equal "
        "badges mean equal models. "
    )
    if not labs.replicable:
        return f"{start}The replicable learner needs more data, and is still at work."
    most = max(Counter(model.fingerprint for model in labs.replicable).values())
    if most < count and experiment.is_undersized:
        return f"{start}Here the replicable learner has too little data for all to match."
    if most == 1:
        return f"{start}With these settings, no two replicable ones match."
    rho, predicted = experiment.settings.rho, experiment.plan.predicted_agreement or 0
    if most < count:
        # An unlucky lab beside a ticked agreement would read as a contradiction.
        luck = f"That is chance: up to {percent(rho)} of pairs of labs may differ."
        why = luck if predicted >= 1 - rho else "With these settings, labs differ too often."
        return f"{start}With the replicable learner, {most} of the {count} match. {why}"
    if plain_sample_cap(experiment) == experiment.plan.samples:
        return (
            f"{start}With no more data, and only a random seed shared, the replicable learner "
            "gives them all one model."
        )
    narrow = ", but more would only narrow its fan" * (
        _distinct(labs.ordinary) > 1 and not is_table
    )
    return (
        f"{start}The ordinary classifier needs less data{narrow}. The replicable one pays in data, "
        "and gives them all one model."
    )


def _still_training(labs: Labs, title: str) -> Panel:
    words = f"Training on {big_number(labs.experiment.plan.samples)} samples a lab…"
    marks = [Text("wait", (0, 0), words, role="muted")]
    return Panel(title, marks, (-1, 1), (_BOTTOM, 1), title=title, tall=0.2)


def _telling_apart(weights: Floats, across: Floats) -> Floats:
    """A direction at right angles to `across`: that of most spread, turned to space the models out.

    In many dimensions, the direction of most spread alone shows one model and hides the rest.
    """
    tilts = weights - np.outer(weights @ across, across)
    widest = tilts @ most_spread(weights, across)
    wanted = np.argsort(np.argsort(widest)) / len(widest) + widest / (np.ptp(widest) or 1)
    found = np.linalg.lstsq(tilts - tilts.mean(axis=0), wanted - wanted.mean(), rcond=1e-4)[0]
    return unit(found - (found @ across) * across)


class _Fan:
    """One learner's boundaries, edge on to their commonest or mean, in a view that parts them."""

    def __init__(
        self, labs: Labs, models: Sequence[Model], title: str, ordinary: "_Fan | None" = None
    ) -> None:
        self.labs, self.models, self.title, self.is_ours = labs, models, title, bool(ordinary)
        weights = np.array([model.weights for model in models])
        self.commonest, times = Counter(model.fingerprint for model in models).most_common(1)[0]
        usual = [times == 1 or model.fingerprint == self.commonest for model in models]
        across = unit(weights[usual].mean(axis=0))
        chosen = [
            np.concatenate([np.flatnonzero(sample.labels == y)[:_POINTS_A_CLASS] for y in (-1, 1)])
            for sample in labs.samples
        ]
        points = [each.points[rows] for each, rows in zip(labs.samples, chosen, strict=True)]
        self.labels = [each.labels[rows] for each, rows in zip(labs.samples, chosen, strict=True)]
        distinct = np.array(list({model.fingerprint: model.weights for model in models}.values()))
        if len(distinct) > 1:
            self.up = _telling_apart(distinct, across)
        else:
            like = np.array([ordinary.up, -ordinary.up]) if ordinary else np.concatenate(points)
            self.up = most_spread(like, across)
        axes = np.array([across, self.up])
        reach = 1.06 * np.maximum(np.abs(np.concatenate(points) @ axes.T).max(axis=0), 1e-9)
        self.points = [each @ axes.T / reach for each in points]
        normals = weights @ axes.T * reach
        #: Where each boundary meets the top of the view.
        self.tops = -normals[:, 1] / np.where(np.abs(normals[:, 0]) < 1e-9, 1e-9, normals[:, 0])
        widest = float(np.abs(self.tops).max()) if len(distinct) > 1 else 0
        # Ours is magnified as much as the ordinary one, unless its boundaries would then not fit.
        most = ordinary.times if ordinary else _MOST_MAGNIFIED if widest else 1
        fitting = float(number(0.9 * _STRIP / max(widest, 1e-12)))
        self.times: int = max(1, int(min(most, fitting)))

    def _stretched(self, x: Floats) -> Floats:
        """The strip round the boundaries widens and the rest narrows, so no point changes side."""
        inner = _STRIP / self.times
        return np.asarray(np.interp(x, [-1, -inner, inner, 1], [-1, -_STRIP, _STRIP, 1]))

    @cached_property
    def boundaries(self) -> list[Mark]:
        """Each lab's line, then its badge."""
        width, marks = 2 / MOST_LABS, list[Mark]()
        for lab, (model, top) in enumerate(zip(self.models, self.tops * self.times, strict=True)):
            end = np.array([top, 1]) / max(1, abs(top))
            left = (lab - len(self.models) / 2) * width
            corners = (left + 0.06 * width, _BADGES[0]), (left + 0.94 * width, _BADGES[1])
            marks += [
                Line(f"lab {lab}", [end, -end], fingerprint=model.fingerprint, size=1.5, grow=True),
                Badge(f"lab {lab}", *corners, model.fingerprint),
            ]
        return marks

    def panel(self, done: int) -> Panel:
        """With the first `done` labs' boundaries and badges, and the last one's data."""
        models, experiment = self.models[:done], self.labs.experiment
        x, y = self.points[done - 1].T
        at = np.column_stack([self._stretched(x), y])
        marks: list[Mark] = [Boxes("frame", (-1, -1), (1, 1), role="faint", fill=0, outline=True)]
        if self.times > 1:
            zoom = f"middle\nzoomed\n{self.times:,}×"
            marks += [
                Boxes("strip", (-_STRIP, -1), (_STRIP, 1), role="shared", fill=0.08),
                Text("zoom", (-_STRIP, 0), zoom, anchor="right", size=0.85),
            ]
        if self.is_ours:
            together = sum(model.fingerprint == self.commonest for model in models)
            words = f"{together} lines\nin one" * (2 * together > len(models) > 1)
            marks.append(Text("together", (0.02, 0), words, anchor="right", bold=True, size=0.85))
            # A dark edge, so that even a pale line stands out.
            marks += [Line("edge", [(0, 1), (0, -1)], size=2.6)] * (together > 1)
        names = experiment.population.class_names
        marks += class_points("data", at, self.labels[done - 1], names, size=0.85, opacity=0.6)
        marks += [_TURNED, *self.boundaries[: 2 * done]]
        marks += self._tally(models)
        return Panel(self.title, marks, (-1.01, 1.01), (_BOTTOM, 1.02), title=self.title, tall=0.48)

    def _tally(self, models: Sequence[Model]) -> list[Mark]:
        experiment, distinct = self.labs.experiment, _distinct(models)
        found = "1 model" if distinct == 1 else f"{distinct} different models"
        role: Role = "good" if distinct == 1 < len(models) else "ink"
        samples = experiment.plan.samples if self.is_ours else plain_sample_cap(experiment)
        detail = f"their {error_range(models)} · {big_number(samples)} samples a lab"
        accurate = all(model.error <= experiment.error_target for model in models)
        tally = f"{counted(len(models), 'lab')}, {found}"
        return [
            Text("tally", (0, _TALLY), tally, role=role, bold=True, size=1.25),
            Text("errors", (0, _ERRORS), detail, role="ink" if accurate else "bad"),
        ]
