"""Bring a table or draw one, and learn whether it would replicate."""

from replhalf_core.features.own_data.ui.page import Page

Page().show()
