"""Trade-offs: each chart answers one question, by counting."""

from replhalf_core.features.tradeoffs.ui.page import COSTLY, LAYOUT
from replhalf_core.measurement.dimensions import WIDE_MARGIN
from replhalf_core.ui.frame import show_report

show_report("tradeoffs", LAYOUT, opening=WIDE_MARGIN, own={COSTLY: None})
