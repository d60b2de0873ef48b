"""Still charts, with buttons that save them."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st
from plotly.io.json import to_json_plotly

from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.wording import data_sentence
from replhalf_core.ui.components import component

Drawn = TypeVar("Drawn")


def show_chart(
    figure: Any, name: str, alt: str, csv: str | None = None, *, settings: str = ""
) -> None:
    """Draw a Plotly figure that saves as `name`.svg, .png and, if its data is given, .csv.

    Its traces must be scatters or bars. A saved picture leaves its page behind, so it is headed by
    `alt` and `settings`.
    """
    sent = {"figure": figure, "name": name, "alt": alt, "heading": f"{alt}\n{settings}", "csv": csv}
    component("chart")(key=f"chart-{name}", data=to_json_plotly(sent).encode())


def settings_heading(experiment: Experiment, varied: str = "", *, of_solver: bool = True) -> str:
    """For `show_chart`: enough to make the chart again."""
    settings = experiment.settings
    solver = f"solver {settings.learner}, rounding {settings.rounding}, " * of_solver
    return (
        f"Data: {data_sentence(experiment)}\n"
        f"ε = {settings.eps:g}, ρ = {settings.rho:g}, {solver}"
        f"seeds {settings.seed} and {settings.data_seed}."
        + f" From there, {varied} is varied."
        * bool(varied)
    )


def preload_charts() -> None:
    """Has the browser load Plotly while the server works out the first chart."""
    component("chart")(key="chart-preload", data=b"null")


def drawn_once(name: str, draw: Callable[..., Drawn], *inputs: Any) -> Drawn:
    """`draw(*inputs)`, which is kept under `name` for as long as the inputs stay equal."""
    kept = st.session_state.setdefault("drawn", {})
    if name not in kept or kept[name][0] != inputs:
        kept[name] = inputs, draw(*inputs)
    drawn: Drawn = kept[name][1]
    return drawn
