"""Whole runs and their measures, in cases whose outcome is known."""

from dataclasses import replace

import numpy as np
import pytest

from signalbook.altruism import Channel, Genomes, Hamilton, Params, Runs, Trace, simulate
from signalbook.kernels import chunks
from signalbook.kernels.rng import stream


def clones(light=(), wheels=(), **setting):
    """One generation of a robot whose weights are 0, but for some of ±1 by output and input."""
    run = simulate(Params(generations=1, population=10, coding="signed", **setting))
    genome = np.zeros((3, 8, 4), np.uint8)
    for output, source, sign in [*((2, *one) for one in light), *wheels]:
        genome[output, source] = sign > 0, 1, 1, 1
    robots = run.robots.copy()
    robots[..., :96] = genome.ravel()
    return replace(run, robots=robots)


def test_a_light_that_needs_kinship_to_outweigh_food_is_off_at_a_tie():
    np.testing.assert_array_equal(clones([(6, -1), (7, 1)]).fake_kinship, 0)
    np.testing.assert_array_equal(clones([(6, 1), (7, -1)]).fake_kinship.T, [[1] * 5 + [0]] * 10)


def test_a_searcher_drives_at_the_speed_of_its_wheels():
    run = clones(wheels=[(0, 7, 1), (1, 7, 1)], motor_noise=0.0, cycles=12)
    poses = run.arena().watch(stream(0), 0)
    steps = np.linalg.norm(poses[:, 2, :2] - poses[:, 1, :2], axis=1)
    assert np.median(steps) == pytest.approx(4 * 0.03 * 15 * np.tanh(1), rel=1e-4)


def test_without_any_input_a_blind_searcher_never_moves():
    run = simulate(Params(generations=3, population=10, kinship_input="none"))
    assert not run.light_and_blind[1].any()
    assert run.light_and_blind[0].any()


def test_founders_share_half_their_bits_and_shine_half_the_time():
    runs = [simulate(Params(generations=1, population=200, cycles=20), seed) for seed in range(10)]
    assert np.mean([run.kinship for run in runs]) == pytest.approx(0.5, abs=0.002)
    assert np.mean([run.emission for run in runs]) == pytest.approx(0.5, abs=0.04)


def test_strangers_are_related_by_minus_one_over_the_others():
    run = simulate(
        Params(generations=60, population=20, cycles=10, mutation=0.5, kinship_input="none")
    )
    assert Hamilton().measure(run)["relatedness"] == pytest.approx(-1 / 19, abs=0.005)


def test_isolated_clones_are_fully_related_unless_they_only_compete_with_each_other():
    params = Params(population=16, islands=4, mutation=0, generations=200, cycles=1, food=0)
    run = simulate(params.replace(competition="local"))
    assert Hamilton().measure(run)["relatedness"] == 0
    assert Hamilton().measure(replace(run, params=params))["relatedness"] == pytest.approx(1)


def test_measured_cost_and_benefit_are_in_the_ratio_of_table_1():
    terms = Hamilton().measure(simulate(Params(food=1.4, generations=30, population=20)))
    assert terms["cost"] / terms["benefit"] == pytest.approx(0.3 / 0.7)


def test_a_light_that_is_always_on_tells_the_sector_and_one_that_is_off_tells_nothing():
    shining, dark = (Channel().measure(clones([(6, sign)])) for sign in (1, -1))
    assert shining["partner_state_bits"] == pytest.approx(np.log2(6))
    assert list(dark.values()) == pytest.approx([0] * 6)


def test_tables_sample_the_generations_that_they_name():
    run = simulate(Params(generations=12, population=8, cycles=50))
    history, genomes = Trace().measure(run), Genomes(every=10).measure(run)
    assert history["generation"].tolist() == [1, 5, 10, 12]
    assert history["emission"][-1] == pytest.approx(Runs().measure(run)["emission"])
    bits = np.unpackbits(genomes["genome"], axis=1).reshape(3, 8, 96)
    np.testing.assert_array_equal(bits, run.genomes[[0, 9, 11]])


def test_chunk_size_never_matters(monkeypatch):
    params = Params(generations=9, population=10, tag="free")
    whole = simulate(params, 1)
    monkeypatch.setattr(chunks, "CHUNK_SECONDS", 0)
    pieces = simulate(params, 1)
    np.testing.assert_array_equal(pieces.robots, whole.robots)
    np.testing.assert_array_equal(pieces.fitness, whole.fitness)
