"""The alarms engine against plain numba, and against PyGAD over batched NumPy."""

import math
from collections.abc import Iterator

import numba
import numpy as np

from benchmarks.timing import Comparison, best
from signalbook import alarms
from signalbook.alarms.agent import TRAINING
from signalbook.alarms.measures import OfAgent
from signalbook.alarms.params import WORLD
from signalbook.kernels.rng import stream
from signalbook.settings import describe
from tests.alarms import oracle

HEADLINE = "baseline", 2000  # the paper's main experiment, and its seeds
ANALYSIS = "profiles"  # timed with the runs, through each interface
SIZES = {"small": {"generations": 5}, "paper": {}, "ten times": {"generations": 1500}}
UNTUNED = [
    {"neurons": 1},
    {"neurons": 12},
    {"neurons": 32},
    {"trials": 3},
    {"population": 4, "parents": 2},
    {"population": 200},
    {"cycle_steps": 10},
    {"permanent_death": False},
    {"graded": True, "self_delay": 20},
]


@numba.njit(error_model="numpy")
def _sigmoid(x, exact):
    if exact:
        return 1 / (1 + math.exp(-x))
    x = min(max(x, -10.0), 10.0)
    square = x * x
    above = (square * 0.012954484 + 8.048299) * square + 316.42023
    return 0.5 + x * above / ((square + 137.51178) * square + 1265.9213)


@numba.njit
def _wrap(x):
    return x - WORLD if x >= WORLD else x + WORLD if x < 0 else x


@numba.njit(error_model="numpy")
def _plain_trial(net, world, rules):
    """The oracle's `play` for one genome and trial, as scalar loops that skip the dead."""
    w_in, b_in, w, theta, tau, w_out, b_out = net
    x, y, heading, grids, safes, sentinels = world
    steps, dt, speed, turn, wheels, ceiling, reset, mortal, graded, delay, exact = rules
    x, y, heading, n = x.copy(), y.copy(), heading.copy(), len(tau)
    state, firing = np.zeros((2, n)), np.zeros((2, n))
    alive, calls = np.ones(2, np.bool_), np.zeros((len(safes) * steps + delay, 2))
    outputs, points = np.zeros(3), 0
    for attack, safe in enumerate(safes):
        for a in range(2):
            for i in range(n):
                state[a, i] = 0 if reset else state[a, i]
                firing[a, i] = _sigmoid(state[a, i] + theta[i], exact)
        for now in range(attack * steps + delay, (attack + 1) * steps + delay):
            for a in range(2):
                if not alive[a]:
                    continue
                cover = grids[attack] >> int(y[a] * 4 / WORLD) * 4 + int(x[a] * 4 / WORLD) & 1
                warned = a == sentinels[attack] or not alive[1 - a]
                heard = min(calls[now - delay, a] + calls[now - 1, 1 - a] * alive[1 - a], ceiling)
                for i in range(n):
                    total = b_in[i] + w_in[cover, i] + warned * w_in[2 + safe, i]
                    total += heard * w_in[4, i]
                    for j in range(n):
                        total += w[j, i] * firing[a, j]
                    state[a, i] = min(
                        max(state[a, i] + dt * (total - state[a, i]) / tau[i], -1e9), 1e9
                    )
                for i in range(n):
                    firing[a, i] = _sigmoid(state[a, i] + theta[i], exact)
                for k in range(3):
                    total = b_out[k]
                    for j in range(n):
                        total += w_out[j, k] * firing[a, j]
                    outputs[k] = _sigmoid(total, exact)
                pace = speed * ((outputs[0] + outputs[1]) / 2 if wheels else outputs[0])
                heading[a] += turn * (outputs[1] - outputs[0] if wheels else 2 * outputs[1] - 1)
                x[a] = _wrap(x[a] + pace * math.cos(heading[a]))
                y[a] = _wrap(y[a] + pace * math.sin(heading[a]))
                calls[now, a] = outputs[2] if graded else outputs[2] > 0.5
        for a in range(2):
            cover = grids[attack] >> int(y[a] * 4 / WORLD) * 4 + int(x[a] * 4 / WORLD) & 1
            points += alive[a] and cover == safe
            alive[a] = alive[a] and (cover == safe or not mortal)
    return points / (2 * len(safes))


@numba.njit
def _plain_genome(net, world, rules):
    x, y, heading, grid, safe, sentinel = world
    f = np.empty(len(x))
    for t in range(len(x)):
        f[t] = _plain_trial(net, (x[t], y[t], heading[t], grid[t], safe[t], sentinel[t]), rules)
    return f


def plain_survival(p: alarms.Params, seed: int, genome: np.ndarray) -> np.ndarray:
    """The scalar baseline's f for each training trial, for the settings that are benchmarked."""
    return _plain_genome(*_plain_inputs(p, seed, genome))


def _plain_inputs(p: alarms.Params, seed: int, genome: np.ndarray) -> tuple:
    drawn = oracle.draw(p, stream(seed, TRAINING), np.arange(p.trials))
    parts = oracle.unpack(p, genome).items()
    net = tuple(part if name.startswith("w") else part[0] for name, part in parts)
    ceiling = 1.0 if p.channel == "clipped" else np.inf
    rules = p.cycle_steps, p.dt, p.speed, p.turn, p.steering == "wheels", ceiling
    rules += p.reset_state, p.permanent_death, p.graded, p.self_delay, p.sigmoid == "precise"
    return net, tuple(drawn[name] for name in list(drawn)[:6]), rules


def _evaluations(p: alarms.Params) -> int:
    return p.population + p.generations * (p.population - p.elites)


def _against_numba(
    p: alarms.Params, seeds: int, label: str, target: float | None, exact: bool = False
) -> Comparison:
    """Whole runs of ours. The baseline's time is that of scoring a sample of the same runs'
    genomes, from six evenly spaced generations, scaled up; its breeding is taken as free."""
    ours = theirs = 0.0
    plain = p.replace(sigmoid="precise") if exact else p
    for seed in range(seeds):
        ours += best(lambda seed=seed: alarms.simulate(p, seed), 2)
        ages = ((np.arange(6) + 0.5) / 6 * p.generations).astype(int)
        genomes = [
            alarms.simulate(p.replace(generations=age), seed).population[-2:] for age in ages
        ]
        jobs = [_plain_inputs(plain, seed, genome) for genome in np.concatenate(genomes)]
        _plain_genome(*jobs[0])
        sample = best(lambda jobs=jobs: [_plain_genome(*job) for job in jobs], 2)
        theirs += sample / len(jobs) * _evaluations(p)
    baseline = "plain numba" + ", with an exact sigmoid" * exact
    return Comparison(label, ours / seeds, baseline, theirs / seeds, target)


def _pygad_seconds(p: alarms.Params) -> float:
    """Three generations, scaled up: batched NumPy costs the same in each."""
    short, key, trials = p.replace(generations=3), stream(0, TRAINING), np.arange(p.trials)

    def score(genomes: np.ndarray) -> np.ndarray:
        return oracle.fitness(p, oracle.play(p, genomes, key, trials))

    seconds = best(lambda: oracle.genetic_algorithm(short, score, 0).run(), 2)
    return seconds * _evaluations(p) / _evaluations(short)


def comparisons() -> Iterator[Comparison]:
    params = alarms.Params()
    agent = alarms.simulate(params)
    whole = _against_numba(params, 8, "one run of 150 generations", 30)
    yield whole
    yield _against_numba(params, 3, whole.job, 30, exact=True)
    yield Comparison(whole.job, whole.ours, "PyGAD over NumPy", _pygad_seconds(params), 300)
    for change in UNTUNED:
        label = f"`{describe(change)}`"
        yield _against_numba(params.replace(generations=20, **change), 1, label, None)
    for kind in alarms.ENGINE.tables:
        if issubclass(kind, OfAgent):
            kind().study(agent)
            seconds = best(lambda kind=kind: kind().study(agent))
            yield Comparison(f"{kind.name} of one agent", seconds)
