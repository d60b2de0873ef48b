"""The questions. Each is named after the setting that it varies."""

from replhalf_core.measurement.settings import SETTINGS, Settings
from replhalf_core.mechanisms.catalogue import ROUNDINGS

#: "L" stands for the rounding's own setting, whichever that is.
QUESTION_NAMES = ("d", "L", "batches", "k", "tau", "eps", "rho")
#: Each point of these has a plan of its own. The others hold one plan, and change one value of it.
REPLANNED = {
    "tau": (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7),
    "eps": (0.01, 0.02, 0.05, 0.1, 0.2, 0.3),
    "rho": (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5),
}
_TITLES = {
    "d": "Is it really independent of d?",
    "L": "How large should the grid's cells be?",
    "codebook-size": "How many shared directions are best?",
    "batches": "How many samples does a lab need?",
    "k": "How many coordinates should the projection keep?",
    "tau": "How many samples does a thinner margin cost?",
    "eps": "How many samples does a smaller error cost?",
    "rho": "How many samples does rarer disagreement cost?",
}


def varied(question: str, settings: Settings) -> str:
    return ROUNDINGS[settings.rounding].parameter.name if question == "L" else question


def title_of(name: str) -> str:
    return _TITLES.get(name, f"{SETTINGS[name].label}: which is best?")


def symbol_of(name: str) -> str:
    """A setting's label ends in its symbol."""
    return SETTINGS[name].label.split()[-1]


def halving(name: str, settings: Settings) -> tuple[float, float]:
    """The setting's own value and half of it, or twice it and itself where half is too small."""
    value = getattr(settings, name)
    return (value, value / 2) if value / 2 >= SETTINGS[name].low else (2 * value, value)
