"""Settings that each teach one lesson."""

from dataclasses import dataclass

from replhalf_core.measurement.settings import Setting, Settings


@dataclass(frozen=True)
class Preset:
    title: str
    lesson: str
    settings: Settings


PRESETS = {
    "default": Preset(
        "Fifty dimensions",
        "Fewer coordinates to agree on: the projection drops a third, and the margin survives.",
        Settings(),
    ),
    "plane": Preset(
        "The plane",
        "In two dimensions nothing is hidden: scattered answers are averaged, then snapped.",
        Settings(d=2, tau=0.3, rho=0.03, data="clouds", batch_size=8, k=2),
    ),
    "projection": Preset(
        "The projection seen whole",
        "Three coordinates become two. That keeps the error low only because the margin is wide.",
        Settings(d=3, tau=0.9, eps=0.3, rho=0.03, data="clouds", batch_size=8, k=2),
    ),
    "too-fine": Preset(
        "A grid too fine",
        "Tiny cells keep the model accurate, but a cut nearly always falls between the two runs.",
        Settings(L=0.01),
    ),
    "too-coarse": Preset(
        "A grid too coarse",
        "Huge cells make the runs agree, on a model that is too often wrong.",
        Settings(L=2.0),
    ),
    "digits": Preset(
        "Handwritten digits",
        "Real images of 0 and 1. The shared model looks like noise, and still tells them apart.",
        Settings(data="digits"),
    ),
}

PRESET = Setting(
    "preset",
    str,
    "Preset",
    "A starting point with one lesson. Other settings go on top of it.",
    choices={name: preset.title for name, preset in PRESETS.items()},
)
