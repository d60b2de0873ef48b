"""Still charts on an ordinary Streamlit page."""

from typing import Any

from replhalf_core.player.blocks import chart_block
from replhalf_core.ui.components import run_entry


def show_chart(figure: Any, name: str, alt: str) -> None:
    run_entry("chart", chart_block(figure, name, alt), key=f"chart-{name}")


def preload_charts() -> None:
    """Has the browser load Plotly while the server works out the first chart."""
    run_entry("chart", {}, key="chart-preload")
