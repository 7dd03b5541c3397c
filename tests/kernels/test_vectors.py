import operator
import sys
from fractions import Fraction

import numpy as np
import pytest
from numba import njit

from signalbook.kernels import vectors as v
from tests.processes import run

RANDOM = np.random.default_rng(0)
FLOATS = RANDOM.normal(size=(3, 16)).astype(np.float32)
WHOLE = RANDOM.integers(1, 31, (2, 16)).astype(np.uint32)


def apply(function, out_type, *arrays):
    @njit
    def call(out, x, y):
        v.store(out, 0, v.convert(function(v.load(x, 0, 16), v.load(y, 0, 16)), out.dtype))

    out = np.zeros(16, out_type)
    call(out, *arrays)
    return out


@pytest.mark.parametrize("name", ["add", "sub", "mul", "truediv", "lt", "ge", "ne"])
def test_float_operators_match_numpy(name):
    function = getattr(operator, name)
    assert np.array_equal(apply(function, np.float32, *FLOATS[:2]), function(*FLOATS[:2]))


@pytest.mark.parametrize("name", ["sub", "floordiv", "mod", "lshift", "rshift", "xor", "gt"])
def test_unsigned_operators_match_numpy(name):
    function = getattr(operator, name)
    assert np.array_equal(apply(function, np.uint32, *WHOLE), function(*WHOLE))


def test_lookups_and_masks_match_numpy():
    @njit
    def call(out, x, indices):
        lanes, places = v.load(x, 0, 16), v.load(indices, 0, 16)
        v.store(out, 0, v.permute(lanes, places))
        v.store(out, 16, v.where(lanes > 0, np.sqrt(abs(lanes)), np.floor(-lanes)))
        return v.popcount(v.bits(lanes > 0)), v.lowest_bit(v.bits(lanes > 0)), v.lane(lanes, 3)

    out, x = np.zeros((2, 16), np.float32), FLOATS[0]
    assert call(out, x, WHOLE[0]) == (np.sum(x > 0), np.argmax(x > 0), x[3])
    chosen = x[WHOLE[0] % 16]
    assert np.array_equal(out, [chosen, np.where(x > 0, np.sqrt(abs(x)), np.floor(-x))])


def test_only_fma_fuses():
    @njit
    def call(out, x, y, z):
        v.store(out, 0, v.fma(v.load(x, 0, 16), v.load(y, 0, 16), v.load(z, 0, 16)))
        v.store(out, 16, v.load(x, 0, 16) * v.load(y, 0, 16) + v.load(z, 0, 16))

    out = np.zeros((2, 16), np.float32)
    call(out, *FLOATS)
    exact = [Fraction(x) * Fraction(y) + Fraction(z) for x, y, z in FLOATS.T.tolist()]
    assert np.array_equal(out[0], np.float32(exact))
    assert np.array_equal(out[1], FLOATS[0] * FLOATS[1] + FLOATS[2])
    assert not np.array_equal(*out)


def test_aligned_arrays_start_on_a_cache_line():
    assert all(v.aligned(size, np.float32).ctypes.data % 64 == 0 for size in range(1, 40))


OVERRUNS = """
import numpy as np
from signalbook.kernels.jit import kernel
from signalbook.kernels.vectors import lane, load, peek, poke, splat, store

@kernel
def touch(a, way, past):
    if way == 0: a[0] = lane(load(a, 16 + past, 16), 0)
    if way == 1: store(a, 16 + past, splat(1.0, 16))
    if way == 2: a[0] = peek(a, 31 + past)
    if way == 3: poke(a, -past, 1.0)

for way in range(4):
    touch(np.zeros(64)[16:48], way, 0)
    try:
        touch(np.zeros(64)[16:48], way, 1)
    except IndexError:
        print("caught", way)
"""


def test_a_planted_overrun_fails_when_bounds_are_checked(tmp_path):
    (script := tmp_path / "overruns.py").write_text(OVERRUNS)
    # The unchecked run fills the cache first, which the checked one must not use.
    for check, caught in (("0", 0), ("1", 4)):
        env = {"NUMBA_BOUNDSCHECK": check, "NUMBA_CACHE_DIR": str(tmp_path)}
        done = run(sys.executable, script, env=env)
        assert (done.returncode, done.stdout.count("caught")) == (0, caught), done.stderr


def test_a_kernel_is_recompiled_when_a_helper_in_another_file_changes(tmp_path):
    head = "from signalbook.kernels.jit import inline, kernel\n"
    (tmp_path / "main.py").write_text(
        f"{head}from helper import value\n@kernel\ndef f(): return value()\nprint(f())"
    )
    for value in "12":
        (tmp_path / "helper.py").write_text(f"{head}@inline\ndef value(): return {value}")
        env = {"NUMBA_CACHE_DIR": str(tmp_path), "PYTHONDONTWRITEBYTECODE": "1"}
        assert run(sys.executable, tmp_path / "main.py", env=env).stdout.strip() == value
