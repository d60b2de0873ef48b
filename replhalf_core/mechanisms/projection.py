"""The shared random projection A: k orthonormal rows, uniformly distributed, scaled by √(d/k).

A is the Q factor of a Gaussian matrix with its signs fixed, but is never formed. It is kept as k
Householder reflections drawn straight from ξ (Stewart, 1980), so applying it costs kd, not k²d.
Every function takes one key for each draw of ξ, and has one row of results for each.
"""

import math

import numpy as np

from replhalf_core.mechanisms.streams import named, normal
from replhalf_core.runtime.arrays import Floats, Keys
from replhalf_core.runtime.cache import cached
from replhalf_core.runtime.jit import kernel

_CHUNK_NUMBERS = 1 << 19

# Both labs project and lift with the same numbers, and do so again for every L.
_gaussians = cached(megabytes=32)(normal)


def project(xi: Keys, vectors: Floats, k: int) -> Floats:
    """A·v for each of the vectors (n, d), under each draw: shape (draws, n, k).

    E‖A·v‖² = ‖v‖², and inner products move by about 1/√k (Johnson and Lindenstrauss, 1984).

    >>> projected = project(np.arange(4000, dtype=np.uint64), np.eye(1, 50), k=10)
    >>> print(f"{np.square(projected).sum(axis=-1).mean():.1f}")
    1.0
    """
    d = vectors.shape[1]
    rotated = np.empty((len(xi), *vectors.shape))
    rotated[:] = vectors
    _rotate(xi, rotated, k, False)
    return rotated[:, :, :k] * math.sqrt(d / k)


def lift(xi: Keys, points: Floats, d: int) -> Floats:
    """Aᵀ·b for each draw's own points (draws, n, k): shape (draws, n, d)."""
    k = points.shape[2]
    padded = np.zeros((*points.shape[:2], d))
    padded[:, :, :k] = points * math.sqrt(d / k)
    _rotate(xi, padded, k, True)
    return padded


def unit(vectors: Floats) -> Floats:
    """Scale the last axis to length 1. A zero vector stays zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    scaled: Floats = vectors / np.where(lengths > 0, lengths, 1)
    return scaled


def _rotate(xi: Keys, vectors: Floats, k: int, backwards: bool) -> None:
    keys, needed = named(xi, "projection"), k * vectors.shape[2] - k * (k - 1) // 2
    step = max(1, _CHUNK_NUMBERS // needed)
    for start in range(0, len(keys), step):
        chunk = slice(start, start + step)
        _reflect(_gaussians(keys[chunk], needed), vectors[chunk], k, backwards)


@kernel()
def _reflect(gaussians: Floats, vectors: Floats, k: int, backwards: bool) -> None:
    d = vectors.shape[2]
    for draw in range(len(vectors)):
        for step in range(k):
            axis = k - 1 - step if backwards else step
            start = axis * d - axis * (axis - 1) // 2
            g = gaussians[draw, start : start + d - axis]
            squares = 0.0
            for j in range(len(g)):
                squares += np.float64(g[j]) * g[j]
            # The mirror's normal is g + shift·e₁; this sign of the shift avoids cancellation.
            sign = 1.0 if g[0] >= 0 else -1.0
            shift = sign * math.sqrt(squares)
            half_length = max(squares + shift * g[0], 1e-300)
            for row in range(vectors.shape[1]):
                v = vectors[draw, row, axis:]
                if backwards:
                    v[0] *= -sign
                along = shift * v[0]
                for j in range(len(g)):
                    along += g[j] * v[j]
                along /= half_length
                for j in range(len(g)):
                    v[j] -= along * g[j]
                v[0] -= along * shift
                if not backwards:
                    v[0] *= -sign
