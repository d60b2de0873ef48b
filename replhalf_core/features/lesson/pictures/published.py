"""The last chapter's steps on what has been proved: before the paper, and by it."""

from collections.abc import Mapping

from replhalf_core.features.lesson.pictures.chapter import StepMaker
from replhalf_core.learners.bounds import BOUNDS
from replhalf_core.measurement.settings import Settings
from replhalf_core.player.deck import Axis, Control, Frame, Panel, Readout, Step
from replhalf_core.player.marks import Boxes, Mark, Text
from replhalf_core.player.palette import Role
from replhalf_core.runtime.formatting import big_number, number

_TAU, _EPS, _RHO = Settings.tau, Settings.eps, Settings.rho
_DS = (2, 10, 100, 1000)
# By the learner's name in `BOUNDS`.
_ROWS: dict[str, tuple[str, Role]] = {
    "boost-box": ("Earlier work, boxes", "run2"),
    "boost-foams": ("Earlier work, foams: time exponential in d", "run2"),
    "svm": ("This paper, SVM on each batch", "run1"),
    "sgd": ("This paper, SGD on each batch", "run1"),
    "private": ("This paper, from privacy: time doubly exponential in 1/τ²", "good"),
    "net": ("This paper, by search: time exponential in 1/τ²", "good"),
    "plain-svm": ("The best learner that need not replicate", "muted"),
}


def _samples(*names: str, d: int = _DS[0]) -> dict[str, float]:
    return {name: BOUNDS[name].samples(d, _TAU, _EPS, _RHO) for name in names}


def _bars(samples: Mapping[str, float], longest: float = 1e9) -> list[Frame]:
    marks: list[Mark] = []
    for row, (name, count) in enumerate(samples.items()):
        words, role = _ROWS[name]
        marks += [
            Boxes(name, (1, -row - 0.36), (count, -row), role=role, fill=0.8),
            Text(f"{name} words", (1, -row + 0.18), words, anchor="right"),
            Text(
                f"{name} value", (count, -row - 0.18), big_number(count), anchor="right", bold=True
            ),
        ]
    ticks = {1e3: "10³", 1e6: "10⁶", 1e9: "10⁹", 1e12: "10¹²", 1e18: "10¹⁸", 1e24: "10²⁴"}
    axis = Axis("samples (log scale)", log=True, ticks=ticks)
    at = f"τ = {_TAU:g}, ε = {_EPS:g}, ρ = {_RHO:g}"
    title = f"Worst-case bounds at {at}, with constants and logarithms dropped"
    view = (0.4 - len(samples), 0.55)
    return [Frame([Panel("bounds", marks, (1, longest), view, title=title, x_axis=axis)])]


def _earlier(option: int) -> Step:
    d = _DS[option]
    samples = _samples("boost-box", "boost-foams", "svm", "sgd", d=d)
    ratio = big_number(float(number(samples["boost-foams"] / samples["svm"])))
    return Step(
        f"Earlier bounds grow with the dimension. At d = {d:,}, even the lower of them is {ratio} "
        "times this paper's.",
        _bars(samples, longest=1e26),
        prose=[
            "Impagliazzo et al. (2022) build a vote of many weak classifiers, and round each in "
            "all d coordinates.",
            "They use box rounding, or foams: irregular cells with less surface to part two labs.",
        ],
    )


def _open_questions() -> Step:
    samples = _samples("svm", "private", "net", "plain-svm")
    price = big_number(samples["net"] / samples["plain-svm"])
    return Step(
        "What must replicability cost? The authors leave two questions open: can fewer samples do, "
        "and is there a price that no replicable learner avoids?",
        _bars(samples),
        prose=[
            "Two slow learners pay less for a thin margin. One searches a shared list of "
            "arrows. Another starts from differential privacy: no single point changes the "
            "output's odds by much.",
            "We found nothing since 2024 that improves these bounds.",
        ],
        figures=[Readout("The price, by the last two bars", f"at most {price} times")],
    )


_D = Control("bound-dimensions", "Dimensions d", [f"{d:,}" for d in _DS], default=2)
STEPS = (StepMaker("earlier-work", _earlier, [_D]), StepMaker("open-questions", _open_questions))
