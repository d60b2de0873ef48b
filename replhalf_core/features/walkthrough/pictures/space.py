"""A lab's own panel: the space itself up to three dimensions, and a flat view of it above."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from replhalf_core.measurement.trace import Trace
from replhalf_core.mechanisms.projection import unit
from replhalf_core.player.cells import CIRCLE
from replhalf_core.player.deck import Panel, Span
from replhalf_core.player.marks import Area, Arrow, Boxes, Line, Mark, Points, Segments, Text
from replhalf_core.player.style import MAIN, RUNS, class_points, span_of
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.formatting import number

CAMERA = (0.28, 0.3)
LABS = (0, 1)
_REACH = 1.14


def complete_basis(rows: Floats) -> Floats:
    """Orthonormal rows that span what `rows` leave out."""
    rest: Floats = np.linalg.svd(rows)[2][len(rows) :]
    return rest


def most_spread(points: Floats, besides: Floats) -> Floats:
    """The points' first principal direction at right angles to `besides`, by power iteration."""
    rest = points - points.mean(axis=0)
    rest -= np.outer(rest @ besides, besides)
    direction = rest[np.argmax(np.abs(rest).sum(axis=1))]
    for _ in range(20):
        direction = unit(rest @ direction @ rest)
    return unit(direction - (direction @ besides) * besides)


def lab_panel(
    id: str, lab: int, marks: Sequence[Mark], x: Span, y: Span, note: str = "", **look: Any
) -> Panel:
    """One lab's half of the picture, under its name."""
    title, role = RUNS[lab].title + (f": {note}" if note else ""), RUNS[lab].role
    look = {"tall": 0.66, "abreast": True, **look}
    return Panel(f"{id} {RUNS[lab].name}", marks, x, y, title=title, title_role=role, **look)


class Space:
    """Orthonormal axes with w* first. A linear view keeps margins and averages true."""

    def __init__(self, trace: Trace) -> None:
        self.population = population = trace.experiment.population
        self.d = population.d
        self.count = min(40 if self.d == 2 else 120, len(trace.runs[0].record.shown.labels))
        self.samples = [run.record.shown for run in trace.runs]
        w_star = population.w_star
        if self.d <= 3:
            self.axes = np.vstack([w_star, complete_basis(w_star[np.newaxis])])
        else:
            drawn = np.concatenate([sample.points[: self.count] for sample in self.samples])
            spread = most_spread(drawn, w_star)
            # Its sign is free, and this choice keeps new samples from flipping the picture.
            flip = -1 if spread @ trace.runs[0].record.average < 0 else 1
            self.axes = np.vstack([w_star, flip * spread])
        self.origin = np.zeros(len(self.axes))
        self.note = {2: "", 3: "its space; drag to turn it"}.get(
            self.d, f"a flat view of {self.d:,} dimensions"
        )
        self.outline = self._outline()

    def view(self, vectors: Floats) -> Floats:
        return vectors @ self.axes.T

    def sample(self, lab: int, rows: slice | None = None) -> Floats:
        """Where a lab's points are drawn."""
        return self.view(self.samples[lab].points[rows or slice(self.count)])

    def scores(self, lab: int, weights: Floats) -> Floats:
        """⟨x, weights⟩ for the points that are drawn, in all d dimensions."""
        return self.samples[lab].points[: self.count] @ weights

    def margins(self, lab: int, weights: Floats) -> Floats:
        """The scores times the labels: positive where a point is classified correctly."""
        return self.scores(lab, weights) * self.samples[lab].labels[: self.count]

    def points(
        self, lab: int, at: Floats | None = None, id: str = "data", first: int = 0, **style: Any
    ) -> list[Points]:
        """The lab's points from number `first` on, by class: drawn `at`, or where they are."""
        at = self.sample(lab) if at is None else at
        labels = self.samples[lab].labels[first : first + len(at)]
        style = {"opacity": 0.7, "names": self.population.class_names, **style}
        return class_points(id, at, labels, **style)

    def mistakes(self, lab: int, at: Floats, weights: Floats) -> list[Mark]:
        """Judged by the true prediction in d dimensions, wherever the view happens to put them."""
        wrong = at[self.margins(lab, weights) <= 0]
        cross = Points("wrong", wrong, role="bad", shape="cross", size=1.3, legend="misclassified")
        return [cross] if len(wrong) else []

    def band(self) -> list[Mark]:
        """The best boundary, and the margin on either side of it."""
        tau = self.population.tau
        style: dict[str, Any] = {"role": "shared", "fill": 0.13}
        if self.d == 3:
            rims = [np.insert(np.sqrt(1 - tau**2) * CIRCLE, 0, x, axis=1) for x in (-tau, tau)]
            style |= {"outline": True, "size": 0.5, "legend": "the margin’s two faces"}
            middle = np.insert(CIRCLE, 0, 0, axis=1)
            return [
                Line("best", middle, role="shared", dashed=True, legend="the best boundary"),
                *(Area(f"band {i}", rim, **style) for i, rim in enumerate(rims)),
            ]
        best = [(0, -1.08), (0, 1.08)]
        return [
            Boxes("band", (-tau, -1.08), (tau, 1.08), **style),
            Line("best", best, role="shared", dashed=True, legend="the best boundary"),
            Arrow("tau", (tau / 2, 0), [(0, 0), (tau, 0)], size=0.7),
            Text("tau", (tau / 2, 0), "τ", anchor="above", bold=True, size=1.2),
        ]

    def boundary(self, id: str, lab: int, normal: Floats, legend: str = "") -> list[Mark]:
        """Where a model's boundary cuts the view."""
        role, seen = RUNS[lab].role, self.view(normal)
        if self.d == 3:
            rim = CIRCLE @ complete_basis(seen[np.newaxis])
            return [Area(id, rim, role=role, fill=0.09, outline=True, size=1.4, legend=legend)]
        along = 1.08 * unit(np.array([-seen[1], seen[0]]))
        return [Line(id, [-along, along], role=role, size=1.6, legend=legend)]

    def arrow(self, id: str, lab: int, vector: Floats, label: str = "") -> Arrow:
        seen = self.view(vector)
        return Arrow(id, self.origin, seen, role=RUNS[lab].role, size=1.4, grow=True, label=label)

    def panel(self, lab: int, marks: Sequence[Mark], note: str | None = None) -> Panel:
        reach, note = (-_REACH, _REACH), self.note if note is None else note
        look = {"z": reach if self.d == 3 else None, "camera": CAMERA, "equal": True}
        return lab_panel("space", lab, [self.outline, *marks], reach, reach, note, **look)

    def edge_on(self, lab: int, weights: Floats, reach: float, note: str) -> Panel:
        """The lab's points across by their score under `weights`, so that the boundary is exact."""
        at = np.column_stack([self.scores(lab, weights), self.sample(lab)[:, 1]])
        up = span_of([self.sample(each)[:, 1] for each in LABS], 0.14)
        marks = [
            *self.points(lab, at),
            Line("boundary", [(0, up[0]), (0, up[1])], role=RUNS[lab].role, size=1.6),
            *self.mistakes(lab, at, weights),
        ]
        return lab_panel("space", lab, marks, (-reach, reach), up, note, border=True)

    def close_up(self, marks: Sequence[Mark], centre: Floats, reach: float, title: str) -> Panel:
        """Both labs in one view, zoomed in, and in three dimensions looking down on w*."""
        x, y, *z = ((float(middle - reach), float(middle + reach)) for middle in centre)
        times = round(float(number(_REACH / reach)))
        return replace(
            self.panel(0, []),
            marks=marks,
            x=x,
            y=y,
            z=z[0] if z else None,
            title=f"{title}, magnified {times:,}×" if times > 1 else title,
            title_role="ink",
            camera=(np.pi / 2, 0),
            border=True,
            box=MAIN,
            tall=0.55,
            abreast=False,
        )

    def _outline(self) -> Mark:
        if self.d != 3:
            return Line("sphere", CIRCLE, role="muted", size=0.5, opacity=0.6)
        rings = np.array([np.insert(CIRCLE[::2], axis, 0, axis=1) for axis in (1, 2)])
        ends = rings[:, :-1].reshape(-1, 3), rings[:, 1:].reshape(-1, 3)
        return Segments("sphere", *ends, role="muted", size=0.5, opacity=0.6)
