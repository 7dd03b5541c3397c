import numpy as np
import pytest
from numba import njit
from scipy import stats

import signalbook as sb
from signalbook.kernels import rng
from signalbook.kernels.vectors import store


@njit
def words(key, start):
    lanes, scalars = np.zeros(16, np.uint32), np.zeros(8, np.uint64)
    store(lanes, 0, rng.halves(key, start))
    for index in range(8):
        scalars[index] = rng.word(key, start + index)
    return lanes.view(np.uint64), scalars


def test_words_are_splitmix64_in_lanes_and_alone():
    lanes, scalars = words(np.uint64(0), 1)
    # The generator's well-known first outputs from a state of zero.
    assert scalars[:2].tolist() == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]
    assert np.array_equal(lanes, scalars)


def test_streams_are_uniform_and_unrelated():
    draws = np.array([rng.uniforms(rng.stream(*pair), 50_000) for pair in [(0, 0), (0, 1), (1, 0)]])
    assert stats.kstest(draws.ravel(), "uniform").pvalue > 1e-3
    assert np.abs(np.corrcoef(draws) - np.eye(3)).max() < 0.02
    assert np.array_equal(rng.uniforms(rng.stream(0), 5, start=7), draws[0, 7:12])


@pytest.mark.parametrize("seed", [-1, 0.5, None, "3", True, 2**63])
def test_bad_seeds_are_refused(seed):
    with pytest.raises(sb.InputError, match="seed should be"):
        rng.stream(seed)
