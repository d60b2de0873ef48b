"""Chapter 8: the pieces together, the theorem, what surrounds it, and whom to credit."""

from collections.abc import Sequence

from replhalf_core.features.lesson.pictures.chapter import Beat, Chapter, formula
from replhalf_core.features.lesson.pictures.tradeoff import (
    grid_control,
    grid_length,
    measured_figures,
    tradeoff_panels,
    verdict,
)
from replhalf_core.learners.bounds import BOUNDS
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.grid_lengths import count_each_grid_length
from replhalf_core.measurement.settings import Settings
from replhalf_core.player.deck import Axis, Control, Frame, Panel, Readout, Step
from replhalf_core.player.marks import Arrow, Boxes, Mark, Text
from replhalf_core.player.palette import Role
from replhalf_core.runtime.formatting import big_number
from replhalf_core.runtime.workers import Tick

TITLE = "Replicable Learning of Large-Margin Halfspaces"
AUTHORS = "Alkis Kalavasis, Amin Karbasi, Kasper Green Larsen, Grigoris Velegkas and Felix Zhou"
BIBTEX = """@inproceedings{kalavasis2024replicable,
  title     = {Replicable Learning of Large-Margin Halfspaces},
  author    = {Kalavasis, Alkis and Karbasi, Amin and Larsen, Kasper Green
               and Velegkas, Grigoris and Zhou, Felix},
  booktitle = {Proceedings of the 41st International Conference on Machine Learning},
  series    = {Proceedings of Machine Learning Research},
  volume    = {235},
  year      = {2024},
  url       = {https://proceedings.mlr.press/v235/kalavasis24a.html}
}"""

_SETTINGS = Settings(d=12, tau=0.5, batch_size=20)
_MOST_PAIRS = 20
_TAU, _EPS, _RHO = 0.2, 0.05, 0.1
_DS = (2, 10, 100, 1000)
_D = Control("bound-dimensions", "Dimensions d", [f"{d:,}" for d in _DS], default=2)
# By the learner's name in `BOUNDS`.
_QUICK: dict[str, tuple[str, Role]] = {
    "boost-box": ("Impagliazzo et al. 2022, boxes", "shared"),
    "boost-foams": ("The same, foams: time exponential in d", "shared"),
    "svm": ("This paper, SVM on each batch", "accent"),
    "sgd": ("This paper, SGD on each batch", "accent"),
}
_OTHERS: dict[str, tuple[str, Role]] = {
    "private": ("This paper, via privacy: extremely slow", "accent"),
    "net": ("This paper, by search: very slow", "accent"),
    "plain-svm": ("No replicability at all", "good"),
}


def _moves(title: str, role: Role, moves: Sequence[str], first: int) -> Panel:
    marks: list[Mark] = [Arrow("on", [(0, -0.35), (0, -1.35)], [(0, -0.63), (0, -1.63)], role=role)]
    for row, words in enumerate(moves):
        corners = (-1, -row - 0.35), (1, -row + 0.35)
        marks.append(Boxes(f"box {row}", *corners, role=role, fill=0.12, outline=True))
        marks.append(Text(f"move {row}", (0, -row), f"{first + row}. {words}", bold=True))
    return Panel(role, marks, (-1.02, 1.02), (-2.5, 0.5), title=title)


def _algorithm() -> Step:
    own = ("Split the sample\ninto B batches", "Solve each batch", "Average the answers")
    shared = (
        "Project to\nk coordinates",
        "Round on the\nshifted grid",
        "Lift back to\nd dimensions",
    )
    first = _moves("Each run's own data", "run1", own, 1)
    return Step(
        "That is the whole algorithm: get the two runs close, then let shared randomness make them "
        "equal.",
        [Frame([first, _moves("The shared seed", "shared", shared, 4)])],
        prose=[
            "The first three steps concentrate, as more flips did for the coin. The next two "
            "discretise and shift.",
            "The last turns the corner back into an arrow. The same corner gives the same "
            "classifier.",
        ],
    )


def _samples(name: str, option: int) -> float:
    return BOUNDS[name].samples(_DS[option], _TAU, _EPS, _RHO)


def _bounds(rows: dict[str, tuple[str, Role]], option: int) -> list[Frame]:
    marks: list[Mark] = []
    for row, (name, (words, role)) in enumerate(rows.items()):
        samples = _samples(name, option)
        marks += [
            Boxes(name, (1, -row - 0.42), (samples, -row), role=role, fill=0.8),
            Text(f"{name} words", (1, -row + 0.25), words, anchor="right", size=0.9),
            Text(f"{name} value", (samples, -row - 0.21), big_number(samples), anchor="right",
                 bold=True, size=0.9),
        ]  # fmt: skip
    ticks = {1e3: "10³", 1e9: "10⁹", 1e15: "10¹⁵", 1e21: "10²¹"}
    axis = Axis("samples, without constants and logarithms", log=True, ticks=ticks)
    title = f"Published bounds at τ = {_TAU:g}, ε = {_EPS:g}, ρ = {_RHO:g}"
    view = (0.4 - len(rows), 0.55)
    return [Frame([Panel("bounds", marks, (1, 1e30), view, title=title, x_axis=axis)])]


def _theorem(option: int) -> Step:
    return Step(
        "The theorem: replicability at a price that does not depend on the dimension. Move d, and "
        "only the earlier bounds grow. They cover the worst case; real runs need far fewer.",
        _bounds(_QUICK, option),
        prose=[
            "For any data with margin τ, two runs disagree with chance at most ρ, and the error is "
            "at most ε with high probability.",
            "The time is polynomial, and the output is itself a halfspace. With SVM batches, and "
            "up to logarithms:",
        ],
        formula=formula(rf"\text{{samples}} \approx {BOUNDS['svm'].latex}"),
    )


def _around(option: int) -> Step:
    return Step(
        "Allow exponential time, and fewer samples do. The same paper gives two such learners.",
        _bounds(_QUICK | _OTHERS, option),
        prose=[
            "Replicability is a close relative of differential privacy, and one of them comes from "
            "that link.",
            "It has also been studied for statistical queries, bandits, clustering and "
            "reinforcement learning, and for short lists of answers in place of one.",
        ],
    )


def _open() -> Step:
    rows = {name: (_QUICK | _OTHERS)[name] for name in ("svm", "net", "plain-svm")}
    gap = _samples("net", 0) / _samples("plain-svm", 0)
    return Step(
        "What must replicability cost? The authors leave two questions open.",
        _bounds(rows, 0),
        prose=[
            "1. Can a replicable learner do with fewer samples?",
            "2. Is there a lower bound that is special to replicability: a price that no such "
            "learner can avoid?",
        ],
        figures=[Readout("Between the last two bounds", f"{big_number(gap)} times")],
    )


def _credits() -> Step:
    return Step(
        TITLE,
        prose=[
            f"{AUTHORS}. ICML 2024, PMLR 235. arXiv:2402.13857.",
            "The definition, the replicable mean and the first learners: Impagliazzo, Lei, Pitassi "
            "and Sorrell, “Reproducibility in learning”, STOC 2022.",
            "The rounding: Alon and Klartag, “Optimal compression of approximate inner products "
            "and dimension reduction”, FOCS 2017.",
            "The link to privacy: Bun et al., “Stability is stable”, STOC 2023.",
            "The survey: Baker, “1,500 scientists lift the lid on reproducibility”, Nature, 2016.",
        ],
    )


def _beats(tick: Tick) -> list[Beat]:
    experiment = prepare(_SETTINGS, tick)
    counts = count_each_grid_length(experiment, _MOST_PAIRS, tick)

    def balance(option: int) -> Step:
        count = counts[option]
        return Step(
            f"With L = {grid_length(count):g}, {verdict(count)}",
            [Frame(tradeoff_panels(counts, option))],
            prose=[
                f"Here it runs in {_SETTINGS.d} dimensions. The grid length L is the width of a "
                "cell. Wide cells catch both runs, but move the arrow further. Try both ends."
            ],
            figures=measured_figures(count),
        )

    return [
        Beat(_algorithm),
        Beat(balance, [grid_control("balance", counts, experiment.averaging.recipe.grid.L)]),
        Beat(_theorem, [_D]),
        Beat(_around, [_D]),
        Beat(_open),
        Beat(_credits),
    ]


CHAPTER = Chapter("theorem", "The theorem, and beyond", "Theorem", _beats)
