"""Chapter 8: the pieces together, the theorem, what surrounds it, and whom to credit."""

from collections.abc import Sequence

from replhalf_core.features.lesson.pictures import bound, published
from replhalf_core.features.lesson.pictures.chapter import Chapter, StepMaker, fixed
from replhalf_core.features.lesson.pictures.codebook import codebook_step
from replhalf_core.features.lesson.pictures.scenes import scene
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import Settings
from replhalf_core.player.deck import Frame, Panel, Step
from replhalf_core.player.marks import Arrow, Boxes, Mark, Text
from replhalf_core.player.palette import Role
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


def _moves(title: str, role: Role, moves: Sequence[str], first: int) -> Panel:
    marks: list[Mark] = []
    for row, words in enumerate(moves):
        corners = (-1, -row - 0.35), (1, -row + 0.35)
        marks.append(Boxes(f"box {row}", *corners, role=role, fill=0.12, outline=True))
        marks.append(Text(f"move {row}", (0, -row), f"{first + row}. {words}", bold=True))
        if row:
            marks.append(Arrow(f"on {row}", (0, 0.65 - row), (0, 0.37 - row), role=role))
    return Panel(role, marks, (-1.02, 1.02), (-2.5, 0.5), title=title)


def _algorithm() -> Step:
    own = ("Solve each\nof B batches", "Average the answers")
    shared = (
        "Project to\nk coordinates",
        "Round on the\nshifted grid",
        "Lift back to\nd dimensions",
    )
    first = _moves("Each lab's own data", "run1", own, 1)
    return Step(
        "That is the whole algorithm: get the two labs close, then let shared randomness make them "
        "equal.",
        [Frame([first, _moves("The shared seed", "shared", shared, 3)])],
        prose=[
            "Steps 1 and 2 concentrate, as more flips did for the coin. Step 3 leaves fewer "
            "numbers to agree on. Only step 4 discretises and shifts.",
            "Step 5 turns the corner back into an arrow.",
        ],
    )


def _credits() -> Step:
    return Step(
        TITLE,
        prose=[
            f"{AUTHORS}. ICML 2024, PMLR 235. arXiv:2402.13857.",
            "The definition, the shifted grid and the first learners: Impagliazzo, Lei, Pitassi "
            "and Sorrell, “Reproducibility in learning”, STOC 2022.",
            "The rounding: Alon and Klartag, “Optimal compression of approximate inner products "
            "and dimension reduction”, FOCS 2017.",
            "The link to privacy: Bun et al., “Stability is stable”, STOC 2023.",
        ],
    )


def _grid_length(tick: Tick) -> Step:
    experiment = prepare(_SETTINGS, tick)
    return Step(
        "Wide cells catch both labs, but move the arrow further. Drag the dot to where the labs "
        f"agree and are accurate. Here d = {_SETTINGS.d}, and each pair of labs is tried under "
        f"{experiment.plan.draws_per_pair} shared seeds.",
        widget=scene(experiment, "map", tick),
    )


def _steps(tick: Tick) -> list[StepMaker]:
    return [
        StepMaker("algorithm", _algorithm),
        fixed("grid-length", _grid_length(tick)),
        *bound.steps(tick),
        *published.STEPS,
        fixed("codebook", codebook_step(_SETTINGS, tick)),
        StepMaker("credits", _credits),
    ]


CHAPTER = Chapter("theorem", "The theorem, and beyond", "Theorem", _steps)
