"""The home page stores a thumbnail of each data set, so that no picture waits for the data.

To draw them again: python -m tests.features.walkthrough.test_thumbnails
"""

import json
from pathlib import Path

import numpy as np

from replhalf_core.data.catalogue import BUNDLED, DISTRIBUTIONS
from replhalf_core.features import walkthrough

STORED = Path(walkthrough.__file__).with_name("js") / "home" / "thumbnails.json"
SIDE = 27


def classes():
    """Each data set's name, and two arrays of places in the unit square."""
    for name, kind in DISTRIBUTIONS.items():
        signed = kind(5, 0.4).draw(np.arange(2, dtype=np.uint64), 40)[..., :2]
        yield name, (1 + signed * np.array([[[-1, 1]], [[1, -1]]])) / 2
    for name, source in BUNDLED.items():
        table = source.table(None)
        rows = [table.features[table.labels == label] for label in (-1, 1)]
        if source.image_shape:  # The first image of each class, in opposite corners.
            inks = [
                np.argwhere(each[0].max() / 3 < each[0].reshape(source.image_shape).T)
                for each in rows
            ]
            yield name, [0.7 * ink / source.image_shape + 0.35 * i for i, ink in enumerate(inks)]
        else:  # The two columns that follow the label best.
            best = np.argsort(-abs(np.corrcoef(table.features.T, table.labels)[-1, :-1]))[:2]
            low, span = table.features.min(axis=0), np.ptp(table.features, axis=0)
            yield name, [((each[::2] - low) / span)[:, best] for each in rows]


def thumbnails():
    def path(places):
        return "".join(f"M{x} {y}h0" for x, y in np.unique((SIDE * places).astype(int), axis=0))

    return {name: [path(places) for places in both] for name, both in classes()}


def test_the_stored_thumbnails_are_those_of_the_data():
    assert json.loads(STORED.read_text()) == thumbnails()


if __name__ == "__main__":
    STORED.write_text(json.dumps(thumbnails(), indent=2) + "\n")
