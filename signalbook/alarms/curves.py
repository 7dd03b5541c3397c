"""The sigmoid, sine and cosine of float32 vectors, from arithmetic that every CPU rounds alike."""

import numpy as np

from signalbook.kernels.jit import inline
from signalbook.kernels.vectors import Vector, convert, fma, view


@inline
def clamp(x: Vector, limit: float | np.float32) -> Vector:
    return np.minimum(np.maximum(x, -limit), limit)


@inline
def _fast_sigmoid(x: Vector) -> Vector:
    """A minimax rational function, within 3e-5 of σ and always strictly between 0 and 1."""
    x = clamp(x, 10.0)
    square = x * x
    above = fma(fma(square, 0.012954484, 8.048299), square, 316.42023)
    below = fma(square + 137.51178, square, 1265.9213)
    return fma(x, above / below, 0.5)


@inline
def _precise_sigmoid(x: Vector) -> Vector:
    """1 / (1 + e^-x), with e^-x as a power of two times a Taylor series."""
    x = -clamp(x, 60.0)
    power = np.floor(fma(x, 1.442695, 0.5))
    rest = fma(power, -0.6931472, x)
    series = fma(fma(fma(rest, 1 / 720, 1 / 120), rest, 1 / 24), rest, 1 / 6)
    series = fma(fma(fma(series, rest, 0.5), rest, 1.0), rest, 1.0)
    return 1.0 / fma(series, view((convert(power, np.int32) + 127) << 23, np.float32), 1.0)


@inline
def sigmoid(x: Vector, precise: bool) -> Vector:
    return _precise_sigmoid(x) if precise else _fast_sigmoid(x)


@inline
def direction(heading: Vector) -> tuple[Vector, Vector]:
    """The cosine and sine, to within 5e-5, of an int32 angle whose range is the whole circle."""
    x = convert(heading, np.float32) * 2.0**-31
    square = x * x
    cosine = fma(fma(square, 0.17830544, -1.2875531), square, 4.0420883)
    cosine = fma(fma(cosine, square, -4.9327603), square, 0.9999598)
    sine = fma(fma(square, 0.06402574, -0.58185855), square, 2.5427124)
    sine = fma(fma(sine, square, -5.1664017), square, 3.1415279)
    return cosine, sine * x
