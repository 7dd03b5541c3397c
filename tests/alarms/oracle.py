"""The paper's task and network in plain NumPy, with the exact sigmoid and trigonometry.

Arrays are [genome, trial, agent, ...], so one call plays a whole population.
"""

import numpy as np
from scipy.special import expit

WORLD = 10.0


def words(key, counters):
    """SplitMix64, by counter."""
    with np.errstate(over="ignore"):
        z = key + np.asarray(counters).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        z = (z ^ (z >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
        z = (z ^ (z >> 27)) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> 31)


def fraction(word):
    return (word >> 11) * 2.0**-53


def draw(p, key, trials):
    """The random part of some trials: [trial, agent] for starts, [trial, attack] for the rest."""
    first = np.asarray(trials)[:, None] * 128
    x, y, heading = (fraction(words(key, first + np.array([0, 3]) + k)) for k in range(3))
    now = first + 6 + 5 * np.arange(p.attacks)
    start = np.broadcast_to(now[:, :1], now.shape)
    layouts = 2 ** (p.cells**2) - 2
    return {
        "x": x * WORLD,
        "y": y * WORLD,
        "heading": heading * 2 * np.pi,
        "grid": 1 + (fraction(words(key, start if p.fixed_grid else now)) * layouts).astype(int),
        "safe": (fraction(words(key, now + 1)) * 2).astype(int),
        "sentinel": (fraction(words(key, (start if p.fixed_sentinel else now) + 2)) * 2).astype(
            int
        ),
        "noise": words(key, now[..., None] + np.array([3, 4])),
    }


def unpack(p, genomes):
    """The parts of genomes with any leading axes, shaped to act on row vectors."""
    n, genomes = p.neurons, np.asarray(genomes, float)
    shapes = {
        "w_in": (5, n),
        "b_in": (1, n),
        "w": (n, n),
        "theta": (1, n),
        "tau": (1, n),
        "w_out": (n, 3),
        "b_out": (1, 3),
    }
    parts = np.split(genomes, np.cumsum([a * b for a, b in shapes.values()])[:-1], axis=-1)
    net = {
        name: part.reshape(*genomes.shape[:-1], *shape)
        for (name, shape), part in zip(shapes.items(), parts, strict=True)
    }
    if p.time_constant == "positive":
        net["tau"] = abs(net["tau"]) + p.dt
    return net


def slope(net, y, inputs):
    """dy/dt: Eq. 1."""
    total = expit(y + net["theta"]) @ net["w"] + inputs @ net["w_in"] + net["b_in"]
    return (total - y) / net["tau"]


def think(p, net, y, inputs):
    """The next state and the three outputs."""
    y = np.clip(y + p.dt * slope(net, y, inputs), -p.state_limit, p.state_limit)
    source = expit(y + net["theta"]) if p.readout == "firing" else y
    return y, expit(source @ net["w_out"] + net["b_out"])


def steer(p, heading, outputs):
    """The next heading and the move along x and y."""
    first, second = outputs[..., 0], outputs[..., 1]
    if p.steering == "velocity":
        return heading, p.speed * (2 * first - 1), p.speed * (2 * second - 1)
    pace = (first + second) / 2 if p.steering == "wheels" else first
    swing = second - first if p.steering == "wheels" else 2 * second - 1
    heading = np.pi * swing if p.steering == "compass" else heading + p.turn * swing
    return heading, p.speed * pace * np.cos(heading), p.speed * pace * np.sin(heading)


def hear(p, own, partner, noise, step):
    if p.self_noise or p.social_noise:
        word = words(noise, step)
        own = np.where((word >> 40) * 2.0**-24 < p.self_noise, p.noise_level, own)
        low = (word >> 8) & 0xFFFFFF
        partner = np.where(low * 2.0**-24 < p.social_noise, p.noise_level, partner)
    total = p.self_gain * own + p.social_gain * partner
    return np.minimum(total, 1) if p.channel == "clipped" else total


def cover_at(p, grid, x, y):
    column, row = ((place % WORLD * p.cells / WORLD).astype(int) % p.cells for place in (x, y))
    return grid >> (row * p.cells + column) & 1


def play(p, genomes, key, trials, partners=None):
    """Who survives, as [genome, trial, agent, attack]. `partners` are the second agents."""
    world, shape = draw(p, key, trials), (len(genomes), len(trials), 2)
    nets = [unpack(p, one) for one in ([genomes] if partners is None else [genomes, partners])]
    x, y, heading = (np.broadcast_to(world[name], shape) for name in ("x", "y", "heading"))
    state, alive = np.zeros((*shape, p.neurons)), np.ones(shape, bool)
    calls = [np.zeros(shape)] * max(p.self_delay, p.social_delay)
    survived = np.zeros((*shape, p.attacks), bool)
    for attack in range(p.attacks):
        grid, safe, sentinel = (world[one][:, attack, None] for one in ("grid", "safe", "sentinel"))
        company = alive[..., ::-1]
        is_sentinel = (sentinel == np.arange(2)) | (p.survivor_warned & ~company)
        if p.reset_state:
            state = np.zeros_like(state)
        for step in range(p.cycle_steps):
            warned = is_sentinel & (step >= round(p.cycle_steps * (1 - p.warning_share)))
            cover = cover_at(p, grid, x, y)
            partner = calls[-p.social_delay][..., ::-1] * company
            heard = hear(p, calls[-p.self_delay], partner, world["noise"][:, attack], step)
            senses = [cover == 0, cover == 1, warned & (safe == 0), warned & (safe == 1), heard]
            state, outputs = _think_in_pairs(p, nets, state, np.stack(senses, -1))
            heading, east, north = steer(p, heading, outputs)
            x, y = x + east, y + north
            calls = [*calls[1:], outputs[..., 2] if p.graded else outputs[..., 2].round()]
        survived[..., attack] = alive & (cover_at(p, grid, x, y) == safe)
        if p.permanent_death:
            alive = survived[..., attack]
    return survived


def _think_in_pairs(p, nets, state, inputs):
    if len(nets) == 2:
        each = [think(p, net, state[:, :, k], inputs[:, :, k]) for k, net in enumerate(nets)]
        return (np.stack(parts, 2) for parts in zip(*each, strict=True))
    rows = (one.reshape(len(one), -1, one.shape[-1]) for one in (state, inputs))
    return (one.reshape(*state.shape[:3], -1) for one in think(p, nets[0], *rows))


def fitness(p, survived):
    f = survived.mean((-1, -2))
    return p.worst_weight * f.min(-1) + (1 - p.worst_weight) * f.mean(-1)


def genetic_algorithm(p, score, seed):
    """PyGAD with the paper's settings. `score` gives the fitness of some genomes."""
    import pygad

    return pygad.GA(
        num_generations=p.generations,
        sol_per_pop=p.population,
        num_genes=p.genes,
        num_parents_mating=p.parents,
        keep_elitism=p.elites,
        parent_selection_type="sss",
        crossover_type="single_point",
        mutation_type="random",
        mutation_percent_genes=p.mutation_percent,
        random_mutation_min_val=-p.mutation_size,
        random_mutation_max_val=p.mutation_size,
        fitness_func=lambda ga, genomes, indices: score(genomes),
        fitness_batch_size=p.population,
        random_seed=seed,
        suppress_warnings=True,
    )
