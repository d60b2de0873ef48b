"""Compare: this paper against earlier work on one problem, counted, and the published bounds."""

from importlib.resources import files

from replhalf_core.features.compare.computing.comparison import OPENING
from replhalf_core.features.compare.ui.page import CHOICES
from replhalf_core.ui.frame import show_report

layout = files("replhalf_core.features.compare.ui").joinpath("page.html").read_text("utf-8")
more = ("Data", "rounding", "Seeds")
show_report("compare", layout, opening=OPENING, own=CHOICES, more=more)
