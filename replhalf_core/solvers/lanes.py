"""Dot products and updates on the rows of one float32 matrix, several rows in one loop.

The SVM spends its time on short vectors, where a compiler's general loop is mostly prologue and
remainder. These loops have neither, because rows are padded with zeros to whole blocks. A dot
product is always summed in the same eight lanes, so it has the same bits on every processor.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from replhalf_core.runtime.arrays import Floats

_LANES, _BLOCK_LENGTH = 8, 16
_SUMS, _BLOCK = (ir.VectorType(ir.FloatType(), length) for length in (_LANES, _BLOCK_LENGTH))
_INT = ir.IntType(32)


def padded_rows(count: int, d: int) -> Floats:
    """Zeros, with each block in one line of the processor's cache."""
    width = -(-d // _BLOCK_LENGTH) * _BLOCK_LENGTH
    numbers = np.zeros(count * width + _BLOCK_LENGTH, dtype=np.float32)
    start = -numbers.ctypes.data // numbers.itemsize % _BLOCK_LENGTH
    return numbers[start : start + count * width].reshape(count, width)


def _pairs(context: Any, builder: Any, signature: Any, values: Any) -> tuple[Any, Any]:
    """For arguments (rows, these, those, …): each pair of rows as blocks, and how many blocks."""
    rows = context.make_array(signature.args[0])(context, builder, values[0])
    width = builder.extract_value(rows.shape, 1)

    def blocks(row: Any) -> Any:
        start = builder.gep(rows.data, [builder.mul(builder.zext(row, width.type), width)])
        return builder.bitcast(start, _BLOCK.as_pointer())

    sides = (map(blocks, cgutils.unpack_tuple(builder, side)) for side in values[1:3])
    return list(zip(*sides, strict=True)), builder.udiv(width, width.type(_BLOCK_LENGTH))


def _load(builder: Any, blocks: Any, index: Any) -> Any:
    return builder.load(builder.gep(blocks, [index]), align=4)


def _pick(builder: Any, block: Any, lanes: Sequence[int]) -> Any:
    return builder.shuffle_vector(block, block, ir.VectorType(_INT, len(lanes))(list(lanes)))


@intrinsic  # type: ignore[untyped-decorator]
def dots(_: Any, rows: Any, these: Any, those: Any) -> Any:
    """⟨rows[i], rows[j]⟩ for each i of the tuple `these` and its j in `those`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs, count = _pairs(context, builder, signature, values)
        sums = [cgutils.alloca_once_value(builder, _SUMS([0.0] * _LANES)) for _ in pairs]
        with cgutils.for_range(builder, count) as loop:
            for total, pair in zip(sums, pairs, strict=True):
                products = builder.fmul(*(_load(builder, side, loop.index) for side in pair))
                for start in range(0, _BLOCK_LENGTH, _LANES):
                    part = _pick(builder, products, range(start, start + _LANES))
                    builder.store(builder.fadd(builder.load(total), part), total)
        results = []
        for total in map(builder.load, sums):
            for half in (4, 2, 1):
                halves = range(half), range(half, 2 * half)
                total = builder.fadd(*(_pick(builder, total, lanes) for lanes in halves))
            results.append(builder.extract_element(total, _INT(0)))
        return context.make_tuple(builder, signature.return_type, results)

    return types.UniTuple(types.float32, len(these))(rows, these, those), generate


@intrinsic  # type: ignore[untyped-decorator]
def add_scaled(_: Any, rows: Any, these: Any, those: Any, scales: Any) -> Any:
    """rows[j] += scale · rows[i], likewise, with a tuple of float32 scales."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs, count = _pairs(context, builder, signature, values)
        factors = [
            _pick(builder, builder.insert_element(_BLOCK(None), each, _INT(0)), [0] * _BLOCK_LENGTH)
            for each in cgutils.unpack_tuple(builder, values[3])
        ]
        with cgutils.for_range(builder, count) as loop:
            for (source, target), factor in zip(pairs, factors, strict=True):
                step = builder.fmul(factor, _load(builder, source, loop.index))
                moved = builder.fadd(_load(builder, target, loop.index), step)
                builder.store(moved, builder.gep(target, [loop.index]), align=4)
        return context.get_dummy_value()

    return types.void(rows, these, those, scales), generate
