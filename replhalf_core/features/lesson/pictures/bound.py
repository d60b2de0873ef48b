"""Where the theorem's bound comes from: a tile for each factor, a row at a time."""

from replhalf_core.features.lesson.pictures.chapter import Figure
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import Settings
from replhalf_core.player.deck import Frame, Panel, Step
from replhalf_core.player.marks import Boxes, Mark, Text
from replhalf_core.player.palette import Role
from replhalf_core.runtime.formatting import big_number
from replhalf_core.runtime.workers import Tick

_BATCHES, _SIZE = "ττττρρ", "τττε"
#: A quantity, and the symbols whose reciprocals multiply to it. This is our reconstruction.
ROWS = (
    ("Coordinates kept, k", "ττ"),
    ("Fineness of the grid, 1/L", "τ"),
    ("Batches, B = k × (1/L)² × (1/ρ)²", _BATCHES),
    ("Points in a batch", _SIZE),
    ("Samples = batches × points", "".join(sorted(_BATCHES + _SIZE, reverse=True))),
)
_ROLES: dict[str, Role] = {"τ": "accent", "ρ": "run1", "ε": "run2"}


def _tiles(row: int, is_new: bool) -> list[Mark]:
    name, symbols = ROWS[row]
    marks: list[Mark] = [Text(name, (-0.1, 0.25 - row), name, anchor="right", bold=is_new)]
    for x, symbol in enumerate(symbols):
        corners = (x + 0.05, -0.42 - row), (x + 0.97, 0.05 - row)
        fill = 0.25 if is_new else 0.05
        marks += [
            Boxes(f"tile {row} {x}", *corners, role=_ROLES[symbol], fill=fill, outline=True),
            Text(f"factor {row} {x}", (x + 0.51, -0.19 - row), f"1/{symbol}", bold=is_new),
        ]
    return marks


def bound(rows: int, tick: Tick) -> Figure:
    """The first so many rows."""
    marks = [mark for row in range(rows) for mark in _tiles(row, rows == 2 or row == rows - 1)]
    title = "Multiply the tiles in a row"
    panel = Panel("factors", marks, (-0.1, 10.1), (0.45 - rows, 0.55), title=title)
    experiment = prepare(Settings(), tick)
    numbers = {
        "k": experiment.averaging.recipe.k,
        "bound": big_number(float(f"{experiment.theorem_samples:.0g}")),
        "samples": big_number(experiment.plan.samples),
    }
    return Figure([Step("", [Frame([panel])])], numbers=numbers, tall=0.1 + 0.19 * rows)
