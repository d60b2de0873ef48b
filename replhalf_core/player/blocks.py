"""What a report page shows. Its job yields a dict of blocks by name, and a string is one: HTML.

Four names have a meaning. "slides" is the deck for Present, "measured" holds the values that real
data fixes, "notices" is a list of sentences, and "outcome" says what has been counted so far.
Yield the same object for a block that has not changed, and it is neither encoded nor sent again.
"""

from typing import Any

from plotly.io.json import to_json_plotly

from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.wording import data_sentence
from replhalf_core.player.deck import Deck
from replhalf_core.player.encode import encode_deck


def chart_block(
    figure: Any, name: str, alt: str, csv: str | None = None, *, settings: str = ""
) -> dict[str, str]:
    """A Plotly figure that saves as `name`.svg, .png and, if its data is given, .csv.

    Its traces must be scatters or bars. A saved picture leaves its page behind, so it is headed by
    `alt` and `settings`.
    """
    sent = {"figure": figure, "name": name, "alt": alt, "heading": f"{alt}\n{settings}", "csv": csv}
    return {"chart": to_json_plotly(sent)}


def settings_heading(experiment: Experiment, *, of_solver: bool = True) -> str:
    """For `chart_block`: enough to make the chart again."""
    settings = experiment.settings
    solver = f"solver {settings.learner}, rounding {settings.rounding}, " * of_solver
    return (
        f"Data: {data_sentence(experiment)}\nε = {settings.eps:g}, ρ = {settings.rho:g}, {solver}"
        f"seeds {settings.seed} and {settings.data_seed}."
    )


def deck_block(deck: Deck, **options: Any) -> dict[str, Any]:
    """A player. The options are those of `Options` in `js/types.js`, such as `height`."""
    return {"deck": encode_deck(deck), "options": options}
