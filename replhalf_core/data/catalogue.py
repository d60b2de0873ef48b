"""Every kind of data that can be asked for by name."""

from replhalf_core.data.bundled import CLOTHES, DIGITS, IRIS, WINE
from replhalf_core.data.synthetic import Clouds, Lopsided, NearMargin

#: Each is a `Population` with a `name` and a `label`, built from (d, τ).
DISTRIBUTIONS = {each.name: each for each in (Clouds, Lopsided, NearMargin)}
BUNDLED = {each.name: each for each in (CLOTHES, DIGITS, IRIS, WINE)}
#: The name of a table that the user brought.
OWN = "own"

DATA_LABELS: dict[str, str] = {
    **{name: each.label for name, each in DISTRIBUTIONS.items()},
    **{name: each.label for name, each in BUNDLED.items()},
    OWN: "Your data",
}
