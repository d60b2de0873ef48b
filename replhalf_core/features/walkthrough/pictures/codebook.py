"""Stage 5 with a codebook: both labs snap to the nearest of many shared directions."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from replhalf_core.features.walkthrough.pictures.handle import handle_steps
from replhalf_core.features.walkthrough.pictures.words import named, shortfall
from replhalf_core.measurement.count import angle_between
from replhalf_core.measurement.trace import Trace
from replhalf_core.mechanisms.codebook import Codebook, directions
from replhalf_core.mechanisms.projection import unit
from replhalf_core.player.cells import (
    CIRCLE,
    CODEBOOK_LABEL,
    cells_side_by_side,
    circle_walls,
    sphere_cell,
    sphere_marks,
    sphere_walls,
)
from replhalf_core.player.deck import Axis, Frame, Panel, Step
from replhalf_core.player.marks import Area, Line, Mark, Points, Segments, Text, bars
from replhalf_core.player.style import MAIN, RUNS, SIDE, lab_markers, snap_marks, span_of
from replhalf_core.runtime.arrays import Floats, Ints
from replhalf_core.runtime.formatting import number

# Of the directions, only so many that could own a cell in view are kept.
_MOST_DRAWN = 400
_RANKED = 6
_MANY_DIMENSIONS = 10


def codebook_steps(trace: Trace, book: Codebook) -> list[Step]:
    projected = np.array([run.projected for run in trace.runs])
    vertices = np.array([run.vertex for run in trace.runs])
    view = CodebookView(trace, book, projected, vertices)
    cut = [view.panel(view.labs(projected)), view.close_up(1.5 * np.abs(view.by_wall).max())]
    snapped = [view.panel(view.snapped()), view.ranking()]
    stopped = [CodebookView(trace, book, s.projected, s.vertices) for s in trace.early_stops]
    strays = [float(np.abs(each.by_wall).max()) for each in stopped]
    boards = [
        each.close_up(1.3 * max(*strays[place:], 0.3 * max(strays)))
        for place, each in enumerate(stopped)
    ]
    return [
        *_why_steps(),
        Step(_cut_caption(trace, book, vertices), [Frame(cut, 1.2)], id="cut"),
        Step(_snap_caption(trace), [Frame(snapped, 1.5)], id="snap"),
        *handle_steps(trace, boards, "block"),
    ]


def _why_steps() -> list[Step]:
    circle, sphere = cells_side_by_side(2), cells_side_by_side(3)
    captions = {
        "circle": "Only a model’s direction matters. So in place of the paper’s grid, each lab can "
        f"snap to the nearest of a shared list of directions, a codebook ({CODEBOOK_LABEL}). "
        "Here are two small examples, about equally accurate.",
        "sphere": "Two examples on the sphere, about as accurate: the grid turns a direction by "
        f"{sphere[0].turn:.0f}° on average, and the codebook by {sphere[1].turn:.0f}°. But the "
        f"codebook has only {sphere[1].wall / sphere[0].wall:.0%} as much wall, and only a wall "
        "can part two labs. So they need less data to agree.",
    }
    return [
        Step(caption, [Frame([each.panel for each in cells])], id=id)
        for (id, caption), cells in zip(captions.items(), (circle, sphere), strict=True)
    ]


def _cut_caption(trace: Trace, book: Codebook, vertices: Ints) -> str:
    size = book.codebook_size
    start = f"Each lab finds the nearest of {size:,} shared directions and their opposites"
    if book.blocks > 1:
        start += f", for each of {book.blocks:,} blocks of its numbers"
    start += (
        ". The walls lie halfway between directions, and the shared matrix has turned them at "
        "random. "
    )
    if trace.agree:
        return f"{start}No wall falls between the two labs."
    where = f", in {named(np.flatnonzero(vertices[0] != vertices[1]), 'block')}" * (book.blocks > 1)
    return f"{start}Here one falls between the labs{where}."


def _snap_caption(trace: Trace) -> str:
    if trace.agree:
        far = (
            " In many dimensions even the nearest is far away, but a turn at random changes each "
            "point’s score much less."
        )
        return (
            "The same direction is nearest for both labs, so both snap to it. Nearly equal has "
            f"become exactly equal.{far * (trace.recipe.k >= _MANY_DIMENSIONS)}"
        )
    start = "Each lab has a different nearest direction, so they snap apart. "
    if trace.experiment.is_undersized:
        return start + shortfall(trace.experiment)
    return f"{start}This pair fails to replicate; fewer directions or more data make that rarer."


class CodebookView:
    """One block of z: the one that parts the labs, or else comes closest to it.

    Above three coordinates it is the sphere through lab A, its direction and that one's
    rival. The wall between those two is then exact, and so is each lab's side of it.
    """

    def __init__(self, trace: Trace, book: Codebook, projected: Floats, vertices: Ints) -> None:
        self.book, blocks = book, book.block_slices(trace.recipe.k)
        scores = [self._scores(projected[:, block]) for block in blocks]
        leads = [float(np.diff(np.sort(each[0])[-2:])[0]) for each in scores]
        self.index = int(np.lexsort((leads, vertices[0] == vertices[1]))[0])
        self.block, self.scores = blocks[self.index], scores[self.index]
        self.points = unit(projected[:, self.block])
        self.b = self.points.shape[1]
        names = vertices[:, self.index]
        #: Each lab's direction, as a column of `scores`: the negatives follow the codebook.
        self.chosen = np.abs(names) - 1 + book.codebook_size * (names < 0)
        self.ranked = np.argsort(-self.scores[0], kind="stable")[:_RANKED]
        others = [each for each in (self.chosen[1], *self.ranked) if each != self.chosen[0]]
        self.winner, self.rival = self._vectors(np.array([self.chosen[0], others[0]]))
        middle = self.points[0]
        axes = np.linalg.qr(np.array([middle, self.winner, self.rival]).T)[0].T
        self.axes = axes * np.where(axes @ middle < -0.5, -1, 1)[:, np.newaxis]
        near = self.flat(np.array([self.winner, self.rival, *self.points]))
        self.reach = min(1.08, 1.9 * float(np.abs(near).max())) if self.b > 2 else 1.14

    @cached_property
    def scenery(self) -> list[Mark]:
        return self._circle() if self.b == 2 else self._sphere()

    @cached_property
    def by_wall(self) -> Floats:
        """Across, each lab's true distance from the wall; upward, the rest of their gap."""
        across = self.points @ unit(self.rival - self.winner)
        rest = np.square(self.points[0] - self.points[1]).sum() - (across[0] - across[1]) ** 2
        up = np.sqrt(max(rest, 0)) / 2
        return np.column_stack([across, (up, -up)])

    def _scores(self, points: Floats) -> Floats:
        scores = unit(points) @ directions(points.shape[1], self.book.codebook_size).T
        return np.concatenate([scores, -scores], axis=1)

    def _vectors(self, columns: Ints) -> Floats:
        size = self.book.codebook_size
        signs = np.where(columns < size, 1.0, -1.0)[:, np.newaxis]
        vectors: Floats = directions(self.b, size)[columns % size] * signs
        return vectors

    def flat(self, vectors: Floats) -> Floats:
        """Where these directions are drawn."""
        seen = unit(vectors @ self.axes.T)
        return seen if self.b == 2 else seen[:, 1:]

    def _drawn(self) -> tuple[Floats, list[int]]:
        """The directions that can score highest in view, on the view's axes; the chosen first."""
        seen = directions(self.b, self.book.codebook_size) @ self.axes.T
        seen = np.concatenate([seen, -seen])
        best = seen[:, 0] + self.reach * np.linalg.norm(seen[:, 1:], axis=1)
        chosen = list(dict.fromkeys(self.chosen.tolist()))
        kept = list(dict.fromkeys([*chosen, *np.argsort(-best)[:_MOST_DRAWN].tolist()]))
        return seen[kept], list(range(len(chosen)))

    def _shades(self, outlines: Sequence[Floats]) -> list[Mark]:
        if len(outlines) == 1:
            return [Area("cell", outlines[0], role="good", fill=0.14, legend="both labs’ cell")]
        return [
            Area(f"cell {style.name}", outline, role=style.role, fill=0.14)
            for style, outline in zip(RUNS, outlines, strict=True)
        ]

    def _directions(self, at: Floats) -> Mark:
        return Points(
            "directions", at, role="accent", shape="diamond", size=1.2, legend="shared direction"
        )

    def _circle(self) -> list[Mark]:
        seen, chosen = self._drawn()
        walls = circle_walls(seen)
        wedges = []
        for each in chosen:
            angle = np.arctan2(seen[each, 1], seen[each, 0])
            ahead = (walls - angle) % (2 * np.pi)
            turns = angle + np.linspace(ahead.max() - 2 * np.pi, ahead.min(), 16)
            wedges.append(np.vstack([(0, 0), np.column_stack([np.cos(turns), np.sin(turns)])]))
        ends = 1.08 * np.column_stack([np.cos(walls), np.sin(walls)])
        return [
            *self._shades(wedges),
            Line("rim", CIRCLE, role="faint"),
            Segments("walls", (0, 0), ends, role="shared", size=0.7, legend="wall"),
            self._directions(seen),
        ]

    def _sphere(self) -> list[Mark]:
        seen, chosen = self._drawn()
        # Other directions do not lie on this sphere, unless it is the whole space.
        on_it = seen if self.b == 3 else np.array([self.winner, self.rival]) @ self.axes.T
        return [
            *sphere_marks(sphere_walls(seen)),
            *self._shades([sphere_cell(seen, each) for each in chosen]),
            self._directions(on_it[on_it[:, 0] > 0, 1:]),
        ]

    def labs(self, projected: Floats) -> list[Mark]:
        return lab_markers(self.flat(projected[:, self.block]))

    def snapped(self) -> list[Mark]:
        ends = self.flat(self._vectors(self.chosen))
        return snap_marks(self.flat(self.points), ends)

    def panel(self, marks: Sequence[Mark]) -> Panel:
        title = {2: "The circle of directions", 3: "The sphere of directions"}.get(
            self.b, f"A slice through the directions in {self.b:,} dimensions"
        )
        if self.book.blocks > 1:
            title += f", block {self.index + 1}"
        reach = (-self.reach, self.reach)
        marks = [*self.scenery, *marks]
        return Panel(
            "codebook",
            marks,
            reach,
            reach,
            equal=True,
            border=True,
            title=title,
            box=MAIN,
            tall=0.62,
        )

    def close_up(self, reach: float) -> Panel:
        """The wall between lab A's direction and its rival, seen edge on."""
        span = (-max(reach, 1e-6), max(reach, 1e-6))
        marks = [
            Line("wall", [(0, -2), (0, 2)], role="shared", size=1.4, legend="wall"),
            *lab_markers(self.by_wall),
        ]
        between = self.chosen[0] != self.chosen[1]
        gap = number(float(np.degrees(angle_between(*self.points))))
        return Panel(
            "close-up",
            marks,
            span,
            span,
            equal=True,
            border=True,
            title="Magnified: a wall between them"
            if between
            else "Magnified: no wall between them",
            x_axis=Axis(f"they are {gap}° apart", ticks={}),
            box=SIDE,
            tall=0.4,
        )

    def ranking(self) -> Panel:
        """The few nearest directions, and each lab's angle to them."""
        columns = np.array(list(dict.fromkeys([*self.chosen.tolist(), *self.ranked.tolist()])))[
            :_RANKED
        ]
        angles = np.degrees(np.arccos(np.clip(self.scores[:, columns], -1, 1)))
        places = np.arange(len(columns))
        marks: list[Mark] = [
            style.marker("angles", np.column_stack([places, each]), 1.5)
            for style, each in zip(RUNS, angles, strict=True)
        ]
        winners = places[: len(set(self.chosen.tolist()))]
        low, high = span_of(angles, 0.2)
        marks.insert(
            0,
            bars(
                "nearest",
                winners,
                np.full(len(winners), high),
                0.9,
                base=low,
                role="shared",
                fill=0.12,
            ),
        )
        marks.append(
            Text("nearest", (-0.45, high), "nearest", anchor="right", role="muted", size=0.9)
        )
        return Panel(
            "ranking",
            marks,
            (-0.5, len(columns) - 0.5),
            (low, high),
            title="Each lab’s angle to them",
            x_axis=Axis(f"the {len(columns)} nearest directions", ticks={}),
            y_axis=Axis("degrees"),
            box=SIDE,
            tall=0.45,
        )
