"""The typeface, and colours by role for a light and a dark page.

The hues follow Okabe and Ito's colour-blind safe set, darkened or lightened until each can be
read as text on its paper. Colour is never the only signal: the labs differ in shape too, and
so do the classes, which are "positive" and "negative". "above" and "below" are for cells that
show a number's sign, and never for text.
"""

from typing import Literal, TypeAlias

Role: TypeAlias = Literal[
    "run1",
    "run2",
    "shared",
    "good",
    "bad",
    "accent",
    "positive",
    "negative",
    "above",
    "below",
    "ink",
    "muted",
    "faint",
    "paper",
]
Theme: TypeAlias = Literal["light", "dark"]

#: Every system has one of these, and they share their widths. `.streamlit/config.toml` repeats it.
TYPEFACE = 'Helvetica, Arial, "Liberation Sans", sans-serif'

PALETTE: dict[Theme, dict[Role, str]] = {
    "light": {
        "run1": "#0068b3",
        "run2": "#b85c00",
        "shared": "#555f73",
        "good": "#007a5a",
        "bad": "#c4124f",
        "accent": "#7d45b5",
        "positive": "#8a3ab9",
        "negative": "#0b7f7a",
        "above": "#bd8700",
        "below": "#3d4a6b",
        "ink": "#1c2029",
        "muted": "#636b78",
        "faint": "#d9dde4",
        "paper": "#ffffff",
    },
    "dark": {
        "run1": "#56b4e9",
        "run2": "#f5a623",
        "shared": "#b4bdcf",
        "good": "#35cf9f",
        "bad": "#ff6b93",
        "accent": "#c39bf2",
        "positive": "#cf8ff7",
        "negative": "#3fd6c6",
        "above": "#ffd34d",
        "below": "#8b9cc9",
        "ink": "#f2f4f8",
        "muted": "#9aa3b2",
        "faint": "#333a47",
        "paper": "#0e1117",
    },
}


def palette_css() -> str:
    """--rh-ROLE for each colour. They follow the system, or `data-theme` on the root element."""
    light, dark = (
        f"color-scheme:{theme};" + "".join(f"--rh-{role}:{ink};" for role, ink in colours.items())
        for theme, colours in PALETTE.items()
    )
    return (
        f":root{{--rh-typeface:{TYPEFACE};{light}}}:root[data-theme=dark]{{{dark}}}"
        f"@media(prefers-color-scheme:dark){{:root:not([data-theme=light]){{{dark}}}}}"
    )
