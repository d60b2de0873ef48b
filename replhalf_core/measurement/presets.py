"""Settings that each teach one lesson."""

from dataclasses import dataclass

from replhalf_core.measurement.settings import Setting, Settings


@dataclass(frozen=True)
class Preset:
    title: str
    lesson: str
    settings: Settings
    #: How a pair must end, to show the lesson.
    labs_agree: bool = True
    is_accurate: bool = True


PRESETS = {
    "default": Preset(
        "Fifty dimensions",
        "Move any slider below, and the labs train again.",
        Settings(),
    ),
    "plane": Preset(
        "The plane",
        "In two dimensions nothing is hidden: each lab averages many rough answers, then rounds.",
        Settings(d=2, tau=0.3, rho=0.03, data="clouds", batch_size=8, k=2),
    ),
    "projection": Preset(
        "The projection seen whole",
        "Three coordinates become two. The error stays low only because the classes are far apart.",
        Settings(d=3, tau=0.9, eps=0.3, rho=0.03, data="clouds", batch_size=8, k=2),
    ),
    "too-fine": Preset(
        "A grid too fine",
        "Rounding this finely keeps the model accurate, but two labs nearly always round apart.",
        Settings(L=0.01),
        labs_agree=False,
    ),
    "too-coarse": Preset(
        "A grid too coarse",
        "Rounding this coarsely makes the labs agree, on a model that is too often wrong.",
        Settings(L=2.0),
        is_accurate=False,
    ),
    "digits": Preset(
        "Handwritten digits",
        "Real images of 0 and 1. The shared model looks like noise, and still tells them apart.",
        Settings(data="digits"),
    ),
    "clothes": Preset(
        "Labs that share no image",
        "Each lab has its own photographs of trousers and sneakers. So few are enough with "
        "codebook rounding, which is this project's addition to the paper.",
        Settings(data="clothes", rounding="codebook"),
    ),
    "clothes-paper": Preset(
        "Clothes, with the paper's rounding",
        "The paper's rounding needs more photographs than there are. Two labs with 6,000 each "
        "agree less often than was asked.",
        Settings(data="clothes", samples=6000, batch_size=5),
    ),
}

PRESET = Setting(
    "preset",
    str,
    "Preset",
    "A starting point with one lesson. Other settings go on top of it.",
    choices={name: preset.title for name, preset in PRESETS.items()},
)
