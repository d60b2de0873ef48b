"""A chapter is a Markdown file of steps, and the module beside it, which draws their figures.

    # The chapter's title

    ## One step, as a claim {#its-id}

    ![What its figure shows, for those who cannot see it.]()

    Paragraphs, in which {{name}} is filled in from the figure's `numbers`.

    $$ \\text{a formula} $$

The module's `FIGURES` maps each step's id to the function that makes its `Figure`. A slide shows
the claim as its caption, and the paragraphs and formulas beside the figure. The words do not change
with a figure's control, so they must be true at every position of it. A later `# Title {#id}`
starts a part that the article keeps for its end.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from itertools import product
from pathlib import Path
from types import ModuleType

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from replhalf_core.player.deck import Control, Readout, Stage, Step
from replhalf_core.player.formulas import mathml
from replhalf_core.runtime.workers import Tick

#: Marks where the figure stands among a step's paragraphs.
FIGURE_PLACE = "<!-- figure -->"
_PART = re.compile(r"^# (.*?)(?: \{#(\S+)\})?\n", re.MULTILINE)
_STEP = re.compile(r"^## (.*) \{#(\S+)\}\n", re.MULTILINE)
_ALTERNATIVE = re.compile(r"^!\[(.*?)\]\(\)$", re.MULTILINE | re.DOTALL)
_MARKDOWN = MarkdownIt().use(
    dollarmath_plugin, renderer=lambda latex, how: mathml(latex, display=how["display_mode"])
)


@dataclass(frozen=True)
class Figure:
    """One picture, or one for each option of a control. The steps' own words are not used."""

    pictures: Sequence[Step] = (Step(""),)
    control: Control | None = None
    _: KW_ONLY
    numbers: Mapping[str, object] = field(default_factory=dict)
    #: The picture's height on a phone, in widths. The article keeps this space for it.
    tall: float = 0.9

    @property
    def usual(self) -> Step:
        return self.pictures[self.control.default if self.control else 0]


@dataclass(frozen=True)
class Passage:
    """One step: its words with the numbers filled in, and its figure."""

    id: str
    claim: str
    markdown: str
    alternative: str
    figure: Figure

    @property
    def html(self) -> str:
        html: str = _MARKDOWN.render(self.markdown)
        return html

    @cached_property
    def slides(self) -> list[Step]:
        tokens, control = _MARKDOWN.parse(self.markdown), self.figure.control
        prose = [
            "".join(" " if part.type == "softbreak" else part.content for part in token.children)
            for token in tokens
            if token.children
        ]
        formulas = (mathml(each.content, display=True) for each in tokens if each.tag == "math")
        formula, controls = "".join(formulas), [control.id] if control else []
        return [
            replace(
                step,
                id=self.id,
                caption=self.claim,
                prose=prose,
                formula=formula,
                controls=controls,
            )
            for step in self.figure.pictures
        ]


@dataclass(frozen=True)
class Part:
    id: str
    title: str
    #: Each step's claim and the rest of its Markdown, by its id. Links and talks rely on the ids.
    texts: Mapping[str, tuple[str, str]]


@dataclass(frozen=True)
class Chapter:
    id: str
    #: One or two words, for where room is short.
    name: str
    module: ModuleType

    @cached_property
    def parts(self) -> list[Part]:
        source = Path(self.module.__file__ or "").with_suffix(".md").read_text(encoding="utf-8")
        return [
            Part(id or self.id, title, {id: (claim, text) for claim, id, text in _cut(_STEP, body)})
            for title, id, body in _cut(_PART, source)
        ]

    @property
    def title(self) -> str:
        return self.parts[0].title

    @property
    def texts(self) -> dict[str, tuple[str, str]]:
        return {id: text for part in self.parts for id, text in part.texts.items()}

    def passage(self, id: str, tick: Tick) -> Passage:
        """Makes the step's runs."""
        make: Callable[[Tick], Figure] = self.module.FIGURES[id]
        figure = make(tick)
        claim, text = (
            re.sub(r"\{\{(\w+)\}\}", lambda name: str(figure.numbers[name[1]]), each)
            for each in self.texts[id]
        )
        alternative = " ".join("".join(_ALTERNATIVE.findall(text)).split())
        return Passage(id, claim, _ALTERNATIVE.sub(FIGURE_PLACE, text), alternative, figure)


def _cut(heading: re.Pattern[str], source: str) -> list[tuple[str, str, str]]:
    """Each heading's words and id, with what stands under it."""
    pieces = heading.split(source)[1:]
    return list(zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True))


def stage_of(
    id: str, title: str, passages: Sequence[Passage], formerly: Mapping[str, Sequence[str]]
) -> Stage:
    """The steps as slides, at every position of their controls. `formerly` is by the step's id."""
    owners = [each.figure.control for each in passages]
    controls = list({control.id: control for control in owners if control}.values())
    slides = [
        [replace(slide, formerly=formerly.get(each.id, ())) for slide in each.slides]
        for each in passages
    ]
    variants = {
        choice: [
            options[choice[controls.index(control)] if control else 0]
            for options, control in zip(slides, owners, strict=True)
        ]
        for choice in product(*(range(len(control.options)) for control in controls))
    }
    return Stage(id, title, variants.pop((), ()), controls=controls, variants=variants)


def agreement_and_error(agreement: str, counted: str, error: str, meaning: str) -> list[Readout]:
    """Agreement alone is empty, so the two always come together."""
    return [Readout("Agreement, measured", agreement, counted), Readout("Error", error, meaning)]
