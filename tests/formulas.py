"""Exact chances that the roundings are tested against."""

import numpy as np


def exact_agreement(z, other, grid_length):
    """The chance, over ξ, that Alon–Klartag or box rounding gives two points one vertex.

    It is ∏ max(0, 1 − |zᵢ − z′ᵢ| / L), because each coordinate has one cut, uniform in the cell.
    """
    return float(np.prod(np.maximum(0, 1 - np.abs(z - other) / grid_length)))


def corner_probability(z, corner, grid_length):
    """The chance, over the thresholds, that Alon–Klartag rounds `z` to this corner of its cell."""
    return exact_agreement(z, corner, grid_length)
