"""Vector operations for urns, which are rows of running totals."""

from typing import Any

from llvmlite import ir
from numba import types

from signalbook.kernels.vectors import _I32, VectorType, _call, _primitive, _suffix


def _shifted(builder: Any, vector: Any, places: int) -> Any:
    lanes = vector.type.count
    order = ir.VectorType(_I32, lanes)(list(range(lanes - places, 2 * lanes - places)))
    return builder.shuffle_vector(vector.type(None), vector, order)


@_primitive
def length(typing: Any, items: Any) -> Any:
    """A tuple's length as a constant, so that an argument can choose a kernel's lane count."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.get_constant(types.int64, len(items))

    return types.literal(len(items))(items), emit


@_primitive
def running_sum(typing: Any, vector: Any) -> Any:
    """`np.cumsum` of an integer vector."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sums = args[0]
        for power in range((vector.lanes - 1).bit_length()):
            sums = builder.add(sums, _shifted(builder, sums, 1 << power))
        return sums

    return vector(vector), emit


@_primitive
def differences(typing: Any, vector: Any) -> Any:
    """The inverse of `running_sum`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.sub(args[0], _shifted(builder, args[0], 1))

    return vector(vector), emit


@_primitive
def largest(typing: Any, vector: Any) -> Any:
    """The largest lane of a vector of signed integers."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        name = f"llvm.vector.reduce.smax.{_suffix(args[0].type)}"
        return _call(builder, name, args[0].type.element, args[0])

    return vector.dtype(vector), emit


@_primitive
def lanes_in(typing: Any, word: Any, vector: Any) -> Any:
    """The inverse of `bits`: an integer's low bits as a mask for `vector`."""
    mask = VectorType(types.boolean, vector.lanes)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        low = builder.trunc(args[0], ir.IntType(mask.lanes))
        return builder.bitcast(low, context.get_value_type(mask))

    return mask(types.int64, vector), emit
