"""The last chapter's steps on what has been proved: by the paper, before it, and since."""

from collections.abc import Mapping

from replhalf_core.features.lesson.pictures.chapter import StepMaker, formula
from replhalf_core.learners.bounds import BOUNDS
from replhalf_core.player.deck import Axis, Control, Frame, Panel, Readout, Step
from replhalf_core.player.marks import Boxes, Mark, Text
from replhalf_core.player.palette import Role
from replhalf_core.runtime.formatting import big_number, number

_TAU, _EPS, _RHO = 0.2, 0.05, 0.1
_DS = (2, 10, 100, 1000)
_EPSILONS = (0.001, 0.005, 0.01, 0.05, 0.2)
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


def _samples(*names: str, d: int = _DS[0], eps: float = _EPS) -> dict[str, float]:
    return {name: BOUNDS[name].samples(d, _TAU, eps, _RHO) for name in names}


def _bars(samples: Mapping[str, float], eps: float = _EPS, longest: float = 1e13) -> list[Frame]:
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
    at = f"τ = {_TAU:g}, ε = {eps:g}, ρ = {_RHO:g}"
    title = f"Worst-case bounds at {at}, with constants and logarithms dropped"
    view = (0.4 - len(samples), 0.55)
    return [Frame([Panel("bounds", marks, (1, longest), view, title=title, x_axis=axis)])]


def _theorem(option: int) -> Step:
    eps = _EPSILONS[option]
    return Step(
        "The theorem has no d in it, and is optimal in ε: as ε shrinks, it grows no faster than "
        "ordinary learning must. It covers the worst case; real runs need far fewer.",
        _bars(_samples("svm", "plain-svm", eps=eps), eps),
        prose=[
            "For any data with margin τ, two labs disagree with chance at most ρ, and the error is "
            "at most ε with high probability. The time is polynomial, and the output is itself a "
            "halfspace.",
            "Õ hides constants and logarithms:",
        ],
        formula=formula(rf"\text{{samples}} = \text{{Õ}}({BOUNDS['svm'].latex})"),
    )


def _earlier(option: int) -> Step:
    d = _DS[option]
    samples = _samples("boost-box", "boost-foams", "svm", "sgd", d=d)
    ratio = big_number(float(number(samples["boost-foams"] / samples["svm"])))
    return Step(
        f"Earlier bounds grow with the dimension. At d = {d:,}, even the lower of them is {ratio} "
        "times this paper's.",
        _bars(samples, longest=1e30),
        prose=[
            "Impagliazzo et al. (2022) build a vote of many weak classifiers, and round each in "
            "all d coordinates.",
            "They round to boxes, the cells of a shifted grid, or to foams: irregular cells with "
            "less wall to part two labs.",
        ],
    )


def _exponential(option: int) -> Step:
    eps = _EPSILONS[option]
    samples = _samples("svm", "net", "private", eps=eps)
    outcome = "does" if samples["private"] < samples["svm"] else "does not"
    return Step(
        "Allow exponential time, and fewer samples can do. The bound from privacy beats the SVM's "
        f"only when ε\u00a0>\u00a0τ³ = {_TAU**3:g}, so at ε = {eps:g} it {outcome}.",
        _bars(samples, eps),
        prose=[
            "The paper gives two slow learners. One searches through a shared list of arrows.",
            "The other starts from differential privacy, the promise that no single point changes "
            "the output's odds by much. It is then made replicable.",
        ],
    )


def _open_questions() -> Step:
    samples = _samples("svm", "net", "plain-svm")
    price = big_number(samples["net"] / samples["plain-svm"])
    return Step(
        "What must replicability cost? In 2024 the authors left two questions open.",
        _bars(samples),
        prose=[
            "1. Can a replicable learner do with fewer samples?",
            "2. Is there a lower bound that is special to replicability: a price that no such "
            "learner can avoid?",
        ],
        figures=[Readout("Its price, by the last two bars", f"at most {price} times")],
    )


def _since() -> Step:
    return Step(
        "Proved since 2024. We found nothing that improves the paper's four bounds.",
        prose=[
            "Why share a seed? Without one, the best a learner can promise at thin margins is one "
            "of a list of d classifiers. (Blondal et al., 2026)",
            "Replicability has a price of its own, at least when choosing among finitely many "
            "classifiers. (Larsen, Mathiasen, Pabbaraju and Svendsen, 2026)",
            "A replicable vote of weak classifiers needs samples only linear in 1/ε. (“Improved "
            "replicable boosting with majority-of-majorities”, 2025)",
            "The best replicable mean is the same problem as cutting space into cells with the "
            "least wall. No quick way to do that is known. (Hopkins et al., 2024)",
        ],
    )


_EPSILON = Control("bound-error", "Error allowed ε", [f"{eps:g}" for eps in _EPSILONS], default=3)
_D = Control("bound-dimensions", "Dimensions d", [f"{d:,}" for d in _DS], default=2)
STEPS = (
    StepMaker("theorem", _theorem, [_EPSILON]),
    StepMaker("earlier-work", _earlier, [_D]),
    StepMaker("exponential-time", _exponential, [_EPSILON]),
    StepMaker("open-questions", _open_questions),
    StepMaker("since-2024", _since),
)
