"""Fixed-width vectors for kernels, as generic LLVM vectors: the same bits on every CPU.

Vectors take Python's arithmetic, bitwise and comparison operators. A scalar operand is repeated
in every lane and takes the vector's element type; two vectors must have one type. A comparison
gives a mask, which is a vector of booleans. Lane counts are constants, such as `LANES`.
Indices count elements of a contiguous array from its start, and are never negative;
NUMBA_BOUNDSCHECK=1 checks them too.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 16
Vector = Any  # in annotations: a value that exists only inside a kernel
_I32, _I64 = ir.IntType(32), ir.IntType(64)


def aligned(shape: int | tuple[int, ...], dtype: Any, fill: Any = 0) -> np.ndarray:
    """A new array that starts on a cache line, so that no vector straddles two."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    raw = np.empty(size + 64, np.uint8)
    start = -raw.ctypes.data % 64
    array = raw[start : start + size].view(dtype).reshape(shape)
    array[...] = fill
    return array


def padded(count: int, lanes: int = LANES) -> int:
    """`count`, rounded up to whole vectors."""
    return -(-count // lanes) * lanes


class VectorType(types.Type):
    def __init__(self, dtype: Any, lanes: int) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(f"Vector({dtype}, {lanes})")

    @property
    def kind(self) -> str:
        """NumPy's letter for the element type: f, i, u or b."""
        return np.dtype(str(self.dtype)).kind


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: VectorType) -> None:
        element = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.lanes))


def _primitive(typer: Callable[..., Any]) -> Any:
    return intrinsic(prefer_literal=True)(typer)


def _call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    signature = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), args)


def _suffix(llvm_type: Any) -> str:
    if isinstance(llvm_type, ir.VectorType):
        return f"v{llvm_type.count}{llvm_type.element.intrinsic_name}"
    return str(llvm_type.intrinsic_name)


def _math(builder: Any, name: str, *args: Any) -> Any:
    return _call(builder, f"llvm.{name}.{_suffix(args[0].type)}", args[0].type, *args)


def _common(*operands: Any) -> VectorType | None:
    """The one vector type among some operands, the rest being scalars."""
    vectors = {kind for kind in operands if not isinstance(kind, types.Number | types.Boolean)}
    only = vectors.pop() if len(vectors) == 1 else None
    return only if isinstance(only, VectorType) else None


def _spread(context: Any, builder: Any, value: Any, kind: Any, to: Any) -> Any:
    """An operand as a value of type `to`."""
    if isinstance(kind, VectorType):
        return value
    if not isinstance(to, VectorType):
        return context.cast(builder, value, kind, to)
    empty = ir.Constant(context.get_value_type(to), ir.Undefined)
    first = builder.insert_element(empty, context.cast(builder, value, kind, to.dtype), _I32(0))
    return builder.shuffle_vector(first, empty, ir.Constant(ir.VectorType(_I32, to.lanes), None))


def _operands(context: Any, builder: Any, kinds: Any, values: Any, to: Any) -> list[Any]:
    return [_spread(context, builder, *pair, to) for pair in zip(values, kinds, strict=True)]


def _binary(function: Any, emitters: dict[str, Any], compares: bool = False) -> None:
    """Teach numba a two-operand function, given how to emit it for each kind of element."""

    @type_callable(function)
    def typing(context: Any) -> Any:
        def typer(left: Any, right: Any) -> Any:
            vector = _common(left, right)
            if vector is None or vector.kind not in emitters:
                return None
            return VectorType(types.boolean, vector.lanes) if compares else vector

        return typer

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector: Any = _common(*signature.args)
        operands = _operands(context, builder, signature.args, args, vector)
        return emitters[vector.kind](builder, *operands)

    lower_builtin(function, VectorType, VectorType)(lower)
    for scalar in (types.Number, types.Boolean):
        lower_builtin(function, VectorType, scalar)(lower)
        lower_builtin(function, scalar, VectorType)(lower)


def _unary(function: Any, emitters: dict[str, Any]) -> None:
    type_callable(function)(
        lambda context: lambda x: x if isinstance(x, VectorType) and x.kind in emitters else None
    )
    lower_builtin(function, VectorType)(
        lambda context, builder, signature, args: emitters[signature.args[0].kind](builder, *args)
    )


def _comparison(sign: str) -> dict[str, Any]:
    floats = "fcmp_unordered" if sign == "!=" else "fcmp_ordered"
    methods = {"f": floats, "i": "icmp_signed", "u": "icmp_unsigned", "b": "icmp_unsigned"}
    return {
        kind: lambda builder, x, y, method=method: getattr(builder, method)(sign, x, y)
        for kind, method in methods.items()
    }


_B = ir.IRBuilder
for _name, _emitters in {
    "add": {"f": _B.fadd, "i": _B.add, "u": _B.add},
    "sub": {"f": _B.fsub, "i": _B.sub, "u": _B.sub},
    "mul": {"f": _B.fmul, "i": _B.mul, "u": _B.mul},
    "truediv": {"f": _B.fdiv},
    "floordiv": {"u": _B.udiv},
    "mod": {"u": _B.urem},
    "lshift": dict.fromkeys("iu", _B.shl),
    "rshift": {"i": _B.ashr, "u": _B.lshr},
    "and": dict.fromkeys("iub", _B.and_),
    "or": dict.fromkeys("iub", _B.or_),
    "xor": dict.fromkeys("iub", _B.xor),
}.items():
    _binary(getattr(operator, f"__{_name}__"), _emitters)
    _binary(getattr(operator, f"__i{_name}__"), _emitters)
for _name, _sign in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}.items():
    _binary(getattr(operator, _name), _comparison(_sign), compares=True)
_unary(operator.neg, {"f": _B.fneg, "i": _B.neg})
_unary(operator.invert, dict.fromkeys("iub", _B.not_))
_unary(abs, {"f": lambda builder, x: _math(builder, "fabs", x)})
_unary(np.sqrt, {"f": lambda builder, x: _math(builder, "sqrt", x)})
_unary(np.floor, {"f": lambda builder, x: _math(builder, "floor", x)})


def _extreme(sign: str) -> dict[str, Any]:
    # As a select, the result is defined for NaN too: it is the second operand.
    return {
        kind: lambda builder, x, y, compare=compare: builder.select(compare(builder, x, y), x, y)
        for kind, compare in _comparison(sign).items()
    }


_binary(np.minimum, _extreme("<"))
_binary(np.maximum, _extreme(">"))


def _pointer(context: Any, builder: Any, kind: Any, array: Any, index: Any, span: int) -> Any:
    """The address of `span` elements of an array, from a 64-bit index."""
    array = context.make_array(kind)(context, builder, array)
    if config.BOUNDSCHECK:
        last = builder.sub(array.nitems, _I64(span))
        outside = builder.or_(
            builder.icmp_signed("<", index, _I64(0)), builder.icmp_signed(">", index, last)
        )
        with cgutils.if_unlikely(builder, outside):
            context.call_conv.return_user_exc(builder, IndexError, ("vector out of bounds",))
    return builder.gep(array.data, [index], inbounds=True)


def _at(context: Any, builder: Any, signature: Any, args: Any, span: int) -> Any:
    index = context.cast(builder, args[1], signature.args[1], types.int64)
    return _pointer(context, builder, signature.args[0], args[0], index, span)


def _contiguous(array: Any) -> bool:
    return isinstance(array, types.Array) and array.layout == "C"


@_primitive
def load(typing: Any, array: Any, index: Any, lanes: Any) -> Any:
    """`array[index : index + lanes]` as a vector."""
    if not (_contiguous(array) and isinstance(lanes, types.IntegerLiteral)):
        return None
    vector = VectorType(array.dtype, lanes.literal_value)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer = _at(context, builder, signature, args, vector.lanes)
        llvm_type = context.get_value_type(vector)
        return builder.load(builder.bitcast(pointer, llvm_type.as_pointer()), align=1)

    return vector(array, index, lanes), emit


@_primitive
def store(typing: Any, array: Any, index: Any, vector: Any) -> Any:
    """`array[index : index + lanes] = vector`."""
    if not (_contiguous(array) and array.dtype == vector.dtype):
        return None

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        pointer = _at(context, builder, signature, args, vector.lanes)
        builder.store(args[2], builder.bitcast(pointer, args[2].type.as_pointer()), align=1)

    return types.none(array, index, vector), emit


@_primitive
def peek(typing: Any, array: Any, index: Any) -> Any:
    """`array[index]`, without the test for a negative index."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_at(context, builder, signature, args, 1))

    return (array.dtype(array, index), emit) if _contiguous(array) else None


@_primitive
def poke(typing: Any, array: Any, index: Any, value: Any) -> Any:
    """`array[index] = value`, without the test for a negative index."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        element = context.cast(builder, args[2], value, array.dtype)
        builder.store(element, _at(context, builder, signature, args, 1))

    return (types.none(array, index, value), emit) if _contiguous(array) else None


@_primitive
def gather(typing: Any, array: Any, indices: Any) -> Any:
    """`array[indices]` for a vector of indices."""
    vector = VectorType(array.dtype, indices.lanes)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        result = ir.Constant(context.get_value_type(vector), ir.Undefined)
        for place in map(_I32, range(vector.lanes)):
            index = builder.extract_element(args[1], place)
            index = context.cast(builder, index, indices.dtype, types.int64)
            element = builder.load(_pointer(context, builder, array, args[0], index, 1))
            result = builder.insert_element(result, element, place)
        return result

    return (vector(array, indices), emit) if _contiguous(array) else None


@_primitive
def permute(typing: Any, vector: Any, indices: Any) -> Any:
    """Lanes of `vector`, chosen by `indices` modulo its lane count, a power of two."""
    chosen = VectorType(vector.dtype, indices.lanes)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        result = ir.Constant(context.get_value_type(chosen), ir.Undefined)
        wrapped = builder.and_(args[1], args[1].type([vector.lanes - 1] * indices.lanes))
        for place in map(_I32, range(indices.lanes)):
            element = builder.extract_element(args[0], builder.extract_element(wrapped, place))
            result = builder.insert_element(result, element, place)
        return result

    return chosen(vector, indices), emit


@_primitive
def splat(typing: Any, value: Any, lanes: Any) -> Any:
    """A scalar in every lane."""
    if not isinstance(lanes, types.IntegerLiteral):
        return None
    vector = VectorType(types.unliteral(value), lanes.literal_value)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _spread(context, builder, args[0], value, vector)

    return vector(value, lanes), emit


@_primitive
def iota(typing: Any, dtype: Any, lanes: Any) -> Any:
    """0, 1, 2 and so on, as a vector of a NumPy type."""
    if not isinstance(lanes, types.IntegerLiteral):
        return None
    vector = VectorType(dtype.dtype, lanes.literal_value)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.get_value_type(vector)(list(range(vector.lanes)))

    return vector(dtype, lanes), emit


@_primitive
def lane(typing: Any, vector: Any, index: Any) -> Any:
    """One lane of a vector."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.extract_element(*args)

    return vector.dtype(vector, index), emit


@_primitive
def fma(typing: Any, x: Any, y: Any, z: Any) -> Any:
    """`x * y + z` with one rounding. Among scalars alone, the type is that of `x`."""
    result = _common(x, y, z) or x

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _math(builder, "fma", *_operands(context, builder, signature.args, args, result))

    return result(x, y, z), emit


@_primitive
def where(typing: Any, mask: Any, yes: Any, no: Any) -> Any:
    """`yes` in the lanes of the mask, `no` elsewhere. Two scalars take the type of `yes`."""
    result = _common(yes, no) or VectorType(types.unliteral(yes), mask.lanes)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(args[0], *_operands(context, builder, (yes, no), args[1:], result))

    return result(mask, yes, no), emit


@_primitive
def convert(typing: Any, vector: Any, dtype: Any) -> Any:
    """Each lane as another NumPy type, like `astype`. Floats must be in the integer's range."""
    result = VectorType(dtype.dtype, vector.lanes)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if result == vector:
            return args[0]
        wider = vector.kind == "b" or result.dtype.bitwidth > vector.dtype.bitwidth
        signed = "s" if "i" in (vector.kind, result.kind) else "u"
        if vector.kind == "f" == result.kind:
            method = "fpext" if wider else "fptrunc"
        elif "f" in (vector.kind, result.kind):
            method = f"fpto{signed}i" if vector.kind == "f" else f"{signed}itofp"
        else:
            method = ("sext" if vector.kind == "i" else "zext") if wider else "trunc"
        return getattr(builder, method)(args[0], context.get_value_type(result))

    return result(vector, dtype), emit


@_primitive
def view(typing: Any, vector: Any, dtype: Any) -> Any:
    """The same bits as another NumPy type; the lane count follows from the widths."""
    result = VectorType(dtype.dtype, vector.lanes * vector.dtype.bitwidth // dtype.dtype.bitwidth)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.bitcast(args[0], context.get_value_type(result))

    return result(vector, dtype), emit


@_primitive
def bits(typing: Any, mask: Any) -> Any:
    """A mask of up to 64 lanes as an integer, with lane 0 in the lowest bit."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.zext(builder.bitcast(args[0], ir.IntType(mask.lanes)), _I64)

    return types.int64(mask), emit


@_primitive
def popcount(typing: Any, word: Any) -> Any:
    """How many bits of an integer are set."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _math(builder, "ctpop", args[0])

    return types.int64(types.int64), emit


@_primitive
def lowest_bit(typing: Any, word: Any) -> Any:
    """The place of the lowest set bit of an integer; 64 if there is none."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _math(builder, "cttz", args[0], ir.IntType(1)(0))

    return types.int64(types.int64), emit
