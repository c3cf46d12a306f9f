"""A weighted sum of rows in vector instructions, which numba does not find for short rows."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def row_mixer(width: int) -> Callable[..., Any]:
    """For kernels: `mix(array, starts, weights)` is a tuple of `width` 32-bit floats.

    It sums, for each start and weight, that weight times `array.flat[start : start + width]`.
    The array is C-contiguous, of uint8 or float32. No bounds are checked.
    """
    floats, lane = ir.VectorType(ir.FloatType(), width), ir.IntType(32)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = signature.args[0]
        data = context.make_array(kind)(context, builder, arguments[0]).data
        stored = ir.VectorType(context.get_data_type(kind.dtype), width)
        total, first = None, ir.Constant(ir.VectorType(lane, width), None)
        starts, weights = (cgutils.unpack_tuple(builder, each) for each in arguments[1:])
        for start, weight in zip(starts, weights, strict=True):
            row = builder.load(
                builder.bitcast(builder.gep(data, [start]), stored.as_pointer()), align=1
            )
            row = row if kind.dtype == types.float32 else builder.uitofp(row, floats)
            weight = builder.insert_element(floats(None), weight, lane(0))
            term = builder.fmul(row, builder.shuffle_vector(weight, weight, first))
            total = term if total is None else builder.fadd(total, term)
        lanes = [builder.extract_element(total, lane(k)) for k in range(width)]
        return context.make_tuple(builder, signature.return_type, lanes)

    @intrinsic
    def mix(_: Any, array: Any, starts: Any, weights: Any) -> Any:
        if array.layout != "C" or array.dtype not in (types.uint8, types.float32):
            return None
        offsets, shares = (
            types.UniTuple(kind, len(starts)) for kind in (types.intp, types.float32)
        )
        return types.UniTuple(types.float32, width)(array, offsets, shares), generate

    return mix
