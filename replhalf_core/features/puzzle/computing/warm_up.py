"""What the server does while the browser is still opening."""

from replhalf_core.features.puzzle.computing.doctoring import play_round
from replhalf_core.features.walkthrough.computing import home_run
from replhalf_core.runtime.workers import no_tick


def warm_up() -> None:
    """Loads or compiles the kernels, and makes the first pictures."""
    play_round(0, False, no_tick)
    home_run.warm_up()
