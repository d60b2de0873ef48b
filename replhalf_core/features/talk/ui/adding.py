from replhalf_core.features.talk.ui.menu import talk_menu
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.ui.state import visit


def add_to_talk(experiment: Experiment, pair: int, stage: str | None = None) -> None:
    talk_menu(visit().settings, pair)
