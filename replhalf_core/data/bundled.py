"""The real data sets: our copy of the clothes, and three that come with scikit-learn."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from replhalf_core.data.dealt import DealtPopulation
from replhalf_core.data.table import Table
from replhalf_core.data.table_population import TablePopulation
from replhalf_core.runtime.arrays import Floats, Ints
from replhalf_core.runtime.errors import InputError


@dataclass(frozen=True)
class Bundled:
    name: str
    label: str
    credit: str
    class_names: tuple[str, ...]
    default_classes: tuple[str, ...]
    image_shape: tuple[int, int] | None = None
    #: Whether labs are dealt rows of their own. A small table can only be resampled.
    is_dealt: bool = False

    def chosen(self, classes: str | None) -> tuple[str, ...]:
        """The class names in "A,B", or in "A" for one against the rest. Numbers name them too."""
        if classes is None:
            return self.default_classes
        known = {str(number): name for number, name in enumerate(self.class_names)}
        known |= {name: name for name in self.class_names}
        asked = [known.get(part.strip().lower()) for part in classes.split(",")]
        names = tuple(dict.fromkeys(name for name in asked if name is not None))
        if len(names) != len(asked) or len(names) > 2:
            raise InputError(
                f"classes is {classes[:40]!r}, but {self.name} has {', '.join(self.class_names)}. "
                "Name two different ones as A,B, or one to set it against the rest."
            )
        return names

    def table(self, classes: str | None) -> Table:
        return _table(self, self.chosen(classes))

    def population(self, classes: str | None, working_tau: float, jitter: bool) -> TablePopulation:
        if self.is_dealt:
            return DealtPopulation(self.table(classes), working_tau)
        return TablePopulation(self.table(classes), working_tau, jitter)


@cache
def _table(source: Bundled, classes: tuple[str, ...]) -> Table:
    features, targets, feature_names = _load(source.name)
    names = np.array(source.class_names)[targets]
    keep = np.isin(names, classes) | (len(classes) == 1)
    return Table(
        features=features[keep],
        labels=np.where(names[keep] == classes[-1], 1, -1).astype(np.int8),
        feature_names=feature_names,
        class_names=(classes[0] if len(classes) == 2 else "the rest", classes[-1]),
        name=source.name,
        notes=(source.credit,),
        # Pixels share a unit, and scaling a nearly blank one up would only magnify its noise.
        standardise=source.image_shape is None,
        image_shape=source.image_shape,
    )


@cache
def _load(name: str) -> tuple[Floats, Ints, tuple[str, ...]]:
    """The features, each row's class as a number, and the features' names."""
    if name == CLOTHES.name:
        with (files("replhalf_core.data.clothes") / "images.npz").open("rb") as stream:
            stored = np.load(stream)
            pixels, targets = stored["data"].astype(np.float32), stored["target"]
        return pixels, targets, tuple(f"pixel_{each}" for each in range(pixels.shape[1]))
    from sklearn import datasets  # Slow to import, and the opening view does without it.

    loaded = getattr(datasets, f"load_{name}")()
    return loaded.data, loaded.target, tuple(loaded.feature_names)


CLOTHES = Bundled(
    "clothes",
    "Trousers and sneakers (real)",
    "Photographs and labels © Zalando SE: Fashion-MNIST, by H. Xiao, K. Rasul and R. Vollgraf.",
    ("trousers", "sneakers"),
    ("trousers", "sneakers"),
    image_shape=(14, 14),
    is_dealt=True,
)
DIGITS = Bundled(
    "digits",
    "Handwritten digits (real)",
    "Digits collected and labelled by E. Alpaydin and C. Kaynak.",
    tuple("0123456789"),
    ("0", "1"),
    image_shape=(8, 8),
)
IRIS = Bundled(
    "iris",
    "Iris flowers (real)",
    "Irises measured by E. Anderson and published by R. A. Fisher.",
    ("setosa", "versicolor", "virginica"),
    ("setosa",),
)
WINE = Bundled(
    "wine",
    "Wine cultivars (real)",
    "Wines analysed by M. Forina and colleagues.",
    ("class_0", "class_1", "class_2"),
    ("class_0", "class_2"),
)
