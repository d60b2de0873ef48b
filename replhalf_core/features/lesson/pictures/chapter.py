"""How a chapter is put together: steps that each depend on the few controls that they show."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

from latex2mathml.converter import convert

from replhalf_core.player.deck import Control, Readout, Stage, Step
from replhalf_core.runtime.workers import Tick


@dataclass(frozen=True)
class Beat:
    """One step. `build` takes the chosen option's index for each of `controls`."""

    build: Callable[..., Step]
    controls: Sequence[Control] = ()
    #: A guess that was made earlier, and that this step marks.
    answers: "Guess | None" = None


@dataclass(frozen=True)
class Guess:
    """A question to commit to before the run. It can be passed over, as a clicker must."""

    id: str
    question: str
    #: What each option claims that the result will be. The nearest is the right one.
    options: dict[str, float]
    result: float

    @property
    def control(self) -> Control:
        return Control(self.id, self.question, ["No guess", *self.options], kind="choice")

    @property
    def right(self) -> str:
        return min(self.options, key=lambda words: abs(self.options[words] - self.result))

    def ask(self, step: Step) -> Beat:
        return Beat(lambda _: step, [self.control])

    def mark(self, step: Step, option: int) -> Step:
        if not option:
            return step
        guessed = self.control.options[option]
        verdict = "That is right." if guessed == self.right else f"It is {self.right.lower()}."
        return replace(step, caption=f"You guessed “{guessed.lower()}”. {verdict} {step.caption}")


@dataclass(frozen=True)
class Chapter:
    id: str
    title: str
    #: One or two words, for where room is short.
    name: str
    beats: Callable[[Tick], Sequence[Beat]]


def stage_of(id: str, title: str, beats: Sequence[Beat]) -> Stage:
    """Every variant of the beats. A step is built once for each choice that it depends on."""
    controls = {control.id: control for beat in beats for control in beat.controls}

    @cache
    def built(number: int, options: tuple[int, ...]) -> Step:
        beat = beats[number]
        return replace(beat.build(*options), controls=[control.id for control in beat.controls])

    def steps(chosen: dict[str, int]) -> list[Step]:
        unmarked = [
            built(number, tuple(chosen[control.id] for control in beat.controls))
            for number, beat in enumerate(beats)
        ]
        return [
            beat.answers.mark(step, chosen[beat.answers.id]) if beat.answers else step
            for beat, step in zip(beats, unmarked, strict=True)
        ]

    choices = product(*(range(len(control.options)) for control in controls.values()))
    variants = {choice: steps(dict(zip(controls, choice, strict=True))) for choice in choices}
    if not controls:
        return Stage(id, title, variants[()])
    return Stage(id, title, controls=list(controls.values()), variants=variants)


@cache
def formula(*lines: str) -> str:
    """MathML for lines of our own LaTeX."""
    return "".join(convert(line, display="block") for line in lines)


def agreement_and_error(agreement: str, counted: str, error: str, meaning: str) -> list[Readout]:
    """Agreement alone is empty, so the two always come together."""
    return [Readout("Agreement, measured", agreement, counted), Readout("Error", error, meaning)]
