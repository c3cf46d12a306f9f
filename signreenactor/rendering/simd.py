"""Short vectors for kernels, where numba finds no vector instructions by itself.

They have `+ - * / & < >=`, `min`, `max` and indexing. A number beside one counts for each lane.
Arrays are C-contiguous, a `start` counts elements of the flat array, and no bounds are checked.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

intrinsic: Any = extending.intrinsic  # whose stubs count the typing context among the arguments
_INDEX, _FAST = ir.IntType(32), ("fast",)
_ELEMENTS = {types.float32: ir.FloatType(), types.int32: _INDEX, types.boolean: ir.IntType(1)}


class _Vector(types.Type):
    def __init__(self, dtype: Any, width: int) -> None:
        self.dtype, self.width = dtype, width
        self.in_llvm = ir.VectorType(_ELEMENTS[dtype], width)
        super().__init__(f"vector({dtype}, {width})")


@register_model(_Vector)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Vector) -> None:
        super().__init__(manager, kind, kind.in_llvm)


@intrinsic(prefer_literal=True)
def load(_: Any, array: Any, start: Any, width: Any) -> Any:
    """`width` is a constant. Bytes become floats."""
    if array.layout != "C" or not isinstance(width, types.IntegerLiteral):
        return None
    kind = _Vector(
        types.float32 if array.dtype == types.uint8 else array.dtype, width.literal_value
    )

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        row = builder.load(_address(context, builder, array, kind, *values[:2]), align=1)
        return builder.uitofp(row, kind.in_llvm) if array.dtype == types.uint8 else row

    return kind(array, types.intp, width), generate


@intrinsic
def store(_: Any, array: Any, start: Any, vector: Any) -> Any:
    """Floats from 0 to 255 may be stored as bytes, and are rounded down."""
    if array.layout != "C" or array.dtype not in (vector.dtype, types.uint8):
        return None

    def generate(context: Any, builder: Any, _: Any, values: Any) -> None:
        address, row = _address(context, builder, array, vector, *values[:2]), values[2]
        if array.dtype == types.uint8:
            row = builder.fptoui(row, ir.VectorType(ir.IntType(8), vector.width))
        builder.store(row, address, align=1)

    return types.void(array, types.intp, vector), generate


@intrinsic
def with_lane(_: Any, vector: Any, lane: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.insert_element(values[0], values[2], values[1])

    return vector(vector, types.int32, vector.dtype), generate


@intrinsic
def sqrt(_: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        shape, name = ir.FunctionType(vector.in_llvm, [vector.in_llvm]), f"v{vector.width}f32"
        function = cgutils.get_or_insert_function(builder.module, shape, f"llvm.sqrt.{name}")
        return builder.call(function, values, fastmath=_FAST)

    return vector(vector), generate


@intrinsic
def where(_: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.select(
            values[0], _spread(context, builder, values[1], chosen, otherwise), values[2]
        )

    return otherwise(mask, chosen, otherwise), generate


@type_callable(operator.getitem)
def _indexing(_: Any) -> Any:
    return lambda vector, lane: vector.dtype if isinstance(vector, _Vector) else None


@lower_builtin(operator.getitem, _Vector, types.Integer)
def _lane(context: Any, builder: Any, _: Any, values: Any) -> Any:
    return builder.extract_element(*values)


def _address(context: Any, builder: Any, array: Any, kind: _Vector, value: Any, start: Any) -> Any:
    data = context.make_array(array)(context, builder, value).data
    stored = ir.VectorType(context.get_data_type(array.dtype), kind.width)
    return builder.bitcast(builder.gep(data, [start]), stored.as_pointer())


def _spread(context: Any, builder: Any, value: Any, own: Any, kind: _Vector) -> Any:
    if own == kind:
        return value
    number = context.cast(builder, value, own, kind.dtype)
    first = builder.insert_element(kind.in_llvm(None), number, _INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, kind.width)(None))


def _binary(emit: Callable[..., Any], *functions: Any, compares: bool = False) -> None:
    """Lowered in place: `overload` would compile a function for each pair of types."""

    def result(left: Any, right: Any) -> Any:
        if kind := _vector_among(left, right):
            return _Vector(types.boolean, kind.width) if compares else kind
        return None

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind, pairs = _vector_among(*signature.args), zip(values, signature.args, strict=True)
        return emit(builder, *(_spread(context, builder, *pair, kind) for pair in pairs))

    for function in functions:
        type_callable(function)(lambda _: result)
        for pair in ((_Vector, _Vector), (_Vector, types.Number), (types.Number, _Vector)):
            lower_builtin(function, *pair)(generate)


def _vector_among(*kinds: Any) -> Any:
    return next((kind for kind in kinds if isinstance(kind, _Vector)), None)


def _compare(sign: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.fcmp_ordered(sign, a, b)


_binary(lambda builder, a, b: builder.fadd(a, b, flags=_FAST), operator.add, operator.iadd)
_binary(lambda builder, a, b: builder.fsub(a, b, flags=_FAST), operator.sub, operator.isub)
_binary(lambda builder, a, b: builder.fmul(a, b, flags=_FAST), operator.mul, operator.imul)
_binary(lambda builder, a, b: builder.fdiv(a, b, flags=_FAST), operator.truediv)
_binary(lambda builder, a, b: builder.and_(a, b), operator.and_)
_binary(_compare("<"), operator.lt, compares=True)
_binary(_compare(">="), operator.ge, compares=True)
_binary(lambda builder, a, b: builder.select(_compare("<")(builder, a, b), a, b), min)
_binary(lambda builder, a, b: builder.select(_compare(">")(builder, a, b), a, b), max)
