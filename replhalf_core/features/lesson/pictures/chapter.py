"""How a chapter is put together: steps that each depend on the few controls that they show."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

from latex2mathml.converter import convert

from replhalf_core.player.deck import Control, Readout, Stage, Step
from replhalf_core.runtime.workers import Tick


@dataclass(frozen=True)
class StepMaker:
    """One step. `build` takes the chosen option's index for each of `controls`."""

    #: Talks and exercises pick steps by this, so it must not change.
    id: str
    build: Callable[..., Step]
    controls: Sequence[Control] = ()
    #: A guess that this step marks. It was asked about the defaults of `controls`.
    answers: "Guess | None" = None
    is_question: bool = False


def fixed(id: str, step: Step) -> StepMaker:
    return StepMaker(id, lambda: step)


def switched(id: str, control: Control, steps: Sequence[Step]) -> StepMaker:
    """One of `steps` for each option of the control."""
    return StepMaker(id, steps.__getitem__, [control])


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

    def ask(self, step: Step) -> StepMaker:
        return StepMaker("guess", lambda _: step, [self.control], is_question=True)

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
    steps: Callable[[Tick], Sequence[StepMaker]]


def stage_of(
    id: str, title: str, makers: Sequence[StepMaker], numbered: Sequence[str] = ()
) -> Stage:
    """Every variant of the steps. A step is built once for each choice that it depends on.

    `numbered` holds the step that each number in a stored link opens.
    """
    controls = {control.id: control for maker in makers for control in maker.controls}

    @cache
    def built(number: int, options: tuple[int, ...], guessed: int) -> Step:
        maker = makers[number]
        if guessed and maker.answers:
            is_as_asked = options == tuple(control.default for control in maker.controls)
            unmarked = built(number, options, 0)
            return maker.answers.mark(unmarked, guessed) if is_as_asked else unmarked
        shown = [control.id for control in maker.controls]
        places = (place for place, step in enumerate(numbered, start=1) if step == maker.id)
        formerly = [f"{id}/{name}" for name in (maker.id, *places)] if numbered else []
        return replace(maker.build(*options), id=maker.id, controls=shown, formerly=formerly)

    def steps(chosen: dict[str, int]) -> list[Step]:
        return [
            built(
                number,
                tuple(chosen[control.id] for control in maker.controls),
                chosen.get(maker.answers.id, 0) if maker.answers else 0,
            )
            for number, maker in enumerate(makers)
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
