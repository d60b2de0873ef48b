"""Make images.npz from Fashion-MNIST's trousers and sneakers.

apt-get install dataset-fashion-mnist
python replhalf_core/data/clothes/make.py /usr/share/datasets/fashion-mnist
"""

import gzip
import io
import sys
from pathlib import Path

import numpy as np
from sklearn.neighbors import radius_neighbors_graph

from replhalf_core.mechanisms.streams import key_of, permutation
from replhalf_core.runtime.arrays import Ints
from replhalf_core.runtime.files import write_atomically

_TROUSERS, _SNEAKERS = 1, 7
_SIDE = 14
# Some photographs were published twice, a few grey levels apart. An image's nearest neighbour
# usually differs by 16 levels a pixel (root mean square).
_COPY_LEVELS = 3


def main(folder: Path) -> None:
    images = _read(folder, "images-idx3", header=16).reshape(-1, _SIDE, 2, _SIDE, 2)
    classes = _read(folder, "labels-idx1", header=8)
    wanted = np.isin(classes, (_TROUSERS, _SNEAKERS))
    pixels = ((images[wanted].sum(axis=(2, 4)) + 2) // 4).astype(np.uint8).reshape(-1, _SIDE**2)
    is_sneaker = (classes[wanted] == _SNEAKERS).astype(np.uint8)

    copies = radius_neighbors_graph(pixels.astype(float), _COPY_LEVELS * _SIDE).tocoo()
    kept = np.setdiff1d(np.arange(len(pixels)), np.maximum(copies.row, copies.col))
    # The pilot's images and the test images are the first rows, so the order must be random.
    kept = kept[permutation(key_of("clothes"), len(kept))]

    packed = io.BytesIO()
    np.savez_compressed(packed, data=pixels[kept], target=is_sneaker[kept])
    write_atomically(Path(__file__).with_name("images.npz"), packed.getvalue())
    print(f"Kept {len(kept):,} images, and dropped {len(pixels) - len(kept)} copies.")


def _read(folder: Path, kind: str, header: int) -> Ints:
    parts = ((folder / f"{part}-{kind}-ubyte.gz").read_bytes() for part in ("train", "t10k"))
    return np.frombuffer(b"".join(gzip.decompress(each)[header:] for each in parts), np.uint8)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
