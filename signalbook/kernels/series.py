"""What elementary functions are built from, since a system's own differ in their last bits.

Each model picks the coefficients, and so the accuracy, that it needs.
"""

import numpy as np

from signalbook.kernels.jit import inline
from signalbook.kernels.vectors import Vector, convert, fma, view

Coefficients = tuple[float, ...]  # highest power first


@inline
def polynomial(coefficients: Coefficients, x: Vector) -> Vector:
    total = fma(x, coefficients[0], coefficients[1])
    for coefficient in coefficients[2:]:
        total = fma(total, x, coefficient)
    return total


@inline
def clamp(x: Vector, limit: float | np.float32) -> Vector:
    return np.minimum(np.maximum(x, -limit), limit)


@inline
def power_of_two(whole: Vector) -> Vector:
    """2 to the power of float32 lanes that hold whole numbers from -126 to 127."""
    return view((convert(whole, np.int32) + 127) << 23, np.float32)


@inline
def unit_vector(angle: Vector, cosine: Coefficients, sine: Coefficients) -> tuple[Vector, Vector]:
    """The cosine and sine of an int32 angle, in which 2**32 is a whole turn."""
    x = convert(angle, np.float32) * 2.0**-31
    return polynomial(cosine, x * x), polynomial(sine, x * x) * x
