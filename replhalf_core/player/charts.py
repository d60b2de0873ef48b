"""The look that all still charts share."""

import html

import plotly.graph_objects as go

from replhalf_core.player.palette import PALETTE, Theme

_TYPE_SIZE = 16
#: The legend starts from the very edge, which on a phone makes room for two columns.
TWO_PANELS = {
    "showlegend": True,
    "dragmode": False,
    "legend": {"xref": "container", "yref": "container", "y": 1, "yanchor": "top", "font_size": 15},
}


def new_figure(theme: Theme, height: int = 420) -> go.Figure:
    """An empty figure, with type that reads from the back of a hall."""
    # Plotly uses pandas if it finds it loaded, even half way by another visitor's thread.
    import pandas  # noqa: F401

    colours = PALETTE[theme]
    axis = {
        "gridcolor": colours["faint"],
        "linecolor": colours["muted"],
        "zeroline": False,
        "automargin": True,
        "title": {"standoff": 8},
    }
    # A template of our own: every subplot inherits it, and Plotly's default is slow to copy.
    template = {"layout": {"xaxis": axis, "yaxis": axis}}
    return go.Figure(
        layout={
            "template": template,
            "height": height,
            "font": {"size": _TYPE_SIZE, "color": colours["ink"]},
            "paper_bgcolor": colours["paper"],
            "plot_bgcolor": colours["paper"],
            "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
            "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
        }
    )


def chart_text(text: str) -> str:
    """A user's words, safe from the tags and templates that Plotly reads in labels."""
    return html.escape(text, quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def translucent(colour: str, opacity: float) -> str:
    """A #rrggbb colour, for bands and shaded windows."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
