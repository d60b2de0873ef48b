"""Still charts on an ordinary Streamlit page."""

import json
from typing import Any

from replhalf_core.player.blocks import chart_block
from replhalf_core.ui.components import component


def show_chart(
    figure: Any, name: str, alt: str, csv: str | None = None, *, settings: str = ""
) -> None:
    block = chart_block(figure, name, alt, csv, settings=settings)
    component("chart")(key=f"chart-{name}", data=json.dumps(block).encode())


def preload_charts() -> None:
    """Has the browser load Plotly while the server works out the first chart."""
    component("chart")(key="chart-preload", data=b"{}")
