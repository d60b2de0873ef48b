"""Still charts, with buttons that save them."""

import base64
from collections.abc import Callable
from html import escape
from typing import Any, TypeVar

import streamlit as st

from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.wording import data_sentence
from replhalf_core.player.charts import new_figure

Drawn = TypeVar("Drawn")

_CONFIG = {"displayModeBar": False, "showSendToCloud": False, "responsive": True}


def show_chart(
    figure: Any, name: str, alt: str, csv: str | None = None, *, settings: str = ""
) -> None:
    """Draw a Plotly figure that saves as `name`.svg, .png and, if its data is given, .csv.

    A saved picture leaves its page behind, so it is headed by `alt` and `settings`.
    """
    with st.container(gap=None):
        st.plotly_chart(figure, theme=None, config=_CONFIG, alt=alt, key=f"chart-{name}")
        heading = "\n".join([alt, *settings.splitlines()])
        extras = dict.fromkeys(("svg", "png"), f' data-heading="{escape(heading)}"')
        if csv is not None:
            extras["csv"] = f' data-content="{base64.b64encode(csv.encode()).decode()}"'
        buttons = "".join(
            f'<button data-save="{kind}" data-name="{escape(name)}"{extra} '
            f'aria-label="Save {escape(name)} as {kind.upper()}">{kind.upper()}</button>'
            for kind, extra in extras.items()
        )
        st.html(f'<div class="rh-saves">Save {buttons}</div>')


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
    """Loading Plotly takes the browser a second, so it does that before there is a chart."""
    with st.container(key="chart-preload"):
        st.plotly_chart(new_figure("light"), theme=None, alt="An empty chart")


def drawn_once(name: str, draw: Callable[..., Drawn], *inputs: Any) -> Drawn:
    """`draw(*inputs)`, which is kept under `name` for as long as the inputs stay equal."""
    kept = st.session_state.setdefault("drawn", {})
    if name not in kept or kept[name][0] != inputs:
        kept[name] = inputs, draw(*inputs)
    drawn: Drawn = kept[name][1]
    return drawn
