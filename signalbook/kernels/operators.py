"""The vector type, and Python's operators on it. `vectors` describes how they behave."""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

_I32 = ir.IntType(32)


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


def call_llvm(builder: Any, name: str, result: Any, *args: Any) -> Any:
    signature = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), args)


def suffix(llvm_type: Any) -> str:
    if isinstance(llvm_type, ir.VectorType):
        return f"v{llvm_type.count}{llvm_type.element.intrinsic_name}"
    return str(llvm_type.intrinsic_name)


def call_math(builder: Any, name: str, *args: Any) -> Any:
    return call_llvm(builder, f"llvm.{name}.{suffix(args[0].type)}", args[0].type, *args)


def common_type(*operands: Any) -> VectorType | None:
    """The one vector type among some operands, the rest being scalars."""
    vectors = {kind for kind in operands if not isinstance(kind, types.Number | types.Boolean)}
    only = vectors.pop() if len(vectors) == 1 else None
    return only if isinstance(only, VectorType) else None


def spread(context: Any, builder: Any, value: Any, kind: Any, to: Any) -> Any:
    """An operand as a value of type `to`."""
    if isinstance(kind, VectorType):
        return value
    if not isinstance(to, VectorType):
        return context.cast(builder, value, kind, to)
    empty = ir.Constant(context.get_value_type(to), ir.Undefined)
    first = builder.insert_element(empty, context.cast(builder, value, kind, to.dtype), _I32(0))
    return builder.shuffle_vector(first, empty, ir.Constant(ir.VectorType(_I32, to.lanes), None))


def spread_all(context: Any, builder: Any, kinds: Any, values: Any, to: Any) -> list[Any]:
    return [spread(context, builder, *pair, to) for pair in zip(values, kinds, strict=True)]


def _binary(function: Any, emitters: dict[str, Any], compares: bool = False) -> None:
    """Teach numba a two-operand function, given how to emit it for each kind of element."""

    @type_callable(function)
    def typing(context: Any) -> Any:
        def typer(left: Any, right: Any) -> Any:
            vector = common_type(left, right)
            if vector is None or vector.kind not in emitters:
                return None
            return VectorType(types.boolean, vector.lanes) if compares else vector

        return typer

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector: Any = common_type(*signature.args)
        operands = spread_all(context, builder, signature.args, args, vector)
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
_unary(abs, {"f": lambda builder, x: call_math(builder, "fabs", x)})
_unary(np.sqrt, {"f": lambda builder, x: call_math(builder, "sqrt", x)})
_unary(np.floor, {"f": lambda builder, x: call_math(builder, "floor", x)})


def _extreme(sign: str) -> dict[str, Any]:
    # As a select, the result is defined for NaN too: it is the second operand.
    return {
        kind: lambda builder, x, y, compare=compare: builder.select(compare(builder, x, y), x, y)
        for kind, compare in _comparison(sign).items()
    }


_binary(np.minimum, _extreme("<"))
_binary(np.maximum, _extreme(">"))
