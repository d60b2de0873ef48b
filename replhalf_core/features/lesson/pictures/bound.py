"""Where the theorem's bound comes from, a factor at a time."""

from collections.abc import Sequence

from replhalf_core.features.lesson.computing.factors import Factor, factors
from replhalf_core.features.lesson.pictures.chapter import StepMaker, formula, switched
from replhalf_core.learners.bounds import BOUNDS
from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.settings import Settings
from replhalf_core.player.deck import Axis, Control, Frame, Panel, Step
from replhalf_core.player.marks import Boxes, Mark, Text
from replhalf_core.player.palette import Role
from replhalf_core.runtime.formatting import big_number, number
from replhalf_core.runtime.workers import Tick

_SOLVER = Control("bound-solver", "Each batch is solved by", ["SVM", "SGD"], kind="choice")
_COLUMNS: tuple[tuple[str, float, Role], ...] = (
    ("The bound", 0.72, "accent"),
    ("Our plan", 0.98, "run1"),
)
_WHY_THIS_SIZE = {
    "svm": "An SVM needs 1/(ετ²) points for error ε. But in the average, one wrong answer can "
    "cancel several right ones, which costs another factor of τ.",
    "sgd": "SGD needs 1/(ετ)² points to bring the hinge loss down to ε. That loss is convex, so "
    "the average does no worse.",
}


def _value(value: float) -> str:
    return big_number(value) if value >= 100 else number(value, 3)


def _problem(experiment: Experiment) -> str:
    settings = experiment.settings
    targets = f"τ = {settings.tau:g}, ε = {settings.eps:g}, ρ = {settings.rho:g}"
    return f"The bound as we reconstruct it, at d = {settings.d}, {targets}"


def _table(experiment: Experiment, newest: Sequence[int]) -> list[Frame]:
    """The factors so far, with the newest marked."""
    corners = (0, -newest[0] + 0.45), (1, -newest[-1] - 0.45)
    marks: list[Mark] = [Boxes("newest", *corners, role="accent", fill=0, outline=True)]
    for name, x, role in _COLUMNS:
        marks.append(Text(name, (x, 0.72), name, anchor="left", bold=True, role=role))
    for row, factor in enumerate(factors(experiment)[: newest[-1] + 1]):
        marks += [
            Text(f"name {row}", (0.01, 0.2 - row), factor.name, anchor="right", bold=True),
            Text(f"formula {row}", (0.01, -0.17 - row), factor.formula, anchor="right", size=1.2),
        ]
        for value, (name, x, role) in zip((factor.bound, factor.planned), _COLUMNS, strict=True):
            marks.append(
                Text(f"{name} {row}", (x, -row), _value(value), anchor="left", role=role, size=1.5)
            )
    return [Frame([Panel("factors", marks, (-0.01, 1.01), (-3.5, 1), title=_problem(experiment))])]


def _grid(experiment: Experiment) -> Step:
    return Step(
        "How many samples does the proof need? First, the margin sets k and L: projecting and "
        "rounding must each move a score by less than τ.",
        _table(experiment, [0, 1]),
        prose=[
            "Projecting moves a score by about 1/√k, and rounding by about L.",
            "This is our reconstruction of the proof, without constants or logarithms. Our plan "
            "is what our labs really use, found by trial runs.",
        ],
    )


def _batches(experiment: Experiment) -> Step:
    return Step(
        "Next, k, L and ρ set the number of batches: enough that a threshold rarely falls between "
        "two labs.",
        _table(experiment, [2]),
        prose=[
            "At worst the gap is about 1/√B. Each of k coordinates holds 1/√k of it.",
            "Our plan keeps more coordinates, but its batches scatter less than the worst case.",
        ],
        formula=formula(r"\Pr[\text{disagree}] \approx √k \cdot \text{gap} \,/\, L \le ρ"),
    )


def _size(experiment: Experiment) -> Step:
    recipe = experiment.averaging.recipe
    return Step(
        "Last, ε and τ set the size of a batch. The bound must cover the worst data. On this "
        f"data, {recipe.batch_size} points are enough.",
        _table(experiment, [3]),
        prose=[_WHY_THIS_SIZE[recipe.solver.name]],
    )


def _areas(batches: Factor, size: Factor, title: str) -> Panel:
    """Each sample as a rectangle of batches by their size, so that its area is its cost."""
    marks: list[Mark] = []
    sides = (batches.bound, size.bound), (batches.planned, size.planned)
    for (wide, tall), (name, _, role) in zip(sides, _COLUMNS, strict=True):
        words = f"{name}: {big_number(wide * tall)} samples\n{_value(wide)} × {_value(tall)}"
        height = tall + 0.13 * size.bound if tall < size.bound else 0.65 * tall
        marks += [
            Boxes(name, (0, 0), (wide, tall), role=role, fill=0.15 if marks == [] else 0.9),
            Text(f"{name} words", (0, height), words, anchor="right", bold=True, role=role),
        ]
    view = (0, 1.02 * max(batches.bound, batches.planned)), (0, 1.02 * size.bound)
    axes = Axis("batches B"), Axis("points in a batch")
    return Panel("areas", marks, *view, title=title, x_axis=axes[0], y_axis=axes[1])


def _theorem(experiment: Experiment) -> Step:
    *_, batches, size = factors(experiment)
    parting = max(batches, size, key=lambda factor: factor.bound / factor.planned)
    bound = BOUNDS[experiment.learner.name]
    return Step(
        f"Batches times their size gives the theorem's {big_number(batches.bound * size.bound)} "
        f"samples, whatever d is. Our plan takes {experiment.plan.samples:,}, mostly because it "
        f"needs {number(parting.bound / parting.planned)} times fewer {parting.name.lower()}.",
        [Frame([_areas(batches, size, _problem(experiment))])],
        prose=[
            "The theorem: on any data with margin τ, two labs disagree with chance at most ρ, and "
            "the error is very likely within ε. The time is polynomial.",
            "Õ hides constants and logarithms:",
        ],
        formula=formula(rf"\text{{samples}} = \text{{Õ}}({bound.latex})"),
    )


def steps(tick: Tick) -> list[StepMaker]:
    plans = [prepare(Settings(learner=name.lower()), tick) for name in _SOLVER.options]
    builders = {
        "bound-grid": _grid,
        "bound-batches": _batches,
        "bound-size": _size,
        "theorem": _theorem,
    }
    return [
        switched(id, _SOLVER, [build(plan) for plan in plans]) for id, build in builders.items()
    ]
