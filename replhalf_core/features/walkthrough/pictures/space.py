"""The main picture: the space itself up to three dimensions, and a flat view of it above."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from replhalf_core.measurement.trace import Trace
from replhalf_core.mechanisms.projection import unit
from replhalf_core.player.deck import Panel
from replhalf_core.player.marks import Area, Arrow, Boxes, Line, Mark, Segments, Text
from replhalf_core.player.style import MAIN, RUNS, RunStyle, class_name
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.formatting import number

CAMERA = (0.28, 0.3)
_REACH = 1.24
_TURNS = np.linspace(0, 2 * np.pi, 97)
CIRCLE = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])
# In the plane both samples lie on one circle, so run 2 is drawn a little outside it.
_SECOND_RING = 1.07


def complete_basis(rows: Floats) -> Floats:
    """Orthonormal rows that span what `rows` leave out."""
    rest: Floats = np.linalg.svd(rows)[2][len(rows) :]
    return rest


def _most_spread(points: Floats, besides: Floats) -> Floats:
    """The points' first principal direction at right angles to `besides`, by power iteration."""
    rest = points - points.mean(axis=0)
    rest -= np.outer(rest @ besides, besides)
    direction = rest[np.argmax(np.abs(rest).sum(axis=1))]
    for _ in range(20):
        direction = unit(rest @ direction @ rest)
    return unit(direction - (direction @ besides) * besides)


class Space:
    """Orthonormal axes with w* first. A linear view keeps margins and averages true."""

    def __init__(self, trace: Trace) -> None:
        self.population = population = trace.experiment.population
        self.d = population.d
        self.count = min(60 if self.d == 2 else 150, len(trace.runs[0].record.shown.labels))
        self.samples = [run.record.shown for run in trace.runs]
        w_star = population.w_star
        if self.d <= 3:
            self.axes = np.vstack([w_star, complete_basis(w_star[np.newaxis])])
        else:
            drawn = np.concatenate([sample.points[: self.count] for sample in self.samples])
            spread = _most_spread(drawn, w_star)
            # Its sign is free, and this choice keeps new samples from flipping the picture.
            flip = -1 if spread @ trace.runs[0].record.average < 0 else 1
            self.axes = np.vstack([w_star, flip * spread])
        self.origin = np.zeros(len(self.axes))
        self.title = {
            2: "The plane itself (run 2 drawn just outside the circle)",
            3: "The space itself: drag to turn it",
        }.get(self.d, f"Flat view of {self.d:,} dimensions: w* and the widest spread")
        self.outline = self._outline()
        self.band = self._band()
        self.w_star = self.arrow("w*", w_star, role="shared", label="w*")
        self.dimmed = self.both_samples(opacity=0.16, legend="")

    def view(self, vectors: Floats) -> Floats:
        return vectors @ self.axes.T

    def sample(self, run: int, rows: slice | None = None) -> Floats:
        """Where a run's points are drawn."""
        ring = _SECOND_RING if self.d == 2 and run else 1
        return ring * self.view(self.samples[run].points[rows or slice(self.count)])

    def signed(self, run: int) -> Floats:
        """y·x for the points that are drawn, in all d dimensions."""
        sample = self.samples[run]
        return sample.points[: self.count] * sample.labels[: self.count, np.newaxis]

    def by_class(self, id: str, run: int, at: Floats, first: int = 0, **style: Any) -> list[Mark]:
        """The run's points from number `first` on, drawn `at`: class +1 filled, −1 hollow."""
        labels = self.samples[run].labels[first : first + len(at)]
        return [
            RUNS[run].points(f"{id} {label}", at[labels == label], hollow=label < 0, **style)
            for label in (1, -1)
        ]

    def both_samples(self, at: Sequence[Floats] | None = None, **style: Any) -> list[Mark]:
        at = at or [self.sample(run) for run in (0, 1)]
        # In alternate layers, so that neither run buries the other.
        half = self.count // 2
        layers = ((0, 0, half), (1, 0, self.count), (0, half, self.count))
        return [
            mark
            for run, first, last in layers
            for mark in self.by_class(f"sample {first}", run, at[run][first:last], first, **style)
        ]

    def truth(self) -> list[Mark]:
        """w*, and in a flat picture its boundary and the width τ."""
        if self.d == 3:
            rim = np.insert(CIRCLE, 0, 0, axis=1)
            return [
                Area("boundary", rim, role="shared", fill=0.08, outline=True, size=0.8),
                self.w_star,
            ]
        tau = self.population.tau
        return [
            Line("boundary", [(0, -1.12), (0, 1.12)], role="shared", size=0.8),
            Arrow("tau", (tau / 2, 0.3), [(0, 0.3), (tau, 0.3)], role="shared", size=0.6),
            Text("tau", (tau / 2, 0.3), "τ", role="shared", anchor="above", bold=True),
            self.w_star,
        ]

    def class_labels(self) -> list[Mark]:
        negative, positive = (class_name(name) for name in self.population.class_names)
        style: dict[str, Any] = {"pinned": True, "size": 0.92}
        return [
            Text("negative", (0, 0), f"hollow: class {negative}", anchor="right", **style),
            Text("positive", (1, 0), f"filled: class {positive}", anchor="left", **style),
        ]

    def arrow(self, id: str, vector: Floats, **style: Any) -> Arrow:
        return Arrow(id, self.origin, self.view(vector), **{"size": 1.3, **style})

    def halfspace(self, id: str, run: RunStyle, normal: Floats, label: str = "") -> list[Mark]:
        """The normal as an arrow, and the boundary where it cuts the view."""
        id = f"{id} {run.name}"
        style: dict[str, Any] = {"role": run.role, "dashed": run.on_top, "size": 1.4}
        seen = self.view(normal)
        if self.d == 3:
            rim = CIRCLE @ complete_basis(seen[np.newaxis])
            edge = [Area(f"{id} disc", rim, role=run.role, fill=0.07), Line(id, rim, **style)]
        else:
            along = 1.12 * unit(np.array([-seen[1], seen[0]]))
            legend = "boundary" if self.d == 2 else "where the boundary cuts this view"
            edge = [Line(id, [-along, along], legend=legend, **style)]
        return [*edge, self.arrow(id, normal, grow=True, label=label, **style)]

    def panel(self, marks: Sequence[Mark], title: str = "") -> Panel:
        reach = (-_REACH, _REACH)
        return Panel(
            "space",
            marks,
            reach,
            reach,
            z=reach if self.d == 3 else None,
            camera=CAMERA,
            equal=True,
            title=title or self.title,
            box=MAIN,
        )

    def close_up(self, marks: Sequence[Mark], centre: Floats, reach: float, title: str) -> Panel:
        """The same panel zoomed in, and in three dimensions looking down on w*."""
        x, y, *z = ((float(middle - reach), float(middle + reach)) for middle in centre)
        times = round(float(number(_REACH / reach)))
        panel = self.panel(marks, f"{title}, magnified {times:,}×" if times > 1 else title)
        return replace(panel, x=x, y=y, z=z[0] if z else None, camera=(np.pi / 2, 0), border=True)

    def _outline(self) -> Mark:
        if self.d != 3:
            return Line("sphere", CIRCLE, role="faint")
        rings = np.array([np.insert(CIRCLE[::2], axis, 0, axis=1) for axis in (1, 2)])
        ends = rings[:, :-1].reshape(-1, 3), rings[:, 1:].reshape(-1, 3)
        return Segments("sphere", *ends, role="faint", size=0.8)

    def _band(self) -> list[Mark]:
        tau = self.population.tau
        kind = "margin band" if self.population.has_margin else "working band"
        style: dict[str, Any] = {"role": "shared", "fill": 0.13, "legend": f"{kind}, ±τ"}
        if self.d != 3:
            return [Boxes("band", (-tau, -1.12), (tau, 1.12), **style)]
        style["legend"] = f"the two faces of the {kind}, ±τ"
        rims = [np.insert(np.sqrt(1 - tau**2) * CIRCLE, 0, x, axis=1) for x in (-tau, tau)]
        return [
            Area(f"band {i}", rim, outline=True, size=0.5, **style) for i, rim in enumerate(rims)
        ]
