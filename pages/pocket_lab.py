"""Pocket lab: the room trains on its own phones, from a QR code."""

from replhalf_core.features.pocket_lab.computing.links import ADDRESS, FIRST_ROUND, ROUND
from replhalf_core.features.pocket_lab.computing.plans import table_for_room
from replhalf_core.measurement.controls import settings_table
from replhalf_core.ui.frame import mount

table_for_room()  # So that it is ready by the time that phones arrive.
table = settings_table(own={ROUND: FIRST_ROUND, ADDRESS: ""})
mount("projector", {"table": table})
