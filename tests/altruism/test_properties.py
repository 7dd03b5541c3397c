"""Any valid parameters run and keep the model's invariants; invalid ones are refused."""

from typing import get_args

import numpy as np
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from signalbook.altruism import ENGINE, CubeParams, Params, simulate, train
from signalbook.altruism.cube import CUBE
from signalbook.errors import InputError
from signalbook.kernels.rng import stream


def within_bounds(field):
    if field.annotation is bool:
        return st.booleans()
    if choices := get_args(field.annotation):
        return st.sampled_from(choices)
    low, high = field.metadata
    if field.annotation is int:
        return st.integers(low.ge, high.le)
    return st.floats(getattr(low, "ge", 0), high.le, exclude_min=hasattr(low, "gt"))


def any_values(kind, **sizes):
    rest = {
        name: within_bounds(one) for name, one in kind.model_fields.items() if name not in sizes
    }
    return st.fixed_dictionaries(sizes, optional=rest)


@settings(max_examples=150)
@given(
    any_values(
        Params, generations=st.integers(1, 4), cycles=st.integers(1, 300), islands=st.integers(1, 3)
    ),
    st.integers(1, 5),
    st.integers(0, 2**63 - 1),
)
def test_valid_parameters_run(values, pairs, seed):
    try:
        params = Params(**values | {"population": 2 * pairs * values["islands"]})
    except InputError:
        reject()
    run = simulate(params, seed)
    for shares in (run.fitness, run.emission, run.time_on_food, run.kinship, run.fake_kinship):
        assert ((shares >= 0) & (shares <= 1)).all()
    assert run.genomes.max() <= 1
    assert not run.robots[..., params.loci :].any()
    for table in ENGINE.tables:
        assert all(np.isfinite(column).all() for column in table().measure(run).values())

    arena = run.arena()
    arena.play(stream(seed), 0)
    counts, poses = arena.counts.copy(), arena.watch(stream(seed), 0)
    np.testing.assert_array_equal(counts, arena.counts)
    assert abs(poses[..., :2]).max() <= 96.3001
    assert np.hypot(poses[..., 0] - params.signaller_offset, poses[..., 1]).min() >= 7.3999


@settings(max_examples=40)
@given(any_values(CubeParams, side=st.integers(1, 9), samples=st.integers(0, 100)))
def test_valid_maps_train(values):
    cube = train(CubeParams(**values))
    assert abs(cube.nodes).max() <= 1.0001
    for table in CUBE.tables:
        assert all(np.isfinite(column).all() for column in table().measure(cube).values())


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"population": 51}, "multiple of 2"),
        ({"islands": 4}, "multiple of 8"),
        ({"population": 1000, "cycles": 5000}, "a generation can hold"),
        ({"signaller_offset": 8}, "collide"),
        ({"on_food": "inside", "time_step": 0.2}, "collide"),
        ({"food": -1}, "food"),
        ({"cycles": 0}, "cycles"),
        ({"kinship_input": "fake"}, "kinship_input"),
    ],
)
def test_invalid_parameters_are_refused(values, cause):
    with pytest.raises(InputError, match=cause):
        Params(**values)
