"""Chapter 1: what replicability asks for, and two ways to miss the point."""

from dataclasses import replace

import numpy as np

from replhalf_core.features.lesson.computing.retraining import PAIRS, Retraining, retrain
from replhalf_core.features.lesson.pictures.chapter import (
    Chapter,
    Guess,
    StepMaker,
    agreement_and_error,
    formula,
)
from replhalf_core.features.lesson.pictures.plane import (
    halfspace,
    labelled,
    plane,
    signed,
)
from replhalf_core.measurement.settings import Settings
from replhalf_core.player.deck import Control, Frame, Panel, Readout, Step
from replhalf_core.player.marks import Arrow, Badge, Boxes, Mark, Points, Text
from replhalf_core.player.palette import Role
from replhalf_core.player.style import RUNS
from replhalf_core.runtime.formatting import percent
from replhalf_core.runtime.workers import Tick

_SETTINGS = Settings(d=2, tau=0.3, rho=0.1, data="clouds", batch_size=8, k=2)
_PLAIN_SAMPLES = 10
_PAIR = Control("why-pair", "Draw fresh samples", [f"{i + 1}" for i in range(8)], kind="button")
_TILES = np.array([(i % 25, -(i // 25)) for i in range(PAIRS)])


def _survey() -> Step:
    people = np.array([(i % 10, -(i // 10)) for i in range(100)])
    failed = "had failed to reproduce another scientist's experiment"
    marks = [
        Points("all", people[70:], role="muted", size=2.4, hollow=True),
        Points("failed", people[:70], role="bad", shape="cross", size=2.2, grow=True),
    ]
    title = f"Of every 100 who answered, more than 70 {failed}"
    return Step(
        "Run an experiment again, and you should get the same result. Often you do not.",
        [Frame([Panel("survey", marks, (-0.7, 9.7), (-9.7, 0.7), equal=True, title=title)], 1.5)],
        prose=[
            "In 2016 Nature asked about 1,500 researchers. Most had tried to reproduce an "
            "experiment, and failed.",
            "Machine learning holds reproducibility challenges, which check papers afterwards.",
            "This lesson builds a learner that comes with a guarantee instead.",
        ],
    )


def _lab(seen: Retraining, taught: Retraining | None, pair: int, run: int) -> Panel:
    """One lab's sample and, unless it is still to be guessed, its classifier."""
    marks, weights = labelled(seen.sample(pair, run)), "?"
    if taught:
        w, fingerprint = taught.weights(pair, run), taught.results[pair].fingerprints[run]
        badge = Badge("badge", (-0.72, -0.2), (-0.28, 0.24), fingerprint)
        name = Text("badge name", (-0.5, -0.2), "model's\nbadge", anchor="below", size=0.8)
        marks = [*halfspace(w, RUNS[run].role), *marks, badge, name]
        weights = f"weights ({signed(w[0], 4)}, {signed(w[1], 4)})"
    return plane(f"lab {run}", marks, f"Lab {'AB'[run]}: {weights}", box=(run / 2, 0, 0.5, 0.7))


def _tiles(counted: Retraining | None, pair: int) -> Panel:
    marks: list[Mark] = [Points("unknown", _TILES, role="faint", shape="square", size=1.3)]
    if counted:
        same = counted.identical
        marks = [Boxes("shown", _TILES[pair] - 0.5, _TILES[pair] + 0.5, fill=0, outline=True)]
        if same.any():
            tiles = Points("same", _TILES[same], role="good", shape="square", legend="identical")
            marks.append(replace(tiles, size=1.3, grow=True))
        if not same.all():
            tiles = Points("differ", _TILES[~same], role="bad", shape="cross", legend="different")
            marks.append(replace(tiles, size=1.3, grow=True))
    title = f"{PAIRS} pairs of labs" + ("; the boxed one is shown" if counted else "")
    return Panel("tiles", marks, (-0.7, 24.7), (-3.7, 0.7), title=title, box=(0, 0.7, 1, 0.3))


def _both_labs(seen: Retraining, taught: Retraining, pair: int) -> list[Frame]:
    return [Frame([*(_lab(seen, taught, pair, run) for run in (0, 1)), _tiles(taught, pair)], 1.2)]


def _score(counted: Retraining) -> list[Readout]:
    agreed, error = f"{counted.agreed} of {PAIRS}", percent(counted.error)
    return agreement_and_error(agreed, "pairs are identical", error, "of new points are wrong")


def _definition() -> Step:
    def box(x: float, y: float, words: str, role: Role) -> list[Mark]:
        corners = (x - 1.35, y - 0.62), (x + 1.35, y + 0.62)
        return [
            Boxes(f"{x} {y}", *corners, role=role, fill=0.12, outline=True),
            Text(f"words {x} {y}", (x, y), words, bold=True),
        ]

    marks = box(5, 3, "one shared\nseed ξ", "shared")
    for run, (x, towards) in enumerate(((1.5, 1), (8.5, -1))):
        role = RUNS[run].role
        marks += box(x, 5.2, f"its own\nsample S{'₁₂'[run]}", role)
        marks += box(x, 3, RUNS[run].name, role) + box(x, 0.8, "classifier", role)
        marks.append(
            Arrow(f"down {run}", [(x, 4.58), (x, 2.38)], [(x, 3.65), (x, 1.45)], role=role)
        )
        seed = (5 - 1.35 * towards, 3), (x + 1.4 * towards, 3)
        marks.append(Arrow(f"seed {run}", *seed, role="shared"))
    marks.append(Text("equal", (5, 0.8), "identical?", bold=True, role="good", size=1.2))
    return Step(
        "A learner is replicable if two labs with different samples almost always get the very "
        "same classifier. Close does not count.",
        [Frame([Panel("definition", marks, (0, 10), (0, 6))])],
        prose=[
            "Not shared: the samples. They only come from the same source.",
            "Shared: the code, and a seed ξ (“xi”) that fixes every random choice in it.",
            "Pr[…] means “the chance that”. Over all samples and seeds, the chance that the labs "
            "disagree must be at most ρ (“rho”), say 10%.",
        ],
        formula=formula(r"\Pr[\,\mathrm{learn}(S_1, ξ) \ne \mathrm{learn}(S_2, ξ)\,] \le ρ"),
    )


def _steps(tick: Tick) -> list[StepMaker]:
    paper = retrain(_SETTINGS, tick)
    plain, equally_fed, constant = (
        retrain(replace(_SETTINGS, learner=learner, samples=samples), tick)
        for learner, samples in (
            ("plain-svm", _PLAIN_SAMPLES),
            ("plain-svm", paper.experiment.plan.samples),
            ("constant", None),
        )
    )
    options = {"Nearly all": PAIRS, "About half": PAIRS / 2, "Almost none": 0}
    guess = Guess("why-guess", "How many pairs will be identical?", options, plain.agreed)
    question = Step(
        f"Guess first: two labs train the same way, each on its own data. Of {PAIRS} such pairs of "
        "labs, how many end with identical classifiers?",
        [Frame([_lab(plain, plain, 0, 0), _lab(plain, None, 0, 1), _tiles(None, 0)])],
        prose=[
            f"Lab A fits a line to {_PLAIN_SAMPLES} points with an SVM (support vector machine), "
            "which picks the line that clears them by most. Its two weights get a badge, to tell "
            "models apart at a glance.",
            "Lab B has the same code and the same random seed, but fresh points.",
        ],
    )

    def retrained(pair: int) -> Step:
        return Step(
            "Two labs, the same code, different data: they get different classifiers.",
            _both_labs(plain, plain, pair),
            prose=[
                "The lines look alike, but their weights differ, and so do their badges. Fixing "
                "the seed is not enough: the difference comes from the data.",
                "Both are good. But neither lab can confirm the other's result.",
            ],
            figures=_score(plain),
        )

    def cheat(pair: int) -> Step:
        return Step(
            "Agreement alone is empty: a learner that ignores its data always agrees with itself.",
            _both_labs(plain, constant, pair),
            prose=[
                "This one draws the same line whatever it sees, and does no better than a coin.",
                "So we also ask for an error of at most ε (“epsilon”), say 5% of new points.",
            ],
            figures=_score(constant),
        )

    def goal(pair: int) -> Step:
        outcome = (
            "This learner does both: different samples, identical weights, and few mistakes."
            if paper.identical[pair]
            else f"This pair differs, as {PAIRS - paper.agreed} of the {PAIRS} do: ρ allows for a "
            "few. The others are identical, with few mistakes."
        )
        return Step(
            f"{outcome} The rest of the lesson shows how.",
            _both_labs(paper, paper, pair),
            prose=[
                f"It aims for {1 - _SETTINGS.rho:.0%} agreement. Counting only {PAIRS} pairs "
                "adds a few points of luck.",
                f"It takes {paper.experiment.plan.samples:,} points per lab, but data alone is not "
                f"the trick: with as many, the SVM agreed in {equally_fed.agreed} of {PAIRS}.",
            ],
            figures=_score(paper),
        )

    return [
        StepMaker("survey", _survey),
        guess.ask(question),
        StepMaker("retraining", retrained, [_PAIR], guess),
        StepMaker("definition", _definition),
        StepMaker("constant", cheat, [_PAIR]),
        StepMaker("goal", goal, [_PAIR]),
    ]


CHAPTER = Chapter("why", "Why replicate?", "Why", _steps)
